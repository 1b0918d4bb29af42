//! What a function takes of the stack. From the frame pointer up lie the frame record and the
//! caller's registers, and below it the function's own room.

use super::assembly::Assembly;
use super::general::{Address, Data, Direction, X};
use super::opcodes::V;
use crate::codegen::memory::Stack;

const PAGE: usize = 4096;
const PAIR_BYTES: usize = 16;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Prologue {
    /// How many general registers it overwrites from `x19` on, and how many vectors from `v8` on.
    pub general: usize,
    pub vectors: usize,
    pub room: usize,
    /// Whether it makes a call. That may be left out if it takes anything else.
    pub calls: bool,
}

impl Prologue {
    /// Each pair of saved registers, and its offset from the frame pointer.
    fn pairs(self) -> impl Iterator<Item = ([Data; 2], usize)> {
        let general = (X::FIRST_KEPT.0..).step_by(2).take(self.general.div_ceil(2));
        let vectors = (V::of(V::FIRST_KEPT).0..).step_by(2).take(self.vectors.div_ceil(2));
        let general = general.map(|first| [first, first + 1].map(|it| Data::General(X(it))));
        let vectors = vectors.map(|first| [first, first + 1].map(|it| Data::Vector(V(it), 8)));
        general.chain(vectors).zip((PAIR_BYTES..).step_by(PAIR_BYTES))
    }

    fn saved_bytes(self) -> usize {
        (1 + self.pairs().count()) * PAIR_BYTES
    }

    fn is_leaf(self) -> bool {
        self == Self::default()
    }

    pub fn stack(self) -> Stack {
        if self.is_leaf() { Stack::Untouched } else { Stack::Linked }
    }

    pub fn enter(self, assembly: &mut Assembly) {
        if self.is_leaf() {
            return;
        }
        assembly.access_frame_record(Direction::Store, self.saved_bytes());
        assembly.assign(X::FRAME_POINTER, X::STACK);
        for (pair, offset) in self.pairs() {
            assembly.access_pair(Direction::Store, pair, X::STACK, offset);
        }
        // Touching each page in turn finds the stack's guard page.
        for _ in 0..self.room / PAGE {
            assembly.subtract(X::STACK, X::STACK, PAGE);
            assembly.access(Direction::Store, Data::General(X::ZERO), Address::Offset(X::STACK, 0));
        }
        assembly.subtract(X::STACK, X::STACK, (self.room % PAGE).next_multiple_of(16));
    }

    /// Undoes [`Prologue::enter`], and returns.
    pub fn leave(self, assembly: &mut Assembly) {
        if self.room > 0 {
            assembly.assign(X::STACK, X::FRAME_POINTER);
        }
        for (pair, offset) in self.pairs() {
            assembly.access_pair(Direction::Load, pair, X::STACK, offset);
        }
        if !self.is_leaf() {
            assembly.access_frame_record(Direction::Load, self.saved_bytes());
        }
        assembly.leave();
    }
}
