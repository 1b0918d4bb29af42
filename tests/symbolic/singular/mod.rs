//! A derivative is the true one or is not finite. The truth comes from one-sided differences of
//! the function itself, in 2,400 bits.

mod points;
mod ranges;

use std::rc::Rc;

use fastrand::Rng;
use hotexpr::Program;
use rug::Float;
use rug::ops::Pow;

use super::{compile, eval};
use crate::common::Number;

const BITS: u32 = 2400;
/// The parameters are exponents, whose values a derivative's formula cannot know.
const SIGNATURE: &str = "x, y; two, four, minus_one, eighth";
const PARAMS: [f64; 4] = [2.0, 4.0, -1.0, 0.125];

type Oracle = dyn Fn(&[Float; 2]) -> Float;

/// A function of `x` and `y`, as text and for the oracle.
#[derive(Clone)]
struct Formula {
    text: String,
    value: Rc<Oracle>,
}

/// A text with `#` for its argument.
type Unary = (&'static str, fn(Float) -> Float);
/// A text with `#` and `@` for its arguments.
type Binary = (&'static str, fn(Float, Float) -> Float);

fn exact(number: f64) -> Float {
    Float::with_val(BITS, number)
}

fn variable(index: usize) -> Formula {
    Formula { text: ["x", "y"][index].into(), value: Rc::new(move |point| point[index].clone()) }
}

impl Formula {
    fn then(self, (text, function): Unary) -> Self {
        let text = text.replace('#', &format!("({})", self.text));
        Self { text, value: Rc::new(move |point| function((self.value)(point))) }
    }

    fn then_in_loop(self, function: Unary) -> Self {
        let turn = function.0.replace('#', "(v)");
        let text = format!("{{ v = {}; for k in range(two - 1) {{ v = {turn} }}; v }}", self.text);
        Self { text, ..self.then(function) }
    }

    fn with(self, (text, function): Binary, other: Self) -> Self {
        let [a, b] = [&self, &other].map(|operand| format!("({})", operand.text));
        let value = move |point: &_| function((self.value)(point), (other.value)(point));
        Self { text: text.replace('#', &a).replace('@', &b), value: Rc::new(value) }
    }

    fn has_kink(&self) -> bool {
        ["abs", "hypot", "norm"].iter().any(|name| self.text.contains(name))
    }

    /// The quotient of the differences of this order along an axis, with `step` either way.
    fn difference(&self, point: [f64; 2], axis: usize, order: usize, step: &Float) -> Float {
        let at = |steps: usize| {
            let mut moved = point.map(exact);
            moved[axis] += step.clone() * steps as u32;
            (self.value)(&moved)
        };
        let mut values: Vec<_> = (0..=order).map(at).collect();
        while values.len() > 1 {
            values = values.windows(2).map(|pair| (pair[1].clone() - &pair[0]) / step).collect();
        }
        values.remove(0)
    }

    /// The derivatives along an axis, from the first to that of `order` or to a kink.
    fn derivatives(&self, point: [f64; 2], axis: usize, order: usize) -> Vec<f64> {
        let mut found = Vec::new();
        for order in 1..=order {
            let sides = [1.0, -1.0].map(|sign| {
                let quotient =
                    |bits: u32| self.difference(point, axis, order, &(exact(sign) >> bits));
                // A quotient that keeps growing or shrinking with the step has no other limit.
                let (coarse, fine) = (quotient(150), quotient(300));
                match (fine.clone() / coarse).abs().to_f64() {
                    1.5.. if fine.clone().abs() > 1e-9 => fine.to_f64() * f64::INFINITY,
                    ..0.7 => 0.0,
                    _ => fine.to_f64(),
                }
            });
            match sides {
                [a, b] if a.is_nan() && b.is_nan() => break,
                // A kink has its convention also where another term ends the domain.
                [a, b] if (a.is_nan() || b.is_nan()) && self.has_kink() => break,
                [a, b] if a.is_nan() || b.is_nan() => found.push(a.max(b)),
                [a, b] if a == b || (a - b).abs() < 1e-12 * a.abs() => found.push(a),
                [a, b] if a.is_infinite() && b.is_infinite() => found.push(a),
                _ => break,
            }
        }
        found
    }
}

/// Functions that are 0 at 0, and not smooth there.
const ROOTS: &[Unary] = &[
    ("sqrt#", Float::sqrt),
    ("#^0.5", Float::sqrt),
    ("abs#", Float::abs),
    ("cbrt#", Float::cbrt),
    ("#^1.5", |u| u.pow(1.5)),
    ("#^0.75", |u| u.pow(0.75)),
    ("#^(1/3)", |u| u.pow(exact(3.0).recip())),
    ("acos(1 - #)", |u| (1_u32 - u).acos()),
];

const POLES: &[Unary] = &[
    ("2/#", |u| 2_u32 / u),
    ("#^-2", |u| u.pow(-2)),
    ("recip#", Float::recip),
    ("rsqrt#", |u| u.sqrt().recip()),
    ("log#", Float::ln),
    ("#^-0.5", |u| u.sqrt().recip()),
    ("#^minus_one", Float::recip),
    ("1/rsqrt#", Float::sqrt),
    ("rsqrt(1 + two/#)", |u| (2_u32 / u + 1_u32).sqrt().recip()),
];

const SMOOTH: &[Unary] = &[
    ("#^2", Float::square),
    ("#^3", |u| u.pow(3)),
    ("#^two", Float::square),
    ("#^four", |u| u.pow(4)),
    ("hypot(1, #)", |u| u.hypot(&exact(1.0))),
    ("1 + #", |u| u + 1_u32),
    ("-2*#", |u| u * -2),
    ("1/(1 + #)", |u| (u + 1_u32).recip()),
    ("exp(-#)", |u| (-u).exp()),
    ("sin(atan#)", |u| u.atan().sin()),
    ("cos(tanh#)", |u| u.tanh().cos()),
    ("atan#", Float::atan),
    ("log1p#", Float::ln_1p),
];

const JOINS: &[Binary] = &[
    ("# + @", |a, b| a + b),
    ("# - @", |a, b| a - b),
    ("#*@", |a, b| a * b),
    ("#*@", |a, b| a * b),
    ("#/(2 + @)", |a, b| a / (b + 2_u32)),
    ("hypot(#, @)", |a, b| a.hypot(&b)),
    ("norm([#, @])", |a, b| a.hypot(&b)),
];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// `with_loops` passes some operands through a loop, which hides from a derivative what they are.
fn random_formula(rng: &mut Rng, depth: usize, with_loops: bool) -> Formula {
    if depth == 0 {
        return variable(usize::from(rng.u8(..4) == 0));
    }
    let operand = random_formula(rng, depth - 1, with_loops);
    let (kind, is_looped) = (rng.u8(..10), with_loops && rng.bool());
    let apply = if is_looped { Formula::then_in_loop } else { Formula::then };
    match kind {
        0..3 => apply(operand, pick(rng, ROOTS)),
        3 => apply(operand, pick(rng, POLES)),
        4..7 => apply(operand, pick(rng, SMOOTH)),
        _ => {
            let (join, depth) = (pick(rng, JOINS), rng.usize(..depth));
            operand.with(join, random_formula(rng, depth, with_loops))
        }
    }
}

fn output<T: Number>(program: &Program, inputs: &[f64], index: usize) -> f64 {
    let inputs: Vec<_> = inputs.iter().map(|&input| T::of(input)).collect();
    let mut outputs = vec![T::default(); program.outputs().len()];
    program.eval(&inputs, &PARAMS.map(T::of), &mut outputs).unwrap();
    outputs[index].into()
}

type Output = fn(&Program, &[f64], usize) -> f64;

/// For double and float: the precision, the least normal number, and the way to evaluate.
const PRECISIONS: [(f64, f64, Output); 2] = [
    (f64::EPSILON, f64::MIN_POSITIVE, output::<f64>),
    (f32::EPSILON as f64, f32::MIN_POSITIVE as f64, output::<f32>),
];

/// One way to a derivative by `x`: a program, its inputs after the point's, and an output.
struct Way {
    name: &'static str,
    order: usize,
    program: Program,
    inputs: fn([f64; 2]) -> Vec<f64>,
    output: usize,
}

fn ways(text: &str, order: usize) -> Vec<Way> {
    let function = compile(text, SIGNATURE);
    let way = |name, order, program: hotexpr::Result<_>, inputs, output| Way {
        name,
        order,
        program: program.unwrap_or_else(|error| panic!("{name} of {text}: {error}")),
        inputs,
        output,
    };
    let plain: fn([f64; 2]) -> Vec<f64> = Vec::from;
    let mut ways = vec![
        way("gradient", 1, function.jacobian(None), plain, 0),
        way("JVP", 1, function.jvp(None), |[x, y]| vec![x, y, 1.0, 0.0], 0),
        way("VJP", 1, function.vjp(None), |[x, y]| vec![x, y, 1.0], 0),
        way("dual", 1, function.dual(), |[x, y]| vec![x, 1.0, y, 0.0], 1),
        way("Hessian", 2, function.hessian(None), plain, 0),
        way("hyper-dual", 2, function.hyper_dual(), |[x, y]| vec![x, 1., 1., 0., y, 0., 0., 0.], 3),
    ];
    let mut text = text.to_owned();
    for order in 1..=order {
        text = format!("diff({text}, x)");
        ways.push(way("diff", order, Program::compile(&text, Some(SIGNATURE)), plain, 0));
    }
    ways
}

#[derive(Default)]
struct Tally {
    /// How many derivatives were finite and true.
    resolved: usize,
    wrong: Vec<String>,
    not_finite: Vec<String>,
}

impl Tally {
    /// `slack` is the error that cancellation may leave, in units of the precision.
    fn check(&mut self, formula: &Formula, points: &[[f64; 2]], order: usize, slack: Slack) {
        let (function, ways) = (compile(&formula.text, SIGNATURE), ways(&formula.text, order));
        for &point in points {
            let value = (formula.value)(&point.map(exact)).to_f64();
            let truth = formula.derivatives(point, 0, order);
            for (epsilon, least, output) in PRECISIONS {
                let own = output(&function, &point, 0);
                // A derivative can be no better than the function's own value.
                if !own.is_finite() || (own - value).abs() > 1e3 * epsilon * value.abs() {
                    continue;
                }
                for way in ways.iter().filter(|way| way.order <= truth.len()) {
                    let expected = truth[way.order - 1];
                    let got = output(&way.program, &(way.inputs)(point), way.output);
                    let bound = 1e4 * epsilon * (expected.abs() + slack(&truth)) + least;
                    if expected.is_finite() && (got - expected).abs() <= bound {
                        self.resolved += 1;
                        continue;
                    }
                    let (Way { name, order, .. }, text) = (way, &formula.text);
                    let case = format!(
                        "{name} {order} of {text} at {point:?} is {got:e}, not {expected:e} ({epsilon:.0e})"
                    );
                    if got.is_finite() {
                        self.wrong.push(case);
                    } else if expected.is_finite() {
                        self.not_finite.push(case);
                    }
                }
            }
        }
    }

    /// None is wrong, and at least this share of those that are finite came out so.
    fn assert_true(&self, least_share: f64) {
        assert!(self.wrong.is_empty(), "{} wrong:\n{}", self.wrong.len(), self.wrong.join("\n"));
        let share = self.resolved as f64 / (self.resolved + self.not_finite.len()) as f64;
        assert!(share >= least_share, "only {share} are finite:\n{}", self.not_finite.join("\n"));
    }
}

/// From the true derivatives.
type Slack = fn(&[f64]) -> f64;
const ABSOLUTE: Slack = |_| 1.0;
const RELATIVE: Slack = |derivatives| derivatives[0].abs();

/// Checks each function of `x` and `y` at one point, where all its derivatives must be finite.
fn assert_resolved(cases: &[(Binary, [f64; 2])], order: usize, slack: Slack) {
    let mut tally = Tally::default();
    for &(function, point) in cases {
        tally.check(&variable(0).with(function, variable(1)), &[point], order, slack);
    }
    tally.assert_true(1.0);
}

fn compositions(with_loops: bool) -> Tally {
    let count = std::env::var("HOTEXPR_SEEDS").map_or(300, |count| count.parse().unwrap());
    let mut tally = Tally::default();
    for seed in 0..count {
        let rng = &mut Rng::with_seed(seed);
        let formula = random_formula(rng, 2 + seed as usize % 3, with_loops);
        tally.check(&formula, &[[0.0, 0.0], [0.0, 0.5], [0.5, 0.0]], 3, ABSOLUTE);
    }
    tally
}

#[test]
fn compositions_at_singular_points() {
    compositions(false).assert_true(0.7);
}

#[test]
fn compositions_through_loops() {
    compositions(true).assert_true(0.6);
}
