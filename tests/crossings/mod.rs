//! The test of crossings. It draws a program's features and a call's features independently, checks
//! the call against an oracle, and counts which passes and paths were really taken together.
//!
//! It is built into the library's own tests, which alone can see [`Path`] and lower its thresholds.
//! `HOTEXPR_SEEDS=N` or `HOTEXPR_SEEDS=FIRST..END` chooses the cases.

mod calls;
mod oracle;
mod pairs;
pub(crate) mod programs;

use std::ops::Range;

use fastrand::Rng;

use crate::base::paths::{Path, Watch};
use crate::{Array, Batch, Device, Isa, Program, Real, Status};
use calls::{Call, Points};
use oracle::Oracle;
use pairs::{Feature, Pairs, Setting};
use programs::{Formula, Log};

/// Past the first, the test goes on while a pair is missing, with the cases that may have one.
const CASES: [u64; 2] = [10_000, 300_000];

#[derive(Default)]
struct Tally {
    pairs: Pairs,
    cases: usize,
    refused: usize,
    points: usize,
    undecided: usize,
    ordered_calls: usize,
}

fn instruction_sets() -> Vec<Isa> {
    let best = Batch::<f64>::new(&Program::compile("1", None).unwrap()).unwrap().engine();
    [Isa::Portable, Isa::Avx2, Isa::Avx512, Isa::Neon]
        .into_iter()
        .filter(|&isa| isa <= best)
        .collect()
}

fn run_case<T: Real>(rng: &mut Rng, setting: Setting, tally: &mut Tally) {
    let is_checked = setting.call == Call::Checked;
    let mut is_lowered = |path| match path {
        Path::TooLarge => setting.is_too_large,
        // Other calls would stream only where the allocator happened to align their outputs alike.
        Path::StreamingStores if setting.call != Call::Columns => false,
        _ => rng.bool(),
    };
    let lowered: Vec<Path> = Path::ALL.iter().copied().filter(|&path| is_lowered(path)).collect();
    let formula = Formula::draw(rng, setting.call.most_outputs(), setting.device == Device::Cpu);
    let log = Log::default();
    let mut options = programs::options(&log);
    (options.max_isa, options.fast_math) = (setting.isa, rng.u8(..6) == 0 && !is_checked);
    (options.threads, options.device) = (rng.usize(1..=3), setting.device);
    let points = Points::<T>::draw(rng, setting.call, !options.fast_math);
    let context = format!(
        "{setting:?}, fast_math {}, {} threads, lowered {lowered:?}, {points}\n{}",
        options.fast_math, options.threads, formula.source
    );
    let _context = Context(&context);

    let mut watch = Watch::start(lowered.clone());
    let program = Program::compile_with(&formula.source, Some(programs::SIGNATURE), &options);
    let program = match program {
        // A range whose constant end is not finite.
        Err(error) if error.report().contains("range(") => return tally.refused += 1,
        program => program.unwrap_or_else(|error| panic!("{}", error.report())),
    };
    let (mut entries, mut size) = (programs::ENTRIES.map(T::narrow), size_of::<T>() as isize);
    let mut first = 0;
    // Half the programs find the arrays backwards, so that their offsets are negative.
    if formula.source.len() % 2 == 1 {
        entries.reverse();
        (first, size) = (entries.len() - 1, -size);
    }
    let start = entries.as_mut_ptr().wrapping_add(first);
    // SAFETY: the entries outlive the calls.
    unsafe {
        program.bind_array("q", Array { start, shape: &[6], strides: &[size] }).unwrap();
        program
            .bind_array("m", Array { start, shape: &[3, 2], strides: &[size, 3 * size] })
            .unwrap();
    }
    if setting.call != Call::Interpreter || size_of::<T>() == 4 {
        watch = Watch::start(lowered);
    }
    let outcome = match calls::make(setting.call, &program, &points, rng) {
        // A constant that float cannot hold.
        Err(error) if error.status() == Status::Domain && size_of::<T>() == 4 => {
            return tally.refused += 1;
        }
        outcome => outcome.unwrap_or_else(|error| panic!("{}", error.report())),
    };
    let made = log.take();

    let oracle = Oracle::<T>::new(program.graph(), options.fast_math);
    let expected: Vec<_> = points.rows().map(|row| oracle.eval(&row, &points.params)).collect();
    outcome.check(&expected);
    let due = log.take();
    let expected_calls = expected.iter().map(|it| it.as_ref().filter(|it| !it.is_cut_short));
    for (row, expected) in points.rows().zip(expected_calls).take(outcome.points_reached) {
        let (Some(expected), key) = (expected, programs::key(&row)) else { continue };
        let [mut made, mut due] =
            [&made, &due].map(|log| log.get(&key).cloned().unwrap_or_default());
        let mut placed: Vec<_> = expected.places.iter().zip(due).collect();
        placed.sort_unstable();
        due = placed.into_iter().map(|call| call.1).collect();
        if oracle.calls_ahead {
            made.retain(|call| due.contains(call));
        }
        if oracle.order_is_open || oracle.calls_ahead {
            made.sort_unstable();
            due.sort_unstable();
        } else if due.len() > 1 {
            tally.ordered_calls += 1;
        }
        assert_eq!(made, due, "the calls at {row:?}");
    }

    let taken = Path::ALL.iter().filter(|&&path| watch.has_seen(path)).map(|&it| Feature::Path(it));
    let derivative = formula.has_derivative.then_some(Feature::Derivative);
    tally
        .pairs
        .add(&setting.features().into_iter().chain(taken).chain(derivative).collect::<Vec<_>>());
    tally.cases += 1;
    tally.points += expected.len();
    tally.undecided += expected.iter().filter(|point| point.is_none()).count();
}

/// Says which case it was, if that fails.
struct Context<'a>(&'a str);

impl Drop for Context<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

fn seeds() -> Option<Range<u64>> {
    let text = std::env::var("HOTEXPR_SEEDS").ok()?;
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    Some(first.parse().unwrap()..end.parse().unwrap())
}

#[test]
fn every_pair_of_features_meets_and_is_right() {
    let (sets, mut tally) = (instruction_sets(), Tally::default());
    let possible = Pairs::possible(&sets);
    let mut wanted = None;
    for seed in seeds().unwrap_or(0..CASES[1]) {
        if seeds().is_none() && seed >= CASES[0] && seed % 500 == 0 {
            wanted = Some(possible.missing_from(&tally.pairs));
        }
        let (rng, _context) = (&mut Rng::with_seed(seed), Context(&format!("seed {seed}")));
        let setting = Setting::draw(rng, &sets);
        let may_meet = |pair: &[Feature; 2]| pair.iter().all(|&it| setting.may_have(it));
        match &wanted {
            Some(pairs) if pairs.is_empty() => break,
            Some(pairs) if !pairs.iter().any(may_meet) => continue,
            _ => {}
        }
        match setting.is_float {
            true => run_case::<f32>(rng, setting, &mut tally),
            false => run_case::<f64>(rng, setting, &mut tally),
        }
    }
    let Tally { pairs, cases, refused, points, undecided, ordered_calls } = tally;
    println!("{cases} cases, {points} points, {undecided} undecided; {pairs}");
    let (unforeseen, missing) = (pairs.missing_from(&possible), possible.missing_from(&pairs));
    assert!(unforeseen.is_empty(), "these pairs were thought unable to meet: {unforeseen:?}");
    // Chosen cases, such as the few that an emulator has time for, need not cover every pair.
    assert!(missing.is_empty() || seeds().is_some(), "these pairs never met: {missing:?}");
    assert!(refused < cases / 20, "{refused} programs were refused");
    assert!(undecided < points / 5, "{undecided} of {points} points were not compared");
    assert!(ordered_calls > cases, "the order of calls was checked at only {ordered_calls} points");
}

/// `HOTEXPR_ENGINES` names the device. Its compiler is slow, so this stops once every pair has met
/// and enough was compared. A few cases that the oracle cannot decide weigh much in a small sample.
#[test]
#[ignore = "needs a device"]
fn every_pair_meets_on_a_device() {
    let device = std::env::var("HOTEXPR_ENGINES").unwrap().parse().unwrap();
    let calls = [Call::Columns, Call::Strided, Call::Broadcast];
    let (possible, mut tally) = (Pairs::on_a_device(&calls), Tally::default());
    let has_met = |it: &Tally| seeds().is_some() || possible.missing_from(&it.pairs).is_empty();
    let has_compared = |it: &Tally| it.refused < it.cases / 10 && it.undecided * 5 < it.points;
    let least = seeds().unwrap_or(0..150);
    for seed in least.start..least.end + 850 {
        if seed >= least.end && has_met(&tally) && has_compared(&tally) {
            break;
        }
        let (rng, _context) = (&mut Rng::with_seed(seed), Context(&format!("seed {seed}")));
        let call = *rng.choice(&[calls[0], calls[1], calls[2], calls[2], Call::Sweep]).unwrap();
        let setting = Setting { call, device, ..Setting::draw(rng, &[Isa::Portable]) };
        match setting.is_float {
            true => run_case::<f32>(rng, setting, &mut tally),
            false => run_case::<f64>(rng, setting, &mut tally),
        }
    }
    let Tally { cases, points, undecided, pairs, .. } = &tally;
    println!("{cases} cases, {points} points, {undecided} undecided");
    assert!(has_met(&tally), "these pairs never met: {:?}", possible.missing_from(pairs));
    assert!(has_compared(&tally), "too little was compared");
}
