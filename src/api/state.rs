//! One point that changes a little at a time.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Program;
use super::symbolic::undefined;
use crate::base::error::{Error, Result, Status, shorten};
use crate::base::fpenv;
use crate::lower::{AsWritten, DagNode, DagOp, Value};
use crate::math::Primitive::{self, MaskAnd, Select};

/// Values for a program's inputs and parameters, and what has been computed from them.
///
/// An output computes only what it needs, and that stays until a value that it depends on changes.
/// That includes the results of host functions, pure or not. A clone has values of its own.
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
    /// A mask is a number with all its bits set, or none.
    values: Vec<f64>,
    is_valid: Vec<bool>,
    /// The buffer of each host call that has run.
    calls: FxHashMap<Value, Vec<f64>>,
    pending: Vec<Value>,
}

#[derive(Debug)]
struct StateCode {
    program: Program,
    code: AsWritten,
    /// Every operand with its user, sorted.
    uses: Vec<(Value, Value)>,
    /// Where each node's uses start, then the end.
    first_use: Vec<u32>,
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
        for (node, value) in nodes.iter().zip((0..).map(Value)) {
            uses.extend(node.operands().iter().map(|&operand| (operand, value)));
            match node.op {
                DagOp::Input(index) => leaves[index as usize] = Some(value),
                DagOp::Param(index) => leaves[counts.inputs + index as usize] = Some(value),
                _ => {}
            }
        }
        uses.sort_unstable();
        let first_use = (0..=nodes.len()).map(|at| uses.partition_point(|it| it.0.index() < at));
        let mut state = Self {
            values: vec![0.0; nodes.len()],
            is_valid: vec![false; nodes.len()],
            calls: FxHashMap::default(),
            pending: Vec::new(),
            shared: Arc::new(StateCode {
                program: program.clone(),
                first_use: first_use.map(|at| at as u32).collect(),
                uses,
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
        let Self { shared, values, is_valid, pending, .. } = self;
        let Some(leaf) = item(&shared.leaves, index)? else { return Ok(()) };
        if values[leaf.index()].to_bits() != value.to_bits() {
            pending.clear();
            pending.push(leaf);
            while let Some(changed) = pending.pop() {
                let [start, end] = [0, 1].map(|at| shared.first_use[changed.index() + at] as usize);
                let users = shared.uses[start..end].iter().map(|entry| entry.1);
                pending.extend(users.filter(|user| std::mem::take(&mut is_valid[user.index()])));
            }
        }
        (values[leaf.index()], is_valid[leaf.index()]) = (value, true);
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
        if let Some(code) = output.failure {
            let code = self.value(code)?;
            self.shared.code.check(code, self.shared.program.graph())?;
        }
        self.value(output.value)
    }

    fn value(&mut self, value: Value) -> Result<f64> {
        if !self.is_valid[value.index()] {
            fpenv::masked(|| self.compute(value))?;
        }
        Ok(self.values[value.index()])
    }

    fn compute(&mut self, output: Value) -> Result<()> {
        self.pending.clear();
        self.pending.push(output);
        while let Some(&value) = self.pending.last() {
            let node = self.shared.code.dag.nodes()[value.index()];
            match self.missing_operand(node) {
                Some(operand) => self.pending.push(operand),
                None => {
                    self.values[value.index()] = self.evaluate(value, node)?;
                    self.is_valid[value.index()] = true;
                    self.pending.pop();
                }
            }
        }
        Ok(())
    }

    /// The first operand that is needed and not known.
    fn missing_operand(&self, node: DagNode) -> Option<Value> {
        let [first, second, third, _] = node.args;
        let is_missing = |operand: &Value| !self.is_valid[operand.index()];
        let holds = self.values[first.index()].to_bits() != 0;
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
        let StateCode { program, code, .. } = &*self.shared;
        let [a, b, c, _] = node.args.map(|operand| self.values[operand.index()]);
        Ok(match node.op {
            DagOp::Input(index) => return Err(unset(program.inputs().nth(index as usize))),
            DagOp::Param(index) => return Err(unset(program.params().nth(index as usize))),
            // The stale operand of a lazy node makes no difference.
            DagOp::Primitive(primitive) | DagOp::Lazy(primitive) => {
                Primitive::eval(primitive, a, b, c)
            }
            DagOp::Call(kernel) => kernel.eval(a, b),
            DagOp::Lookup(table) => code.dag.externals.tables[table as usize].at(a),
            DagOp::Host(_) => {
                let (site, arguments) = code.call(node);
                let buffer = self.calls.entry(value).or_default();
                buffer.clear();
                buffer.extend(arguments.iter().map(|argument| self.values[argument.index()]));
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
