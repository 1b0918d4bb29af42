//! What a call needs of CUDA and of OpenCL.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use crate::base::error::Result;
use crate::math::{Precision, Real};

/// The name of the kernel in the text.
pub(super) const KERNEL: &std::ffi::CStr = c"evaluate";

/// A byte of the device's memory. CUDA has addresses, so its `buffer` is always 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub buffer: usize,
    pub offset: usize,
}

impl Place {
    pub fn plus(self, bytes: isize) -> Self {
        Self { offset: self.offset.wrapping_add_signed(bytes), ..self }
    }
}

/// A compiled kernel, for one context.
pub(super) trait Code: Any + Send + Sync {
    /// The handle of the memory that has its tables, or 0.
    fn tables(&self) -> usize;
}

/// A stream or a command queue. Its work is done in order.
pub(super) trait Queue {
    /// What tells its context and device from the others.
    fn context(&self) -> [usize; 2];

    /// How much a kernel's arguments may take.
    fn argument_bytes(&self) -> usize;

    fn compile(&self, text: &str, precision: Precision, tables: &[u8]) -> Result<Arc<dyn Code>>;

    /// The place that is this far into the host's pointer or buffer.
    fn place(&self, handle: usize, offset: usize) -> Place;

    /// The same byte in the whole buffer, if that of `place` is a part of one.
    fn in_whole(&self, place: Place) -> Result<Place> {
        Ok(place)
    }

    /// Refuses memory of the host's that the device can be seen not to have. `bytes` are offsets.
    fn check(&self, buffer: usize, bytes: Range<isize>) -> Result<()>;

    /// A handle of new memory, which starts with `contents` if those are given. It does not wait.
    fn allocate(&self, size: usize, contents: Option<&[u8]>) -> Result<usize>;

    /// # Safety
    /// The handle is from `allocate`, and only work that is already queued uses it.
    unsafe fn free(&self, handle: usize);

    /// When it returns, `bytes` may be changed.
    ///
    /// # Safety
    /// There is room at `to`.
    unsafe fn write(&self, to: Place, bytes: &[u8]) -> Result<()>;

    /// It waits for the work before it.
    ///
    /// # Safety
    /// There are so many bytes at `from`.
    unsafe fn read(&self, from: Place, bytes: &mut [u8]) -> Result<()>;

    /// # Safety
    /// The code is this context's, and the arguments are right for it.
    unsafe fn launch(&self, code: &dyn Code, arguments: &[&[u8]], points: usize) -> Result<()>;

    fn wait(&self) -> Result<()>;
}

/// Memory for one call.
pub(super) struct Owned<'a>(&'a dyn Queue, usize);

impl<'a> Owned<'a> {
    pub fn new(queue: &'a dyn Queue, size: usize) -> Result<Self> {
        Ok(Self(queue, queue.allocate(size, None)?))
    }

    pub fn holding(queue: &'a dyn Queue, contents: &[u8]) -> Result<Self> {
        Ok(Self(queue, queue.allocate(contents.len(), Some(contents))?))
    }

    pub fn handle(&self) -> usize {
        self.1
    }

    pub fn place(&self) -> Place {
        self.0.place(self.1, 0)
    }
}

impl Drop for Owned<'_> {
    fn drop(&mut self) {
        // SAFETY: this queue allocated it, and nothing more is queued with it.
        unsafe { self.0.free(self.1) };
    }
}

pub(super) fn bytes_of_mut<T: Real>(numbers: &mut [T]) -> &mut [u8] {
    // SAFETY: a number has no padding, and any bits are one.
    unsafe { std::slice::from_raw_parts_mut(numbers.as_mut_ptr().cast(), size_of_val(numbers)) }
}
