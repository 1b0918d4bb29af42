//! Which characters make blanks and names, and what to say of those that are no part of the language.

use crate::base::error::{Error, Status, is_line_break};

pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

pub(super) const QUOTES: &str = "quotes stand only in a call of require or interp, on one line; \
                                 for a prime, write a name like x_prime, or diff(f, x)";

pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() && !is_line_break(c)
}

/// What follows the backslash that `text` starts with, and its line break, if it has those.
pub(crate) fn after_continuation(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('\\')?.trim_start_matches(is_blank);
    rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(is_line_break))
}

pub(super) fn starts_name(c: char) -> bool {
    unicode_ident::is_xid_start(c) && !is_invisible(c)
}

/// Unicode lets middle dots and invisible joiners continue an identifier. Here `x·y` is a product,
/// and no name holds a character that its reader cannot see.
pub(super) fn continues_name(c: char) -> bool {
    unicode_ident::is_xid_continue(c) && !is_invisible(c) && !is_raised_dot(c)
}

pub(crate) fn opens_typographic_quote(c: char) -> bool {
    matches!(c, '“' | '”' | '„' | '‘')
}

fn is_raised_dot(c: char) -> bool {
    matches!(c, '·' | '\u{387}' | '\u{30fb}' | '\u{ff65}' | '⋅' | '∙' | '•')
}

fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
        | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}'
        | '\u{e0000}'..='\u{e0fff}')
}

/// The ASCII character of which `c` is the full-width form.
pub(crate) fn narrow_form(c: char) -> Option<char> {
    matches!(c, '！'..='～').then(|| char::from((u32::from(c) - 0xfee0) as u8))
}

/// The error for a stray character, without its place.
pub(super) fn stray(c: char) -> Error {
    let code = format!("U+{:04X}", u32::from(c));
    let refuse = |what: String| Error::new(Status::Syntax, format!("unexpected {what}"));
    if c.is_control() || is_invisible(c) {
        let name = match c {
            '\u{ad}' => "soft hyphen",
            '\u{200b}' => "zero-width space",
            '\u{feff}' => "byte order mark",
            _ if c.is_control() => "control character",
            _ => "invisible character",
        };
        return refuse(format!("{name} ({code})"))
            .with_hint("most editors do not show it: delete it, or type this part again");
    }
    let shown = if c.is_ascii() { format!("'{c}'") } else { format!("'{c}' ({code})") };
    let error = refuse(format!("character {shown}"));
    match (narrow_form(c), advice(c)) {
        (Some(narrow), _) => {
            error.with_hint(format!("this is a full-width sign: write '{narrow}'"))
        }
        (None, Some(advice)) => error.with_hint(advice),
        (None, None) => error,
    }
}

fn advice(c: char) -> Option<&'static str> {
    Some(match c {
        '²' => "write a power with '^', as in x^2",
        '³' => "write a power with '^', as in x^3",
        '¹' | '⁰' | '⁴'..='⁾' => "write a power with '^', as in x^4 or x^-1",
        '₀'..='₎' => "write a subscript as part of the name, as in x0 or x_0",
        '√' => "write sqrt(x)",
        '∛' => "write cbrt(x)",
        '∞' => "write inf",
        '°' => "angles are in radians: write radians(30) for 30°",
        '¼'..='¾' | '⅐'..='⅞' => "write a fraction with '/', as in (1/2)",
        '‐'..='―' | '﹣' | '➖' => "this is a dash, not a minus sign: write '-'",
        '∗' | '⨯' | '✕' | '✖' | '⋆' => "write '*' to multiply",
        _ if is_raised_dot(c) => "write '*' to multiply",
        '⁄' | '∕' => "write '/' to divide",
        '±' | '∓' => "a formula has one value: write '+' or '-'",
        '⩽' | '≦' => "write '<='",
        '⩾' | '≧' => "write '>='",
        '≈' | '≃' | '≅' => "compare with a tolerance, as in abs(a - b) < 1e-9",
        '≔' | '←' => "write '=' to define a name",
        '→' => "write '->' before the outputs of a signature",
        '∧' => "write 'and', or '^' for a power",
        '∨' => "write 'or'",
        '¬' | '~' => "write 'not' or '!' to negate a condition",
        '⌊' | '⌋' => "write floor(x)",
        '⌈' | '⌉' => "write ceil(x)",
        '⟨' | '⟩' | '【' | '】' => "only round brackets group: write '(' and ')'",
        '\'' => {
            "quotes stand only in a call of require or interp, on one line; for a prime, write \
             x_prime, diff(f, x) or transpose(A); leave out Maxima's quote before a name"
        }
        '"' | '`' | '´' | '‘'..='‟' | '′' | '″' | '«' | '»' => QUOTES,
        '\\' => {
            "'\\' only continues a line, as its last character; LaTeX is not read: type the formula as plain text, as in sin(x)/(1 + x_1^2)"
        }
        '$' => "write a name without a sign before it, and end a statement with ';'",
        '.' => "a decimal point needs a digit beside it",
        '、' => "write ','",
        '\u{37e}' => "this is a Greek question mark: write ';'",
        '\u{fffd}' => "the text was damaged by a change of encoding: save it as UTF-8",
        _ => return None,
    })
}
