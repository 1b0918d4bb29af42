//! A plain, lazy walk of a program's graph. It shares only the math kernels with the engines.
//!
//! Most values must have the engines' very bits. Where the language leaves the rounding open, under
//! `fast_math` for one, a value carries a bound on its error instead.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;

use super::programs::{ENTRIES, MAX_TURNS, STEEPEST_HOST_FUNCTION};
use crate::front::resolve::resolve;
use crate::graph::builtins::Body;
use crate::graph::{Constant, Graph, Op, Operator};
use crate::math::Primitive;
use crate::{Options, Real};

/// How the message of that failure starts.
pub const OUT_OF_TURNS: &str = "the loops of one point took more than";

/// What a value depends on. In float, the first two are computed in double.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Constant,
    Uniform,
    /// It varies as written, but may simplify to what does not, as `if(x, 2, 2)` does.
    Open,
    Varying,
}

struct Term {
    op: Op,
    operands: Vec<usize>,
    class: Class,
    /// The first and the last term among the impure calls that it rests on.
    calls: Option<[usize; 2]>,
    /// The beginnings of the loops that it lies in.
    loops: BTreeSet<usize>,
    /// Whether it rests on nothing but constants and parameters, even for its failures.
    is_fixed: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

impl Estimate {
    fn exact(value: f64) -> Self {
        Self { value, error: 0.0 }
    }

    pub fn admits(self, got: f64) -> bool {
        match self.error {
            0.0 => got.to_bits() == self.value.to_bits() || got.is_nan() && self.value.is_nan(),
            error => (got - self.value).abs() <= error,
        }
    }
}

pub struct Expected {
    pub outputs: Vec<Estimate>,
    /// The messages of which the point must fail with one; empty if it must not fail.
    pub failures: Vec<String>,
    /// The place in the text of each impure call, in the order that the oracle made them.
    pub places: Vec<usize>,
    /// Whether a loop may have been left early, because the point had failed.
    pub is_cut_short: bool,
}

pub struct Oracle<T> {
    /// The graph, with the built-in formulas written out.
    terms: Vec<Term>,
    outputs: Vec<usize>,
    /// Whether a call may have to wait for a later one, which decides whether it runs.
    pub order_is_open: bool,
    /// Whether a loop uses an impure call. That is made before the loop, whatever its turns need.
    pub calls_ahead: bool,
    fast_math: bool,
    /// By the beginning of each loop, the class of the outermost loop around it.
    loop_classes: BTreeMap<usize, Class>,
    precision: PhantomData<T>,
}

impl<T: Real> Oracle<T> {
    pub fn new(graph: &Graph, fast_math: bool) -> Self {
        let mut oracle = Self {
            terms: Vec::new(),
            outputs: Vec::new(),
            order_is_open: false,
            calls_ahead: false,
            fast_math,
            loop_classes: BTreeMap::new(),
            precision: PhantomData,
        };
        // A whole nest of loops has one precision, which only its end tells.
        oracle.add_graph(graph, None);
        for end in std::mem::take(&mut oracle.terms).iter().rev() {
            if let Op::Repeat(_) = end.op {
                let own = if end.class == Class::Uniform && !end.is_fixed {
                    Class::Open
                } else {
                    end.class
                };
                let class = end.loops.first().and_then(|outer| oracle.loop_classes.get(outer));
                oracle.loop_classes.insert(end.operands[0], *class.unwrap_or(&own));
            }
        }
        oracle.outputs = oracle.add_graph(graph, None);
        oracle
    }

    fn add_graph(&mut self, graph: &Graph, arguments: Option<&[usize]>) -> Vec<usize> {
        let mut terms: Vec<usize> = Vec::new();
        for node in graph.nodes() {
            let operands: Vec<_> =
                graph.operands(node).iter().map(|id| terms[id.index()]).collect();
            terms.push(match (&node.op, arguments) {
                (&Op::Input(index), Some(arguments)) => arguments[index as usize],
                (Op::Call(builtin), _) if let Body::Formula(text) = builtin.body => {
                    let formula = resolve(text, Some(builtin.params), &Options::default()).unwrap();
                    let value = self.add_graph(&formula, Some(&operands))[0];
                    // A function computes its arguments first, and in order.
                    let strict = operands.iter().rev().filter(|_| !builtin.is_lazy);
                    strict.fold(value, |value, &operand| self.add(Op::After, vec![operand, value]))
                }
                (op, _) => self.add(op.clone(), operands),
            });
        }
        graph.outputs.iter().map(|output| terms[output.node.index()]).collect()
    }

    fn add(&mut self, op: Op, operands: Vec<usize>) -> usize {
        use Class::*;
        let classes: Vec<Class> = operands.iter().map(|&at| self.terms[at].class).collect();
        let widest = classes.iter().copied().max().unwrap_or(Constant);
        let may_be_constant = |at: usize| matches!(classes[at], Constant | Open);
        let may_simplify = match op {
            Op::Operator(Operator::If) if may_be_constant(0) => {
                classes[1].min(classes[2]) < Varying
            }
            Op::Operator(Operator::If) => classes[1].max(classes[2]) < Varying,
            Op::Require(_) => may_be_constant(0) || classes[1] < Varying,
            Op::Operator(Operator::And | Operator::Or) => may_be_constant(0) || may_be_constant(1),
            Op::Operator(Operator::Pow) => classes[1] == Open,
            _ => false,
        };
        let is_zero = |at: usize| self.constant(operands[at]) == Some(0.0);
        let class = match &op {
            Op::Input(_) => Varying,
            Op::Param(_) => Uniform,
            Op::After => classes[1],
            Op::Length(..) | Op::Entry(_) => Varying,
            Op::Loop => *self.loop_classes.get(&self.terms.len()).unwrap_or(&widest.max(Uniform)),
            Op::Host(function, _) if !function.pure => Varying,
            // It stays with the points if a condition on them decides whether it runs.
            Op::Host(..) => widest.max(Open),
            Op::Operator(Operator::Pow) if is_zero(1) => Constant,
            _ if may_simplify && widest > Constant => Open,
            _ => widest,
        };
        let is_impure = matches!(&op, Op::Host(function, _) if !function.pure);
        let inherited = operands.iter().map(|&operand| self.terms[operand].calls);
        let own = is_impure.then_some([self.terms.len(); 2]);
        let calls = inherited
            .clone()
            .chain([own])
            .flatten()
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        if matches!(op, Op::Operator(Operator::If | Operator::And | Operator::Or) | Op::Require(_))
            && let Some([_, decisive]) = self.terms[operands[0]].calls
        {
            self.order_is_open |= inherited.skip(1).flatten().any(|side| side[0] < decisive);
        }
        let mut loops: BTreeSet<_> =
            operands.iter().flat_map(|&at| self.terms[at].loops.clone()).collect();
        match op {
            Op::Loop => drop(loops.insert(self.terms.len())),
            Op::Repeat(_) => drop(loops.remove(&operands[0])),
            _ => {}
        }
        self.calls_ahead |= matches!(op, Op::Repeat(_)) && calls.is_some();
        let is_fixed = class < Open && operands.iter().all(|&at| self.terms[at].is_fixed);
        self.terms.push(Term { op, operands, class, calls, loops, is_fixed });
        self.terms.len() - 1
    }

    fn constant(&self, term: usize) -> Option<f64> {
        let walk = || Walk::new(self, [&[], &[]], true).term(term);
        (self.terms[term].class == Class::Constant).then(walk).flatten().map(|it| it.value)
    }

    /// `None` where rounding that is left open may decide a branch, or otherwise matter much.
    pub fn eval(&self, inputs: &[T], params: &[T]) -> Option<Expected> {
        let mut walk = Walk::new(self, [inputs, params], false);
        let outputs = self.outputs.iter().map(|&output| rounded::<T>(walk.term(output)?));
        let mut outputs: Vec<Estimate> = outputs.collect::<Option<_>>()?;
        if !walk.failures.is_empty() {
            outputs.fill(Estimate::exact(f64::NAN));
        }
        // Which loops share a budget, and which are left out, depends on what simplifies.
        let is_out = walk.failures.iter().any(|failure| failure == OUT_OF_TURNS);
        let is_cut_short = walk.has_looped && !walk.failures.is_empty();
        let expected =
            Expected { outputs, failures: walk.failures, places: walk.places, is_cut_short };
        (is_out || walk.turns <= MAX_TURNS).then_some(expected)
    }
}

fn rounded<T: Real>(estimate: Estimate) -> Option<Estimate> {
    let value = T::narrow(estimate.value).widen();
    match estimate.error {
        0.0 => Some(Estimate::exact(value)),
        error => value.is_finite().then(|| Estimate { value, error: error + slack::<T>(&[value]) }),
    }
}

/// A few roundings of numbers of these sizes. It is never 0, since the sign of a zero may be lost.
fn slack<T: Real>(numbers: &[f64]) -> f64 {
    let epsilon = if size_of::<T>() == 4 { f32::EPSILON.into() } else { f64::EPSILON };
    16.0 * epsilon * numbers.iter().map(|number| number.abs()).sum::<f64>() + 1e-30
}

struct Walk<'a, T> {
    oracle: &'a Oracle<T>,
    variables: [&'a [T]; 2],
    /// Whether to pass over what matters only for its effects.
    wants_constant: bool,
    /// The value of each term that has run; for a host call, its results.
    values: Vec<Option<Vec<Estimate>>>,
    failures: Vec<String>,
    places: Vec<usize>,
    turns: u64,
    has_looped: bool,
}

impl<'a, T: Real> Walk<'a, T> {
    fn new(oracle: &'a Oracle<T>, variables: [&'a [T]; 2], wants_constant: bool) -> Self {
        let (values, failures, places) = (vec![None; oracle.terms.len()], Vec::new(), Vec::new());
        Self {
            oracle,
            variables,
            wants_constant,
            values,
            failures,
            places,
            turns: 0,
            has_looped: false,
        }
    }

    fn term(&mut self, at: usize) -> Option<Estimate> {
        if self.values[at].is_none() {
            self.values[at] = Some(self.compute(at)?);
        }
        Some(self.values[at].as_ref()?[0])
    }

    /// The operand of a term of this class.
    fn operand(&mut self, at: usize, class: Class) -> Option<Estimate> {
        let estimate = self.term(at)?;
        let is_kept =
            T::narrow(estimate.value).widen() == estimate.value || estimate.value.is_nan();
        match class {
            _ if is_kept => Some(estimate),
            Class::Varying => rounded::<T>(estimate),
            Class::Open => rounded::<T>(Estimate { error: estimate.error + 1e-30, ..estimate }),
            _ => Some(estimate),
        }
    }

    fn holds(&mut self, at: usize) -> Option<bool> {
        let Estimate { value, error } = self.term(at)?;
        (error == 0.0 || value.abs() > error).then_some(value != 0.0)
    }

    fn compute(&mut self, at: usize) -> Option<Vec<Estimate>> {
        let Term { op, operands, class, .. } = &self.oracle.terms[at];
        let estimate = match op {
            Op::Input(index) => Estimate::exact(self.variables[0][*index as usize].widen()),
            Op::Param(index) => Estimate::exact(self.variables[1][*index as usize].widen()),
            Op::Number(number) => Estimate::exact(*number),
            Op::Constant(constant) => Estimate::exact(constant.value()),
            Op::Operator(Operator::If) => {
                let holds = self.holds(operands[0])?;
                self.operand(operands[if holds { 1 } else { 2 }], *class)?
            }
            Op::Operator(logic @ (Operator::And | Operator::Or)) => {
                let first = self.holds(operands[0])?;
                if first == (*logic == Operator::Or) {
                    Estimate::exact(first.into())
                } else {
                    Estimate::exact(self.holds(operands[1])?.into())
                }
            }
            Op::Require(message) => {
                let holds = self.holds(operands[0])?;
                if holds {
                    self.operand(operands[1], *class)?
                } else {
                    self.failures.push(format!("requirement failed: {message}"));
                    Estimate::exact(f64::NAN)
                }
            }
            Op::After | Op::Operator(Operator::Pow)
                if *class == Class::Constant && self.is_idle(at) =>
            {
                if !self.wants_constant {
                    self.term(operands[0])?;
                }
                let second = self.term(operands[1])?;
                if matches!(op, Op::After) { second } else { Estimate::exact(1.0) }
            }
            Op::After => self.term(operands[0]).and_then(|_| self.term(operands[1]))?,
            Op::Host(..) => return self.call_host(at),
            Op::Repeat(_) => return self.repeat(at),
            Op::Length(array, axis) => {
                Estimate::exact([[6.0, 1.0], [3.0, 2.0]][array.rank() - 1][*axis as usize])
            }
            Op::Entry(array) => {
                let mut place = 0;
                for (&index, (length, stride)) in
                    operands.iter().zip([(6 / array.rank(), 1), (2, 3)])
                {
                    let index = self.operand(index, *class).filter(|it| it.error == 0.0)?;
                    place += (index.value as usize).min(length - 1) * stride;
                }
                Estimate::exact(ENTRIES[place])
            }
            Op::Result(index) | Op::Carried(index) | Op::Final(index) => {
                self.term(operands[0])?;
                self.values[operands[0]].as_ref()?[*index as usize]
            }
            _ => self.strict(at)?,
        };
        let is_ordinary = estimate.value == 0.0 || (1e-15..1e15).contains(&estimate.value.abs());
        (is_ordinary || estimate.error == 0.0 && !self.oracle.fast_math).then(|| vec![estimate])
    }

    /// Whether the value of a constant term's first operand makes no difference to it.
    fn is_idle(&self, at: usize) -> bool {
        self.oracle.terms[self.oracle.terms[at].operands[0]].class != Class::Constant
    }

    /// What the loop carries at its end, and one more number, since that may be nothing.
    fn repeat(&mut self, at: usize) -> Option<Vec<Estimate>> {
        let terms = &self.oracle.terms;
        let ([beginning, condition, next @ ..], before) = (&terms[at].operands[..], self.turns)
        else {
            unreachable!("it ends a loop")
        };
        let class = terms[*beginning].class;
        let all = |walk: &mut Self, operands: &[usize]| {
            let values = operands.iter().map(|&operand| walk.operand(operand, class));
            values.chain([Some(Estimate::exact(0.0))]).collect::<Option<Vec<_>>>()
        };
        let mut carried = all(self, &terms[*beginning].operands)?;
        self.has_looped = true;
        for own in 0.. {
            for inner in (*beginning..at).filter(|&it| terms[it].loops.contains(beginning)) {
                self.values[inner] = None;
            }
            self.values[*beginning] = Some(carried.clone());
            if !self.holds(*condition)? {
                break;
            } else if own == MAX_TURNS {
                self.failures.push(OUT_OF_TURNS.into());
                break;
            } else if self.turns - before > 4 * MAX_TURNS {
                return None;
            }
            carried = all(self, next)?;
            self.turns += 1;
        }
        Some(carried)
    }

    fn call_host(&mut self, at: usize) -> Option<Vec<Estimate>> {
        let Term { op: Op::Host(function, count), operands, class, .. } = &self.oracle.terms[at]
        else {
            unreachable!("it is a host call")
        };
        let arguments = operands.iter().map(|&operand| self.operand(operand, *class));
        let arguments: Vec<Estimate> = arguments.collect::<Option<_>>()?;
        self.places.extend((!function.pure).then_some(at));
        let error: f64 = arguments.iter().map(|argument| argument.error).sum();
        let values: Vec<f64> = arguments.iter().map(|argument| argument.value).collect();
        let mut results = vec![0.0; *count as usize];
        if function.name == "picky" && [2.4, 2.5].iter().any(|end| (values[0] - end).abs() < error)
        {
            return None;
        }
        if !function.point.call(1, &values, &mut results) {
            self.failures.push(format!("host function '{}' failed", function.name));
        }
        let error = match error == 0.0 && (*class == Class::Varying || size_of::<T>() == 8) {
            true => 0.0,
            false => STEEPEST_HOST_FUNCTION * (error + slack::<T>(&values)),
        };
        results.into_iter().map(|value| rounded::<T>(Estimate { value, error })).collect()
    }

    /// An operation that needs all its operands.
    fn strict(&mut self, at: usize) -> Option<Estimate> {
        let Oracle { terms, fast_math, .. } = self.oracle;
        let Term { op, operands, class, .. } = &terms[at];
        // A constant exponent is part of the operation, and is not rounded.
        let is_power = matches!(op, Op::Operator(Operator::Pow));
        let exponent = is_power.then(|| self.oracle.constant(operands[1])).flatten();
        let is_exp = is_power && matches!(terms[operands[0]].op, Op::Constant(Constant::E));
        let estimates = operands.iter().map(|&operand| self.operand(operand, *class));
        let estimates: Vec<Estimate> = estimates.collect::<Option<_>>()?;
        let values: Vec<f64> = estimates.iter().map(|estimate| estimate.value).collect();
        let value = match class {
            Class::Varying => apply::<T>(op, &values, exponent, is_exp),
            _ => apply::<f64>(op, &values, exponent, is_exp),
        };

        let is_comparison = matches!(op, Op::Operator(operator) if !is_arithmetic(*operator));
        let spread: f64 = estimates.iter().map(|estimate| estimate.error).sum();
        if is_comparison {
            let gap = (values[0] - values.get(1).unwrap_or(&0.0)).abs();
            return (spread == 0.0 || gap > spread).then_some(Estimate::exact(value));
        }
        let is_open = *fast_math && *class != Class::Constant
            || *class == Class::Open && (size_of::<T>() == 4 || is_power);
        if spread == 0.0 && !is_open {
            return Some(Estimate::exact(value));
        }
        let mut error =
            slack::<T>(&values) + slack::<T>(&[value]) * if is_power { 4.0 } else { 1.0 };
        if *class == Class::Open {
            // It may be computed in either precision, and those hash a subnormal float differently.
            error += (apply::<T>(op, &values, exponent, is_exp) - value).abs();
        }
        for (position, estimate) in estimates.iter().enumerate() {
            for shift in [-estimate.error, estimate.error] {
                let mut moved = values.clone();
                moved[position] += shift;
                error += 2.0 * (apply::<f64>(op, &moved, exponent, is_exp) - value).abs();
            }
        }
        (error < 1e-2 * (1e-2 + value.abs())).then_some(Estimate { value, error })
    }
}

fn is_arithmetic(operator: Operator) -> bool {
    use Operator::*;
    matches!(operator, Add | Sub | Mul | Div | Pow | Neg)
}

/// The operation in `T`. Rounding a double's sum, product, quotient or root again is exact.
fn apply<T: Real>(op: &Op, values: &[f64], exponent: Option<f64>, is_exp: bool) -> f64 {
    use crate::math::Kernel::{Exp, Pow};
    let round = |value: f64| T::narrow(value).widen();
    let (a, b) = (values[0], values[values.len().min(2) - 1]);
    let kernel =
        |kernel: crate::math::Kernel, x, y| kernel.eval(T::narrow(x), T::narrow(y)).widen();
    round(match *op {
        Op::Operator(Operator::Pow) => match exponent {
            _ if is_exp => kernel(Exp, b, b),
            Some(0.5) => a.sqrt(),
            Some(whole) if whole.fract() == 0.0 && whole.abs() <= 32.0 => {
                fn power(base: f64, count: u32, round: &impl Fn(f64) -> f64) -> f64 {
                    match count {
                        0 => 1.0,
                        _ if count % 2 == 1 => round(power(base, count - 1, round) * base),
                        _ => round(power(base, count / 2, round).powi(2)),
                    }
                }
                let product = power(a, whole.abs() as u32, &round);
                if whole < 0.0 { 1.0 / product } else { product }
            }
            _ => kernel(Pow, a, b),
        },
        Op::Operator(operator) => match operator {
            Operator::Add => a + b,
            Operator::Sub => a - b,
            Operator::Mul => a * b,
            Operator::Div => a / b,
            Operator::Neg => -a,
            Operator::Less => (a < b).into(),
            Operator::LessEqual => (a <= b).into(),
            Operator::Greater => (a > b).into(),
            Operator::GreaterEqual => (a >= b).into(),
            Operator::Equal => (a == b).into(),
            Operator::NotEqual => (a != b).into(),
            Operator::Not => (a == 0.0).into(),
            _ => unreachable!("{operator:?} is lazy"),
        },
        Op::Lookup(ref data) => data.values[(a as usize).min(data.values.len() - 1)],
        Op::Call(builtin) => match builtin.body {
            Body::Kernel(which) => kernel(which, a, b),
            Body::Primitive(Primitive::Sqrt) => a.sqrt(),
            Body::Primitive(Primitive::Abs) => a.abs(),
            Body::Primitive(Primitive::Floor) => a.floor(),
            Body::Primitive(Primitive::Ceil) => a.ceil(),
            Body::Primitive(Primitive::Trunc) => a.trunc(),
            Body::Primitive(Primitive::Rint) => a.round_ties_even(),
            Body::Primitive(Primitive::Min) => [a, b][usize::from(b < a || b.is_nan())],
            Body::Primitive(Primitive::Max) => [a, b][usize::from(b > a || b.is_nan())],
            Body::Primitive(Primitive::MulAdd) if size_of::<T>() == 4 => {
                (a as f32).mul_add(b as f32, values[2] as f32).into()
            }
            Body::Primitive(Primitive::MulAdd) => a.mul_add(b, values[2]),
            _ => unreachable!("the oracle does not know {}", builtin.name()),
        },
        _ => unreachable!("{op:?} is not strict"),
    })
}
