//! Runs a batch over a space or over arrays, to store the outputs or to reduce them.

use std::cmp::Reverse;
use std::ops::Range;

use super::summary::Subtotal;
use super::tasks::{in_turn, try_spread};
use super::{Space, Summary};
use crate::base::error::{Error, Result, Status};
use crate::base::fpenv;
use crate::math::Real;
use crate::run::{Arrays, ArraysMut, Batch, Blocks, Counts, Params};

/// The most coordinates that a product's factors may have in all, for it to run as a grid.
const MAX_AXIS_NUMBERS: usize = 1 << 22;
/// How many outputs a reduction holds at a time.
const BLOCK_NUMBERS: usize = 1 << 15;
/// A reduction keeps about this many partial results, whatever the number of threads.
const MAX_PARTIALS: usize = 1 << 12;

/// The coordinates of some points of a space, as a column each.
#[derive(Default)]
struct Tile<T> {
    doubles: Vec<f64>,
    numbers: Vec<T>,
}

impl<T: Real> Tile<T> {
    fn load(&mut self, space: &Space, indices: Range<usize>) -> Arrays<'_, T> {
        let count = indices.len();
        space.columns(indices, &mut self.doubles);
        self.numbers.clear();
        fpenv::in_default_mode(|| self.numbers.extend(self.doubles.iter().map(|&x| T::narrow(x))));
        Arrays::along(vec![count], self.numbers.chunks(count).map(|column| (0, column)))
    }
}

/// The coordinates of a space's factors, each along an axis of its own.
pub(super) struct Grid<T> {
    shape: Vec<usize>,
    factors: Vec<Vec<T>>,
}

impl<T: Real> Grid<T> {
    /// The space is not empty.
    pub fn new(space: &Space) -> Self {
        let load = |factor: &Space| {
            let mut tile = Tile::default();
            tile.load(factor, 0..factor.size());
            tile.numbers
        };
        Self { shape: space.shape(), factors: space.factors().iter().map(load).collect() }
    }

    /// The axis that each coordinate lies along, and its numbers.
    pub fn columns(&self) -> impl Iterator<Item = (usize, &[T])> {
        let factors = self.factors.iter().zip(&self.shape).enumerate();
        factors.flat_map(|(axis, (numbers, &size))| numbers.chunks(size).map(move |it| (axis, it)))
    }

    pub fn arrays(&self) -> Arrays<'_, T> {
        Arrays::along(self.shape.clone(), self.columns())
    }
}

fn suits_a_grid(space: &Space) -> bool {
    let numbers = space.factors().iter().map(|it| it.size().saturating_mul(it.dimension()));
    let numbers = numbers.fold(0, usize::saturating_add);
    space.factors().len() > 1 && space.size() > 0 && numbers <= MAX_AXIS_NUMBERS
}

impl<T: Real> Batch<T> {
    /// Evaluates every point of `space`. The outputs are columns of its size, or arrays of its
    /// shape. In a product, work that depends on only some factors is not repeated for the others.
    ///
    /// ```
    /// use hotexpr::{ArraysMut, Batch, Program, Space};
    ///
    /// let axis = Space::range(1.0, 1.0, 2)?;
    /// let grid = Space::product(&[axis.clone(), axis])?;
    /// let mut values = [0.0; 4];
    /// let batch = Batch::new(&Program::compile("10*x + y", None)?)?;
    /// batch.sweep(&grid, &[], ArraysMut::of_columns([&mut values[..]])?)?;
    /// assert_eq!(values, [11.0, 12.0, 21.0, 22.0]);
    /// assert_eq!(batch.reduce(&grid, &[])?[0].sum, 66.0);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn sweep<'a>(
        &self,
        space: &Space,
        params: impl Into<Params<'a, T>>,
        outputs: ArraysMut<T>,
    ) -> Result<()> {
        let params = params.into();
        let (inputs, shape) = (space.dimension(), space.shape());
        self.counts().check(Counts { inputs, params: params.len(), outputs: outputs.count() })?;
        let is_flat = outputs.shape() == [space.size()];
        if !is_flat && outputs.shape() != shape {
            let got = outputs.shape();
            let message = format!("wrong arity for the outputs: shape {got:?} is not {shape:?}");
            return Err(Error::new(Status::WrongArity, message));
        }
        if space.size() == 0 {
            return Ok(());
        }
        if !is_flat || suits_a_grid(space) {
            let outputs = if is_flat { outputs.reshaped(&shape) } else { outputs };
            return self.eval_views(&Grid::new(space).arrays(), params, outputs);
        }
        let length = space.tile();
        let tasks = outputs.chunks(length).enumerate();
        let results = try_spread(self.threads_for(space.size()), tasks, |tile, (at, outputs)| {
            let first = at * length;
            let inputs = Tile::load(tile, space, first..first + outputs.shape()[0]);
            let result = self.eval_views(&inputs, params, outputs);
            result.map_err(|error| error.map_point(|point| first + point))
        });
        results.map(drop)
    }

    /// A summary of each output over `space`, without storing the outputs.
    pub fn reduce<'a>(
        &self,
        space: &Space,
        params: impl Into<Params<'a, T>>,
    ) -> Result<Vec<Summary>> {
        let params = params.into();
        if suits_a_grid(space) {
            return self.reduce_arrays(&Grid::new(space).arrays(), params);
        }
        self.check_inputs(space.dimension(), params)?;
        let numbers = space.tile() * self.counts().outputs;
        self.reduce_blocks(&[space.size()], numbers.min(BLOCK_NUMBERS), |tile, ranges, outputs| {
            self.eval_views(&tile.load(space, ranges[0].clone()), params, outputs)
        })
    }

    /// A summary of each output over arrays. Indices count in C's order, the last axis fastest.
    pub fn reduce_arrays<'a>(
        &self,
        inputs: &Arrays<T>,
        params: impl Into<Params<'a, T>>,
    ) -> Result<Vec<Summary>> {
        let params = params.into();
        self.check_inputs(inputs.count(), params)?;
        self.reduce_blocks(inputs.shape(), BLOCK_NUMBERS, |_, ranges, outputs| {
            self.eval_views(&inputs.window(ranges), params, outputs)
        })
    }

    /// A bit for each point, set where the one output is not 0.
    pub(super) fn where_true(&self, space: &Space, params: Params<T>) -> Result<Vec<u64>> {
        self.check_inputs(space.dimension(), params)?;
        let (length, mut words) = (space.tile(), Vec::with_capacity(space.size().div_ceil(64)));
        let (mut tile, mut values) = (Tile::default(), Vec::new());
        for first in (0..space.size()).step_by(length) {
            values.resize(length.min(space.size() - first), T::default());
            let inputs = tile.load(space, first..first + values.len());
            self.eval_views(&inputs, params, ArraysMut::of_columns([&mut values[..]])?)
                .map_err(|error| error.map_point(|point| first + point))?;
            let add = |word: u64, value: &T| word << 1 | u64::from(*value != T::default());
            fpenv::masked(|| {
                words.extend(values.chunks(64).map(|it| it.iter().rev().fold(0, add)))
            });
        }
        Ok(words)
    }

    pub(super) fn check_inputs(&self, inputs: usize, params: Params<T>) -> Result<()> {
        self.counts().check(Counts { inputs, params: params.len(), ..self.counts() })
    }

    /// The blocks, and how they are grouped, depend only on the shape and the number of outputs.
    fn reduce_blocks(
        &self,
        shape: &[usize],
        block_numbers: usize,
        evaluate: impl Fn(&mut Tile<T>, &[Range<usize>], ArraysMut<T>) -> Result<()> + Sync,
    ) -> Result<Vec<Summary>> {
        let (width, points) = (self.counts().outputs, shape.iter().product::<usize>());
        let mut totals = vec![Subtotal::EMPTY; width];
        if points == 0 {
            return Ok(totals.iter().map(Subtotal::finish).collect());
        }
        let mut blocks = Blocks::whole(shape.to_vec());
        let unit = |axis| if axis + 1 == shape.len() { 16 } else { 1 };
        blocks.halve_until(
            |blocks| blocks.size().iter().product::<usize>() <= block_numbers / width,
            unit,
            |axis, size| (Reverse(size[axis] / unit(axis)), axis),
        );
        let count = blocks.count();
        let group = count.div_ceil((MAX_PARTIALS / width).max(64));

        let reduce_block = |(tile, values): &mut (_, Vec<T>), block, sums: &mut [Subtotal]| {
            let ranges = blocks.ranges(block);
            let size: Vec<usize> = ranges.iter().map(Range::len).collect();
            let (length, index) = (size.iter().product(), |at| flat_index(shape, &ranges, at));
            values.resize(length * width, T::default());
            let outputs = ArraysMut::of_columns(values.chunks_mut(length))?.reshaped(&size);
            evaluate(tile, &ranges, outputs).map_err(|error| error.map_point(index))?;
            let pairs = sums.iter_mut().zip(values.chunks(length));
            fpenv::in_default_mode(|| pairs.for_each(|(sum, column)| sum.include(column, index)));
            Ok(())
        };
        let groups =
            try_spread(self.threads_for(points), (0..count).step_by(group), |room, first| {
                let mut sums = vec![Subtotal::EMPTY; width];
                let blocks = first..count.min(first + group);
                in_turn(blocks.map(|block| reduce_block(room, block, &mut sums)))?;
                Ok(sums)
            })?;
        Ok(fpenv::in_default_mode(|| {
            for sums in &groups {
                totals.iter_mut().zip(sums).for_each(|(total, sum)| total.merge(sum));
            }
            totals.iter().map(Subtotal::finish).collect()
        }))
    }
}

/// The index in `shape` of the point at a position within a block, both in C's order.
pub(super) fn flat_index(shape: &[usize], block: &[Range<usize>], mut position: usize) -> usize {
    let (mut index, mut weight) = (0, 1);
    for (length, range) in shape.iter().zip(block).rev() {
        index += (range.start + position % range.len()) * weight;
        (position, weight) = (position / range.len(), weight * length);
    }
    index
}
