//! Loops in a state. A turn sets the carried values as the host sets an input.

use super::State;
use super::cells::CURRENT;
use crate::lower::{AsWritten, DagNode, Value};

#[derive(Debug)]
pub(super) struct StateLoop {
    condition: Value,
    pub carried: Vec<Value>,
    first: Vec<Value>,
    pub next: Vec<Value>,
    max_turns: u64,
}

impl StateLoop {
    pub fn new(code: &AsWritten, end: DagNode) -> Self {
        let whole = code.dag.loop_of(end);
        let (carried, next): (Vec<_>, _) = whole.carried.iter().map(|&[a, b]| (a, b)).unzip();
        let first = carried.iter().map(|&value| code.dag.node(value).args[1]).collect();
        Self { condition: whole.condition, carried, first, next, max_turns: whole.max_turns }
    }
}

/// What a running loop waits for. It has the values before this position.
#[derive(Clone, Copy, Debug)]
enum Stage {
    First(usize),
    Condition,
    Next(usize),
}

/// The loops of one request for an output.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns {
    /// By their ends, the innermost last.
    running: Vec<(Value, Stage)>,
    count: u64,
    /// Those that were cut short.
    spent: Vec<Value>,
    staged: Vec<f64>,
}

impl State {
    /// Runs a loop until it needs a value, or else to its end, whose value says if it was cut short.
    pub(super) fn resume(&mut self, end: Value) -> Option<Value> {
        let Self { shared, cells, turns, .. } = self;
        let own = &shared.loops[&end];
        let resumed = turns.running.pop_if(|running| running.0 == end);
        let mut stage = resumed.map_or(Stage::First(0), |running| running.1);
        let (stage, missing) = loop {
            let (sources, known) = match stage {
                Stage::First(known) => (&own.first, known),
                Stage::Next(known) => (&own.next, known),
                Stage::Condition if cells.lacks(own.condition) => break (stage, own.condition),
                Stage::Condition => {
                    let holds = cells.values[own.condition.index()].to_bits() != 0;
                    if holds && turns.count < own.max_turns {
                        turns.count += 1;
                        (&own.next, 0)
                    } else {
                        turns.spent.extend(holds.then_some(end));
                        cells.values[end.index()] = cells.values[own.condition.index()];
                        return None;
                    }
                }
            };
            if let Some(at) = (known..sources.len()).find(|&at| cells.lacks(sources[at])) {
                let is_first = matches!(stage, Stage::First(_));
                break (if is_first { Stage::First(at) } else { Stage::Next(at) }, sources[at]);
            }
            turns.staged.clear();
            turns.staged.extend(sources.iter().map(|source| cells.values[source.index()]));
            for (&carried, &number) in own.carried.iter().zip(&turns.staged) {
                // An outer loop ends later, and so has the lower level.
                cells.set(carried, number, CURRENT - 1 - end.0, &shared.users);
            }
            stage = Stage::Condition;
        };
        turns.running.push((end, stage));
        Some(missing)
    }

    /// Gives the next request a whole budget, and keeps nothing that rests on the end of this one.
    pub(super) fn forget_turns(&mut self) {
        let Self { shared, cells, turns, .. } = self;
        turns.spent.drain(..).for_each(|end| cells.forget(end, &shared.users));
        turns.running.clear();
        turns.count = 0;
    }
}
