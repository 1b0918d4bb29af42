//! A derivative is the true one or is not finite. The truth comes from one-sided differences of
//! the function itself, in 2,400 bits.

use std::rc::Rc;

use fastrand::Rng;
use hotexpr::Program;
use rug::Float;
use rug::ops::Pow;

use super::compile;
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

#[test]
fn smooth_functions_of_a_radius() {
    let (x, y) = (|| variable(0), || variable(1));
    let length = |text| x().with((text, |a, b| a.hypot(&b)), y());
    let radii = [
        length("sqrt(#^2 + @^2)"),
        length("(#*# + @*@)^0.5"),
        length("hypot(#, @)"),
        length("norm([#, @])"),
        x().with(
            ("sqrt(#^2/4 + 3*@^2)", |a, b| (a.square() / 4_u32 + b.square() * 3_u32).sqrt()),
            y(),
        ),
        x().then(("abs#", Float::abs)),
        x().then(("abs(sin#)", |u| u.sin().abs())),
        x().then(("sqrt#", Float::sqrt)),
    ];
    let profiles: [Unary; 9] = [
        ("#^2", Float::square),
        ("#*#", Float::square),
        ("exp(-#^2)", |r| (-r.square()).exp()),
        ("cos#", Float::cos),
        ("sinc#", |r| if r.is_zero() { exact(1.0) } else { r.clone().sin() / r }),
        ("j0(3*#)", |r| (r * 3_u32).j0()),
        ("#*tanh#", |r| r.clone().tanh() * r),
        ("1/sqrt(1 + #^2)", |r| (r.square() + 1_u32).recip_sqrt()),
        ("(1 + #)*exp(-#)", |r| (-r.clone()).exp() * (r + 1_u32)),
    ];
    for radius in radii {
        for profile in profiles {
            let (formula, mut tally) = (radius.clone().then(profile), Tally::default());
            tally.check(&formula, &[[0.0, 0.0], [0.25, 0.0]], 2, ABSOLUTE);
            tally.assert_true(1.0);
        }
    }
}

/// Kernels whose terms cancel at the centre, each with the length over which it changes.
const KERNELS: &[(Unary, f64)] = &[
    (("(1 + sqrt(5)*# + 5*#^2/3)*exp(-sqrt(5)*#)", |r| matern(r * exact(5.0).sqrt(), 3)), 1.0),
    (
        ("four*exp(-sqrt(3)*#/two)*(1 + sqrt(3)/two*#)", |r| {
            matern(r * exact(0.75).sqrt(), 0) * 4_u32
        }),
        1.0,
    ),
    (("(1 + 1e9*#)*exp(-1e9*#)", |r| matern(r * 1e9_f64, 0)), 1e-9),
    (("exp(-#/1e6) + #/1e6*exp(-#/1e6)", |r| matern(r / 1e6_f64, 0)), 1e6),
    (("max(0, 1 - #)^4*(4*# + 1)", wendland), 1.0),
    (("# < 1 ? (1 - #)^four*(four*# + 1) : 0", wendland), 1.0),
    (("2*exp(-#) - exp(-2*#)", |r| (-r.clone()).exp() * 2_u32 - (r * -2_i32).exp()), 1.0),
    (("(1 + 2*#)/(1 + #)^2", |r| (r.clone() * 2_u32 + 1_u32) / (r + 1_u32).square()), 1.0),
    (("# - log1p#", |r| r.clone() - r.ln_1p()), 1.0),
    (("sin#/#", |r| r.clone().sin() / r), 1.0),
    (("(2*j1(two*#)/(two*#))^2", |r| ((r.clone() * 2_u32).j1() / r).square()), 1.0),
    (("erf(#/two)/#", |r| (r.clone() / 2_u32).erf() / r), 1.0),
    (("#/expm1# + #/2", |r| r.clone() / r.clone().exp_m1() + r / 2_u32), 1.0),
];

/// `(1 + t + t^2/divisor)*exp(-t)`, without the square if `divisor` is 0.
fn matern(t: Float, divisor: u32) -> Float {
    let square = if divisor == 0 { exact(0.0) } else { t.clone().square() / divisor };
    (square + &t + 1_u32) * (-t).exp()
}

fn wendland(r: Float) -> Float {
    (1_u32 - r.clone()).pow(4_u32) * (r * 4_u32 + 1_u32)
}

#[test]
fn functions_of_a_radius_near_its_centre() {
    let mut tally = Tally::default();
    for &(kernel, length) in KERNELS {
        let radii = [2_f64.powi(-52), 1e-9, 1e-5, 1e-3, 0.02, 0.04, 0.25].map(|r| r * length);
        // In float, the square of a smaller radius underflows.
        let points = radii.iter().filter(|&&r| r > 1e-17).map(|r| [0.75 * r, 0.5 * r]);
        let points = Vec::from_iter(points.map(|point| point.map(|it| f64::from(it as f32))));
        for text in ["norm([#, @])", "hypot(#, @)"] {
            let radius = variable(0).with((text, |a, b| a.hypot(&b)), variable(1));
            tally.check(&radius.then(kernel), &points, 2, |_| 0.0);
        }
        let distance = variable(0).with(("abs(# - @)", |a, b| (a - b).abs()), variable(1));
        let sides = points.iter().zip([1.0, -1.0].iter().cycle());
        let points = Vec::from_iter(sides.map(|(point, sign)| [sign * point[0], 0.0]));
        tally.check(&distance.then(kernel), &points, 2, |_| 0.0);
    }
    tally.assert_true(1.0);
}

#[test]
fn a_scale_from_abs_does_not_hide_a_radius() {
    let kernels: [Binary; 2] = [
        ("(1 + sqrt(#^2)/abs@)*exp(-sqrt(#^2)/abs@)", |x, y| matern((x / y).abs(), 0)),
        ("(1 + abs#/sqrt@)*exp(-abs#/sqrt@)", |x, y| matern(x.abs() / y.sqrt(), 0)),
    ];
    assert_resolved(&kernels.map(|kernel| (kernel, [2_f64.powi(-52), 4.0])), 2, |_| 0.0);
}

#[test]
fn even_ratios_of_a_root_near_zero() {
    let ratios: [Unary; 3] = [
        ("sin#/#", |r| r.clone().sin() / r),
        ("tanh(two*#)/#", |r| (r.clone() * 2_u32).tanh() / r),
        ("erf#/#", |r| r.clone().erf() / r),
    ];
    let points = [-66, -52, -27, -14].map(|power| [1.25 * 2_f64.powi(power), 0.0]);
    let mut tally = Tally::default();
    for ratio in ratios {
        tally.check(&variable(0).then(("sqrt#", Float::sqrt)).then(ratio), &points, 2, |_| 0.0);
    }
    tally.assert_true(1.0);
}

#[test]
fn a_ratio_by_the_scale_of_a_fixed_radius() {
    for signature in ["x, y, k", "x, y; k", "; x, y, k"] {
        let ratio = compile("r = sqrt(x^2 + y^2); sin(k*r)/(k*r)", signature);
        let got = super::eval(&ratio.hessian(Some("k")).unwrap(), &[6.0, 8.0, 1e-9])[0];
        assert!((got + 100.0 / 3.0).abs() < 1e-12, "{got} with {signature}");
    }
}

#[test]
fn a_factor_of_zero_holds_a_root_still_only_until_it_moves() {
    let at_edge = |text: &str, names: &str| {
        let text = names.chars().fold(text.to_owned(), |text, it| format!("diff({text}, {it})"));
        super::eval(&compile(&text, "x, y"), &[1.0, 0.0])[0]
    };
    let steep = [
        "sqrt(x*y)",
        "(x*y)^0.5",
        "exp(-sqrt(x*y))",
        "(y/x)^0.3",
        "cbrt(x*y)",
        "acos(1 - x*y)",
        "sqrt(max(x, 0)*y)",
        "sqrt((max(x, 0) + min(x, 2))*y)",
    ];
    for text in steep {
        assert_eq!([at_edge(text, "x"), at_edge(text, "xx")], [0.0; 2], "{text}");
        for names in ["xy", "yx"] {
            assert!(!at_edge(text, names).is_finite(), "{text} by {names}");
        }
    }
    assert_eq!(at_edge("cos(sqrt(x*y))", "xy"), -0.5);
}

#[test]
fn a_cone_beside_terms_that_nearly_cancel_stays() {
    let profiles: [Unary; 5] = [
        ("#^0.75/# + #", |r| r.clone().pow(-0.25_f64) + r),
        ("(1 + #)*exp(-1.0001*#)", |r| (r.clone() * -1.0001_f64).exp() * (r + 1_u32)),
        ("(1 + two*#)*exp(-#)", |r| (-r.clone()).exp() * (r * 2_u32 + 1_u32)),
        ("(1 + max(#, 0.01))*exp(-max(#, 0.01))", |r| matern(r.max(&exact(0.01)), 0)),
        ("(1 + #)*exp(-# - (64*#)^14)", |r| {
            matern(r.clone(), 0) * (-(r * 64_u32).pow(14_u32)).exp()
        }),
    ];
    let mut tally = Tally::default();
    for profile in profiles {
        let radius = variable(0).with(("norm([#, @])", |a, b| a.hypot(&b)), variable(1));
        let points = [[0.005, 0.005], [0.0125, 0.005]];
        tally.check(&radius.then(profile), &points, 2, ABSOLUTE);
    }
    tally.assert_true(1.0);
}

#[test]
fn saturation_laws_at_zero() {
    let laws: [Binary; 10] = [
        ("3/(1 + @/#)", |s, k| 3_u32 / (k / s + 1_u32)),
        ("1/(1 + (@/#)^2)", |s, k| ((k / s).square() + 1_u32).recip()),
        ("1/(1 + (@/#)^2.5)", |s, k| ((k / s).pow(2.5_f64) + 1_u32).recip()),
        ("1/(1 + (#/@)^-3)", |s, k| ((s / k).pow(-3_i32) + 1_u32).recip()),
        ("2/(1/# + 1/@)", |a, b| 2_u32 / (a.recip() + b.recip())),
        ("(1/@ + 4 + 1/#)^-1", |a, b| (a.recip() + b.recip() + 4_u32).recip()),
        ("1/(2 - @/#*(1 + @))", |s, k| (2_u32 - k.clone() / s * (k + 1_u32)).recip()),
        ("recip(1 + @/#)^2", |s, k| (k / s + 1_u32).recip().square()),
        ("#^2/(@^2 + #^2)", |s, k| s.clone().square() / (k.square() + s.square())),
        ("exp(-@/#^2)", |s, k| (-k / s.square()).exp()),
    ];
    for law in laws {
        let (formula, mut tally) = (variable(0).with(law, variable(1)), Tally::default());
        tally.check(&formula, &[[0.0, 0.5], [2_f64.powi(-20), 0.5], [2.0, 0.5]], 3, ABSOLUTE);
        tally.assert_true(1.0);
    }
}

/// Checks each function of `x` and `y` at one point, where all its derivatives must be finite.
fn assert_resolved(cases: &[(Binary, [f64; 2])], order: usize, slack: Slack) {
    let mut tally = Tally::default();
    for &(function, point) in cases {
        tally.check(&variable(0).with(function, variable(1)), &[point], order, slack);
    }
    tally.assert_true(1.0);
}

#[test]
fn powers_of_huge_bases() {
    fn p_norm(x: Float, y: Float) -> Float {
        (x.pow(8_u32) + y.pow(8_u32)).pow(0.125)
    }
    let cases: [(Binary, _); 4] = [
        (("(#^(2*four) + @^(2*four))^eighth", p_norm), [1e3, 1e3]),
        (("(#^(2*four) + @^(2*four))^eighth", p_norm), [1e25, 1e25]),
        (("exp(#)^(1/@)", |x, y| (x / y).exp()), [60.0, 60.0]),
        (("exp(#)^(1/#)*#", |x, _| exact(1.0).exp() * x), [60.0, 0.0]),
    ];
    assert_resolved(&cases, 2, |derivatives| 1e-3 * derivatives[0].abs());
}

#[test]
fn roots_of_cleared_fractions() {
    fn law(x: Float) -> Float {
        x.clone() / (x + 2_u32)
    }
    let functions: [Binary; 8] = [
        ("(atan(rsqrt#) - pi/2)^2", |x, _| x.sqrt().atan().square()),
        ("(1/sqrt(1 + two/#))^2", |x, _| law(x)),
        ("((1 + two/#)^-0.5)^2", |x, _| law(x)),
        ("exp(-(1/sqrt(1 + two/#))^2)", |x, _| (-law(x)).exp()),
        ("hypot(1, rsqrt(1 + two/#))", |x, _| (law(x) + 1_u32).sqrt()),
        ("cos(1/rsqrt#)", |x, _| x.sqrt().cos()),
        ("(1/rsqrt#)^2", |x, _| x),
        ("cos(@/sqrt(1 + two/#))", |x, y| (law(x).sqrt() * y).cos()),
    ];
    assert_resolved(&functions.map(|function| (function, [0.0, 1.0])), 1, ABSOLUTE);
    // The cosine of a rounded right angle is not 0, so this slope may be infinite, but never wrong.
    let sine: Binary = ("sin(atan(rsqrt#))", |x, _| (x + 1_u32).recip_sqrt());
    let mut tally = Tally::default();
    tally.check(&variable(0).with(sine, variable(1)), &[[0.0, 1.0], [0.5, 1.0]], 1, ABSOLUTE);
    tally.assert_true(0.5);
}

#[test]
fn signed_sizes_and_exceptions_in_branches() {
    let signed: [Binary; 6] = [
        ("sign#*abs#", |x, _| x),
        ("copysign(abs#, #)", |x, _| x),
        ("sign#*log1p(abs#)", |x, _| x.clone().abs().ln_1p().copysign(&x)),
        ("@*sign#*abs#", |x, y| x * y),
        ("sign#*abs#^1.5", |x, _| x.clone().abs().pow(1.5_f64).copysign(&x)),
        ("-sign#*abs#^(two/2)", |x, _| -x),
    ];
    assert_resolved(&signed.map(|function| (function, [0.0, 3.0])), 1, ABSOLUTE);
    let hessian = |text| super::eval(&compile(text, "x, y").hessian(None).unwrap(), &[0.0, 1.0]);
    assert_eq!(hessian("y*sqrt(hypot(x, y))/(1/x)"), [0.0, 1.5, 1.5, 0.0]);
    assert_eq!(hessian("(1 + x)*sqrt(hypot(x, y))/(1/x)"), [2.0, 0.5, 0.5, 0.0]);
    // A true step keeps its convention.
    assert_eq!(super::eval(&compile("diff(sign(x)*(abs(x) - 1), x)", "x"), &[0.0]), [0.0]);
}

#[test]
fn powers_that_touch_zero() {
    let functions: [Binary; 7] = [
        ("abs(jn(2, #))", |x, _| x.jn(2)),
        ("sqrt(jn(4, #))", |x, _| x.jn(4).sqrt()),
        ("abs(#^two)", |x, _| x.square()),
        ("abs(sin#^two)", |x, _| x.sin().square()),
        ("hypot(#^two, @)", |x, y| x.square().hypot(&y)),
        ("sqrt(#^four + @^four)", |x, y| x.square().hypot(&y.square())),
        ("sqrt(#^(four - 1))", |x, _| x.pow(1.5)),
    ];
    let mut tally = Tally::default();
    for function in functions {
        tally.check(&variable(0).with(function, variable(1)), &[[0.0, 0.0]], 2, ABSOLUTE);
    }
    tally.assert_true(0.4);
}

#[test]
fn module_functions_at_the_ends_of_their_domains() {
    let slope = |text: &str, x| super::eval(&compile(&format!("diff({text}, x)"), "x"), &[x])[0];
    for end in [0.0, 1.0] {
        assert_eq!(slope("normal_quantile(x, 0, 1)", end), f64::INFINITY);
        assert!(!slope("normal_cdf(normal_quantile(x, 0, 1), 0, 1)", end).is_finite());
        assert!(!slope("lognormal_quantile(x, 0, 1)", end).is_finite());
    }
    for text in ["normal_cdf(1, 0, x)", "exponential_quantile(x, 1)", "weibull_cdf(1, x, 1)"] {
        assert!(slope(text, -1.0).is_nan(), "{text}");
        assert!(slope(&format!("diff({text}, x)"), -1.0).is_nan(), "{text}");
    }
    for text in ["sd_box([x, 0.3], 1)", "sd_cylinder([0, 0.3, x], 1, 1)"] {
        assert_eq!([slope(text, 1.0), slope(&format!("diff({text}, x)"), 1.0)], [1.0, 0.0]);
    }
}

#[test]
fn terms_that_underflow_or_overflow() {
    let huge: [Binary; 6] = [
        ("exp#", |x, _| x.exp()),
        ("1 + exp#", |x, _| x.exp() + 1_u32),
        ("exp# + exp@", |x, y| x.exp() + y.exp()),
        ("cosh# + @", |x, y| x.cosh() + y),
        ("exp(-#)*@", |x, y| (-x).exp() * y),
        ("1 + 2^#", |x, _| x.exp2() + 1_u32),
    ];
    let outer: [Unary; 17] = [
        ("#^eighth", |u| u.pow(0.125)),
        ("#^-eighth", |u| u.pow(-0.125)),
        ("log(#^minus_one)", |u| -u.ln()),
        ("log(#^-minus_one)", Float::ln),
        ("atan(1/#)", |u| u.recip().atan()),
        ("log#", Float::ln),
        ("log1p#", Float::ln_1p),
        ("1/#", Float::recip),
        ("recip#", Float::recip),
        ("#^-1", Float::recip),
        ("rsqrt#", Float::recip_sqrt),
        ("log(1/#)", |u| -u.ln()),
        ("log(#^-1.25)", |u| u.ln() * -1.25),
        ("log(sqrt#)", |u| u.ln() / 2_u32),
        ("log(cbrt#)", |u| u.ln() / 3_u32),
        ("atan2(1, #)", |u| u.recip().atan()),
        ("asinh#", Float::asinh),
    ];
    let points = [30.0, 52.0, 80.0, 400.0, 700.0].map(|x| [[x, 1.0], [x, x], [-x, 1.0]]).concat();
    let mut tally = Tally::default();
    for inner in huge {
        for outer in outer {
            tally.check(&variable(0).with(inner, variable(1)).then(outer), &points, 3, RELATIVE);
        }
    }
    tally.assert_true(0.9);
}

#[test]
fn large_factors_of_slopes_that_underflow() {
    let falling: [Unary; 7] = [
        ("1/#", Float::recip),
        ("recip#", Float::recip),
        ("#^-2", |u| u.pow(-2)),
        ("#^-1.5", |u| u.pow(-1.5)),
        ("rsqrt#", Float::recip_sqrt),
        ("(3/#)^2 - 3/#", |u| (3_u32 / u.clone()).square() - 3_u32 / u),
        ("1/(#^2 + 1)", |u| (u.square() + 1_u32).recip()),
    ];
    let scalings: [Binary; 3] = [
        ("2^60*#", |f, _| f << 60),
        ("#/2^-60", |f, _| f << 60),
        ("@^1.75*#", |f, x| f * x.pow(1.75)),
    ];
    let points = [24, 32, 40, 56, 72, 300, 400, 600].map(|it| [1.25 * 2_f64.powi(it), 1.0]);
    let mut tally = Tally::default();
    for function in falling {
        for scaling in scalings {
            let formula = variable(0).then(function).with(scaling, variable(0));
            tally.check(&formula, &points, 2, |_| 0.0);
        }
    }
    tally.assert_true(0.9);
}

#[test]
fn large_factors_of_sums_whose_slopes_underflow() {
    let sums: [Unary; 2] = [
        ("1/# + 2/(# + 3)", |u| u.clone().recip() + 2_u32 / (u + 3_u32)),
        ("#^-2 - rsqrt(1 + #) - 1/#", |u| {
            u.clone().pow(-2) - (u.clone() + 1_u32).recip_sqrt() - u.recip()
        }),
    ];
    let scalings: [Unary; 3] = [
        ("2^60*#", |f| f << 60),
        ("#/2^-60", |f| f << 60),
        ("-2^30*(1/2^99 - #)*2^30", |f| (f - (exact(1.0) >> 99)) << 60),
    ];
    let points = [24, 40, 56, 72, 300, 400, 530].map(|it| [1.25 * 2_f64.powi(it), 1.0]);
    let mut tally = Tally::default();
    for sum in sums {
        for scaling in scalings {
            tally.check(&variable(0).then(sum).then(scaling), &points, 2, |_| 0.0);
        }
        // A product's derivative uses the sum twice.
        let growing = variable(0).then(sum).with(("@^1.75*#", |f, x| f * x.pow(1.75)), variable(0));
        tally.check(&growing, &points, 2, |_| 0.0);
    }
    tally.assert_true(1.0);
}

#[test]
fn growing_factors_of_logarithms_and_roots() {
    type Curvature = fn(f64) -> f64;
    let cases: [(&str, Curvature); 2] =
        [("x*log(x)", f64::recip), ("x*x^0.25", |x| 0.3125 * x.powf(-0.75))];
    for (text, curvature) in cases {
        let function = compile(text, SIGNATURE);
        let [hessian, hyper_dual] =
            [function.hessian(None), function.hyper_dual()].map(Result::unwrap);
        for ((epsilon, _, output), x) in PRECISIONS.into_iter().zip([1e200, 1e24]) {
            let got = output(&hessian, &[x, 1.0], 0);
            let mixed = output(&hyper_dual, &[x, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0], 3);
            for got in [got, mixed] {
                assert!((got / curvature(x) - 1.0).abs() < 100.0 * epsilon, "{text} gave {got:e}");
            }
        }
    }
}

#[test]
fn fractions_that_have_saturated() {
    fn share(a: Float, c: Float) -> Float {
        a.clone() / (a + c)
    }
    let tiny = 2_f64.powi(-30);
    let cases: [(Binary, _); 13] = [
        (("2*#*four*3/(# + @)", |x, y| share(x, y) * 24_u32), [1e8, 0.75]),
        (("#/(# + @)", share), [1e20, 3.0]),
        (("#/(@ + #)", share), [3.0, 1e12]),
        (("#*@/(# + @)", |x, y| y.clone() * share(x, y)), [1e9, 0.5]),
        (("#/(# - @)", |x, y| share(x, -y)), [1e9, 0.5]),
        (("#/(@ - four*#)", |x, y| share(x * -4_i32, y) / -4_i32), [1e9, 0.5]),
        (("exp#/(exp# + exp@)", |x, y| share(x.exp(), y.exp())), [50.0, 1.0]),
        (("#/(2^-30 + #)", |x, _| share(x, exact(1.0) >> 30)), [0.5, 1.0]),
        (("@*#/(# + two)", |x, y| y * share(x, exact(2.0))), [1e9, 3.0]),
        (
            ("#^four/(2^-120 + #^four)", |x, _| share(x.pow(4), exact(1.0) >> 120)),
            [128.0 * tiny, 1.0],
        ),
        (("exp(-#)/(1 + exp(-#))", |x, _| share((-x).exp(), exact(1.0))), [-50.0, 1.0]),
        (("exp(-#)/(1 + exp(-#))", |x, _| share((-x).exp(), exact(1.0))), [50.0, 1.0]),
        (("log(1 + exp#)", |x, _| x.exp().ln_1p()), [50.0, 1.0]),
    ];
    assert_resolved(&cases, 2, |_| 0.0);
    let mean = compile("2*x*y/(x + y)", SIGNATURE).jacobian(None).unwrap();
    assert!((output::<f32>(&mean, &[1e8, 0.75], 0) / 1.125e-16 - 1.0).abs() < 1e-6);
}

/// Float must agree with double, in which these sizes are far from the ends of the range.
#[test]
fn forces_and_tides_in_float() {
    let radii = ["norm([x, y, z])", "((x - 1)^2 + y^2 + z^2)^0.5", "hypot(x, y)"];
    let laws =
        ["k/r", "k*r^-1", "k*x/r^3", "k*x*r^-3", "k/r^2*x/r", "k*log(r)", "k*exp(-r/1e17)/r"];
    let mut compared = 0;
    for text in radii.iter().flat_map(|r| laws.map(|law| format!("k = 1.3e20; r = {r}; {law}"))) {
        let function = compile(&text, "x, y, z");
        let programs =
            [function.jacobian(None).unwrap(), function.hessian(None).unwrap(), function];
        for size in (0..19).map(|power| 10_f64.powi(power)) {
            let point = [3.0 * size, size, 0.75 * size];
            let errors = programs.each_ref().map(|program| {
                let exact = super::eval(program, &point);
                let mut rounded = vec![0.0; exact.len()];
                program.eval(&point.map(|it| it as f32), &[], &mut rounded).unwrap();
                let largest = exact.iter().fold(1e-33, |most, it| it.abs().max(most));
                let errors = exact.iter().zip(rounded).map(|(a, b)| (a - f64::from(b)).abs());
                errors.sum::<f64>() / largest
            });
            if errors[2] < 1e-5 {
                compared += 1;
                assert!(errors.iter().all(|&it| it < 1e-3), "{text} at {size:e}: {errors:?}");
            }
        }
    }
    assert!(compared > 300, "only {compared} points had a value in float");
}

#[test]
fn huge_divisors_of_many_names() {
    let laws = [
        "1/r",
        "1e20/r^2",
        "1/s",
        "1e20*s^-1.5",
        "1e20*(x - a)/r^3",
        "1/r + 1/norm([x, y, z, a, b])",
    ];
    let mut compared = 0;
    for law in laws {
        let text = format!("s = (x - a)^2 + (y - b)^2 + (z - c)^2; r = sqrt(s); {law}");
        let gradient = compile(&text, "x, y, z, a, b, c").jacobian(None).unwrap();
        for size in (0..13).chain((13..19).filter(|_| !law.contains("r^3"))) {
            let point = [3.0, 1.0, 0.75, 0.5, -1.0, 2.0].map(|it| it * 10_f64.powi(size));
            let mut rounded = [0.0; 6];
            gradient.eval(&point.map(|it| it as f32), &[], &mut rounded).unwrap();
            // In double, these sizes are far from the ends of the range.
            for (exact, got) in super::eval(&gradient, &point).into_iter().zip(rounded) {
                let error = (f64::from(got) - exact).abs();
                assert!(error < 1e-4 * exact.abs() + 1e-38, "{law} at {point:?} has {got:e}");
                compared += usize::from(exact.abs() > 1e-34);
            }
        }
    }
    assert!(compared > 500, "only {compared} were in range");
}

#[test]
fn kinks_that_cancel_at_a_tie() {
    let cases: [(Binary, _); 5] = [
        (("max(#, 0) + log1p(exp(-abs#))", |x, _| x.exp().ln_1p()), [0.0, 1.0]),
        (("log1p(exp(-abs#)) + max(0, -#)", |x, _| (-x).exp().ln_1p()), [0.0, 1.0]),
        (("min(#, 0) - log1p(exp(-abs#))", |x, _| -(-x).exp().ln_1p()), [0.0, 1.0]),
        (("max(#, @) + log1p(exp(-abs(# - @)))", |x, y| (x.exp() + y.exp()).ln()), [1.0, 1.0]),
        (("max(#, @) + log1p(exp(-abs(@ - #)))", |x, y| (x.exp() + y.exp()).ln()), [1.0, 1.0]),
    ];
    assert_resolved(&cases, 2, ABSOLUTE);
}

#[test]
fn fits_to_data_that_include_zero() {
    for text in ["(x/k)^n", "exp(-(x/k)^n)", "1 - exp(-(k*x)^n)", "1/(1 + (k/x)^n)", "sqrt(k*x)"] {
        let slopes = compile(text, "x; k, n").jacobian(Some("k, n")).unwrap();
        let mut got = [1.0; 2];
        slopes.eval(&[0.0], &[1.1, 0.6], &mut got).unwrap();
        assert_eq!(got, [0.0; 2], "{text}");
    }
}
