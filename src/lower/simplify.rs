//! Constant folding, and the rewrites that change no value. Every pass builds through them.

use super::dag::{Dag, DagNode, DagOp, Value};
use crate::math::Primitive::{self, *};
use crate::math::{Precision, Real};

impl Dag {
    pub fn apply(&mut self, primitive: Primitive, operands: &[Value]) -> Value {
        self.add(DagOp::Primitive(primitive), operands)
    }

    pub fn add(&mut self, op: DagOp, operands: &[Value]) -> Value {
        self.push(DagNode::new(op, operands))
    }

    /// Adds `node`, or something simpler with the same value.
    pub fn push(&mut self, mut node: DagNode) -> Value {
        if let Some(value) = self.fold(node) {
            return value;
        }
        let simpler = match node.op {
            DagOp::Primitive(primitive) | DagOp::Lazy(primitive) => {
                let rank = |value| (self.node(value).op.bits().is_some(), value);
                let swaps = primitive.commutes() && matches!(node.op, DagOp::Primitive(_));
                if swaps && rank(node.args[0]) > rank(node.args[1]) {
                    node.args.swap(0, 1);
                }
                self.simplify_arithmetic(primitive, node)
                    .or_else(|| self.simplify_logic(primitive, node))
            }
            DagOp::Patch(_) if self.node(node.args[3]).op == DagOp::Truth(true) => {
                Some(node.args[2])
            }
            // A constant fills any vector.
            DagOp::Half { .. } => self.as_number(node.args[0]).map(|_| node.args[0]),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.intern(node))
    }

    fn fold(&mut self, node: DagNode) -> Option<Value> {
        let mut operands = [0; 4];
        for (bits, &operand) in operands.iter_mut().zip(node.operands()) {
            *bits = self.node(operand).op.bits()?;
        }
        if let DagOp::Lookup(table) = node.op {
            let entry =
                self.externals.tables[table as usize].at(self.precision.decode(operands[0]));
            return Some(self.number(entry));
        }
        Some(self.leaf(match self.precision {
            Precision::Float => evaluate::<f32>(node.op, operands)?,
            Precision::Double => evaluate::<f64>(node.op, operands)?,
        }))
    }

    /// The first operand of `value`, if that is the operation `primitive`.
    pub(super) fn under(&self, primitive: Primitive, value: Value) -> Option<Value> {
        let node = self.node(value);
        matches!(node.op, DagOp::Primitive(its) if its == primitive).then_some(node.args[0])
    }

    /// `-value`, if that takes no operation.
    fn free_negation(&mut self, value: Value) -> Option<Value> {
        self.under(Neg, value).or_else(|| self.as_number(value).map(|number| self.number(-number)))
    }

    fn simplify_arithmetic(&mut self, primitive: Primitive, node: DagNode) -> Option<Value> {
        let [a, b, c, _] = node.args;
        let b_is = |number: f64| self.node(b).op == DagOp::Constant(self.precision.encode(number));
        let (minus_a, minus_b) = (self.under(Neg, a), self.under(Neg, b));
        match primitive {
            Add if b_is(-0.0) => Some(a),
            Sub if b_is(0.0) => Some(a),
            Mul | Div if b_is(1.0) => Some(a),
            Mul | Div if b_is(-1.0) => Some(self.apply(Neg, &[a])),
            Add if minus_a.is_some() => Some(self.apply(Sub, &[b, minus_a?])),
            Add => Some(self.apply(Sub, &[a, minus_b?])),
            Sub => Some(self.apply(Add, &[a, minus_b?])),
            Mul | Div if minus_a.is_some() || minus_b.is_some() => {
                let operands = [self.free_negation(a)?, self.free_negation(b)?];
                Some(self.apply(primitive, &operands))
            }
            MulAdd if minus_a.is_some() => Some(self.apply(NegMulAdd, &[minus_a?, b, c])),
            MulAdd if minus_b.is_some() => Some(self.apply(NegMulAdd, &[a, minus_b?, c])),
            MulAdd => Some(self.apply(MulSub, &[a, b, self.under(Neg, c)?])),
            Neg => minus_a,
            Abs => Some(self.apply(Abs, &[minus_a.or(self.under(Abs, a))?])),
            Min | Max | MinUnchecked | MaxUnchecked => (a == b).then_some(a),
            _ => None,
        }
    }

    fn simplify_logic(&mut self, primitive: Primitive, node: DagNode) -> Option<Value> {
        let [a, b, c, _] = node.args;
        let truth = |value| match self.node(value).op {
            DagOp::Truth(holds) => Some(holds),
            _ => None,
        };
        let eager = matches!(node.op, DagOp::Primitive(_));
        match primitive {
            Select if b == c => Some(b),
            Select => match truth(a) {
                Some(holds) => Some(if holds { b } else { c }),
                None => Some(self.add(node.op, &[self.under(MaskNot, a)?, c, b])),
            },
            MaskAnd | MaskOr => {
                let decisive = primitive == MaskOr;
                match (truth(a), truth(b)) {
                    (Some(holds), _) => Some(if holds == decisive { a } else { b }),
                    (_, Some(holds)) if holds != decisive => Some(a),
                    (_, Some(_)) => Some(b),
                    _ if a == b => Some(a),
                    _ if decisive || !eager => None,
                    _ => match self.under(MaskNot, a) {
                        Some(unwanted) => Some(self.apply(MaskAndNot, &[b, unwanted])),
                        None => Some(self.apply(MaskAndNot, &[a, self.under(MaskNot, b)?])),
                    },
                }
            }
            MaskNot => match self.node(a).op {
                DagOp::Primitive(Equal) => Some(self.apply(NotEqual, &self.node(a).args[..2])),
                DagOp::Primitive(NotEqual) => Some(self.apply(Equal, &self.node(a).args[..2])),
                _ => self.under(MaskNot, a),
            },
            // A comparison that became 1 or 0, and is now asked whether it is true.
            NotEqual if self.as_number(b) == Some(0.0) => {
                let (mask, [_, yes, no, _]) = (self.under(Select, a)?, self.node(a).args);
                match (self.as_number(yes)? != 0.0, self.as_number(no)? != 0.0) {
                    (true, false) => Some(mask),
                    (false, true) => Some(self.apply(MaskNot, &[mask])),
                    _ => None,
                }
            }
            Or | Xor | IntAdd | IntSub => (self.node(b).op == DagOp::Constant(0)).then_some(a),
            _ => None,
        }
    }
}

/// The constant that `op` gives for operands with these bits.
pub(super) fn evaluate<T: Real>(op: DagOp, operands: [u64; 4]) -> Option<DagOp> {
    let [a, b, c, _] = operands.map(T::with_bits);
    let bits = match op {
        DagOp::Primitive(primitive) | DagOp::Lazy(primitive) => primitive.eval(a, b, c).bits(),
        DagOp::Call(kernel) => kernel.eval(a, b).bits(),
        _ => return None,
    };
    Some(if op.gives_mask() { DagOp::Truth(bits != 0) } else { DagOp::Constant(bits) })
}
