//! Twenty shapes, and a function for each feature of the language.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use hotexpr::{Options, Program};

/// What a graphics driver needs before a case, for the constants of [`Case::compile`].
pub const PREAMBLE: &str = "const float iTime = 0.75; const int iFrame = 3;
    uniform vec3 iResolution; uniform sampler2D iChannel0;\n";
/// Mesa's values at the first points, on a line for each case.
pub const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/mesa.txt");
pub const RECORDED_POINTS: usize = 8;

pub struct Case {
    pub name: String,
    pub declarations: String,
    /// An expression of `vec3 p`.
    pub call: String,
    pub outputs: usize,
}

pub fn shapes() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/glsl/shapes");
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()));
    paths.sort();
    assert_eq!(paths.len(), 20);
    let case = |path: &Path| Case {
        name: path.file_stem().unwrap().to_str().unwrap().into(),
        declarations: fs::read_to_string(path).unwrap(),
        call: "float(map(p))".into(),
        outputs: 1,
    };
    paths.iter().map(|path| case(path)).collect()
}

pub fn features() -> Vec<Case> {
    let text = include_str!("features.glsl");
    let names = text.split("vec4 try_").skip(1).map(|rest| rest.split('(').next().unwrap());
    let case = |name: &str| Case {
        name: name.into(),
        declarations: text.into(),
        call: format!("try_{name}(p)"),
        outputs: 4,
    };
    names.map(case).collect()
}

pub fn all() -> Vec<Case> {
    shapes().into_iter().chain(features()).collect()
}

/// Each coordinate is a float, and most lie near the shapes.
pub fn points(count: usize) -> Vec<Vec<f64>> {
    let mut rng = Rng::with_seed(19);
    let point = |at: usize| {
        let reach = if at % 4 == 3 { 2.0 } else { 1.2 };
        Vec::from_iter((0..3).map(|_| f64::from(reach * (2.0 * rng.f32() - 1.0))))
    };
    (0..count).map(point).collect()
}

impl Case {
    pub fn compile(&self, options: &Options) -> Program {
        let mut options = super::in_glsl(options);
        options.set_constant("iTime", 0.75).unwrap();
        options.set_constant("iFrame", 3.0).unwrap();
        let source = format!("{}\n{}", self.declarations, self.call);
        let program = Program::compile_with(&source, Some("p[3]"), &options);
        program.unwrap_or_else(|error| panic!("{}: {}", self.name, error.report()))
    }

    /// Says where our values differ from Mesa's, which computes in float with a few bits less.
    pub fn differences(&self, points: &[Vec<f64>], mesa: &[f64]) -> Vec<String> {
        assert_eq!(mesa.len(), points.len() * self.outputs, "{}", self.name);
        let (program, mut faults) = (self.compile(&Options::default()), Vec::new());
        // The inverse sine and cosine are the least accurate, and the bulb feeds them back.
        let tolerance = match &*self.name {
            "circle" | "bulb" => 2e-3,
            _ => 2e-5,
        };
        for (point, known) in points.iter().zip(mesa.chunks(self.outputs)) {
            let got = super::outputs(Ok(program.clone()), point, &[]);
            let is_near =
                |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs().clamp(1.0, 1e3);
            if !got.iter().zip(known).all(is_near) {
                faults.push(format!("{} at {point:?}: {got:?}, not {known:?}", self.name));
            }
        }
        faults
    }
}
