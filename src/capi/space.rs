//! Spaces: grids, samples and other sets of points.

use std::mem::MaybeUninit;

use super::boundary::{ErrorOut, array, guard, needed, produce, produce_from, slice, zeroed};
use super::error::{hx_error, hx_status};
use super::program::hx_program;
use crate::base::error::{Result, check_count, invalid};
use crate::{Order, Sequence, Space};

/// Points in an order, each a pure function of its index. It stores no more than its axes.
pub struct hx_space(pub(super) Space);

/// A way to spread points over a box.
pub type hx_sequence = i32;
/// Independent random points.
pub const HX_UNIFORM: hx_sequence = 0;
/// Radical inverses, in a prime base for each axis.
pub const HX_HALTON: hx_sequence = 1;
/// Sobol's points, in Gray-code order.
pub const HX_SOBOL: hx_sequence = 2;
/// Random points, one in each of `count` equal slices of every axis.
pub const HX_LATIN_HYPERCUBE: hx_sequence = 3;

/// An order for the points of a space.
pub type hx_order = i32;
/// As they are.
pub const HX_FORWARD: hx_order = 0;
/// The last first.
pub const HX_REVERSE: hx_order = 1;
/// A product's points by the sum of their indices in its factors, and forward among equals.
pub const HX_DIAGONAL: hx_order = 2;
/// At random.
pub const HX_SHUFFLED: hx_order = 3;

fn boxed(space: Space) -> Box<hx_space> {
    Box::new(hx_space(space))
}

/// # Safety
/// As for [`produce_from`].
unsafe fn combine(
    make: fn(&[Space]) -> Result<Space>,
    spaces: (*const *const hx_space, usize),
    space: *mut MaybeUninit<Option<Box<hx_space>>>,
    error: ErrorOut,
) -> hx_status {
    let make = |spaces: Vec<&hx_space>| {
        make(&spaces.iter().map(|space| space.0.clone()).collect::<Vec<_>>()).map(boxed)
    };
    // SAFETY: the handles are NULL or live and `space` is NULL or writable, as `produce_from`
    // needs.
    unsafe { produce_from(spaces, ["spaces", "a space"], space, error, make) }
}

/// An axis of `count` numbers, of which number `i` is `start + i*step`.
#[unsafe(no_mangle)]
pub extern "C" fn hx_space_range(
    start: f64,
    step: f64,
    count: usize,
    space: Option<&mut MaybeUninit<Option<Box<hx_space>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(space, error, || Space::range(start, step, count).map(boxed))
}

/// An axis of these numbers, which it copies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_space_values(
    values: *const f64,
    count: usize,
    space: Option<&mut MaybeUninit<Option<Box<hx_space>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes an array of the count that it gives.
    produce(space, error, || Space::values(unsafe { slice(values, count, "values") }?).map(boxed))
}

/// `count` points of a sequence, in the box between two corners of up to 1000 coordinates. A seed
/// other than 0 shifts Halton's and Sobol's points at random.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_space_samples(
    sequence: hx_sequence,
    lower: *const f64,
    lower_count: usize,
    upper: *const f64,
    upper_count: usize,
    count: usize,
    seed: u64,
    space: Option<&mut MaybeUninit<Option<Box<hx_space>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(space, error, || {
        let sequence = match sequence {
            HX_UNIFORM => Sequence::Uniform,
            HX_HALTON => Sequence::Halton,
            HX_SOBOL => Sequence::Sobol,
            HX_LATIN_HYPERCUBE => Sequence::LatinHypercube,
            _ => return Err(invalid(format_args!("{sequence} is not a sequence"))),
        };
        // SAFETY: C passes arrays of the counts that it gives.
        let (lower, upper) =
            unsafe { (slice(lower, lower_count, "lower")?, slice(upper, upper_count, "upper")?) };
        Space::samples(sequence, lower, upper, count, seed).map(boxed)
    })
}

/// Every combination of a point from each space: a grid. The last changes fastest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_space_product(
    spaces: *const *const hx_space,
    count: usize,
    space: *mut MaybeUninit<Option<Box<hx_space>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes an array of the count that it gives.
    unsafe { combine(Space::product, (spaces, count), space, error) }
}

/// The points of equally large spaces, side by side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_space_zip(
    spaces: *const *const hx_space,
    count: usize,
    space: *mut MaybeUninit<Option<Box<hx_space>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes an array of the count that it gives.
    unsafe { combine(Space::zip, (spaces, count), space, error) }
}

/// The points of spaces of one dimension, one space after another. Equal points all stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_space_union(
    spaces: *const *const hx_space,
    count: usize,
    space: *mut MaybeUninit<Option<Box<hx_space>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes an array of the count that it gives.
    unsafe { combine(Space::union, (spaces, count), space, error) }
}

/// The points where the one output of `condition` is not 0. It tests them all now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_space_filter(
    space: Option<&hx_space>,
    condition: Option<&hx_program>,
    params: *const f64,
    param_count: usize,
    filtered: Option<&mut MaybeUninit<Option<Box<hx_space>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(filtered, error, || {
        // SAFETY: C passes an array of the count that it gives.
        let params = unsafe { slice(params, param_count, "params") }?;
        let space = &needed(space, "space")?.0;
        space.filter(&needed(condition, "condition")?.program, params).map(boxed)
    })
}

/// The same points in another order. Only a shuffle uses the seed.
#[unsafe(no_mangle)]
pub extern "C" fn hx_space_ordered(
    space: Option<&hx_space>,
    order: hx_order,
    seed: u64,
    ordered: Option<&mut MaybeUninit<Option<Box<hx_space>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(ordered, error, || {
        let order = match order {
            HX_FORWARD => Order::Forward,
            HX_REVERSE => Order::Reverse,
            HX_DIAGONAL => Order::Diagonal,
            HX_SHUFFLED => Order::Shuffled,
            _ => return Err(invalid(format_args!("{order} is not an order"))),
        };
        needed(space, "space")?.0.ordered(order, seed).map(boxed)
    })
}

/// Part `index`, from 0, of `count` runs of points whose sizes differ by at most 1.
/// `hx_program_part` splits the outputs instead.
#[unsafe(no_mangle)]
pub extern "C" fn hx_space_part(
    space: Option<&hx_space>,
    index: usize,
    count: usize,
    part: Option<&mut MaybeUninit<Option<Box<hx_space>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(part, error, || needed(space, "space")?.0.part(index, count).map(boxed))
}

/// The number of points.
#[unsafe(no_mangle)]
pub extern "C" fn hx_space_size(space: Option<&hx_space>) -> usize {
    space.map_or(0, |space| space.0.size())
}

/// The number of coordinates in a point.
#[unsafe(no_mangle)]
pub extern "C" fn hx_space_dimension(space: Option<&hx_space>) -> usize {
    space.map_or(0, |space| space.0.dimension())
}

/// The number of factors of a product; 1 for any other space.
#[unsafe(no_mangle)]
pub extern "C" fn hx_space_rank(space: Option<&hx_space>) -> usize {
    space.map_or(0, |space| space.0.shape().len())
}

/// The size of a factor; 0 if there is none at `axis`.
#[unsafe(no_mangle)]
pub extern "C" fn hx_space_length(space: Option<&hx_space>, axis: usize) -> usize {
    space.and_then(|space| space.0.shape().get(axis).copied()).unwrap_or(0)
}

/// Writes `point_count` points from index `first` on, one after another, as `number_count` numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_space_points(
    space: Option<&hx_space>,
    first: usize,
    point_count: usize,
    numbers: *mut f64,
    number_count: usize,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    guard(error, || {
        let space = &needed(space, "space")?.0;
        space.check_range(&(first..first.saturating_add(point_count)))?;
        check_count("numbers", point_count * space.dimension(), number_count)?;
        let start = array(numbers, number_count, "numbers")?;
        // SAFETY: C passes an array of the count that it gives.
        space.write_points(first, unsafe { zeroed(start, number_count) });
        Ok(())
    })
}

/// Another handle to the same points.
#[unsafe(no_mangle)]
pub extern "C" fn hx_space_clone(
    space: Option<&hx_space>,
    copy: Option<&mut MaybeUninit<Option<Box<hx_space>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(copy, error, || Ok(boxed(needed(space, "space")?.0.clone())))
}

/// Frees a space.
#[unsafe(no_mangle)]
pub extern "C" fn hx_space_free(space: Option<Box<hx_space>>) {
    drop(space);
}
