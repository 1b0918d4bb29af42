//! The rules that hold for every block.

use rustc_hash::FxHashMap;

use super::{Verdict, each_operation, ensure};
use crate::codegen::backend::MachineOp;
use crate::codegen::ir::{Action, Block, Home, Port, Var};

pub(super) fn check<I: MachineOp>(block: &Block<I>) -> Verdict {
    definitions(block)?;
    widths(block)?;
    guards(block)?;
    host_calls(block)?;
    stores_come_last(block)?;
    points(block)
}

/// For each variable that the iteration before left in a register, the variable that it was then.
pub(super) fn carried<I: MachineOp>(block: &Block<I>) -> Result<FxHashMap<Var, Var>, String> {
    // A register goes by its bank, and its position in that.
    let seat = |var: Var, position| (block.variables[var as usize].in_mask_register, position);
    let mut left = FxHashMap::default();
    each_operation(block, |_, operation| {
        if let (Action::Carry(position), &[var]) = (operation.action, operation.operands()) {
            ensure!(left.insert(seat(var, position), var).is_none(), "a register is carried twice");
        }
        Ok(())
    })?;
    let mut origins = FxHashMap::default();
    for (var, variable) in (0..).zip(&block.variables) {
        if let Some(Home::Carried(position)) = variable.home {
            let origin = left.remove(&seat(var, position));
            origins.insert(var, origin.ok_or_else(|| format!("nothing is carried to {var}"))?);
        }
    }
    Ok(origins)
}

fn definitions<I: MachineOp>(block: &Block<I>) -> Verdict {
    let mut defined: Vec<bool> = block.variables.iter().map(|it| it.home.is_some()).collect();
    each_operation(block, |_, operation| {
        for &var in operation.operands() {
            ensure!(defined.get(var as usize) == Some(&true), "{var} is used but not computed");
        }
        if let Some(var) = operation.result {
            ensure!(defined.get(var as usize) == Some(&false), "{var} is defined twice");
            defined[var as usize] = true;
        }
        Ok(())
    })
}

fn widths<I: MachineOp>(block: &Block<I>) -> Verdict {
    let width = |var: Var| block.variables[var as usize].shape.width;
    each_operation(block, |_, operation| {
        let wanted = operation.result.map_or(operation.shape.width, width);
        let size = operation.shape.precision.size();
        let suffices = |&var: &Var| match operation.action {
            // Under 16 bytes, a half has the width of a wider vector.
            Action::UpperHalf(lanes) if usize::from(lanes) * size >= 16 => width(var) > wanted,
            Action::Join(_) => true,
            _ => width(var) >= wanted,
        };
        ensure!(operation.operands().iter().all(suffices), "an operand has too few lanes");
        Ok(())
    })
}

fn guards<I: MachineOp>(block: &Block<I>) -> Verdict {
    // The guard that each variable is made under, by the position of that.
    let (mut open, mut made_under) = (Vec::new(), vec![None; block.variables.len()]);
    each_operation(block, |at, operation| {
        if matches!(
            operation.action,
            Action::Store(_) | Action::BailOutUnless | Action::Carry(_) | Action::StopIf
        ) {
            let is_sure = |&var: &Var| made_under[var as usize].is_none();
            ensure!(operation.operands().iter().all(is_sure), "an operand may have been skipped");
            let by_bail_out =
                |&guard: &usize| block.operations[guard].action == Action::BailOutUnless;
            let may_be_guarded = matches!(operation.action, Action::Store(_));
            ensure!(open.iter().all(|it| may_be_guarded && by_bail_out(it)), "it may be skipped");
        }
        match operation.action {
            Action::Guard(_) | Action::BailOutUnless | Action::LoopHead => open.push(at),
            Action::EndGuard | Action::EndLoop => {
                let opened = open.pop().ok_or("no guard is open")?;
                let is_loop = block.operations[opened].action == Action::LoopHead;
                ensure!(is_loop == (operation.action == Action::EndLoop), "it crosses a loop");
            }
            _ => {}
        }
        operation.result.inspect(|&var| made_under[var as usize] = open.last().copied());
        Ok(())
    })?;
    ensure!(open.is_empty(), "the guard at {} never ends", open[0]);
    Ok(())
}

fn host_calls<I: MachineOp>(block: &Block<I>) -> Verdict {
    // The call that each position of the buffer serves, and whether it holds a result of that.
    let mut buffer = vec![None; block.externals.buffer_len()];
    each_operation(block, |_, operation| {
        match operation.action {
            Action::Argument { site, position } => buffer[position as usize] = Some((site, false)),
            Action::Host(site) => {
                let call = &block.externals.sites[site as usize];
                let (arguments, results) =
                    buffer[..call.buffer_len()].split_at_mut(call.argument_count);
                let is_ready = arguments.iter().all(|&held| held == Some((site, false)));
                ensure!(is_ready, "the buffer lacks an argument of this call");
                results.fill(Some((site, true)));
            }
            Action::Result { site, position } => {
                let held = buffer[position as usize];
                ensure!(held == Some((site, true)), "the buffer lacks this result");
            }
            _ => {}
        }
        Ok(())
    })
}

fn stores_come_last<I: MachineOp>(block: &Block<I>) -> Verdict {
    let mut reached = 0;
    each_operation(block, |_, operation| {
        let stage = match operation.action {
            Action::EndGuard => return Ok(()),
            Action::BailOutUnless => 1,
            Action::Store(_) => 2,
            Action::Carry(_) | Action::StopIf => 3,
            _ => 0,
        };
        ensure!(stage >= reached, "work, the bail-out, stores and carries are out of order");
        reached = stage;
        let is_the_callers = |&var: &Var| {
            matches!(block.variables[var as usize].home, Some(Home::Input(_) | Home::Param(_)))
        };
        let is_late = stage >= 2 && operation.operands().iter().any(is_the_callers);
        ensure!(!is_late, "it reads what a store may have overwritten");
        Ok(())
    })
}

/// The points that a value depends on. Both are sets of bits.
#[derive(Clone, Copy, Default)]
struct Points {
    copies: u32,
    iterations: u8,
}

const THIS_ITERATION: u8 = 1;
const LAST_ITERATION: u8 = 2;

impl Points {
    fn of(port: Port) -> Self {
        let iterations = if port.is_late { LAST_ITERATION } else { THIS_ITERATION };
        Self { copies: 1 << port.copy, iterations }
    }

    fn union(self, other: Self) -> Self {
        Self { copies: self.copies | other.copies, iterations: self.iterations | other.iterations }
    }
}

fn points<I: MachineOp>(block: &Block<I>) -> Verdict {
    let carried = carried(block)?;
    let of_home = |home| {
        if let Some(Home::Input(port)) = home { Points::of(port) } else { Points::default() }
    };
    let mut points: Vec<Points> = block.variables.iter().map(|it| of_home(it.home)).collect();
    let read = |points: &[Points], operands: &[Var]| {
        operands.iter().fold(Points::default(), |all, &var| all.union(points[var as usize]))
    };
    // Two iterations: the second knows what the first carried.
    for _ in 0..2 {
        for (&var, &origin) in &carried {
            points[var as usize] = Points { iterations: LAST_ITERATION, ..points[origin as usize] };
        }
        for operation in &block.operations {
            if let Some(var) = operation.result {
                points[var as usize] = read(&points, operation.operands());
            }
        }
    }
    let is_late = |action| matches!(action, Action::Store(Port { is_late: true, .. }));
    let is_pipeline = block.operations.iter().any(|operation| is_late(operation.action));
    let stored = if is_pipeline { LAST_ITERATION } else { THIS_ITERATION };
    let mut checked = false;
    each_operation(block, |_, operation| {
        let Points { copies, iterations } = read(&points, operation.operands());
        ensure!(iterations.count_ones() <= 1, "it mixes the points of two iterations");
        match operation.action {
            Action::BailOutUnless => {
                ensure!(iterations & !stored == 0, "it checks other points than those stored");
                checked = true;
            }
            Action::Store(port) => {
                let own = Points::of(port);
                ensure!(own.iterations == stored, "the stores are for different iterations");
                let is_own = copies & !own.copies == 0 && iterations & !own.iterations == 0;
                ensure!(is_own, "it stores a value of other points");
                ensure!(checked || !is_pipeline, "it stores while the pipeline fills");
            }
            Action::Assign(cell) => {
                let own = points[cell as usize].copies;
                ensure!(own == 0 || copies & !own == 0, "it assigns a value of other points");
            }
            Action::Carry(_) => {
                ensure!(iterations & !THIS_ITERATION == 0, "it carries a value twice")
            }
            _ => {}
        }
        Ok(())
    })
}
