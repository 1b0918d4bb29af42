//! Batches on a GPU, through CUDA or OpenCL, which are loaded when they are first asked for.
//!
//! The work on parameters alone is done on the CPU. `kernel` prints the rest, and the device's own
//! compiler makes code of it, once for each context. `in_place` runs that on the host's device
//! memory, and `copying` on copies of ordinary arrays.

mod copying;
mod cuda;
mod in_place;
mod kernel;
mod library;
mod nvrtc;
mod opencl;
mod queue;

use std::sync::{Arc, Mutex, PoisonError};

use super::rows::Axis;
use super::{Blocks, Failed};
use crate::base::device::Device;
use crate::base::error::{Error, Result, Status, invalid};
use crate::base::paths::Path;
use crate::codegen::source::{CUDA, OPENCL};
use crate::graph::View;
use crate::math::Real;
use crate::run::Compiled;
use crate::run::printable::{Printable, bytes_of};
use kernel::{AXES, Form, Words};
use queue::{Code, Owned, Place, Queue};

/// A device's compiler takes minutes over more.
const MAX_OPERATIONS: usize = 200_000;
/// A kernel counts its points in 32 bits.
const MAX_POINTS_IN_A_LAUNCH: usize = 1 << 30;

pub(crate) struct OnDevice<T> {
    device: Device,
    printable: Printable<T>,
    words: Words,
    can_fail: bool,
    /// The promises about `fork` do not cover a device, so this may lock.
    compiled: Mutex<Vec<(Variant, Arc<dyn Code>)>>,
}

/// The context and the form that some code is for.
type Variant = ([usize; 2], Form);

impl<T> std::fmt::Debug for OnDevice<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.device.fmt(formatter)
    }
}

/// One of the host's arrays on the device. The start of its view means nothing.
struct Bound<T> {
    place: Place,
    view: View<T>,
}

/// What is the same in each launch of a call.
struct Call<'a, T> {
    queue: &'a dyn Queue,
    uniforms: Vec<T>,
    arrays: Vec<Bound<T>>,
    failed: Failed<T>,
}

/// The first number of an input or output, and its stride in bytes along each axis of a launch.
type Column = (Place, [isize; AXES]);

/// A box of points, which one launch takes.
struct Launch {
    lengths: [usize; AXES],
    /// The index of its first point in the call. The others follow on.
    first: usize,
    /// For each input and output, how far its first number is from that of the call, and its strides.
    columns: Vec<(isize, [isize; AXES])>,
}

/// Cuts a call into launches of at most `most` points, in the order of the points.
fn launches(axes: &[Axis], most: usize) -> impl Iterator<Item = Launch> {
    let mut axes = axes.to_vec();
    axes.sort_by_key(|axis| axis.weight);
    let most = Path::Launches.threshold(most.min(MAX_POINTS_IN_A_LAUNCH), 64);
    let mut blocks = Blocks::whole(axes.iter().map(|axis| axis.length).collect());
    let fits = |blocks: &Blocks| {
        let size = blocks.size();
        size.iter().skip(AXES).all(|&length| length == 1) && size.iter().product::<usize>() <= most
    };
    blocks.halve_until(fits, |_| 1, |axis, _| std::cmp::Reverse(axis));
    if blocks.count() > 1 {
        Path::Launches.taken();
    }
    (0..blocks.count()).map(move |block| {
        let ranges = blocks.ranges(block);
        let corner = || axes.iter().zip(ranges.iter().map(|range| range.start));
        let column = |index: usize| {
            let offset = corner().map(|(axis, at)| axis.strides[index] * at as isize).sum();
            (offset, std::array::from_fn(|at| axes.get(at).map_or(0, |axis| axis.strides[index])))
        };
        Launch {
            lengths: std::array::from_fn(|at| ranges.get(at).map_or(1, |range| range.len())),
            first: corner().map(|(axis, at)| axis.weight * at).sum(),
            columns: (0..axes[0].strides.len()).map(column).collect(),
        }
    })
}

impl<T: Real> OnDevice<T> {
    pub fn new(program: &Compiled) -> Result<Self> {
        let (device, program) = (program.options().device, program.in_precision::<T>()?);
        let printable = Printable::new(program, "a device")?;
        if printable.body.steps.len() > MAX_OPERATIONS {
            let message = format!("on a device, a program has at most {MAX_OPERATIONS} operations");
            return Err(Error::new(Status::Limit, message));
        }
        match device {
            Device::Cpu => {
                let hint = "compile it with the option device set to \"cuda\" or \"opencl\"";
                return Err(invalid("the program is not for a device").with_hint(hint));
            }
            Device::Cuda => cuda::load()?,
            Device::OpenCl => opencl::load()?,
        }
        Path::Device.taken();
        let words = Words::new(program.counts(), &printable.body);
        Ok(Self {
            device,
            printable,
            words,
            can_fail: program.can_fail(),
            compiled: Mutex::default(),
        })
    }

    /// The host's queue, or else one of our own: on the device that has `memory`, if that is given.
    ///
    /// # Safety
    /// `handle` is 0, or a live stream or queue of this device.
    unsafe fn queue(&self, handle: usize, memory: Option<Place>) -> Result<Box<dyn Queue>> {
        // SAFETY: the same promise.
        unsafe {
            Ok(match self.device {
                Device::Cuda => Box::new(cuda::Stream::new(handle, memory)?),
                _ => Box::new(opencl::CommandQueue::new(handle, memory)?),
            })
        }
    }

    fn code(&self, queue: &dyn Queue, form: Form) -> Result<Arc<dyn Code>> {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = compiled.iter().find(|it| it.0 == (queue.context(), form)) {
            return Ok(known.1.clone());
        }
        let (tables, table_starts) = self.printable.tables();
        let dialect = if self.device == Device::Cuda { &CUDA } else { &OPENCL };
        let text =
            self.words.kernel(&self.printable.body, dialect, form, &table_starts, self.can_fail);
        let code = queue.compile(&text, T::PRECISION, bytes_of(&tables))?;
        Ok(compiled.push_mut(((queue.context(), form), code)).1.clone())
    }

    /// Queues the kernel. If a point can fail it waits, and notes the foremost one that did.
    ///
    /// # Safety
    /// Each column and array has all its numbers, in the memory of the queue's context.
    unsafe fn launch(&self, call: &mut Call<T>, launch: &Launch, columns: &[Column]) -> Result<()> {
        let queue = call.queue;
        let places = columns.iter().map(|it| it.0).chain(call.arrays.iter().map(|it| it.place));
        let mut bases = Vec::from_iter(places.map(|place| place.buffer));
        let has_one_base = bases.iter().all(|&base| base == bases[0]);
        bases.truncate(if has_one_base { 1 } else { bases.len() });
        let words = self.words.fill(launch.lengths, columns, &call.arrays, &call.uniforms);
        let room = queue.argument_bytes().checked_sub(8 * (3 + bases.len())).ok_or_else(|| {
            let message =
                format!("{} arrays are more than the device takes in several buffers", bases.len());
            Error::new(Status::Limit, message).with_hint("put all the arrays in one buffer")
        })?;
        let is_by_value = words.len() <= Path::WordsInMemory.threshold(room, 0);
        let code = self.code(queue, Form { has_one_base, is_by_value })?;

        // Each is one more than the first point that failed in this way. 0 stops every point.
        let has_ended = super::ends_call(call.failed);
        let mut status = [if has_ended { 0 } else { u32::MAX }, u32::MAX].map(u32::to_ne_bytes);
        let failures = self.can_fail.then(|| Owned::holding(queue, status.as_flattened()));
        let (failures, in_memory) = (
            failures.transpose()?,
            (!is_by_value).then(|| Owned::holding(queue, &words)).transpose()?,
        );
        in_memory.iter().for_each(|_| Path::WordsInMemory.taken());
        let handles = [in_memory.as_ref(), failures.as_ref()].map(|it| it.map_or(0, Owned::handle));
        let handles = handles.into_iter().chain([code.tables()]).chain(bases);
        let handles = Vec::from_iter(handles.map(usize::to_ne_bytes));
        let mut arguments = Vec::from_iter(handles.iter().map(|it| &it[..]));
        if is_by_value {
            arguments[0] = &words;
        }
        // SAFETY: these are the arguments of this form, and the caller vouches for the memory.
        unsafe { queue.launch(&*code, &arguments, launch.lengths.iter().product())? };

        let Some(failures) = failures.filter(|_| !has_ended) else { return Ok(()) };
        // SAFETY: the memory was made with these very bytes.
        unsafe { queue.read(failures.place(), status.as_flattened_mut())? };
        let Some(point) = status.map(u32::from_ne_bytes).into_iter().find(|&it| it != u32::MAX)
        else {
            return Ok(());
        };
        let (point, (start, strides)) = (point as usize - 1, columns[self.words.counts.inputs]);
        let [row, rows, _] = launch.lengths;
        let indices = [point % row, point / row % rows, point / row / rows];
        let offset = indices.iter().zip(strides).map(|(&at, stride)| at as isize * stride).sum();
        let mut output = [T::default()];
        // SAFETY: that is the first output of one of the points.
        unsafe { queue.read(start.plus(offset), queue::bytes_of_mut(&mut output))? };
        call.failed = super::foremost(call.failed, Some((launch.first + point, output[0])));
        Ok(())
    }
}
