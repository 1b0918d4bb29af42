//! A build without Cranelift has point code only where our emitter runs.

use super::Prototype;
use super::memory::{Code, jit_error};
use crate::base::error::Result;
use crate::lower::LoweredTape;

const ABSENT: &str = "portable point code needs the cranelift feature, which this build lacks";

pub(crate) fn has_inline_math() -> bool {
    false
}

#[expect(clippy::extra_unused_type_parameters, reason = "the real one has it")]
pub(crate) fn point_code<T>(_: &LoweredTape, _: Prototype) -> Result<Option<Code>> {
    Err(jit_error(ABSENT))
}

#[expect(clippy::extra_unused_type_parameters, reason = "the real one has it")]
pub(crate) fn forwarding_code<T>(_: Prototype, _: *const (), _: *const ()) -> Result<Code> {
    Err(jit_error(ABSENT))
}
