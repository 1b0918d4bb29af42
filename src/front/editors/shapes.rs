//! The shapes that a text's indices and calls ask of its variables.

use rustc_hash::FxHashMap;

use super::{NameUse, Token, TokenKind};
use crate::front::syntax::{MAX_AXES, number_value};

/// The functions whose arguments are all arrays, each with the length that it needs or 0.
const TAKE_ARRAYS: &[(&str, usize)] = &[
    ("cross", 3),
    ("dot", 0),
    ("norm", 0),
    ("normalize", 0),
    ("outer", 0),
    ("sort", 0),
    ("reverse", 0),
    ("zip", 0),
];

/// An axis of the variable of the use with this index.
#[derive(Clone, Copy)]
struct Axis {
    owner: usize,
    depth: usize,
}

enum Bracket {
    /// `first` is the token at which the index starts.
    Index {
        axis: Axis,
        first: usize,
    },
    CallOnArrays(usize),
    Other,
}

/// Gives each use of a variable the least shape that allows them all.
pub(super) fn least_shapes(source: &str, tokens: &[Token], uses: &mut [NameUse]) {
    let tokens: Vec<_> = tokens.iter().filter(|it| it.kind != TokenKind::Comment).collect();
    let word = |at: usize| tokens.get(at).map_or("", |token| token.text(source));
    let mut shapes: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut demand = |Axis { owner, depth }, length: usize| {
        let shape = shapes.entry(&*uses[owner].name).or_default();
        if depth < MAX_AXES {
            shape.resize(shape.len().max(depth + 1), 0);
            shape[depth] = shape[depth].max(length);
        }
    };
    let (mut open, mut next) = (Vec::new(), None);
    for (at, token) in tokens.iter().enumerate() {
        let before = at.wrapping_sub(1);
        // What an index at this token would go along.
        let mut along: Option<Axis> = next.take();
        match word(at) {
            "[" => {
                along.take_if(|_| open.is_empty() && tokens[before].place.line < token.place.line);
                open.push(
                    along.map_or(Bracket::Other, |axis| Bracket::Index { axis, first: at + 1 }),
                );
            }
            "(" => {
                let found = TAKE_ARRAYS.iter().find(|it| it.0.eq_ignore_ascii_case(word(before)));
                let is_ours = |_: &_| {
                    uses.binary_search_by_key(&tokens[before].place.offset, |it| it.place.offset)
                        .is_ok()
                };
                open.push(
                    found.filter(is_ours).map_or(Bracket::Other, |it| Bracket::CallOnArrays(it.1)),
                );
            }
            ")" => _ = open.pop(),
            sign @ ("," | "]") => {
                if let Some(Bracket::Index { axis, first }) = open.last_mut() {
                    let index = (*first + 1 == at).then(|| number_value(word(*first))).flatten();
                    demand(*axis, index.map_or(0, |index| (index as usize).saturating_add(1)));
                    let is_slice = matches!(word(*first), "[" | "range");
                    (axis.depth, *first) = (axis.depth + 1, at + 1);
                    next = (sign == "]" && !is_slice).then_some(*axis);
                }
                open.pop_if(|_| sign == "]");
            }
            "." => {
                let last = word(at + 1).chars().filter_map(|letter| "xyzw".find(letter)).max();
                if let Some((axis, last)) = along.zip(last) {
                    demand(axis, last + 1);
                }
            }
            _ => {
                let found = uses.binary_search_by_key(&token.place.offset, |it| it.place.offset);
                let owner = found.ok().filter(|&it| uses[it].kind == TokenKind::Variable);
                next = owner.map(|owner| Axis { owner, depth: 0 });
                match (next, word(before), word(at + 1), open.last()) {
                    (Some(axis), "(" | ",", "," | ")", Some(&Bracket::CallOnArrays(length))) => {
                        demand(axis, length)
                    }
                    (Some(axis), "in", "]" | "{" | "for" | "if", _)
                    | (Some(axis), "@", ..)
                    | (Some(axis), _, "@", _) => demand(axis, 0),
                    _ => {}
                }
            }
        }
    }
    let shape_of =
        |it: &NameUse| shapes.get(&*it.name).filter(|_| it.kind == TokenKind::Variable).cloned();
    let found: Vec<_> = uses.iter().map(shape_of).collect();
    uses.iter_mut().zip(found).for_each(|(it, shape)| it.shape = shape.unwrap_or_default());
}
