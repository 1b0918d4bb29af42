//! A function under construction: instructions, labels and constants, and their bytes.
//!
//! The constants lie just before the code, and a register holds their address.

use rustc_hash::FxHashMap;

use super::general::X;
use super::opcodes::{Condition, Opcode, V};
use super::ports::Ports;
use crate::base::error::Result;
use crate::codegen::backend::{Label, Section};
use crate::codegen::exchange::ColdRoutine;
use crate::codegen::frame::Frame;
use crate::codegen::ir::Shape;
use crate::codegen::memory::{ALIGNMENT, Code, Stack, jit_error};

const LOOP_ALIGNMENT: usize = 32;
/// In bytes: how far a conditional branch or `adr` reaches, and how far any other branch does.
const NEAR: usize = 1 << 20;
const FAR: usize = 1 << 27;
const NO_OPERATION: u32 = 0xd503_201f;

#[derive(Clone, Copy)]
pub(super) enum Branch {
    Always,
    Call,
    If(Condition),
    /// Whether the register is to be zero.
    IfZero(X, bool),
}

impl Branch {
    /// With the offset 0. If it is conditional, also the bit that reverses it.
    fn word(self) -> (u32, Option<u32>) {
        match self {
            Self::Always => (0x1400_0000, None),
            Self::Call => (0x9400_0000, None),
            Self::If(condition) => (0x5400_0000 | condition as u32, Some(1)),
            Self::IfZero(X(register), is_zero) => {
                (0xb400_0000 | u32::from(!is_zero) << 24 | u32::from(register), Some(1 << 24))
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum AssemblyItem {
    Word(u32),
    Branch(Branch, Label),
    Label(Label),
    AlignLoop,
}

/// A branch that still lacks its offset: its place, whether it is conditional, and its target.
type OpenBranch = (usize, bool, Label);

#[derive(Default)]
pub(in crate::codegen) struct Assembly {
    pub(super) ports: Ports,
    pub(super) frame: Frame,
    pub(super) section: Section,
    pub(super) label_count: usize,
    pub(super) cold: Option<ColdRoutine>,
    sections: [Vec<AssemblyItem>; 3],
    pool: Vec<u8>,
    constants: FxHashMap<(u128, usize), usize>,
}

impl Assembly {
    pub(super) fn item(&mut self, item: AssemblyItem) {
        self.sections[self.section as usize].push(item);
    }

    pub(super) fn item_count(&self) -> usize {
        self.sections[self.section as usize].len()
    }

    /// Drops the instructions after the first `count` items of this section.
    pub(super) fn take_back(&mut self, count: usize) {
        self.sections[self.section as usize].truncate(count);
        self.forget_copies();
    }

    pub(super) fn push(&mut self, word: u32) {
        self.item(AssemblyItem::Word(word));
    }

    pub(super) fn vector(&mut self, opcode: Opcode, shape: Shape, result: V, operands: &[V]) {
        self.push(opcode.word(shape, result, operands));
    }

    pub(super) fn branch(&mut self, branch: Branch, target: Label) {
        self.item(AssemblyItem::Branch(branch, target));
    }

    /// The offset in the pool of the low `bytes` of `bits`, which is a multiple of `bytes`.
    pub(super) fn constant(&mut self, bits: u128, bytes: usize) -> usize {
        *self.constants.entry((bits, bytes)).or_insert_with(|| {
            let offset = self.pool.len().next_multiple_of(bytes);
            self.pool.resize(offset, 0);
            self.pool.extend(&bits.to_le_bytes()[..bytes]);
            offset
        })
    }

    /// Ends the entry section, which has only plain instructions.
    fn find_pool(&mut self) {
        self.section = Section::Entry;
        let distance = self.pool.len() + 4 * self.item_count();
        let (pool, near) = (self.ports.pool, distance.min(NEAR));
        let words = (near as u32 / 4).wrapping_neg() & 0x7ffff;
        self.push(0x1000_0000 | words << 5 | u32::from(pool.0));
        self.subtract(pool, pool, distance - near);
    }

    pub(super) fn finish(mut self, stack: Stack) -> Result<Code> {
        let entry = self.pool.len().next_multiple_of(ALIGNMENT);
        self.pool.resize(entry, 0);
        if entry > 0 {
            self.find_pool();
        }
        let (mut words, mut labels, mut branches) = self.lay_out(false);
        if 4 * words.len() >= NEAR {
            (words, labels, branches) = self.lay_out(true);
        }
        if 4 * words.len() >= FAR {
            return Err(jit_error("the code is too long for its branches"));
        }
        for (at, is_conditional, target) in branches {
            let offset = labels[target.0].wrapping_sub(at) as u32;
            words[at] |= if is_conditional { (offset & 0x7ffff) << 5 } else { offset & 0x3ff_ffff };
        }
        self.pool.extend(words.into_iter().flat_map(u32::to_le_bytes));
        // On another CPU nothing runs it, so it needs no frame of that CPU's.
        let stack = if cfg!(target_arch = "aarch64") { stack } else { Stack::Untouched };
        Code::new(&self.pool, entry, self.frame.size(), stack)
    }

    /// The instructions, the place of each label, and the open branches.
    /// If the code `is_long`, a conditional branch only skips one that reaches further.
    fn lay_out(&self, is_long: bool) -> (Vec<u32>, Vec<usize>, Vec<OpenBranch>) {
        let mut words = Vec::with_capacity(self.sections.iter().map(Vec::len).sum());
        let (mut labels, mut branches) = (vec![0; self.label_count], Vec::new());
        for &item in self.sections.iter().flatten() {
            match item {
                AssemblyItem::Word(word) => words.push(word),
                AssemblyItem::Label(label) => labels[label.0] = words.len(),
                AssemblyItem::AlignLoop => {
                    words.resize(words.len().next_multiple_of(LOOP_ALIGNMENT / 4), NO_OPERATION)
                }
                AssemblyItem::Branch(mut branch, target) => {
                    if let (true, (word, Some(reverse))) = (is_long, branch.word()) {
                        words.push((word ^ reverse) | 2 << 5);
                        branch = Branch::Always;
                    }
                    let (word, reverse) = branch.word();
                    branches.push((words.len(), reverse.is_some(), target));
                    words.push(word);
                }
            }
        }
        (words, labels, branches)
    }
}
