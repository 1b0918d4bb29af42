//! The memory of one call of generated code: spill slots and staging areas.

use super::ir::Shape;

#[derive(Default)]
pub(super) struct Frame {
    size: usize,
    /// The offsets of released slots, by width.
    free: [Vec<usize>; 4],
}

impl Frame {
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn reserve(&mut self, bytes: usize, alignment: usize) -> usize {
        let offset = self.size.next_multiple_of(alignment);
        self.size = offset + bytes;
        offset
    }

    pub fn take_slot(&mut self, shape: Shape) -> usize {
        let released = self.free[shape.width as usize].pop();
        released.unwrap_or_else(|| self.reserve(shape.bytes(), shape.bytes()))
    }

    pub fn release_slot(&mut self, shape: Shape, offset: usize) {
        self.free[shape.width as usize].push(offset);
    }
}
