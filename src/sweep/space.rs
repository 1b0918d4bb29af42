//! Sets of points, in which a point is a pure function of its index.

use std::ops::Range;
use std::sync::Arc;

use super::check_limit;
use super::orders::{Diagonals, Indexing, Kept, Order, Permutation};
use super::samples::{Sampler, Sequence};
use crate::base::error::{Result, check_count, invalid};
use crate::base::fpenv::in_default_mode;
use crate::run::Batch;

/// It bounds the stack that finding a point takes.
const MAX_DEPTH: usize = 64;
const MAX_DIMENSION: usize = 1 << 16;
/// A filter keeps two bits for each point.
const MAX_FILTERED: usize = 1 << 30;

/// Points in an order. It stores no more than its axes, is immutable, and is cheap to clone.
///
/// ```
/// use hotexpr::Space;
///
/// let grid = Space::product(&[Space::range(0.0, 0.5, 3)?, Space::values(&[7.0, 9.0])?])?;
/// assert_eq!(grid.points(2..4)?, [0.5, 7.0, 0.5, 9.0]);
/// # Ok::<(), hotexpr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Space {
    size: usize,
    dimension: usize,
    depth: usize,
    kind: Arc<SpaceKind>,
}

#[derive(Debug)]
enum SpaceKind {
    /// A start and a step.
    Range(f64, f64),
    Values(Vec<f64>),
    Samples(Sampler),
    Product(Vec<Space>),
    Zip(Vec<Space>),
    /// With the index at which each ends.
    Union(Vec<Space>, Vec<usize>),
    Reindexed(Space, Indexing),
}

impl Space {
    fn new(size: Option<usize>, dimension: usize, parts: &[Self], kind: SpaceKind) -> Result<Self> {
        let depth = parts.iter().map(|part| part.depth + 1).max().unwrap_or(0);
        Ok(Self {
            size: check_limit("points in a space", size, isize::MAX as usize)?,
            dimension: check_limit("coordinates in a point", Some(dimension), MAX_DIMENSION)?,
            depth: check_limit("spaces inside one another", Some(depth), MAX_DEPTH)?,
            kind: Arc::new(kind),
        })
    }

    /// An axis of `count` numbers, of which number `i` is `start + i*step`.
    pub fn range(start: f64, step: f64, count: usize) -> Result<Self> {
        Self::new(Some(count), 1, &[], SpaceKind::Range(start, step))
    }

    /// An axis of these numbers.
    pub fn values(values: &[f64]) -> Result<Self> {
        Self::new(Some(values.len()), 1, &[], SpaceKind::Values(values.to_vec()))
    }

    /// `count` points of a sequence, in the box between two corners. A seed other than 0 shifts
    /// Halton's and Sobol's points at random.
    pub fn samples(
        sequence: Sequence,
        lower: &[f64],
        upper: &[f64],
        count: usize,
        seed: u64,
    ) -> Result<Self> {
        check_count("upper corner", lower.len(), upper.len())?;
        let sampler = in_default_mode(|| Sampler::new(sequence, lower, upper, count, seed))?;
        Self::new(Some(count), lower.len(), &[], SpaceKind::Samples(sampler))
    }

    /// Every combination of a point from each factor: a grid. The last factor changes fastest.
    pub fn product(factors: &[Self]) -> Result<Self> {
        first_of(factors)?;
        let size = factors.iter().try_fold(1, |size: usize, next| size.checked_mul(next.size));
        Self::new(size, joint_dimension(factors), factors, SpaceKind::Product(factors.to_vec()))
    }

    /// The points of equally large spaces, side by side.
    pub fn zip(spaces: &[Self]) -> Result<Self> {
        let size = first_of(spaces)?.size;
        spaces.iter().try_for_each(|space| check_count("points to zip", size, space.size))?;
        Self::new(Some(size), joint_dimension(spaces), spaces, SpaceKind::Zip(spaces.to_vec()))
    }

    /// The points of spaces of one dimension, one space after another. Equal points all stay.
    pub fn union(spaces: &[Self]) -> Result<Self> {
        let (dimension, mut size, mut ends) = (first_of(spaces)?.dimension, 0usize, Vec::new());
        for space in spaces {
            check_count("coordinates in a union", dimension, space.dimension)?;
            size = size.saturating_add(space.size);
            ends.push(size);
        }
        Self::new(Some(size), dimension, spaces, SpaceKind::Union(spaces.to_vec(), ends))
    }

    pub(crate) fn where_true(&self, condition: &Batch<f64>, params: &[f64]) -> Result<Self> {
        check_limit("points to filter", Some(self.size), MAX_FILTERED)?;
        check_count("outputs", 1, condition.counts().outputs)?;
        let kept = Kept::new(condition.where_true(self, params.into())?);
        self.reindexed(kept.count(), Indexing::Kept(kept))
    }

    /// The same points in another order. Only a shuffle uses the seed.
    pub fn ordered(&self, order: Order, seed: u64) -> Result<Self> {
        let indexing = match (order, self.factors()) {
            (Order::Reverse, _) => Indexing::Reverse(self.size),
            (Order::Shuffled, _) => Indexing::Shuffle(Permutation::new(self.size, seed)),
            (Order::Diagonal, [_, _, ..]) if self.size > 0 => {
                Indexing::Diagonal(Diagonals::new(self.shape())?)
            }
            (Order::Forward | Order::Diagonal, _) => return Ok(self.clone()),
        };
        self.reindexed(self.size, indexing)
    }

    /// Part `index`, from 0, of `count` runs of points whose sizes differ by at most 1.
    pub fn part(&self, index: usize, count: usize) -> Result<Self> {
        if index >= count {
            return Err(invalid(format_args!("part {index} is not below {count}")));
        }
        let start = |index: usize| (self.size as u128 * index as u128 / count as u128) as usize;
        self.reindexed(start(index + 1) - start(index), Indexing::Offset(start(index)))
    }

    fn reindexed(&self, size: usize, indexing: Indexing) -> Result<Self> {
        let kind = SpaceKind::Reindexed(self.clone(), indexing);
        Self::new(Some(size), self.dimension, std::slice::from_ref(self), kind)
    }

    /// The number of points.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The number of coordinates in a point.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The size of each factor of a product; of any other space, its one size.
    pub fn shape(&self) -> Vec<usize> {
        self.factors().iter().map(Self::size).collect()
    }

    pub(super) fn factors(&self) -> &[Self] {
        match &*self.kind {
            SpaceKind::Product(factors) => factors,
            _ => std::slice::from_ref(self),
        }
    }

    /// The points with these indices, one after another.
    pub fn points(&self, indices: Range<usize>) -> Result<Vec<f64>> {
        self.check_range(&indices)?;
        let mut rows = vec![0.0; indices.len() * self.dimension];
        self.write_points(indices.start, &mut rows);
        Ok(rows)
    }

    pub(crate) fn check_range(&self, indices: &Range<usize>) -> Result<()> {
        if indices.end > self.size {
            return Err(invalid(format_args!("the space has only {} points", self.size)));
        }
        let numbers = indices.len().checked_mul(self.dimension);
        check_limit("numbers in an array", numbers, isize::MAX as usize / 8).map(drop)
    }

    /// Fills `rows` with the points from `first` on.
    pub(crate) fn write_points(&self, first: usize, rows: &mut [f64]) {
        let (tile, mut columns) = (self.tile(), Vec::new());
        for (start, rows) in (first..).step_by(tile).zip(rows.chunks_mut(tile * self.dimension)) {
            let count = rows.len() / self.dimension;
            self.columns(start..start + count, &mut columns);
            for (axis, column) in columns.chunks(count).enumerate() {
                let targets = rows[axis..].iter_mut().step_by(self.dimension);
                targets.zip(column).for_each(|(target, &number)| *target = number);
            }
        }
    }

    /// How many points to take at a time, so that they stay in the cache. A multiple of 64.
    pub(super) fn tile(&self) -> usize {
        ((1 << 14) / self.dimension).clamp(1, 4096).next_multiple_of(64)
    }

    /// Makes `columns` a column for each coordinate of these points, of which there are some.
    pub(super) fn columns(&self, indices: Range<usize>, columns: &mut Vec<f64>) {
        columns.resize(indices.len() * self.dimension, 0.0);
        in_default_mode(|| self.fill(&indices.collect::<Vec<_>>(), columns));
    }

    fn fill(&self, indices: &[usize], mut columns: &mut [f64]) {
        let count = indices.len();
        match &*self.kind {
            SpaceKind::Range(start, step) => {
                let pairs = columns.iter_mut().zip(indices);
                pairs.for_each(|(number, &index)| *number = start + index as f64 * step);
            }
            SpaceKind::Values(values) => {
                columns.iter_mut().zip(indices).for_each(|(number, &at)| *number = values[at]);
            }
            SpaceKind::Samples(sampler) => sampler.fill(indices, columns),
            SpaceKind::Product(factors) => {
                let (mut left, mut own) = (indices.to_vec(), vec![0; count]);
                for factor in factors.iter().rev() {
                    for (left, own) in left.iter_mut().zip(&mut own) {
                        (*left, *own) = (*left / factor.size, *left % factor.size);
                    }
                    let (rest, last) =
                        columns.split_at_mut(columns.len() - factor.dimension * count);
                    factor.fill(&own, last);
                    columns = rest;
                }
            }
            SpaceKind::Zip(spaces) => {
                for space in spaces {
                    let (first, rest) = columns.split_at_mut(space.dimension * count);
                    space.fill(indices, first);
                    columns = rest;
                }
            }
            SpaceKind::Union(spaces, ends) => {
                let member = |index| ends.partition_point(|&end| end <= index);
                let (mut done, mut found) = (0, Vec::new());
                for run in indices.chunk_by(|&a, &b| member(a) == member(b)) {
                    let space = &spaces[member(run[0])];
                    let start = ends[member(run[0])] - space.size;
                    found.resize(run.len() * self.dimension, 0.0);
                    space.fill(&run.iter().map(|at| at - start).collect::<Vec<_>>(), &mut found);
                    for (column, piece) in columns.chunks_mut(count).zip(found.chunks(run.len())) {
                        column[done..][..run.len()].copy_from_slice(piece);
                    }
                    done += run.len();
                }
            }
            SpaceKind::Reindexed(space, indexing) => {
                let indices: Vec<_> = indices.iter().map(|&index| indexing.at(index)).collect();
                space.fill(&indices, columns);
            }
        }
    }
}

fn first_of(spaces: &[Space]) -> Result<&Space> {
    spaces.first().ok_or_else(|| invalid("there are no spaces to combine"))
}

fn joint_dimension(spaces: &[Space]) -> usize {
    spaces.iter().map(Space::dimension).sum()
}
