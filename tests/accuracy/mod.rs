//! The built-in functions against MPFR, in double and float, on every engine.
#![cfg(not(without_mpfr))]

mod engines;
mod exact;
mod format;
mod functions;
#[cfg(target_arch = "x86_64")]
mod host_modes;
#[cfg(target_os = "linux")]
mod long;
#[cfg(target_arch = "x86_64")]
mod rounding_modes;
mod samples;
#[cfg(target_os = "linux")]
mod screen;
mod whole_powers;
mod worst;

use engines::{Subject, on_every_engine};
use format::{Format, same_bits};
use functions::{FUNCTIONS, cases};
use worst::Worst;

const POLYGAMMA: &str = "polygamma(x, y)";

/// The cells of each function's row in the manual.
fn documented() -> impl Iterator<Item = Vec<&'static str>> {
    let rows = include_str!("../../docs/functions.md").lines().filter(|row| row.starts_with("| `"));
    rows.map(|row| row[2..row.len() - 2].split(" | ").collect())
}

fn rows_for(name: &str) -> impl Iterator<Item = Vec<&'static str>> {
    documented().filter(move |cells| cells[0].starts_with(&format!("`{name}(")))
}

#[test]
fn errors_are_within_the_bounds_and_every_engine_gives_the_same_bits() {
    let mut failures = Vec::new();
    for (function, format) in cases() {
        let points = samples::quick(function, format);
        let engines = on_every_engine(function.call, format, false, &points);
        let reference = &engines[0].1;
        let mut worst = Worst::new(function, format);
        worst.note_all(&points, reference);
        failures.extend(worst.beyond(function.bound(format, false)));

        let cells = rows_for(function.name()).next().unwrap();
        let stated: f64 = cells[format.pick(3, 4)].parse().unwrap_or(0.0);
        assert!(stated <= function.bound(format, false), "{cells:?}");
        failures.extend(worst.beyond(stated + 1e-9));

        for (engine, results) in &engines[1..] {
            let differs = (0..points.len()).find(|&i| !same_bits(results[i], reference[i]));
            let call = function.call;
            failures
                .extend(differs.map(|i| format!("{engine}: {format:?} {call} {:?}", points[i])));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn fast_math_stays_within_four_ulp() {
    let mut failures = Vec::new();
    for (function, format) in cases() {
        let points = samples::quick(function, format);
        let mut engines = on_every_engine(function.call, format, true, &points);
        engines.dedup_by(|a, b| a.1.iter().zip(&b.1).all(|(&a, &b)| same_bits(a, b)));
        for (engine, results) in engines {
            let mut worst = Worst::new(function, format);
            worst.note_all(&points, &results);
            let complaint = worst.beyond(function.bound(format, true));
            failures.extend(complaint.map(|text| format!("{engine}: {text}")));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// A unit test holds the manual to the table of built-ins, so this covers the table.
#[test]
fn every_documented_function_is_tested() {
    for cells in documented() {
        let opening = &cells[0][1..=cells[0].find('(').unwrap()];
        let calls = FUNCTIONS.iter().map(|f| f.call).chain(exact::CASES.iter().map(|case| case.0));
        let mut calls = calls.chain([POLYGAMMA]);
        assert!(calls.any(|call| call.starts_with(opening)), "{opening}");
    }
}

/// MPFR is too slow here, so this goes by `J(n, n) = 0.4473073184/cbrt(n) = -Y(n, n)/sqrt(3)`.
#[test]
fn bessel_functions_at_the_highest_order() {
    for call in ["jn(x, y)", "yn(x, y)/-sqrt(3)"] {
        let points = [(1e5, 1e5), (1e5, 1e5_f64.next_down())];
        for got in Subject::new(call, false).batch_at(Format::Double, &points) {
            assert!((got * 1e5_f64.cbrt() - 0.4473073184).abs() < 1e-8, "{call} gave {got}");
        }
    }
}

/// The intervals rely on it.
#[test]
fn factorials_are_exact() {
    for format in Format::BOTH {
        let points: Vec<_> = (1..=23).map(|n| (f64::from(n), 0.0)).collect();
        for (engine, results) in on_every_engine("gamma(x)", format, false, &points) {
            let mut factorial = 1.0;
            for (n, got) in (1..).zip(results) {
                assert_eq!(got, format.round(factorial), "{engine}: {format:?} gamma({n})");
                factorial *= f64::from(n);
            }
        }
    }
}

/// A constant order leaves out steps, which must change no bit.
#[test]
fn a_constant_order_gives_the_same_bits() {
    for (order, format) in (-3..=9).flat_map(|order| Format::BOTH.map(|format| (order, format))) {
        let points: Vec<_> = (-40..200).map(|i| (order.into(), f64::from(i) / 16.0)).collect();
        let expected = Subject::new("jn(x, y)", false).batch_at(format, &points);
        let got = Subject::new(&format!("jn({order}, y)"), false).batch_at(format, &points);
        assert!(got.iter().zip(expected).all(|(&a, b)| same_bits(a, b)), "{format:?} {order}");
    }
}

/// MPFR lacks this one. At 1 it is `-n!*zeta(n + 1)` for an even `n`, and positive for an odd one.
#[test]
fn polygamma_at_one() {
    let points: Vec<_> = (1..=170).map(|n| (f64::from(n), 1.0)).collect();
    let results = Subject::new(POLYGAMMA, false).batch_at(Format::Double, &points);
    for (n, got) in (1..).zip(results) {
        let next = rug::Float::with_val(128, n + 1);
        let exact = next.clone().gamma() * next.zeta() * if n % 2 == 1 { 1 } else { -1 };
        assert!(Format::Double.error(got, &exact, 0.0) < 4.0, "order {n} gave {got}");
    }
}
