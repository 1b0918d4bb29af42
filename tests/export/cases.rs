//! Programs, and points at which an export of them must agree with the interpreter.

use std::collections::BTreeSet;

use hotexpr::{Options, Program};

use super::{compile, compile_with};
use crate::common::generator::{Formula, value};
use crate::common::{Number, corpus};

const SPECIAL: &[f64] = &[
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -0.5,
    2.0,
    -3.0,
    2.5,
    -1.5,
    0.3,
    -0.7,
    7.25,
    1e-9,
    100.0,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
];

/// Each needs only operations that every language rounds alike.
const EXACT: &[&str] = &[
    "x - (y - z); x - y - z; x/(y*z); x/y*z; x + (y + z); x*(y*z); -(x + y); -(-x); x - -y; x*-y",
    "-x^2; (-x)^2; x^3; x^7; x^-2; x^0; x^1; x^32; x^-31; x^0.5; x^(1 + 1); x^(1/2); (x^2)^3",
    "1/2*x; 7/2; 1/0; -1/0 + x; 0/0; sqrt(-1) + x; x/0; x % 0; -0; x*-0; 2^3^2 + x; pi*x; e + x",
    "x % y; modulo(x, y); -7 % x; x % 0.1; modulo(x, -2); min(x, y, z); max(x, y); min(x, 0)",
    "x < y; (x < y) + (y <= z); (x > y) == (y >= z); -(x != y); (x < y)/(y < z); sqrt(x == y)",
    "!x; !!x; !(x < y); x and y; x or y; x and y or z; x and (y or z); x or 1; 2 and x; !x + 1",
    "x ? y : z; (x ? y : z) ? 1 : 2; x ? (y ? 1 : 2) : 3; x < 0 ? y < 0 : z; 1 ? x : y; nan ? x : y",
    "r = x*x + y; x > 0 ? r*r : y > 0 ? (r + z)^3 : 1",
    "a = 1/x; b = x*y + 1; if(x != 0, a*a, 0); if(y > 0 and x > 1, a + b*b, if(z, -b, b*b*b))",
    "2.*x; .5*x; 007*x; 1d-3*x; 1E+3*x; 0.1000000000000000055511151231257827021181583404541*x",
    "x; x; y; 3",
    "0 - abs(x); 0 - (x > 1); y > 0 ? 0 - x*x : 0 - y",
    "require(x > 0, y, 'positive'); z",
    "r = require(x != 1, 1/(x - 1), 'pole'); y > 0 ? r : z and r; x^0 + ifnan(y, require(z, 2, ''))",
    "require(x, 1, 'a')^0; y or require(require(z < 2, 1, 'b'), 1, 'c')",
    "diff(require(x > 0, y, 'kept') + x*z, x)",
    "diff(x*sqrt(x), x); diff(2/(1 + 3/x), x); diff(diff(abs(x)^2*y, x), x)",
    "r = norm([x, x]); diff(r, x); diff(diff((1 + r)/(1 + r + r*r), x), x)",
    "choose(x, [y, z, 3]); choose(floor(abs(y)), [k^2/7 - 1 for k in range(40)])",
    "interp(x, [0, 1, 2], [1, nan, 2], 'clamp'); choose(abs(y), [1, 2, 3, 4, 5, 6, 7, -inf, 9, inf])",
    "u = [-inf, nan, inf, -0, 1e-30]; choose(x + 1, [u[k % 5] for k in range(50)]) + y",
];

pub struct Case {
    pub name: String,
    pub program: Program,
    pub signature: String,
    pub options: Options,
    /// The inputs, then the parameters.
    pub points: Vec<Vec<f64>>,
    /// In units of the precision's epsilon; 0 asks for the same bits.
    pub tolerance: f64,
}

impl Case {
    pub fn new(source: &str, signature: &str, tolerance: f64) -> Self {
        Self::with_options(source, signature, tolerance, Options::default())
    }

    pub fn with_options(source: &str, signature: &str, tolerance: f64, options: Options) -> Self {
        let program = compile_with(source, signature, &options);
        let count = program.inputs().len() + program.params().len();
        let mut rng = fastrand::Rng::with_seed(7);
        // Every pair of special values, for the first two variables.
        let point = |index: usize| {
            let pair = [index % SPECIAL.len(), index / SPECIAL.len()].into_iter();
            let rest = std::iter::repeat_with(|| rng.usize(..SPECIAL.len()));
            pair.chain(rest).take(count).map(|at| SPECIAL[at]).collect()
        };
        let points = (0..SPECIAL.len().pow(count.min(2) as u32)).map(point).collect();
        Self {
            name: source.chars().take(200).collect(),
            program,
            signature: signature.into(),
            options,
            points,
            tolerance,
        }
    }

    /// The program with its parameters as inputs, so that float does no work on them in double.
    pub fn without_params(&self) -> Program {
        if self.program.params().len() == 0 {
            return self.program.clone();
        }
        let signature = self.signature.replace(';', ",");
        let text = self.program.export("formula", "").unwrap();
        compile_with(&text, signature.trim_start_matches(','), &self.options)
    }

    pub fn expected<T: Number>(program: &Program, point: &[f64]) -> Vec<f64> {
        let point: Vec<T> = point.iter().map(|&value| T::of(value)).collect();
        let (inputs, params) = point.split_at(program.inputs().len());
        let mut outputs = vec![T::default(); program.outputs().len()];
        if program.eval(inputs, params, &mut outputs).is_err() {
            outputs.fill(T::of(f64::NAN));
        }
        outputs.into_iter().map(Into::into).collect()
    }
}

pub fn operators() -> Vec<Case> {
    let mut cases: Vec<_> = EXACT.iter().map(|source| Case::new(source, "x, y; z", 0.0)).collect();
    cases.push(Case::new("e^x; x^2.5; x^33; x^-0.5; 2^x; (-2)^x; x^-y; -x^y", "x, y", 8.0));
    cases.push(Case::new("du = [u[1]*k[0], -u[0]]; s = dot(u, k)", "u[2]; k[2] -> du[], s", 0.0));
    cases.push(Case::new(
        "sqrt(x^2 + abs(y)/3); sqrt(x*y); sqrt(x^2/-0); sqrt(x^2 - 1)",
        "x, y",
        0.0,
    ));
    cases.push(Case::new("1 + 1", "", 0.0));
    cases
}

/// A call of each built-in at each arity. Their names are among the strings in their tables.
pub fn functions() -> Vec<Case> {
    let files =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/graph/builtins")).unwrap();
    let tables: String =
        files.flat_map(|file| std::fs::read_to_string(file.unwrap().path())).collect();
    let words =
        tables.split('"').filter(|word| word.chars().all(|c| c.is_alphanumeric() || c == '_'));
    let mut printed = BTreeSet::new();
    let mut cases = Vec::new();
    for word in words.filter(|word| !word.is_empty()).collect::<BTreeSet<_>>() {
        for arguments in ["x", "x, y", "x, y, z", "x, y, z, w"] {
            let source = format!("{word}({arguments})");
            let Ok(program) = Program::compile(&source, Some(arguments)) else { continue };
            if printed.insert(program.export("formula", "").unwrap()) {
                // Octave's Bessel functions lose a digit for each digit of the order.
                let tolerance = if ["jn", "yn"].contains(&word) { 640.0 } else { 64.0 };
                cases.push(Case::new(&source, arguments, tolerance));
            }
        }
    }
    assert!(cases.len() > 80);
    cases.push(Case::new("polygamma(1, x)", "x", 64.0));
    cases
}

/// With `exact`, only those that call no function whose last bit is up to the target.
pub fn random(count: usize, exact: bool) -> Vec<Case> {
    let mut rng = fastrand::Rng::with_seed(11);
    let mut cases = Vec::new();
    while cases.len() < count {
        let formula = Formula::new(&mut rng);
        let source = formula.source();
        let rounded = ["exp", "log", "sin", "cos", "tan", "gamma", "pow", "^1.75"];
        if exact && rounded.iter().any(|function| source.contains(function)) {
            continue;
        }
        let mut case = Case::new(&source, &formula.signature(), 0.0);
        case.points.truncate(12);
        case.points.iter_mut().flatten().for_each(|number| *number = value(&mut rng, 0.15));
        cases.push(case);
    }
    cases
}

/// Names that are keywords, are taken or are illegal in some target.
pub fn awkward_names() -> Vec<Case> {
    let long = "a_name_that_goes_on".repeat(5);
    let names = format!(
        "int, double, end, function, in, out, real, if, for, data, lambda, λ, Ω, température, 温度, \
         x, X, _x, __x, x__, x_, t1, T1, t, inputs, params, outputs, result, branch1, sqrt, abs, \
         NAN, NaN, Inf, M_PI, HUGE_VAL, errno, linux, gl_x, vec3, wp, merge, c_fmod, hx_if, zeros, \
         float, pi, e, nan, inf, true, not, and, or, y0, gamma, f0, f0_fmod, {long}1, {long}2"
    );
    let term = |(at, name)| format!("min(sqrt(abs({name})), {at}) % 3");
    let terms: Vec<String> = names.split(", ").enumerate().map(term).collect();
    let source =
        format!("sum = {}; Sum = {long}1 > {long}2 ? {long}1*{long}2 : 0/0", terms.join(" + "));
    let mut case = Case::new(&source, &format!("{names} -> sum, Sum"), 0.0);
    case.points.truncate(20);
    case.points.iter_mut().flatten().filter(|x| !x.is_finite()).for_each(|x| *x = 4.0);
    vec![case]
}

/// Long, deep and much shared programs, with about `size` operations.
pub fn large(size: usize) -> Vec<Case> {
    let doubling = (0..60).map(|at| format!("d{} = d{at}*0.5 + d{at}*y;", at + 1));
    let branch = |at| format!("x < {at} ? (x + {at})^2 : ");
    let sources = [
        "x + y*2 - ".repeat(size / 3) + "1",
        "1 - (".repeat(size) + "x" + &")".repeat(size),
        "-".repeat(size) + "x",
        (0..size / 5).map(branch).collect::<String>() + "y",
        doubling.collect::<String>() + "d0 = x; d60",
    ];
    let mut cases: Vec<_> = sources.iter().map(|source| Case::new(source, "x, y", 0.0)).collect();
    cases.iter_mut().for_each(|case| case.points.truncate(2 * SPECIAL.len()));
    cases
}

pub fn from_corpus(folder: &str) -> Vec<Case> {
    let case = |entry: corpus::Entry| {
        let mut points: Vec<_> = entry.known.iter().map(|(point, _)| point.clone()).collect();
        if points.is_empty() {
            points = entry.random_points(10, &mut fastrand::Rng::with_seed(1));
        }
        points.iter_mut().for_each(|point| point.extend(&entry.params));
        let program = compile(&entry.source, &entry.signature);
        // What the corpus's own values are held to.
        Case {
            name: entry.name,
            program,
            signature: entry.signature,
            options: Options::default(),
            points,
            tolerance: 1e-11 / f64::EPSILON,
        }
    };
    corpus::read(folder).into_iter().map(case).collect()
}
