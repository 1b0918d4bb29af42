//! Binding the host's own arrays to a program.

use std::sync::Arc;

use super::Program;
use super::symbolic::undefined;
use crate::base::error::{Result, check_count, invalid, shorten};
use crate::graph::HostArray;
use crate::math::Real;
use crate::run::Array;

impl Program {
    /// The parameters that are the host's own arrays, such as `q[][3]`: the name of each, and the
    /// length of each of its axes that the signature fixes. They are not among [`Program::params`].
    pub fn arrays(&self) -> impl ExactSizeIterator<Item = (&str, &[Option<usize>])> {
        self.graph().arrays.iter().map(|array| (&*array.name, &*array.lengths))
    }

    /// Makes calls in the precision of `T` read the array `name` where it lies. Its numbers must be
    /// aligned. After an error it is unbound.
    ///
    /// The binding holds for this program's clones and engines, and for every program that is made
    /// from it or that it was made from, except by [`Program::with_own_arrays`].
    ///
    /// ```
    /// use hotexpr::{Array, Program};
    ///
    /// let program = Program::compile("q[i] + size(q)", Some("i; q[]"))?;
    /// let (mut q, mut value) = ([10.0, 20.0, 30.0], [0.0]);
    /// let array = Array { start: q.as_mut_ptr(), shape: &[3], strides: &[8] };
    /// // SAFETY: `q` outlives the one call.
    /// unsafe { program.bind_array("q", array)? };
    /// program.eval(&[1.0], &[], &mut value)?;
    /// assert_eq!(value, [23.0]);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    ///
    /// # Safety
    /// Nothing that shares the binding is in use during this call. Whenever anything runs with this
    /// binding, each of the array's numbers can be read, and none changes.
    pub unsafe fn bind_array<T: Real>(&self, name: &str, array: Array<T>) -> Result<()> {
        let (cell, size) = (self.array(name)?, size_of::<T>() as isize);
        // SAFETY: the caller rules out any other use.
        unsafe { cell.unbind() };
        check_count("strides", array.shape.len(), array.strides.len())?;
        if !array.shape.contains(&0) {
            let mut axes = array.shape.iter().zip(array.strides);
            let is_askew = axes.any(|(&length, stride)| length > 1 && stride % size != 0);
            if array.start.is_null() {
                return Err(invalid(format_args!("the data of array '{}' is NULL", shorten(name))));
            } else if is_askew || !array.start.is_aligned() {
                return Err(invalid(format_args!("array '{}' is not aligned", shorten(name)))
                    .with_hint(format!("its address and strides must be multiples of {size}")));
            }
        }
        let strides = Vec::from_iter(array.strides.iter().map(|stride| stride / size));
        // SAFETY: the caller vouches for the numbers too.
        unsafe { cell.bind(T::PRECISION, array.start.expose_provenance(), array.shape, &strides) }
    }

    /// Makes calls that read the array `name` fail again, as before it was bound.
    ///
    /// # Safety
    /// Nothing that shares the binding is in use during this call.
    pub unsafe fn unbind_array(&self, name: &str) -> Result<()> {
        // SAFETY: the caller rules out any other use.
        self.array(name).map(|cell| unsafe { cell.unbind() })
    }

    /// Compiles the same program again, with bindings of its own. They start as this one's.
    pub fn with_own_arrays(&self) -> Result<Self> {
        let mut graph = self.graph().clone();
        graph.set_arrays(graph.arrays.iter().map(|array| array.duplicate().into()).collect());
        Self::from_graph(graph, self.options())
    }

    fn array(&self, name: &str) -> Result<&HostArray> {
        let found = self.graph().arrays.iter().find(|array| array.name == name);
        found.map(Arc::as_ref).ok_or_else(|| undefined(name, self.arrays().map(|array| array.0)))
    }
}
