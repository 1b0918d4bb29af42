//! Under which conditions each node is needed.
//!
//! A scope is a chain of conditions, so scopes form a tree. A node that branches share is either
//! computed once in their common ancestor, or, where that could trap, once in each.
//!
//! A loop is a scope too, whose condition is the node that ends it, and its body is a branch of
//! that. It is computed in one place, and what does not change in it is computed outside.

use std::collections::BTreeSet;
use std::iter::successors;

use rustc_hash::FxHashMap;

use super::dag::{Dag, DagNode, DagOp, Value};
use super::needs::Use;
use crate::graph::Nesting;
use crate::math::Primitive;

/// The most scopes that a node is repeated in. It bounds the growth of a tape.
pub(super) const MAX_COPIES: usize = 8;
/// How many more instances than that a small program may have in all.
const SPARE_INSTANCES: usize = 1 << 18;
/// Up to this many scopes are compared in pairs. More are followed outward, which deep ones make slow.
const MAX_COMPARED: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Scope(u32);

impl Scope {
    /// The scope of what every point needs.
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A scope other than the root: the part of `parent` where `condition` has the value `holds`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Branch {
    pub parent: Scope,
    pub condition: Value,
    pub holds: bool,
}

#[derive(Clone, Copy, Default)]
struct ScopeEntry {
    branch: Branch,
    depth: u32,
    /// A far ancestor, chosen so that any ancestor is a logarithmic number of steps away.
    leap: Scope,
    /// The innermost loop that holds it or that it is, or else the root, and how many hold it.
    of_loop: Scope,
    loop_depth: u32,
}

/// In how many scopes a node that branches share is computed.
#[derive(Clone, Copy)]
pub(super) enum Copies {
    /// In their common ancestor.
    One,
    /// In each. With more than this many, the analysis fails.
    AtMost(usize),
}

/// A node of a [`Dag`], or of any other graph whose operands come before their users.
#[derive(Clone, Copy)]
pub(crate) struct LazyNode<'a, Id> {
    pub operands: &'a [Id],
    /// `Select`, `MaskAnd` or `MaskOr`, if the first operand says which others are needed. The end
    /// of a loop is a `MaskAnd` of its condition and its body.
    pub lazy: Option<Primitive>,
    pub is_leaf: bool,
}

impl<'a> LazyNode<'a, Value> {
    pub(super) fn of(node: &'a DagNode) -> Self {
        let lazy = match node.op {
            DagOp::Lazy(primitive) => Some(primitive),
            DagOp::Repeat(_) => Some(Primitive::MaskAnd),
            _ => None,
        };
        Self { operands: node.operands(), lazy, is_leaf: node.op.is_leaf() }
    }
}

impl<Id: Copy + Into<Value>> LazyNode<'_, Id> {
    /// The part of `parent` that needs the operand at `position`, unless all of it does.
    pub(super) fn branch(self, position: usize, parent: Scope) -> Option<Branch> {
        let holds = self.lazy? != Primitive::MaskOr && position == 1;
        (position > 0).then(|| Branch { parent, condition: self.operands[0].into(), holds })
    }

    pub fn each_use(self, mut visit: impl FnMut(Value, Use)) {
        for (position, &operand) in self.operands.iter().enumerate() {
            let branch = self.branch(position, Scope::ROOT);
            visit(
                operand.into(),
                branch.map_or(Use::Always, |it| Use::Where(it.condition, it.holds)),
            );
        }
    }
}

/// One computation of a node.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    pub value: Value,
    pub scope: Scope,
}

pub(super) struct ScopeTree {
    entries: Vec<ScopeEntry>,
    by_branch: FxHashMap<Branch, Scope>,
}

pub(super) struct Scopes {
    pub tree: ScopeTree,
    /// The instances of each node lie together.
    pub instances: Vec<Instance>,
    ranges: Vec<std::ops::Range<u32>>,
}

impl Scopes {
    /// Computes each node once, perhaps for a point that does not need it.
    pub fn shared(dag: &Dag) -> Self {
        Self::analyse(dag, |_| Copies::One).expect("only repeating a node can fail")
    }

    /// Computes a node only for a point that needs it; `None` if that takes too many copies.
    pub fn exact(dag: &Dag) -> Option<Self> {
        Self::analyse(dag, |_| Copies::AtMost(MAX_COPIES))
    }

    pub fn analyse(dag: &Dag, copies: impl Fn(Value) -> Copies) -> Option<Self> {
        let node = |value: Value| LazyNode::of(&dag.nodes()[value.index()]);
        Self::of_graph(dag.nodes().len(), node, dag.roots(), copies, &dag.nesting())
    }

    /// The same for any graph of `count` nodes. A loop that `nesting` lacks is ordinary work.
    pub fn of_graph<'a, Id: Copy + Into<Value> + 'a>(
        count: usize,
        node_at: impl Fn(Value) -> LazyNode<'a, Id>,
        roots: impl Iterator<Item = Value>,
        copies: impl Fn(Value) -> Copies,
        nesting: &Nesting,
    ) -> Option<Self> {
        let (mut tree, mut instances) = (ScopeTree::new(), Vec::with_capacity(count));
        let mut ranges = vec![0..0; count];
        // The root, which is by far the commonest, is kept out of the lists.
        let mut always = vec![false; count];
        let mut sometimes: FxHashMap<Value, Vec<Scope>> = FxHashMap::default();
        roots.for_each(|root| always[root.index()] = true);
        for at in (0..count).rev() {
            let value = Value(at as u32);
            let node = node_at(value);
            let (first, ends_loop) = (instances.len(), nesting.is_end(value.0));
            if always[at] {
                instances.push(Instance { value, scope: Scope::ROOT });
            } else if let Some(uses) = sometimes.remove(&value) {
                let fits = |cover: &[Scope], most| {
                    cover.len() <= most && first <= MAX_COPIES * count + SPARE_INSTANCES
                };
                let homes = match if ends_loop { Copies::One } else { copies(value) } {
                    Copies::One => vec![tree.enclosing(&uses)],
                    Copies::AtMost(most) => Some(tree.cover(uses)).filter(|it| fits(it, most))?,
                };
                instances.extend(homes.into_iter().map(|scope| Instance { value, scope }));
            }
            ranges[at] = first as u32..instances.len() as u32;
            for &Instance { scope, .. } in &instances[first..] {
                let scope = if ends_loop { tree.open_loop(scope, value) } else { scope };
                for (position, operand) in node.operands.iter().map(|&id| id.into()).enumerate() {
                    let scope = node.branch(position, scope).map_or(scope, |it| tree.open(it));
                    let scope = tree.outside_loops(scope, nesting.depth(operand.0));
                    if scope == Scope::ROOT || node_at(operand).is_leaf {
                        always[operand.index()] = true;
                    } else {
                        sometimes.entry(operand).or_default().push(scope);
                    }
                }
            }
        }
        Some(Self { tree, instances, ranges })
    }

    /// The scope in which an instance of `node` in `scope` needs its operand at `position`. For the
    /// end of a loop, `scope` is that loop.
    pub fn of_operand(&self, node: &DagNode, position: usize, scope: Scope) -> Scope {
        let branch = LazyNode::of(node).branch(position, scope);
        branch.map_or(scope, |branch| self.tree.by_branch[&branch])
    }

    pub fn instances_of(&self, value: Value) -> &[Instance] {
        let range = &self.ranges[value.index()];
        &self.instances[range.start as usize..range.end as usize]
    }

    /// The scope of a node that is computed in just one.
    pub fn only_scope(&self, value: Value) -> Option<Scope> {
        if let [only] = self.instances_of(value) { Some(only.scope) } else { None }
    }

    /// The index of the instance of `value` that serves `scope`.
    #[inline(always)]
    pub fn instance(&self, value: Value, scope: Scope) -> usize {
        let range = &self.ranges[value.index()];
        let last = range.end as usize - 1;
        let encloses = |&at: &usize| self.tree.encloses(self.instances[at].scope, scope);
        (range.start as usize..last).find(encloses).unwrap_or(last)
    }
}

impl ScopeTree {
    pub fn new() -> Self {
        Self { entries: vec![ScopeEntry::default()], by_branch: FxHashMap::default() }
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn branch(&self, scope: Scope) -> Branch {
        self.entries[scope.index()].branch
    }

    /// Those of all scopes but the root, in order.
    pub fn branches(&self) -> impl Iterator<Item = Branch> {
        self.entries[1..].iter().map(|entry| entry.branch)
    }

    pub fn open(&mut self, branch: Branch) -> Scope {
        *self.by_branch.entry(branch).or_insert_with(|| {
            let parent = self.entries[branch.parent.index()];
            let far = self.entries[parent.leap.index()];
            let doubles =
                parent.depth - far.depth == far.depth - self.entries[far.leap.index()].depth;
            let leap = if doubles { far.leap } else { branch.parent };
            self.entries.push(ScopeEntry { branch, depth: parent.depth + 1, leap, ..parent });
            Scope(self.entries.len() as u32 - 1)
        })
    }

    fn open_loop(&mut self, parent: Scope, end: Value) -> Scope {
        let scope = self.open(Branch { parent, condition: end, holds: true });
        let entry = &mut self.entries[scope.index()];
        (entry.of_loop, entry.loop_depth) = (scope, entry.loop_depth + 1);
        scope
    }

    /// The scope of the loop whose `end` is computed in `parent`.
    pub fn loop_ended_by(&self, end: Value, parent: Scope) -> Scope {
        self.by_branch[&Branch { parent, condition: end, holds: true }]
    }

    /// The innermost loop that holds `scope` or that it is, or else the root.
    pub fn loop_of(&self, scope: Scope) -> Scope {
        self.entries[scope.index()].of_loop
    }

    /// The innermost scope around `scope` that lies in no more than `depth` loops.
    #[inline]
    fn outside_loops(&self, mut scope: Scope, depth: u32) -> Scope {
        let is_within = |scope: Scope| self.entries[scope.index()].loop_depth > depth;
        while is_within(scope) {
            let ScopeEntry { branch, leap, .. } = self.entries[scope.index()];
            scope = if is_within(leap) { leap } else { branch.parent };
        }
        scope
    }

    fn depth(&self, scope: Scope) -> u32 {
        self.entries[scope.index()].depth
    }

    fn ancestor(&self, mut scope: Scope, depth: u32) -> Scope {
        while self.depth(scope) > depth {
            let ScopeEntry { branch, leap, .. } = self.entries[scope.index()];
            scope = if self.depth(leap) >= depth { leap } else { branch.parent };
        }
        scope
    }

    pub fn encloses(&self, outer: Scope, inner: Scope) -> bool {
        self.ancestor(inner, self.depth(outer)) == outer
    }

    /// The innermost scope around all of `uses`.
    fn enclosing(&self, uses: &[Scope]) -> Scope {
        uses.iter().fold(uses[0], |a, &b| {
            let (mut a, mut b) = (self.ancestor(a, self.depth(b)), self.ancestor(b, self.depth(a)));
            while a != b {
                let [x, y] = [a, b].map(|scope| self.entries[scope.index()]);
                (a, b) = if x.leap == y.leap {
                    (x.branch.parent, y.branch.parent)
                } else {
                    (x.leap, y.leap)
                };
            }
            a
        })
    }

    /// Fewer scopes that hold for the same points as `uses`.
    fn cover(&self, mut uses: Vec<Scope>) -> Vec<Scope> {
        let enclosing = self.enclosing(&uses);
        if uses.contains(&enclosing) {
            return vec![enclosing];
        }
        // Both sides of a condition make its parent, which was opened earlier than either.
        let mut pending: BTreeSet<Scope> = uses.drain(..).collect();
        while let Some(scope) = pending.pop_last() {
            if scope == enclosing {
                return vec![enclosing];
            }
            let branch = self.branch(scope);
            let other_side = self.by_branch.get(&Branch { holds: !branch.holds, ..branch });
            if other_side.is_some_and(|other| pending.remove(other)) {
                pending.insert(branch.parent);
            } else {
                uses.push(scope);
            }
        }
        // None may lie in another, or the nodes of one loop would get different copies.
        let all = uses.clone();
        if all.len() <= MAX_COMPARED {
            uses.retain(|&it| !all.iter().any(|&outer| outer != it && self.encloses(outer, it)));
            return uses;
        }
        let mut is_covered = FxHashMap::from_iter(all.into_iter().map(|scope| (scope, true)));
        is_covered.insert(enclosing, false);
        uses.retain(|&scope| {
            let outward = successors(Some(scope), |&it| Some(self.branch(it).parent)).skip(1);
            let path = Vec::from_iter(outward.take_while(|it| !is_covered.contains_key(it)));
            let is_inner = is_covered[&self.branch(*path.last().unwrap_or(&scope)).parent];
            is_covered.extend(path.into_iter().map(|it| (it, is_inner)));
            !is_inner
        });
        uses
    }
}
