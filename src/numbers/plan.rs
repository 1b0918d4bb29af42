//! A graph as simple steps, for the other numbers.
//!
//! Nothing is folded away or shared, so each step keeps the node that it came from.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::interval::{self, Range};
use super::literal::Literal;
use super::loops::Loop;
use crate::base::error::{Error, Result, Span, Status};
use crate::graph::builtins::{Body, ComplexPart};
use crate::graph::{
    Data, HostArray, HostFunction, Nesting, NodeId, Op, Operator, Sources, builtin_with,
};
use crate::math::Primitive::{self, *};
use crate::math::{Kernel, Real, multiply_out};
use crate::passes::constants::evaluate;

/// What a step computes. An index is into the plan's list of such things.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PlanOp {
    Input(u32),
    Param(u32),
    Constant(u32),
    /// Arithmetic, or a comparison that gives 1 or 0.
    Primitive(Primitive),
    Kernel(Kernel),
    Square,
    /// A power by multiplications.
    Power(i32),
    IsNan,
    /// Lazy: the second operand if the first is true, else the third. With `true`, the first
    /// says whether the third is NaN.
    Branch(bool),
    /// Lazy: the second operand if the first is true, else a failure.
    Require,
    After,
    Lookup(u32),
    Host(u32),
    /// This entry among the results of all the sites.
    Result(u32),
    /// Begins this loop. It never runs.
    Loop(u32),
    /// The value at this position of the operand, a `Loop`. It never runs: its `Repeat` sets it.
    Carried(u32),
    /// Lazy: runs this loop.
    Repeat(u32),
    /// The second operand, a `Carried`, after the first, its `Repeat`.
    Final,
    /// Of this array of the host's, along an axis.
    Length(u32, u8),
    Entry(u32),
    Part(ComplexPart),
    /// What intervals may assume. Only their own plans have it.
    Bound(interval::Bound),
}

impl PlanOp {
    /// Whether its first operand says which of the others are needed.
    #[inline(always)]
    pub fn is_lazy(self) -> bool {
        matches!(self, Self::Branch(_) | Self::Require | Self::Bound(interval::Bound::Given))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PlanStep {
    pub code: PlanOp,
    /// Earlier steps. The last one fills the places that are left.
    pub operands: [u32; 3],
    pub arity: u8,
    pub node: NodeId,
    /// The value that the engines fold it to.
    pub folded: Option<f64>,
    /// If it is made of constants alone, a range that holds its value.
    pub enclosed: Option<Range<f64>>,
}

impl PlanStep {
    pub fn new(code: PlanOp, given: &[u32], node: NodeId) -> Self {
        let operands = [0, 1, 2].map(|at| given.get(at).or(given.last()).copied().unwrap_or(0));
        Self { code, operands, arity: given.len() as u8, node, folded: None, enclosed: None }
    }
}

#[derive(Clone, Debug)]
pub(super) struct CallSite {
    pub function: Arc<HostFunction>,
    pub arguments: Vec<u32>,
    pub results: std::ops::Range<usize>,
    pub span: Span,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub steps: Vec<PlanStep>,
    pub literals: Vec<Literal>,
    pub tables: Vec<Arc<Data>>,
    pub sites: Vec<CallSite>,
    pub loops: Vec<Loop>,
    /// The branches that an [`Exit`] goes around.
    pub bypassed: FxHashSet<NodeId>,
    pub arrays: Vec<Arc<HostArray>>,
    /// Those that the outputs may read, each with the first place that does.
    pub reads: Vec<(Arc<HostArray>, Span)>,
    /// What each requirement says and where, by its step.
    pub messages: FxHashMap<u32, (Arc<String>, Span)>,
    /// The step that gives each node's value.
    pub step_of: Vec<u32>,
    pub outputs: Vec<u32>,
}

impl Plan {
    /// Every operand of a step, lazy or not.
    pub fn operands(&self, step: usize) -> &[u32] {
        let step = &self.steps[step];
        match step.code {
            PlanOp::Host(site) => &self.sites[site as usize].arguments,
            PlanOp::Repeat(index) => &self.loops[index as usize].operands,
            _ => &step.operands[..step.arity.into()],
        }
    }

    /// The operands that a step always needs, and the sides that it may need.
    pub fn eager_and_lazy(&self, step: usize) -> (&[u32], &[u32]) {
        match self.steps[step].code {
            code if code.is_lazy() || code == PlanOp::Final => self.operands(step).split_at(1),
            PlanOp::Repeat(index) => self.operands(step).split_at(self.loops[index as usize].width),
            _ => (self.operands(step), &[]),
        }
    }

    /// The index of the loop that a step begins or ends.
    pub fn loop_of(&self, step: u32) -> usize {
        let (PlanOp::Loop(index) | PlanOp::Repeat(index)) = self.steps[step as usize].code else {
            unreachable!("the step is of no loop")
        };
        index as usize
    }

    /// The first and the next value of a `Carried` step.
    pub fn sources_of_carried(&self, step: usize) -> [u32; 2] {
        let PlanStep { code: PlanOp::Carried(at), operands, .. } = self.steps[step] else {
            unreachable!("the step is not carried")
        };
        let own = &self.loops[self.loop_of(operands[0])];
        [own.first(), own.next()].map(|steps| steps[at as usize])
    }

    /// Which loop each of the `live` steps lies in.
    pub fn nesting(&self, live: impl Iterator<Item = usize> + Clone) -> Nesting {
        if self.loops.is_empty() {
            return Nesting::default();
        }
        let ends = live.clone().filter_map(|step| match self.steps[step].code {
            PlanOp::Repeat(index) => Some((self.loops[index as usize].beginning(), step as u32)),
            _ => None,
        });
        let uses = live.flat_map(|step| {
            let count = if self.steps[step].code == PlanOp::Final { 1 } else { usize::MAX };
            self.operands(step).iter().take(count).map(move |&operand| (operand, step as u32))
        });
        Nesting::new(self.steps.len(), uses, &Vec::from_iter(ends))
    }

    /// Fails unless each array that the outputs may read is bound to numbers of the type `T`.
    #[inline(always)]
    pub fn check_arrays<T: Real>(&self, sources: &Sources) -> Result<()> {
        self.reads.iter().find(|read| !read.0.is_bound::<T>()).map_or(Ok(()), |(array, span)| {
            Err(sources.locate(Error::new(Status::InvalidArgument, array.unbound_message()), *span))
        })
    }

    /// The error for a step that is a call of the host or a requirement.
    #[cold]
    pub fn failure(&self, step: usize, sources: &Sources) -> Error {
        let (message, span) = if let PlanOp::Host(site) = self.steps[step].code {
            let CallSite { function, span, .. } = &self.sites[site as usize];
            (format!("host function '{}' failed", function.name), span)
        } else {
            let (message, span) = &self.messages[&(step as u32)];
            (format!("requirement failed: {message}"), span)
        };
        sources.locate(Error::new(Status::Domain, message), *span)
    }

    pub fn result_count(&self) -> usize {
        self.sites.last().map_or(0, |site| site.results.end)
    }
}

/// The name of a primitive or kernel, and the operation of a graph that computes it.
pub(super) fn operation(code: PlanOp) -> (&'static str, Op) {
    let call = |body| {
        let builtin = builtin_with(body);
        (builtin.name(), Op::Call(builtin))
    };
    let (name, operator) = match code {
        PlanOp::Primitive(Add) => ("+", Operator::Add),
        PlanOp::Primitive(Sub) => ("-", Operator::Sub),
        PlanOp::Primitive(Mul) => ("*", Operator::Mul),
        PlanOp::Primitive(Div) => ("/", Operator::Div),
        PlanOp::Primitive(Neg) => ("neg", Operator::Neg),
        PlanOp::Primitive(Less) => ("<", Operator::Less),
        PlanOp::Primitive(LessEqual) => ("<=", Operator::LessEqual),
        PlanOp::Primitive(Equal) => ("==", Operator::Equal),
        PlanOp::Primitive(NotEqual) => ("!=", Operator::NotEqual),
        PlanOp::Kernel(Kernel::Pow) => ("pow", Operator::Pow),
        PlanOp::Primitive(primitive) => return call(Body::Primitive(primitive)),
        PlanOp::Kernel(kernel) => return call(Body::Kernel(kernel)),
        _ => unreachable!("{code:?} is neither"),
    };
    (name, Op::Operator(operator))
}

/// A step of arithmetic, with the engines' bits. `None` for any other step.
#[inline(always)]
pub(super) fn compute<T: Real>(code: PlanOp, [a, b, c]: [T; 3]) -> Option<T> {
    Some(match code {
        PlanOp::Primitive(primitive) => evaluate(primitive, [a, b, c]),
        PlanOp::Kernel(kernel) => kernel.eval(a, b),
        PlanOp::Square => Mul.eval(a, a, a),
        PlanOp::IsNan => evaluate(Unordered, [a; 3]),
        PlanOp::Power(exponent) => {
            let one = T::narrow(1.0);
            let product = multiply_out(exponent.unsigned_abs(), one, a, |x, y| Mul.eval(x, y, y));
            if exponent < 0 { Div.eval(one, product, one) } else { product }
        }
        _ => return None,
    })
}
