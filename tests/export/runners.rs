//! Exports many cases to one folder, and runs them with one start of the target's tool.
//!
//! A driver reads `points.bin`: for each case its counts of inputs, parameters, outputs and points,
//! then the points. It writes the outputs to `results.bin`. All are doubles.

use hotexpr::Status;

use super::cases::Case;
use super::{Folder, options};
use crate::common::bits;
use crate::common::elsewhere::UNPRINTABLE;

pub const GCC: &str = "gcc -std=c99 -pedantic -Wall -Wextra -Werror";
pub const GFORTRAN: &str = "gfortran -std=f2008 -Wall -Wextra -Wno-compare-reals -Werror";
pub const OCTAVE: &str = "octave --no-gui --norc --quiet";
pub const JULIA: &str = "\"$EXPORT_TOOLS\"/julia/bin/julia --startup-file=no -O0";

/// Cases as functions called `f0`, `f1`...
pub struct Exported<'a> {
    pub folder: Folder,
    pub cases: Vec<&'a Case>,
    pub texts: Vec<String>,
    target: &'a str,
    float: bool,
    is_exact: bool,
}

impl<'a> Exported<'a> {
    /// Only a case that calls one of the functions in `lacking` may be refused.
    pub fn new(
        test: &str,
        target: &'a str,
        precision: &str,
        cases: &'a [Case],
        lacking: &str,
    ) -> Self {
        Self::with_math(test, target, [precision, "native"], cases, lacking)
    }

    pub fn exact(test: &str, target: &'a str, precision: &str, cases: &'a [Case]) -> Self {
        Self::with_math(test, target, [precision, "exact"], cases, UNPRINTABLE)
    }

    fn with_math(
        test: &str,
        target: &'a str,
        [precision, math]: [&str; 2],
        cases: &'a [Case],
        lacking: &str,
    ) -> Self {
        let folder = Folder::new(&format!("{test}_{target}_{precision}_{math}"));
        let options = options(&[("precision", precision), ("math", math)]);
        let (mut kept, mut texts) = (Vec::new(), Vec::new());
        for case in cases {
            let name = format!("f{}", kept.len());
            match case.program.export_with(target, &name, &options) {
                Ok(text) => {
                    kept.push(case);
                    texts.push(text);
                }
                Err(error) => {
                    let function = error.message().split('\'').nth(1).unwrap_or("?");
                    assert!(lacking.split_whitespace().any(|name| name == function), "{error}");
                    assert_eq!(error.status(), Status::UnsupportedOperation);
                }
            }
        }
        assert!(2 * kept.len() > cases.len(), "only {} cases were exported", kept.len());
        Self {
            folder,
            cases: kept,
            texts,
            target,
            float: precision == "float",
            is_exact: math == "exact",
        }
    }

    /// Runs every case, and compares its outputs with the interpreter's.
    pub fn check(&self) {
        self.check_with(&format!("{GCC} -Wdouble-promotion"));
    }

    /// The same, with this compiler for C.
    pub fn check_with(&self, compiler: &str) {
        let mut numbers = Vec::new();
        for Case { program, points, .. } in &self.cases {
            let counts = [program.inputs().len(), program.params().len(), program.outputs().len()];
            numbers.extend(counts.into_iter().chain([points.len()]).map(|count| count as f64));
            numbers.extend(points.iter().flatten());
        }
        self.folder
            .write("points.bin", numbers.iter().flat_map(|x| x.to_ne_bytes()).collect::<Vec<_>>());
        self.run(compiler);
        let bytes = std::fs::read(self.folder.0.join("results.bin")).unwrap();
        let mut results = bytes.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes));
        let epsilon = if self.float { f32::EPSILON.into() } else { f64::EPSILON };
        let least_normal = if self.float { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
        // GLSL bounds many errors in absolute terms.
        let least_scale = if self.target == "glsl" { 1.0 } else { least_normal };
        let expected = if self.float { Case::expected::<f32> } else { Case::expected::<f64> };
        let (mut faults, mut finite) = (Vec::new(), 0);
        for (index, case) in self.cases.iter().enumerate() {
            let rounds_params = self.float && !self.is_exact;
            let (mut own, program) = (
                Vec::new(),
                if rounds_params { case.without_params() } else { case.program.clone() },
            );
            for point in &case.points {
                for (output, known) in expected(&program, point).into_iter().enumerate() {
                    let got = results.next().unwrap();
                    finite += usize::from(known.is_finite());
                    let bound = case.tolerance * epsilon * known.abs().max(least_scale);
                    let is_near = !self.is_exact
                        && case.tolerance > 0.0
                        && known.is_finite()
                        && (got - known).abs() <= bound;
                    let is_undefined = self.target == "glsl" && !known.is_finite();
                    if bits(got) != bits(known) && !is_near && !is_undefined {
                        own.push(format!(
                            "f{index}[{output}] at {point:?}: {got:?}, not {known:?}: {}",
                            case.name
                        ));
                    }
                }
            }
            faults.extend(own.into_iter().take(3));
        }
        assert!(faults.is_empty(), "in {:?}:\n{}", self.folder.0, faults.join("\n"));
        assert!(finite >= self.cases.len(), "only {finite} numbers were compared");
    }

    fn run(&self, compiler: &str) {
        let (folder, count) = (&self.folder, self.texts.len());
        let real = if self.float { "float" } else { "double" };
        let link = |mark: &str| {
            let list: String = (0..count).map(|at| format!("CASE(f{at}{mark})\n")).collect();
            folder.write("cases.h", list).write("driver.c", include_str!("driver.c"));
            folder.run(&format!(
                "{GCC} -DREAL={real} -c driver.c && gfortran driver.o all.o && ./a.out"
            ))
        };
        match self.target {
            "c" => {
                folder.write("all.c", self.texts.concat()).run(&format!("{compiler} -c all.c"));
                link("")
            }
            "fortran" => {
                folder.write("all.f90", self.texts.concat()).run(&format!("{GFORTRAN} -c all.f90"));
                link("_")
            }
            "glsl" => {
                for (at, text) in self.texts.iter().enumerate() {
                    folder.write(&format!("f{at}.glsl"), text);
                }
                folder.write("driver.py", include_str!("driver.py"));
                folder.run("\"$EXPORT_TOOLS\"/venv/bin/python driver.py")
            }
            "julia" => {
                folder
                    .write("all.jl", self.texts.concat())
                    .write("driver.jl", include_str!("driver.jl"));
                folder.run(&format!("{JULIA} driver.jl {real}"))
            }
            _ => {
                for (at, text) in self.texts.iter().enumerate() {
                    folder.write(&format!("f{at}.m"), text);
                }
                folder
                    .write("driver.m", include_str!("driver.m"))
                    .run(&format!("{OCTAVE} driver.m"))
            }
        };
    }
}
