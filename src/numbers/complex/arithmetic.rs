//! Complex arithmetic as real nodes. A part that is known to be absent costs nothing, and makes no
//! NaN of an infinity.

use super::super::plan::Formulas;
use crate::error::{Error, Result, Span};
use crate::program::Operator::{self, *};
use crate::program::{GraphBuilder, NodeId, Op, Sources};

/// Smith's division. Halving keeps the sums finite, and a zero or infinite divisor has no ratio.
const DIVIDE: &str = "flat = abs(u) >= abs(v); large = if(flat, u, v); small = if(flat, v, u)
    h = if(abs(large) > 0.5, 0.5, if(abs(large) < 2^-100, 2^60, 1))
    r = ifnan(small/large, 1); d = h*large + copysign(h*small*r, large)
    a = h*if(flat, x, y); b = h*if(flat, y, x); across = (b - a*r)/d
    (a + b*r)/d; if(flat, across, -across)";

/// At least one part is present.
#[derive(Clone, Copy)]
pub(super) struct Complex {
    pub re: Option<NodeId>,
    pub im: Option<NodeId>,
}

impl Complex {
    pub fn real(node: NodeId) -> Self {
        Self { re: Some(node), im: None }
    }

    pub fn is_real(self) -> bool {
        self.im.is_none()
    }

    pub fn map(self, mut change: impl FnMut(NodeId) -> NodeId) -> Self {
        Self { re: self.re.map(&mut change), im: self.im.map(change) }
    }
}

pub(super) struct Emitter {
    pub builder: GraphBuilder,
    /// The place that new nodes get.
    pub span: Span,
    formulas: Formulas,
    /// The first error, which waits for [`Emitter::check`] so that arithmetic reads as such.
    error: Option<Error>,
}

impl Emitter {
    pub fn new(sources: Sources, max_operations: usize) -> Self {
        let builder = GraphBuilder::new(sources, max_operations);
        Self { builder, span: Span::NOWHERE, formulas: Formulas::default(), error: None }
    }

    pub fn check(&mut self) -> Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    pub fn push(&mut self, op: Op, operands: &[NodeId]) -> NodeId {
        if self.error.is_some() {
            return NodeId(0);
        }
        self.builder.push(op, operands, self.span).unwrap_or_else(|error| {
            self.error = Some(error);
            NodeId(0)
        })
    }

    pub fn number(&mut self, value: f64) -> NodeId {
        self.push(Op::Number(value), &[])
    }

    pub fn apply(&mut self, operator: Operator, operands: &[NodeId]) -> NodeId {
        self.push(Op::Operator(operator), operands)
    }

    pub fn variable(&mut self, op: fn(u32) -> Op, index: u32) -> Complex {
        let [re, im] = [0, 1].map(|part| Some(self.push(op(2 * index + part), &[])));
        Complex { re, im }
    }

    /// Both parts, with +0 for one that is absent.
    pub fn parts(&mut self, z: Complex) -> [NodeId; 2] {
        [z.re, z.im].map(|part| part.unwrap_or_else(|| self.number(0.0)))
    }

    /// The outputs of a formula over `x + iy`, `u + iv` and `p + iq`. A lone output is real.
    pub fn formula(&mut self, text: &'static str, arguments: &[Complex]) -> Complex {
        let graph = self.formulas.get(text, "x, y, u, v, p, q").expect("the formula is ours");
        let parts: Vec<_> = arguments.iter().flat_map(|&argument| self.parts(argument)).collect();
        let mut copies: Vec<NodeId> = Vec::with_capacity(graph.nodes().len());
        for node in graph.nodes() {
            let operands: Vec<_> =
                graph.operands(node).iter().map(|it| copies[it.index()]).collect();
            copies.push(match node.op {
                Op::Input(index) => parts[index as usize],
                _ => self.push(node.op.clone(), &operands),
            });
        }
        let [re, im] = [0, 1].map(|at| graph.outputs.get(at).map(|it| copies[it.node.index()]));
        Complex { re, im }
    }

    /// Combines the real parts, and the imaginary parts, where either number has one.
    pub fn each_part(
        &mut self,
        a: Complex,
        b: Complex,
        mut combine: impl FnMut(&mut Self, NodeId, NodeId) -> NodeId,
    ) -> Complex {
        let [re, im] = [(a.re, b.re), (a.im, b.im)].map(|(re, im)| {
            let [first, second] = re.or(im).map(|_| self.parts(Complex { re, im }))?;
            Some(combine(self, first, second))
        });
        Complex { re, im }
    }

    pub fn compare(&mut self, equal: bool, a: Complex, b: Complex) -> NodeId {
        let (relation, join) = if equal { (Equal, And) } else { (NotEqual, Or) };
        let verdicts = self.each_part(a, b, |emit, a, b| emit.apply(relation, &[a, b]));
        self.either(join, verdicts.re, verdicts.im).expect("a part is present")
    }

    pub fn truth(&mut self, z: Complex) -> NodeId {
        self.either(Or, z.re, z.im).expect("a part is present")
    }

    /// `a` with `b`, or the one that is present.
    fn either(
        &mut self,
        operator: Operator,
        a: Option<NodeId>,
        b: Option<NodeId>,
    ) -> Option<NodeId> {
        match (a, b) {
            (Some(a), Some(b)) => Some(self.apply(operator, &[a, b])),
            (None, Some(b)) if operator == Sub => Some(self.apply(Neg, &[b])),
            _ => a.or(b),
        }
    }

    pub fn add(&mut self, a: Complex, b: Complex) -> Complex {
        Complex { re: self.either(Add, a.re, b.re), im: self.either(Add, a.im, b.im) }
    }

    pub fn subtract(&mut self, a: Complex, b: Complex) -> Complex {
        Complex { re: self.either(Sub, a.re, b.re), im: self.either(Sub, a.im, b.im) }
    }

    pub fn negate(&mut self, z: Complex) -> Complex {
        z.map(|part| self.apply(Neg, &[part]))
    }

    pub fn times_i(&mut self, z: Complex) -> Complex {
        Complex { re: self.either(Sub, None, z.im), im: z.re }
    }

    pub fn over_i(&mut self, z: Complex) -> Complex {
        Complex { re: z.im, im: self.either(Sub, None, z.re) }
    }

    pub fn multiply(&mut self, a: Complex, b: Complex) -> Complex {
        let [real, imaginary, first, second] =
            [(a.re, b.re), (a.im, b.im), (a.re, b.im), (a.im, b.re)]
                .map(|(a, b)| Some(self.apply(Mul, &[a?, b?])));
        Complex { re: self.either(Sub, real, imaginary), im: self.either(Add, first, second) }
    }

    pub fn divide(&mut self, a: Complex, b: Complex) -> Complex {
        let (Some(divisor), None) = (b.re.or(b.im), b.re.and(b.im)) else {
            return self.formula(DIVIDE, &[a, b]);
        };
        let quotient = a.map(|part| self.apply(Div, &[part, divisor]));
        if b.is_real() { quotient } else { self.over_i(quotient) }
    }
}
