//! Which instruction set generated code may use.

use std::cmp::Ordering;
use std::str::FromStr;

use once_cell::race::OnceBool;

use super::error::{Error, Result, Status};
use super::target::{Costs, Target};

/// An instruction set for generated code. One is greater than another if it extends that one, so
/// the order is partial: the sets of different architectures do not compare.
///
/// ```
/// use hotexpr::Isa::*;
/// assert!(NoCode < Portable && Portable < Avx2 && Avx2 < Avx512 && Portable < Neon);
/// assert_eq!(Neon.partial_cmp(&Avx2), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    /// No memory is made executable, which consoles and some sandboxes forbid. The interpreters
    /// serve, and a [`Jit`](crate::Jit) is refused.
    NoCode,
    /// Any CPU: batches are interpreted over tiles, and points are compiled by Cranelift.
    Portable,
    /// x86-64 with AVX2 and FMA.
    Avx2,
    /// x86-64 with AVX-512 F, DQ, BW and VL.
    Avx512,
    /// AArch64, which always has NEON.
    Neon,
}

impl Isa {
    const ALL: [Self; 5] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable, Self::NoCode];

    /// `"avx512"`, `"avx2"`, `"neon"`, `"portable"` or `"none"`.
    pub fn name(self) -> &'static str {
        self.c_name().to_str().expect("the names are ASCII")
    }

    pub(crate) fn c_name(self) -> &'static std::ffi::CStr {
        match self {
            Self::NoCode => c"none",
            Self::Portable => c"portable",
            Self::Avx2 => c"avx2",
            Self::Avx512 => c"avx512",
            Self::Neon => c"neon",
        }
    }

    /// What our emitter makes batches for, if it serves this set.
    pub(crate) fn target(self) -> Option<Target> {
        match self {
            Self::NoCode | Self::Portable => None,
            Self::Neon => Some(Target::NEON),
            Self::Avx2 => Some(Target::AVX2),
            Self::Avx512 if is_intel() => {
                Some(Target { costs: Costs::INTEL_AVX512, ..Target::AVX512 })
            }
            Self::Avx512 => Some(Target::AVX512),
        }
    }

    /// The same for points, which make no use of AVX-512.
    pub(crate) fn point_target(self) -> Option<Target> {
        if self == Self::Avx512 { Self::Avx2 } else { self }.target()
    }

    /// Itself, then each set that it extends.
    fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |isa| match isa {
            Self::NoCode => None,
            Self::Portable => Some(Self::NoCode),
            Self::Avx2 | Self::Neon => Some(Self::Portable),
            Self::Avx512 => Some(Self::Avx2),
        })
    }

    /// The best that `self`, the variable `HOTEXPR_ISA`, the CPU and the operating system allow.
    pub(crate) fn usable(self) -> Result<Self> {
        let setting = std::env::var_os("HOTEXPR_ISA").unwrap_or_default();
        let cap = match setting.to_string_lossy().trim() {
            "" => self,
            name => name.parse().map_err(|error| {
                Error::new(Status::InvalidArgument, format!("HOTEXPR_ISA: {error}"))
            })?,
        };
        // A cap rules out the sets that extend it, and says nothing of another architecture's.
        let is_capped = |isa: &Self| *isa > self || *isa > cap;
        Ok(supported().lineage().find(|isa| !is_capped(isa)).unwrap_or(Self::NoCode))
    }
}

impl PartialOrd for Isa {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let has = |a: &Self, b: &Self| a.lineage().any(|isa| isa == *b);
        let (above, below) = (has(self, other), has(other, self));
        (above || below).then(|| above.cmp(&below))
    }
}

impl FromStr for Isa {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|isa| isa.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            let message = format!("unknown instruction set '{name}': expected one of {names}");
            Error::new(Status::InvalidArgument, message)
        })
    }
}

/// The answer is kept, since a virtual machine takes microseconds over `cpuid`.
fn is_intel() -> bool {
    static KNOWN: OnceBool = OnceBool::new();
    #[cfg(target_arch = "x86_64")]
    let ask = || std::arch::x86_64::__cpuid(0).ebx == u32::from_le_bytes(*b"Genu");
    #[cfg(not(target_arch = "x86_64"))]
    let ask = || false;
    KNOWN.get_or_init(ask)
}

/// The standard library's detection also asks whether the operating system saves the registers.
fn supported() -> Isa {
    // Of Apple's systems, only macOS lets an app generate code.
    if cfg!(all(target_vendor = "apple", not(target_os = "macos"))) {
        return Isa::NoCode;
    }
    #[cfg(all(emitter, target_arch = "x86_64"))]
    {
        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("fma") {
            let wide = has!("avx512f") && has!("avx512dq") && has!("avx512bw") && has!("avx512vl");
            return if wide { Isa::Avx512 } else { Isa::Avx2 };
        }
    }
    if cfg!(all(emitter, target_arch = "aarch64")) { Isa::Neon } else { Isa::Portable }
}
