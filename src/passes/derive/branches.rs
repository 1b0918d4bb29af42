//! The conditions under which each share of a derivative counts.
//!
//! A share is computed inside the same conditionals as the branch that it comes from. So a branch
//! not taken adds exactly nothing, and its partial derivatives are never evaluated.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::algebra::{Algebra, Term};
use crate::base::error::Result;
use crate::graph::{NodeId, Operator};

/// A share deeper than this gets one combined condition, so that the result stays linear in size.
const MAX_NESTING: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Condition {
    pub node: NodeId,
    pub holds: bool,
}

impl From<NodeId> for Condition {
    fn from(node: NodeId) -> Self {
        Self { node, holds: true }
    }
}

/// A chain of conditions. It comes after the scopes around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct BranchScope(u32);

impl BranchScope {
    pub const ROOT: Self = Self(0);
}

#[derive(Default)]
pub(super) struct Branches {
    /// The parent and the last condition of each scope but the root.
    entries: Vec<(BranchScope, Condition)>,
    by_entry: FxHashMap<(BranchScope, Condition), BranchScope>,
    /// The whole chain as one condition.
    combined: FxHashMap<BranchScope, NodeId>,
}

/// Shares on their way out of their scopes.
#[derive(Clone, Copy)]
struct Sum {
    term: Term,
    /// Not zero where some share counts.
    counts: Term,
    /// The scope that those two are for. It may be inside the one that the sum has reached.
    home: BranchScope,
    climbed: u32,
}

impl Sum {
    fn new(home: BranchScope, term: Term, counts: Term) -> Self {
        Self { term, counts, home, climbed: 0 }
    }

    /// This sum where `condition` is met, else `other`, in the home of that.
    fn or_else(self, algebra: &mut Algebra, condition: Condition, other: Self) -> Result<Self> {
        let term = algebra.choose(condition, self.term, other.term)?;
        Ok(Self::new(other.home, term, algebra.choose(condition, self.counts, other.counts)?))
    }

    fn nothing(home: BranchScope) -> Self {
        Self::new(home, Term::ZERO, Term::ZERO)
    }
}

impl Branches {
    pub fn open(&mut self, parent: BranchScope, condition: Condition) -> BranchScope {
        *self.by_entry.entry((parent, condition)).or_insert_with(|| {
            self.entries.push((parent, condition));
            BranchScope(self.entries.len() as u32)
        })
    }

    /// The sum of `shares`, and the scope in which any of them counts.
    pub fn gather(
        &mut self,
        algebra: &mut Algebra,
        shares: &[(BranchScope, Term)],
    ) -> Result<(BranchScope, Term)> {
        let Sum { term, counts, home, .. } = self.add_up(algebra, shares, false)?;
        if counts == Term::ONE {
            return Ok((home, term));
        }
        Ok((self.open(home, algebra.node(counts)?.into()), term))
    }

    /// The sum of `shares` at every point.
    pub fn total(&mut self, algebra: &mut Algebra, shares: &[(BranchScope, Term)]) -> Result<Term> {
        Ok(self.add_up(algebra, shares, true)?.term)
    }

    fn add_up(
        &mut self,
        algebra: &mut Algebra,
        shares: &[(BranchScope, Term)],
        to_root: bool,
    ) -> Result<Sum> {
        // At the root nobody asks where shares count, and a constant there costs nothing.
        let to_root = to_root || shares.iter().any(|share| share.0 == BranchScope::ROOT);
        let counts = if to_root { Term::ZERO } else { Term::ONE };
        let mut at_root = Term::ZERO;
        let mut sums = BTreeMap::new();
        for &(scope, term) in shares {
            match scope {
                BranchScope::ROOT => at_root = algebra.plus(at_root, term)?,
                _ => self.join(algebra, &mut sums, scope, Sum::new(scope, term, counts))?,
            }
        }
        while let Some((scope, mut sum)) = sums.pop_last() {
            if scope == BranchScope::ROOT || (sums.is_empty() && !to_root) {
                let sum = self.lift(algebra, sum, scope)?;
                if !to_root {
                    return Ok(sum);
                }
                at_root = algebra.plus(at_root, sum.term)?;
                break;
            }
            let (mut parent, condition) = self.entry(scope);
            let opposite = Condition { holds: !condition.holds, ..condition };
            let sibling = self.by_entry.get(&(parent, opposite));
            if let Some((other_side, other)) = sibling.and_then(|side| sums.remove_entry(side)) {
                sum = self.lift(algebra, sum, scope)?;
                let other = Sum { home: parent, ..self.lift(algebra, other, other_side)? };
                sum = sum.or_else(algebra, condition, other)?;
            } else if sum.climbed < MAX_NESTING {
                sum.climbed += 1;
            } else {
                parent = BranchScope::ROOT;
                let condition = self.combine(algebra, sum.home)?;
                sum = sum.or_else(algebra, condition, Sum::nothing(parent))?;
            }
            self.join(algebra, &mut sums, parent, sum)?;
        }
        Ok(Sum::new(BranchScope::ROOT, at_root, Term::ONE))
    }

    fn join(
        &self,
        algebra: &mut Algebra,
        sums: &mut BTreeMap<BranchScope, Sum>,
        scope: BranchScope,
        mut sum: Sum,
    ) -> Result<()> {
        if let Some(other) = sums.remove(&scope) {
            let (a, b) = (self.lift(algebra, other, scope)?, self.lift(algebra, sum, scope)?);
            let counts = if a.counts == Term::ONE || b.counts == Term::ONE {
                Term::ONE
            } else {
                algebra.plus(a.counts, b.counts)?
            };
            sum = Sum::new(scope, algebra.plus(a.term, b.term)?, counts);
        }
        sums.insert(scope, sum);
        Ok(())
    }

    /// Puts `sum` under the conditions between its home and `scope`.
    fn lift(&self, algebra: &mut Algebra, mut sum: Sum, scope: BranchScope) -> Result<Sum> {
        while sum.home != scope {
            let (parent, condition) = self.entry(sum.home);
            sum = sum.or_else(algebra, condition, Sum::nothing(parent))?;
        }
        Ok(sum)
    }

    fn combine(&mut self, algebra: &mut Algebra, scope: BranchScope) -> Result<Condition> {
        let mut missing = Vec::new();
        let mut outer = scope;
        while outer != BranchScope::ROOT && !self.combined.contains_key(&outer) {
            missing.push(outer);
            outer = self.entry(outer).0;
        }
        for inner in missing.into_iter().rev() {
            let (parent, Condition { mut node, holds }) = self.entry(inner);
            if !holds {
                node = algebra.operate(Operator::Not, &[node])?;
            }
            if let Some(outer) = self.combined.get(&parent) {
                node = algebra.operate(Operator::And, &[*outer, node])?;
            }
            self.combined.insert(inner, node);
        }
        Ok(self.combined[&scope].into())
    }

    fn entry(&self, scope: BranchScope) -> (BranchScope, Condition) {
        self.entries[scope.0 as usize - 1]
    }
}
