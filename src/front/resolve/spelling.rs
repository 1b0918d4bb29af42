//! Comparing names: their order, and which one a mistaken name was meant to be.

use std::cmp::Ordering;

use crate::base::error::shorten;
use crate::front::syntax::narrow_form;

/// Edit distance is quadratic, so longer names get no suggestion.
const LONGEST_COMPARED: usize = 64;

/// The first few `names`, and `...` in place of the others.
pub(crate) fn listed(mut names: impl Iterator<Item: Into<String>>, separator: &str) -> String {
    let mut shown: Vec<String> = names.by_ref().take(8).map(Into::into).collect();
    shown.extend(names.next().map(|_| "...".into()));
    shown.join(separator)
}

/// Orders by character, except that runs of digits compare as numbers: `x2` before `x10`.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    fn keys(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| {
            if !run[0].is_ascii_digit() {
                return (run[0], 0, &run[..0]);
            }
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        })
    }
    keys(a).cmp(keys(b)).then_with(|| a.cmp(b))
}

/// The name with each letter that Unicode encodes twice in its usual form.
pub(super) fn canonical(name: &str) -> String {
    let usual = |c| match c {
        '\u{b5}' => '\u{3bc}',
        '\u{2126}' => '\u{3a9}',
        '\u{212a}' => 'K',
        '\u{212b}' => '\u{c5}',
        _ => narrow_form(c).unwrap_or(c),
    };
    name.chars().map(usual).collect()
}

/// The name without the differences that a reader overlooks: case, and letters of the same shape.
fn plain(name: &str) -> String {
    const LOOK_ALIKES: &str = "аеорсхуАВЕКМНОРСТХΑΒΕΖΗΙΚΜΝΟΡΤΥΧονϵϕϑϱ";
    const USUAL: &str = "aeopcxyABEKMHOPCTXABEZHIKMNOPTYXovεφθρ";
    let usual =
        |c| LOOK_ALIKES.chars().zip(USUAL.chars()).find(|pair| pair.0 == c).map(|pair| pair.1);
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    canonical(name).chars().flat_map(|c| usual(c).unwrap_or(c).to_lowercase()).collect()
}

/// The candidate that `name` is most likely a slip for.
pub(crate) fn closest<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let length = name.chars().count();
    if length > LONGEST_COMPARED {
        return None;
    }
    let (wanted, reach) = (plain(name), (length / 3).max(1));
    let scored = candidates.filter_map(|candidate| {
        let other_length = candidate.chars().count();
        if other_length.abs_diff(length) > reach {
            return None;
        }
        let distance = strsim::osa_distance(&wanted, &plain(candidate));
        // A name that shares no letter with this one is no slip.
        (distance <= reach && distance < length.max(other_length))
            .then(|| (distance, strsim::osa_distance(name, candidate), candidate))
    });
    scored.min().map(|(.., candidate)| candidate)
}

/// Whether `name` looks like the built-in `meant` mistyped. Other languages make their names by
/// adding or changing a letter at an end, as in `sind` and `ellipf`, so that is no slip.
pub(super) fn is_slip_for(name: &str, meant: &str) -> bool {
    let letters = |word: &str| {
        let mut letters: Vec<_> = word.chars().take(LONGEST_COMPARED).collect();
        letters.dedup();
        letters.sort_unstable();
        letters
    };
    let ends = |word: &str| (word.chars().next(), word.chars().next_back());
    let (length, other) = (name.chars().count(), meant.len());
    let changed = name.chars().zip(meant.chars()).filter(|(a, b)| a != b).count();
    letters(name) == letters(meant)
        || ends(name) == ends(meant)
            && (length < other || length == other && length > 3 && changed == 1)
}

/// The hint that offers `meant` for `name`. It spells out a difference that is hard to see.
pub(crate) fn suggest(name: &str, meant: &str) -> String {
    let question = format!("did you mean '{}'?", shorten(meant));
    let same_length = name.chars().count() == meant.chars().count();
    match name.chars().zip(meant.chars()).find(|(a, b)| a != b) {
        _ if canonical(name) != canonical(meant) && name.to_lowercase() == meant.to_lowercase() => {
            format!("{question} Variables are case-sensitive")
        }
        Some((a, b)) if same_length && !(a.is_ascii() && b.is_ascii()) => {
            let (written, wanted) = (u32::from(a), u32::from(b));
            format!(
                "{question} It has '{b}' (U+{wanted:04X}) where this has '{a}' (U+{written:04X})"
            )
        }
        _ => question,
    }
}
