//! From the user's graph to a DAG in double: constants folded, equal work shared.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dag::{Dag, Node, Op, Value};
use super::externals::{Site, Table};
use super::failures::{Failure, NO_FAILURE};
use super::power::{Power, multiply_out};
use crate::builtins::{Body, Builtin};
use crate::error::{Error, Result, Span, Status};
use crate::math::Primitive::{self, *};
use crate::math::{Kernel, Precision};
use crate::options::Options;
use crate::program::{self, Constant, Data, Graph, HostFunction, Operator};
use crate::resolve::resolve;

/// The graph in double, and what the DAG no longer says about the text.
#[derive(Debug)]
pub(super) struct Translation {
    pub dag: Dag,
    pub failures: Vec<Failure>,
    /// Where each constant that float cannot hold first appeared, by its bits.
    pub beyond_float: FxHashMap<u64, Span>,
}

pub(super) fn translate(graph: &Graph) -> Result<Translation> {
    let dag = Dag::new(Precision::Double, graph.nodes().len() + 4, Arc::default());
    let mut folder =
        Folder { dag, formulas: Vec::new(), failures: Vec::new(), shared: FxHashMap::default() };
    let mut beyond_float = FxHashMap::default();
    let mut values = Vec::with_capacity(graph.nodes().len());
    for node in graph.nodes() {
        let value = folder.translate(graph, node, &values)?;
        if let Some(number) = folder.dag.as_number(value).filter(|&number| !float_holds(number)) {
            beyond_float.entry(number.abs().to_bits()).or_insert(node.span);
        }
        values.push(value);
    }
    if folder.failures.len() >= NO_FAILURE as usize {
        let message =
            format!("the program has more than {} requirements and host calls", NO_FAILURE - 1);
        return Err(Error::new(Status::Limit, message));
    }
    let outputs =
        graph.outputs.iter().map(|output| folder.dag.as_a_number(values[output.node.index()]));
    let outputs = outputs.collect();
    Ok(Translation { dag: folder.dag.finish(outputs), failures: folder.failures, beyond_float })
}

pub(crate) fn float_holds(number: f64) -> bool {
    let rounded = number as f32;
    (rounded == 0.0) == (number == 0.0) && rounded.is_finite() == number.is_finite()
}

struct Folder {
    dag: Dag,
    /// The built-ins written in the language that this program has used so far.
    formulas: Vec<(&'static str, &'static str, Rc<Graph>)>,
    failures: Vec<Failure>,
    /// The index of each table, and of the site of each pure function, by address and arity.
    shared: FxHashMap<(usize, usize), u32>,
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
            program::Op::Lookup(ref data) => self.look_up(data, operands[0]),
            program::Op::Host(ref function, result_count) => {
                let arguments: Vec<_> =
                    operand_ids.iter().map(|id| self.number(values[id.index()])).collect();
                self.call_host(function, &arguments, result_count as usize, node.span)
            }
            program::Op::Result(index) => {
                let [check, call, ..] = self.dag.node(operands[0]).padded;
                let result = self.dag.host_result(call, index as usize);
                self.numeric(Op::After, &[check, result])
            }
            program::Op::Require(ref message) => {
                let fail = self.failure(format!("requirement failed: {message}"), node.span);
                self.operate(Operator::If, [operands[0], operands[1], fail, fail])
            }
            program::Op::After => self.numeric(Op::After, &operands[..2]),
        })
    }

    fn failure(&mut self, message: String, span: Span) -> Value {
        self.failures.push(Failure { message, span });
        self.dag.has_effects = true;
        self.dag.leaf(Op::Fail(self.failures.len() as u32))
    }

    fn look_up(&mut self, data: &Arc<Data>, index: Value) -> Value {
        let tables = &mut Arc::make_mut(&mut self.dag.externals).tables;
        let table = *self.shared.entry((Arc::as_ptr(data).addr(), 0)).or_insert_with(|| {
            tables.push(Table::Double(data.clone()));
            tables.len() as u32 - 1
        });
        let (index, first) = (self.number(index), self.dag.number(0.0));
        let last = self.dag.number((data.values.len() - 1) as f64);
        // A comparison rather than a maximum, which would trap on NaN.
        let is_past_first = self.dag.apply(Less, &[first, index]);
        let index = self.dag.apply(Select, &[is_past_first, index, first]);
        let index = self.dag.apply(Lesser, &[index, last]);
        self.numeric(Op::Lookup(table), &[index])
    }

    /// The pair of the call's check and the call, for `Result` nodes to take apart.
    fn call_host(
        &mut self,
        function: &Arc<HostFunction>,
        arguments: &[Value],
        result_count: usize,
        span: Span,
    ) -> Value {
        let sites = &mut Arc::make_mut(&mut self.dag.externals).sites;
        let mut new_site = || {
            sites.push(Site {
                function: function.clone(),
                argument_count: arguments.len(),
                result_count,
            });
            sites.len() as u32 - 1
        };
        let key = (Arc::as_ptr(function).addr(), arguments.len());
        let site = if function.pure {
            *self.shared.entry(key).or_insert_with(new_site)
        } else {
            new_site()
        };
        let fail = self.failure(format!("host function '{}' failed", function.name), span);
        let (everywhere, zero) = (self.dag.leaf(Op::Truth(true)), self.dag.number(0.0));
        let call = self.dag.call_host(site, arguments, everywhere);
        let status = self.dag.host_result(call, result_count);
        let failed = self.dag.apply(IntLess, &[zero, status]);
        let check = self.operate(Operator::If, [failed, fail, zero, zero]);
        self.dag.intern(Node::new(Op::After, &[check, call]))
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
        match Power::of(self.dag.as_number(exponent)) {
            Power::Whole(0) if self.dag.has_effects => {
                let one = self.dag.number(1.0);
                self.operate(Operator::If, [base, one, one, one])
            }
            Power::Root => self.dag.apply(Sqrt, &[base]),
            Power::Whole(whole) => {
                let one = self.dag.number(1.0);
                let product = multiply_out(whole.unsigned_abs(), one, base, |a, b| {
                    self.dag.apply(Mul, &[a, b])
                });
                if whole < 0 { self.dag.apply(Div, &[one, product]) } else { product }
            }
            Power::General => self.numeric(Op::Call(Kernel::Pow), &[base, exponent]),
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
        self.dag.as_a_number(value)
    }

    fn mask(&mut self, value: Value) -> Value {
        if self.dag.node(value).op.gives_mask() { value } else { self.dag.is_nonzero(value) }
    }
}

impl Dag {
    /// A mask as 1 or 0, and a number as it is.
    pub fn as_a_number(&mut self, value: Value) -> Value {
        if !self.node(value).op.gives_mask() {
            return value;
        }
        let operands = [value, self.number(1.0), self.number(0.0)];
        self.apply(Select, &operands)
    }

    pub fn is_nonzero(&mut self, number: Value) -> Value {
        let zero = self.number(0.0);
        self.apply(NotEqual, &[number, zero])
    }
}
