//! Loops over boxes, in which some points may leave while others go on.
//!
//! A box goes turn by turn, and the final values are the hull of what leaves in each. Where that
//! would not end, or not soon, its ranges are widened until a turn stays within them, and so they
//! hold every later turn too. The number of turns is then unknown, so a point may be past the budget.

use super::super::plan::{Plan, PlanOp};
use super::super::tape::{SlotLoop, SlotTape};
use super::range::{FAILS, FAILURE, INF, IS_NAN, MAY_BE_NAN, MAY_FAIL, Range, flag};
use super::tile::RangeTile;
use crate::math::Real;

/// The steps that a box may spend turn by turn: more than a program has when it is written out.
/// Past this it widens in haste, and past twice this it gives up, so that a nest takes linear time.
const EXACT_WORK: u64 = 1 << 24;
/// What a loop that lies in no other can count on, whatever those before it have spent.
const RESERVE: u64 = EXACT_WORK / 16;
/// How many times its steps a turn costs if it is not known to be taken.
const DOUBT: u64 = 16;
/// In each round of widening, by how many times its last move a bound goes further.
const OVERSHOOT: [f64; 11] = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.0, 64.0, INF];
/// How many of those rounds are left out for each loop around, since the rounds multiply.
const SKIPPED_ROUNDS: usize = 5;
/// How many turns follow the widening, to take back what went too far.
const NARROWING_ROUNDS: usize = 2;

/// What the loops of a tape have in common for all boxes.
#[derive(Debug)]
pub(super) struct LoopFacts {
    /// By step, whether the condition of some loop depends on it.
    steers: Vec<bool>,
    /// The least of the budgets.
    max_turns: u64,
}

impl LoopFacts {
    pub fn new(tape: &SlotTape) -> Self {
        let plan = &tape.plan;
        let (mut pending, mut max_turns) = (Vec::new(), u64::MAX);
        for step in tape.live() {
            if let PlanOp::Repeat(index) = plan.steps[step].code {
                let own = &plan.loops[index as usize];
                pending.extend(own.exit().first().into_iter().chain([&own.condition()]));
                max_turns = max_turns.min(own.max_turns);
            }
        }
        let mut steers = vec![false; if pending.is_empty() { 0 } else { plan.steps.len() }];
        while let Some(step) = pending.pop() {
            let step = step as usize;
            match plan.steps[step].code {
                _ if std::mem::replace(&mut steers[step], true) => {}
                PlanOp::Repeat(_) => {}
                PlanOp::Carried(_) => pending.extend(plan.sources_of_carried(step)),
                _ => pending.extend(plan.operands(step)),
            }
        }
        Self { steers, max_turns }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The carried ranges hold one turn.
    Exact,
    /// They grow, in this round, until they hold all the turns that are left.
    Widening(usize),
    /// They hold those turns, and have this many rounds left to shrink in.
    Narrowing(usize),
    Done,
}

/// One box in one run of a loop.
#[derive(Clone, Copy)]
struct Progress {
    stage: Stage,
    /// In this turn, whether some point may go on, and whether some may leave.
    truth: [bool; 2],
    has_left: bool,
    may_fail: bool,
}

struct Run<T, const N: usize> {
    lanes: [Progress; N],
    turn: u64,
    /// The hull of what has left.
    left: Vec<RangeTile<T, N>>,
    /// The carried values as the widening began.
    start: Vec<RangeTile<T, N>>,
}

/// The loops of `N` boxes.
pub(super) struct BoxLoops<'a, T, const N: usize> {
    plan: &'a Plan,
    facts: &'a LoopFacts,
    /// The innermost is last.
    running: Vec<Run<T, N>>,
    /// The carried values of the next turn.
    staged: Vec<RangeTile<T, N>>,
    work: [u64; N],
    /// No point has taken more turns, unless a loop has said that it may fail.
    turns: [u64; N],
    /// Whether some turns were never looked at.
    pub has_given_up: bool,
}

impl<'a, T: Real, const N: usize> BoxLoops<'a, T, N> {
    pub fn new(plan: &'a Plan, facts: &'a LoopFacts) -> Self {
        let (running, staged) = Default::default();
        Self { plan, facts, running, staged, work: [0; N], turns: [0; N], has_given_up: false }
    }

    /// For the first `lanes` boxes. A loop in another runs for one box only.
    pub fn enter(&mut self, repeated: &SlotLoop, slots: &mut [RangeTile<T, N>], lanes: usize) {
        if self.running.is_empty() {
            self.work = self.work.map(|work| work.min(EXACT_WORK - RESERVE));
        }
        let first = repeated.slots.first();
        let lanes = std::array::from_fn(|lane| {
            let flags = failures(first, slots, lane);
            let stage = if lane < lanes && flags & FAILS == 0 { Stage::Exact } else { Stage::Done };
            Progress { stage, truth: [false; 2], has_left: false, may_fail: flags != 0 }
        });
        self.stage(first, slots);
        self.running.push(Run { lanes, turn: 0, left: self.staged.clone(), start: Vec::new() });
        store(&self.staged, repeated.slots.carried(), slots);
    }

    pub fn test(&mut self, repeated: &SlotLoop, slots: &[RangeTile<T, N>]) -> [bool; 2] {
        let run = self.running.last_mut().expect("the loop was entered");
        let (size, mut wanted) = ((repeated.members.len() + run.left.len() + 1) as u64, [false; 2]);
        for (lane, progress) in run.lanes.iter_mut().enumerate() {
            if progress.stage == Stage::Done {
                continue;
            }
            if self.work[lane] > 2 * EXACT_WORK {
                let anything = Range::entire().with(MAY_BE_NAN);
                run.left.iter_mut().for_each(|tile| tile.set(lane, anything));
                (progress.stage, progress.has_left, progress.may_fail) = (Stage::Done, true, true);
                self.has_given_up = true;
                continue;
            }
            let condition = slots[repeated.slots.condition() as usize].get(lane);
            let [goes_on, leaves] = condition.truth().map(|may| may && !condition.has(FAILS));
            let is_sure =
                progress.stage == Stage::Exact && !(goes_on && leaves) && !progress.has_left;
            self.work[lane] += if is_sure { size } else { DOUBT * size };
            progress.may_fail |= condition.has(FAILURE);
            progress.truth = [goes_on, leaves];
            wanted = [0, 1].map(|side| wanted[side] | progress.truth[side]);
        }
        wanted
    }

    /// Whether some box needs another turn.
    pub fn advance(&mut self, repeated: &SlotLoop, slots: &mut [RangeTile<T, N>]) -> bool {
        let mut run = self.running.pop().expect("the loop was entered");
        self.stage(repeated.slots.next(), slots);
        let mut goes_on = false;
        for lane in 0..N {
            if run.lanes[lane].stage != Stage::Done {
                goes_on |= self.advance_lane(&mut run, repeated, slots, lane);
            }
        }
        if goes_on {
            store(&self.staged, repeated.slots.carried(), slots);
            run.turn += 1;
            self.running.push(run);
            return true;
        }
        store(&run.left, repeated.slots.carried(), slots);
        for (lane, Progress { has_left, may_fail, .. }) in run.lanes.into_iter().enumerate() {
            let may_fail = may_fail || self.turns[lane] > self.facts.max_turns;
            let flags = flag(may_fail, MAY_FAIL) | flag(!has_left, FAILURE);
            slots[repeated.result as usize].set(lane, Range::default().with(flags));
        }
        false
    }

    fn advance_lane(
        &mut self,
        run: &mut Run<T, N>,
        repeated: &SlotLoop,
        slots: &[RangeTile<T, N>],
        lane: usize,
    ) -> bool {
        let (Progress { stage, truth: [mut stays, leaves], .. }, own) =
            (run.lanes[lane], &repeated.slots);
        let (mut may_fail, mut stops, mut stopping) = (false, false, &[][..]);
        if stays && stage == Stage::Exact {
            self.turns[lane] += 1;
            (stays, may_fail) = (run.turn < own.max_turns, run.turn >= own.max_turns);
        }
        let mut survives = |needed: &[u32]| {
            let flags = failures(needed, slots, lane);
            may_fail |= flags != 0;
            flags & FAILS == 0
        };
        if let (true, [stay, stop, values @ ..]) = (stays, own.exit()) {
            let may = |&case: &u32| slots[case as usize].get(lane).truth()[0];
            let is_reached = survives(&[*stop]);
            (stays, stops) = (is_reached && may(stay), is_reached && may(stop) && survives(values));
            stopping = values;
        }
        stays = stays && survives(own.next());
        let next_stage =
            if stays { self.next_stage(run, repeated, slots, lane) } else { Stage::Done };
        let progress = &mut run.lanes[lane];
        progress.stage = next_stage;
        progress.may_fail |= may_fail || stays && next_stage != Stage::Exact;
        // Ranges that are still changing stand for turns that the last ones will hold too.
        let counts = stage == Stage::Exact || next_stage == Stage::Done;
        for (_, values) in
            [(leaves, own.leaving()), (stops, stopping)].iter().filter(|it| it.0 && counts)
        {
            for (left, &slot) in run.left.iter_mut().zip(*values) {
                let range = slots[slot as usize].get(lane).without(FAILURE);
                left.set(lane, if progress.has_left { left.get(lane).hull(range) } else { range });
            }
            progress.has_left = true;
        }
        next_stage != Stage::Done
    }

    /// For a box that may go on: makes its staged values those of the next turn.
    fn next_stage(
        &mut self,
        run: &mut Run<T, N>,
        repeated: &SlotLoop,
        slots: &[RangeTile<T, N>],
        lane: usize,
    ) -> Stage {
        let now = repeated.slots.carried().iter().map(|&slot| slots[slot as usize].get(lane));
        let pairs = || now.clone().zip(self.staged.iter().map(|tile| tile.get(lane)));
        let (stays, is_in_haste) =
            (pairs().all(|(now, next)| holds(now, next)), self.work[lane] > EXACT_WORK);
        let rounds_left = match run.lanes[lane].stage {
            Stage::Exact => {
                // If all that the condition rests on has only grown, it will never be false.
                let steps = self.plan.loops[repeated.index].carried().iter();
                let mut steering =
                    pairs().zip(steps).filter(|it| self.facts.steers[*it.1 as usize]);
                if !is_in_haste && !steering.all(|((now, next), _)| holds(next, now)) {
                    return Stage::Exact;
                }
                if stays {
                    return Stage::Done;
                }
                run.start.resize(self.staged.len(), RangeTile::splat(Range::default()));
                let starts = run.start.iter_mut().zip(&self.staged);
                starts.for_each(|(start, next)| start.set(lane, next.get(lane)));
                return Stage::Widening(SKIPPED_ROUNDS * self.running.len());
            }
            Stage::Widening(round) if !stays => {
                let overshoot = OVERSHOOT.get(round).filter(|_| !is_in_haste).unwrap_or(&INF);
                for (next, now) in self.staged.iter_mut().zip(now) {
                    next.set(lane, widened(now, next.get(lane), *overshoot));
                }
                return Stage::Widening(round + 1);
            }
            Stage::Widening(_) => NARROWING_ROUNDS,
            Stage::Narrowing(0) => return Stage::Done,
            Stage::Narrowing(rounds) => rounds - 1,
            Stage::Done => unreachable!("it does not go on"),
        };
        let mut has_shrunk = false;
        for ((next, start), now) in self.staged.iter_mut().zip(&run.start).zip(now) {
            next.set(lane, next.get(lane).hull(start.get(lane)));
            has_shrunk |= !holds(next.get(lane), now);
        }
        if has_shrunk { Stage::Narrowing(rounds_left) } else { Stage::Done }
    }

    /// A failure stays with the loop, and is not carried.
    fn stage(&mut self, from: &[u32], slots: &[RangeTile<T, N>]) {
        self.staged.clear();
        self.staged.extend(from.iter().map(|&slot| slots[slot as usize].without(FAILURE)));
    }
}

fn store<Tile: Copy>(tiles: &[Tile], to: &[u32], slots: &mut [Tile]) {
    to.iter().zip(tiles).for_each(|(&slot, &tile)| slots[slot as usize] = tile);
}

/// How work that needs all these values fails.
fn failures<T: Real, const N: usize>(of: &[u32], slots: &[RangeTile<T, N>], lane: usize) -> u32 {
    of.iter().fold(0, |flags, &slot| flags | slots[slot as usize].get(lane).flags & FAILURE)
}

/// Whether `outer` has every value of `inner`.
fn holds<T: Real>(outer: Range<T>, inner: Range<T>) -> bool {
    let has_numbers = !outer.has(IS_NAN) && outer.lo <= inner.lo && inner.hi <= outer.hi;
    (has_numbers || inner.has(IS_NAN)) && (outer.has(MAY_BE_NAN) || !inner.has(MAY_BE_NAN))
}

/// A range that holds both. A bound that moves goes further, but stops at zero once.
fn widened<T: Real>(now: Range<T>, next: Range<T>, overshoot: f64) -> Range<T> {
    let (before, after) = (now.widen(), now.hull(next).widen());
    let raised = |before: f64, after: f64| {
        if after <= before || overshoot == 0.0 || now.has(IS_NAN) {
            return after;
        }
        let beyond = after + overshoot * (after - before);
        if after <= 0.0 { beyond.min(0.0) } else { beyond }
    };
    let (lo, hi) = (-raised(-before.lo, -after.lo), raised(before.hi, after.hi));
    Range::outward(Range { lo, hi, ..after })
}
