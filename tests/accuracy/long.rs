//! The long run behind the figures in docs/functions.md, which also gives its command.

use std::env;

use super::engines::Subject;
use super::format::{Format, same_bits};
use super::functions::{FUNCTIONS, Function};
use super::samples::{Sampler, fixed};
use super::screen::Screen;
use super::worst::Worst;

const BLOCK: usize = 1 << 13;
/// In ULP. Without it, MPFR would be asked about every result that ties with the worst.
const SCREEN_ERROR: f64 = 0.0005;

fn setting(name: &str) -> Option<String> {
    env::var(format!("HOTEXPR_LONG_{name}")).ok()
}

fn measure(function: &Function, format: Format, fast: bool) -> (Worst, u64) {
    let subject = Subject::new(function.call, fast);
    let mut sampler = Sampler::new(function, format, 2);
    let mut worst = Worst::new(function, format);
    let asked: Option<u64> = setting("POINTS").map(|count| count.parse().unwrap());
    let mut points = fixed(function, format);
    if !function.is_screened {
        points.extend(sampler.points(asked.unwrap_or(100_000_000) as usize / 2000));
    }
    worst.note_all(&points, &subject.batch_at(format, &points));
    if !function.is_screened {
        return (worst, points.len() as u64);
    }

    let every_float = format == Format::Float && !function.is_binary() && asked.is_none();
    let count = if every_float { 1 << 32 } else { asked.unwrap_or(100_000_000) };
    let screen = Screen::new(function, format);
    let (mut xs, mut ys) = (vec![0.0; BLOCK], vec![0.0; BLOCK]);
    for start in (0..count).step_by(BLOCK) {
        if every_float {
            let float = |i: usize| f32::from_bits(start as u32 + i as u32).into();
            xs.iter_mut().enumerate().for_each(|(i, x)| *x = float(i));
        } else {
            (xs, ys) = sampler.points(BLOCK).into_iter().unzip();
        }
        let got = subject.batch(format, &xs, &ys);
        // A run of equal results is furthest from a monotonic function at one of its ends.
        let is_flat = every_float && got.iter().all(|&result| same_bits(result, got[0]));
        let ends = [0..1, BLOCK - 1..BLOCK];
        let all = 0..BLOCK;
        for part in if is_flat { &ends[..] } else { std::slice::from_ref(&all) } {
            let [xs, ys, got] = [&xs, &ys, &got].map(|column| &column[part.clone()]);
            for (i, estimate) in screen.errors(xs, ys, got).into_iter().enumerate() {
                if estimate.is_nan() || estimate > worst.error + SCREEN_ERROR {
                    worst.note((xs[i], ys[i]), got[i]);
                }
            }
        }
    }
    (worst, count)
}

#[test]
#[ignore = "takes over an hour"]
fn long() {
    let (only, fast) = (setting("ONLY"), setting("FAST").is_some());
    let wanted = |word: &str| only.as_ref().is_none_or(|only| only.split(',').any(|w| w == word));
    assert!(FUNCTIONS.iter().any(|function| wanted(function.name())), "no function {only:?}");
    let mut failures = Vec::new();
    for function in FUNCTIONS.iter().filter(|function| wanted(function.name())) {
        for format in Format::BOTH {
            let (worst, count) = measure(function, format, fast);
            println!("{worst} ({count} points)");
            failures.extend(worst.beyond(function.bound(format, fast)));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
