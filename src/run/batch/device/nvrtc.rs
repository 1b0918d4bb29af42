//! NVIDIA's compiler.

use std::ffi::c_char;
use std::ptr::null;
use std::sync::LazyLock;

use super::library::{c_text, failed, functions, open, refused};
use crate::base::error::Result;

functions! { Nvrtc:
    nvrtcGetNumSupportedArchs(*mut i32);
    nvrtcGetSupportedArchs(*mut i32);
    nvrtcCreateProgram(*mut usize, *const c_char, *const c_char, i32, *const *const c_char, *const *const c_char);
    nvrtcDestroyProgram(*mut usize);
    nvrtcCompileProgram(usize, i32, *const *const c_char);
    nvrtcGetProgramLogSize(usize, *mut usize);
    nvrtcGetProgramLog(usize, *mut u8);
    nvrtcGetPTXSize(usize, *mut usize);
    nvrtcGetPTX(usize, *mut u8);
    nvrtcGetCUBINSize(usize, *mut usize);
    nvrtcGetCUBIN(usize, *mut u8);
}

/// The type of the functions that fetch a size or some bytes from a program.
type Getter<T> = unsafe extern "system" fn(usize, *mut T) -> i32;

const OUT_OF_MEMORY: i32 = 1;

/// A driver runs the code of its own major version and of earlier ones.
pub(super) fn load(driver_version: i32) -> Result<&'static Nvrtc> {
    fn from(first: usize) -> Result<Nvrtc> {
        let names = match cfg!(windows) {
            true => ["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"],
            false => ["libnvrtc.so.13", "libnvrtc.so.12"],
        };
        let hint = "install the CUDA toolkit, and put its libraries on the loader's path";
        open("NVRTC", &names[first..], hint, Nvrtc::of)
    }
    static LOADED: [LazyLock<Result<Nvrtc>>; 2] =
        [LazyLock::new(|| from(0)), LazyLock::new(|| from(1))];
    LOADED[usize::from(driver_version < 13_000)].as_ref().map_err(Clone::clone)
}

fn check(status: i32) -> Result<()> {
    if status == 0 {
        Ok(())
    } else {
        Err(failed(&format!("NVRTC gave error {status}"), status == OUT_OF_MEMORY))
    }
}

impl Nvrtc {
    /// What the driver can load for a GPU of this compute capability, such as 90. That is machine
    /// code if NVRTC knows the GPU, since an older driver cannot read a newer NVRTC's PTX.
    pub fn compile(&self, text: &str, capability: i32) -> Result<Vec<u8>> {
        // SAFETY: each pointer is to as much as NVRTC has asked for, and the program lives till the end.
        unsafe {
            let (mut count, mut program) = (0, 0);
            check((self.nvrtcGetNumSupportedArchs)(&mut count))?;
            let mut known = vec![0; count as usize];
            check((self.nvrtcGetSupportedArchs)(known.as_mut_ptr()))?;
            let nearest = known.into_iter().filter(|&it| it <= capability).max();
            let nearest =
                nearest.ok_or_else(|| failed("the GPU is too old for this NVRTC", false))?;
            let (kind, size, contents) = match nearest == capability {
                true => ("sm", self.nvrtcGetCUBINSize, self.nvrtcGetCUBIN),
                false => ("compute", self.nvrtcGetPTXSize, self.nvrtcGetPTX),
            };
            let (text, option) =
                (c_text(text), c_text(&format!("--gpu-architecture={kind}_{nearest}")));
            check((self.nvrtcCreateProgram)(
                &mut program,
                text.as_ptr(),
                null(),
                0,
                null(),
                null(),
            ))?;
            let options = [option.as_ptr(), c"--fmad=false".as_ptr()];
            let fetch = |size: Getter<usize>, contents: Getter<u8>| {
                let mut length = 0;
                check(size(program, &mut length))?;
                let mut bytes = vec![0; length];
                check(contents(program, bytes.as_mut_ptr())).map(|()| bytes)
            };
            let result = match (self.nvrtcCompileProgram)(program, 2, options.as_ptr()) {
                0 => fetch(size, contents),
                _ => fetch(self.nvrtcGetProgramLogSize, self.nvrtcGetProgramLog)
                    .and_then(|log| Err(refused(&log))),
            };
            (self.nvrtcDestroyProgram)(&mut program);
            result
        }
    }
}
