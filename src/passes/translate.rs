//! What the nodes of a graph mean, in the few operations of a [`Sink`].
//!
//! Lowering, the other numbers, export and the constant folder are the sinks. A new construct of
//! the language is an arm of [`translate_node`], with a method of `Sink` if it needs one.
//!
//! Failures are data flow. Beside each value goes the first failure on the way to it, which
//! follows the graph as written, so a sink that simplifies a value loses no `require`.

use std::sync::Arc;

use super::power::Power;
use super::{Formulas, Variable};
use crate::base::error::Span;
use crate::graph::builtins::{Body, Builtin};
use crate::graph::{
    Constant, Data, Graph, HostArray, HostFunction, Node, NodeId, Op, Operator, Repetition,
};
use crate::math::{Kernel, Primitive, multiply_out};

/// A value, and how it fails if it can.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traced<V> {
    pub value: V,
    pub failure: Option<V>,
}

impl<V> Traced<V> {
    pub fn infallible(value: V) -> Self {
        Self { value, failure: None }
    }
}

pub(crate) struct HostCall<V> {
    pub function: Arc<HostFunction>,
    pub arguments: Vec<V>,
    pub result_count: usize,
    pub span: Span,
}

/// One turn of a loop, as [`Op::Repeat`] defines it.
pub(crate) struct Turn<V> {
    /// What [`Sink::begin_loop`] gave, with the failure of the first values.
    pub beginning: Traced<V>,
    pub condition: Traced<V>,
    pub next: Vec<Traced<V>>,
    pub max_turns: u64,
    pub is_reducer: bool,
    pub span: Span,
}

/// What a graph is translated into. A default method is the definition of its operation. A sink
/// overrides it to hold the same value in a form of its own.
///
/// A condition is true unless it is 0, and a comparison is 1 or 0.
pub(crate) trait Sink {
    type Value: Copy + Default;

    fn variable(&mut self, variable: Variable) -> Self::Value;
    fn constant(&mut self, number: f64) -> Self::Value;
    /// The number that `value` is at every point, if the sink knows it.
    fn known(&self, value: Self::Value) -> Option<f64>;
    fn primitive(&mut self, primitive: Primitive, operands: &[Self::Value]) -> Self::Value;
    fn kernel(&mut self, kernel: Kernel, operands: &[Self::Value]) -> Self::Value;
    /// Lazy: only the side that is taken is reached.
    fn choose(&mut self, condition: Self::Value, sides: [Self::Value; 2]) -> Self::Value;
    /// The entry that [`Data::position`] gives.
    fn look_up(&mut self, data: &Arc<Data>, index: Self::Value) -> Self::Value;
    /// The call, for [`Sink::result`] to take apart, with its own failure alone.
    fn call_host(&mut self, call: HostCall<Self::Value>) -> Traced<Self::Value>;
    fn result(&mut self, call: Self::Value, index: usize) -> Self::Value;
    /// The loop, for [`Sink::carried`] and [`Sink::repeat`].
    fn begin_loop(&mut self, first_values: Vec<Self::Value>) -> Self::Value;
    fn carried(&mut self, beginning: Self::Value, index: usize) -> Self::Value;
    /// The loop's end, for [`Sink::final_value`] to take apart, with every failure of the loop.
    fn repeat(&mut self, turn: Turn<Self::Value>) -> Traced<Self::Value>;
    fn final_value(&mut self, end: Self::Value, index: usize) -> Self::Value;
    fn length(&mut self, array: &Arc<HostArray>, axis: usize) -> Self::Value;
    /// The entry that [`Op::Entry`] defines.
    fn entry(&mut self, array: &Arc<HostArray>, indices: &[Self::Value]) -> Self::Value;

    /// Says which of the program's nodes the operations that follow come from.
    fn begin(&mut self, _node: NodeId) {}

    /// A number or a named constant, whose digits the graph has.
    fn literal(&mut self, _graph: &Graph, _node: &Node, nearest: f64) -> Self::Value {
        self.constant(nearest)
    }

    /// A formula for `builtin` that suits this sink's numbers better than its own.
    fn other_formula(&self, _builtin: &Builtin) -> Option<&'static str> {
        None
    }

    /// The call of a built-in at `node`, if it means something else in this sink's numbers.
    fn intercept(&mut self, _: &Graph, _node: &Node, _: &[Self::Value]) -> Option<Self::Value> {
        None
    }

    /// An operator that needs all its operands, other than `^`.
    #[inline]
    fn strict(&mut self, operator: Operator, operands: &[Self::Value]) -> Self::Value {
        use Primitive::*;
        let swapped = [operands[operands.len() - 1], operands[0]];
        let (primitive, operands) = match operator {
            Operator::Add => (Add, operands),
            Operator::Sub => (Sub, operands),
            Operator::Mul => (Mul, operands),
            Operator::Div => (Div, operands),
            Operator::Neg => (Neg, operands),
            Operator::Less => (Less, operands),
            Operator::LessEqual => (LessEqual, operands),
            Operator::Greater => (Less, &swapped[..]),
            Operator::GreaterEqual => (LessEqual, &swapped[..]),
            Operator::Equal => (Equal, operands),
            Operator::NotEqual => (NotEqual, operands),
            Operator::Not => return self.not(operands[0]),
            Operator::Pow | Operator::And | Operator::Or | Operator::If => {
                unreachable!("{operator:?} has a method of its own")
            }
        };
        self.primitive(primitive, operands)
    }

    fn not(&mut self, condition: Self::Value) -> Self::Value {
        let zero = self.constant(0.0);
        self.strict(Operator::Equal, &[condition, zero])
    }

    /// `And` or `Or`. The second operand is reached only where the first does not decide.
    fn connect(&mut self, logic: Operator, [first, second]: [Self::Value; 2]) -> Self::Value {
        let zero = self.constant(0.0);
        let second = self.strict(Operator::NotEqual, &[second, zero]);
        let decided = self.constant((logic == Operator::Or).into());
        self.choose(first, sides_of(logic, second, decided))
    }

    fn power(&mut self, power: Power, [base, exponent]: [Self::Value; 2]) -> Self::Value {
        match power {
            Power::Root => self.primitive(Primitive::Sqrt, &[base]),
            Power::General => self.kernel(Kernel::Pow, &[base, exponent]),
            Power::Whole(whole) => {
                let one = self.constant(1.0);
                // `None` is the empty product, so that no factor of 1 is left.
                let product = multiply_out(whole.unsigned_abs(), None, Some(base), |a, b| {
                    a.zip(b).map(|(a, b)| self.strict(Operator::Mul, &[a, b])).or(b)
                });
                let product = product.unwrap_or(one);
                if whole < 0 { self.strict(Operator::Div, &[one, product]) } else { product }
            }
        }
    }

    /// `value`, which counts only where the condition holds.
    fn require(&mut self, [condition, value]: [Self::Value; 2], _: &Arc<String>) -> Self::Value {
        let nan = self.constant(f64::NAN);
        self.choose(condition, [value, nan])
    }

    /// `value`. A sink that fails by computing `first` must do that before.
    fn after(&mut self, _first: Self::Value, value: Self::Value) -> Self::Value {
        value
    }

    // The defaults of the next three only track whether a value can fail.

    /// The failure of a requirement that does not hold.
    fn broken(&mut self, _message: &str, _span: Span) -> Self::Value {
        Self::Value::default()
    }

    /// The failure of two pieces of work, done in turn.
    fn first_failure(&mut self, first: Self::Value, _second: Self::Value) -> Self::Value {
        first
    }

    /// The failure of the condition, and then of the side that it picks.
    fn failure_of_choice(
        &mut self,
        condition: Traced<Self::Value>,
        [yes, no]: [Option<Self::Value>; 2],
    ) -> Option<Self::Value> {
        condition.failure.or(yes).or(no)
    }

    /// The failure of work that computes all of these, in turn.
    fn failure_of_all(
        &mut self,
        failures: impl IntoIterator<Item = Option<Self::Value>>,
    ) -> Option<Self::Value> {
        failures.into_iter().flatten().reduce(|first, second| self.first_failure(first, second))
    }
}

/// The sides of the choice that `And` or `Or` makes by its first operand.
fn sides_of<T>(logic: Operator, second: T, decided: T) -> [T; 2] {
    if logic == Operator::Or { [decided, second] } else { [second, decided] }
}

/// Whether a power of this base is `exp`, and not a power of the double nearest to e.
pub(super) fn is_e(graph: &Graph, base: NodeId) -> bool {
    matches!(graph.node(base).op, Op::Constant(Constant::E))
}

/// The value of each node of `graph`. Only `nodes`, which hold their operands, are translated.
pub(crate) fn translate<S: Sink>(
    sink: &mut S,
    formulas: &Formulas,
    graph: &Graph,
    nodes: impl IntoIterator<Item = NodeId>,
) -> Vec<Traced<S::Value>> {
    let mut values = vec![Traced::default(); graph.nodes().len()];
    for id in nodes {
        sink.begin(id);
        values[id.index()] =
            translate_node(sink, formulas, graph, graph.node(id), |id| values[id.index()]);
    }
    values
}

/// The value of one of the library's formulas. This nests only as deep as those call each other,
/// whatever the user wrote.
pub(crate) fn inline<S: Sink>(
    sink: &mut S,
    formulas: &Formulas,
    formula: &Graph,
    arguments: &[Traced<S::Value>],
) -> Traced<S::Value> {
    let mut values = Vec::with_capacity(formula.nodes().len());
    for node in formula.nodes() {
        values.push(match node.op {
            Op::Input(index) => arguments[index as usize],
            _ => translate_node(sink, formulas, formula, node, |id| values[id.index()]),
        });
    }
    values[formula.outputs[0].node.index()]
}

/// The value of `node`, from those of its operands.
#[inline]
pub(crate) fn translate_node<S: Sink>(
    sink: &mut S,
    formulas: &Formulas,
    graph: &Graph,
    node: &Node,
    value_of: impl Fn(NodeId) -> Traced<S::Value>,
) -> Traced<S::Value> {
    let ids = graph.operands(node);
    let operand = |at: usize| value_of(ids[at]);
    let failures = ids.iter().map(|&id| value_of(id).failure);
    let lazy = |sink: &mut S, value, sides| Traced {
        value,
        failure: sink.failure_of_choice(operand(0), sides),
    };
    let value = match node.op {
        Op::Input(index) => return Traced::infallible(sink.variable(Variable::Input(index))),
        Op::Param(index) => return Traced::infallible(sink.variable(Variable::Param(index))),
        Op::Number(number) => return Traced::infallible(sink.literal(graph, node, number)),
        Op::Constant(name) => return Traced::infallible(sink.literal(graph, node, name.value())),
        Op::Operator(Operator::If) => {
            let [a, b, c] = [0, 1, 2].map(operand);
            let value = sink.choose(a.value, [b.value, c.value]);
            return lazy(sink, value, [b.failure, c.failure]);
        }
        Op::Operator(logic @ (Operator::And | Operator::Or)) => {
            let value = sink.connect(logic, [operand(0).value, operand(1).value]);
            return lazy(sink, value, sides_of(logic, operand(1).failure, None));
        }
        Op::Require(ref message) => {
            let broken = sink.broken(message, node.span);
            let value = sink.require([operand(0).value, operand(1).value], message);
            return lazy(sink, value, [operand(1).failure, Some(broken)]);
        }
        Op::Operator(operator) => {
            let (a, b) = (operand(0), operand(ids.len() - 1));
            let value = match operator {
                Operator::Pow if is_e(graph, ids[0]) => sink.kernel(Kernel::Exp, &[b.value]),
                Operator::Pow => sink.power(Power::of(sink.known(b.value)), [a.value, b.value]),
                _ => sink.strict(operator, &[a.value, b.value][..ids.len()]),
            };
            // Most nodes end here.
            if a.failure.is_none() && b.failure.is_none() {
                return Traced::infallible(value);
            }
            value
        }
        Op::Call(builtin) => {
            let at = |at: usize| ids.get(at).map_or(Traced::default(), |&id| value_of(id));
            let operands = [at(0), at(1), at(2)];
            let padded = operands.map(|operand| operand.value);
            let values = &padded[..ids.len()];
            match builtin.body {
                _ if let Some(value) = sink.intercept(graph, node, values) => value,
                Body::Operator(_) => unreachable!("the graph holds the operator itself"),
                Body::Primitive(primitive) => sink.primitive(primitive, values),
                Body::Kernel(kernel) => sink.kernel(kernel, values),
                Body::Formula(text) => {
                    let formula =
                        formulas.get(sink.other_formula(builtin).unwrap_or(text), builtin.params);
                    if builtin.is_lazy {
                        return inline(sink, formulas, formula, &operands);
                    }
                    // The call reaches every argument, even one that its formula leaves out.
                    let value =
                        inline(sink, formulas, formula, &padded.map(Traced::infallible)).value;
                    let fallible = operands.iter().filter(|operand| operand.failure.is_some());
                    fallible.fold(value, |value, operand| sink.after(operand.value, value))
                }
            }
        }
        Op::Lookup(ref data) => sink.look_up(data, operand(0).value),
        Op::Host(ref function, result_count) => {
            let arguments = ids.iter().map(|&id| value_of(id).value).collect();
            let (function, result_count) = (function.clone(), result_count as usize);
            let call =
                sink.call_host(HostCall { function, arguments, result_count, span: node.span });
            return Traced { failure: sink.failure_of_all(failures.chain([call.failure])), ..call };
        }
        Op::Result(index) => sink.result(operand(0).value, index as usize),
        Op::After => sink.after(operand(0).value, operand(1).value),
        Op::Loop => sink.begin_loop(ids.iter().map(|&id| value_of(id).value).collect()),
        Op::Carried(index) => {
            return Traced::infallible(sink.carried(operand(0).value, index as usize));
        }
        Op::Repeat(Repetition { max_turns, is_reducer, .. }) => {
            let (beginning, condition) = (operand(0), operand(1));
            let next = (2..ids.len()).map(operand).collect();
            return sink.repeat(Turn {
                beginning,
                condition,
                next,
                max_turns,
                is_reducer,
                span: node.span,
            });
        }
        Op::Final(index) => sink.final_value(operand(0).value, index as usize),
        Op::Length(ref array, axis) => sink.length(array, axis as usize),
        Op::Entry(ref array) => {
            let indices = [operand(0).value, operand(ids.len() - 1).value];
            sink.entry(array, &indices[..ids.len()])
        }
    };
    Traced { value, failure: sink.failure_of_all(failures) }
}
