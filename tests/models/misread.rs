//! Text that its author means in another way is refused, and its look-alikes keep their meaning.

use hotexpr::Status::{self, *};
use hotexpr::{Options, Program};

use super::refusal;

const SIGNATURE: &str = "x, y, p[3]";

fn values(source: &str) -> Vec<f64> {
    let program = Program::compile(source, Some(SIGNATURE));
    let program = program.unwrap_or_else(|error| panic!("{source:?}: {}", error.report()));
    let mut values = vec![0.0; program.outputs().len()];
    program.eval(&[0.3, 0.7, 1.1, 2.3, -3.7], &[], &mut values).unwrap();
    values
}

#[track_caller]
fn assert_refused(source: &str, status: Status, place: [usize; 2], mention: &str) {
    let error = refusal(source, SIGNATURE, &Options::default());
    let (report, at) = (error.report(), error.place().unwrap());
    assert_eq!((error.status(), [at.line, at.column]), (status, place), "{source:?}: {report}");
    assert!(report.split_once("\nhint: ").unwrap().1.contains(mention), "{source:?}: {report}");
}

/// The text as editors and web pages save it.
fn as_saved(text: &str) -> [String; 5] {
    [
        text.into(),
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
        text.replace('\n', " \t\n"),
        text.replace('\n', "\r"),
        text.replace(' ', "\u{a0}"),
    ]
}

/// `code` in columns 7 to 72.
fn cut(code: &str, mark: char) -> String {
    let lines: Vec<_> = code.as_bytes().chunks(66).map(String::from_utf8_lossy).collect();
    format!("      {}", lines.join(&format!("\n     {mark}")))
}

#[test]
fn a_mark_in_column_6_with_two_readings() {
    let digits = "1234567890".repeat(6);
    for source in [
        "        x**2 + \n     -  3*y",
        "x**2 - \n     -  3*y",
        "Sin(x)*\n     -   (1 + y)/\n     -  2.",
        "Sqrt(x +\n     -  y)",
        "[x,\n     -  y]",
        "f =\n     -  x",
        "x +\n     -  y\n     - 3*x",
        "if(x > 0, x +\n     -  y,\n  0)",
        &format!("x*{digits}\n     -  123"),
        "      f = x**2 + sin\n     @ (y)",
        "x\n     & + y",
        "x\n     - + y",
        "x\n     - - y",
        "x\n     * - y",
        "x\n     **y",
        "x\n     > - y",
        "x\n     1 + y",
        "x +\n     12*y",
        "x +\n     1.5*y",
        "x\n     y + 1",
        "x\n     #+y",
        "x\n     # + y*-2\n     # a note on it",
        "x +\n     -y",
        "x +\n     asin(y)",
        "      f = x\n     f/y",
        "x*\n     ax; ax = 2",
        "x +\n     y2; y2 = 3",
        "      x*\n     1 -y",
    ] {
        as_saved(source).iter().for_each(|text| assert_refused(text, Syntax, [2, 6], "Fortran"));
    }
    assert_refused("a = x\n     - y\nb = a +\n\n # note\n     -  y", Syntax, [6, 6], "Fortran");
    let error = Options::default().add_module("m", "f(t) = t +\n     -  1").unwrap_err();
    assert!(error.report().contains("Fortran"));
}

#[test]
fn no_mark_changes_a_value_silently() {
    // A letter before `sin`, `y` or `12` can make another name.
    let term = "0.123456789D-1*x**2-(y+12)/sin(x/2)-x*y+";
    let others = "xy = 2; ay = 3; y12 = 4\n";
    let mut refused = 0;
    for mark in ('!'..='~').filter(|&mark| mark != '0') {
        // Each shift moves the cut to another token.
        for shift in 0..term.len() {
            let code = format!("1{}*y+{}x", "0".repeat(shift), term.repeat(2));
            let printed = cut(&code, mark);
            for source in [&printed, printed.trim_start()] {
                let source = &format!("{others}{source}");
                match Program::compile(source, Some(SIGNATURE)) {
                    Ok(_) => assert_eq!(values(source), values(&code), "{source}"),
                    Err(error) => refused += usize::from(error.report().contains("Fortran")),
                }
            }
        }
    }
    assert!(refused > 4000, "{refused}");
}

#[test]
fn a_line_with_one_reading_keeps_it() {
    for (source, clean) in [
        ("x^2\n     - 3*y", "x^2 - 3*y"),
        ("f =\n       2*x\n     + 3*y\n     - x", "2*x + 3*y - x"),
        ("f =\n     - x\n     + 3*y", "-x + 3*y"),
        ("x\n     * (1 + y)\n     / y", "x*(1 + y)/y"),
        ("x +\n     + y", "x + y"),
        ("x\n     + -y", "x - y"),
        ("x +\n     2*y", "x + 2*y"),
        ("x +\n     0.5*y", "x + 0.5*y"),
        ("x +\n     1e-3", "x + 1e-3"),
        ("x +\n     1 - y", "x + 1 - y"),
        ("x*\n     y - 1", "x*y - 1"),
        ("x*\n     (y + 1)", "x*(y + 1)"),
        ("x +\n     cosh(y)", "x + cosh(y)"),
        ("x1 = 3; ax = 2\nff = x +\n     ax*x1; ff", "x + 2*3"),
        ("vmax = 2; x +\n     vmax", "x + 2"),
        ("x > 0\n     && -y < 0", "1"),
        ("x\n     <= -y", "0"),
        ("x > 0 and\n     -y < 0", "1"),
        ("x\n     ? -1\n     : -2", "-1"),
        ("sqrt(x +\n     1.5*y)", "sqrt(x + 1.5*y)"),
        ("u = [x,\n     -y,\n     1.5]", "x; -y; 1.5"),
        ("k = 2 + y\n     k*x", "(2 + y)*x"),
        ("k = y\n     2*k", "2*y"),
        ("x;\n     -y", "x; -y"),
        ("     x +\n     -y", "x - y"),
        ("x + \\\n     -y", "x - y"),
        ("x +\n      -  y +\n    -  y", "x - y - y"),
        ("x +\n\t-  y +\n\t12", "x - y + 12"),
        ("x +\n     # why\n y", "x + y"),
        ("x\n     # ------\n     # - see the note\n     # note: y\n     #\n + y", "x + y"),
    ] {
        as_saved(source)
            .iter()
            .for_each(|text| assert_eq!(values(text), values(clean), "{text:?}"));
    }
}

#[test]
fn a_numbered_parameter() {
    for (source, column, mention) in [
        ("[0] + [1]*x", 7, "p[1]"),
        ("x^[ 12 ]", 3, "p[12]"),
        ("-[0]", 2, "[0,]"),
        ("([2])*x", 2, "p[2]"),
        ("x % [1]", 5, "p[1]"),
        ("exp([0])", 5, "p[0]"),
        ("pow(x, [1])", 8, "p[1]"),
        ("max(x, y, [1])", 11, "p[1]"),
        ("normal_pdf(x, [0], 1)", 15, "p[0]"),
        ("smooth_min(x, y, [1])", 18, "p[1]"),
        ("min([0], x)", 5, "write p[0]"),
        ("sd_union([0], x)", 10, "write p[0]"),
        ("pulse_wave(x, [2])", 15, "p[2]"),
        ("x < 1 ? [0] : y", 9, "p[0]"),
        ("f(t) = t - [1]; x", 12, "p[1]"),
    ] {
        assert_refused(source, Syntax, [1, column], mention);
    }
    let arrays = "[2]; [2,]*x; [2.5]*x; [-2]*x; [x + 1]*2; [1, 2][1]*x; sum([2])*x; p[[1]]*x
        u = [2]; u*x; f(a) = a*x; f([2]); dot([2], [x]); [k*x for k in [2]]; fourier(0, [2], [1])";
    let scalars = "2; 2*x; 2.5*x; -2*x; (x + 1)*2; 2*x; 2*x; p[1]*x; 2*x; 2*x; 2*x; 2*x; 2";
    assert_eq!(values(arrays), values(scalars));
}

#[test]
fn a_point_as_the_only_coordinate() {
    for (source, column, one, each) in [
        ("1 + noise(4*p)", 5, "noise(p[0], p[1], p[2])", "[noise(v) for v in p]"),
        ("fbm([x, 1], 4)", 1, "fbm(p[0], p[1], 4)", "[fbm(v, 4) for v in p]"),
        ("HASH(floor([x, y]))", 1, "hash(p[0], p[1])", "[hash(v) for v in p]"),
        ("f(q) = randn(q); f(p)", 8, "randn(p[0], p[1], p[2])", "[randn(v) for v in p]"),
    ] {
        for spelling in [one, each] {
            assert_refused(source, TypeMismatch, [1, column], spelling);
        }
        assert_eq!((values(one).len(), values(each).len()), (1, 3));
    }
    let arrays =
        "hash(range(2)); noise([0.5, 1.5]); hash([x, y], 7); noise([x, y], y); fbm([x], 2)";
    let scalars = "hash(0); hash(1); noise(0.5); noise(1.5); hash(x, 7); hash(y, 7)
        noise(x, y); noise(y, y); fbm(x, 2)";
    assert_eq!(values(arrays), values(scalars));
}

#[test]
fn a_bare_name_in_the_signature_is_one_number() {
    let source = "s = x\nd = [x, x, x]; one = [x]; none = []";
    let outputs = |names: &str| {
        let program = Program::compile(source, Some(&format!("x -> {names}")))?;
        Ok::<_, hotexpr::Error>(program.outputs().collect::<Vec<_>>().join(" "))
    };
    assert_eq!(outputs("d[3], s").unwrap(), "d[0] d[1] d[2] s");
    assert_eq!(outputs("s[], none[ ], d[], one").unwrap(), "s d[0] d[1] d[2] one[0]");
    for (names, column, mention) in
        [("s, d", 1, "d[3] there, or d[]"), ("none, s", 27, "none[0]"), ("d[2]", 1, "array of 2")]
    {
        let error = outputs(names).unwrap_err();
        let (report, at) = (error.report(), error.place().unwrap());
        assert_eq!((error.status(), at.line, at.column), (TypeMismatch, 2, column), "{report}");
        assert!(report.contains(mention), "{report}");
    }
}

#[test]
fn a_text_may_use_the_name_of_a_built_in_as_its_own() {
    for name in ["i0", "i1", "k0", "K1", "acot", "asech", "softplus", "erfcx", "lambertw"] {
        for text in ["@ = 3; @*x", "@(a) = 3*a; @(x)", "@ = 3; sum([x for i in range(@)])"] {
            assert_eq!(values(&text.replace('@', name)), [3.0 * 0.3], "{name}: {text}");
        }
        // Before a bracket, one of Fortran's functions would make this `-` a mark.
        let program = Program::compile(&format!("2*{name}\n     - (x)"), None).unwrap();
        assert!(program.inputs().eq([name, "x"]), "{name}");
    }
    assert!(!refusal("k1*x", SIGNATURE, &Options::default()).report().contains("function"));
}

#[test]
fn a_variable_with_a_bessel_functions_name_is_not_called() {
    let mut options = Options::default();
    options.set_constant("K1", 2.0).unwrap();
    options.add_module("rates", "I1 = 3").unwrap();
    for (source, signature) in [
        ("k1(1 - x)", Some("x; k1")),
        ("I0 = 2; I0(1 - x)", None),
        ("k0*x - k0(x)", None),
        ("f(k1) = k1(1 - x); f(2)", None),
        ("{ k1 = 2; k1(1 - x) }", None),
        ("sum([k1(1 - x) for k1 in [2, 3]])", None),
        ("K1(1 - x)", None),
        ("I1(1 - x)", None),
    ] {
        let error = hotexpr::Program::compile_with(source, signature, &options).unwrap_err();
        assert!(error.report().contains("is a value, not a function"), "{}", error.report());
    }
    let slope = hotexpr::Program::compile("diff(k1*besselk(0, x), x)", Some("x; k1")).unwrap();
    assert!(
        hotexpr::Program::compile(&slope.export("formula", "").unwrap(), Some("x; k1")).is_ok()
    );
}

#[test]
fn an_exclusive_or_is_no_power() {
    for (source, column) in [
        ("(x > 0) ^ (y > 0)", 9),
        ("(x > 0)^(y > 0)^(x < y)", 16),
        ("Eq(x, 0) ^ ((x > 0) & (y > 0))", 10),
        ("2*if((!x)^!y, 1, 2)", 10),
        ("{ a = (x or y)^Ne(x, y); a }", 15),
    ] {
        assert_refused(source, Syntax, [1, column], "(x > 0) != (y > 0)");
    }
    let powers = "(x > 1)**(y > 1); pow(x > 1, y > 0); (x > 0)^2; 2^(y > 0); (x > 1)^(y > 1) + 0";
    assert_refused(powers, Syntax, [1, 67], "'**'");
    assert_eq!(values(&powers.replace(")^(", ")^abs(")), [1.0, 0.0, 1.0, 2.0, 1.0]);
    assert_eq!(values("a = x > 1; b = y > 1; a^b; (x > 0)^y > 0"), [1.0, 1.0]);
    let mut options = Options::default();
    options.dialect = hotexpr::Dialect::Muparser;
    assert!(Program::compile_with("(x > 0)^(y > 0)", None, &options).is_ok());
}
