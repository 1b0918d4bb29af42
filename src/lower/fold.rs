//! The sink that turns the user's graph into a DAG in double: constants folded, equal work shared.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagNode, DagOp, Value};
use super::externals::{Externals, Field, LookupData, Site};
use super::failures::{Failure, GOES_ON, NO_FAILURE};
use super::loops::Loop;
use crate::base::error::{Span, Status};
use crate::graph::{Data, Graph, HostArray, Node, Op, Operator};
use crate::math::Primitive::{self, *};
use crate::math::{Kernel, Precision};
use crate::passes::Variable;
use crate::passes::translate::{HostCall, Sink, Traced, Turn};

/// A value is a mask for a comparison or a logical operation, else a number. A failure is a code.
pub(super) struct DagSink {
    pub dag: Dag,
    pub failures: Vec<Failure>,
    /// The failure of each where it is made, without those of its arguments.
    pub of_impure_calls: Vec<Option<Value>>,
    /// The index of each table and array, and of the site of each pure function, by address and arity.
    shared: FxHashMap<(usize, usize), u32>,
    /// Of each loop.
    first_values: Vec<Vec<Value>>,
    /// Where the next call is made, if not wherever it is reached.
    due: Option<Value>,
    /// Whether equal calls of a pure function become one.
    merges_calls: bool,
}

impl Sink for DagSink {
    type Value = Value;

    fn variable(&mut self, variable: Variable) -> Value {
        self.dag.leaf(match variable {
            Variable::Input(index) => DagOp::Input(index),
            Variable::Param(index) => DagOp::Param(index),
        })
    }

    fn constant(&mut self, number: f64) -> Value {
        self.dag.number(number)
    }

    fn known(&self, value: Value) -> Option<f64> {
        match self.dag.node(value).op {
            DagOp::Truth(holds) => Some(holds.into()),
            _ => self.dag.as_number(value),
        }
    }

    fn primitive(&mut self, primitive: Primitive, operands: &[Value]) -> Value {
        self.numeric(DagOp::Primitive(primitive), operands)
    }

    fn kernel(&mut self, kernel: Kernel, operands: &[Value]) -> Value {
        self.numeric(DagOp::Call(kernel), &[operands[0], operands[operands.len() - 1]])
    }

    fn not(&mut self, condition: Value) -> Value {
        self.dag.mask_where(condition, false)
    }

    fn choose(&mut self, condition: Value, [yes, no]: [Value; 2]) -> Value {
        let operands =
            [self.dag.as_a_mask(condition), self.dag.as_a_number(yes), self.dag.as_a_number(no)];
        self.dag.add(DagOp::Lazy(Select), &operands)
    }

    fn connect(&mut self, logic: Operator, operands: [Value; 2]) -> Value {
        let logic = if logic == Operator::And { MaskAnd } else { MaskOr };
        let masks = operands.map(|operand| self.dag.as_a_mask(operand));
        self.dag.add(DagOp::Lazy(logic), &masks)
    }

    fn look_up(&mut self, data: &Arc<Data>, index: Value) -> Value {
        let tables = &mut Arc::make_mut(&mut self.dag.externals).tables;
        let table = *self.shared.entry((Arc::as_ptr(data).addr(), 0)).or_insert_with(|| {
            tables.push(LookupData::Double(data.clone()));
            tables.len() as u32 - 1
        });
        let last = self.dag.number((data.values.len() - 1) as f64);
        let index = self.clamped(index, last);
        self.numeric(DagOp::Lookup(table), &[index])
    }

    fn length(&mut self, array: &Arc<HostArray>, axis: usize) -> Value {
        let array = self.index_of(array);
        self.dag.leaf(DagOp::Field { array, field: Field::Length(axis as u8), varies: true })
    }

    fn entry(&mut self, array: &Arc<HostArray>, indices: &[Value]) -> Value {
        let (array, mut offset) = (self.index_of(array), self.dag.number(0.0));
        for (axis, &index) in (0..).zip(indices) {
            let [last, stride] = [Field::Last(axis), Field::Stride(axis)]
                .map(|field| self.dag.leaf(DagOp::Field { array, field, varies: true }));
            let index = self.clamped(index, last);
            let along = self.dag.add(DagOp::Offset, &[index, stride]);
            offset = self.dag.apply(IntAdd, &[along, offset]);
        }
        self.dag.add(DagOp::Entry(array), &[offset])
    }

    fn begin_loop(&mut self, mut first_values: Vec<Value>) -> Value {
        first_values.iter_mut().for_each(|it| *it = self.dag.as_a_number(*it));
        self.first_values.push(first_values);
        self.dag.leaf(DagOp::Loop { index: self.first_values.len() as u32 - 1, varies: false })
    }

    fn carried(&mut self, beginning: Value, slot: usize) -> Value {
        let DagOp::Loop { index, .. } = self.dag.node(beginning).op else {
            unreachable!("it came from `begin_loop`")
        };
        let first = self.first_values[index as usize][slot];
        self.dag.add(DagOp::Carried(slot as u32), &[beginning, first])
    }

    /// A loop carries its failure too, and takes no turn once it has one.
    fn repeat(&mut self, turn: Turn<Value>) -> Traced<Value> {
        let Turn { beginning: Traced { value: beginning, mut failure }, max_turns, .. } = turn;
        let mut condition =
            Traced { value: self.dag.as_a_mask(turn.condition.value), ..turn.condition };
        // What was there before the loop is the same in each turn.
        let fixed = condition.failure.take_if(|&mut code| code < beginning);
        failure = self.failure_of_all([failure, fixed]);
        let pair = |(slot, next): (usize, &Traced<Value>)| {
            [self.carried(beginning, slot), self.dag.as_a_number(next.value)]
        };
        let mut carried: Vec<_> = turn.next.iter().enumerate().map(pair).collect();
        let mut in_turn = self.failure_of_all(turn.next.iter().map(|next| next.failure));
        let (fine, mut goes_on) = (self.dag.number(NO_FAILURE.into()), condition.value);
        if let Some(code) = condition.failure {
            // One more turn, which changes nothing else, takes that failure out.
            in_turn = self.failure_of_choice(condition, [in_turn, None]);
            carried.iter_mut().for_each(|[now, next]| *next = self.choose(goes_on, [*next, *now]));
            let has_failed = self.dag.apply(Less, &[code, fine]);
            goes_on = self.connect(Operator::Or, [goes_on, has_failed]);
        }
        let slot = carried.len() as u32;
        if let Some(next) = in_turn {
            let now = self.dag.add(DagOp::Carried(slot), &[beginning, failure.unwrap_or(fine)]);
            carried.push([now, next]);
            failure = Some(now);
        }
        if let Some(code) = failure {
            let is_fine = self.dag.apply(Equal, &[code, fine]);
            goes_on = self.connect(Operator::And, [is_fine, goes_on]);
        }
        let end = self.dag.close_loop(Loop { beginning, condition: goes_on, carried, max_turns });
        if in_turn.is_some() {
            failure = Some(self.dag.add(DagOp::Final(slot), &[end]));
        }
        let message = format!("the loops of one point took more than {max_turns} turns");
        let code = self.new_code(Status::Limit, message, turn.span);
        let spent = Traced { value: self.dag.add(DagOp::Spent, &[end]), failure };
        Traced { value: end, failure: self.failure_of_choice(spent, [Some(code), None]) }
    }

    fn final_value(&mut self, end: Value, slot: usize) -> Value {
        self.dag.add(DagOp::Final(slot as u32), &[end])
    }

    fn call_host(&mut self, call: HostCall<Value>) -> Traced<Value> {
        let HostCall { function, arguments, result_count, span } = call;
        let arguments: Vec<_> = arguments.iter().map(|&it| self.dag.as_a_number(it)).collect();
        let (sites, argument_count) =
            (&mut Arc::make_mut(&mut self.dag.externals).sites, arguments.len());
        let mut new_site = || {
            sites.push(Site { function: function.clone(), argument_count, result_count });
            sites.len() as u32 - 1
        };
        let key = (Arc::as_ptr(&function).addr(), argument_count);
        let site = match function.pure && self.merges_calls {
            true => *self.shared.entry(key).or_insert_with(new_site),
            false => new_site(),
        };
        let message = format!("host function '{}' failed", function.name);
        let code = self.new_code(Status::Domain, message, span);
        let (everywhere, zero) = (self.dag.leaf(DagOp::Truth(true)), self.dag.number(0.0));
        let due = self.due.take().unwrap_or(everywhere);
        let call = self.dag.call_host(site, &arguments, due);
        let status = self.result(call, result_count);
        let failed = Traced::infallible(self.dag.apply(IntLess, &[zero, status]));
        let failure = self.failure_of_choice(failed, [Some(code), None]);
        if !function.pure {
            let where_due = self.failure_of_choice(Traced::infallible(due), [failure, None]);
            self.of_impure_calls.push(where_due);
        }
        Traced { value: call, failure }
    }

    fn result(&mut self, call: Value, index: usize) -> Value {
        self.dag.host_result(call, call, index)
    }

    fn broken(&mut self, message: &str, span: Span) -> Value {
        self.new_code(Status::Domain, format!("requirement failed: {message}"), span)
    }

    fn first_failure(&mut self, a: Value, b: Value) -> Value {
        let parts =
            |whole| Some(self.dag.node(whole)).filter(|it| it.op == DagOp::Primitive(MinUnchecked));
        match (parts(a), parts(b)) {
            (Some(first), _) if first.operands().contains(&b) => a,
            (_, Some(second)) if second.operands()[0] == a => b,
            _ => self.dag.apply(MinUnchecked, &[a, b]),
        }
    }

    fn failure_of_choice(
        &mut self,
        condition: Traced<Value>,
        sides: [Option<Value>; 2],
    ) -> Option<Value> {
        let taken = (sides != [None; 2]).then(|| {
            let codes = sides.map(|code| code.unwrap_or_else(|| self.constant(NO_FAILURE.into())));
            self.choose(condition.value, codes)
        });
        self.failure_of_all([condition.failure, taken])
    }
}

impl DagSink {
    pub fn new(graph: &Graph, merges_calls: bool) -> Self {
        let externals = Externals { formula: graph.sources.first(), ..Externals::default() };
        let dag = Dag::new(Precision::Double, graph.nodes().len() + 4, Arc::new(externals));
        let (failures, of_impure_calls, shared, first_values, due) = Default::default();
        Self { dag, failures, of_impure_calls, shared, first_values, due, merges_calls }
    }

    /// Makes the next call of the host only where `condition` has the value `holds`.
    pub fn limit_next_call(&mut self, condition: Value, holds: bool) {
        let own = self.dag.mask_where(condition, holds);
        self.due = Some(self.due.map_or(own, |outer| self.connect(Operator::And, [outer, own])));
    }

    /// Leaves out the next call where an argument ends the evaluation, as a loop that is cut short does.
    pub fn spare_next_call(&mut self, failures: impl Iterator<Item = Option<Value>>) {
        if let Some(code) = self.failure_of_all(failures) {
            let bound = self.constant(GOES_ON.into());
            let goes_on = self.dag.apply(Less, &[bound, code]);
            self.limit_next_call(goes_on, true);
        }
    }

    /// The code of a new way to fail.
    fn new_code(&mut self, status: Status, message: String, span: Span) -> Value {
        let index = self.failures.len();
        self.dag.number(self.failures.push_mut(Failure { status, message, span }).code(index))
    }

    /// The failure of a program that reads an array which is not bound.
    pub fn unbound_arrays(&mut self, graph: &Graph) -> Option<Value> {
        let reads = |node: &Node| matches!(node.op, Op::Length(..) | Op::Entry(_));
        graph.nodes().iter().find(|node| reads(node))?;
        let mut failure = None;
        for node in graph.reached_from(graph.roots()).into_iter().map(|id| graph.node(id)) {
            if let Op::Length(array, _) | Op::Entry(array) = &node.op
                && !self.shared.contains_key(&(Arc::as_ptr(array).addr(), 0))
            {
                let code =
                    self.new_code(Status::InvalidArgument, array.unbound_message(), node.span);
                let length = self.length(array, 0);
                let value = self.dag.apply(Unordered, &[length; 2]);
                failure = self.failure_of_choice(Traced { value, failure }, [Some(code), None]);
            }
        }
        failure
    }

    fn index_of(&mut self, array: &Arc<HostArray>) -> u32 {
        let arrays = &mut Arc::make_mut(&mut self.dag.externals).arrays;
        *self.shared.entry((Arc::as_ptr(array).addr(), 0)).or_insert_with(|| {
            arrays.push(array.clone());
            arrays.len() as u32 - 1
        })
    }

    /// `index` within 0 and `last`, and 0 for NaN.
    fn clamped(&mut self, index: Value, last: Value) -> Value {
        let (index, first) = (self.dag.as_a_number(index), self.dag.number(0.0));
        // A comparison rather than a maximum, which would trap on NaN.
        let is_past_first = self.dag.apply(Less, &[first, index]);
        let index = self.dag.apply(Select, &[is_past_first, index, first]);
        self.dag.apply(MinUnchecked, &[index, last])
    }

    /// An operation whose operands are all numbers.
    #[inline(always)]
    fn numeric(&mut self, op: DagOp, operands: &[Value]) -> Value {
        let mut node = DagNode::new(op, operands);
        node.args[..operands.len()].iter_mut().for_each(|it| *it = self.dag.as_a_number(*it));
        self.dag.push(node)
    }
}
