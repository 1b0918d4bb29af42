//! Boolean functions as reduced ordered decision diagrams, in which equal functions are one node.
//!
//! A function that takes too long to find becomes a variable of its own. That loses an equality,
//! and never makes a false one.

use rustc_hash::FxHashMap;

use crate::base::paths::Path;
use crate::lower::dag::Value;
use crate::lower::scopes::{Branch, Scope, ScopeTree};

/// The steps that any one operation may take, how many more at most, and how many more in all.
const FREE_STEPS: usize = 16;
const MAX_STEPS: usize = 1 << 13;
const SPARE_STEPS: usize = 1 << 20;
/// Each variable adds this many to the last two, so that a long chain is no obstacle.
const STEPS_PER_VARIABLE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Function(u32);

impl Function {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Decision {
    /// Newer variables are tested first, so joining one to any function takes a single step.
    variable: u32,
    /// Where the variable is false, and where it is true.
    sides: [Function; 2],
}

pub(super) struct Diagrams {
    decisions: Vec<Decision>,
    known: FxHashMap<Decision, Function>,
    joined: FxHashMap<(bool, [Function; 2]), Function>,
    /// A function lies within one that it was narrowed from. So it takes few steps to see that
    /// passing many exits implies passing the first of them.
    narrowings: ScopeTree,
    scopes: FxHashMap<Function, Scope>,
    variables: u32,
    spare_steps: usize,
}

impl Diagrams {
    pub fn new() -> Self {
        let constant = |function| Decision { variable: 0, sides: [function; 2] };
        let decisions = vec![constant(Function::FALSE), constant(Function::TRUE)];
        let ((known, joined, scopes), narrowings) = (Default::default(), ScopeTree::new());
        Self {
            decisions,
            known,
            joined,
            narrowings,
            scopes,
            variables: 0,
            spare_steps: SPARE_STEPS,
        }
    }

    /// The opposite of a new variable, and that variable.
    pub fn new_variable(&mut self) -> [Function; 2] {
        self.variables += 1;
        self.spare_steps += STEPS_PER_VARIABLE;
        [[Function::TRUE, Function::FALSE], [Function::FALSE, Function::TRUE]]
            .map(|sides| self.decide(Decision { variable: self.variables, sides }))
    }

    fn decide(&mut self, decision: Decision) -> Function {
        if decision.sides[0] == decision.sides[1] {
            return decision.sides[0];
        }
        *self.known.entry(decision).or_insert_with(|| {
            self.decisions.push(decision);
            Function(self.decisions.len() as u32 - 1)
        })
    }

    /// Where both of the `pair` hold, or else where either does.
    pub fn join(&mut self, is_both: bool, pair: [Function; 2]) -> Function {
        if let Some(function) = self.known_join(is_both, pair) {
            return function;
        }
        if let [Some(&a), Some(&b)] = pair.map(|it| self.scopes.get(&it))
            && let is_first_wider = self.narrowings.encloses(a, b)
            && (is_first_wider || self.narrowings.encloses(b, a))
        {
            return pair[usize::from(is_first_wider == is_both)];
        }
        let function = self.by_decisions(is_both, pair);
        if is_both {
            let wider = self.scope(pair[0], Scope::ROOT);
            self.scope(function, wider);
        }
        function
    }

    /// If the function has none yet, it lies within `parent`.
    fn scope(&mut self, function: Function, parent: Scope) -> Scope {
        let branch = Branch { parent, condition: Value(function.0), holds: true };
        *self.scopes.entry(function).or_insert_with(|| self.narrowings.open(branch))
    }

    fn by_decisions(&mut self, is_both: bool, pair: [Function; 2]) -> Function {
        let longest = MAX_STEPS + STEPS_PER_VARIABLE * self.variables as usize;
        let most = FREE_STEPS + self.spare_steps.min(longest);
        let (mut pending, mut steps) = (vec![pair], 0);
        while let Some(&pair) = pending.last()
            && steps < Path::Loops.threshold(most, 2)
        {
            if self.known_join(is_both, pair).is_some() {
                pending.pop();
                continue;
            }
            steps += 1;
            let [a, b] = pair.map(|it| self.decisions[it.0 as usize]);
            let variable = a.variable.max(b.variable);
            let halves = [0, 1].map(|side| {
                [(a, pair[0]), (b, pair[1])].map(|(top, whole)| {
                    if top.variable == variable { top.sides[side] } else { whole }
                })
            });
            if let [Some(no), Some(yes)] = halves.map(|half| self.known_join(is_both, half)) {
                let function = self.decide(Decision { variable, sides: [no, yes] });
                self.joined.insert((is_both, sorted(pair)), function);
            } else {
                pending.extend(halves);
            }
        }
        self.spare_steps -= steps.saturating_sub(FREE_STEPS);
        self.known_join(is_both, pair).unwrap_or_else(|| self.new_variable()[1])
    }

    fn known_join(&self, is_both: bool, pair: [Function; 2]) -> Option<Function> {
        match sorted(pair) {
            [a, b] if a == b => Some(a),
            [a, b] if a <= Function::TRUE => {
                Some(if is_both == (a == Function::TRUE) { b } else { a })
            }
            pair => self.joined.get(&(is_both, pair)).copied(),
        }
    }
}

fn sorted([a, b]: [Function; 2]) -> [Function; 2] {
    [a.min(b), a.max(b)]
}
