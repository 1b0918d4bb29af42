//! Results that must be exact.

use std::f64::consts::{E, LN_2, PI};

use super::engines::on_every_engine;
use super::format::{Format, same_bits};

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

/// `x`, `y` and the result.
type Row = [f64; 3];

#[rustfmt::skip]
pub const CASES: &[(&str, &[Row])] = &[
    ("exp(x)", &[[0., 0., 1.], [-1e4, 0., 0.], [1e4, 0., INF]]),
    ("cos(x)", &[[0., 0., 1.], [PI, 0., -1.]]),
    ("cosh(x)", &[[0., 0., 1.]]),
    ("erf(x)", &[[7., 0., 1.], [-INF, 0., -1.]]),
    ("erfc(x)", &[[0., 0., 1.], [-7., 0., 2.]]),
    ("tanh(x)", &[[30., 0., 1.], [-INF, 0., -1.]]),
    ("coth(x)", &[[30., 0., 1.], [-INF, 0., -1.]]),
    ("sigmoid(x)", &[[0., 0., 0.5], [800., 0., 1.], [-800., 0., 0.]]),
    ("asin(x)", &[[1., 0., PI / 2.]]),
    ("acos(x)", &[[-1., 0., PI], [0., 0., PI / 2.]]),
    ("atan(x)", &[[1., 0., PI / 4.], [-INF, 0., -PI / 2.]]),
    ("atan2(x, y)", &[[0., -2., PI], [-0., -0., -PI], [3., 0., PI / 2.], [3., 3., PI / 4.]]),
    ("acot(x)", &[[0., 0., PI / 2.], [-0., 0., -PI / 2.], [-1., 0., -PI / 4.], [-INF, 0., -0.]]),
    ("asec(x)", &[[1., 0., 0.], [-1., 0., PI], [INF, 0., PI / 2.], [0., 0., NAN]]),
    ("acsc(x)", &[[-1., 0., -PI / 2.], [-INF, 0., -0.], [0.5, 0., NAN]]),
    ("asech(x)", &[[1., 0., 0.], [-0., 0., INF]]),
    ("exprel(x)", &[[0., 0., 1.], [-0., 0., 1.], [-INF, 0., 0.], [-64., 0., 0.015625]]),
    ("logaddexp(x, y)", &[[0., 0., LN_2], [-INF, -INF, -INF], [-INF, 0.1, 0.1], [INF, -INF, INF]]),
    ("softplus(x)", &[[0., 0., LN_2], [800., 0., 800.], [-800., 0., 0.]]),
    ("erfcx(x)", &[[0., 0., 1.], [INF, 0., 0.], [-30., 0., INF]]),
    ("i0(x)", &[[0., 0., 1.], [-INF, 0., INF]]),
    ("lambertw(x)", &[[-1. / E, 0., -1.], [E, 0., 1.], [-0., 0., -0.], [-0.36788, 0., NAN]]),
    ("hypot(x, y)", &[[3., -4., 5.], [20., 21., 29.], [-0.1, 0., 0.1]]),
    ("pow(x, y)", &[[1., 0.3, 1.], [0.3, 1., 0.3], [0.3, 0., 1.], [9., 0.5, 3.], [16., 0.75, 8.]]),
    ("gamma(x)", &[[1., 0., 1.], [11., 0., 3628800.]]),
    ("jn(x, y)", &[[1e9, 5., 0.], [1e300, 1e299, 0.], [1e9, 1e9, NAN], [0.5, 1., NAN]]),
    ("yn(x, y)", &[[1e9, 5., -INF], [1e9, 1e9, NAN], [0.5, 1., NAN]]),
    ("square(x)", &[[-3., 0., 9.]]),
    ("recip(x)", &[[4., 0., 0.25], [-0., 0., -INF]]),
    ("fma(x, x, y)", &[[4097., -16785408., 1.]]),
    ("mulzero(x, y)", &[[0., INF, 0.], [NAN, 0., 0.], [2., -3., -6.]]),
    ("abs(x)", &[[-2., 0., 2.], [-0., 0., 0.]]),
    ("floor(x)", &[[-2.5, 0., -3.], [-0., 0., -0.], [INF, 0., INF]]),
    ("ceil(x)", &[[2.5, 0., 3.], [-0.5, 0., -0.]]),
    ("trunc(x)", &[[-2.5, 0., -2.], [-0.5, 0., -0.]]),
    ("fract(x)", &[[-2.25, 0., 0.75], [1e30, 0., 0.]]),
    ("rint(x)", &[[2.5, 0., 2.], [3.5, 0., 4.], [-0.5, 0., -0.]]),
    ("round(x)", &[[2.5, 0., 3.], [-0.5, 0., -1.], [-0.25, 0., -0.], [NAN, 0., NAN]]),
    ("if(x, y, 7)", &[[0., 1., 7.], [-2., 1., 1.], [NAN, 1., 1.]]),
    ("min(x, y)", &[[1., 2., 1.], [NAN, 2., NAN], [1., NAN, NAN]]),
    ("max(x, y)", &[[1., 2., 2.], [NAN, 2., NAN], [1., NAN, NAN]]),
    ("fmin(x, y)", &[[1., 2., 1.], [2., 1., 1.], [NAN, 2., 2.], [1., NAN, 1.], [NAN, NAN, NAN]]),
    ("fmax(x, y)", &[[1., 2., 2.], [2., 1., 2.], [NAN, 2., 2.], [1., NAN, 1.], [NAN, NAN, NAN]]),
    ("clamp(x, -1, y)", &[[-3., 2., -1.], [0.5, 2., 0.5], [INF, 2., 2.], [NAN, 2., NAN]]),
    ("isnan(x)", &[[NAN, 0., 1.], [INF, 0., 0.]]),
    ("isinf(x)", &[[NAN, 0., 0.], [-INF, 0., 1.], [1e38, 0., 0.]]),
    ("isfinite(x)", &[[NAN, 0., 0.], [-INF, 0., 0.], [1e38, 0., 1.]]),
    ("ifnan(x, y)", &[[NAN, 2., 2.], [INF, 2., INF]]),
    ("sign(x)", &[[-1e-45, 0., -1.], [INF, 0., 1.], [0., 0., 0.], [NAN, 0., NAN]]),
    ("copysign(x, y)", &[[2., -0., -2.], [-INF, 3., INF]]),
    ("step(x)", &[[-0., 0., 1.], [-1e-45, 0., 0.], [NAN, 0., 0.]]),
    ("step(x, y)", &[[2., 2., 1.], [2., 1., 0.], [INF, INF, 1.]]),
    ("heaviside(x, y)", &[[-1., 0.5, 0.], [-0., 0.5, 0.5], [1., NAN, 1.]]),
    ("delta(x)", &[[-0., 0., 1.], [1e-45, 0., 0.]]),
    ("lerp(x, y, 0)", &[[0.1, 1e30, 0.1]]),
    ("lerp(x, y, 1)", &[[1e30, 0.1, 0.1]]),
    ("lerp(x, x, y)", &[[0.1, 0.3, 0.1]]),
    ("lerp(2, x, y)", &[[6., 0.25, 3.], [6., 2., 10.]]),
    ("smoothstep(1, y, x)", &[[0., 5., 0.], [2., 5., 0.15625], [INF, 5., 1.]]),
    ("radians(x)", &[[180., 0., PI], [-90., 0., -PI / 2.]]),
    ("degrees(x)", &[[PI, 0., 180.], [-PI / 2., 0., -90.]]),
    ("hash(x, y)", &[[NAN, 0., NAN], [0., -INF, NAN]]),
    ("rehash(x, y)", &[[INF, 0., NAN], [0., NAN, NAN]]),
    ("randn(x, y)", &[[NAN, 0., NAN], [0., INF, NAN]]),
    // Inlining makes constants of these, also in the upper lanes of a packed call.
    ("randn(x, nan)", &[[1., 0., NAN]]),
    ("isnan(hash(x, nan)) + isnan(hash(y, nan)) + isnan(hash(-x, nan))", &[[1., 2., 3.]]),
    ("bitand(x, y)", &[[12., 10., 8.], [-1., 255., 255.], [0.5, 1., NAN], [1., INF, NAN]]),
    ("bitor(x, y)", &[[12., 10., 14.], [-8., 1., -7.], [NAN, 1., NAN], [1e16, 0., NAN]]),
    ("bitxor(x, y)", &[[12., 10., 6.], [-1., 5., -6.], [7., 7., 0.]]),
    ("shl(x, y)", &[[3., 4., 48.], [-1., 40., -1099511627776.], [0., 2000., 0.], [1., -1., NAN]]),
    ("shr(x, y)", &[[49., 4., 3.], [-1., 2000., -1.], [1.5, 1., NAN], [4., 0.5, NAN]]),
    ("noise(x, y)^2", &[[3., -7., 0.], [1e30, 2., 0.], [INF, 0., NAN], [0., NAN, NAN]]),
];

fn check(call: &str, format: Format, rows: impl IntoIterator<Item = Row>) {
    let rows: Vec<Row> = rows.into_iter().map(|row| row.map(|x| format.round(x))).collect();
    let points: Vec<_> = rows.iter().map(|&[x, y, _]| (x, y)).collect();
    assert!(!rows.is_empty());
    for (engine, results) in on_every_engine(call, format, false, &points) {
        for (row, got) in rows.iter().zip(results) {
            assert!(same_bits(got, row[2]), "{engine}: {format:?} {call} {row:?} gave {got:?}");
        }
    }
}

/// Checks that `call` takes each first number to the second, and that `inverse` takes it back.
fn check_both_ways(call: &str, inverse: &str, format: Format, pairs: Vec<(f64, f64)>) {
    check(call, format, pairs.iter().map(|&(x, result)| [x, 0.0, result]));
    check(inverse, format, pairs.iter().map(|&(x, result)| [result, 0.0, x]));
}

#[test]
fn listed_cases() {
    for format in Format::BOTH {
        for &(call, rows) in CASES {
            let fits = |row: &Row| format.round(row[0]).is_finite() == row[0].is_finite();
            check(call, format, rows.iter().copied().filter(fits));
        }
    }
}

#[test]
fn powers_of_two_and_ten() {
    for format in Format::BOTH {
        let two_to = |n: i32| (rug::Float::with_val(2, 1) << n).to_f64();
        let twos = format.pick(-1074..=1023, -149..=127).map(|n| (n.into(), two_to(n)));
        check_both_ways("exp2(x)", "log2(x)", format, twos.clone().collect());
        check("pow(x, y)", format, twos.map(|(n, power)| [2.0, n, power]));

        let ten_to = |n: i32| format!("1e{n}").parse::<f64>().unwrap();
        let tens = format.pick(-307..=308, -37..=38).map(|n| (n.into(), ten_to(n)));
        check_both_ways("exp10(x)", "log10(x)", format, tens.collect());
        let everyday = format.pick(-22..=22, -10..=10);
        check("pow(x, y)", format, everyday.map(|n| [10.0, n.into(), ten_to(n)]));
    }
}

#[test]
fn whole_powers_and_their_roots() {
    for format in Format::BOTH {
        let fits = |power: &i64| power.unsigned_abs() < 1 << format.digits();
        let power = |base: i64, n: u32| base.checked_pow(n).filter(fits).map(|power| power as f64);
        let rows = (-4096..=4096).flat_map(|base| {
            (0..53).filter_map(move |n| Some([base as f64, n.into(), power(base, n)?]))
        });
        check("pow(x, y)", format, rows);

        let cubes = (-1000..208_064).filter_map(|root| Some([power(root, 3)?, 0.0, root as f64]));
        check("cbrt(x)", format, cubes);
    }
}

#[test]
fn rounding_next_to_halves() {
    for format in Format::BOTH {
        let halves = (0..=format.digits()).map(|n| (1_u64 << n) as f64 - 0.5);
        let xs = halves.flat_map(|x| (-2..=2).map(move |steps| format.step(x, steps)));
        check("round(x)", format, xs.flat_map(|x| [x, -x]).map(|x| [x, 0.0, x.round()]));
    }
}
