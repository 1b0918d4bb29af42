//! Seeded random programs. `HOTEXPR_SEEDS` sets how many.

use crate::common::generator::{Formula, Reference, value};
use crate::common::{Engines, Number, bits};
use fastrand::Rng;
use hotexpr::{Batch, Isa, Program};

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
    let (mut reference, mut compiled) = (Reference::default(), 0);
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
        compiled += 1;
        for count in [
            seed as usize % (MAX_POINTS + 1),
            rng.usize(..=[MAX_POINTS, 5 * MAX_POINTS][usize::from(seed % 8 == 0)]),
        ] {
            let (points, params) = points::<T>(&formula, count, rng);
            let rows = engines.eval(&points, &params, &context);
            for (point, row) in points.iter().zip(rows).step_by(7).filter(|_| exactly_as_written) {
                let expected = reference.eval(&formula, &[&point[..], &params].concat());
                let agree = row.iter().zip(&expected).all(|(&a, &b)| bits(a) == bits(b));
                assert!(agree, "{row:?}, not {expected:?}, at {point:?}; {params:?}: {context}");
            }
        }
    }
    assert!(2 * compiled > seeds().end, "only {compiled} programs were checked");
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
    // The second cap leaves our emitter, on Arm too.
    for (seed, isa) in
        seeds().flat_map(|seed| [(seed, hotexpr::Isa::Portable), (seed, hotexpr::Isa::Avx2)])
    {
        let rng = &mut Rng::with_seed(seed);
        let formula = Formula::new(rng);
        let (source, signature) = (formula.source(), formula.signature());
        let program =
            hotexpr::Program::compile_with(&source, Some(&signature), &crate::common::capped(isa))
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

/// Batches divide through the reciprocal of a parameter, or of a divisor that is used again.
#[test]
fn division_through_a_reciprocal_is_exact() {
    let rng = &mut Rng::with_seed(5);
    let sources = ["x/a; (x/3)/-a; y/a", "x/y; a/y; (x + 1)/y"];
    let mut engines = sources.map(|source| Engines::<f64>::new(source, Some("x, y; a")).unwrap());
    for round in 0..1200 {
        let reach = *rng.choice(&[2, 2, 120, 260, 450, 520, 1023]).unwrap();
        let mut number = || {
            // Fractions of nearly all ones or all zeros round the worst.
            let fractions = [rng.u64(..), rng.u64(..4), !rng.u64(..4), rng.u64(..) << 45];
            let fraction = rng.choice(fractions).unwrap() % (1 << 52);
            f64::from_bits(
                rng.u64(..2) << 63 | rng.u64(1023 - reach..=1024 + reach) << 52 | fraction,
            )
        };
        // One odd point takes its neighbours off the quick way too, so some rounds have only one kind.
        let run = if round % 4 < 2 { 1 } else { MAX_POINTS };
        let a = number();
        let runs = std::iter::repeat_with(|| vec![vec![number(), number()]; run]);
        let mut points: Vec<_> = runs.flatten().take(MAX_POINTS).collect();
        points[MAX_POINTS - 20..][..2].clone_from_slice(&[vec![0.0, 3.0], vec![-0.0, 3.0]]);
        for (point, row) in points.iter().zip(engines[round % 2].eval(&points, &[a], "quotients")) {
            assert_eq!(bits(row[0]), bits(point[0] / [a, point[1]][round % 2]));
        }
    }
}

/// There a remainder may underflow, or a product overflow. The points of a call are all of one size,
/// so that no other lane's bail-out hides a wrong one.
#[test]
fn division_is_exact_for_the_least_and_greatest_dividends() {
    let rng = &mut Rng::with_seed(7);
    for source in ["x/a; 2*x/a", "x/y; 2*x/y; 4*x/y"] {
        let mut engines = Engines::<f64>::new(source, Some("x, y; a")).unwrap();
        for divisor in (1..2047).step_by(16) {
            let mut number = |exponent: u64| f64::from_bits(exponent << 52 | rng.u64(..1 << 52));
            for dividend in [0, 3, 5, 2044] {
                let points = Vec::from_iter(
                    (0..MAX_POINTS).map(|_| vec![number(dividend), number(divisor)]),
                );
                engines.eval(&points, &[number(divisor)], source);
            }
        }
    }
}

/// Code generators multiply in its place, which needs a reciprocal that the precision holds.
#[test]
fn division_by_any_power_of_two_is_exact() {
    fn check<T: Number>(exponents: impl Iterator<Item = i32>) {
        let divisors =
            Vec::from_iter(exponents.map(|it| 2f64.powi(it / 2) * 2f64.powi(it - it / 2)));
        let source = String::from_iter(divisors.iter().map(|it| format!("x/{it:e};")));
        let points = [0.0, 1e-40, 1.1, -3e38].map(|x| vec![T::of(x)]);
        Engines::<T>::new(&source, Some("x")).unwrap().eval(&points, &[], "powers of two");
    }
    check::<f32>(-149..=127);
    check::<f64>((-1074..-1000).chain(1000..=1023));
}

/// Code generators test for NaN only where they cannot prove that `min` and `max` will keep it.
#[test]
fn extrema_keep_every_nan_and_each_zeros_sign() {
    const FORMS: &[&str] = &[
        "min(@, @)",
        "max(@, @)",
        "min(@, @)",
        "max(@, @)",
        "abs(@)",
        "sqrt(@)",
        "sqrt(@)",
        "(-@)",
        "(@)^2",
        "(@ + @)",
        "(@ - @)",
        "(@*@)",
        "(@/@)",
        "floor(@)",
    ];
    fn tree(rng: &mut Rng, depth: u32) -> String {
        if depth == 0 {
            let leaves = ["x", "y", "z", "abs(x)", "abs(y)", "abs(z)", "0", "2", "(-3)", "inf"];
            return rng.choice(leaves).unwrap().into();
        }
        let form = rng.choice(FORMS).unwrap().split_inclusive('@');
        let filled = |part: &str| match part.strip_suffix('@') {
            Some(start) => format!("{start}{}", tree(rng, depth - 1)),
            None => part.into(),
        };
        form.map(filled).collect()
    }
    let values = [0.0, -0.0, 1.5, -2.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let point = |at: usize| Vec::from([1, 7, 49].map(|step| values[at / step % 7]));
    let points = Vec::from_iter((0..343).map(point));
    for seed in seeds().step_by(4) {
        let rng = &mut Rng::with_seed(seed);
        // Point code takes another way for few extrema, for more, and for many.
        let output = |at: usize| {
            let [a, b] = [(); 2].map(|()| tree(rng, 2));
            format!("{}({a}, {b});", ["min", "max"][at % 2])
        };
        let source = String::from_iter((0..[2, 8, 40][seed as usize % 3]).map(output));
        Engines::<f64>::new(&source, Some("x, y, z")).unwrap().eval(&points, &[], &source);
    }
}

/// With AVX-512, batches take some quotients and roots by Newton's method. Each case fills whole
/// columns, so that it reaches both ways, and no other lane's bail-out hides it.
#[test]
fn quotients_and_roots_have_the_dividers_bits() {
    const COPIES: usize = 256;
    let rng = &mut Rng::with_seed(6);
    let batch = |text| Batch::<f64>::new(&Program::compile(text, Some("x, y")).unwrap()).unwrap();
    let (quotients, roots) = (batch("x/y; y/x"), batch("sqrt(x); sqrt(y)"));
    // In `quotients`, a dividend of zero is a divisor too, so its lane always bails out.
    let one_way = batch("x/y; x/-y");
    if roots.engine() == Isa::Avx512 {
        assert!(one_way.disassemble().unwrap().contains("vrcp14pd"));
        assert!(quotients.disassemble().unwrap().contains("vrcp14pd"));
        assert!(roots.disassemble().unwrap().contains("vrsqrt14pd"));
    }
    let special = [0.0, -0.0, 5e-324, 1e-270, 1e-300, 1.0, -1.0, f64::MAX, f64::INFINITY, f64::NAN];
    for round in 0..40_000 {
        let reach = *rng.choice(&[2, 2, 260, 520, 1022]).unwrap();
        let [mut x, y] = [(); 2].map(|()| {
            let fractions =
                [rng.u64(..), rng.u64(..), rng.u64(..4), !rng.u64(..4), rng.u64(..) << 45];
            let fraction = rng.choice(fractions).unwrap() % (1 << 52);
            let number = f64::from_bits(rng.u64(1023 - reach..=1023 + reach) << 52 | fraction);
            if rng.u8(..10) == 0 { *rng.choice(&special).unwrap() } else { number }
        });
        // The hardest results lie next to the middle between two numbers.
        let half_place = (x.next_up() - x) / 2.0;
        x = [x, -x, x.mul_add(y, half_place * y), x * x.next_up()][round % 4];
        for (batch, expected) in [
            (&quotients, [x / y, y / x]),
            (&one_way, [x / y, x / -y]),
            (&roots, [x.sqrt(), y.sqrt()]),
        ] {
            let [mut first, mut second] = [[0.0; COPIES]; 2];
            batch.eval(&[&[x; COPIES], &[y; COPIES]], &[], &mut [&mut first, &mut second]).unwrap();
            for (column, expected) in [first, second].iter().zip(expected) {
                assert!(column.iter().all(|&it| bits(it) == bits(expected)), "at {x:e}, {y:e}");
            }
        }
    }
}

/// With small whole numbers every operation is exact, so no order or fusion may change a result.
#[test]
fn fast_math_is_right_where_arithmetic_is_exact() {
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let mut terms: Vec<String> =
            ["x", "y", "a", "b", "0", "1", "2", "3"].map(String::from).into();
        for _ in 0..9 {
            let [a, b] = [(); 2]
                .map(|()| terms[rng.usize(terms.len().saturating_sub(12)..terms.len())].clone());
            let leaf = &terms[rng.usize(..8)];
            let forms = [
                format!("({a} + {b})"),
                format!("({a} - {b})"),
                format!("({a}*{leaf})"),
                format!("({leaf} - {a}/b)"),
                format!("min({a}, {b})"),
                format!("max({a}, -{b})"),
            ];
            terms.push(rng.choice(forms).unwrap());
        }
        let source = terms[14..].join("; ");
        let fast = Engines::<f64>::of(|options| {
            let mut options = options.clone();
            options.fast_math = true;
            hotexpr::Program::compile_with(&source, Some("x, y; a, b"), &options)
        });
        let points: Vec<_> =
            (0..20).map(|_| vec![rng.i8(-5..5).into(), rng.i8(-5..5).into()]).collect();
        let expected = Engines::<f64>::new(&source, Some("x, y; a, b")).unwrap().eval(
            &points,
            &[3.0, -4.0],
            &source,
        );
        for (name, rows) in fast.unwrap().eval_each(&points, &[3.0, -4.0]).unwrap() {
            assert_eq!(rows, expected, "{name}: {source}");
        }
    }
}

#[test]
fn many_columns_of_many_points() {
    let terms: Vec<_> = (0..700).map(|k| format!("x{k} - 2*x{}", (k + 1) % 700)).collect();
    let mut engines = Engines::<f32>::new(&terms.join("; "), None).unwrap();
    let points: Vec<Vec<f32>> =
        (0..101).map(|at| (0..700).map(|k| (at * k) as f32).collect()).collect();
    assert_eq!(engines.eval(&points, &[], "")[100][5], -700.0);
}

/// Batches leave their fast loop for such a lane, and come back to it later.
#[test]
fn an_unusual_lane_anywhere_leaves_the_other_points_right() {
    for (source, unusual) in
        [("x*cos(x/a) + 1", 1e22), ("(x/3 + 1)/a", 0.0), ("x > 0 ? log(x/a)/3 : x", 1e-320)]
    {
        let program = hotexpr::Program::compile(source, Some("x; a")).unwrap();
        let batch = hotexpr::Batch::new(&program).unwrap();
        let value = |x| {
            let mut value = [0.0];
            program.eval(&[x], &[1.7], &mut value).map(|()| value[0]).unwrap()
        };
        let usual: Vec<f64> = (0..1203).map(|at| 0.5 + f64::from(at)).collect();
        let expected: Vec<f64> = usual.iter().map(|&x| value(x)).collect();
        for at in (0..usual.len()).step_by(5) {
            let (mut column, mut expected) = (usual.clone(), expected.clone());
            (column[at], expected[at]) = (unusual, value(unusual));
            let start = column.as_mut_ptr();
            // SAFETY: the column is that long, and an output may be its input.
            unsafe { batch.eval_raw(usual.len(), &[start], &[1.7], &[start]) }.unwrap();
            assert!(column == expected, "{source}, with {unusual} at {at}");
        }
    }
}

/// Code generators compare what is under the root, and multiply the conditions first.
#[test]
fn regions_have_exact_edges() {
    fn check<T: Number>(rng: &mut Rng, beside: impl Fn(f64, i32) -> T) {
        let radius: f64 = T::of(10f64.powf(8.0 * rng.f64() - 4.0)).into();
        let source =
            "sqrt(x) < R; sqrt(x) <= R; sqrt(x) > R; sqrt(x) >= R; y*(x > 0)*(x < R)*(y != 1)";
        let source = source.replace('R', &format!("{radius:?}"));
        let near = (-6..=6).map(|steps| beside(radius * radius, steps));
        let squares = near.chain([0.0, -0.0, -1.0, f64::NAN, f64::INFINITY].map(T::of));
        let points: Vec<_> = squares.map(|x| vec![x, value(rng, 0.7)]).collect();
        Engines::<T>::new(&source, Some("x, y")).unwrap().eval(&points, &[], &source);
    }
    for rng in seeds().take(60).map(Rng::with_seed).collect::<Vec<_>>().iter_mut() {
        check(rng, |x, steps| f64::from_bits(x.to_bits().wrapping_add_signed(steps.into())));
        check(rng, |x, steps| f32::from_bits((x as f32).to_bits().wrapping_add_signed(steps)));
    }
}

/// Point code has a short way out of each tail, for one call and for several in a vector.
#[test]
fn the_tails_of_exp_have_exact_edges() {
    fn check<T: Number>() {
        let sizes = [88.0, 103.9, 104.999, 105.0, 709.0, 745.1, 745.999, 746.0, 3e38, f64::MAX];
        let sizes = sizes.into_iter().chain([f64::INFINITY, f64::NAN]);
        let points: Vec<_> = sizes.flat_map(|x| [x, -x]).map(|x| vec![T::of(x)]).collect();
        for source in ["exp(x)", "exp(x); exp(-x)"] {
            let values = Engines::<T>::new(source, None).unwrap().eval(&points, &[], source);
            assert_eq!([values[14][0], values[15][0]].map(Into::into), [f64::INFINITY, 0.0]);
        }
    }
    check::<f64>();
    check::<f32>();
}

/// These take code of their own, whose stores must be aligned.
#[test]
fn columns_far_beyond_the_caches() {
    let program = hotexpr::Program::compile("x/3 + a; sin(x*1e-3)", Some("x; a")).unwrap();
    let batch = hotexpr::Batch::new(&program).unwrap();
    let count = (4 << 20) + 64;
    // Some angles are too large for the main path.
    let x: Vec<f64> =
        (0..count).map(|at| if at % 70_001 == 0 { 1e20 } else { at as f64 }).collect();
    let mut expected = vec![0.0; 2 * count];
    let (sums, sines) = expected.split_at_mut(count);
    for ((x, sums), sines) in x.chunks(999).zip(sums.chunks_mut(999)).zip(sines.chunks_mut(999)) {
        batch.eval(&[x], &[2.0], &mut [sums, sines]).unwrap();
    }
    for start in [0, 3] {
        let mut all = vec![0.0; 2 * count];
        let (sums, sines) = all.split_at_mut(count);
        batch.eval(&[&x[start..]], &[2.0], &mut [&mut sums[start..], &mut sines[start..]]).unwrap();
        assert!(
            all[start..count] == expected[start..count]
                && all[count + start..] == expected[count + start..]
        );
    }
}
