//! The digits of a number.

/// Compilers limit the length of a line, and more digits than these change no double.
const MAX_DIGITS_IN_CODE: usize = 40;

/// The digits of a finite `magnitude`: `written`, if that spells it, or else the fewest.
pub(super) fn digits(magnitude: f64, written: &str) -> String {
    let is_literal = written.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    if is_literal && written.parse() == Ok(magnitude) {
        return written.into();
    }
    let shortest = format!("{magnitude:?}");
    shortest.strip_suffix(".0").unwrap_or(&shortest).into()
}

/// [`digits`] in the form that every language reads as a real number: `2.0`, `0.5` or `1e-3`.
pub(super) fn real_digits(magnitude: f64, written: &str, float: bool) -> String {
    if float {
        return format!("{:?}", magnitude as f32);
    }
    let mantissa = written.split(['e', 'E']).next().unwrap_or("");
    let is_plain = matches!(mantissa.as_bytes(), [b'1'..=b'9', ..] | [b'0', b'.', ..])
        && !mantissa.ends_with('.')
        && written.len() <= MAX_DIGITS_IN_CODE
        && magnitude.is_normal();
    let digits = digits(magnitude, if is_plain { written } else { "" });
    if digits.contains(['.', 'e', 'E']) { digits } else { digits + ".0" }
}
