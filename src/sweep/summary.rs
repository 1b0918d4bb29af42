//! The reductions of one output. The lanes and their order are fixed, so that the bits of a sum do
//! not depend on the instruction set.

use pulp::Arch;

use crate::math::{Real, vectorised};

const LANES: usize = 8;

/// What the values of one output come to. A NaN among them is the sum, minimum and maximum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// Added as if in twice the precision of a double, then rounded.
    pub sum: f64,
    /// Infinity if there are no points.
    pub min: f64,
    /// Minus infinity if there are no points.
    pub max: f64,
    /// The first point with the minimum; `usize::MAX` if there are none.
    pub min_index: usize,
    /// The same for the maximum.
    pub max_index: usize,
    /// How many values are not 0.
    pub count: usize,
}

/// A summary so far, and what its sum has lost to rounding.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subtotal {
    summary: Summary,
    lost: f64,
}

/// Knuth's sum with its rounding error.
#[inline(always)]
fn add(sum: &mut f64, lost: &mut f64, term: f64) {
    let total = *sum + term;
    let taken = total - *sum;
    *lost += (*sum - (total - taken)) + (term - taken);
    *sum = total;
}

/// Whether a value at an index replaces the least so far.
fn precedes((value, index): (f64, usize), (least, its_index): (f64, usize)) -> bool {
    match (value.is_nan(), least.is_nan()) {
        (false, false) if value != least => value < least,
        (true, false) | (false, true) => value.is_nan(),
        _ => index < its_index,
    }
}

#[derive(Clone, Copy)]
struct LaneTotals {
    sum: [f64; LANES],
    lost: [f64; LANES],
    min: [f64; LANES],
    max: [f64; LANES],
    count: [u64; LANES],
}

impl LaneTotals {
    #[inline(always)]
    fn take(&mut self, lane: usize, value: f64) {
        add(&mut self.sum[lane], &mut self.lost[lane], value);
        self.min[lane] = if self.min[lane] < value { self.min[lane] } else { value };
        self.max[lane] = if self.max[lane] > value { self.max[lane] } else { value };
        self.count[lane] += u64::from(value != 0.0);
    }

    #[inline(always)]
    fn of<T: Real>(values: &[T]) -> Self {
        let [zeros, min, max] = [0.0, f64::INFINITY, f64::NEG_INFINITY].map(|it| [it; LANES]);
        let mut lanes = Self { sum: zeros, lost: zeros, min, max, count: [0; LANES] };
        let (chunks, rest) = values.as_chunks::<LANES>();
        for chunk in chunks {
            for (lane, value) in chunk.iter().enumerate() {
                lanes.take(lane, value.widen());
            }
        }
        // A copy, so that the loop above keeps its lanes in registers.
        let mut lanes = std::hint::black_box(lanes);
        rest.iter().enumerate().for_each(|(lane, value)| lanes.take(lane, value.widen()));
        lanes
    }
}

impl Subtotal {
    pub const EMPTY: Self = Self {
        summary: Summary {
            sum: 0.0,
            min: f64::INFINITY,
            max: f64::NEG_INFINITY,
            min_index: usize::MAX,
            max_index: usize::MAX,
            count: 0,
        },
        lost: 0.0,
    };

    /// Takes in some values. `index` gives the point at a position among them, and increases.
    pub fn include<T: Real>(&mut self, values: &[T], index: impl Fn(usize) -> usize) {
        let lanes = vectorised(
            Arch::new(),
            #[inline(always)]
            || LaneTotals::of(values),
        );
        let Self { summary: mut new, mut lost } = Self::EMPTY;
        for lane in 0..LANES {
            add(&mut new.sum, &mut lost, lanes.sum[lane]);
            lost += lanes.lost[lane];
            new.count += lanes.count[lane] as usize;
            (new.min, new.max) = (new.min.min(lanes.min[lane]), new.max.max(lanes.max[lane]));
        }
        let first_nan = || values.iter().position(|value| value.widen().is_nan());
        let nan = new.sum.is_nan().then(first_nan).flatten();
        // Most runs of values hold no new record, and need no search.
        let record = |value: f64, may_be: bool, otherwise| {
            let at = nan.or_else(|| may_be.then(|| position_of(values, value))?);
            at.map_or((otherwise, usize::MAX), |at| (values[at].widen(), index(at)))
        };
        (new.min, new.min_index) = record(new.min, new.min <= self.summary.min, f64::INFINITY);
        (new.max, new.max_index) = record(new.max, new.max >= self.summary.max, -f64::INFINITY);
        self.merge(&Self { summary: new, lost });
    }

    pub fn merge(&mut self, other: &Self) {
        let (own, new) = (&mut self.summary, &other.summary);
        add(&mut own.sum, &mut self.lost, new.sum);
        self.lost += other.lost;
        own.count += new.count;
        if precedes((new.min, new.min_index), (own.min, own.min_index)) {
            (own.min, own.min_index) = (new.min, new.min_index);
        }
        if precedes((-new.max, new.max_index), (-own.max, own.max_index)) {
            (own.max, own.max_index) = (new.max, new.max_index);
        }
    }

    pub fn finish(&self) -> Summary {
        // Beside an infinite sum, what was lost is NaN.
        let lost = if self.lost.is_finite() { self.lost } else { 0.0 };
        Summary { sum: self.summary.sum + lost, ..self.summary }
    }
}

fn position_of<T: Real>(values: &[T], wanted: f64) -> Option<usize> {
    const CHUNK: usize = 64;
    let start = vectorised(
        Arch::new(),
        #[inline(always)]
        || {
            let mut start = 0;
            for chunk in values.as_chunks::<CHUNK>().0 {
                // Without an early exit, this test is vectorised.
                if chunk.iter().map(|it| u64::from(it.widen() == wanted)).sum::<u64>() > 0 {
                    break;
                }
                start += CHUNK;
            }
            start
        },
    );
    Some(start + values[start..].iter().position(|value| value.widen() == wanted)?)
}
