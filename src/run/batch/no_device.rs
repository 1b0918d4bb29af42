//! What stands for the device engine in a build without it.

use std::convert::Infallible;
use std::marker::PhantomData;

use super::Failed;
use super::rows::Axis;
use crate::base::error::{Error, Result};
use crate::run::{Compiled, DeviceArray, Params};

#[derive(Debug)]
pub(crate) struct OnDevice<T>(Infallible, PhantomData<T>);

impl<T> OnDevice<T> {
    pub fn new(_: &Compiled) -> Result<Self> {
        Err(Error::unsupported("devices").with_hint("build with the cargo feature 'device'"))
    }

    pub unsafe fn in_place(
        &self,
        _: &Compiled,
        _: usize,
        _: [&[DeviceArray]; 3],
        _: Params<T>,
    ) -> Result<Failed<T>> {
        match self.0 {}
    }

    pub(super) unsafe fn by_copying(
        &self,
        _: &[Axis],
        _: &[*mut T],
        _: Params<T>,
    ) -> Result<Failed<T>> {
        match self.0 {}
    }
}
