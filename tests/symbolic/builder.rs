//! Programs from calls, and from several texts.

use hotexpr::{Builder, Options, Program, Status};

use super::{assert_refused, compile, eval, variables};

#[test]
fn it_makes_what_the_parser_makes() {
    let builder = Builder::new(Some("x, y; a -> f, g")).unwrap();
    let [x, y, a] = ["x", "y", "a"].map(|name| builder.variable(name));
    let test = x.lt(y) & !x.eq(0.0) | y.ge(a) | x.le(-y) & x.ne(a) & x.gt(a);
    let f = test.choose(1.0 - x.pow(3.0) / a, x.call("SIN") % 2.0);
    let g =
        builder.apply("+", &[x, builder.apply("max", &[x, y, a]), builder.parse("k = a*y; k*k")]);
    let built = builder.program(&[f, g]).unwrap();
    let text = "f = x < y and not x == 0 or y >= a or x <= -y and x != a and x > a \
        ? 1 - x^3/a : sin(x) % 2; k = a*y; g = x + max(x, y, a) + k*k";
    let parsed = compile(text, "x, y; a -> f, g");
    assert!(built.outputs().eq(parsed.outputs()));
    assert_eq!(built.tape().unwrap().operation_counts(), parsed.tape().unwrap().operation_counts());
    for point in [[1.0, 2.0, 3.0], [2.0, 1.0, 3.0], [0.0, 1.0, 0.5]] {
        assert_eq!(eval(&built, &point), eval(&parsed, &point));
    }
}

#[test]
fn without_a_signature_names_become_sorted_inputs() {
    let builder = Builder::new(None).unwrap();
    let f = builder.variable("x10") - builder.parse("x2*pi/pi");
    let [empty_sum, empty_product] = ["+", "*"].map(|sign| builder.apply(sign, &[]));
    let truth = builder.apply("and", &[f]);
    let slope = (f * f).diff(builder.variable("x2"));
    let program = builder.program(&[f, empty_sum, empty_product, truth, slope]).unwrap();
    assert_eq!(variables(&program), "x2, x10; ");
    assert_eq!(eval(&program, &[1.0, 4.0]), [3.0, 0.0, 1.0, 1.0, -6.0]);
}

#[test]
fn faults() {
    let (builder, other) = (Builder::new(Some("x")).unwrap(), Builder::new(None).unwrap());
    let x = builder.variable("x");
    for (expr, status, mention) in [
        (builder.variable("y") + 1.0, Status::UndefinedVariable, "'y'"),
        (x * builder.parse("2*xx"), Status::UndefinedVariable, "did you mean 'x'"),
        (x + other.variable("x"), Status::InvalidArgument, "not from this builder"),
        (other.number(1.0), Status::InvalidArgument, "not from this builder"),
        (x.call("sine"), Status::FunctionNotFound, "sin"),
        (x.call("hypot"), Status::WrongArity, "expected 2"),
        (x.call("/"), Status::WrongArity, "expected 2"),
        (x.call("1 + sin"), Status::Syntax, "not a name"),
        (x.diff(2.0 * x), Status::TypeMismatch, "input or parameter"),
    ] {
        assert_refused(builder.program(&[x, expr]), status, mention);
    }
    assert_eq!(eval(&builder.program(&[x]).unwrap(), &[2.0]), [2.0]);
    assert_refused(builder.program(&[]), Status::Syntax, "no output");
    assert_refused(Builder::new(Some("x y")), Status::Syntax, "signature");
}

#[test]
fn several_texts() {
    let each =
        |texts: &[&str], signature| Program::compile_each(texts, signature, &Options::default());
    let program = each(&["k = exp(y); 2*k", "k = 3; rate = k*x + exp(y)"], None).unwrap();
    assert_eq!((&*variables(&program), eval(&program, &[2.0, 0.0])), ("x, y; ", vec![2.0, 7.0]));
    assert!(program.outputs().eq(["", "rate"]));
    assert!(program.tape().unwrap().operation_counts().contains(&("exp", 1)));

    let error = each(&["x", "x +\n  q"], Some("x")).unwrap_err();
    assert_eq!(error.message(), "undefined variable 'q' in text 2");
    assert_eq!(error.place().map(|place| (place.line, place.column)), Some((2, 3)));
    assert_refused(each(&["x", "x; x"], Some("x")), Status::WrongArity, "text 2");
    assert_refused(each(&["x", "x"], Some("x -> 3")), Status::WrongArity, "expected 3");
    assert_refused(each(&["x", "x = 1; x"], Some("x")), Status::Syntax, "is an input");
}
