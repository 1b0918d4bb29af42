//! What the table of a programming language holds.
//!
//! In its texts, `«a|b»` is `a` in double and `b` in float, `{name}` is the function's name, and
//! `$0`, `$1`... are what each field's comment lists.

use super::terms::Spelling;
use crate::codegen::source::SourceDialect;
use crate::graph::Operator;

pub(super) struct Language {
    /// What an error calls it.
    pub title: &'static str,
    pub prefers_float: bool,
    /// The type of a number; empty in a precision that the language lacks.
    pub real: &'static str,
    /// The type of a condition.
    pub condition: &'static str,
    /// False and true.
    pub truths: [&'static str; 2],
    /// Digits.
    pub number: &'static str,
    /// What starts the exponent of a float, where that makes it a float.
    pub float_exponent: Option<&'static str>,
    /// NaN, infinity and minus infinity, each with the helper that it needs.
    pub specials: [[&'static str; 2]; 3],
    /// Those that differ from the formula language's.
    pub operators: &'static [(Operator, Spelling)],
    pub short_circuits: bool,
    pub functions: &'static [CallStyle],
    /// Lists of built-ins as formulas, for those that differ in the language. In the formula for a
    /// function, that function is the language's own.
    pub formulas: &'static [&'static [(&'static str, &'static str)]],
    pub words: Words,
    pub statements: Statements,
    pub loops: Loops,
    pub tables: Tables,
    /// `None` if an argument's length cannot vary.
    pub arrays: Option<Arrays>,
    pub signature: Heading,
    /// How it is written with our own math, if it can be.
    pub exact: Option<&'static SourceDialect>,
}

/// Built-ins that are called in the same way. In the texts, `@` is the function's name there.
#[derive(Clone, Copy)]
pub(super) struct CallStyle {
    /// `ours`, or `ours=theirs`, with spaces between.
    pub names: &'static str,
    /// The operands, or `$*` for all of them.
    pub call: &'static str,
    /// What the call needs; `$*` is a name for each operand.
    pub helper: &'static str,
}

pub(super) const fn calls(call: &'static str, names: &'static str) -> CallStyle {
    CallStyle { names, call, helper: "" }
}

/// The names that are not free, besides those of the functions that we call.
pub(super) struct Words {
    pub reserved: &'static [&'static str],
    /// Endings that make further reserved words of those.
    pub variants: &'static [&'static str],
    /// Reserved starts and ends of names, with spaces between.
    pub prefixes: &'static str,
    pub suffixes: &'static str,
    pub ignores_case: bool,
    /// Whether a name may start with an underscore, or have two in a row.
    pub any_underscores: bool,
    /// What may end a function's name, but no other name.
    pub function_mark: &'static str,
    /// The library's functions, whose names a variable may have, but no function of ours.
    pub functions: &'static str,
}

pub(super) const PLAIN_WORDS: Words = Words {
    reserved: &[],
    variants: &[],
    prefixes: "",
    suffixes: "",
    ignores_case: false,
    any_underscores: false,
    function_mark: "",
    functions: "",
};

pub(super) struct Statements {
    /// Type, name: where variables are declared ahead of all statements.
    pub declare: Option<&'static str>,
    /// Type, name, value: a variable that never changes.
    pub define: &'static str,
    /// Type, name, value: one that may.
    pub initialize: &'static str,
    /// Place, value.
    pub assign: &'static str,
    /// Condition.
    pub block: [&'static str; 2],
    /// Array, index.
    pub element: &'static str,
    pub first_index: usize,
    /// An argument or its element.
    pub load: &'static str,
    /// Text.
    pub comment: &'static str,
    /// An argument that nothing reads.
    pub ignore: &'static str,
    /// What ends a line that goes on, where lines must be short.
    pub continuation: Option<&'static str>,
}

pub(super) struct Loops {
    /// Condition.
    pub head: &'static str,
    /// The head of a loop that only [`Loops::leave`] ends.
    pub endless: &'static str,
    /// Condition.
    pub leave: &'static str,
    pub end: &'static str,
    /// The type that counts turns.
    pub counter: &'static str,
    /// Digits: a number of that type.
    pub count: &'static str,
    /// A greater budget is cut to this.
    pub max_count: u64,
}

/// How the host's arrays are passed. The functions `entry1` and `entry2` read them: `$0` is the
/// array, with its lengths if those are passed, and the indices follow.
pub(super) struct Arrays {
    /// Name, lengths: the argument, with one axis and with two.
    pub argument: [&'static str; 2],
    /// Name: the argument for a length, unless an array knows its own.
    pub length_argument: Option<&'static str>,
    /// That argument, or else the array: the length of the only axis, of the first of two and of
    /// the second, as a number.
    pub lengths: [&'static str; 3],
}

pub(super) struct Tables {
    /// Name, count.
    pub open: &'static str,
    /// Values, name, first index, last index.
    pub row: &'static str,
    pub between_rows: &'static str,
    pub close: &'static str,
    /// NaN and the infinities, where [`Language::specials`] are not constant enough.
    pub specials: Option<[&'static str; 3]>,
}

pub(super) struct Heading {
    /// The whole text, with `{head}`, `{tail}`, `{helpers}`, `{tables}`, `{body}`, and `{readers}`
    /// for the helpers that read the host's arrays.
    pub frame: &'static str,
    /// Arguments, result: the head and tail of a function of arrays.
    pub procedure: [&'static str; 2],
    /// The same for a function of numbers.
    pub function: [&'static str; 2],
    /// Name, count: an array to read, the array to write, and a number.
    pub arguments: [&'static str; 3],
    /// What stands for no arguments.
    pub no_arguments: &'static str,
    /// What `{qualifier}` stands for, before a helper.
    pub qualifier: &'static str,
    /// Whether the outputs are returned. Their text in `arguments` is then a statement.
    pub returns_outputs: bool,
    pub omits_empty_arrays: bool,
}
