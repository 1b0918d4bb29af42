//! One point that changes a little at a time.

mod cells;
mod loops;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Program;
use super::symbolic::undefined;
use crate::base::error::{Error, Result, Status, shorten};
use crate::base::fpenv;
use crate::graph::Users;
use crate::lower::{AsWritten, DagNode, DagOp, Value, offset_along};
use crate::math::Primitive::{self, MaskAnd, Select};
use cells::Cells;
use loops::{StateLoop, Turns};

/// Values for a program's inputs and parameters, and what has been computed from them.
///
/// An output computes only what it needs, and that stays until a value that it depends on changes.
/// That includes the results of host functions, pure or not. What rests on a host's array is
/// computed at each request. A clone has values of its own.
///
/// ```
/// let program = hotexpr::Program::compile("area = w*h; cost = price*area", Some("w, h; price -> area, cost"))?;
/// let mut state = hotexpr::State::new(&program)?;
/// state.set("w", 2.0)?;
/// state.set("h", 3.0)?;
/// assert_eq!(state.get("area")?, 6.0);
/// # Ok::<(), hotexpr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct State {
    shared: Arc<StateCode>,
    cells: Cells,
    turns: Turns,
    /// The buffer of each host call that has run.
    calls: FxHashMap<Value, Vec<f64>>,
    pending: Vec<Value>,
}

#[derive(Debug)]
struct StateCode {
    program: Program,
    code: AsWritten,
    users: Users,
    /// By their ends.
    loops: FxHashMap<Value, StateLoop>,
    /// The nodes that read the host's arrays.
    reads: Vec<Value>,
    /// The node of each input and then each parameter, unless nothing reads it.
    leaves: Vec<Option<Value>>,
    variables: FxHashMap<String, usize>,
    outputs: FxHashMap<String, usize>,
}

fn by_name<'a>(names: impl Iterator<Item = &'a str>) -> FxHashMap<String, usize> {
    names.map(String::from).zip(0..).filter(|entry| !entry.0.is_empty()).collect()
}

fn item<T: Copy>(items: &[T], index: usize) -> Result<T> {
    super::check_index(index, items.len()).map(|()| items[index])
}

impl State {
    /// A state in which only the parameters with a default have a value.
    pub fn new(program: &Program) -> Result<Self> {
        let code = fpenv::in_default_mode(|| AsWritten::new(program.graph()))?;
        let (nodes, counts) = (code.dag.nodes(), program.counts());
        let (mut uses, mut leaves) = (Vec::new(), vec![None; counts.inputs + counts.params]);
        let (mut loops, mut reads) = (FxHashMap::default(), Vec::new());
        for (node, value) in nodes.iter().zip((0..).map(Value)) {
            uses.extend(node.operands().iter().map(|&operand| (operand.0, value.0)));
            match node.op {
                DagOp::Input(index) => leaves[index as usize] = Some(value),
                DagOp::Param(index) => leaves[counts.inputs + index as usize] = Some(value),
                DagOp::Field { .. } | DagOp::Entry(_) => reads.push(value),
                DagOp::Repeat(_) => {
                    let own = StateLoop::new(&code, *node);
                    uses.extend(own.carried.iter().chain(&own.next).map(|it| (it.0, value.0)));
                    loops.insert(value, own);
                }
                _ => {}
            }
        }
        let mut state = Self {
            cells: Cells::new(nodes.len()),
            turns: Turns::default(),
            calls: FxHashMap::default(),
            pending: Vec::new(),
            shared: Arc::new(StateCode {
                program: program.clone(),
                users: Users::new(nodes.len(), uses.iter().copied()),
                loops,
                reads,
                leaves,
                variables: by_name(program.graph().variables()),
                outputs: by_name(program.outputs()),
                code,
            }),
        };
        for (name, &value) in &program.graph().defaults {
            state.set(name, value)?;
        }
        Ok(state)
    }

    /// Sets an input or a parameter.
    pub fn set(&mut self, name: &str, value: f64) -> Result<()> {
        self.set_at(self.position(name)?, value)
    }

    /// The position of a name among the inputs and then the parameters.
    pub fn position(&self, name: &str) -> Result<usize> {
        let index = self.shared.variables.get(name).copied();
        index.ok_or_else(|| undefined(name, self.shared.program.graph().variables()))
    }

    /// [`State::set`] by position among the inputs and then the parameters.
    pub fn set_at(&mut self, index: usize, value: f64) -> Result<()> {
        if let Some(leaf) = item(&self.shared.leaves, index)? {
            self.cells.set(leaf, value, cells::UNKNOWN, &self.shared.users);
        }
        Ok(())
    }

    /// The value of an output.
    pub fn get(&mut self, name: &str) -> Result<f64> {
        let index = self.shared.outputs.get(name).copied();
        self.get_at(index.ok_or_else(|| undefined(name, self.shared.program.outputs()))?)
    }

    /// [`State::get`] by position.
    pub fn get_at(&mut self, index: usize) -> Result<f64> {
        let output = item(&self.shared.code.outputs, index)?;
        self.shared.reads.iter().for_each(|&read| self.cells.forget(read, &self.shared.users));
        self.forget_turns();
        if let Some(code) = output.failure {
            let code = self.value(code)?;
            self.shared.code.check(code, self.shared.program.graph())?;
        }
        self.value(output.value)
    }

    fn value(&mut self, value: Value) -> Result<f64> {
        if self.cells.lacks(value) {
            fpenv::masked(|| self.compute(value))?;
        }
        Ok(self.cells.values[value.index()])
    }

    fn compute(&mut self, output: Value) -> Result<()> {
        self.pending.clear();
        self.pending.push(output);
        while let Some(&value) = self.pending.last() {
            let node = self.shared.code.dag.nodes()[value.index()];
            let missing = match node.op {
                DagOp::Repeat(_) => self.resume(value),
                _ => self.missing_operand(node),
            };
            match missing {
                Some(operand) => self.pending.push(operand),
                None => {
                    let number = self.evaluate(value, node)?;
                    self.cells.keep(value, number);
                    self.pending.pop();
                }
            }
        }
        Ok(())
    }

    /// The first operand that is needed and not known.
    fn missing_operand(&self, node: DagNode) -> Option<Value> {
        let [first, second, third, _] = node.args;
        let is_missing = |&operand: &Value| self.cells.lacks(operand);
        let holds = self.cells.values[first.index()].to_bits() != 0;
        match node.op {
            DagOp::Lazy(_) if is_missing(&first) => Some(first),
            DagOp::Lazy(Select) => Some(if holds { second } else { third }).filter(is_missing),
            DagOp::Lazy(logic) => {
                (holds == (logic == MaskAnd)).then_some(second).filter(is_missing)
            }
            _ => node.operands().iter().copied().find(is_missing),
        }
    }

    fn evaluate(&mut self, value: Value, node: DagNode) -> Result<f64> {
        let (StateCode { program, code, loops, .. }, values) = (&*self.shared, &self.cells.values);
        let [a, b, c, _] = node.args.map(|operand| values[operand.index()]);
        Ok(match node.op {
            DagOp::Input(index) => return Err(unset(program.inputs().nth(index as usize))),
            DagOp::Param(index) => return Err(unset(program.params().nth(index as usize))),
            // The stale operand of a lazy node makes no difference.
            DagOp::Primitive(primitive) | DagOp::Lazy(primitive) => {
                Primitive::eval(primitive, a, b, c)
            }
            DagOp::Call(kernel) => kernel.eval(a, b),
            DagOp::Lookup(table) => code.dag.externals.tables[table as usize].at(a),
            DagOp::Field { array, field, .. } => match &code.dag.externals.arrays[array as usize] {
                array if !array.is_bound::<f64>() => {
                    return Err(Error::new(Status::InvalidArgument, array.unbound_message()));
                }
                array => *field.of(array),
            },
            DagOp::Offset => offset_along(a, b),
            DagOp::Entry(array) => {
                let view = code.dag.externals.arrays[array as usize].view();
                // SAFETY: the offset is within the array, whose fields were read for this request.
                unsafe { view.at_offset(a.to_bits() as i32) }
            }
            DagOp::Repeat(_) => values[value.index()],
            DagOp::Spent => a,
            DagOp::Final(slot) => values[loops[&node.args[0]].carried[slot as usize].index()],
            DagOp::Host(_) => {
                let (site, arguments) = code.call(node);
                let buffer = self.calls.entry(value).or_default();
                buffer.clear();
                buffer.extend(arguments.iter().map(|argument| values[argument.index()]));
                buffer.resize(site.buffer_len() - 1, 0.0);
                let failed = fpenv::as_host(|| site.invoke(buffer));
                buffer.push(f64::from_bits(failed.into()));
                0.0
            }
            DagOp::Result(position) => self.calls[&node.args[0]][position as usize],
            op => f64::from_bits(op.bits().unwrap_or(0)),
        })
    }
}

#[cold]
fn unset(name: Option<&str>) -> Error {
    let message = format!("'{}' has no value", shorten(name.unwrap_or_default()));
    Error::new(Status::UndefinedVariable, message)
}
