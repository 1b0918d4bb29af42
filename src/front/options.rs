//! What a host may set before it compiles.

use crate::base::device::Device;
use crate::base::isa::Isa;
use crate::front::dialects::Dialect;
use crate::graph::Graph;

/// Gives the real and imaginary parts of each output that is a constant.
pub(crate) type ComplexFolder = fn(&Graph) -> Vec<Option<[f64; 2]>>;

/// Settings for [`Program::compile_with`](crate::Program::compile_with).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The language that formulas are written in. hotexpr's own by default.
    pub dialect: Dialect,
    /// Allows rewrites that change values, and cheaper math kernels. Off by default.
    pub fast_math: bool,
    /// The most capable instruction set that may be used. The CPU and the environment variable
    /// `HOTEXPR_ISA` may lower it further. One of another architecture sets no limit.
    pub max_isa: Isa,
    /// Where batches run. On a device, a call on ordinary arrays copies them there and back, and
    /// [`Program::eval_on_device`](crate::Program::eval_on_device) takes arrays that lie there.
    pub device: Device,
    /// The longest text accepted, in bytes. 64 MiB by default.
    pub max_text_bytes: usize,
    /// The most operations that a program may have. 5 million by default.
    pub max_operations: usize,
    /// The most turns that the loops of one point may take. 100 million by default.
    pub max_iterations: u64,
    /// The most threads that a call on many points may use, where its work pays for them. 1 by
    /// default. The results do not depend on it.
    pub threads: usize,
    /// The host's own functions.
    pub functions: crate::graph::Functions,
    /// Set for a complex program, which also knows more names.
    pub(crate) complex: Option<ComplexFolder>,
    pub(crate) library: crate::front::resolve::Library,
}

impl Options {
    /// The same settings, for a text that is in hotexpr's language whatever the host's dialect.
    pub(crate) fn without_dialect(&self) -> Self {
        Self { dialect: Dialect::Hotexpr, ..self.clone() }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            dialect: Dialect::Hotexpr,
            fast_math: false,
            max_isa: Isa::Avx512,
            device: Device::Cpu,
            max_text_bytes: 64 << 20,
            max_operations: 5_000_000,
            max_iterations: 100_000_000,
            library: Default::default(),
            threads: 1,
            functions: Default::default(),
            complex: None,
        }
    }
}
