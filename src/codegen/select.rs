//! Instruction selection: from a tape to operations on unlimited registers, with the copies of an
//! unrolled loop interleaved. The back end chooses the instructions for each primitive.

use rustc_hash::FxHashMap;

use super::backend::MachineOp;
use super::deferred::{Checks, OpenGuard};
use super::ir::{
    Action, Block, Home, MachineStep, NO_VALUE, Port, Shape, Table, Var, VarInfo, Width,
};
use super::verify;
use crate::base::target::{ExecutionUnit, Target};
use crate::lower::{
    DagNode, DagOp, EmittedOp, GOES_ON, LoweredTape, Relief, Value, address_of_start,
};
use crate::math::Primitive::{self, *};

/// An operand. A constant gets a variable only where an instruction asks for one.
#[derive(Clone, Copy)]
pub(super) enum VarOrConstant {
    Var(Var),
    Constant { bits: u64, is_mask: bool },
}

impl VarOrConstant {
    pub fn number(bits: u64) -> Self {
        Self::Constant { bits, is_mask: false }
    }
}

/// How a tape is to become a block.
#[derive(Clone, Copy)]
pub(super) struct Strategy {
    pub target: Target,
    pub shape: Shape,
    /// How many vectors an iteration takes.
    pub unroll: u32,
    /// Whether lanes that a main path leaves cause a bail-out, and are not patched.
    pub defers: bool,
    /// It is none unless the block `defers`.
    pub relief: Relief,
}

impl Strategy {
    pub const fn plain(target: Target, shape: Shape) -> Self {
        Self { target, shape, unroll: 1, defers: false, relief: Relief::NONE }
    }
}

/// Picks a share of some operations, spread evenly, so that both kinds of unit have work all along.
struct Share {
    size: f64,
    credit: f64,
}

impl Share {
    fn new(size: f64) -> Self {
        Self { size, credit: 0.5 }
    }

    /// Whether the next operation is picked.
    fn is_due(&mut self) -> bool {
        let credit = self.credit + self.size;
        self.credit = credit.fract();
        credit >= 1.0
    }
}

pub(super) struct Selector<'a, I> {
    tape: &'a LoweredTape,
    pub strategy: Strategy,
    pub block: Block<I>,
    /// For each step, its variable in each copy.
    vars: Vec<Var>,
    constants: FxHashMap<(u64, Width, bool), Var>,
    /// The step and copy at hand.
    pub shape: Shape,
    pub unit: ExecutionUnit,
    copy: u32,
    lanes_differ: bool,
    pub checks: Checks,
    pub guards: Vec<OpenGuard>,
    /// For the verifier: the values whose checks are put off.
    pub deferred: Vec<Var>,
    /// The site of the host call at hand, whose steps lie together.
    site: u32,
    /// The two ways of [`Relief`].
    hoisted: Share,
    refined: Share,
}

pub(super) fn select<I: MachineOp>(tape: &LoweredTape, strategy: Strategy) -> Block<I> {
    let Strategy { target, shape: plain, unroll, .. } = strategy;
    let size = tape.steps.len() * unroll as usize;
    let mut selector = Selector {
        tape,
        strategy,
        block: Block {
            target,
            externals: tape.externals.clone(),
            vectors: Vec::new(),
            residents: Vec::new(),
            variables: Vec::with_capacity(size),
            operations: Vec::with_capacity(size),
        },
        vars: Vec::with_capacity(size),
        constants: FxHashMap::default(),
        shape: plain,
        unit: ExecutionUnit::Other,
        copy: 0,
        lanes_differ: false,
        checks: Checks::default(),
        guards: Vec::new(),
        deferred: Vec::new(),
        site: 0,
        hoisted: Share::new(strategy.relief.hoisted),
        refined: Share::new(strategy.relief.refined),
    };
    let facts =
        shapes(tape, plain).into_iter().zip(tape.differing()).zip(signs_for_blends(tape, target));
    for (step, ((shape, differs), is_sign)) in tape.steps.iter().zip(facts) {
        let (op, unit) = (EmittedOp::of(step.op), ExecutionUnit::of(step.op));
        selector.lanes_differ = differs;
        let differs = differs && !matches!(step.op, DagOp::Guard(_) | DagOp::ExitUnless);
        for copy in 0..unroll {
            (selector.copy, selector.shape, selector.unit) = (copy, shape, unit);
            let var = if is_sign {
                selector.operand(step.args[0])
            } else if copy == 0 || differs {
                selector.step(op, step)
            } else {
                selector.vars[selector.vars.len() - 1]
            };
            selector.vars.push(var);
        }
    }
    (selector.shape, selector.unit) = (plain, ExecutionUnit::Other);
    selector.store_outputs();
    verify::selected(&selector.block, tape.outputs.len(), unroll, &selector.deferred);
    I::combine(&mut selector.block);
    selector.block
}

/// The shape of each step.
fn shapes(tape: &LoweredTape, plain: Shape) -> Vec<Shape> {
    let mut shapes: Vec<Shape> = Vec::with_capacity(tape.steps.len());
    for step in &tape.steps {
        let widths = step.operands().iter().map(|operand| shapes[operand.index()].width);
        let width = widths.fold(plain.width, Width::max);
        shapes.push(match step.op {
            DagOp::Join { lanes } | DagOp::Half { lanes, .. } => {
                Shape::of(lanes.into(), tape.precision)
            }
            _ => Shape { width, ..plain },
        });
    }
    shapes
}

/// For each step, whether it tests a sign that only blends want, which read the sign themselves.
fn signs_for_blends(tape: &LoweredTape, target: Target) -> Vec<bool> {
    let bits = |value: Value| tape.steps[value.index()].op.bits();
    let tests_sign = |step: &DagNode| {
        matches!(step.op, DagOp::Primitive(IntLess)) && bits(step.args[1]) == Some(0)
    };
    let mut signs: Vec<_> =
        tape.steps.iter().map(|step| target.blends_by_sign && tests_sign(step)).collect();
    if signs.contains(&true) {
        for step @ &DagNode { op, args: [_, yes, no, _] } in &tape.steps {
            let blends = matches!(op, DagOp::Primitive(Select)) && bits(yes).or(bits(no)).is_none();
            step.operands()[usize::from(blends)..].iter().for_each(|at| signs[at.index()] = false);
        }
    }
    signs
}

impl<I: MachineOp> Selector<'_, I> {
    fn step(&mut self, op: EmittedOp, step: &DagNode) -> Var {
        let [a, b, ..] = step.args;
        match op {
            EmittedOp::Input(index) => {
                let port = Port { index, copy: self.copy, is_late: false };
                self.variable(false, Some(Home::Input(port)))
            }
            EmittedOp::Param(index) => self.variable(false, Some(Home::Param(index))),
            // Each use names a constant anew, at its own width.
            EmittedOp::Constant {} | EmittedOp::Truth {} => NO_VALUE,
            EmittedOp::Primitive(Div) if self.refined.is_due() => {
                let [x, divisor] = [a, b].map(|operand| self.operand(operand));
                self.refined_quotient(x, divisor)
            }
            EmittedOp::Primitive(Sqrt) if self.refined.is_due() => {
                let x = self.operand(a);
                self.refined_root(x)
            }
            EmittedOp::Primitive(primitive) => {
                let (mut terms, operands) =
                    ([VarOrConstant::Var(NO_VALUE); 3], &step.args[..primitive.arity()]);
                terms.iter_mut().zip(operands).for_each(|(term, &at)| *term = self.term(at));
                I::select(self, primitive, &terms[..operands.len()])
            }
            EmittedOp::Patch(_) if self.strategy.defers => {
                let in_range = self.operand(step.args[3]);
                self.defer(in_range);
                self.add_check(in_range);
                self.operand(step.args[2])
            }
            EmittedOp::Patch(kernel) => {
                let operands = step.args.map(|operand| self.operand(operand));
                self.define(Action::Patch(kernel), false, &operands)
            }
            EmittedOp::Reciprocal if self.strategy.defers => {
                let divisor = self.operand(a);
                self.reciprocal(divisor)
            }
            EmittedOp::Reciprocal => NO_VALUE,
            EmittedOp::Quotient { varies } => {
                let operands = [a, b, step.args[2]].map(|operand| self.operand(operand));
                match if varies { self.strategy.defers } else { self.hoisted.is_due() } {
                    true => self.quotient(operands),
                    false => self.apply(Div, [operands[0], operands[1]]),
                }
            }
            EmittedOp::Guard(holds) => {
                let mask = self.across_copies(if holds { MaskOr } else { MaskAnd }, a);
                self.open_guard(mask, holds)
            }
            EmittedOp::EndGuard => {
                self.close_guard();
                NO_VALUE
            }
            EmittedOp::Cell { is_mask } => {
                let first = self.operand(a);
                self.define(Action::Copy, is_mask, &[first])
            }
            EmittedOp::LoopHead => self.perform(Action::LoopHead, None, &[]),
            EmittedOp::ExitUnless => {
                let mut mask = self.across_copies(MaskOr, a);
                if self.tape.steps[b.index()].op != DagOp::Truth(true) {
                    let shared = self.operand(b);
                    mask = self.apply(MaskAnd, [mask, shared]);
                }
                self.perform(Action::ExitUnless, None, &[mask])
            }
            EmittedOp::Assign => {
                let [cell, next] = [a, b].map(|operand| self.operand(operand));
                self.perform(Action::Assign(cell), None, &[next])
            }
            EmittedOp::EndLoop => self.perform(Action::EndLoop, None, &[]),
            EmittedOp::Lookup(table) => {
                self.look_up(Table::Fixed(self.tape.externals.tables[table as usize].address()), a)
            }
            EmittedOp::Field { array, field } => {
                let array = &self.tape.externals.arrays[array as usize];
                self.define(Action::Load(field.address(array, self.tape.precision)), false, &[])
            }
            EmittedOp::Offset => {
                let operands = [a, b].map(|operand| self.operand(operand));
                self.define(Action::Offset, false, &operands)
            }
            EmittedOp::Entry(array) => {
                let array = &self.tape.externals.arrays[array as usize];
                let start = address_of_start(array, self.tape.precision);
                self.look_up(Table::Bound { start, lanes_differ: self.lanes_differ }, a)
            }
            EmittedOp::Site { index } => {
                self.site = index;
                NO_VALUE
            }
            EmittedOp::Argument(position) => {
                let argument = self.operand(b);
                self.perform(Action::Argument { site: self.site, position }, None, &[argument])
            }
            EmittedOp::Host(site) => self.perform(Action::Host(site), None, &[]),
            EmittedOp::Result(position) => {
                self.define(Action::Result { site: self.site, position }, false, &[])
            }
            EmittedOp::Join { lanes } => self.join(lanes, a, b),
            EmittedOp::Half { upper: false, .. } => self.operand(a),
            EmittedOp::Half { lanes, upper: true } => {
                let whole = self.operand(a);
                self.define(Action::UpperHalf(lanes), false, &[whole])
            }
        }
    }

    /// The masks of all the copies, joined by `logic`.
    fn across_copies(&mut self, logic: Primitive, mask: Value) -> Var {
        let mut all = self.operand(mask);
        for copy in 1..if self.lanes_differ { self.strategy.unroll } else { 1 } {
            self.copy = copy;
            let next = self.operand(mask);
            all = self.apply(logic, [all, next]);
        }
        all
    }

    fn look_up(&mut self, table: Table, position: Value) -> Var {
        let (index, mask) = (self.variable(false, None), self.variable(true, None));
        let position = self.operand(position);
        self.define(Action::Lookup { table, index, mask }, false, &[position])
    }

    /// The lanes in which a first output reports a failure that ends the call.
    fn ends_call(&mut self, output: Var) -> Var {
        let nan = self.tape.precision.encode(f64::NAN);
        let [low, high] = [nan, nan | u64::from(GOES_ON)].map(|bits| self.constant(bits, false));
        let bounds = [self.apply(IntLess, [low, output]), self.apply(IntLess, [output, high])];
        self.apply(MaskAnd, bounds)
    }

    pub fn apply<const N: usize>(&mut self, primitive: Primitive, operands: [Var; N]) -> Var {
        I::select(self, primitive, &operands.map(VarOrConstant::Var))
    }

    /// The bytes of this many lanes of a constant, or of a vector of them.
    fn bytes_of(&self, value: Value, lanes: usize) -> Option<Vec<u8>> {
        let size = self.tape.precision.size();
        if let Some(bits) = self.tape.steps[value.index()].op.bits() {
            return Some(bits.to_le_bytes()[..size].repeat(lanes));
        }
        let home = self.block.variables[self.vars[value.index()] as usize].home;
        let Some(Home::Vector(index)) = home else { return None };
        Some(self.block.vectors[index as usize][..lanes * size].to_vec())
    }

    fn join(&mut self, lanes: u8, low: Value, high: Value) -> Var {
        let constants = [low, high].map(|half| self.bytes_of(half, usize::from(lanes / 2)));
        if let [Some(low), Some(high)] = constants {
            self.block.vectors.push([low, high].concat());
            return self.variable(false, Some(Home::Vector(self.block.vectors.len() as u32 - 1)));
        }
        let operands = [self.operand(low), self.operand(high)];
        self.define(Action::Join(lanes), false, &operands)
    }

    fn store_outputs(&mut self) {
        let mut stores = Vec::new();
        for (index, &output) in (0..).zip(&self.tape.outputs) {
            for copy in 0..self.strategy.unroll {
                self.copy = copy;
                let mut var = self.operand(output);
                // It is read before any store can overwrite it.
                let home = self.block.variables.get(var as usize).and_then(|it| it.home);
                if matches!(home, Some(Home::Input(_) | Home::Param(_))) {
                    var = self.define(Action::Copy, false, &[var]);
                }
                stores.push((Port { index, copy, is_late: false }, var));
            }
        }
        let mut stops = None;
        for &(_, output) in stores.iter().filter(|it| self.tape.may_stop && it.0.index == 0) {
            let own = self.ends_call(output);
            stops = Some(stops.map_or(own, |all| self.apply(MaskOr, [all, own])));
        }
        if self.strategy.defers {
            let in_range = self.take_checks();
            self.perform(Action::BailOutUnless, None, in_range.as_slice());
        }
        for (port, var) in stores {
            self.perform(Action::Store(port), None, &[var]);
        }
        if self.strategy.defers {
            self.perform(Action::EndGuard, None, &[]);
        }
        stops.inspect(|&mask| _ = self.perform(Action::StopIf, None, &[mask]));
    }

    fn term(&self, value: Value) -> VarOrConstant {
        let op = self.tape.steps[value.index()].op;
        let position = value.index() * self.strategy.unroll as usize + self.copy as usize;
        match op.bits() {
            Some(bits) => VarOrConstant::Constant { bits, is_mask: op.gives_mask() },
            None => VarOrConstant::Var(self.vars[position]),
        }
    }

    pub fn var(&mut self, term: VarOrConstant) -> Var {
        match term {
            VarOrConstant::Var(var) => var,
            VarOrConstant::Constant { bits, is_mask } => self.constant(bits, is_mask),
        }
    }

    fn operand(&mut self, value: Value) -> Var {
        self.var(self.term(value))
    }

    pub fn constant(&mut self, bits: u64, is_mask: bool) -> Var {
        let key = (bits, self.shape.width, is_mask);
        self.constants.get(&key).copied().unwrap_or_else(|| {
            let var = self.variable(is_mask, Some(Home::Constant(bits)));
            self.constants.insert(key, var);
            var
        })
    }

    pub fn number(&mut self, number: f64) -> Var {
        self.constant(self.tape.precision.encode(number), false)
    }

    fn variable(&mut self, is_mask: bool, home: Option<Home>) -> Var {
        let in_mask_register = is_mask && self.strategy.target.mask_registers > 0;
        self.block.add_variable(VarInfo { shape: self.shape, in_mask_register, home })
    }

    pub fn define(&mut self, action: Action<I>, is_mask: bool, operands: &[Var]) -> Var {
        let result = self.variable(is_mask, None);
        self.perform(action, Some(result), operands)
    }

    pub fn perform(&mut self, action: Action<I>, result: Option<Var>, operands: &[Var]) -> Var {
        let step = MachineStep::new(action, self.unit, self.shape, result, operands);
        self.block.operations.push(step);
        result.unwrap_or(NO_VALUE)
    }
}
