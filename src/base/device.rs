//! Where batches run.

use std::ffi::CStr;
use std::str::FromStr;

use super::error::{Error, Result, invalid, shorten};

/// The kind of processor that evaluates batches. Each gives the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// The host's own.
    #[default]
    Cpu,
    /// An NVIDIA GPU, through its driver and NVRTC.
    Cuda,
    /// Any device that has OpenCL 1.2.
    OpenCl,
}

impl Device {
    pub(crate) fn c_name(self) -> &'static CStr {
        match self {
            Self::Cpu => c"cpu",
            Self::Cuda => c"cuda",
            Self::OpenCl => c"opencl",
        }
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let is_it = |it: &Self| it.c_name().to_bytes().eq_ignore_ascii_case(name.as_bytes());
        [Self::Cpu, Self::Cuda, Self::OpenCl].into_iter().find(is_it).ok_or_else(|| {
            let name = shorten(name);
            invalid(format_args!("unknown device '{name}': expected one of cpu, cuda, opencl"))
        })
    }
}
