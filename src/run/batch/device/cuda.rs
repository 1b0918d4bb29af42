//! NVIDIA's driver, from version 12 on. A handle is a `usize`, and a device's address a `u64`.

use std::any::Any;
use std::ffi::{CStr, c_char, c_void};
use std::ops::Range;
use std::ptr::null;
use std::sync::{Arc, LazyLock};

use super::library::{absent, failed, functions, open};
use super::nvrtc::{self, Nvrtc};
use super::queue::{Code, KERNEL, Place, Queue};
use crate::base::error::{Result, invalid};
use crate::math::Precision;

functions! { Driver:
    cuInit(u32);
    cuDriverGetVersion(*mut i32);
    cuGetErrorString(i32, *mut *const c_char);
    cuDeviceGet(*mut i32, i32);
    cuDeviceGetAttribute(*mut i32, i32, i32);
    cuDevicePrimaryCtxRetain(*mut usize, i32);
    cuCtxGetCurrent(*mut usize);
    cuCtxGetDevice(*mut i32);
    cuCtxGetId(usize, *mut u64);
    cuCtxPushCurrent_v2(usize);
    cuCtxPopCurrent_v2(*mut usize);
    cuCtxSynchronize();
    cuStreamGetCtx(usize, *mut usize);
    cuStreamSynchronize(usize);
    cuPointerGetAttribute(*mut i32, i32, u64);
    cuModuleLoadData(*mut usize, *const u8);
    cuModuleGetFunction(*mut usize, usize, *const c_char);
    cuModuleUnload(usize);
    cuMemAlloc_v2(*mut u64, usize);
    cuMemFree_v2(u64);
    cuMemAllocAsync(*mut u64, usize, usize);
    cuMemFreeAsync(u64, usize);
    cuMemcpyHtoDAsync_v2(u64, *const u8, usize, usize);
    cuMemcpyDtoHAsync_v2(*mut u8, u64, usize, usize);
    cuLaunchKernel(usize, u32, u32, u32, u32, u32, u32, u32, usize, *const *const u8, *const c_void);
}

const OUT_OF_MEMORY: i32 = 2;
const DEVICE_ORDINAL: i32 = 9;
const CAPABILITY_MAJOR: i32 = 75;
const CAPABILITY_MINOR: i32 = 76;
const PAGEABLE_MEMORY_ACCESS: i32 = 88;
/// The handles up to this name a stream of whichever context is current.
const LAST_DEFAULT_STREAM: usize = 2;
/// Even with the most registers that a thread may have, so many fit in a block.
const THREADS_IN_A_BLOCK: usize = 256;

static LOADED: LazyLock<Result<(Driver, &Nvrtc)>> = LazyLock::new(|| {
    let name = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
    let driver = open(
        "the CUDA driver",
        &[name],
        "install NVIDIA's driver for CUDA 12 or later",
        Driver::of,
    )?;
    // SAFETY: the first takes no pointer, and the second one to a number.
    let version = unsafe {
        match (driver.cuInit)(0) {
            0 => driver.get(|it| (driver.cuDriverGetVersion)(it))?,
            status => return Err(absent(&format!("CUDA says \"{}\"", driver.describe(status)))),
        }
    };
    Ok((driver, nvrtc::load(version)?))
});

pub(super) fn load() -> Result<()> {
    LOADED.as_ref().map(drop).map_err(Clone::clone)
}

impl Driver {
    fn describe(&self, status: i32) -> String {
        let mut text = null();
        // SAFETY: the driver gives a string that lasts, or leaves NULL.
        unsafe {
            (self.cuGetErrorString)(status, &mut text);
            if text.is_null() {
                format!("error {status}")
            } else {
                CStr::from_ptr(text).to_string_lossy().into()
            }
        }
    }

    fn check(&self, status: i32) -> Result<()> {
        if status == 0 {
            Ok(())
        } else {
            Err(failed(&self.describe(status), status == OUT_OF_MEMORY))
        }
    }

    /// What `call` writes through its pointer.
    fn get<T: Default>(&self, call: impl FnOnce(*mut T) -> i32) -> Result<T> {
        let mut result = T::default();
        self.check(call(&mut result)).map(|()| result)
    }

    fn ordinal_of(&self, address: usize) -> Result<i32> {
        // SAFETY: this attribute is an `int`, and any address may be asked about.
        self.get(|it| unsafe { (self.cuPointerGetAttribute)(it, DEVICE_ORDINAL, address as u64) })
    }

    /// The current context, unless `memory` is on another device or there is none. Then it is that
    /// device's primary context, which CUDA's runtime uses too, and which we keep for good.
    fn context_for(&self, memory: Option<Place>) -> Result<usize> {
        let ordinal = memory.and_then(|it| self.ordinal_of(it.buffer.wrapping_add(it.offset)).ok());
        // SAFETY: each call writes one number or handle.
        unsafe {
            let current = self.get(|it| (self.cuCtxGetCurrent)(it))?;
            let device = self.get(|it| (self.cuDeviceGet)(it, ordinal.unwrap_or(0)))?;
            if current != 0
                && (ordinal.is_none() || self.get(|it| (self.cuCtxGetDevice)(it))? == device)
            {
                return Ok(current);
            }
            self.get(|it| (self.cuDevicePrimaryCtxRetain)(it, device))
        }
    }
}

/// While it lives, a context is this thread's current one.
struct Current(&'static Driver, usize);

impl Current {
    /// # Safety
    /// The context is live.
    unsafe fn new(driver: &'static Driver, context: usize) -> Result<Self> {
        // SAFETY: the same promise.
        driver
            .check(unsafe { (driver.cuCtxPushCurrent_v2)(context) })
            .map(|()| Self(driver, context))
    }
}

impl Drop for Current {
    fn drop(&mut self) {
        // SAFETY: it pops what `new` has pushed.
        unsafe { (self.0.cuCtxPopCurrent_v2)(&mut 0) };
    }
}

pub(super) struct Stream {
    driver: &'static Driver,
    nvrtc: &'static Nvrtc,
    current: Current,
    /// It changes when a context is reset, as the handle does not.
    id: u64,
    handle: usize,
}

impl Stream {
    /// # Safety
    /// `handle` is a live stream, or a default one.
    pub unsafe fn new(handle: usize, memory: Option<Place>) -> Result<Self> {
        let (driver, nvrtc) = LOADED.as_ref().map_err(Clone::clone)?;
        // SAFETY: the stream is live, and so is its context.
        unsafe {
            let context = match handle {
                0..=LAST_DEFAULT_STREAM => driver.context_for(memory)?,
                _ => driver.get(|it| (driver.cuStreamGetCtx)(handle, it))?,
            };
            let (current, id) = (
                Current::new(driver, context)?,
                driver.get(|it| (driver.cuCtxGetId)(context, it))?,
            );
            Ok(Self { driver, nvrtc, current, id, handle })
        }
    }

    fn attribute(&self, attribute: i32) -> Result<i32> {
        let driver = self.driver;
        // SAFETY: a context is current, and each call writes one number.
        unsafe {
            let device = driver.get(|it| (driver.cuCtxGetDevice)(it))?;
            driver.get(|it| (driver.cuDeviceGetAttribute)(it, attribute, device))
        }
    }
}

struct Module {
    driver: &'static Driver,
    context: (usize, u64),
    module: usize,
    function: usize,
    tables: u64,
}

impl Code for Module {
    fn tables(&self) -> usize {
        self.tables as usize
    }
}

impl Drop for Module {
    /// A launch may still be queued. A context that has been reset has freed all this already.
    fn drop(&mut self) {
        let (driver, (context, id)) = (self.driver, self.context);
        // SAFETY: the host keeps its context until it has freed the program, and the rest is ours.
        unsafe {
            let Ok(_current) = Current::new(driver, context) else { return };
            if driver.get(|it| (driver.cuCtxGetId)(context, it)).is_ok_and(|now| now == id) {
                (driver.cuCtxSynchronize)();
                (driver.cuModuleUnload)(self.module);
                if self.tables != 0 {
                    (driver.cuMemFree_v2)(self.tables);
                }
            }
        }
    }
}

impl Queue for Stream {
    fn context(&self) -> [usize; 2] {
        [self.current.1, self.id as usize]
    }

    fn argument_bytes(&self) -> usize {
        4096
    }

    fn compile(&self, text: &str, _: Precision, tables: &[u8]) -> Result<Arc<dyn Code>> {
        let capability =
            10 * self.attribute(CAPABILITY_MAJOR)? + self.attribute(CAPABILITY_MINOR)?;
        let (driver, image) = (self.driver, self.nvrtc.compile(text, capability)?);
        // SAFETY: a context is current, the image is whole, and the tables get as many bytes as they have.
        unsafe {
            let module = driver.get(|it| (driver.cuModuleLoadData)(it, image.as_ptr()))?;
            let context = (self.current.1, self.id);
            let mut code = Module { driver, context, module, function: 0, tables: 0 };
            code.function =
                driver.get(|it| (driver.cuModuleGetFunction)(it, module, KERNEL.as_ptr()))?;
            if !tables.is_empty() {
                code.tables = driver.get(|it| (driver.cuMemAlloc_v2)(it, tables.len()))?;
                self.write(self.place(code.tables as usize, 0), tables)?;
            }
            Ok(Arc::new(code))
        }
    }

    fn place(&self, handle: usize, offset: usize) -> Place {
        Place { buffer: 0, offset: handle.wrapping_add(offset) }
    }

    /// A kernel that read the CPU's memory would leave the whole context broken.
    fn check(&self, _: usize, bytes: Range<isize>) -> Result<()> {
        let is_known = |&address: &isize| self.driver.ordinal_of(address as usize).is_ok();
        if [bytes.start, bytes.end - 1].iter().all(is_known)
            || self.attribute(PAGEABLE_MEMORY_ACCESS)? != 0
        {
            return Ok(());
        }
        Err(invalid("an array does not lie in the device's memory"))
    }

    fn allocate(&self, size: usize, contents: Option<&[u8]>) -> Result<usize> {
        let driver = self.driver;
        // SAFETY: the memory has room for the contents. They are our own, and so are not pinned: the
        // driver has copied them when it returns.
        unsafe {
            let address = driver.get(|it| (driver.cuMemAllocAsync)(it, size, self.handle))?;
            let copy = |it: &[u8]| {
                (driver.cuMemcpyHtoDAsync_v2)(address, it.as_ptr(), it.len(), self.handle)
            };
            let copied = driver.check(contents.map_or(0, copy));
            copied.inspect_err(|_| self.free(address as usize)).map(|()| address as usize)
        }
    }

    unsafe fn free(&self, handle: usize) {
        // SAFETY: the stream frees it after the work that uses it.
        unsafe { (self.driver.cuMemFreeAsync)(handle as u64, self.handle) };
    }

    unsafe fn write(&self, to: Place, bytes: &[u8]) -> Result<()> {
        let copy = self.driver.cuMemcpyHtoDAsync_v2;
        // SAFETY: there is room, and it waits, since the host's memory may be pinned.
        let status = unsafe { copy(to.offset as u64, bytes.as_ptr(), bytes.len(), self.handle) };
        self.driver.check(status)?;
        self.wait()
    }

    unsafe fn read(&self, from: Place, bytes: &mut [u8]) -> Result<()> {
        let copy = self.driver.cuMemcpyDtoHAsync_v2;
        // SAFETY: there are so many bytes, and it waits for them.
        self.driver.check(unsafe {
            copy(bytes.as_mut_ptr(), from.offset as u64, bytes.len(), self.handle)
        })?;
        self.wait()
    }

    unsafe fn launch(&self, code: &dyn Code, arguments: &[&[u8]], points: usize) -> Result<()> {
        let function = (code as &dyn Any).downcast_ref::<Module>().expect("it is ours").function;
        let [blocks, threads] =
            [points.div_ceil(THREADS_IN_A_BLOCK), THREADS_IN_A_BLOCK].map(|it| it as u32);
        let (arguments, launch) =
            (Vec::from_iter(arguments.iter().map(|it| it.as_ptr())), self.driver.cuLaunchKernel);
        // SAFETY: the caller vouches for the arguments, which the driver copies.
        self.driver.check(unsafe {
            launch(
                function,
                blocks,
                1,
                1,
                threads,
                1,
                1,
                0,
                self.handle,
                arguments.as_ptr(),
                null(),
            )
        })
    }

    fn wait(&self) -> Result<()> {
        // SAFETY: the stream is live.
        self.driver.check(unsafe { (self.driver.cuStreamSynchronize)(self.handle) })
    }
}
