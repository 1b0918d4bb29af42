//! A parsed text.
//!
//! An expression is a run of [`Step`]s in postfix order, so that nothing recurses to build it,
//! read it or drop it.

use super::{Name, Symbol};
use crate::base::error::Span;
use crate::front::dialects::Dialect;
use crate::graph::Operator;

/// What a step does to a stack of values.
///
/// A comprehension keeps the order of its text: `Begin`, the element, `Yield`, each clause's
/// expression with its `For` or `Filter`, then `Repeat`. Its clauses run first.
///
/// A block is `Block`, its statements, `EndBlock`, a step for the first value of each local, and
/// `Enter`. Those last steps run first.
#[derive(Clone, Copy, Debug)]
pub(crate) enum StackEffect {
    Number(f64),
    /// Words in quotes.
    Text,
    Variable(Symbol),
    /// A parameter, a loop's variable or a block's local, counted from the statement's outermost.
    Local(u32),
    /// Says that `diff` or `grad` varies the name before it.
    Varied,
    /// Replaces the operator's operands by its result.
    Operator(Operator),
    /// The same, as the script's dialect defines it.
    Redefined(Operator),
    /// These lie around an operand that only some points reach.
    BeginBranch,
    EndBranch,
    /// `%`, which stays the built-in `fmod` whatever else takes that name.
    Remainder,
    /// `@`.
    Product,
    /// `*` before an argument or an element.
    Spread,
    Call {
        function: Symbol,
        arguments: u32,
    },
    /// Holds the place of a step that the parser fills in later. That of a plain list stays empty.
    Nothing,
    /// Replaces this many values by an array of them.
    Array(u32),
    /// Replaces an array and an index by the element.
    Index,
    /// The same for an index before a comma.
    Row,
    /// The letters at its span pick elements.
    Swizzle,
    /// Goes to the step `clauses`. The finished comprehension goes on at `end`.
    Begin {
        clauses: u32,
        end: u32,
    },
    /// Takes an element, and starts the next turn of the innermost loop.
    Yield,
    For(Locals),
    Filter,
    /// Goes back to the element's first step.
    Repeat(u32),
    /// `end` is the step of its `EndBlock`.
    Block {
        locals: Locals,
        end: u32,
    },
    EndBlock {
        after: u32,
    },
    /// A local's first value: none.
    Unassigned,
    /// The same: that of an outer local, if it has one.
    Copy(u32),
    /// The same: that of the variable, if there is one.
    VariableIfAny(Symbol),
    /// Takes the first values, and goes to the statements of the `Block` at this step.
    Enter(u32),
    /// What the parser writes for a `Place`.
    Target {
        symbol: Symbol,
        is_read: bool,
    },
    /// A local to assign to. `Index`, `Row` and `Swizzle` narrow it.
    Place(u32),
    /// Takes places, then values.
    Assign {
        targets: u32,
        values: u32,
        operator: Option<Operator>,
    },
    /// Takes the value of a call that stands alone.
    Discard,
    /// Takes a condition. `otherwise` is the step of its `Else`, which is always there.
    If {
        otherwise: u32,
    },
    Else {
        end: u32,
    },
    EndIf,
    /// One of the script's `loops`. Its condition follows, and then `Test`.
    While(u32),
    Test,
    /// The same, after its array.
    ForEach(u32),
    EndTurn,
    Break,
    Continue,
    /// Takes a value. A block's last expression ends with this too.
    Return,
}

/// A run of a script's `locals`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Locals {
    pub(super) first: u32,
    pub count: u32,
}

impl Locals {
    pub fn indices(self) -> std::ops::Range<u32> {
        self.first..self.first + self.count
    }
}

/// How one of a script's `locals` is used.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LocalUse {
    /// Whether a derivative is taken by it.
    pub is_varied: bool,
    /// Whether it may be read where the text does not show that it has been assigned.
    pub may_be_unassigned: bool,
}

/// A `while` or a `for` in a block.
#[derive(Debug)]
pub(crate) struct LoopStatement {
    pub names: Locals,
    /// The step of its `EndTurn`.
    pub end: u32,
    /// The locals that it assigns to, and that may have a value before it.
    pub changed: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub action: StackEffect,
    /// The literal, name or sign.
    pub span: Span,
}

/// A definition or a bare expression.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement {
    /// The name that it defines, if any.
    pub target: Option<Name>,
    /// The parameters, if it defines a function.
    pub params: Option<Locals>,
    /// Where it starts in the text.
    pub first_token: Span,
    /// Its expression is `steps[first_step..end_step]` of the script.
    pub first_step: u32,
    pub end_step: u32,
}

impl Statement {
    /// The variable that it defines, if any.
    pub fn variable(&self) -> Option<Name> {
        self.target.filter(|_| self.params.is_none())
    }
}

/// A parsed text. Empty statements are left out.
#[derive(Debug, Default)]
pub(crate) struct Script {
    /// Its functions come before the built-in ones.
    pub dialect: Dialect,
    pub statements: Vec<Statement>,
    pub steps: Vec<Step>,
    pub loops: Vec<LoopStatement>,
    /// The names that functions, loops and blocks bind.
    pub locals: Vec<Name>,
    /// For each of those.
    pub local_uses: Vec<LocalUse>,
}

impl Script {
    /// Makes room for the steps that `text` is likely to have.
    pub fn for_text(text: &str, dialect: Dialect) -> Self {
        Self { dialect, steps: Vec::with_capacity(text.len().min(1 << 15)), ..Self::default() }
    }

    pub fn next_step(&self) -> u32 {
        self.steps.len() as u32
    }

    pub fn ends_with_call(&self) -> bool {
        matches!(self.steps.last(), Some(Step { action: StackEffect::Call { .. }, .. }))
    }

    /// The parameters of a function, as they stand in its brackets.
    pub fn spelled(&self, params: Locals, text: &str) -> String {
        Vec::from_iter(self.names(params).iter().map(|name| name.span.of(text))).join(", ")
    }

    pub fn names(&self, locals: Locals) -> &[Name] {
        &self.locals[locals.first as usize..][..locals.count as usize]
    }
}
