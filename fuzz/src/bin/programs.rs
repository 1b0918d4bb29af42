//! Well-formed programs of every built-in, on every engine.
#![no_main]

use std::fmt::Write;
use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};

/// Each `@` is an operand.
const FORMS: &str = "@ + @;@ - @;@*@;@/@;-@;@^@;@^2;@^-3;@ % @;@ < @;@ <= @;@ > @;@ >= @;@ == @;\
    @ != @;@ and @;@ or @;!@;@ ? @ : @;@ < @ ? @ : @;@*(@ < @)*(@ > @);sqrt(@) < @;@ <= sqrt(@);\
    f(@, @);require(@, @, 'no');choose(@, [@, @, 2]);choose(@, [1, 5, 2]);norm([@, @]);\
    sort([@, @, @])[1];argmax([@, @]);sum([v for v in [@, @] if v > @]);diff(@, x);\
    {s = @\n for k in range(@) {s = s*@ + k}\n s};{s = @\n while s < @ {s += @\n if s > @ {break}}\n s};\
    {s, r = @, @\n for k in range(@) {for n in range(k) {s, r = r, f(s, @)}\n if r < @ {return k}}\n s};\
    sum([sin(k*@) for k in range(@)]);[@, @, @][floor(@)]";
const NUMBERS: [f64; 20] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    2.0,
    0.5,
    3.0,
    0.1,
    -2.5,
    7.0,
    100.0,
    710.0,
    -745.0,
    1e13,
    1e-30,
    1e300,
    5e-324,
    1e-160,
    f64::INFINITY,
    f64::NAN,
];

/// Those, and a call of each function in the manual.
static OPERATIONS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let rows = include_str!("../../../docs/functions.md").lines();
    let calls = rows.filter_map(|row| row.strip_prefix("| `")?.split_once(')')?.0.split_once('('));
    let call = |(name, params): (&str, &str)| {
        format!("{name}({})", vec!["@"; params.split(',').count()].join(", "))
    };
    // A high order makes these slow.
    let quick = calls.filter(|call| !matches!(call.0, "jn" | "yn" | "polygamma")).map(call);
    let forms = FORMS.split(';').map(String::from);
    forms.clone().chain(forms).chain(quick).chain(["jn(3, @)".into(), "yn(2, @)".into()]).collect()
});

fn number(bytes: &mut Unstructured) -> Result<f64> {
    Ok(match bytes.int_in_range(0..=7)? {
        0..4 => *bytes.choose(&NUMBERS)?,
        4 => bytes.arbitrary::<f64>().map(|any| if any.is_nan() { f64::NAN } else { any })?,
        _ => f64::from(bytes.arbitrary::<i16>()?) / 3000.0,
    })
}

fn program(mut bytes: Unstructured) -> Result<(String, Vec<f64>)> {
    let numbers = (0..7).map(|_| number(&mut bytes)).collect::<Result<_>>()?;
    let mut names: Vec<String> = ["a", "b", "z", "y", "x"].map(String::from).into();
    let mut text = String::from("f(u, v) = u > v ? u/v : exp(v)\n");
    while !bytes.is_empty() && names.len() < 40 {
        let mut value = bytes.choose(&OPERATIONS)?.clone();
        while value.contains('@') {
            let operand = match usize::from(bytes.arbitrary::<u8>()?) {
                200.. => format!("({:?})", number(&mut bytes)?).to_lowercase(),
                back => names[names.len() - 1 - back % names.len()].clone(),
            };
            value = value.replacen('@', &operand, 1);
        }
        names.push(format!("t{}", names.len()));
        writeln!(text, "{} = {value}", names[names.len() - 1]).unwrap();
    }
    Ok((text, numbers))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok((text, numbers)) = program(Unstructured::new(bytes)) {
        hotexpr_fuzz::oracle::check(
            &text,
            Some("x, y, z; a, b"),
            &numbers,
            bytes.first().map(|byte| byte % 3),
        );
    }
});
