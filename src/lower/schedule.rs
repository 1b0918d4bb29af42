//! In which order, and under which conditions, an export computes its terms.

use super::dag::Value;
use super::scopes::{Copies, Instance, LazyNode, MAX_COPIES, Scope, Scopes};
use crate::graph::Nesting;

/// Each copy of a loop copies all that is in it.
const MAX_COPIES_IN_LOOPS: usize = 64;

/// A node of the caller's graph. Its operands are earlier items.
pub(crate) type Item<'a> = LazyNode<'a, u32>;

impl From<u32> for Value {
    fn from(index: u32) -> Self {
        Self(index)
    }
}

/// One computation of an item. Branches that share an item may each have their own.
pub(crate) struct Computation {
    pub item: u32,
    /// An index into [`Schedule::regions`], or 0 for what every point needs.
    pub region: usize,
    /// Earlier steps.
    pub operands: Box<[u32]>,
}

/// The part of `parent` where the step `condition` has the value `holds`.
#[derive(Clone, Copy, Default)]
pub(crate) struct GuardedRegion {
    pub parent: usize,
    pub condition: usize,
    pub holds: bool,
}

/// The steps that the outputs need, each after the conditions of its region.
pub(crate) struct Schedule {
    pub steps: Vec<Computation>,
    pub regions: Vec<GuardedRegion>,
    pub outputs: Vec<u32>,
}

impl Schedule {
    /// Loops are lazy items like any other, so each runs only where it is needed. `nesting` says
    /// which items lie in one.
    pub fn new(items: &[Item], outputs: &[u32], nesting: &Nesting) -> Self {
        let analyse = |copies: &dyn Fn(Value) -> Copies| {
            let roots = outputs.iter().copied().map(Value);
            Scopes::of_graph(
                items.len(),
                |at| items[at.index()],
                roots,
                copies,
                &Nesting::default(),
            )
        };
        // Work that many branches share should not make every loop run ahead of its branch. Work
        // in a loop has no place outside it, so it cannot be shared among copies of that loop.
        let exactly = |item: Value| match nesting.depth(item.0) {
            _ if !nesting.has_loops() => Copies::AtMost(MAX_COPIES),
            0 => Copies::Preferably(MAX_COPIES),
            _ => Copies::AtMost(MAX_COPIES_IN_LOOPS),
        };
        let scopes = analyse(&exactly).or_else(|| analyse(&|_| Copies::One));
        let mut scopes = scopes.expect("only repeating an item can fail");
        let regions = vec![GuardedRegion::default(); scopes.tree.count()];
        let mut schedule = Self { steps: Vec::new(), regions, outputs: Vec::new() };
        let mut done = vec![None; scopes.instances.len()];
        for &output in outputs {
            // Each entry is an instance, and the steps of its operands so far.
            let mut stack = vec![(scopes.instance(Value(output), Scope::ROOT), Vec::new())];
            while let Some((instance, operands)) = stack.pop() {
                let Instance { value, scope } = scopes.instances[instance];
                let (item, position) = (items[value.index()], operands.len());
                if done[instance].is_none() && position < item.operands.len() {
                    let inner = item.branch(position, scope).map_or(scope, |branch| {
                        let (inner, condition) = (scopes.tree.open(branch), operands[0] as usize);
                        schedule.regions[inner.index()] =
                            GuardedRegion { parent: scope.index(), condition, holds: branch.holds };
                        inner
                    });
                    let operand = scopes.instance(Value(item.operands[position]), inner);
                    stack.extend([(instance, operands), (operand, Vec::new())]);
                    continue;
                }
                let step = *done[instance].get_or_insert_with(|| {
                    let (item, operands) = (value.0, operands.into());
                    schedule.steps.push(Computation { item, region: scope.index(), operands });
                    schedule.steps.len() as u32 - 1
                });
                stack.last_mut().map_or(&mut schedule.outputs, |user| &mut user.1).push(step);
            }
        }
        schedule
    }
}
