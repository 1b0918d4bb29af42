//! The sign of a shape over a grid. Each region is cut into boxes; intervals settle some of them,
//! and shorten the formula for the others.

use std::cmp::Reverse;
use std::ops::Range;

use once_cell::race::OnceBox;

use super::Space;
use super::evaluate::{Grid, flat_index};
use super::tasks::{in_turn, try_spread};
use crate::base::error::{Result, check_count};
use crate::base::fpenv;
use crate::math::Real;
use crate::numbers::{BOXES, Interval, ShapeTape, Survey, sign};
use crate::run::{Arrays, ArraysMut, Batch, Blocks, Compiled, Counts, Params};

/// A region of up to this many points is interpreted.
const LEAF_POINTS: usize = 256;
/// One of up to this many goes to the batch engine, unless pruning has halved its formula.
const BATCH_POINTS: usize = 1 << 15;
const SLABS_PER_THREAD: usize = 2;

/// A range along each axis.
type Region = Vec<Range<usize>>;

struct Job<'a, T> {
    program: &'a Compiled,
    params: Params<'a, T>,
    shape: Vec<usize>,
    inputs: Arrays<'a, T>,
    /// The axis that each input lies along, and its numbers.
    columns: Vec<(usize, &'a [T])>,
    /// `None` where intervals cannot help.
    formula: Option<ShapeTape<T>>,
    batch: OnceBox<Batch<T>>,
}

/// The work on some whole rows along the first axis.
struct Slab<'a, T> {
    job: &'a Job<'a, T>,
    /// The index of the first point.
    first: usize,
    signs: &'a mut [i8],
    survey: &'a mut Survey<T>,
    /// The regions that are not settled, each with what is left of the formula there.
    pending: Vec<(Region, ShapeTape<T>)>,
}

fn points(region: &[Range<usize>]) -> usize {
    region.iter().map(Range::len).product()
}

/// `region` halved along its longest axes until the blocks are `enough`.
fn cut(region: &[Range<usize>], enough: impl Fn(&Blocks) -> bool) -> impl Iterator<Item = Region> {
    let mut blocks = Blocks::whole(region.iter().map(Range::len).collect());
    let halved = |axis: usize, size: &[usize]| (Reverse(size[axis]), axis);
    blocks.halve_until(enough, |_| 1, halved);
    (0..blocks.count()).map(move |index| {
        let mut ranges = blocks.ranges(index);
        for (own, outer) in ranges.iter_mut().zip(region) {
            *own = outer.start + own.start..outer.start + own.end;
        }
        ranges
    })
}

/// Fills `signs` with those of the one output at each point of `grid`.
pub(crate) fn signs<T: Real>(
    program: &Compiled,
    grid: &Space,
    params: Params<T>,
    signs: &mut [i8],
) -> Result<()> {
    let given = Counts { inputs: grid.dimension(), params: params.len(), outputs: 1 };
    program.counts().check(given)?;
    check_count("signs", grid.size(), signs.len())?;
    if signs.is_empty() {
        return Ok(());
    }
    fpenv::in_default_mode(|| {
        let axes = Grid::<T>::new(grid);
        let columns: Vec<_> = axes.columns().collect();
        let has_nan = columns.iter().flat_map(|it| it.1).any(|number| number.widen().is_nan());
        let is_exact = !has_nan && !program.options().fast_math;
        let formula = if is_exact { ShapeTape::new(program.graph(), params) } else { None };
        let (shape, batch) = (grid.shape(), OnceBox::new());
        let job = Job { program, params, shape, inputs: axes.arrays(), columns, formula, batch };
        let threads = match job.formula {
            Some(_) => program.options().threads.min(signs.len() / BATCH_POINTS).max(1),
            None => job.batch()?.threads_for(signs.len()),
        };
        let slabs = if threads > 1 { SLABS_PER_THREAD * threads } else { 1 };
        let length = job.shape[0].div_ceil(slabs) * (signs.len() / job.shape[0]);
        let tasks = signs.chunks_mut(length).enumerate();
        let results = try_spread(threads, tasks, |survey, (at, signs)| {
            Slab { job: &job, first: at * length, signs, survey, pending: Vec::new() }.fill()
        });
        results.map(drop)
    })
}

impl<T: Real> Job<'_, T> {
    fn batch(&self) -> Result<&Batch<T>> {
        self.batch.get_or_try_init(|| Batch::of(self.program).map(Box::new))
    }
}

impl<T: Real> Slab<'_, T> {
    fn fill(mut self) -> Result<()> {
        let mut whole: Region = self.job.shape.iter().map(|&length| 0..length).collect();
        let row = points(&whole[1..]);
        whole[0] = self.first / row..(self.first + self.signs.len()) / row;
        let Some(root) = &self.job.formula else {
            let blocks = cut(&whole, |it| it.size().iter().product::<usize>() <= BATCH_POINTS);
            return in_turn(blocks.map(|it| self.run_batch(&it))).map(drop);
        };
        self.divide(&whole, root);
        while let Some((region, formula)) = self.pending.pop() {
            let has_halved = 2 * formula.step_count() <= root.step_count();
            match points(&region) {
                ..=LEAF_POINTS => self.interpret(&region, &formula),
                ..=BATCH_POINTS if !has_halved => self.run_batch(&region)?,
                _ => self.divide(&region, &formula),
            }
        }
        Ok(())
    }

    /// Fills the boxes of `region` that have one sign, and leaves the others pending.
    fn divide(&mut self, region: &[Range<usize>], formula: &ShapeTape<T>) {
        let enough = |blocks: &Blocks| {
            2 * blocks.count() > BOXES || blocks.size().iter().product::<usize>() <= LEAF_POINTS
        };
        let boxes: Vec<Region> = cut(region, enough).collect();
        let input = |index: usize, lane: usize| {
            let (axis, numbers) = self.job.columns[index];
            let numbers = &numbers[boxes[lane.min(boxes.len() - 1)][axis].clone()];
            numbers.iter().fold(Interval::point(numbers[0]), |Interval { lo, hi }, &it| Interval {
                lo: if it < lo { it } else { lo },
                hi: if it > hi { it } else { hi },
            })
        };
        let signs = formula.survey(input, self.survey);
        for (lane, region) in boxes.into_iter().enumerate() {
            match signs[lane] {
                Some(sign) => self.for_each_row(&region, |_, row| row.fill(sign)),
                None => self.pending.push((region, formula.pruned(lane, self.survey))),
            }
        }
    }

    fn interpret(&mut self, region: &[Range<usize>], formula: &ShapeTape<T>) {
        let load = |index: usize, column: &mut [T]| {
            let (axis, numbers) = self.job.columns[index];
            let numbers = &numbers[region[axis].clone()];
            match points(&region[axis + 1..]) {
                1 => column.chunks_mut(numbers.len()).for_each(|run| run.copy_from_slice(numbers)),
                repeats => (column.chunks_mut(repeats).zip(numbers.iter().cycle()))
                    .for_each(|(run, &number)| run.fill(number)),
            }
        };
        let mut survey = std::mem::take(self.survey);
        self.store(region, formula.signs(points(region), load, &mut survey));
        *self.survey = survey;
    }

    fn run_batch(&mut self, region: &[Range<usize>]) -> Result<()> {
        let inputs = self.job.inputs.window(region);
        let mut values = vec![T::default(); points(region)];
        let outputs = ArraysMut::of_columns([&mut values[..]])?.reshaped(inputs.shape());
        let result = self.job.batch()?.eval_views(&inputs, self.job.params, outputs);
        self.store(region, &values.into_iter().map(sign).collect::<Vec<_>>());
        result.map_err(|error| error.map_point(|at| flat_index(&self.job.shape, region, at)))
    }

    fn store(&mut self, region: &[Range<usize>], signs: &[i8]) {
        self.for_each_row(region, |at, row| row.copy_from_slice(&signs[at..][..row.len()]));
    }

    /// Calls `visit` with each row of `region` along the last axis, and its position in the region.
    fn for_each_row(&mut self, region: &[Range<usize>], mut visit: impl FnMut(usize, &mut [i8])) {
        let (length, pitch) = (region[region.len() - 1].len(), self.job.shape[region.len() - 1]);
        let plane = points(&region[region.len().saturating_sub(2)..]);
        for first in (0..points(region)).step_by(plane) {
            let rows = self.signs[flat_index(&self.job.shape, region, first) - self.first..]
                .chunks_mut(pitch);
            for (at, row) in (first..first + plane).step_by(length).zip(rows) {
                visit(at, &mut row[..length]);
            }
        }
    }
}
