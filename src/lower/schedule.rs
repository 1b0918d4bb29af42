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

fn analyse(items: &[Item], outputs: &[u32], copies: impl Fn(Value) -> Copies) -> Option<Scopes> {
    let roots = outputs.iter().copied().map(Value);
    Scopes::of_graph(items.len(), |at| items[at.index()], roots, copies, &Nesting::default())
}

/// With a copy of each item for each branch that needs it, unless that takes too many.
fn exactly(items: &[Item], outputs: &[u32], nesting: &Nesting) -> Option<Scopes> {
    let most =
        |item: Value| if nesting.depth(item.0) == 0 { MAX_COPIES } else { MAX_COPIES_IN_LOOPS };
    analyse(items, outputs, |item| Copies::AtMost(most(item)))
}

impl Schedule {
    /// Whether each item is computed only where it is needed. Else shared work is done once, ahead
    /// of its branches.
    pub fn is_exact(items: &[Item], outputs: &[u32], nesting: &Nesting) -> bool {
        exactly(items, outputs, nesting).is_some()
    }

    /// Loops are lazy items like any other. `nesting` says which items lie in one.
    pub fn new(items: &[Item], outputs: &[u32], nesting: &Nesting) -> Self {
        let scopes =
            exactly(items, outputs, nesting).or_else(|| analyse(items, outputs, |_| Copies::One));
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
