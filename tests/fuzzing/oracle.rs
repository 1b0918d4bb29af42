//! What must hold for any text and signature, whether the fuzzer or a test made them.

use hotexpr::{Error, Interval, Options, Program, Result, Status};

use crate::common::{Engines, Number, Rows, bits};

/// Larger programs only have to compile, since the engines would take too long.
const MOST_VARIABLES: usize = 24;
const MAX_OPERATIONS: usize = 2000;
const MAX_TURNS: u64 = 2000;
/// A batch repeats the points this often, to reach its pipeline.
const BATCH_POINTS: usize = 101;

pub fn limited(options: &Options) -> Options {
    let mut options = options.clone();
    (options.max_operations, options.max_iterations) = (MAX_OPERATIONS, MAX_TURNS);
    options
}

/// `numbers` become the parameters and the points. With `engines`, those that generate code take
/// part: in double, in float or on the Jacobian, as it is 0, 1 or 2. Returns whether the text made a
/// program that was small enough to run.
pub fn check(source: &str, signature: Option<&str>, numbers: &[f64], engines: Option<u8>) -> bool {
    let compile = |options: &Options| Program::compile_with(source, signature, &limited(options));
    let program = match compile(&Options::default()) {
        Ok(program) => program,
        Err(error) => {
            check_error(&error, source);
            return false;
        }
    };
    let (input_count, param_count) = (program.inputs().len(), program.params().len());
    if input_count + param_count + program.outputs().len() > MOST_VARIABLES {
        return false;
    }
    let mut cycle = numbers.iter().copied().cycle();
    let params: Vec<f64> = cycle.by_ref().take(param_count).collect();
    let points: Rows<f64> = (0..5).map(|_| cycle.by_ref().take(input_count).collect()).collect();
    let subject = Subject { source, signature, points, params };

    subject.prints(&program);
    subject.other_numbers_agree(&program);
    match engines {
        Some(0) => subject.engines_agree::<f64>(compile),
        Some(1) => subject.engines_agree::<f32>(compile),
        Some(_) => subject.engines_agree::<f64>(|options| compile(options)?.jacobian(None)),
        None => {}
    }
    match program.jacobian(None) {
        Ok(jacobian) => subject.derivatives_agree(&program, &jacobian),
        Err(error) => check_error(&error, source),
    }
    true
}

fn check_error(error: &Error, source: &str) {
    assert_ne!(error.status(), Status::Internal, "{source}");
    assert!(!error.message().contains('\n') && error.report().len() < 4000, "{}", error.report());
    if let Some(place) = error.place() {
        let is_within = source.get(place.offset..place.offset + place.length).is_some();
        assert!(is_within && place.line > 0 && place.column > 0, "{place:?}: {source}");
    }
}

struct Subject<'a> {
    source: &'a str,
    signature: Option<&'a str>,
    points: Rows<f64>,
    params: Vec<f64>,
}

impl Subject<'_> {
    fn eval(&self, program: &Program, point: &[f64]) -> (Vec<u64>, bool) {
        let mut outputs = vec![0.0; program.outputs().len()];
        let succeeded = program.eval(point, &self.params, &mut outputs).is_ok();
        (outputs.into_iter().map(bits).collect(), succeeded)
    }

    fn enclose(&self, program: &Program, point: &[f64]) -> Option<(Vec<Interval>, bool)> {
        let inputs: Vec<_> = point.iter().copied().map(Interval::point).collect();
        let mut ranges = vec![Interval::default(); program.outputs().len()];
        let maybe_nan = program.eval_interval(&inputs, &self.params, &mut ranges).ok()?;
        Some((ranges, maybe_nan))
    }

    fn engines_agree<T: Number>(&self, make: impl Fn(&Options) -> Result<Program>) {
        let mut engines = match Engines::<T>::of(make) {
            Ok(engines) => engines,
            Err(error) => return check_error(&error, self.source),
        };
        let convert = |row: &[f64]| row.iter().map(|&value| T::of(value)).collect::<Vec<_>>();
        // Most points are the first, so that some turns have no unusual lane.
        let point = |at: usize| &self.points[at.saturating_sub(70) % self.points.len()];
        let points: Rows<T> = (0..BATCH_POINTS).map(|at| convert(point(at))).collect();
        let runs = engines.run_each(&points, &convert(&self.params));
        let as_bits = |rows: &Rows<T>| rows.concat().into_iter().map(bits).collect::<Vec<_>>();
        for (name, rows, status) in &runs[1..] {
            let same = as_bits(rows) == as_bits(&runs[0].1) && status.is_ok() == runs[0].2.is_ok();
            assert!(same, "{name} differs in {} bytes: {self}", size_of::<T>());
        }
    }

    fn prints(&self, program: &Program) {
        for target in ["c", "latex", "fortran"] {
            program.export(target, "f").inspect_err(|error| check_error(error, self.source)).ok();
        }
        let text = program.export("formula", "").unwrap_or_else(|error| panic!("{error}: {self}"));
        let names: Vec<_> = program.inputs().collect();
        let signature = self.signature.map_or(names.join(","), str::to_owned);
        let again = Program::compile(&text, Some(&signature));
        let again = again.unwrap_or_else(|error| panic!("{}\n{self}", error.report()));
        for point in &self.points {
            assert_eq!(self.eval(&again, point), self.eval(program, point), "{text}\n{self}");
        }
    }

    fn other_numbers_agree(&self, program: &Program) {
        for point in &self.points {
            let (expected, succeeded) = self.eval(program, point);
            let mut values = vec![0.0; expected.len()];
            if program.eval_checked(point, &self.params, &mut values).is_ok() {
                let same = values.iter().map(|&value| bits(value)).eq(expected.iter().copied());
                assert!(same && succeeded, "checked gives {values:?} at {point:?}: {self}");
            }
            let Some((ranges, maybe_nan)) = self.enclose(program, point) else { continue };
            for (range, value) in ranges.iter().zip(expected.into_iter().map(f64::from_bits)) {
                let holds = (range.lo..=range.hi).contains(&value) || value.is_nan() && maybe_nan;
                assert!(holds, "{value:?} is outside {range:?} at {point:?}: {self}");
            }
        }
    }

    /// The Jacobian's first column and the dual program's rates round differently. But where both
    /// have finite enclosures, those share the true derivative.
    fn derivatives_agree(&self, program: &Program, jacobian: &Program) {
        let (Ok(dual), width @ 1..) = (program.dual(), program.inputs().len()) else { return };
        for point in &self.points {
            let seeds = point.iter().enumerate().flat_map(|(at, &x)| [x, f64::from(at == 0)]);
            let forward = self.enclose(&dual, &seeds.collect::<Vec<_>>());
            let (Some((forward, false)), Some((matrix, false))) =
                (forward, self.enclose(jacobian, point))
            else {
                continue;
            };
            for (a, b) in forward.iter().skip(1).step_by(2).zip(matrix.iter().step_by(width)) {
                let are_finite = [a.lo, a.hi, b.lo, b.hi].iter().all(|bound| bound.is_finite());
                assert!(
                    !are_finite || a.lo <= b.hi && b.lo <= a.hi,
                    "{a:?}, {b:?} at {point:?}: {self}"
                );
            }
        }
    }
}

impl std::fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { source, signature, points, params } = self;
        write!(f, "{source:?}, {signature:?}; parameters {params:?}; points {points:?}")
    }
}
