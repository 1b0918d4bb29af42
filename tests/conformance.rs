//! The language's cases, on every engine.
//!
//! A case has a `source`, perhaps a `signature`, a `dialect`, `inputs` and `params`, and then either
//! `expect` or `error`. What it expects is exact, or within `ulp`, or `within` an absolute error; `0` is either
//! zero, and with `or_not_finite` NaN or an infinity passes too. An error may have its `line`, its
//! `column` and a text that the report `mentions`.

use crate::common::{Engines, bits};
use hotexpr::{Options, Program, Status};
use serde_json::Value;

/// A budget that every point of every engine can use up in no time.
const FEW_TURNS: u64 = 100_000;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| value.as_str().unwrap().parse().unwrap())
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().map_or(Vec::new(), |list| list.iter().map(number).collect())
}

fn check_error(case: &Value, error: &hotexpr::Error) {
    let context = format!("{case}\n{}", error.report());
    let expected = case["error"].as_str().unwrap_or_else(|| panic!("{context}")).replace('_', "");
    assert_eq!(format!("{:?}", error.status()).to_uppercase(), expected, "{context}");
    if let Some(line) = case["line"].as_u64() {
        let place = error.place().unwrap();
        assert_eq!(
            (place.line as u64, Some(place.column as u64)),
            (line, case["column"].as_u64()),
            "{context}"
        );
    }
    assert!(error.report().contains(case["mentions"].as_str().unwrap_or("")), "{context}");
}

fn check(case: &Value) {
    let (inputs, params) = (numbers(&case["inputs"]), numbers(&case["params"]));
    let compile = |options: &Options, is_hurried: bool| {
        let mut options = options.clone();
        options.dialect = case["dialect"].as_str().unwrap_or("hotexpr").parse().unwrap();
        if is_hurried {
            options.max_iterations = FEW_TURNS;
        }
        Program::compile_with(
            case["source"].as_str().unwrap(),
            case["signature"].as_str(),
            &options,
        )
    };
    let is_endless = case["error"] == "LIMIT" && !inputs.is_empty();
    let mut engines = match Engines::<f64>::of(|options| compile(options, is_endless)) {
        Ok(engines) => engines,
        Err(error) => return check_error(case, &error),
    };
    let is_long = compile(&Options::default(), true)
        .and_then(|it| it.eval(&inputs, &params, &mut vec![0.0; it.outputs().len()]))
        .is_err_and(|error| error.status() == Status::Limit);
    // A cross-build runs in an emulator, where millions of turns take minutes.
    if cfg!(without_mpfr) && is_long && !is_endless {
        return;
    }
    // Enough points to reach every lane of a main loop and a tail, if there is time for that.
    let points = vec![inputs; if is_long && !is_endless { 1 } else { 75 }];
    if case["error"].is_string() {
        for (name, _, status) in engines.run_each(&points, &params) {
            check_error(
                case,
                &status.err().unwrap_or_else(|| panic!("no error on {name}: {case}")),
            );
        }
        return;
    }
    let expected = case["expect"].as_array().unwrap();
    for row in engines.eval(&points, &params, &case.to_string()) {
        assert_eq!(row.len(), expected.len(), "{case}");
        for (&got, expected) in row.iter().zip(expected) {
            let either_zero = expected.as_f64() == Some(0.0) && got == 0.0;
            let distance = bits(got).abs_diff(bits(number(expected)));
            let is_near = distance <= case["ulp"].as_u64().unwrap_or(0)
                || case["within"].as_f64().is_some_and(|by| (got - number(expected)).abs() <= by);
            let is_excused = case["or_not_finite"] == true && !got.is_finite();
            assert!(either_zero || is_near || is_excused, "got {row:?}: {case}");
        }
    }
}

/// As one point, and as a batch.
fn check_checked(case: &Value) {
    let source = case["source"].as_str().unwrap();
    let program = Program::compile(source, case["signature"].as_str()).unwrap();
    let (inputs, mut value, mut column) = (numbers(&case["inputs"]), [0.0], [0.0; 75]);
    let columns: Vec<_> = inputs.iter().map(|&input| [input; 75]).collect();
    let columns: Vec<_> = columns.iter().map(|column| &column[..]).collect();
    let point = program.eval_checked(&inputs, &[], &mut value).map(|()| value[0]);
    let batch = program.eval_checked_batch(&columns, &[], &mut [&mut column]).map(|()| column[74]);
    for result in [point, batch] {
        match result {
            Ok(value) => assert_eq!([value], *numbers(&case["expect"]), "{case}"),
            Err(error) => check_error(case, &error),
        }
    }
}

fn cases() -> impl Iterator<Item = Value> {
    include_str!("data/conformance.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

fn check_group(group: &str) {
    let cases: Vec<Value> = cases().filter(|case| case["group"] == group).collect();
    assert!(!cases.is_empty());
    cases.iter().for_each(if group == "checked" { check_checked } else { check });
}

macro_rules! groups {
    ($($group:ident)*) => {
        $(
            #[test]
            fn $group() {
                check_group(stringify!($group));
            }
        )*

        #[test]
        fn every_case_is_in_a_group() {
            for case in cases() {
                assert!($(case["group"] == stringify!($group))||*, "{case}");
            }
        }
    };
}

groups!(core arrays calculus math checked singular misread blocks vectors dialects pasted);

/// A device's compiler can see that these are constant, and its library must then still round them.
#[test]
fn rounding_what_only_another_compiler_folds() {
    let text =
        "d = x > 0; u = [(d - d)/(d - d), 2^100 + d]; rint(u); floor(u); ceil(u); trunc(u); x";
    let expected = [f64::NAN, 2_f64.powi(100)].repeat(4).into_iter().chain([3.0]).map(bits);
    let double = Engines::<f64>::new(text, None).unwrap().eval(&[vec![3.0]], &[], text);
    let float = Engines::<f32>::new(text, None).unwrap().eval(&[vec![3.0]], &[], text);
    assert!(double[0].iter().map(|&it| bits(it)).eq(expected.clone()), "{double:?}");
    assert!(float[0].iter().map(|&it| bits(it)).eq(expected), "{float:?}");
}
