//! A call on memory that the host has on the device.

use rustc_hash::FxHashMap;

use super::queue::{Place, Queue};
use super::{Bound, Call, OnDevice, launches};
use crate::base::error::{Result, invalid};
use crate::base::fpenv;
use crate::math::Real;
use crate::run::batch::arrays::point_count;
use crate::run::batch::rows::plan;
use crate::run::batch::{Failed, overlap};
use crate::run::{Array, Compiled, DeviceArray, Params};

/// An array with an address, by which the checks of ordinary arrays can tell what it overlaps.
struct Placed<'a, T> {
    place: Place,
    array: Array<'a, T>,
}

/// Buffers get addresses that are far apart.
#[derive(Default)]
struct Addresses(FxHashMap<usize, usize>);

impl Addresses {
    fn place<'a, T>(&mut self, queue: &dyn Queue, it: &DeviceArray<'a>) -> Result<Placed<'a, T>> {
        let DeviceArray { memory, offset, shape, strides } = *it;
        let (place, size) = (queue.place(memory.addr(), offset), size_of::<T>() as isize);
        if shape.contains(&0) {
            return Ok(Placed {
                place,
                array: Array { start: std::ptr::dangling_mut(), shape, strides },
            });
        } else if memory.is_null() || shape.len() != strides.len() {
            return Err(invalid("an array lacks its memory or a stride"));
        }
        let (whole, next) =
            (queue.in_whole(place)?, (self.0.len() + 1).wrapping_shl(usize::BITS - 16));
        let base = if whole.buffer == 0 { 0 } else { *self.0.entry(whole.buffer).or_insert(next) };
        let start = std::ptr::without_provenance_mut::<T>(base.wrapping_add(whole.offset));
        let array = Array { start, shape, strides };
        if !start.is_aligned() || array.axes().any(|(length, step)| length > 1 && step % size != 0)
        {
            let hint = format!("its address and strides must be multiples of {size}");
            return Err(invalid("an array on the device is not aligned").with_hint(hint));
        }
        let mut bytes = place.offset as isize..(place.offset as isize).saturating_add(size);
        for (length, stride) in array.axes() {
            let end = if stride < 0 { &mut bytes.start } else { &mut bytes.end };
            let steps = isize::try_from(length - 1).unwrap_or(isize::MAX);
            *end = end.saturating_add(stride.saturating_mul(steps));
        }
        queue.check(place.buffer, bytes).map(|()| Placed { place, array })
    }
}

impl<T: Real> OnDevice<T> {
    /// `given` are the inputs, the host's arrays and the outputs.
    ///
    /// # Safety
    /// As for [`Program::eval_on_device`](crate::Program::eval_on_device), and the counts are right.
    pub unsafe fn in_place(
        &self,
        program: &Compiled,
        handle: usize,
        given: [&[DeviceArray]; 3],
        params: Params<T>,
    ) -> Result<Failed<T>> {
        let DeviceArray { memory, offset, shape, .. } = given[2][0];
        let first = (!shape.contains(&0)).then(|| Place { buffer: memory.addr(), offset });
        let _masked = fpenv::Masked::new();
        // SAFETY: the caller vouches for the handle.
        let (queue, mut addresses) = (unsafe { self.queue(handle, first)? }, Addresses::default());
        let [inputs, arrays, outputs] = given.map(|all| {
            all.iter().map(|it| addresses.place::<T>(&*queue, it)).collect::<Result<Vec<_>>>()
        });
        let (columns, arrays) = ([inputs?, outputs?], arrays?);
        let [inputs, outputs] =
            columns.each_ref().map(|it| Vec::from_iter(it.iter().map(|it| it.array)));
        if point_count(&inputs, &outputs)? == 0 {
            return Ok(None);
        }
        let names = program.graph().arrays.iter().map(|it| &*it.name);
        overlap::check_in_place(&inputs, names.zip(arrays.iter().map(|it| it.array)), &outputs)?;

        let mut views = Vec::new();
        for (declared, Placed { array, .. }) in program.graph().arrays.iter().zip(&arrays) {
            let strides = array.strides.iter().map(|stride| stride / size_of::<T>() as isize);
            views.push(declared.view_of(0, array.shape, &Vec::from_iter(strides))?);
        }
        // An empty array need have no buffer.
        let place = |it: &Placed<T>| {
            if it.array.shape.contains(&0) { columns[1][0].place } else { it.place }
        };
        let bound = |at: usize| Bound { place: place(&arrays[at]), view: views[at] };
        let arrays = self.printable.array_positions(program).into_iter().map(bound).collect();
        let mut call = Call {
            queue: &*queue,
            uniforms: self.printable.uniforms(params),
            arrays,
            failed: None,
        };
        let axes = plan(shape, &[&inputs[..], &outputs].concat(), inputs.len());
        for launch in launches(&axes, usize::MAX) {
            let columns = columns.iter().flatten().zip(&launch.columns);
            let columns = columns.map(|(it, &(offset, strides))| (it.place.plus(offset), strides));
            // SAFETY: the launch lies within the caller's arrays.
            unsafe { self.launch(&mut call, &launch, &Vec::from_iter(columns))? };
        }
        if handle == 0 {
            queue.wait()?;
        }
        Ok(call.failed)
    }
}
