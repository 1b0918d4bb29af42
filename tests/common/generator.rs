//! Random programs, with an evaluator of their own that shares nothing with the library's lowering.

use std::collections::HashMap;
use std::fmt::Write;

use fastrand::Rng;
use hotexpr::Program;

use super::Number;

const CONSTANTS: &[f64] = &[0.0, -0.0, 1.0, -1.0, 2.0, 0.5, -3.0, 0.25, 1.75, 8.0, 100.0];
const SPECIAL: &[f64] =
    &[0.0, -0.0, 1.0, -1.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e30, -800.0, 1e-40, 3e9];

const ARITHMETIC: &[&str] = &["@ + @", "@ - @", "@ * @", "@ / @", "-@", "@^2", "fma(@, @, @)"];
const SHAPING: &[&str] =
    &["min(@, @)", "max(@, @)", "abs(@)", "sqrt(@)", "floor(@)", "ceil(@)", "trunc(@)", "rint(@)"];
const LOGIC: &[&str] =
    &["@ < @", "@ <= @", "@ > @", "@ >= @", "@ == @", "@ != @", "@ and @", "@ or @", "!@"];
const CHOICE: &[&str] = &["if(@, @, @)", "if(@ < @, @, @)"];
const MATH: &[&str] = &[
    "exp(@)",
    "exp(@)",
    "log(@)",
    "sin(@)",
    "cos(@)",
    "tan(@)",
    "tanh(@)",
    "atan2(@, @)",
    "fmod(@, @)",
    "gamma(@)",
    "pow(@, @)",
    "@^1.75",
];

/// `tick(x, n)` is a host function with an effect, and `twice(x)` a pure one. `#` is the term's index.
pub const EFFECTS: &[&str] = &[
    "tick(@, #)",
    "tick(@, #)",
    "twice(@)",
    "require(@ != 1, @, \"#\")",
    "choose(floor(@), [2, 0, 1])",
];

enum Term {
    Variable(usize),
    Constant(f64),
    Operation(&'static str, Vec<usize>),
}

pub struct Formula {
    terms: Vec<Term>,
    outputs: Vec<usize>,
    pub input_count: usize,
    pub param_count: usize,
}

pub fn value<T: Number>(rng: &mut Rng, special_share: f64) -> T {
    T::of(if rng.f64() < special_share {
        *rng.choice(SPECIAL).unwrap()
    } else {
        4.0 * rng.f64() - 1.5
    })
}

impl Formula {
    pub fn new(rng: &mut Rng) -> Self {
        Self::with(rng, &[])
    }

    /// With some more kinds of operation.
    pub fn with(rng: &mut Rng, more: &[&'static [&'static str]]) -> Self {
        let (input_count, param_count) = (*rng.choice(&[1, 2, 3, 4, 12]).unwrap(), rng.usize(..3));
        let mut terms: Vec<Term> = (0..input_count + param_count).map(Term::Variable).collect();
        let variable_count = terms.len();
        // Each program has a flavour, so that some are mostly branches and some mostly min and max.
        let mut kinds = [&[ARITHMETIC], more].concat();
        for kind in [ARITHMETIC, SHAPING, &SHAPING[..2], LOGIC, CHOICE, MATH] {
            kinds.extend(std::iter::repeat_n(kind, rng.usize(..3)));
        }
        // Operands from far back keep more values live than there are registers.
        let reach = *rng.choice(&[3, 10, 200]).unwrap();
        let mut recent: Vec<usize> = (0..variable_count).collect();
        for _ in 0..*rng.choice(&[3, 10, 40, 250]).unwrap() {
            let kind = *rng.choice(&kinds).unwrap();
            let pattern = *rng.choice(kind).unwrap();
            // The first operand is never constant, since float folds constants in double.
            let mut operand = |position| match rng.u8(..8) {
                0 => rng.usize(..variable_count),
                1 | 2 if position > 0 && pattern != "pow(@, @)" => {
                    terms.push(Term::Constant(*rng.choice(CONSTANTS).unwrap()));
                    terms.len() - 1
                }
                _ if pattern == "pow(@, @)" && position == 1 => rng.usize(..variable_count),
                _ => recent[rng.usize(recent.len().saturating_sub(reach)..recent.len())],
            };
            let operands = (0..pattern.matches('@').count()).map(&mut operand).collect();
            terms.push(Term::Operation(pattern, operands));
            recent.push(terms.len() - 1);
        }
        let mut outputs = vec![terms.len() - 1];
        outputs.extend((0..*rng.choice(&[0, 0, 2, 40]).unwrap()).map(|_| rng.usize(..terms.len())));
        Self { terms, outputs, input_count, param_count }
    }

    pub fn signature(&self) -> String {
        let names = |range: std::ops::Range<usize>| {
            range.map(|at| format!("t{at}")).collect::<Vec<_>>().join(", ")
        };
        format!(
            "{}; {}",
            names(0..self.input_count),
            names(self.input_count..self.input_count + self.param_count)
        )
    }

    pub fn source(&self) -> String {
        let mut text = String::new();
        for (at, term) in self.terms.iter().enumerate() {
            match term {
                Term::Variable(_) => {}
                Term::Constant(value) => writeln!(text, "t{at} = {value:?}").unwrap(),
                Term::Operation(pattern, operands) => writeln!(
                    text,
                    "t{at} = {}",
                    fill(pattern, operands).replace('#', &at.to_string())
                )
                .unwrap(),
            }
        }
        // A requirement that nothing uses is refused, so a branch that is never taken uses them all.
        let is_requirement = |&at: &usize| matches!(self.terms[at], Term::Operation(pattern, _) if pattern.starts_with("require"));
        (0..self.terms.len())
            .filter(is_requirement)
            .for_each(|at| write!(text, "0 ? t{at} : ").unwrap());
        self.outputs.iter().for_each(|output| writeln!(text, "t{output};").unwrap());
        text
    }
}

fn fill(pattern: &str, operands: &[usize]) -> String {
    operands
        .iter()
        .fold(pattern.to_owned(), |text, operand| text.replacen('@', &format!("t{operand}"), 1))
}

/// Evaluates lazily, as C would. Math functions come from programs of one call.
#[derive(Default)]
pub struct Reference {
    functions: HashMap<&'static str, Program>,
    values: Vec<Option<f64>>,
    /// Whether an operation made a NaN or an infinity, and so would have trapped in C.
    pub trapped: bool,
    /// The terms whose requirement broke.
    pub failed: Vec<usize>,
    /// The arguments of each `tick`.
    pub ticks: Vec<[f64; 2]>,
}

impl Reference {
    pub fn eval<T: Number>(&mut self, formula: &Formula, variables: &[T]) -> Vec<T> {
        (self.values, self.trapped) = (vec![None; formula.terms.len()], false);
        (self.failed, self.ticks) = (Vec::new(), Vec::new());
        formula.outputs.iter().map(|&output| T::of(self.term(formula, variables, output))).collect()
    }

    fn term<T: Number>(&mut self, formula: &Formula, variables: &[T], at: usize) -> f64 {
        if let Some(value) = self.values[at] {
            return value;
        }
        let value = match &formula.terms[at] {
            Term::Variable(index) => variables[*index].into(),
            Term::Constant(value) => *value,
            Term::Operation(pattern, operands) => {
                let mut operand =
                    |position: usize| self.term(formula, variables, operands[position]);
                match *pattern {
                    "tick(@, #)" => {
                        let argument = operand(0);
                        self.ticks.push([argument, at as f64]);
                        argument + 1.0
                    }
                    "require(@ != 1, @, \"#\")" if operand(0) != 1.0 => operand(1),
                    "require(@ != 1, @, \"#\")" => {
                        self.failed.push(at);
                        f64::NAN
                    }
                    "@ and @" => f64::from(operand(0) != 0.0 && operand(1) != 0.0),
                    "@ or @" => f64::from(operand(0) != 0.0 || operand(1) != 0.0),
                    "if(@, @, @)" => {
                        if operand(0) != 0.0 {
                            operand(1)
                        } else {
                            operand(2)
                        }
                    }
                    "if(@ < @, @, @)" => {
                        if operand(0) < operand(1) {
                            operand(2)
                        } else {
                            operand(3)
                        }
                    }
                    _ => {
                        let values: Vec<f64> = (0..operands.len()).map(operand).collect();
                        // Rounding a double result again is exact for these operations.
                        let value: f64 = T::of(self.strict::<T>(pattern, &values)).into();
                        self.trapped |= value.is_nan()
                            && (pattern.starts_with("fma") || !values.iter().any(|v| v.is_nan()));
                        self.trapped |= value.is_infinite() && values.iter().all(|v| v.is_finite());
                        value
                    }
                }
            }
        };
        self.values[at] = Some(value);
        value
    }

    fn strict<T: Number>(&mut self, pattern: &'static str, values: &[f64]) -> f64 {
        let (a, b, c) = (values[0], values[1 % values.len()], values[2 % values.len()]);
        match pattern {
            "@ + @" => a + b,
            "@ - @" => a - b,
            "@ * @" | "@^2" => a * b,
            "@ / @" => a / b,
            "-@" => -a,
            "twice(@)" => 2.0 * a,
            "choose(floor(@), [2, 0, 1])" => {
                if (0.0..3.0).contains(&a) {
                    [2.0, 0.0, 1.0][a as usize]
                } else {
                    f64::NAN
                }
            }
            "fma(@, @, @)" if size_of::<T>() == 4 => (a as f32).mul_add(b as f32, c as f32).into(),
            "fma(@, @, @)" => a.mul_add(b, c),
            "min(@, @)" => {
                if b < a || b.is_nan() {
                    b
                } else {
                    a
                }
            }
            "max(@, @)" => {
                if b > a || b.is_nan() {
                    b
                } else {
                    a
                }
            }
            "abs(@)" => a.abs(),
            "sqrt(@)" => a.sqrt(),
            "floor(@)" => a.floor(),
            "ceil(@)" => a.ceil(),
            "trunc(@)" => a.trunc(),
            "rint(@)" => a.round_ties_even(),
            "@ < @" => f64::from(a < b),
            "@ <= @" => f64::from(a <= b),
            "@ > @" => f64::from(a > b),
            "@ >= @" => f64::from(a >= b),
            "@ == @" => f64::from(a == b),
            "@ != @" => f64::from(a != b),
            "!@" => f64::from(a == 0.0),
            _ => {
                let compile = || Program::compile(&fill(pattern, &[0, 1]), Some("t0, t1")).unwrap();
                let mut result = [T::default()];
                self.functions
                    .entry(pattern)
                    .or_insert_with(compile)
                    .eval(&[T::of(a), T::of(b)], &[], &mut result)
                    .unwrap();
                result[0].into()
            }
        }
    }
}
