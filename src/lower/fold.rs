//! From the user's graph to a DAG in double: constants folded, equal work shared.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::dag::{Dag, Node, Op, Value};
use crate::builtins::{Body, Builtin};
use crate::error::{Error, Result, Span, Status};
use crate::math::Primitive::{self, *};
use crate::math::{Kernel, Precision};
use crate::options::Options;
use crate::program::{self, Constant, Graph, Operator, Sources};
use crate::resolve::resolve;

/// The largest whole exponent that becomes multiplications.
const MAX_MULTIPLIED_EXPONENT: f64 = 32.0;

/// What every engine and precision starts from.
#[derive(Debug)]
pub(crate) struct Folded {
    pub dag: Dag,
    /// Where each constant that float cannot hold first appeared.
    beyond_float: FxHashMap<Value, Span>,
}

impl Folded {
    pub fn new(graph: &Graph) -> Result<Self> {
        let mut folder = Folder {
            dag: Dag::new(Precision::Double, graph.nodes().len() + 4),
            formulas: Vec::new(),
        };
        let mut beyond_float = FxHashMap::default();
        let mut values = Vec::with_capacity(graph.nodes().len());
        for node in graph.nodes() {
            let value = folder.translate(graph, node, &values)?;
            if folder.dag.as_number(value).is_some_and(|number| !float_holds(number)) {
                beyond_float.entry(value).or_insert(node.span);
            }
            values.push(value);
        }
        let outputs = graph.outputs.iter().map(|output| values[output.node.index()]);
        let outputs = outputs.map(|value| folder.number(value)).collect();
        Ok(Self { dag: folder.dag.finish(outputs), beyond_float })
    }

    /// The DAG in float, with each constant rounded once.
    pub fn in_float(&self, sources: &Sources) -> Result<Dag> {
        let mut lost = None;
        let dag =
            self.dag.rebuild(Precision::Float, |dag, old, node| match self.dag.as_number(old) {
                Some(number) => {
                    lost = lost.or(self.beyond_float.get(&old).map(|&span| (number, span)));
                    dag.number(number)
                }
                None => dag.push(node),
            });
        let Some((number, span)) = lost else { return Ok(dag) };
        let message = format!("the constant {number:e} is outside the range of float");
        let hint = "compute in double, or rescale the formula";
        Err(sources.locate(Error::new(Status::Domain, message).with_hint(hint), span))
    }
}

fn float_holds(number: f64) -> bool {
    let rounded = number as f32;
    (rounded == 0.0) == (number == 0.0) && rounded.is_finite() == number.is_finite()
}

struct Folder {
    dag: Dag,
    /// The built-ins written in the language that this program has used so far.
    formulas: Vec<(&'static str, &'static str, Rc<Graph>)>,
}

impl Folder {
    /// The value of `node`: a mask for a comparison or a logical operation, else a number.
    fn translate(
        &mut self,
        graph: &Graph,
        node: &program::Node,
        values: &[Value],
    ) -> Result<Value> {
        let operand_ids = graph.operands(node);
        let mut operands = [Value::default(); 4];
        for (operand, id) in operands.iter_mut().zip(operand_ids) {
            *operand = values[id.index()];
        }
        let base_is_e = || {
            matches!(graph.nodes()[operand_ids[0].index()].op, program::Op::Constant(Constant::E))
        };
        Ok(match node.op {
            program::Op::Input(index) => self.dag.leaf(Op::Input(index)),
            program::Op::Param(index) => self.dag.leaf(Op::Param(index)),
            program::Op::Number(number) => self.dag.number(number),
            program::Op::Constant(constant) => self.dag.number(constant.value()),
            program::Op::Operator(Operator::Pow) if base_is_e() => {
                self.numeric(Op::Call(Kernel::Exp), &[operands[1]; 2])
            }
            program::Op::Operator(operator) => self.operate(operator, operands),
            program::Op::Call(builtin) => self.call(builtin, &operands[..operand_ids.len()])?,
            _ => return Err(Error::unsupported("tables, host functions and requirements")),
        })
    }

    fn operate(&mut self, operator: Operator, [a, b, c, _]: [Value; 4]) -> Value {
        let mut plain = |primitive: Primitive, operands: &[Value]| {
            self.numeric(Op::Primitive(primitive), operands)
        };
        match operator {
            Operator::Add => plain(Add, &[a, b]),
            Operator::Sub => plain(Sub, &[a, b]),
            Operator::Mul => plain(Mul, &[a, b]),
            Operator::Div => plain(Div, &[a, b]),
            Operator::Neg => plain(Neg, &[a]),
            Operator::Less => plain(Less, &[a, b]),
            Operator::LessEqual => plain(LessEqual, &[a, b]),
            Operator::Greater => plain(Less, &[b, a]),
            Operator::GreaterEqual => plain(LessEqual, &[b, a]),
            Operator::Equal => plain(Equal, &[a, b]),
            Operator::NotEqual => plain(NotEqual, &[a, b]),
            Operator::Pow => self.power(a, b),
            Operator::Not => {
                let mask = self.mask(a);
                self.dag.apply(MaskNot, &[mask])
            }
            Operator::And | Operator::Or => {
                let primitive = if operator == Operator::And { MaskAnd } else { MaskOr };
                let operands = [self.mask(a), self.mask(b)];
                self.dag.push(Node::new(Op::Lazy(primitive), &operands))
            }
            Operator::If => {
                let operands = [self.mask(a), self.number(b), self.number(c)];
                self.dag.push(Node::new(Op::Lazy(Select), &operands))
            }
        }
    }

    fn power(&mut self, base: Value, exponent: Value) -> Value {
        let (base, exponent) = (self.number(base), self.number(exponent));
        match self.dag.as_number(exponent) {
            Some(0.5) => self.dag.apply(Sqrt, &[base]),
            Some(whole) if whole.fract() == 0.0 && whole.abs() <= MAX_MULTIPLIED_EXPONENT => {
                let one = self.dag.number(1.0);
                let count = whole.abs() as u32;
                let mut product = one;
                for bit in (0..u32::BITS - count.leading_zeros()).rev() {
                    product = self.dag.apply(Mul, &[product, product]);
                    if count >> bit & 1 == 1 {
                        product = self.dag.apply(Mul, &[product, base]);
                    }
                }
                if whole < 0.0 { self.dag.apply(Div, &[one, product]) } else { product }
            }
            _ => self.numeric(Op::Call(Kernel::Pow), &[base, exponent]),
        }
    }

    fn call(&mut self, builtin: &'static Builtin, arguments: &[Value]) -> Result<Value> {
        Ok(match builtin.body {
            Body::Operator(_) => unreachable!("the graph holds the operator itself"),
            Body::Primitive(primitive) => self.numeric(Op::Primitive(primitive), arguments),
            Body::Kernel(kernel) => {
                self.numeric(Op::Call(kernel), &[arguments[0], arguments[arguments.len() - 1]])
            }
            Body::Formula(text) => self.inline(text, builtin.params, arguments)?,
        })
    }

    /// Nests only as deep as the table's formulas call each other, whatever the user wrote.
    fn inline(
        &mut self,
        text: &'static str,
        params: &'static str,
        arguments: &[Value],
    ) -> Result<Value> {
        let parsed = self.formulas.iter().find(|entry| (entry.0, entry.1) == (text, params));
        let graph = match parsed {
            Some(entry) => entry.2.clone(),
            None => {
                let graph = Rc::new(resolve(text, Some(params), &Options::default())?);
                self.formulas.push((text, params, graph.clone()));
                graph
            }
        };
        let mut values = Vec::with_capacity(graph.nodes().len());
        for node in graph.nodes() {
            values.push(match node.op {
                program::Op::Input(index) => arguments[index as usize],
                _ => self.translate(&graph, node, &values)?,
            });
        }
        Ok(values[graph.outputs[0].node.index()])
    }

    /// An operation whose operands are all numbers.
    fn numeric(&mut self, op: Op, operands: &[Value]) -> Value {
        let node = Node::new(op, operands).map(|operand| self.number(operand));
        self.dag.push(node)
    }

    fn number(&mut self, value: Value) -> Value {
        if self.dag.node(value).op.gives_mask() { self.dag.indicator(value) } else { value }
    }

    fn mask(&mut self, value: Value) -> Value {
        if self.dag.node(value).op.gives_mask() { value } else { self.dag.is_nonzero(value) }
    }
}

impl Dag {
    /// 1 where `mask` holds, else 0.
    pub fn indicator(&mut self, mask: Value) -> Value {
        let operands = [mask, self.number(1.0), self.number(0.0)];
        self.apply(Select, &operands)
    }

    pub fn is_nonzero(&mut self, number: Value) -> Value {
        let zero = self.number(0.0);
        self.apply(NotEqual, &[number, zero])
    }
}
