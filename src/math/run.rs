//! Runs a kernel on plain numbers, with fused multiply-add and vectors where the CPU has them.

use std::marker::PhantomData;

use pulp::{Arch, Simd, WithSimd};

use super::{Lanes, Mode, Outcome, Real, is_nan};

/// Unit tests make a cold path panic with this, since no real argument is known to.
#[cfg(test)]
pub(crate) const PANICKING_ARGUMENT: f64 = 7.654321e200;

/// One kernel as a type, so that each gets a loop of its own.
pub(super) trait KernelPaths {
    const ARITY: usize;

    fn path<L: Lanes>(index: usize, x: L, y: L, mode: Mode) -> Option<Outcome<L>>;
    fn scalar_path(x: f64, y: f64) -> Option<f64>;
}

/// The main path's value, or NaN where it has none.
#[inline(always)]
fn attempt<F: KernelPaths, T: Real>(x: T, y: T) -> T {
    match F::path(0, x.lane(), y.lane(), Mode::PLAIN) {
        Some(outcome) => T::from_lane(Lanes::select(outcome.usual, outcome.value, f64::NAN)),
        None => T::narrow(f64::NAN),
    }
}

#[inline(always)]
fn fix_special<F: KernelPaths, T: Real>(attempt: T, x: T, y: T) -> T {
    if is_nan(attempt) { later_paths::<F, T>(x, y) } else { attempt }
}

#[inline(never)]
fn later_paths<F: KernelPaths, T: Real>(x: T, y: T) -> T {
    #[cfg(test)]
    assert_ne!(x.widen(), PANICKING_ARGUMENT);
    // The compiler must see that the index is never 0, or it hoists the main path out of the loop.
    let later = |count: u8| F::path(usize::from(count) + 1, x.lane(), y.lane(), Mode::PLAIN);
    let mut outcomes = (0..).map_while(later);
    match outcomes.find(|outcome| outcome.usual) {
        Some(outcome) => T::from_lane(outcome.value),
        None => T::narrow(F::scalar_path(x.widen(), y.widen()).unwrap_or(f64::NAN)),
    }
}

/// Vectors with fused multiply-add, if the CPU has them. Copies for AVX-512 would add a twentieth to
/// the library, and such a CPU has the emitter.
#[inline(always)]
fn fused() -> Option<impl Simd> {
    #[cfg(target_arch = "x86_64")]
    return pulp::x86::V3::try_new();
    #[cfg(not(target_arch = "x86_64"))]
    Some(pulp::Scalar::new())
}

#[inline(never)]
pub(super) fn one<F: KernelPaths, T: Real>(x: T, y: T) -> T {
    struct One<F, T>(T, T, PhantomData<F>);

    impl<F: KernelPaths, T: Real> WithSimd for One<F, T> {
        type Output = T;

        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> T {
            attempt::<F, T>(self.0, self.1)
        }
    }

    let attempt = match fused() {
        Some(simd) => simd.vectorize(One::<F, T>(x, y, PhantomData)),
        None => attempt::<F, T>(x, y),
    };
    fix_special::<F, T>(attempt, x, y)
}

pub(super) fn many<F: KernelPaths, T: Real>(x: &[T], y: &[T], results: &mut [T]) {
    struct Many<'a, F, T>(&'a [T], &'a [T], &'a mut [T], PhantomData<F>);

    impl<F: KernelPaths, T: Real> WithSimd for Many<'_, F, T> {
        /// Whether any lane is left.
        type Output = bool;

        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> bool {
            let Self(x, y, results, _) = self;
            let mut left = false;
            for ((result, &x), &y) in results.iter_mut().zip(x).zip(y) {
                *result = attempt::<F, T>(x, y);
                left |= is_nan(*result);
            }
            left
        }
    }

    let Some(simd) = fused() else {
        return results
            .iter_mut()
            .zip(x)
            .zip(y)
            .for_each(|((result, &x), &y)| *result = one::<F, T>(x, y));
    };
    if simd.vectorize(Many::<F, T>(x, y, results, PhantomData)) {
        for ((result, &x), &y) in results.iter_mut().zip(x).zip(y) {
            *result = fix_special::<F, T>(*result, x, y);
        }
    }
}

/// Runs a copy of `work`, which is marked `#[inline(always)]`, compiled for `arch`.
///
/// The bound matters: given straight to pulp, a closure that could be called twice goes through a
/// shim that is not inlined, and so is compiled for the plainest CPU.
#[inline(always)]
pub(crate) fn vectorised<R>(arch: Arch, work: impl FnOnce() -> R) -> R {
    arch.dispatch(work)
}
