//! Proves that a pass which moves operations, within an iteration or to the next, computes the
//! same.
//!
//! Such a pass keeps each result's variable. It may add variables for the iteration before: its
//! inputs, and what it carried. The rules for every block keep the two iterations apart.

use rustc_hash::FxHashMap;

use super::block::carried;
use super::{Verdict, ensure};
use crate::codegen::backend::MachineOp;
use crate::codegen::ir::{Action, Block, Home, MachineStep};

/// An operation, and the guard that it is under: how many opened before that one.
type Guarded<I> = (MachineStep<I>, Option<usize>);

/// A block without its order, but for that of its effects.
struct Meaning<I> {
    definitions: Vec<Option<Guarded<I>>>,
    effects: Vec<Guarded<I>>,
}

impl<I: MachineOp> Meaning<I> {
    /// That of `block`, as if its stages worked on the same points.
    fn of(block: &Block<I>) -> Result<Self, String> {
        let (mut origins, mut first_of) = (carried(block)?, FxHashMap::default());
        for (var, variable) in (0..).zip(&block.variables) {
            if let Some(Home::Input(port)) = variable.home {
                origins.insert(var, *first_of.entry((port.index, port.copy)).or_insert(var));
            }
        }
        let (mut definitions, mut effects) = (vec![None; block.variables.len()], Vec::new());
        let (mut open, mut opened) = (Vec::new(), 0..);
        for operation in &block.operations {
            let mut operation = operation.map(|var| origins.get(&var).copied().unwrap_or(var));
            match &mut operation.action {
                Action::Carry(_) => continue,
                Action::Store(port) => port.is_late = false,
                _ => {}
            }
            let guarded = (operation, open.last().copied());
            operation.result.inspect(|&var| definitions[var as usize] = Some(guarded));
            if operation.result.is_none() || matches!(operation.action, Action::Result { .. }) {
                effects.push(guarded);
            }
            match operation.action {
                Action::Guard(_) | Action::BailOutUnless => open.extend(opened.next()),
                Action::LoopHead | Action::ExitUnless => open.extend(opened.next()),
                Action::EndGuard => _ = open.pop(),
                Action::EndLoop => open.truncate(open.len().saturating_sub(2)),
                _ => {}
            }
        }
        Ok(Self { definitions, effects })
    }
}

pub(super) fn check<I: MachineOp>(before: &Block<I>, after: &Block<I>) -> Verdict {
    ensure!(after.variables.starts_with(&before.variables), "a variable has changed");
    let (old, new) = (Meaning::of(before)?, Meaning::of(after)?);
    for (var, new) in new.definitions.iter().enumerate() {
        let old = old.definitions.get(var).unwrap_or(&None);
        ensure!(new == old, "{var} was {old:?}, and is now {new:?}");
    }
    for at in 0..old.effects.len().max(new.effects.len()) {
        let (old, new) = (old.effects.get(at), new.effects.get(at));
        ensure!(new == old, "effect {at} was {old:?}, and is now {new:?}");
    }
    Ok(())
}
