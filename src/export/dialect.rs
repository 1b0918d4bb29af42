//! A language's table, applied to one function in one precision: its names, numbers and calls.

use super::language::{Language, Words};
use super::names::{Identifiers, identifier};
use super::numbers::real_digits;
use super::terms::fill;
use crate::codegen::source::in_precision;

/// A longer name is cut, which keeps lines short.
const MAX_C_NAME: usize = 255;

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
