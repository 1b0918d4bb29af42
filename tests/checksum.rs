//! The same bits on every engine and CPU, against committed checksums. `./dev emulate` runs this
//! on other CPUs. After a deliberate change to a kernel, `HOTEXPR_BLESS=1` rewrites them.

mod common;
// A cross-build, which has no MPFR, runs these here, and so need not compile the whole suite.
#[cfg(without_mpfr)]
mod conformance;

use std::fmt::Write;

use common::generator::{Formula, value};
use common::{Engines, Number, bits};
use fastrand::Rng;
use hotexpr::Program;

const OF_ONE: &str = "sin cos tan sec csc cot asin acos atan sinh cosh tanh sech csch coth asinh \
    acosh atanh exp exp2 exp10 expm1 log log2 log10 log1p sqrt rsqrt cbrt square cube recip erf \
    erfc erfinv gamma lgamma sinc j0 j1 y0 y1 ellipk ellipe abs floor ceil trunc fract rint round \
    isnan isinf isfinite sign step delta sigmoid radians degrees acot asec acsc acoth asech acsch \
    exprel softplus erfcx lambertw i0 i1 k0 k1";
const OF_TWO: &str = "atan2 pow hypot fmod modulo min max fmin fmax ifnan step heaviside logaddexp";
/// `copysign` would show the sign of a NaN, which is not promised.
const OTHERS: [&str; 14] = [
    "copysign(x, ifnan(y, 1))",
    "jn(3, x)",
    "yn(3, x)",
    "fma(x, y, 1)",
    "clamp(x, -1, y)",
    "lerp(x, 2, y)",
    "smoothstep(-1, y, x)",
    "x/3 + y/-0.7",
    "choose(floor(x), [2, 0, 1])",
    "if(y > 0, interp(x, [-1, 0, 0.3, 2], [5, 1, 2, 0]), 7)",
    "hash(x, y)",
    "randn(x)",
    "noise(x, y)",
    "bitxor(floor(abs(x)), 5)",
];
const POINTS: usize = 75;
/// These take the fast loop's several ways: pipelines, reciprocals, and checks inside branches.
const IN_LONG_COLUMNS: [&str; 6] = [
    "x*exp(x/y - 1)",
    "cos(x/3)*(y > 1) + 2",
    "pow(x, 1.7)*exp(-y)",
    "(x/3 + 1)/y + x/y + 2/y + y/7",
    "y > 1 ? log(x)/3 + sin(y) : x < 1 ? tan(x) : y/5",
    "sqrt(x + y) < 1.3",
];

/// FNV-1a, a word at a time.
fn checksum<T: Number>(rows: &[Vec<T>]) -> u64 {
    let mix =
        |hash: u64, &value| ((hash ^ bits(value)).wrapping_mul(0x100_0000_01b3)).rotate_left(29);
    rows.iter().flatten().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// Ordinary, special, tiny and huge numbers.
fn argument<T: Number>(rng: &mut Rng) -> T {
    let reach = *rng.choice(&[0, 0, 8, 60]).unwrap();
    let scale = f64::from_bits(rng.u64(1023 - reach..=1023 + reach) << 52);
    T::of(value::<f64>(rng, 0.1) * scale)
}

fn of_call<T: Number>(call: &str) -> u64 {
    let rng = &mut Rng::with_seed(7);
    let points: Vec<Vec<T>> = (0..POINTS).map(|_| vec![argument(rng), argument(rng)]).collect();
    let rows = Engines::new(call, Some("x, y")).unwrap().eval(&points, &[], call);
    // Folding is in double. The exponents here are not the ones that `pow` treats specially.
    for (point, row) in points.iter().zip(&rows).step_by(5).filter(|_| size_of::<T>() == 8) {
        let source =
            format!("x = {:e}; y = {:e}; {call}", point[0], point[1]).replace("NaN", "nan");
        let mut folded = [T::default()];
        Program::compile(&source, None).unwrap().eval(&[], &[], &mut folded).unwrap();
        assert_eq!(bits(folded[0]), bits(row[0]), "{source}");
    }
    checksum(&rows)
}

/// Enough ordinary points for AVX-512's longest turns, and one that is not.
fn of_long_columns<T: Number>(source: &str) -> u64 {
    let rng = &mut Rng::with_seed(3);
    let mut point = |at| {
        vec![
            T::of(if at == 900 { 0.0 } else { 0.1 + 2.0 * rng.f64() }),
            T::of(0.1 + 2.0 * rng.f64()),
        ]
    };
    let points: Vec<_> = (0..2003).map(&mut point).collect();
    checksum(&Engines::new(source, Some("x, y")).unwrap().eval(&points, &[], source))
}

fn of_random_program<T: Number>(seed: u64) -> u64 {
    let rng = &mut Rng::with_seed(seed);
    let formula = Formula::new(rng);
    let mut row = |width| (0..width).map(|_| value(rng, 0.02)).collect::<Vec<T>>();
    let points: Vec<_> = (0..POINTS + seed as usize).map(|_| row(formula.input_count)).collect();
    let source = formula.source();
    let mut engines = Engines::new(&source, Some(&formula.signature())).unwrap();
    checksum(&engines.eval(&points, &row(formula.param_count), &source))
}

#[test]
fn results_match_the_committed_checksums() {
    let calls = OF_ONE.split(' ').map(|name| format!("{name}(x)"));
    let calls = calls
        .chain(OF_TWO.split(' ').map(|name| format!("{name}(x, y)")))
        .chain(OTHERS.map(String::from));
    let mut found = String::new();
    for call in calls {
        writeln!(found, "{:016x} {:016x} {call}", of_call::<f64>(&call), of_call::<f32>(&call))
            .unwrap();
    }
    for source in IN_LONG_COLUMNS {
        let (double, float) = (of_long_columns::<f64>(source), of_long_columns::<f32>(source));
        writeln!(found, "{double:016x} {float:016x} {source}").unwrap();
    }
    for seed in 0..16 {
        let (double, float) = (of_random_program::<f64>(seed), of_random_program::<f32>(seed));
        writeln!(found, "{double:016x} {float:016x} random program {seed}").unwrap();
    }
    if std::env::var_os("HOTEXPR_BLESS").is_some() {
        return std::fs::write(
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/checksums.txt"),
            found,
        )
        .unwrap();
    }
    let committed = include_str!("data/checksums.txt");
    let changed: Vec<&str> = found.lines().filter(|line| !committed.contains(line)).collect();
    assert!(
        changed.is_empty() && found.lines().count() == committed.lines().count(),
        "changed: {changed:#?}"
    );
}
