//! Bad texts, with the status, place and words of their errors.

use super::resolve;
use crate::base::error::Status::{self, *};

/// Each case is a source, the line and column of its error, and a part of the report.
fn check(signature: Option<&str>, status: Status, cases: &[(&str, usize, usize, &str)]) {
    for &(source, line, column, mention) in cases {
        let error = resolve(source, signature).expect_err(source);
        let (report, place) = (error.report(), error.place().expect(source));
        assert_eq!((error.status(), place.line, place.column), (status, line, column), "{report}");
        // The quoted source must not be what satisfies the mention.
        let hint = report.split_once("\nhint: ").expect(&report).1;
        assert!(error.message().contains(mention) || hint.contains(mention), "{mention}: {report}");
    }
}

const DECLARED: Option<&str> = Some("x, y, Temp, μ; rate");

#[test]
fn malformed_statements() {
    check(
        DECLARED,
        Syntax,
        &[
            ("", 1, 1, "no output"),
            ("  # nothing", 1, 1, "no output"),
            ("x +  \n", 1, 3, "after '+'"),
            ("x * * y", 1, 3, "without a space"),
            ("2*(x + (1)", 1, 3, "never closed"),
            ("a = sin (x\nb = 2", 1, 9, "before 'b'"),
            ("max(x; y)", 1, 4, "separated by ','"),
            ("x + 1)", 1, 6, "closes nothing"),
            ("()", 1, 2, "between the brackets"),
            ("max(x,,1)", 1, 7, "remove the comma"),
            ("(x, y)", 1, 3, "arguments"),
            ("x ? 1", 1, 3, "no ':'"),
            ("max(x ? 1, 2)", 1, 7, "no ':'"),
            ("x ? (1 : 2)", 1, 8, "needs a '?'"),
            ("= x", 1, 1, "leading '='"),
            ("a\n= x", 2, 1, "on the line"),
            ("a = x b = y", 1, 7, "';'"),
            ("a = x +\nb = y", 2, 3, "previous line"),
            ("a = 1\na = 2", 2, 1, "line 1"),
            ("a = b; b = c; c = a", 1, 19, "a -> b -> c -> a"),
            ("a = a + 1; x", 1, 5, "new name"),
            ("a = 2*x\n-a", 2, 2, "continues"),
            ("x = 1; x", 1, 1, "is an input"),
            ("rate = 1; x", 1, 1, "is a parameter"),
        ],
    );
}

#[test]
fn what_dialects_disagree_on() {
    check(
        DECLARED,
        Syntax,
        &[
            ("2x", 1, 2, "2*x"),
            ("(x)(y)", 1, 4, "'*'"),
            ("0 < x < 2", 1, 7, "'and'"),
            ("0 < x + 1 == 2", 1, 11, "chain"),
            ("not(x) + 1", 1, 8, "(not(a)) + b"),
            ("not (x) > 1", 1, 9, "not(a > b)"),
            ("2*not x + 1", 1, 3, "(not x)"),
            ("if(x = 1, 2, 3)", 1, 6, "'=='"),
            ("1,5*x", 1, 2, "1.5"),
            ("1..5", 1, 2, "range"),
            ("x &\n + 1", 1, 3, "continue"),
            ("x & # more\r\n − 1", 1, 3, "continue"),
            ("x + &\n 1", 1, 5, "continue"),
            ("x &\n & * 2", 1, 3, "continue"),
            ("x // 2", 1, 3, "floor"),
            ("x\n// note", 2, 1, "'#'"),
            ("/* note */ x", 1, 1, "'#'"),
        ],
    );
}

#[test]
fn other_languages() {
    check(
        DECLARED,
        Syntax,
        &[
            ("x > 0 .AND. y", 1, 7, "'and'"),
            ("x>1.and.5>y", 1, 4, "'and'"),
            ("x.gt.1", 1, 2, "'>'"),
            ("1.eq.x", 1, 2, "'=='"),
            (".not. x", 1, 1, "'!'"),
            ("x AND y", 1, 3, "lower case"),
            ("x <> y", 1, 3, "'!='"),
            ("x /= y", 1, 3, "'!='"),
            ("x ~= y", 1, 3, "'!='"),
            ("x => y", 1, 3, "'>='"),
            ("2*x =< y", 1, 5, "'<='"),
            ("x === y", 1, 3, "'=='"),
            ("a += 1", 1, 3, "new name"),
            ("x << 1", 1, 3, "shifts"),
            ("x .+ 2", 1, 3, "dot"),
            ("x!", 1, 2, "gamma"),
            ("x ! note", 1, 3, "'#'"),
            ("5%", 1, 2, "0.05"),
            ("|x|", 1, 1, "abs"),
            ("torch.sin(x)", 1, 6, "sin(x) for"),
            ("amrex::exp(x)", 1, 6, "namespace"),
            ("x if y else 1", 1, 3, "if(c, a, b)"),
            ("x mod 2", 1, 3, "modulo"),
            ("double a = 1", 1, 8, "type"),
            ("sin x", 1, 5, "sin(x)"),
            ("sin^2(x)", 1, 6, "sin(x)^2"),
            ("\\sin x", 1, 1, "LaTeX"),
        ],
    );
}

#[test]
fn numbers() {
    check(
        DECLARED,
        Syntax,
        &[
            ("1.2.3", 1, 4, "decimal point"),
            ("1e+", 1, 2, "exponent"),
            ("1e999", 1, 1, "too large"),
            ("1d999", 1, 1, "too large"),
            ("1.0f*x", 1, 4, "suffix"),
            ("1.0_dp", 1, 4, "kind"),
            ("1_000", 1, 2, "without '_'"),
            ("1 000", 1, 3, "without spaces"),
            ("0xFF", 1, 2, "decimal"),
        ],
    );
}

#[test]
fn characters() {
    check(
        None,
        Syntax,
        &[
            ("x²", 1, 2, "'²'"),
            ("√x", 1, 1, "sqrt"),
            ("x₀", 1, 2, "x_0"),
            ("x – y", 1, 3, "dash"),
            ("x⋅y", 1, 2, "'*'"),
            ("“x”", 1, 1, "quotes"),
            ("sin（x）", 1, 4, "write '('"),
            ("⟨x⟩", 1, 1, "round brackets"),
            ("x\u{200b} + 1", 1, 2, "zero-width space"),
            ("x\u{200d}y", 1, 2, "U+200D"),
            ("x\u{fe0f}", 1, 2, "invisible"),
            ("\u{feff}x + \u{feff}1", 1, 5, "byte order mark"),
            ("x\r\n\ry\u{2028}α\u{1a}", 4, 2, "control character"),
            ("x \\ 1", 1, 3, "last character"),
            ("μ = 2; \u{b5}*x", 1, 8, "U+00B5"),
        ],
    );
}

#[test]
fn names() {
    check(
        DECLARED,
        UndefinedVariable,
        &[
            ("x + yy", 1, 5, "did you mean 'y'?"),
            ("{ while step > 1 { step = x }; x }", 1, 9, "give it one first"),
            ("{ t = x; T }", 1, 10, "'t'? Variables are case-sensitive"),
            ("x;\n! slope", 2, 3, "a comment starts with '#'"),
            ("raet", 1, 1, "did you mean 'rate'?"),
            ("k2 = 1; k1 = 1; k3", 1, 17, "did you mean 'k1'?"),
            ("TEMP", 1, 1, "'Temp'? Variables are case-sensitive"),
            ("Nan", 1, 1, "'nan'"),
            ("\u{b5}", 1, 1, "U+03BC"),
            ("\u{445}", 1, 1, "'x' (U+0078)"),
            ("xy", 1, 1, "x*y"),
            ("2*sin", 1, 3, "sin(x)"),
            ("not -x", 1, 1, "only before"),
            ("a = q; x", 1, 5, "x, y, Temp, μ, rate"),
            ("if(1, x, q)", 1, 10, "undefined variable 'q'"),
        ],
    );
    check(
        DECLARED,
        FunctionNotFound,
        &[
            ("1 +\n  sqtr(x)", 2, 3, "did you mean 'sqrt'?"),
            ("x(y + 1)", 1, 1, "x*("),
            ("MOD(x, 2)", 1, 1, "modulo"),
            ("int(x)", 1, 1, "trunc"),
            ("length(x)", 1, 1, "norm"),
        ],
    );
}

#[test]
fn arities() {
    check(
        Some("x -> 1"),
        WrongArity,
        &[
            ("pow(x)", 1, 1, "wrong arity for 'pow': expected 2, got 1"),
            ("sin(x) + sin()", 1, 10, "expected 1, got 0"),
            ("max()", 1, 1, "at least 1"),
            ("log(x, 2)", 1, 1, "log(x)/log(base)"),
            ("x; 1", 1, 4, "expected 1, got 2"),
            ("a = x\nb = x", 2, 1, "nothing uses"),
        ],
    );
    check(Some("x -> 2"), WrongArity, &[("a = x\n2*a", 2, 1, "expected 2, got 1")]);
}

#[test]
fn signatures() {
    for (signature, status, column, mention) in [
        ("x, x", Syntax, 4, "given twice"),
        ("x; x", Syntax, 4, "given twice"),
        ("x -> f, f", Syntax, 9, "given twice"),
        ("x y", Syntax, 3, "','"),
        ("x, y,", Syntax, 5, "expected a name"),
        ("x, 2y", Syntax, 4, "a letter"),
        ("x; a; b", Syntax, 5, "inputs; parameters"),
        ("x → f", Syntax, 3, "'->'"),
        ("x -> 1.5", Syntax, 6, "whole number"),
        ("x -> ff", UndefinedVariable, 6, "did you mean 'f'?"),
        ("x -> x", UndefinedVariable, 6, "not an input"),
        ("x -> f[n]", Syntax, 7, "whole number"),
        ("x, u[]", Syntax, 5, "whole number"),
        ("x, u[n]", Syntax, 5, "whole number"),
        ("x, u[1e12]", Limit, 4, "elements"),
        ("x = 1", Syntax, 3, "only a parameter"),
        ("x; a =", Syntax, 6, "expected a default"),
        ("x; a = x", UndefinedVariable, 8, "a constant"),
        ("x; a = require(0, 2, 'no')", TypeMismatch, 8, "a constant"),
        ("x; p[3] = [1, 2]", TypeMismatch, 11, "2 defaults for 3"),
    ] {
        let error = resolve("f = x", Some(signature)).expect_err(signature);
        let report = error.report();
        assert_eq!((error.status(), error.place()), (status, None), "{report}");
        let quote = format!("in the signature (line 1, column {column})\n  {signature}\n");
        assert!(report.contains(&quote) && report.contains(mention), "{report}");
    }
}

#[test]
fn a_whole_report() {
    let report = resolve("a = 1\r\nμ*a + raet\r\n", DECLARED).unwrap_err().report();
    let expected = "undefined variable 'raet' (line 2, column 7)\n  μ*a + raet\n        ^^^^\n\
                    hint: did you mean 'rate'?";
    assert_eq!(report, expected);
}
