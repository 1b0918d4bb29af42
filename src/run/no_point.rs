//! A build without code generators has no native functions.

use crate::base::error::{Error, Result, Status};
use crate::base::target::Target;
use crate::codegen::Prototype;
use crate::lower::{Lowered, Staged};

#[derive(Debug)]
pub struct Native<T>(std::convert::Infallible, std::marker::PhantomData<T>);

impl<T> Native<T> {
    pub fn new(_: &Lowered, _: Option<Target>, _: bool, _: Prototype) -> Result<Staged<Self>> {
        let message = "JIT compilation error: this build lacks the jit feature";
        Err(Error::new(Status::JitCompilation, message))
    }

    pub fn disassemble(&self) -> String {
        match self.0 {}
    }

    pub fn entry(&self) -> *const u8 {
        match self.0 {}
    }
}
