//! Complex arithmetic as real nodes. A real operand counts as `x + 0i`, and `i` as `0 + 1i`, down to
//! the signs of the zeros that come out, since those pick the side of a branch cut. A part that is
//! known to be a zero only lends its sign, so it costs little and makes no NaN of an infinity.

use crate::base::error::{Error, Result, Span};
use crate::front::FORMULAS;
use crate::graph::Operator::{self, *};
use crate::graph::builtins::Body;
use crate::graph::{GraphBuilder, NodeId, Op, Sources, builtin_with};
use crate::math::{Kernel, Primitive};
use crate::passes::copy::copy_with;
use Component::{Any, Zero};

/// Smith's division. Halving keeps the sums finite, and a zero or infinite divisor has no ratio.
const DIVIDE: &str = "flat = abs(u) >= abs(v); large = if(flat, u, v); small = if(flat, v, u)
    h = if(abs(large) > 0.5, 0.5, if(abs(large) < 2^-100, 2^60, 1))
    r = ifnan(small/large, 1); d = h*large + copysign(h*small*r, large)
    a = h*if(flat, x, y); b = h*if(flat, y, x); t = a*r
    (a + b*r)/d; if(flat, b - t, t - b)/d";

/// A real or imaginary part.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    Any(NodeId),
    /// A zero with the sign of this node, or else +0.
    Zero(Option<NodeId>),
}

pub(super) const PLUS_ZERO: Component = Zero(None);

impl Component {
    /// The same, for a use that cannot tell the two zeros apart.
    pub fn unsigned(self) -> Self {
        if let Any(_) = self { self } else { PLUS_ZERO }
    }

    fn sign(self) -> Option<NodeId> {
        match self {
            Any(node) => Some(node),
            Zero(sign) => sign,
        }
    }

    fn map(self, change: impl FnOnce(NodeId) -> NodeId) -> Self {
        match self {
            Any(node) => Any(change(node)),
            Zero(sign) => Zero(sign.map(change)),
        }
    }
}

/// At most one part is a known zero.
#[derive(Clone, Copy)]
pub(super) struct Complex {
    pub re: Component,
    pub im: Component,
}

impl Complex {
    /// What is known to be real has +0 as its imaginary part, however it came about.
    fn new(re: Component, im: Component) -> Self {
        Self { re, im: im.unsigned() }
    }

    pub fn real(node: NodeId) -> Self {
        Self { re: Any(node), im: PLUS_ZERO }
    }

    pub fn of_parts([re, im]: [NodeId; 2]) -> Self {
        Self { re: Any(re), im: Any(im) }
    }

    pub fn is_real(self) -> bool {
        self.im == PLUS_ZERO
    }

    pub fn nonzero_parts(self) -> impl Iterator<Item = NodeId> {
        [self.re, self.im].into_iter().filter_map(|part| part.unsigned().sign())
    }

    pub fn map(self, mut change: impl FnMut(NodeId) -> NodeId) -> Self {
        Self { re: self.re.map(&mut change), im: self.im.map(change) }
    }
}

pub(super) struct ComplexEmitter {
    pub builder: GraphBuilder,
    /// The place that new nodes get.
    pub span: Span,
    /// The first error, which waits for [`ComplexEmitter::check`] so that arithmetic reads as such.
    error: Option<Error>,
}

impl ComplexEmitter {
    pub fn new(sources: Sources, max_operations: usize) -> Self {
        let builder = GraphBuilder::new(sources, max_operations);
        Self { builder, span: Span::NOWHERE, error: None }
    }

    /// One that makes no nodes, to find out which parts are zeros.
    pub fn mute() -> Self {
        Self { error: Some(Error::too_many(0, "operations")), ..Self::new(Sources::default(), 0) }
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

    pub fn call(&mut self, body: Body, operands: &[NodeId]) -> NodeId {
        self.push(Op::Call(builtin_with(body)), operands)
    }

    pub fn variable(&mut self, op: fn(u32) -> Op, index: u32) -> Complex {
        Complex::of_parts([0, 1].map(|part| self.push(op(2 * index + part), &[])))
    }

    pub fn parts(&mut self, z: Complex) -> [NodeId; 2] {
        [z.re, z.im].map(|part| self.node(part))
    }

    /// The outputs of a formula over `x + iy`, `u + iv` and `p + iq`. A lone output is real.
    pub fn formula(&mut self, text: &'static str, arguments: &[Complex]) -> Complex {
        let graph = FORMULAS.get(text, "x, y, u, v, p, q");
        let parts: Vec<_> = arguments.iter().flat_map(|&argument| self.parts(argument)).collect();
        let outputs = copy_with(graph, &graph.roots(), |_, node, operands| match node.op {
            Op::Input(index) => Ok(parts[index as usize]),
            _ => Ok(self.push(node.op.clone(), operands)),
        });
        let outputs = outputs.expect("errors wait for `check`");
        let [re, im] = [0, 1].map(|at| outputs.get(at).map_or(PLUS_ZERO, |&node| Any(node)));
        Complex { re, im }
    }

    /// Combines the real parts, and the imaginary parts, in a way that makes a zero of two zeros.
    pub fn each_part(
        &mut self,
        a: Complex,
        b: Complex,
        mut combine: impl FnMut(&mut Self, NodeId, NodeId) -> NodeId,
    ) -> Complex {
        let [re, im] = [[a.re, b.re], [a.im, b.im]].map(|pair| {
            if let [PLUS_ZERO, PLUS_ZERO] = pair {
                return PLUS_ZERO;
            }
            let [first, second] = pair.map(|term| self.node(term));
            let combined = combine(self, first, second);
            if let [Zero(_), Zero(_)] = pair { Zero(Some(combined)) } else { Any(combined) }
        });
        Complex { re, im }
    }

    pub fn compare(&mut self, equal: bool, a: Complex, b: Complex) -> NodeId {
        let (relation, join) = if equal { (Equal, And) } else { (NotEqual, Or) };
        let [a, b] = [a, b].map(|z| Complex { re: z.re.unsigned(), ..z });
        let verdicts = self.each_part(a, b, |emit, a, b| emit.apply(relation, &[a, b]));
        self.join(join, verdicts)
    }

    pub fn truth(&mut self, z: Complex) -> NodeId {
        self.join(Or, z)
    }

    fn join(&mut self, operator: Operator, z: Complex) -> NodeId {
        z.nonzero_parts().reduce(|a, b| self.apply(operator, &[a, b])).expect("a part is no zero")
    }

    pub fn add(&mut self, a: Complex, b: Complex) -> Complex {
        Complex::new(self.sum(Add, a.re, b.re), self.sum(Add, a.im, b.im))
    }

    pub fn subtract(&mut self, a: Complex, b: Complex) -> Complex {
        Complex::new(self.sum(Sub, a.re, b.re), self.sum(Sub, a.im, b.im))
    }

    /// `z + step`, on the same side of the real axis: adding a real number would turn -0 into +0.
    pub fn shift(&mut self, z: Complex, step: f64) -> Complex {
        let step = Any(self.number(step));
        Complex { re: self.sum(Add, z.re, step), ..z }
    }

    pub fn negate(&mut self, z: Complex) -> Complex {
        Complex::new(self.minus(z.re), self.minus(z.im))
    }

    pub fn conjugate(&mut self, z: Complex) -> Complex {
        Complex::new(z.re, self.minus(z.im))
    }

    /// An exact quarter turn, which keeps the signs of zeros as multiplying by `i` does not.
    pub fn times_i(&mut self, z: Complex) -> Complex {
        Complex::new(self.minus(z.im), z.re)
    }

    pub fn over_i(&mut self, z: Complex) -> Complex {
        Complex::new(z.im, self.minus(z.re))
    }

    pub fn multiply(&mut self, a: Complex, b: Complex) -> Complex {
        if a.is_real() && b.is_real() {
            return Complex::new(self.product(a.re, b.re), PLUS_ZERO);
        }
        let re = self.sum_of_products(Sub, [a.re, b.re], [a.im, b.im]);
        Complex::new(re, self.sum_of_products(Add, [a.re, b.im], [a.im, b.re]))
    }

    /// For a real or imaginary divisor, what is left of Smith's division when its ratio is zero.
    pub fn divide(&mut self, a: Complex, b: Complex) -> Complex {
        let (divisor, zero) = match (b.re, b.im) {
            (Any(divisor), zero @ Zero(_)) | (zero @ Zero(_), Any(divisor)) => (divisor, zero),
            _ => return self.formula(DIVIDE, &[a, b]),
        };
        let numerator = if a.is_real() && b.is_real() {
            a
        } else {
            let ratio = self.product(zero, Any(divisor));
            let [re, im] = [a.re, a.im].map(|part| self.product(part, ratio));
            let [first, second] =
                if b.is_real() { [[a.re, im], [a.im, re]] } else { [[a.im, re], [im, a.re]] };
            Complex::new(self.sum(Add, first[0], first[1]), self.sum(Sub, second[0], second[1]))
        };
        let [re, im] = [numerator.re, numerator.im].map(|part| match part {
            Any(part) => Any(self.apply(Div, &[part, divisor])),
            zero => self.product(zero, Any(divisor)),
        });
        Complex::new(re, im)
    }

    fn node(&mut self, term: Component) -> NodeId {
        match term {
            Any(node) => node,
            Zero(None) => self.number(0.0),
            Zero(Some(sign)) => self.with_sign(0.0, sign),
        }
    }

    fn with_sign(&mut self, size: f64, sign: NodeId) -> NodeId {
        let operands = [self.number(size), sign];
        self.call(Body::Kernel(Kernel::Copysign), &operands)
    }

    fn minus(&mut self, term: Component) -> Component {
        match term {
            PLUS_ZERO => Zero(Some(self.number(-1.0))),
            _ => term.map(|node| self.apply(Neg, &[node])),
        }
    }

    /// `a + b` or `a - b`.
    fn sum(&mut self, operator: Operator, a: Component, b: Component) -> Component {
        match (operator, a, b) {
            (Sub, _, PLUS_ZERO) => a,
            (_, PLUS_ZERO, Zero(_)) | (_, Zero(_), PLUS_ZERO) => PLUS_ZERO,
            _ => {
                let operands = [a, b].map(|term| self.node(term));
                let sum = self.apply(operator, &operands);
                if let [Zero(_), Zero(_)] = [a, b] { Zero(Some(sum)) } else { Any(sum) }
            }
        }
    }

    fn product(&mut self, a: Component, b: Component) -> Component {
        match (a, b) {
            (Any(a), Any(b)) => Any(self.apply(Mul, &[a, b])),
            (PLUS_ZERO, other) | (other, PLUS_ZERO) => Zero(other.sign()),
            (Zero(Some(sign)), Any(other) | Zero(Some(other))) | (Any(other), Zero(Some(sign))) => {
                let unit = self.with_sign(1.0, sign);
                Zero(Some(self.apply(Mul, &[other, unit])))
            }
        }
    }

    /// `a*b + c*d` or `a*b - c*d`. If just one product is a zero, a fused operation adds it free.
    fn sum_of_products(
        &mut self,
        operator: Operator,
        first: [Component; 2],
        second: [Component; 2],
    ) -> Component {
        let (mut operands, signed) = match (first, second) {
            ([Any(a), Any(b)], [c @ Zero(_), d] | [d, c @ Zero(_)]) => {
                let zero = self.product(c, d);
                ([a, b, self.node(zero)], 2)
            }
            ([a @ Zero(_), b] | [b, a @ Zero(_)], [Any(c), Any(d)]) => {
                let zero = self.product(a, b);
                ([c, d, self.node(zero)], 0)
            }
            _ => {
                let [first, second] = [first, second].map(|[a, b]| self.product(a, b));
                return self.sum(operator, first, second);
            }
        };
        if operator == Sub {
            operands[signed] = self.apply(Neg, &[operands[signed]]);
        }
        Any(self.call(Body::Primitive(Primitive::MulAdd), &operands))
    }
}
