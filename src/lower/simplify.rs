//! Constant folding, and the rewrites that change no value. Every pass builds through them.

use super::dag::{Dag, Node, Op, Value};
use crate::math::Primitive::{self, *};
use crate::math::{Precision, Real};

impl Dag {
    pub fn apply(&mut self, primitive: Primitive, operands: &[Value]) -> Value {
        self.push(Node::new(Op::Primitive(primitive), operands))
    }

    /// Adds `node`, or something simpler with the same value.
    pub fn push(&mut self, mut node: Node) -> Value {
        if let Some(value) = self.fold(node) {
            return value;
        }
        let simpler = match node.op {
            Op::Primitive(primitive) | Op::Lazy(primitive) => {
                let rank = |value| (self.node(value).op.bits().is_some(), value);
                let swaps = primitive.commutes() && matches!(node.op, Op::Primitive(_));
                if swaps && rank(node.args[0]) > rank(node.args[1]) {
                    node.args.swap(0, 1);
                }
                self.simplify_arithmetic(primitive, node)
                    .or_else(|| self.simplify_logic(primitive, node))
            }
            Op::Patch(_) => (self.node(node.args[3]).op == Op::Truth(true)).then_some(node.args[2]),
            // A constant fills any vector.
            Op::Half { .. } => self.as_number(node.args[0]).map(|_| node.args[0]),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.intern(node))
    }

    fn fold(&mut self, node: Node) -> Option<Value> {
        let mut operands = [0; 4];
        for (bits, &operand) in operands.iter_mut().zip(node.operands()) {
            *bits = self.node(operand).op.bits()?;
        }
        if let Op::Lookup(table) = node.op {
            let entry =
                self.externals.tables[table as usize].at(self.precision.decode(operands[0]));
            return Some(self.number(entry));
        }
        Some(self.leaf(match self.precision {
            Precision::Float => evaluate::<f32>(node.op, operands)?,
            Precision::Double => evaluate::<f64>(node.op, operands)?,
        }))
    }

    /// The operand of `value`, if that is the unary operation `primitive`.
    fn under(&self, primitive: Primitive, value: Value) -> Option<Value> {
        let node = self.node(value);
        matches!(node.op, Op::Primitive(its) if its == primitive).then_some(node.args[0])
    }

    /// `-value`, if that takes no operation.
    fn free_negation(&mut self, value: Value) -> Option<Value> {
        self.under(Neg, value).or_else(|| self.as_number(value).map(|number| self.number(-number)))
    }

    fn simplify_arithmetic(&mut self, primitive: Primitive, node: Node) -> Option<Value> {
        let [a, b, c, _] = node.args;
        let b_is = |number: f64| self.node(b).op == Op::Constant(self.precision.encode(number));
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

    fn simplify_logic(&mut self, primitive: Primitive, node: Node) -> Option<Value> {
        let [a, b, c, _] = node.args;
        let truth = |value| match self.node(value).op {
            Op::Truth(holds) => Some(holds),
            _ => None,
        };
        let eager = matches!(node.op, Op::Primitive(_));
        match primitive {
            Select if b == c => Some(b),
            Select => match truth(a) {
                Some(holds) => Some(if holds { b } else { c }),
                None => Some(self.push(Node::new(node.op, &[self.under(MaskNot, a)?, c, b]))),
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
            MaskNot => match self.node(a) {
                Node { op: Op::Primitive(MaskNot), args } => Some(args[0]),
                Node { op: Op::Primitive(Equal), args } => Some(self.apply(NotEqual, &args[..2])),
                Node { op: Op::Primitive(NotEqual), args } => Some(self.apply(Equal, &args[..2])),
                _ => None,
            },
            // A comparison that became 1 or 0, and is now asked whether it is true.
            NotEqual if self.as_number(b) == Some(0.0) => {
                let Node { op, args: [mask, yes, no, _] } = self.node(a);
                let is_indicator = op == Op::Primitive(Select);
                match (self.as_number(yes)? != 0.0, self.as_number(no)? != 0.0) {
                    (true, false) if is_indicator => Some(mask),
                    (false, true) if is_indicator => Some(self.apply(MaskNot, &[mask])),
                    _ => None,
                }
            }
            Or | Xor | IntAdd | IntSub => (self.node(b).op == Op::Constant(0)).then_some(a),
            _ => None,
        }
    }
}

/// The constant that `op` gives for operands with these bits.
pub(super) fn evaluate<T: Real>(op: Op, operands: [u64; 4]) -> Option<Op> {
    let [a, b, c, _] = operands.map(T::with_bits);
    let bits = match op {
        Op::Primitive(primitive) | Op::Lazy(primitive) => primitive.eval(a, b, c).bits(),
        Op::Call(kernel) => kernel.eval(a, b).bits(),
        _ => return None,
    };
    Some(if op.gives_mask() { Op::Truth(bits != 0) } else { Op::Constant(bits) })
}
