//! What a derivative is by: the leaves of the graph that move, and how fast along each column.

use rustc_hash::FxHashMap;

use crate::graph::{NodeId, Op};
use crate::passes::Variable;

/// A variable's part in a column of derivatives.
#[derive(Clone, Copy)]
pub(crate) struct Seed {
    pub column: u32,
    /// How fast the variable moves along that column; 1 if `None`.
    pub speed: Option<NodeId>,
}

/// What may lie behind a variable that stands for a value of a loop. Each is a bit.
pub(super) mod past {
    pub const CURVED: u64 = 1;
    pub const ROUGH: u64 = 1 << 1;
    pub const STEEP: u64 = 1 << 2;
    pub const INFINITE: u64 = 1 << 3;
    pub const OUTGROWS: u64 = 1 << 4;
    pub const FALLS: u64 = 1 << 5;
    /// A root, an `abs`, or any other function that `sites` would count.
    pub const SITE: u64 = 1 << 6;
}

/// A variable that stands for what a loop carries into a turn, or ends with.
#[derive(Default)]
pub(super) struct LoopValue {
    pub tangents: Vec<Seed>,
    /// It is 0 only where the value is constant all around. Without it, nothing is known of that.
    pub motion: Option<NodeId>,
    /// Bits of [`past`].
    pub past: u64,
}

#[derive(Default)]
pub(crate) struct Seeds {
    pub(super) of_variables: FxHashMap<Variable, Seed>,
    pub(super) of_loops: FxHashMap<Variable, LoopValue>,
    /// Whether a value of a loop may hold a slope of `abs`, even one that does not move.
    pub(super) hide_sides: bool,
}

impl FromIterator<(Variable, Seed)> for Seeds {
    fn from_iter<I: IntoIterator<Item = (Variable, Seed)>>(seeds: I) -> Self {
        Self { of_variables: seeds.into_iter().collect(), ..Self::default() }
    }
}

impl Seeds {
    /// Those of the variable that `op` reads, if it reads one.
    pub(super) fn of(&self, op: &Op) -> &[Seed] {
        match Variable::of(op).and_then(|variable| self.of_variables.get(&variable)) {
            Some(seed) => std::slice::from_ref(seed),
            None => self.loop_value(op).map_or(&[], |value| &value.tangents),
        }
    }

    pub(super) fn loop_value(&self, op: &Op) -> Option<&LoopValue> {
        self.of_loops.get(&Variable::of(op)?)
    }
}

/// A column for each variable. One that is listed twice has its last.
pub(crate) fn unit_seeds(variables: &[Variable]) -> Seeds {
    let seeds = (0..).map(|column| Seed { column, speed: None });
    variables.iter().copied().zip(seeds).collect()
}
