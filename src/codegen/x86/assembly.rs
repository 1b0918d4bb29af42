//! A function under construction: instructions, labels and constants, and their encoding.
//!
//! The constants lie just before the code and grow downwards, so each has its address at once.

use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};
use rustc_hash::FxHashMap;

use super::ports::Ports;
use crate::base::error::Result;
use crate::codegen::backend::{Label, Section};
use crate::codegen::exchange::ColdRoutine;
use crate::codegen::frame::Frame;
use crate::codegen::ir::Shape;
use crate::codegen::memory::{Code as Mapped, Stack, X86_PROLOGUE, jit_error};

/// Where the encoder is told that the code starts. All addressing is relative, so any will do.
const ORIGIN: u64 = 1 << 32;
const CACHE_LINE: usize = 64;

pub(super) enum AssemblyItem {
    Instruction(Instruction),
    /// A jump or call, always with a 32-bit offset.
    Branch(Code, Label),
    Label(Label),
    AlignLoop,
}

#[derive(Default)]
pub(in crate::codegen) struct Assembly {
    pub(super) ports: Ports,
    pub(super) frame: Frame,
    pub(super) section: Section,
    pub(super) label_count: usize,
    pub(super) cold: Option<ColdRoutine>,
    sections: [Vec<AssemblyItem>; 3],
    /// The constants, from the highest address down.
    reversed_pool: Vec<u8>,
    splats: FxHashMap<(u64, usize), MemoryOperand>,
}

/// Appends an instruction: `emit!(assembly, code, operands...)`.
macro_rules! emit {
    ($assembly:expr, $code:expr) => {
        $assembly.push(Ok(iced_x86::Instruction::with($code)))
    };
    ($assembly:expr, $code:expr, $a:expr) => {
        $assembly.push(iced_x86::Instruction::with1($code, $a))
    };
    ($assembly:expr, $code:expr, $a:expr, $b:expr) => {
        $assembly.push(iced_x86::Instruction::with2($code, $a, $b))
    };
    ($assembly:expr, $code:expr, $a:expr, $b:expr, $c:expr) => {
        $assembly.push(iced_x86::Instruction::with3($code, $a, $b, $c))
    };
    ($assembly:expr, $code:expr, $a:expr, $b:expr, $c:expr, $d:expr) => {
        $assembly.push(iced_x86::Instruction::with4($code, $a, $b, $c, $d))
    };
}

pub(super) use emit;

/// The memory `offset` bytes past the address in `base`.
pub(super) fn at(base: Register, offset: usize) -> MemoryOperand {
    MemoryOperand::with_base_displ_size(base, offset as i64, u32::from(offset != 0))
}

impl Assembly {
    pub fn push(&mut self, instruction: std::result::Result<Instruction, IcedError>) {
        self.item(AssemblyItem::Instruction(instruction.expect("the operands suit it")));
    }

    /// Gives the last instruction an AVX-512 write mask.
    pub fn mask_last(&mut self, mask: Register) {
        if let [.., AssemblyItem::Instruction(last)] = &mut self.sections[self.section as usize][..]
        {
            last.set_op_mask(mask);
        }
    }

    pub(super) fn item(&mut self, item: AssemblyItem) {
        self.sections[self.section as usize].push(item);
    }

    pub fn branch(&mut self, code: Code, target: Label) {
        self.item(AssemblyItem::Branch(code, target));
    }

    /// A constant, aligned to its length, which is a power of two.
    pub fn data(&mut self, bytes: &[u8]) -> MemoryOperand {
        add_constant(&mut self.reversed_pool, bytes)
    }

    /// A constant with `bits` in each lane of `shape`.
    pub fn splat(&mut self, bits: u64, shape: Shape) -> MemoryOperand {
        *self.splats.entry((bits, shape.bytes())).or_insert_with(|| {
            let word = shape.by_precision(bits, bits << 32 | bits & 0xffff_ffff).to_le_bytes();
            add_constant(&mut self.reversed_pool, &[word; 8].as_flattened()[..shape.bytes()])
        })
    }

    /// It supplies the prologue. With [`Stack::Linked`], the code starts with `rsp` aligned to 16 bytes,
    /// and must end with `leave` and `ret`.
    pub fn finish(self, stack: Stack) -> Result<Mapped> {
        let mut bytes = self.reversed_pool;
        bytes.resize(bytes.len().next_multiple_of(CACHE_LINE), 0);
        bytes.reverse();
        let entry = bytes.len();
        bytes.reserve(8 * self.sections.iter().map(Vec::len).sum::<usize>());
        // A leaf needs only the `endbr64`.
        bytes.extend(&X86_PROLOGUE[..if stack == Stack::Linked { X86_PROLOGUE.len() } else { 4 }]);
        let (mut encoder, mut end) = (Encoder::new(64), bytes.len());
        encoder.set_buffer(bytes);

        let (mut labels, mut branches) = (vec![0; self.label_count], Vec::new());
        for item in self.sections.iter().flatten() {
            let address = ORIGIN + (end - entry) as u64;
            match *item {
                AssemblyItem::Instruction(ref instruction) => {
                    end += encoder.encode(instruction, address).map_err(jit_error)?;
                }
                AssemblyItem::Branch(code, target) => {
                    let branch = Instruction::with_branch(code, address).map_err(jit_error)?;
                    end += encoder.encode(&branch, address).map_err(jit_error)?;
                    branches.push((end, target));
                }
                AssemblyItem::Label(label) => labels[label.0] = end,
                AssemblyItem::AlignLoop => {
                    let padding = end.next_multiple_of(CACHE_LINE) - end;
                    no_operations(padding).for_each(|byte| encoder.write_u8(byte));
                    end += padding;
                }
            }
        }
        let mut bytes = encoder.take_buffer();
        for (end, target) in branches {
            let offset = i32::try_from(labels[target.0] as i64 - end as i64).map_err(jit_error)?;
            bytes[end - 4..end].copy_from_slice(&offset.to_le_bytes());
        }
        Mapped::new(&bytes, entry, self.frame.size(), stack)
    }
}

fn add_constant(reversed_pool: &mut Vec<u8>, bytes: &[u8]) -> MemoryOperand {
    reversed_pool.resize(reversed_pool.len().next_multiple_of(bytes.len()), 0);
    reversed_pool.extend(bytes.iter().rev());
    MemoryOperand::with_base_displ(Register::RIP, (ORIGIN - reversed_pool.len() as u64) as i64)
}

/// `length` bytes that do nothing: eight-byte NOPs, then single ones.
fn no_operations(length: usize) -> impl Iterator<Item = u8> {
    let long = std::iter::repeat_n([0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0], length / 8).flatten();
    long.chain(std::iter::repeat_n(0x90, length % 8))
}
