//! OpenCL 1.2, through the system's loader. Each handle is a `usize`.

use std::any::Any;
use std::ffi::{c_char, c_void};
use std::ops::Range;
use std::ptr::{null, null_mut};
use std::sync::{Arc, LazyLock};

use super::library::{absent, c_text, failed, functions, open, refused};
use super::queue::{Code, KERNEL, Place, Queue};
use crate::base::error::{Error, Result, Status, invalid};
use crate::base::fpenv;
use crate::math::Precision;

functions! { OpenCl:
    clGetPlatformIDs(u32, *mut usize, *mut u32);
    clGetDeviceIDs(usize, u64, u32, *mut usize, *mut u32);
    clGetDeviceInfo(usize, u32, usize, *mut c_void, *mut usize);
    clCreateContext(*const isize, u32, *const usize, usize, usize, *mut i32) -> usize;
    clCreateCommandQueue(usize, usize, u64, *mut i32) -> usize;
    clGetCommandQueueInfo(usize, u32, usize, *mut c_void, *mut usize);
    clCreateProgramWithSource(usize, u32, *const *const c_char, *const usize, *mut i32) -> usize;
    clBuildProgram(usize, u32, *const usize, *const c_char, usize, usize);
    clGetProgramBuildInfo(usize, usize, u32, usize, *mut u8, *mut usize);
    clReleaseProgram(usize);
    clCreateKernel(usize, *const c_char, *mut i32) -> usize;
    clSetKernelArg(usize, u32, usize, *const u8);
    clReleaseKernel(usize);
    clCreateBuffer(usize, u64, usize, *const u8, *mut i32) -> usize;
    clGetMemObjectInfo(usize, u32, usize, *mut c_void, *mut usize);
    clReleaseMemObject(usize);
    clEnqueueWriteBuffer(usize, usize, u32, usize, usize, *const u8, u32, usize, usize);
    clEnqueueReadBuffer(usize, usize, u32, usize, usize, *mut u8, u32, usize, usize);
    clEnqueueNDRangeKernel(usize, usize, u32, *const usize, *const usize, *const usize, u32, usize, usize);
    clEnqueueBarrierWithWaitList(usize, u32, usize, usize);
    clGetKernelWorkGroupInfo(usize, usize, u32, usize, *mut usize, *mut usize);
    clFinish(usize);
}

const DEVICE_TYPE_GPU: u64 = 1 << 2;
const DEVICE_TYPE_ALL: u64 = 0xffff_ffff;
const DEVICE_MAX_PARAMETER_SIZE: u32 = 0x1017;
const DEVICE_SINGLE_FP_CONFIG: u32 = 0x101b;
const DEVICE_DOUBLE_FP_CONFIG: u32 = 0x1032;
const FP_DENORM: u64 = 1;
const FP_CORRECTLY_ROUNDED_DIVIDE_SQRT: u64 = 1 << 7;
const QUEUE_CONTEXT: u32 = 0x1090;
const QUEUE_DEVICE: u32 = 0x1091;
const QUEUE_PROPERTIES: u32 = 0x1093;
const QUEUE_OUT_OF_ORDER: u64 = 1;
const MEM_READ_WRITE: u64 = 1;
const MEM_COPY_HOST_PTR: u64 = 1 << 5;
const MEM_SIZE: u32 = 0x1102;
const MEM_CONTEXT: u32 = 0x1106;
const MEM_ASSOCIATED_MEMOBJECT: u32 = 0x1107;
const MEM_OFFSET: u32 = 0x1108;
const PROGRAM_BUILD_LOG: u32 = 0x1183;
const KERNEL_WORK_GROUP_SIZE: u32 = 0x11b0;
/// A failed allocation, no resources, no memory on the host, and too large a buffer.
const OUT_OF_MEMORY: [i32; 4] = [-4, -5, -6, -61];
const THREADS_IN_A_GROUP: usize = 256;

/// The functions, and the first GPU, or else the first device of any kind.
static LOADED: LazyLock<Result<(OpenCl, usize)>> = LazyLock::new(|| {
    let name = match std::env::consts::OS {
        "windows" => "OpenCL.dll",
        "macos" => "/System/Library/Frameworks/OpenCL.framework/OpenCL",
        "android" => "libOpenCL.so",
        _ => "libOpenCL.so.1",
    };
    let hint = "install your GPU's OpenCL driver, or PoCL for the CPU";
    // A driver's threads start with this one's floating-point state.
    fpenv::in_default_mode(|| {
        let (api, mut platforms, mut count) =
            (open("OpenCL", &[name], hint, OpenCl::of)?, [0; 16], 0);
        // SAFETY: there is room for as many handles as are asked for.
        unsafe { (api.clGetPlatformIDs)(16, platforms.as_mut_ptr(), &mut count) };
        let first = |kind| {
            platforms.iter().take(count as usize).find_map(|&platform| {
                let mut device = 0;
                // SAFETY: as above.
                (unsafe { (api.clGetDeviceIDs)(platform, kind, 1, &mut device, null_mut()) } == 0)
                    .then_some(device)
            })
        };
        let device = first(DEVICE_TYPE_GPU).or_else(|| first(DEVICE_TYPE_ALL));
        Ok((api, device.ok_or_else(|| absent("OpenCL knows of none").with_hint(hint))?))
    })
});

/// The queue for calls that copy.
static OWN_QUEUE: LazyLock<Result<usize>> = LazyLock::new(|| {
    let (api, device) = LOADED.as_ref().map_err(Clone::clone)?;
    // SAFETY: the device is OpenCL's own, and there is no callback.
    fpenv::in_default_mode(|| unsafe {
        let context = create(|status| (api.clCreateContext)(null(), 1, device, 0, 0, status))?;
        create(|status| (api.clCreateCommandQueue)(context, *device, 0, status))
    })
});

pub(super) fn load() -> Result<()> {
    LOADED.as_ref().map(drop).map_err(Clone::clone)
}

fn check(status: i32) -> Result<()> {
    let error = || failed(&format!("OpenCL gave error {status}"), OUT_OF_MEMORY.contains(&status));
    if status == 0 { Ok(()) } else { Err(error()) }
}

fn create(call: impl FnOnce(*mut i32) -> usize) -> Result<usize> {
    let mut status = 0;
    let handle = call(&mut status);
    check(status).map(|()| handle)
}

/// # Safety
/// The object is live, and `T` is the type of this fact.
unsafe fn fact<T: Default>(
    ask: unsafe extern "system" fn(usize, u32, usize, *mut c_void, *mut usize) -> i32,
    object: usize,
    name: u32,
) -> Result<T> {
    let mut value = T::default();
    // SAFETY: there is room for a `T`.
    check(unsafe { ask(object, name, size_of::<T>(), (&raw mut value).cast(), null_mut()) })
        .map(|()| value)
}

pub(super) struct CommandQueue {
    api: &'static OpenCl,
    handle: usize,
    context: usize,
    device: usize,
    argument_bytes: usize,
    is_out_of_order: bool,
}

impl CommandQueue {
    /// # Safety
    /// `handle` is 0 or a live queue.
    pub unsafe fn new(handle: usize, memory: Option<Place>) -> Result<Self> {
        let (api, _) = LOADED.as_ref().map_err(Clone::clone)?;
        let handle = match (handle, memory) {
            (0, Some(_)) => {
                return Err(invalid("OpenCL's buffers need a queue of their context")
                    .with_hint("this program is for OpenCL, and not for CUDA"));
            }
            (0, None) => OWN_QUEUE.clone()?,
            _ => handle,
        };
        // SAFETY: the queue is live, and these are the types of its facts.
        unsafe {
            let ask = api.clGetCommandQueueInfo;
            let (context, device) =
                (fact(ask, handle, QUEUE_CONTEXT)?, fact(ask, handle, QUEUE_DEVICE)?);
            let is_out_of_order =
                fact::<u64>(ask, handle, QUEUE_PROPERTIES)? & QUEUE_OUT_OF_ORDER != 0;
            let argument_bytes = fact(api.clGetDeviceInfo, device, DEVICE_MAX_PARAMETER_SIZE)?;
            Ok(Self { api, handle, context, device, argument_bytes, is_out_of_order })
        }
    }

    fn check_arithmetic(&self, precision: Precision) -> Result<()> {
        let (name, wanted, lacks) = match precision {
            Precision::Double => (DEVICE_DOUBLE_FP_CONFIG, FP_DENORM, "double"),
            Precision::Float => (
                DEVICE_SINGLE_FP_CONFIG,
                FP_DENORM | FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
                "float with subnormal numbers and correctly rounded division",
            ),
        };
        // SAFETY: the device is live, and this fact is a set of 64 bits.
        if unsafe { fact::<u64>(self.api.clGetDeviceInfo, self.device, name) }.unwrap_or(0) & wanted
            == wanted
        {
            return Ok(());
        }
        let message = format!("unsupported operation: this OpenCL device has no {lacks}");
        Err(Error::new(Status::UnsupportedOperation, message))
    }

    /// Makes a queue that may reorder its work keep it in order here.
    fn barrier(&self) -> Result<()> {
        // SAFETY: the queue is live, and there are no events.
        let enqueue = || unsafe { (self.api.clEnqueueBarrierWithWaitList)(self.handle, 0, 0, 0) };
        check(if self.is_out_of_order { enqueue() } else { 0 })
    }
}

/// It keeps its context alive, so no other gets that handle.
struct Built {
    api: &'static OpenCl,
    program: usize,
    tables: usize,
}

impl Code for Built {
    fn tables(&self) -> usize {
        self.tables
    }
}

impl Drop for Built {
    fn drop(&mut self) {
        // SAFETY: both are ours, and OpenCL keeps them for any work that is queued.
        unsafe {
            (self.api.clReleaseProgram)(self.program);
            if self.tables != 0 {
                (self.api.clReleaseMemObject)(self.tables);
            }
        }
    }
}

impl Queue for CommandQueue {
    fn context(&self) -> [usize; 2] {
        [self.context, self.device]
    }

    fn argument_bytes(&self) -> usize {
        self.argument_bytes
    }

    fn compile(&self, text: &str, precision: Precision, tables: &[u8]) -> Result<Arc<dyn Code>> {
        self.check_arithmetic(precision)?;
        let (&Self { api, context, device, .. }, text) = (self, c_text(text));
        let options = if precision == Precision::Float {
            c"-w -cl-fp32-correctly-rounded-divide-sqrt"
        } else {
            c"-w"
        };
        // SAFETY: the handles are live, the texts end with NUL, and the log gets the room that it asks for.
        fpenv::in_default_mode(|| unsafe {
            let program = create(|status| {
                (api.clCreateProgramWithSource)(context, 1, &text.as_ptr(), null(), status)
            })?;
            let mut built = Built { api, program, tables: 0 };
            if (api.clBuildProgram)(program, 1, &device, options.as_ptr(), 0, 0) != 0 {
                let (ask, mut size) = (api.clGetProgramBuildInfo, 0);
                check(ask(program, device, PROGRAM_BUILD_LOG, 0, null_mut(), &mut size))?;
                let mut log = vec![0; size];
                check(ask(program, device, PROGRAM_BUILD_LOG, size, log.as_mut_ptr(), null_mut()))?;
                return Err(refused(&log));
            }
            if !tables.is_empty() {
                built.tables = self.allocate(tables.len(), Some(tables))?;
            }
            Ok(Arc::new(built) as Arc<dyn Code>)
        })
    }

    fn place(&self, buffer: usize, offset: usize) -> Place {
        Place { buffer, offset }
    }

    fn in_whole(&self, place: Place) -> Result<Place> {
        // SAFETY: the host has given a live buffer, and both facts are as wide as a pointer.
        let ask = |name| unsafe { fact::<usize>(self.api.clGetMemObjectInfo, place.buffer, name) };
        Ok(match ask(MEM_ASSOCIATED_MEMOBJECT)? {
            0 => place,
            buffer => Place { buffer, offset: place.offset.wrapping_add(ask(MEM_OFFSET)?) },
        })
    }

    fn check(&self, buffer: usize, bytes: Range<isize>) -> Result<()> {
        let ask = self.api.clGetMemObjectInfo;
        // SAFETY: the host has given a live buffer, and both facts are as wide as a pointer.
        let [context, size] =
            [MEM_CONTEXT, MEM_SIZE].map(|name| unsafe { fact::<usize>(ask, buffer, name) });
        if context? != self.context {
            Err(invalid("a buffer is not of the queue's context"))
        } else if bytes.start < 0 || bytes.end as usize > size? {
            Err(invalid("an array reaches outside its buffer"))
        } else {
            Ok(())
        }
    }

    fn allocate(&self, size: usize, contents: Option<&[u8]>) -> Result<usize> {
        let flags = MEM_READ_WRITE | contents.map_or(0, |_| MEM_COPY_HOST_PTR);
        let start = contents.map_or(null(), <[u8]>::as_ptr);
        // SAFETY: any contents have `size` bytes, which are copied at once.
        create(|status| unsafe {
            (self.api.clCreateBuffer)(self.context, flags, size, start, status)
        })
    }

    unsafe fn free(&self, handle: usize) {
        // SAFETY: OpenCL keeps it for any work that is queued.
        unsafe { (self.api.clReleaseMemObject)(handle) };
    }

    unsafe fn write(&self, Place { buffer, offset }: Place, bytes: &[u8]) -> Result<()> {
        let enqueue = self.api.clEnqueueWriteBuffer;
        // SAFETY: there is room, and the call blocks.
        check(unsafe {
            enqueue(self.handle, buffer, 1, offset, bytes.len(), bytes.as_ptr(), 0, 0, 0)
        })
    }

    unsafe fn read(&self, Place { buffer, offset }: Place, bytes: &mut [u8]) -> Result<()> {
        let enqueue = self.api.clEnqueueReadBuffer;
        // SAFETY: there are so many bytes, and the call blocks.
        check(unsafe {
            enqueue(self.handle, buffer, 1, offset, bytes.len(), bytes.as_mut_ptr(), 0, 0, 0)
        })
    }

    /// A kernel holds its arguments, so threads cannot share one.
    unsafe fn launch(&self, code: &dyn Code, arguments: &[&[u8]], points: usize) -> Result<()> {
        let Built { api, program, .. } = (code as &dyn Any).downcast_ref().expect("it is ours");
        // SAFETY: the caller vouches for the arguments, and the kernel lives till it has been queued.
        unsafe {
            let kernel = create(|status| (api.clCreateKernel)(*program, KERNEL.as_ptr(), status))?;
            let enqueue = || {
                for (index, bytes) in (0..).zip(arguments) {
                    check((api.clSetKernelArg)(kernel, index, bytes.len(), bytes.as_ptr()))?;
                }
                let (ask, mut group) = (api.clGetKernelWorkGroupInfo, 0);
                check(ask(
                    kernel,
                    self.device,
                    KERNEL_WORK_GROUP_SIZE,
                    size_of::<usize>(),
                    &mut group,
                    null_mut(),
                ))?;
                let group = group.clamp(1, THREADS_IN_A_GROUP);
                let all = points.next_multiple_of(group);
                self.barrier()?;
                check((api.clEnqueueNDRangeKernel)(
                    self.handle,
                    kernel,
                    1,
                    null(),
                    &all,
                    &group,
                    0,
                    0,
                    0,
                ))?;
                self.barrier()
            };
            let result = enqueue();
            (api.clReleaseKernel)(kernel);
            result
        }
    }

    fn wait(&self) -> Result<()> {
        // SAFETY: the queue is live.
        check(unsafe { (self.api.clFinish)(self.handle) })
    }
}
