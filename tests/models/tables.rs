//! Tables against a plain search and plain formulas.

use fastrand::Rng;
use hotexpr::Interpolation::{self, *};
use hotexpr::Outside::{self, *};
use hotexpr::{Options, Program, Status};

use super::{assert_close, assert_same, engines_with, refusal, rows};
use crate::common::{Number, Rows};

const NAN: f64 = f64::NAN;

/// Whole, decimal, computed, jittered, random, geometric and clustered knots.
fn knots(rng: &mut Rng, kind: usize, count: usize) -> Vec<f64> {
    let mut sum = -3.0;
    let knot = |k: f64| match kind % 7 {
        0 => k - 2.0,
        1 => k / 10.0,
        2 => -1.3 + k * (2.9 / 7.0),
        3 => k + 0.3 * rng.f64(),
        5 => 0.01 * 1.5_f64.powf(k),
        other => {
            sum += if other == 6 && rng.bool() { 1e-3 } else { 0.05 + rng.f64() };
            sum
        }
    };
    (0..count).map(|k| k as f64).map(knot).collect()
}

struct Case {
    knots: Vec<Vec<f64>>,
    values: Vec<f64>,
    interpolation: Interpolation,
    outside: Outside,
}

impl Case {
    fn eval<T: Number>(&self, source: &str, points: &[Vec<T>]) -> Rows<T> {
        let knots: Vec<_> = self.knots.iter().map(Vec::as_slice).collect();
        let set_up = |options: &mut Options| {
            options.set_table("T", &knots, &self.values, self.interpolation, self.outside).unwrap()
        };
        let names = ["x", "y", "z"][..knots.len()].join(", ");
        engines_with(&source.replace('@', &names), &names, set_up).eval(points, &[], source)
    }

    fn expected(&self, knots: &[Vec<f64>], values: &[f64], point: &[f64]) -> f64 {
        let Some((axis, inner)) = knots.split_first() else { return values[0] };
        let (first, last) = (axis[0], axis[axis.len() - 1]);
        let x = match self.outside {
            _ if (first..=last).contains(&point[0]) => point[0],
            Nan => NAN,
            Clamp => point[0].clamp(first, last),
            Extrapolate => point[0],
            Periodic => first + (point[0] - first).rem_euclid(last - first),
        };
        let cell = axis.partition_point(|&knot| knot <= x).clamp(1, axis.len() - 1) - 1;
        let slice = |at: usize| {
            self.expected(
                inner,
                &values[at * values.len() / axis.len()..][..values.len() / axis.len()],
                &point[1..],
            )
        };
        let weight = (x - axis[cell]) / (axis[cell + 1] - axis[cell]);
        match self.interpolation {
            Nearest if !x.is_nan() => slice(cell + usize::from(weight >= 0.5)),
            Previous if !x.is_nan() => slice(cell + usize::from(x >= axis[cell + 1])),
            _ => slice(cell) * (1.0 - weight) + slice(cell + 1) * weight,
        }
    }

    fn is_exact_at_knots<T: Number>(&self) {
        let grid = self.knots.iter().fold(vec![vec![]], |outer: Rows<T>, axis| {
            let extended = |point: &Vec<T>, &x| [&point[..], &[T::of(x)]].concat();
            outer.iter().flat_map(|point| axis.iter().map(move |x| extended(point, x))).collect()
        });
        let got: Vec<f64> = self.eval("t(@)", &grid).iter().map(|row| row[0].into()).collect();
        let expected: Vec<f64> = self.values.iter().map(|&value| T::of(value).into()).collect();
        assert_same(&got, &expected, &format!("{:?}", self.knots));
    }
}

#[test]
fn stepped_and_linear_tables() {
    for seed in 0..112 {
        let rng = &mut Rng::with_seed(seed as u64);
        let dimensions = [1, 1, 1, 2, 3][seed % 5];
        let axis = |at| {
            let count = rng.usize(2..[60, 9, 6][dimensions - 1]);
            knots(rng, seed + at, count)
        };
        let knots: Vec<_> = (0..dimensions).map(axis).collect();
        let values = (0..knots.iter().map(Vec::len).product()).map(|_| rng.f64() - 0.5).collect();
        let interpolation = if seed < 84 { [Linear, Linear, Nearest][seed % 3] } else { Previous };
        let case = Case {
            knots,
            values,
            interpolation,
            outside: [Nan, Clamp, Extrapolate, Periodic][seed % 4],
        };
        case.is_exact_at_knots::<f64>();
        case.is_exact_at_knots::<f32>();

        let mut coordinate = |axis: &Vec<f64>| {
            let (at, width) = (rng.usize(1..axis.len()), axis[axis.len() - 1] - axis[0]);
            match rng.u8(..40) {
                0 => NAN,
                1..8 => axis[0] + width * (5.0 * rng.f64() - 2.0),
                8..12 => axis[at].next_down(),
                _ => axis[at - 1] + (axis[at] - axis[at - 1]) * rng.f64(),
            }
        };
        let points: Rows<f64> =
            (0..200).map(|_| case.knots.iter().map(&mut coordinate).collect()).collect();
        for (row, point) in case.eval("t(@)", &points).iter().zip(&points) {
            let expected = case.expected(&case.knots, &case.values, point);
            assert_close(
                row[0],
                expected,
                1e-10 * (1.0 + expected.abs()),
                &format!("{seed} at {point:?}"),
            );
        }
    }
}

/// Through the knots, with two continuous derivatives and the right ends: only one spline is that.
#[test]
fn cubic_tables() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed as u64);
        let axis = knots(rng, seed / 2, [2, 3, 17][seed % 3]);
        let mut values: Vec<_> = axis.iter().map(|_| rng.f64()).collect();
        let (last, outside) = (axis.len() - 1, [Extrapolate, Periodic][seed % 2]);
        if outside == Periodic {
            values[last] = values[0];
        }
        let case = Case { knots: vec![axis.clone()], values, interpolation: Cubic, outside };
        case.is_exact_at_knots::<f64>();
        case.is_exact_at_knots::<f32>();
        // Each interval's cubic, as seen from a point inside it, carried to both of its ends.
        let source = "f = t(x); g = diff(f, x); h = diff(g, x); f; g; h; diff(h, x)";
        let edges = [&[axis[0] - 0.01][..], &axis, &[axis[last] + 0.01]].concat();
        let around = |it: &[f64]| [it[1], it[0].midpoint(it[1]), it[1].midpoint(it[2])];
        let points: Rows<f64> = edges.windows(3).flat_map(around).map(|x| vec![x]).collect();
        for (rows, xs) in case.eval(source, &points).chunks(3).zip(points.chunks(3)) {
            for (row, x) in rows.iter().zip(xs).skip(1) {
                let d = xs[0][0] - x[0];
                let carried = [
                    row[0] + d * (row[1] + d * (row[2] / 2.0 + d * row[3] / 6.0)),
                    row[1] + d * (row[2] + d * row[3] / 2.0),
                    row[2] + d * row[3],
                ];
                for (carried, at_knot) in carried.into_iter().zip(&rows[0]) {
                    assert_close(carried, *at_knot, 1e-9, &format!("{seed} at {x:?}"));
                }
            }
        }
    }
}

/// Along any line of one argument it is the spline of one argument through its values at the knots,
/// also beyond the ends. With the values at the knots, that leaves one function.
#[test]
fn cubic_tables_of_two_arguments() {
    for seed in 0..16 {
        let rng = &mut Rng::with_seed(seed as u64);
        let axes = vec![knots(rng, seed, [2, 5, 6][seed % 3]), knots(rng, seed + 3, 4)];
        let (outside, width) = ([Nan, Clamp, Extrapolate, Periodic][seed % 4], axes[1].len());
        let values = Vec::from_iter((0..axes[0].len() * width).map(|_| rng.f64()));
        let case = Case { knots: axes.clone(), values, interpolation: Cubic, outside };
        case.is_exact_at_knots::<f64>();
        case.is_exact_at_knots::<f32>();
        let line = |axis: usize, values: Vec<f64>, x: f64| {
            let (mut options, mut found) = (Options::default(), [0.0; 2]);
            options.set_table("t", &[&axes[axis]], &values, Cubic, outside).ok()?;
            let program = Program::compile_with("t(x); diff(t(x), x)", Some("x"), &options);
            program.unwrap().eval(&[x], &[], &mut found).ok().map(|()| found)
        };
        let mut around =
            |it: &Vec<f64>| it[0] + (it[it.len() - 1] - it[0]) * (1.4 * rng.f64() - 0.2);
        let points: Rows<f64> = (0..12).map(|_| axes.iter().map(&mut around).collect()).collect();
        for (got, point) in case.eval("t(@); grad(t(@), [@])", &points).iter().zip(&points) {
            let rows = case.values.chunks(width).map(|row| line(1, row.into(), point[1]).unwrap());
            let (values, slopes) = rows.map(|[value, slope]| (value, slope)).unzip();
            let [[value, by_x], [by_y, _]] =
                [values, slopes].map(|it| line(0, it, point[0]).unwrap_or([NAN; 2]));
            for (&got, expected) in got.iter().zip([value, by_x, by_y]) {
                let tolerance = 1e-9 * (1.0 + expected.abs());
                assert_close(got, expected, tolerance, &format!("{seed} at {point:?}"));
            }
        }
    }
}

#[test]
fn a_cubic_table_of_two_arguments_works_in_float_on_any_scale() {
    let at_scale = |scale: f64| {
        let axis = Vec::from([0., 1., 2., 4.].map(|knot| knot * scale));
        let values = (0..16).map(|at| f64::from(at * at % 7)).collect();
        let case = Case { knots: vec![axis; 2], values, interpolation: Cubic, outside: Nan };
        case.eval::<f32>("t(@)", &[vec![(0.75 * scale) as f32, (2.5 * scale) as f32]])
    };
    assert_eq!([at_scale(2_f64.powi(70)), at_scale(2_f64.powi(-70))], [at_scale(1.), at_scale(1.)]);
}

#[test]
fn monotone_tables() {
    for seed in 0..28 {
        let rng = &mut Rng::with_seed(seed as u64);
        let axis = knots(rng, seed, [2, 3, 17][seed % 3]);
        let values = axis.iter().map(|_| f64::from(rng.i8(-2..4)).powi(3)).collect();
        let outside = [Nan, Clamp, Extrapolate, Periodic][seed % 4];
        let case = Case { knots: vec![axis.clone()], values, interpolation: Monotone, outside };
        case.is_exact_at_knots::<f64>();
        case.is_exact_at_knots::<f32>();
        let shares = [0., 1e-9, 0.2, 0.49, 0.51, 0.8, 1. - 1e-9];
        let across = |it: &[f64]| shares.map(|share| vec![it[0] + share * (it[1] - it[0])]);
        let points: Rows<f64> = axis.windows(2).flat_map(across).collect();
        let rows = case.eval("t(x); diff(t(x), x)", &points);
        for (at, rows) in rows.chunks(shares.len()).enumerate() {
            let (rise, context) = (case.values[at + 1] - case.values[at], format!("{seed}, {at}"));
            for pair in rows.windows(2) {
                assert!(
                    (pair[1][0] - pair[0][0]) * rise >= 0. && pair[1][1] * rise >= 0.,
                    "{context}"
                );
                assert!(rise != 0. || pair[1] == [case.values[at], 0.], "{context}");
            }
            assert_close(rows[shares.len() - 1][0], case.values[at + 1], 1e-6, &context);
        }
        for pair in rows[shares.len() - 1..].chunks(shares.len()).filter(|it| it.len() > 1) {
            assert_close(pair[0][1], pair[1][1], 1e-3, &format!("{seed}: the slope jumps"));
        }
    }
}

#[test]
fn derivatives_of_linear_tables() {
    let mut case = Case {
        knots: vec![vec![0., 1., 3.]],
        values: vec![0., 2., 1.],
        interpolation: Linear,
        outside: Nan,
    };
    let points = [-1., 0., 1_f64.next_down(), 1., 3., 4.].map(|x| vec![x]);
    for (outside, before, after) in
        [(Nan, NAN, NAN), (Clamp, 0., 0.), (Extrapolate, 2., -0.5), (Periodic, -0.5, -0.5)]
    {
        case.outside = outside;
        assert_same(
            &case.eval("diff(t(x), x)", &points).concat(),
            &[before, 2., 2., -0.5, -0.5, after],
            "",
        );
    }
    case.knots.push(vec![0., 2.]);
    case.values = vec![0., 2., 1., 5., 0., 0.];
    assert_same(
        &case.eval("grad(t(x, y), [x, y])", &[vec![0.5, 1.]])[0],
        &[2., 1.5],
        "two arguments",
    );
}

#[test]
fn geometric_knots_extrapolate_below_zero() {
    let axis: Vec<f64> = (-20..=20).map(|k| 2_f64.powi(k)).collect();
    let values = axis.iter().map(|x| 3.0 * x.min(1.0)).collect();
    let case = Case { knots: vec![axis], values, interpolation: Linear, outside: Extrapolate };
    case.is_exact_at_knots::<f32>();
    let points = [-2., 0., 0.375, 1.25, 1e9, NAN].map(|x| vec![x]);
    assert_same(&case.eval("t(x)", &points).concat(), &[-6., 0., 1.125, 3., 3., NAN], "geometric");
}

#[test]
fn knots_that_float_cannot_tell_apart() {
    for axis in
        [vec![0., 1., 1. + 1e-12, 2.], (0..50).map(|k| 1.7e9 + f64::from(k * k) / 64.).collect()]
    {
        let values = (0..axis.len()).map(|k| k as f64).collect();
        Case { knots: vec![axis], values, interpolation: Linear, outside: Nan }
            .is_exact_at_knots::<f64>();
    }
}

#[test]
fn tables_in_the_text() {
    let cases: &[(&str, &[f64])] = &[
        ("interp([x, 4, -1], [0, 1, 3], [0, 2, -1])", &[0.5, NAN, NAN]),
        (
            "interp(5*x, range(3), range(3)^2, 'clamp'); interp(x, [0, 1], [0, 3], 'Extrapolate')",
            &[4., 6.],
        ),
        ("interp(x/4, [0, 1, 2], [0, 1, 0], 'nan', 'cubic')", &[0.6875]),
        ("interp(x, [0, 3], [7, 8], 'nearest')", &[8.]),
        ("interp([x, 3, 9], [0, 1, 3], [7, 8, 9], 'previous', 'clamp')", &[8., 9., 9.]),
        ("diff(interp(x, [0, 1], [3, 3]), x)", &[NAN]),
        ("f = interp(x, [0, 1, 5], [1, a, 7]); f; grad(f, [x, a])", &[4., 1., 0.75]),
    ];
    for (source, expected) in cases {
        assert_same(&rows(source, "x, a", &[vec![2., 3.]])[0], expected, source);
    }
    for (source, status, mention) in [
        ("interp(x, [0, 2, 1], [1, 2, 3])", Status::Domain, "1.0, at index 2, follows 2.0"),
        ("interp(x, [0, 0], [1, x])", Status::Domain, "unsorted"),
        ("interp(x, [], [])", Status::Domain, "at least 2"),
        ("interp(x, [0, 1], [1, 2], 'wrap')", Status::Domain, "periodic"),
        ("interp(x, [0, 1], [1, 2, 3])", Status::TypeMismatch, "array of 2"),
        ("interp(x, [0, x], [1, 2])", Status::TypeMismatch, "constant knots"),
    ] {
        let error = refusal(source, "x", &Options::default());
        assert!(error.status() == status && error.report().contains(mention), "{}", error.report());
    }
}

#[test]
fn bad_tables() {
    let (mut options, unit) = (Options::default(), &[0., 1.][..]);
    let mut fault = |knots: &[&[f64]], values: &[f64], interpolation| {
        options.set_table("t", knots, values, interpolation, Nan).unwrap_err().to_string()
    };
    assert!(fault(&[], &[1.], Linear).contains("1 to 3"));
    assert!(fault(&[unit; 4], &[0.; 16], Linear).contains("1 to 3"));
    assert!(fault(&[unit, unit], &[0.; 3], Linear).contains("needs 4 values"));
    assert!(fault(&[unit, &[1., 0.]], &[0.; 4], Linear).contains("unsorted"));
    assert!(fault(&[&[0., NAN, 1.]], &[0.; 3], Nearest).contains("finite knots"));
    assert!(fault(&[unit], &[0., f64::INFINITY], Linear).contains("finite values"));
    assert!(fault(&[unit], &[0., NAN], Cubic).contains("finite values"));
    assert!(fault(&[unit], &[0., NAN], Monotone).contains("finite values"));
    assert!(fault(&[unit; 3], &[0.; 8], Cubic).contains("one or two arguments"));
    assert!(fault(&[unit, unit], &[0.; 4], Monotone).contains("one argument"));
    options.set_table("t", &[unit], unit, Linear, Nan).unwrap();
    assert_eq!(refusal("t(1, 2)", "", &options).status(), Status::WrongArity);
}

#[test]
fn a_table_past_32_bit_indices_is_refused() {
    let knots: Vec<f64> = (0..2048).map(f64::from).collect();
    let status = |last: usize| {
        let axes = [&knots[..], &knots[..], &knots[..last]];
        Options::default().set_table("t", &axes, &[], Linear, Nan).unwrap_err().status()
    };
    assert_eq!([status(511), status(512)], [Status::WrongArity, Status::Limit]);
}
