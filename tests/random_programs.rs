//! Seeded random programs. `HOTEXPR_SEEDS` sets how many.

mod common;

use common::generator::{Formula, Reference, value};
use common::{Engines, Number, bits};
use fastrand::Rng;

const MAX_POINTS: usize = 200;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("HOTEXPR_SEEDS").map_or(402, |count| count.parse().unwrap())
}

fn points<T: Number>(formula: &Formula, count: usize, rng: &mut Rng) -> (Vec<Vec<T>>, Vec<T>) {
    let special_share = *rng.choice(&[0.0, 0.02, 0.3]).unwrap();
    // Runs of equal points let whole vectors skip a branch.
    let run = *rng.choice(&[1, 1, 5, 70]).unwrap();
    let mut row = |width| (0..width).map(|_| value(rng, special_share)).collect::<Vec<T>>();
    let params = row(formula.param_count);
    let points = std::iter::repeat_with(|| vec![row(formula.input_count); run]).flatten();
    (points.take(count).collect(), params)
}

fn check_values<T: Number>(exactly_as_written: bool) {
    let mut reference = Reference::default();
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let formula = Formula::new(rng);
        let context = format!("seed {seed}, {}\n{}", formula.signature(), formula.source());
        let engines = Engines::<T>::new(&formula.source(), Some(&formula.signature()));
        let mut engines = match engines {
            Err(error) if !exactly_as_written && error.status() == hotexpr::Status::Domain => {
                continue;
            }
            engines => engines.unwrap_or_else(|error| panic!("{}\n{context}", error.report())),
        };
        for count in [seed as usize % (MAX_POINTS + 1), rng.usize(..=MAX_POINTS)] {
            let (points, params) = points::<T>(&formula, count, rng);
            let rows = engines.eval(&points, &params, &context);
            for (point, row) in points.iter().zip(rows).step_by(7).filter(|_| exactly_as_written) {
                let expected = reference.eval(&formula, &[&point[..], &params].concat());
                let agree = row.iter().zip(&expected).all(|(&a, &b)| bits(a) == bits(b));
                assert!(agree, "{row:?}, not {expected:?}, at {point:?}; {params:?}: {context}");
            }
        }
    }
}

#[test]
fn every_engine_computes_what_is_written() {
    check_values::<f64>(true);
}

/// Float is not held to the reference, since whatever turns out constant is folded in double.
#[test]
fn every_engine_agrees_in_float() {
    check_values::<f32>(false);
}

#[cfg(all(feature = "jit", target_os = "linux"))]
#[test]
fn point_code_raises_no_exception_that_c_would_not() {
    unsafe extern "C" {
        safe fn feclearexcept(exceptions: i32) -> i32;
        safe fn fetestexcept(exceptions: i32) -> i32;
    }
    /// Invalid, division by zero and overflow.
    const TRAPPED: i32 = if cfg!(target_arch = "x86_64") { 0b1101 } else { 0b111 };

    let (mut reference, mut quiet_points) = (Reference::default(), 0);
    for (seed, isa) in
        seeds().flat_map(|seed| [(seed, hotexpr::Isa::Portable), (seed, hotexpr::Isa::Avx2)])
    {
        let rng = &mut Rng::with_seed(seed);
        let formula = Formula::new(rng);
        let (source, signature) = (formula.source(), formula.signature());
        let program =
            hotexpr::Program::compile_with(&source, Some(&signature), &common::capped(isa))
                .unwrap();
        let jit = hotexpr::Jit::<f64>::new(&program).unwrap();
        let (points, params) = points::<f64>(&formula, 40, rng);
        for point in points {
            let mut outputs = reference.eval(&formula, &[&point[..], &params].concat());
            if !reference.trapped {
                feclearexcept(TRAPPED);
                jit.call(&point, &params, &mut outputs).unwrap();
                assert_eq!(
                    fetestexcept(TRAPPED),
                    0,
                    "{isa:?} at {point:?}; {params:?}: seed {seed}\n{source}"
                );
                quiet_points += 1;
            }
        }
    }
    assert!(quiet_points > 20 * seeds().end, "only {quiet_points} points were checked");
}
