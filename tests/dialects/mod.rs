//! The dialects of muParser and fparser, and our `<muParser.h>`.

#[cfg(all(target_os = "linux", not(without_mpfr)))]
mod peers;

use hotexpr::{Dialect, Options, Outline, Program, Status};

fn options(dialect: Dialect) -> Options {
    let mut options = Options::default();
    options.dialect = dialect;
    options
}

fn values(source: &str, x: f64, options: &Options) -> hotexpr::Result<Vec<f64>> {
    let program = Program::compile_with(source, Some("x"), options)?;
    let mut values = vec![0.0; program.outputs().len()];
    program.eval(&[x], &[], &mut values).map(|()| values)
}

#[test]
fn a_dialect_changes_only_the_formula() {
    let mut options = options(Dialect::Muparser);
    options.add_module("own", "even(t) = rint(t)").unwrap();
    assert_eq!(values("rint(x), even(x)", 2.5, &options).unwrap(), [3.0, 2.0]);
    let program = Program::compile_with("a", Some("; a = rint(2.5)"), &options).unwrap();
    assert_eq!(program.param_default(0), Some(2.0));
    // The host hides the dialect's function, and the dialect's `floor` and `&` stay its own.
    options.add_module("later", "sign(t) = 7; floor(t) = 0; _and(a, b) = 5").unwrap();
    assert_eq!(values("sign(x), rint(x), x & x", 2.5, &options).unwrap(), [7.0, 3.0, 1.0]);
    assert_eq!(values("rint(x)", 2.5, &Options::default()).unwrap(), [2.0]);
}

#[test]
fn an_outline_knows_the_dialect() {
    let outline =
        Outline::new("a := int(x); x := a = y; f(x)", &options(Dialect::Fparser)).unwrap();
    assert_eq!(outline.variables, ["x", "y"]);
    assert_eq!(outline.functions, ["int", "f"]);
    assert_eq!(outline.unknown_functions, ["f"]);
}

#[test]
fn blanks_of_any_kind_change_nothing() {
    for dialect in [Dialect::Muparser, Dialect::Fparser] {
        for blank in ["", " ", "\t", "\n", "\r\n", "\r", "\u{a0}"] {
            let text = format!("\u{feff}{}", "max ( x , 1 ) - 1 * ( 2 ) ".replace(' ', blank));
            assert_eq!(values(&text, 5.0, &options(dialect)).unwrap(), [3.0], "{text:?}");
        }
    }
}

#[test]
fn long_and_deep_texts_end_well() {
    for dialect in [Dialect::Muparser, Dialect::Fparser] {
        let mut options = options(dialect);
        let deep = format!("{}x{}", "-(".repeat(20_000), ")".repeat(20_000));
        assert_eq!(values(&deep, 2.0, &options).unwrap(), [2.0]);
        options.max_operations = 100;
        for part in ["(", "x+", "x;", "-", "max(x,", "x?1:"] {
            let error = values(&(part.repeat(300_000) + "x"), 0.0, &options).unwrap_err();
            assert_eq!(error.status(), Status::Limit, "{part}");
        }
    }
}

#[test]
fn any_run_of_tokens_compiles_or_has_a_place() {
    let tokens = Vec::from_iter("x x a 1 1 max( if( ( ) ) , ; := = - ! ^ & < ? : %".split(' '));
    let mut rng = fastrand::Rng::with_seed(1);
    for dialect in [Dialect::Muparser, Dialect::Fparser] {
        for _ in 0..5_000 {
            let text = Vec::from_iter((0..rng.usize(1..8)).map(|_| *rng.choice(&tokens).unwrap()));
            if let Err(error) = values(&text.join(" "), 1.0, &options(dialect)) {
                assert!(error.place().is_some(), "{text:?}: {error}");
            }
        }
    }
}
