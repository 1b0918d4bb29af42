//! A call on ordinary arrays, which are copied to the device and back.

use super::kernel::AXES;
use super::queue::{Owned, Place, Queue, bytes_of_mut};
use super::{Bound, Call, OnDevice, launches};
use crate::base::error::Result;
use crate::base::fpenv;
use crate::graph::{HostArray, View};
use crate::math::Real;
use crate::run::Params;
use crate::run::batch::rows::{Axis, for_each_row};
use crate::run::batch::{Failed, strided};
use crate::run::printable::bytes_of;

/// A call takes no more of the device's memory for its inputs and outputs.
const MAX_COPIED_BYTES: usize = 128 << 20;

/// The part of an input or output that one launch takes.
struct Piece<T> {
    start: *mut T,
    /// 1 along an axis that repeats it.
    lengths: [usize; AXES],
    strides: [isize; AXES],
    /// Its strides on the device, where it is dense.
    dense: [isize; AXES],
    count: usize,
}

impl<T: Real> Piece<T> {
    fn new(start: *mut T, mut lengths: [usize; AXES], strides: [isize; AXES]) -> Self {
        let (mut dense, mut count) = ([0; AXES], 1);
        for axis in 0..AXES {
            if strides[axis] == 0 || lengths[axis] == 1 {
                lengths[axis] = 1;
            } else {
                dense[axis] = (count * size_of::<T>()) as isize;
                count *= lengths[axis];
            }
        }
        Self { start, lengths, strides, dense, count }
    }

    fn is_dense(&self) -> bool {
        (0..AXES).all(|axis| self.lengths[axis] == 1 || self.strides[axis] == self.dense[axis])
    }

    /// # Safety
    /// The piece has all its numbers, and `room` has `count`.
    unsafe fn exchange(&self, room: &mut [T], is_output: bool) {
        let axis = |at: usize| Axis {
            length: self.lengths[at],
            weight: 0,
            strides: vec![self.strides[at], self.dense[at]],
        };
        for_each_row(&[0, 1, 2].map(axis), &[self.start, room.as_mut_ptr()], |_, starts| {
            let [own, dense] = [(starts[0], self.strides[0]), (starts[1], self.dense[0])];
            let [from, to] = if is_output { [dense, own] } else { [own, dense] };
            // SAFETY: both have this row.
            unsafe { strided::copy(self.lengths[0], from, to) };
        });
    }

    /// # Safety
    /// The piece has all its numbers, and there is room for them at `to`.
    unsafe fn send(&self, queue: &dyn Queue, to: Place, room: &mut Vec<T>) -> Result<()> {
        // SAFETY: a dense piece is `count` numbers side by side, and `room` is made as long.
        unsafe {
            if self.is_dense() {
                let size = self.count * size_of::<T>();
                return queue.write(to, std::slice::from_raw_parts(self.start.cast(), size));
            }
            room.resize(self.count, T::default());
            self.exchange(room, false);
            queue.write(to, bytes_of(room))
        }
    }

    /// # Safety
    /// As for `send`, and the piece may be written.
    unsafe fn fetch(&self, queue: &dyn Queue, from: Place, room: &mut Vec<T>) -> Result<()> {
        // SAFETY: as in `send`.
        unsafe {
            if self.is_dense() {
                let size = self.count * size_of::<T>();
                return queue.read(from, std::slice::from_raw_parts_mut(self.start.cast(), size));
            }
            room.resize(self.count, T::default());
            queue.read(from, bytes_of_mut(room))?;
            self.exchange(room, true);
            Ok(())
        }
    }
}

/// Adds the entries that a formula can read to `numbers`, row by row, and gives their view there.
fn gather<T: Real>(array: &HostArray, numbers: &mut Vec<T>) -> View<T> {
    let view = array.view::<T>();
    let [rows, columns] = view.lasts.map(|last| last.widen() as usize + 1);
    for row in 0..rows {
        numbers.extend((0..columns).map(|column| view.at([row as f64, column as f64])));
    }
    View { strides: [columns as u64, 1].map(T::with_bits), ..*view }
}

impl<T: Real> OnDevice<T> {
    /// # Safety
    /// As for [`Batch::walk`](crate::Batch), and the parameters are the program's.
    pub(in crate::run::batch) unsafe fn by_copying(
        &self,
        axes: &[Axis],
        starts: &[*mut T],
        params: Params<T>,
    ) -> Result<Failed<T>> {
        let (_masked, size) = (fpenv::Masked::new(), size_of::<T>());
        // SAFETY: there is no handle.
        let queue = &*unsafe { self.queue(0, None)? };
        let (mut room, arrays) = (Vec::new(), &self.printable.body.externals.arrays);
        let views = Vec::from_iter(arrays.iter().map(|it| (room.len(), gather(it, &mut room))));

        let points = axes.iter().map(|axis| axis.length).product::<usize>();
        let most = (MAX_COPIED_BYTES / size / starts.len()).clamp(1, points);
        // Whole lines of the cache keep the reads of neighbouring threads together.
        let bytes = |count: usize| (count * size).next_multiple_of(128);
        let memory = Owned::new(queue, bytes(room.len()) + starts.len() * bytes(most))?;
        let place = |offset: usize| memory.place().plus(offset as isize);
        let first_column = bytes(room.len());
        if !room.is_empty() {
            // SAFETY: the memory starts with room for these.
            unsafe { queue.write(place(0), bytes_of(&room))? };
        }
        let arrays =
            views.into_iter().map(|(at, view)| Bound { place: place(at * size), view }).collect();
        let mut call =
            Call { queue, uniforms: self.printable.uniforms(params), arrays, failed: None };

        for launch in launches(axes, most) {
            let pieces = starts.iter().zip(&launch.columns).map(|(start, &(offset, strides))| {
                Piece::new(start.wrapping_byte_offset(offset), launch.lengths, strides)
            });
            let places = (0..).map(|index| place(first_column + index * bytes(most)));
            let pieces = Vec::from_iter(pieces.zip(places));
            let columns = Vec::from_iter(pieces.iter().map(|(piece, place)| (*place, piece.dense)));
            let (inputs, outputs) = pieces.split_at(self.words.counts.inputs);
            // SAFETY: each piece lies within its array, and has room for `most` numbers on the device.
            unsafe {
                inputs.iter().try_for_each(|(piece, to)| piece.send(queue, *to, &mut room))?;
                self.launch(&mut call, &launch, &columns)?;
                outputs
                    .iter()
                    .try_for_each(|(piece, from)| piece.fetch(queue, *from, &mut room))?;
            }
        }
        Ok(call.failed)
    }
}
