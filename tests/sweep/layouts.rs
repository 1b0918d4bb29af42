//! Columns that lie in any way in one block of memory, of which only the outputs' bytes may change.

use fastrand::Rng;
use hotexpr::{Array, Batch, Strided};

use super::{batch, threaded};
use crate::common::{Number, instruction_sets};

/// The offset of a column's first byte, and its stride.
type Place = (usize, isize);

/// The places of `width` columns, in memory that starts at `*end`.
fn places(rng: &mut Rng, width: usize, count: usize, size: usize, end: &mut usize) -> Vec<Place> {
    let start = *end + if rng.u8(..8) == 0 { rng.usize(..size) } else { 0 };
    let (gap, stride) = match rng.u8(..5) {
        0 => (count * size, size),
        1 => ((count * size).next_multiple_of(4096), size),
        2 => (size, width * size),
        _ => (size, (width + rng.usize(1..6)) * size),
    };
    let mut places: Vec<Place> = (0..width).map(|at| (start + at * gap, stride as isize)).collect();
    *end = (start + width * gap + count * stride).next_multiple_of(size);
    match rng.u8(..8) {
        0 => rng.shuffle(&mut places),
        1 => places.iter_mut().for_each(|it| *it = (it.0 + (count - 1) * stride, -it.1)),
        _ => {}
    }
    places
}

fn only_the_outputs_change<T: Number>(rng: &mut Rng, batch: &Batch<T>, [from, to]: [usize; 2]) {
    let count = *rng.choice(&[1, 3, 4, 7, 8, 13, 32, 130, 256, 261, 700]).unwrap();
    let (size, mut end) = (size_of::<T>(), 0);
    let mut side = |rng: &mut Rng, width: usize| {
        let first = if rng.bool() { width } else { rng.usize(..=width) };
        [first, width - first].map(|width| places(rng, width, count, size, &mut end)).concat()
    };
    let (mut inputs, mut outputs) = (side(rng, from), side(rng, to));
    if rng.u8(..3) == 0 {
        let shared = rng.usize(1..=from.min(to));
        outputs[..shared].copy_from_slice(&inputs[..shared]);
    } else if rng.bool() {
        (0..rng.usize(1..4)).for_each(|_| inputs[rng.usize(..from)].1 = 0);
    }

    let mut memory = vec![T::default(); end / size];
    let start = memory.as_mut_ptr();
    let address = |start: *mut T, (offset, stride): Place, point: usize| {
        start.wrapping_byte_offset(offset as isize + point as isize * stride)
    };
    // SAFETY: every place has `count` numbers in `memory`, and so in its copy.
    unsafe {
        rng.fill(std::slice::from_raw_parts_mut(start.cast(), end));
        for (&input, point) in inputs.iter().flat_map(|it| (0..count).map(move |at| (it, at))) {
            address(start, input, point).write_unaligned(T::of(rng.u16(..1000).into()));
        }
        let mut expected = std::slice::from_raw_parts(start, end / size).to_vec();
        for (k, point) in (0..to).flat_map(|k| (0..count).map(move |point| (k, point))) {
            let x = |at: usize| -> f64 {
                address(start, inputs[at % from], point).read_unaligned().into()
            };
            let value = (0..from).map(x).sum::<f64>() + 1000.0 * x(k) + k as f64;
            address(expected.as_mut_ptr(), outputs[k], point).write_unaligned(T::of(value));
        }
        let all = || inputs.iter().chain(&outputs);
        let (starts, strides): (Vec<_>, Vec<_>) =
            all().map(|&it| (address(start, it, 0), it.1)).unzip();
        let status = if rng.bool() {
            let sources: Vec<_> = starts[..from].iter().map(|start| start.cast_const()).collect();
            let sources = Strided { starts: &sources, strides: &strides[..from] };
            let targets = Strided { starts: &starts[from..], strides: &strides[from..] };
            batch.eval_strided(count, sources, &[], targets)
        } else {
            let (whole, rank) = ([count], rng.usize(..2));
            let array = |at: usize| match strides[at] {
                0 => Array { start: starts[at], shape: &[1][..rank], strides: &[8][..rank] },
                _ => Array { start: starts[at], shape: &whole, strides: &strides[at..=at] },
            };
            let arrays: Vec<_> = (0..from + to).map(array).collect();
            batch.eval_arrays(&arrays[..from], &[], &arrays[from..])
        };
        let bytes = |start: *const T| std::slice::from_raw_parts(start.cast::<u8>(), end);
        let is_right = status.is_ok() && bytes(start) == bytes(expected.as_ptr());
        assert!(is_right, "{status:?} for {count} points from {inputs:?} to {outputs:?}");
    }
}

#[test]
fn any_layout_gives_the_same_values_and_spares_its_neighbours() {
    let rng = &mut Rng::with_seed(1);
    for counts @ [from, to] in [[1, 1], [2, 3], [3, 2], [4, 4], [8, 7], [5, 18], [40, 33]] {
        let source = format!("s = sum(x); [s + 1000*x[k % {from}] + k for k in range({to})]");
        for isa in instruction_sets() {
            let (signature, mut options) = (format!("x[{from}]"), threaded(1));
            options.max_isa = isa;
            let double: Batch<f64> = batch(&source, &signature, &options);
            let float: Batch<f32> = batch(&source, &signature, &options);
            for _ in 0..(1200 / (from + to)).min(120) {
                only_the_outputs_change(rng, &double, counts);
                only_the_outputs_change(rng, &float, counts);
            }
        }
    }
}
