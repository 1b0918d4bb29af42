//! What the table of a programming language holds.
//!
//! In its texts, `«a|b»` is `a` in double and `b` in float, `{name}` is the function's name, and
//! `$0`, `$1`... are what each field's comment lists.

use super::names::{Identifiers, identifier};
use super::numbers::real_digits;
use super::terms::{Spelling, fill};
use crate::codegen::source::{SourceDialect, in_precision};
use crate::graph::Operator;

/// A longer name is cut, which keeps lines short.
const MAX_C_NAME: usize = 255;

pub(super) struct Language {
    /// What an error calls it.
    pub title: &'static str,
    pub prefers_float: bool,
    /// The type of a number; empty in a precision that the language lacks.
    pub real: &'static str,
    /// The type of a condition, false and true.
    pub truth: [&'static str; 3],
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

/// A language, for one precision and one function.
pub(super) struct Dialect {
    pub language: &'static Language,
    pub float: bool,
    pub name: String,
}

impl Dialect {
    /// Also gives the names that the function's variables may not have.
    pub fn new(language: &'static Language, float: bool, name: &str) -> (Self, Identifiers) {
        let Language { words, functions, .. } = language;
        let mut names = Identifiers::new(words.ignores_case);
        let mut dialect = Self { language, float, name: String::new() };
        let calls = functions
            .iter()
            .map(|group| format!("{} {}", group.names, dialect.text(group.call).replace('@', "0")));
        for text in calls.chain(words.reserved.iter().map(|&text| text.into())) {
            for word in text.split(|c| !is_word_character(c)).filter(|word| !word.is_empty()) {
                names.take(word);
                words.variants.iter().for_each(|ending| _ = names.take(&format!("{word}{ending}")));
            }
        }
        dialect.name = dialect.variable(name, &mut names);
        if words.functions.split_whitespace().any(|taken| taken == dialect.name) {
            dialect.name = dialect.variable(name, &mut names);
        }
        // Helpers are named after the function, so that two exports can share a file.
        for text in functions.iter().flat_map(|group| [group.call, group.helper]) {
            for rest in text.split("{name}").skip(1) {
                names.take(&format!("{}{}", dialect.stem(), rest.split('(').next().unwrap_or("")));
            }
        }
        if name.ends_with(words.function_mark) {
            dialect.name += words.function_mark;
        }
        (dialect, names)
    }

    /// What the names of the function's helpers and tables start with.
    pub fn stem(&self) -> &str {
        self.name.trim_end_matches(|c: char| !c.is_ascii_alphanumeric())
    }

    /// A free and legal name, as near to `wanted` as may be.
    pub fn variable(&self, wanted: &str, names: &mut Identifiers) -> String {
        let Words { prefixes, suffixes, ignores_case, .. } = self.language.words;
        let is_legal = self.language.words.any_underscores
            && wanted.chars().all(is_word_character)
            && wanted.len() <= MAX_C_NAME
            && matches!(wanted.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', ..] | [b'_', b'a'..=b'z', ..]);
        let mut stem = if is_legal { wanted.into() } else { identifier(wanted) };
        // A count may follow, after an underscore.
        let start = if ignores_case { stem.to_ascii_lowercase() } else { stem.clone() };
        let start = if names.is_taken(&stem) { start + "_" } else { start };
        if prefixes.split_whitespace().any(|prefix| start.starts_with(prefix)) {
            stem.insert_str(0, "v_");
        }
        if suffixes.split_whitespace().any(|suffix| stem.ends_with(suffix)) {
            stem.push_str("_v");
        }
        names.claim(&stem)
    }

    /// A text of the table's, for this precision and function.
    pub fn text(&self, template: &str) -> String {
        let text = in_precision(template, self.float);
        let text = text.replace("{qualifier}", self.language.signature.qualifier);
        text.replace("{name}_", &format!("{}_", self.stem())).replace("{name}", &self.name)
    }

    pub fn fill(&self, template: &str, parts: &[&str]) -> String {
        fill(&self.text(template), parts)
    }

    /// The text of a number, and the helper that it needs. `written` may be its digits.
    pub fn number(&self, value: f64, written: &str) -> (String, String) {
        let Language { specials, number, float_exponent, .. } = self.language;
        let value = if self.float { f64::from(value as f32) } else { value };
        if !value.is_finite() {
            let [text, helper] = specials[special(value)];
            return (self.text(text), self.text(helper));
        }
        let mut digits = real_digits(value.abs(), written, self.float);
        if let Some(mark) = float_exponent.filter(|_| self.float) {
            let (mantissa, exponent) = digits.split_once('e').unwrap_or((&digits, "0"));
            digits = format!("{mantissa}{mark}{exponent}");
        }
        let sign = if value.is_sign_negative() { "-" } else { "" };
        (format!("{sign}{}", self.fill(number, &[&digits])), String::new())
    }

    /// [`Dialect::number`] for an entry of a table.
    pub fn entry(&self, value: f64) -> (String, String) {
        let is_finite = if self.float { (value as f32).is_finite() } else { value.is_finite() };
        match self.language.tables.specials {
            Some(specials) if !is_finite => (specials[special(value)].into(), String::new()),
            _ => self.number(value, ""),
        }
    }

    /// The call and the helper of the language's own `function`, if it has one in this precision.
    pub fn native(&self, function: &str) -> Option<[String; 2]> {
        self.language.functions.iter().find_map(|group| {
            let pairs = group.names.split_whitespace();
            let mut pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, pair)));
            let (_, theirs) = pairs.find(|&(ours, _)| ours == function)?;
            let texts = [group.call, group.helper].map(|text| self.text(text).replace('@', theirs));
            (!texts[0].is_empty()).then_some(texts)
        })
    }
}

/// 0 for NaN, 1 for infinity and 2 for minus infinity.
fn special(value: f64) -> usize {
    usize::from(value > 0.0) + 2 * usize::from(value < 0.0)
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
