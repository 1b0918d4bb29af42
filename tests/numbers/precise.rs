//! Double-double values and interval bounds, against MPFR.

use fastrand::Rng;
use hotexpr::{DoubleDouble, Interval, Program, Status};
use rug::Float;
use rug::float::Constant;
use rug::ops::Pow;

const BITS: u32 = 2200;

fn wide(number: DoubleDouble) -> Float {
    Float::with_val(BITS, number.hi) + number.lo
}

fn decimal(text: &str) -> Float {
    Float::with_val(300, Float::parse(text).unwrap())
}

fn precise(program: &Program, x: DoubleDouble) -> DoubleDouble {
    let mut value = [DoubleDouble::default()];
    program.eval_double_double(&[x], &[], &mut value).unwrap();
    value[0]
}

type Case = (&'static str, [f64; 2], fn(Float) -> Float);

/// Each is well-conditioned in its range.
const CASES: &[Case] = &[
    ("x + 0.1", [0.0, 9.0], |x| x + decimal("0.1")),
    ("x*1.234567890123456789012345678901234567890123d-200", [1.0, 9.0], |x| {
        x * decimal("1.234567890123456789012345678901234567890123e-200")
    }),
    ("7e250/x", [1.0, 9.0], |x| decimal("7e250") / x),
    ("x/3*pi*e", [-9.0, 9.0], |x| x / 3 * Float::with_val(300, Constant::Pi) * decimal("1").exp()),
    ("choose(2, [0.5, 1, 0.1, 1/3])*x + choose(3, [0.5, 1, 0.1, 1/3])", [0.0, 9.0], |x| {
        x / 10 + decimal("1") / 3
    }),
    ("x^-7", [0.1, 9.0], |x| x.pow(-7)),
    ("x^2.000000000000000000001", [2.0, 9.0], |x| x.pow(decimal("2.000000000000000000001"))),
    ("x^x", [0.0, 9.0], |x| x.clone().pow(x)),
    ("(-x)^101", [0.5, 2.0], |x| (-x).pow(101)),
    ("sqrt(x)", [0.0, 1e9], Float::sqrt),
    ("cbrt(x)", [-1e9, 1e9], Float::cbrt),
    ("hypot(x, 3)", [-9.0, 9.0], |x| x.hypot(&decimal("3"))),
    ("exp(x)", [-600.0, 700.0], Float::exp),
    ("exp2(x)", [-50.0, 50.0], Float::exp2),
    ("exp10(x)", [-20.0, 20.0], Float::exp10),
    ("expm1(x)", [-9.0, 9.0], Float::exp_m1),
    ("sigmoid(x)", [-30.0, 30.0], |x| ((-x).exp() + 1_u8).recip()),
    ("log(x)", [0.0, 1e9], Float::ln),
    ("log(x)", [1.0, 2.0], Float::ln),
    ("log2(x)", [0.0, 9.0], Float::log2),
    ("log10(x)", [0.0, 9.0], Float::log10),
    ("log1p(x)", [-0.9, 9.0], Float::ln_1p),
    ("sin(x)", [-1e9, 1e9], Float::sin),
    ("cos(x)", [-1e9, 1e9], Float::cos),
    ("tan(x)", [-9.0, 9.0], Float::tan),
    ("sec(x)", [-9.0, 9.0], Float::sec),
    ("csc(x)", [-9.0, 9.0], Float::csc),
    ("cot(x)", [-9.0, 9.0], Float::cot),
    ("asin(x)", [-1.0, 1.0], Float::asin),
    ("acos(x)", [-1.0, 1.0], Float::acos),
    ("atan(x)", [-1e9, 1e9], Float::atan),
    ("atan2(x, -2)", [-9.0, 9.0], |x| x.atan2(&decimal("-2"))),
    ("sinh(x)", [-30.0, 30.0], Float::sinh),
    ("cosh(x)", [-30.0, 30.0], Float::cosh),
    ("tanh(x)", [-30.0, 30.0], Float::tanh),
    ("sech(x)", [-30.0, 30.0], Float::sech),
    ("csch(x)", [-30.0, 30.0], Float::csch),
    ("coth(x)", [-30.0, 30.0], Float::coth),
    ("asinh(x)", [-1e30, 1e30], Float::asinh),
    ("asinh(x)", [-9.0, 9.0], Float::asinh),
    ("acosh(x)", [1.0, 1e9], Float::acosh),
    ("atanh(x)", [-1.0, 1.0], Float::atanh),
    ("acot(x)", [-9.0, 9.0], |x| x.recip().atan()),
    ("asec(x)", [1.0, 1e9], |x| x.recip().acos()),
    ("acsc(-x)", [1.0, 1e9], |x| -x.recip().asin()),
    ("acoth(x)", [1.0, 1e9], |x| x.recip().atanh()),
    ("asech(x)", [0.0, 1.0], |x| x.recip().acosh()),
    ("acsch(x)", [-1e9, 1e9], |x| x.recip().asinh()),
    ("exprel(x)", [-30.0, 30.0], |x| x.clone().exp_m1() / x),
    ("softplus(x)", [-30.0, 30.0], |x| x.exp().ln_1p()),
    ("logaddexp(x, 2)", [-30.0, 30.0], |x| (x.exp() + decimal("2").exp()).ln()),
    ("fmod(x, 3)", [-1e28, 1e28], |x| x % 3),
    ("floor(x)", [-1e25, 1e25], Float::floor),
    ("round(x)", [-1e25, 1e25], Float::round),
];

/// A point of the range, often much closer to 0 or to its lower end.
fn draw([lo, hi]: [f64; 2], rng: &mut Rng) -> f64 {
    let near = lo.max(0.0);
    near + (lo + (hi - lo) * rng.f64() - near) * 0.1_f64.powi(rng.i32(-8..12).max(0))
}

#[test]
fn double_double_has_29_digits() {
    let rng = &mut Rng::with_seed(9);
    for &(source, range, oracle) in CASES {
        let program = Program::compile(source, Some("x")).unwrap();
        for _ in 0..300 {
            let hi = draw(range, rng);
            let x = DoubleDouble { hi, lo: hi * 5e-17 * rng.f64() };
            let (got, expected) = (precise(&program, x), oracle(Float::with_val(300, wide(x))));
            let error = (wide(got) - &expected).abs();
            assert!(
                error <= expected.abs() * 1e-29,
                "{source} at {x:?} is {got:?}, off by {error:.3}"
            );
        }
    }
}

#[test]
fn intervals_hold_the_true_value_and_little_else() {
    let rng = &mut Rng::with_seed(10);
    for &(source, range, oracle) in CASES {
        let program = Program::compile(source, Some("x")).unwrap();
        for _ in 0..300 {
            let (x, mut out) = (draw(range, rng), [Interval::default()]);
            let expected = oracle(Float::with_val(300, x));
            program.eval_interval(&[Interval::point(x)], &[], &mut out).unwrap();
            let [Interval { lo, hi }] = out;
            let is_tight = hi - lo <= 1e-13 * hi.abs();
            assert!(lo <= expected && expected <= hi && is_tight, "{source} at {x:?}: {out:?}");
        }
    }
}

#[test]
fn double_double_keeps_special_values() {
    let mut compared = 0;
    let specials =
        [0.0, -0.0, 1.0, -1.0, 2.0, 1e-300, -1e300, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    for source in
        super::intervals::builtin_calls().chain(["x/y".into(), "x*y".into(), "x - y".into()])
    {
        let program = Program::compile(&source, None).unwrap();
        let (count, mut plain, mut value) =
            (program.inputs().len(), [0.0], [DoubleDouble::default()]);
        for at in 0..100 {
            let point = &[specials[at % 10], specials[at / 10], 2.0][..count];
            let inputs: Vec<_> = point.iter().map(|&it| it.into()).collect();
            if let Err(error) = program.eval_double_double(&inputs, &[], &mut value) {
                assert_eq!(
                    (error.status(), error.place().unwrap().column),
                    (Status::UnsupportedOperation, 1)
                );
                break;
            }
            program.eval(point, &[], &mut plain).unwrap();
            let (got, expected) = (value[0].hi, plain[0]);
            let is_close = got == expected || (got / expected - 1.0).abs() < 1e-14;
            // Where double cancels, more digits give another answer.
            let cancels = source.starts_with("lerp")
                || source.starts_with("smoothstep")
                || source.starts_with("noise");
            assert!(
                is_close || cancels || got.is_nan() && expected.is_nan(),
                "{source} at {point:?}: {got}, not {expected}"
            );
            compared += usize::from(!cancels);
        }
    }
    assert!(compared > 5000, "{compared}");
}
