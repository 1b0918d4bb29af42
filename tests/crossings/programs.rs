//! Random programs, each with a few of the features that passes treat specially.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::{Arc, Mutex};

use fastrand::Rng;

use crate::{HostFunction, Interpolation, Options, Outside, Real};

/// `i`, `j` and `k` are a point's place along the three axes.
pub const SIGNATURE: &str = "i, x, j, y, k, z, w; a, b, c, q[], m[][2]";
/// The numbers of `q`, and those of `m`, column by column.
pub const ENTRIES: [f64; 6] = [0.75, -1.25, 2.0, 0.125, 1.5, -0.5];
pub const MAX_TURNS: u64 = 300;
const KEY: &str = "i + 8*j + 64*k";

/// They use their arguments out of order, or only in branches.
const FUNCTIONS: &str = "swap(u, v) = v - u
late(u, v, s) = v + if(s > 0, u, 0)
either(u, v, s) = if(s > 0, u - v, 2*u) + (s < 1 and v)
crossed(u, v, s) = if(s > 0, u > 0 and v, v > 0 or u)
";

const INPUTS: &[&str] = &["x", "y", "z", "w"];
const PARAMS: &[&str] = &["a", "b", "c"];
const CONSTANTS: &[&str] = &["0", "1", "(-1)", "2", "0.5", "0.1", "3", "(-0)", "nan", "inf"];

/// `@` is an operand, `$` one that the pattern repeats, `?` a parameter, and `#` a number of its own.
const ARITHMETIC: &[&str] =
    &["@ + @", "@ - @", "@*@", "@/@", "-@ + @", "@^2", "@^-3", "fma(@, @, @)", "@*?*?", "@^0*@"];
const FEATURES: &[&[&str]] = &[
    &["@/$ + @/$", "@/$/$", "@/$ - @/$*(@/$)", "@/? + @/3", "@/(? + 1)"],
    &["sin(@) + cos(@)", "exp(@)*exp(@)", "log(@) - log(@)", "sin(@)", "exp(@)", "@^@", "@^1.75"],
    &["tanh(@)", "atan2(@, @)", "gamma(@)", "fmod(@, @)", "hash(@, @)", "randn(@, @)", "noise(@)"],
    &["lerp(@, @, @)", "step(@, @)", "heaviside(@, @)", "shr(floor(9*@), floor(@))", "ifnan(@, @)"],
    &[
        "min(@, @)",
        "max(@, @)",
        "clamp(@, @, @)",
        "max(abs(@), 0.5)",
        "min(@, @, @, @, @, @, @, @, @)",
    ],
    &[
        "if(@ < @, @, @)",
        "if(@ > 0, exp(@), @/@)",
        "@ >= @ and @ < @",
        "@ > @ or !@",
        "if(?, @, @)",
    ],
    &["if(sqrt(@*@) < 1.5, @, @)", "@*(@ > 0)*(@ < 1)", "@ + (0.75 <= sqrt(@ + @))"],
    &["exp(?*(@ > 0))", "?/sqrt(3 + if(@ < 0, ?, @ > 1))", "(1 + ($ < 0))^(? - ($ < 0))*@"],
    &["choose(floor(@), [2, 0, 1])", "interp(@, [-1, 0, 2], [1, 4, 3], 'clamp')", "grid(@, @)"],
    &["require(@ < 2.4, @, 'r#')", "@ + require(@ != @, @, 'r#')"],
    &["twice(@)", "pair($, @)[1] + exp(twice($))", "sum(exp(pair(@, @)))", "picky(@)"],
    &["next(key, #, @)", "two(key, #, @, @)[1]", "next(key, #, sin(@)) > sin(next(key, -#, @))"],
    &[
        "swap(next(key, #, @), next(key, -#, @))",
        "dot([@, next(key, #, @)], [next(key, -#, @), @])",
    ],
    &[
        "late(next(key, #, @), next(key, -#, @), @)",
        "either(next(key, #, @), two(key, -#, @, @)[0], @)",
        "crossed(next(key, #, @), next(key, -#, @), @)",
    ],
    &[
        "{ s = @; for n in range(2*@) { s = s*0.5 + @/(n + @) }; s }",
        "{ s = @; for n in range(3*?) { s += sin(n*?)*@ }; s }",
        "{ u = @; v = @; n = 0; while n < 9 and u < @ { u, v = v + 0.5, u + exp(v); n += 1 }; u + n }",
        "{ u = @; v = @; for n in range(@) { u, v = v, u }; u - 2*v }",
        "if($ > 0.01 and $ < 99, { u = $; while u < 5 { u *= 2 }; u }, @)",
        "{ u = @; while u > 2.47 and u < 2.5 { u *= 1.000001 }; u }",
        "{ s = @; for n in range(@ + 2) { if s > @ { break }; if n == 1 { continue }; s += log(n + @) }; s }",
        "{ s = @; for n in range(? + 2) { for o in range(n + @) { s = min(s, @) + o } }; s }",
        "{ for n in range(@ + 1) { if n > @ { return n*@ }; if @ > 1 { return @ } }; @ }",
        "{ s = @; for n in range(@ + 1) { s += require(s < 2.4, @, 'r#') }; s }",
        "{ s = @; while require(s != 1, s, 'r#') < 1.5 and s > -9 { s += 1 }; s }",
        "{ s = @; for n in range(@) { if s < @ { s += grid(s, n) } else { s = twice(s) } }; s }",
        "if(@ > 0, @*sum([n*? for n in range(twice(?))]), @)",
        "{ s = @; for n in range(@) { if @ > 0 { s += n*twice(@) } }; s }",
    ],
    &[
        "q[floor(2*@ + 0*y)]",
        "m[floor(@ + 0*a), floor(@ + 0*x)] + size(m)",
        "q[1]*@",
        "sum([r[0]*@ - r[1] for r in m])",
    ],
    &["diff(@, x)", "diff(@*@, z)", "diff(@/@, a)"],
];

pub struct Formula {
    pub source: String,
    pub has_derivative: bool,
}

#[derive(Clone)]
struct Term {
    name: String,
    is_used: bool,
    /// How deep derivatives nest in it; `None` if it calls a function that has none.
    order: Option<u8>,
}

impl Formula {
    /// Without `has_library`, it calls neither the host nor the library's scalar code.
    pub fn draw(rng: &mut Rng, most_outputs: usize, has_library: bool) -> Self {
        let rarity = rng.u8(2..7);
        let chosen = FEATURES.iter().copied().filter(|_| rng.u8(..rarity) == 0);
        let kinds: Vec<&[&str]> = chosen.chain([ARITHMETIC]).collect();
        let (mut terms, mut source) = (Vec::<Term>::new(), format!("key = {KEY}\n{FUNCTIONS}"));
        // Work on a few variables lies on fewer axes, or on none.
        let pool = [INPUTS, PARAMS].concat();
        for number in 1..=*rng.choice(&[2, 4, 8, 20]).unwrap() {
            let pattern = loop {
                let kind = *rng.choice(&kinds).unwrap();
                let pattern = *rng.choice(kind).unwrap();
                let calls = ["key", "twice", "pair", "picky", "gamma"];
                if has_library || !calls.iter().any(|name| pattern.contains(name)) {
                    break pattern;
                }
            };
            let is_derivative = pattern.starts_with("diff");
            let variables = [(); 2].map(|()| *rng.choice(&pool).unwrap());
            let mut order = (!pattern.contains("key") && !pattern.contains("picky")).then_some(0);
            let mut operand = |rng: &mut Rng| {
                let suits = |term: &&mut Term| !is_derivative || term.order == Some(0);
                let wants_unused = rng.bool();
                let suits = |term: &&mut Term| suits(term) && !(wants_unused && term.is_used);
                let mut candidates: Vec<_> = terms.iter_mut().filter(suits).collect();
                match rng.u8(..16) {
                    0 => rng.choice(CONSTANTS).unwrap().to_string(),
                    1..8 if !candidates.is_empty() => {
                        let term = candidates.swap_remove(rng.usize(..candidates.len()));
                        term.is_used = true;
                        order = order.zip(term.order).map(|(a, b)| a.max(b));
                        term.name.clone()
                    }
                    8..12 => rng.choice(&pool).unwrap().to_string(),
                    _ => rng.choice(variables).unwrap().to_string(),
                }
            };
            let (mut text, mut repeated) = (String::new(), None);
            for letter in pattern.chars() {
                match letter {
                    '@' => text += &operand(rng),
                    '$' => text += repeated.get_or_insert_with(|| operand(rng)),
                    '?' => text += rng.choice(PARAMS).unwrap(),
                    '#' => text += &number.to_string(),
                    _ => text.push(letter),
                }
            }
            writeln!(source, "t{number} = {text}").unwrap();
            let order = order.map(|order| order + u8::from(is_derivative));
            terms.push(Term { name: format!("t{number}"), is_used: false, order });
        }
        let is_output = |term: &&Term| !term.is_used || rng.u8(..4) == 0;
        let names: Vec<&str> = terms.iter().filter(is_output).map(|term| &*term.name).collect();
        let most = most_outputs.min(*rng.choice(&[4, 20]).unwrap());
        for sum in names.chunks(names.len().div_ceil(most)) {
            writeln!(source, "{};", sum.join(" + ")).unwrap();
        }
        Self { has_derivative: source.contains("diff("), source }
    }
}

/// What tells a point from the others, as the formulas compute it.
pub fn key<T: Real>(row: &[T]) -> i64 {
    (row[0].widen() + 8.0 * row[2].widen() + 64.0 * row[4].widen()) as i64
}

/// For each point, the impure calls that it made, in order.
#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<BTreeMap<i64, Vec<i64>>>>);

impl Log {
    pub fn take(&self) -> BTreeMap<i64, Vec<i64>> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

/// No result changes more than this many times as fast as an argument.
pub const STEEPEST_HOST_FUNCTION: f64 = 4.0;

pub fn options(log: &Log) -> Options {
    let function = |name, arity, result_count, compute: fn(&[f64]) -> [f64; 2]| {
        let mut function = HostFunction::new(name, arity..=arity, move |arguments, results| {
            results.copy_from_slice(&compute(arguments)[..results.len()]);
            true
        });
        (function.result_count, function.pure) = (result_count, true);
        function
    };
    let constant = |partials: &'static [f64]| {
        move |_: &[f64], results: &mut [f64]| {
            results.copy_from_slice(partials);
            true
        }
    };
    let logged = |name, arity, result_count| {
        let log = log.clone();
        let mut function = HostFunction::new(name, arity..=arity, move |arguments, results| {
            log.0.lock().unwrap().entry(arguments[0] as i64).or_default().push(arguments[1] as i64);
            for (result, argument) in results.iter_mut().zip(&arguments[2..]) {
                *result = 0.5 * argument + 0.125 * arguments[1];
            }
            true
        });
        function.result_count = result_count;
        function
    };
    let pair = function("pair", 2, 2, |x| [x[0] + x[1], x[0] - 3.0 * x[1]]);
    let pair =
        pair.with_derivative(constant(&[1.0, 1.0, 1.0, -3.0])).with_array_form(|x, results| {
            for at in 0..x[0].len() {
                (results[0][at], results[1][at]) = (x[0][at] + x[1][at], x[0][at] - 3.0 * x[1][at]);
            }
            true
        });
    let mut picky = HostFunction::new("picky", 1..=1, |arguments, results| {
        results[0] = arguments[0];
        !(2.4..2.5).contains(&arguments[0])
    });
    picky.pure = true;
    let twice = function("twice", 1, 1, |x| [2.0 * x[0]; 2]).with_derivative(constant(&[2.0]));

    let mut options = Options { max_iterations: MAX_TURNS, ..Options::default() };
    for function in [twice, pair, picky, logged("next", 3, 1), logged("two", 4, 2)] {
        options.functions.add(function).unwrap();
    }
    let (knots, values) = ([&[-1.0, 0.5, 2.0][..], &[0.0, 1.0]], [0.1, 2.0, 3.0, 5.0, -1.0, 0.7]);
    options
        .set_table("grid", &knots, &values, Interpolation::Linear, Outside::Extrapolate)
        .unwrap();
    options
}
