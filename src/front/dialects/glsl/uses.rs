//! What each function needs, and so which globals go in and out of its calls.

use std::collections::{BTreeMap, BTreeSet};

use super::faults::Checked;
use super::translator::Translator;
use crate::base::error::Status;

/// The work of noting one global for one function, in bytes of text.
const GLOBAL_WORK: usize = 16;

/// Globals, by their index among the variables.
#[derive(Clone, Default)]
pub(super) struct Globals {
    /// It holds those that are changed, too.
    pub read: BTreeSet<usize>,
    pub changed: BTreeSet<usize>,
}

/// What a body names itself.
#[derive(Default)]
pub(super) struct Uses {
    pub globals: Globals,
    pub functions: BTreeSet<usize>,
}

/// The uses of all that the outputs need.
#[derive(Default)]
pub(super) struct Usage {
    pub functions: BTreeMap<usize, Uses>,
    pub changed: BTreeSet<usize>,
}

impl Translator<'_, '_> {
    /// For each function, the globals that it reaches through any calls, of those that ever change.
    pub fn globals_to_pass(&mut self, usage: &Usage) -> Checked<Vec<Globals>> {
        let count = self.functions.len();
        let (mut passed, mut callers) = (vec![Globals::default(); count], vec![Vec::new(); count]);
        let (mut waits_for, mut ready) = (vec![0; count], Vec::new());
        for (&function, Uses { globals, functions }) in &usage.functions {
            let read = globals.read.iter().filter(|it| usage.changed.contains(it)).copied();
            passed[function] = Globals { read: read.collect(), changed: globals.changed.clone() };
            functions.iter().for_each(|&callee| callers[callee].push(function));
            waits_for[function] = functions.len();
            ready.extend(functions.is_empty().then_some(function));
        }
        while let Some(callee) = ready.pop() {
            let Globals { read, changed } = passed[callee].clone();
            for &caller in &callers[callee] {
                self.spend(read.len() * GLOBAL_WORK)?;
                passed[caller].read.extend(&read);
                passed[caller].changed.extend(&changed);
                waits_for[caller] -= 1;
                ready.extend((waits_for[caller] == 0).then_some(caller));
            }
        }
        let Some(mut function) = waits_for.iter().position(|&count| count > 0) else {
            return Ok(passed);
        };
        // Each that still waits calls another, so following those calls ends in a cycle.
        let mut seen = BTreeSet::new();
        while seen.insert(function) {
            let mut callees = usage.functions[&function].functions.iter();
            function = *callees.find(|&&it| waits_for[it] > 0).expect("it waits for one");
        }
        let fault = self.about(Status::Syntax, self.functions[function].at, "calls itself");
        Err(fault.hint("GLSL has no recursion, not even through other functions: write a loop"))
    }
}
