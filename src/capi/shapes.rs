//! Shapes: pruning, and signs over a grid.

use std::mem::MaybeUninit;

use super::boundary::{array, guard, needed, slice, zeroed};
use super::error::{hx_error, hx_status};
use super::program::{hx_program, program_of, transform};
use super::space::hx_space;
use crate::Interval;
use crate::base::error::check_count;
use crate::run::{Counts, Params};

/// The program without the sides of `min`, `max` and branches that intervals rule out, for these
/// parameters and while the inputs stay between two corners. It takes the same arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_prune(
    program: Option<&hx_program>,
    lower: *const f64,
    lower_count: usize,
    upper: *const f64,
    upper_count: usize,
    params: *const f64,
    param_count: usize,
    pruned: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes arrays of the counts that it gives.
    transform(program, pruned, error, |program| unsafe {
        check_count("upper corner", lower_count, upper_count)?;
        let params = slice(params, param_count, "params")?;
        let lower = slice(lower, lower_count, "lower")?;
        let bounds = lower.iter().zip(slice(upper, upper_count, "upper")?);
        program.prune(&bounds.map(|(&lo, &hi)| Interval { lo, hi }).collect::<Vec<_>>(), params)
    })
}

/// The sign of the one output at each point of a grid: -1, 1, or 0 for zero and NaN. It skips the
/// regions that intervals show to be wholly inside or outside.
// In float: hx_program_signs_f32, hx_program_signs_f32_mixed
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_program_signs(
    program: Option<&hx_program>,
    grid: Option<&hx_space>,
    params: *const f64,
    param_count: usize,
    signs: *mut i8,
    point_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes arrays of the counts that it gives. The two may overlap, so the parameters
    // are copied before the signs are borrowed.
    guard(error, || unsafe {
        let (program, grid) = (program_of(program)?, &needed(grid, "grid")?.0);
        check_count("signs", grid.size(), point_count)?;
        let given = Counts { inputs: grid.dimension(), params: param_count, outputs: 1 };
        program.counts().check(given)?;
        // This refuses a constant that float cannot hold, while the signs are still untouched.
        program.scratch_len::<f64>()?;
        let params = slice(params, param_count, "params")?.to_vec();
        let signs = zeroed(array(signs, point_count, "signs")?, point_count);
        program.signs::<f64>(grid, Params::of(&params), signs)
    })
}

float_twins!("shapes");
