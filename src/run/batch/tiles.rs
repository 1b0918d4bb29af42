//! The portable batch engine: it interprets each instruction over a tile of points, in loops that
//! the compiler vectorises for each instruction set that pulp knows.

use std::cell::Cell;
use std::convert::Infallible;
use std::mem::MaybeUninit;
use std::slice::{from_raw_parts, from_raw_parts_mut};

use super::Columns;
use crate::base::scratch::{MAX_FRAME_BYTES, with_scratch};
use crate::lower::{Failure, LoweredTape, offset_along};
use crate::math::{Kernel, Real, vectorised};
use crate::run::interpreter::bytecode::{Bytecode, Opcode, SlotOp};

const CHUNK: usize = 16;
const MAX_CHUNKS: usize = 16;
const MIN_CHUNKS: usize = 4;
/// With more values live than this, a tile is one chunk, to bound the memory.
const MANY_TILES: usize = 1 << 16;

/// A tile whose loops take more turns than this is run again a chunk at a time, so that an endless
/// loop is found out soon.
const TURNS_OF_A_TILE: u64 = 1 << 18;

type Chunk<T> = [T; CHUNK];

#[derive(Debug)]
pub(super) struct Tiles {
    code: Bytecode<Infallible>,
    arch: pulp::Arch,
    /// Whether its first output may report a failure that ends the call.
    may_stop: bool,
}

/// One chunk for each constant and parameter, then a tile of chunks for each other slot.
struct Slots<'a, T> {
    chunks: &'a [Cell<Chunk<T>>],
    uniform_count: usize,
    tile_chunks: usize,
    /// How many chunks of each tile hold points.
    filled: usize,
}

impl<'a, T: Real> Slots<'a, T> {
    /// The chunks of a slot, and a mask that keeps an index within them.
    #[inline(always)]
    fn view(&self, slot: u32) -> (&'a [Cell<Chunk<T>>], usize) {
        match (slot as usize).checked_sub(self.uniform_count) {
            None => (&self.chunks[slot as usize..][..1], 0),
            Some(tile) => {
                (&self.chunks[self.uniform_count + tile * self.tile_chunks..][..self.filled], !0)
            }
        }
    }

    #[inline(always)]
    fn read(&self, slot: u32) -> impl Fn(usize) -> Chunk<T> {
        let (chunks, mask) = self.view(slot);
        #[inline(always)]
        move |at| chunks[at & mask].get()
    }
}

impl Tiles {
    pub fn new(tape: &LoweredTape) -> Self {
        Self { code: Bytecode::new(tape, None), arch: pulp::Arch::new(), may_stop: tape.may_stop }
    }

    /// Returns how many points it has done, which is all unless one of them may end the call.
    ///
    /// # Safety
    /// There is a column of `count` numbers for each input and output, and a number for each
    /// parameter. An output may be one of the inputs.
    pub unsafe fn run<T: Real>(
        &self,
        Columns { count, inputs, outputs }: Columns<T>,
        params: *const T,
    ) -> usize {
        let code = &self.code;
        let uniform_count = code.constants.len() + code.params.len();
        let tile_count = code.slot_count - uniform_count;
        let cached = MAX_FRAME_BYTES / size_of::<Chunk<T>>() / tile_count.max(1);
        let fewest = if tile_count > MANY_TILES { 1 } else { MIN_CHUNKS };
        let tile_chunks = cached.clamp(fewest, MAX_CHUNKS).min(count.div_ceil(CHUNK));
        with_scratch(uniform_count + tile_count * tile_chunks, |room: &mut [MaybeUninit<_>]| {
            let constants = code.constants.iter().map(|&bits| T::with_bits(bits));
            // SAFETY: the caller has a number for each parameter.
            let params = code.params.iter().map(|&index| unsafe { *params.add(index as usize) });
            let values = constants.chain(params).chain(std::iter::repeat(T::default()));
            room.iter_mut().zip(values).for_each(|(chunk, value)| _ = chunk.write([value; CHUNK]));
            // SAFETY: every chunk was just written.
            let chunks = Cell::from_mut(unsafe { room.assume_init_mut() }).as_slice_of_cells();

            let (mut start, mut slow_until) = (0, 0);
            while start < count {
                let chunk_count = if start < slow_until { 1 } else { tile_chunks };
                let points = (count - start).min(chunk_count * CHUNK);
                let slots =
                    Slots { chunks, uniform_count, tile_chunks, filled: points.div_ceil(CHUNK) };
                for (&index, slot) in code.inputs.iter().zip(uniform_count as u32..) {
                    // SAFETY: the range is within the column, and nothing writes to it meanwhile.
                    let column =
                        unsafe { from_raw_parts(inputs[index as usize].add(start), points) };
                    load(column, slots.view(slot).0);
                }
                let turns = if points > CHUNK { TURNS_OF_A_TILE } else { u64::MAX };
                let is_done = vectorised(
                    self.arch,
                    #[inline(always)]
                    || self.execute(&slots, turns),
                );
                if !is_done {
                    slow_until = start + points;
                    continue;
                }
                for (&column, &slot) in outputs.iter().zip(&code.outputs) {
                    // SAFETY: the range is within the column, and no other reference to it is live.
                    let column = unsafe { from_raw_parts_mut(column.add(start), points) };
                    store(slots.read(slot), column);
                }
                start += points;
                let ends_call =
                    |at| slots.read(code.outputs[0])(at).into_iter().any(Failure::ends_call);
                if self.may_stop && (0..slots.filled).any(ends_call) {
                    break;
                }
            }
            start
        })
    }

    /// Returns whether its loops have ended within so many `turns`.
    #[inline(always)]
    fn execute<T: Real>(&self, slots: &Slots<T>, mut turns: u64) -> bool {
        let mut instructions = self.code.instructions.iter();
        while let Some(&SlotOp { opcode, result, operands, .. }) = instructions.next() {
            let a = slots.read(operands[0]);
            match opcode {
                Opcode::Primitive(primitive) => primitive.specialise(
                    #[inline(always)]
                    |primitive| {
                        let (b, c) = (slots.read(operands[1]), slots.read(operands[2]));
                        for (at, chunk) in slots.view(result).0.iter().enumerate() {
                            let (mut a, b, c) = (a(at), b(at), c(at));
                            for lane in 0..CHUNK {
                                a[lane] = primitive.eval(a[lane], b[lane], c[lane]);
                            }
                            chunk.set(a);
                        }
                    },
                ),
                Opcode::Call(kernel) => call(kernel, slots, result, operands),
                Opcode::Lookup => {
                    let table = &self.code.externals.tables[operands[2] as usize];
                    for (at, chunk) in slots.view(result).0.iter().enumerate() {
                        chunk.set(a(at).map(|index| T::narrow(table.at(index.widen()))));
                    }
                }
                Opcode::Field(field) => {
                    let number = *field.of(&self.code.externals.arrays[operands[2] as usize]);
                    slots.view(result).0.iter().for_each(|chunk| chunk.set([number; CHUNK]));
                }
                Opcode::Offset => {
                    let strides = slots.read(operands[1]);
                    for (at, chunk) in slots.view(result).0.iter().enumerate() {
                        let stride = strides(at)[0];
                        chunk.set(a(at).map(|index| offset_along(index, stride)));
                    }
                }
                Opcode::Entry => {
                    let view = self.code.externals.arrays[operands[2] as usize].view::<T>();
                    for (at, chunk) in slots.view(result).0.iter().enumerate() {
                        // SAFETY: lowering has kept each offset within the array.
                        chunk.set(a(at).map(|it| unsafe { view.at_offset(it.bits() as i32) }));
                    }
                }
                Opcode::LoopHead => {}
                Opcode::EndLoop if turns == 0 => return false,
                Opcode::EndLoop => {
                    let all = &self.code.instructions;
                    instructions = all[all.len() - instructions.len() - result as usize..].iter();
                    turns -= 1;
                }
                Opcode::Guard(holds) => {
                    let takes = |at| {
                        a(at).iter().fold(false, |any, lane| any | ((lane.bits() != 0) == holds))
                    };
                    if !(0..slots.filled).any(takes) {
                        instructions = instructions.as_slice()[result as usize..].iter();
                    }
                }
            }
        }
        true
    }
}

/// Pads the last chunk with a real point, so that the padding takes no branch or cold path of its own.
fn load<T: Real>(column: &[T], tile: &[Cell<Chunk<T>>]) {
    let (whole, rest) = column.as_chunks();
    tile.iter().zip(whole).for_each(|(chunk, values)| chunk.set(*values));
    if let Some(&first) = rest.first() {
        tile[whole.len()].set(std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(first)));
    }
}

fn store<T: Real>(tile: impl Fn(usize) -> Chunk<T>, column: &mut [T]) {
    let (whole, rest) = column.as_chunks_mut();
    whole.iter_mut().enumerate().for_each(|(at, values)| *values = tile(at));
    if !rest.is_empty() {
        rest.copy_from_slice(&tile(whole.len())[..rest.len()]);
    }
}

#[inline(never)]
fn call<T: Real>(kernel: Kernel, slots: &Slots<T>, result: u32, operands: [u32; 3]) {
    let mut tiles = [[[T::default(); CHUNK]; MAX_CHUNKS]; 3];
    let [x, y, results] = tiles.each_mut().map(|tile| tile[..slots.filled].as_flattened_mut());
    store(slots.read(operands[0]), x);
    store(slots.read(operands[1]), y);
    kernel.eval_slice(x, y, results);
    load(results, slots.view(result).0);
}
