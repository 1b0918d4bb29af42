//! Complex programs: their language, and their bits on every engine. The C tests compare the
//! functions with C's.

use std::f64::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use hotexpr::{Batch, HostFunction, Options, Program, Result, Status};

use crate::common::generator::value;
use crate::common::{Engines, Number};

fn eval_with(source: &str, z: [f64; 2], options: &Options) -> Result<[f64; 2]> {
    let mut value = [0.0; 2];
    Program::compile_complex(source, Some("z"), options)?.eval(&z, &[], &mut value).map(|()| value)
}

fn eval(source: &str, z: [f64; 2]) -> Result<[f64; 2]> {
    eval_with(source, z, &Options::default())
}

#[test]
fn known_values() {
    for (source, z, expected) in [
        ("sqrt(-1)", [0.0; 2], [0.0, 1.0]),
        ("log(-1)", [0.0; 2], [0.0, PI]),
        ("i^2 + (-4)^0.5", [0.0; 2], [-1.0, 2.0]),
        ("sqrt(z)", [-4.0, -0.0], [0.0, -2.0]),
        ("z*conj(z) + i*abs(z)", [3.0, 4.0], [25.0, 5.0]),
        ("im(z) + i*re(z) + arg(i)", [3.0, 0.0], [FRAC_PI_2, 3.0]),
        ("z/z", [1.5e308, 1.5e308], [1.0, 0.0]),
        ("z/z", [3e-320, -4e-320], [1.0, 0.0]),
        ("1/z + z^-2", [0.0, 2.0], [-0.25, -0.5]),
        ("z/i", [f64::INFINITY, 2.0], [2.0, f64::NEG_INFINITY]),
        ("z^z", [0.0; 2], [1.0, 0.0]),
        ("if(sqrt(re(z)^2 + im(z)^2) < sqrt(2), z, i)", [1.0, 2.0], [0.0, 1.0]),
        ("(z == 2*i) + (z != i) + (z and i) + !z", [0.0, 2.0], [3.0, 0.0]),
        ("choose(re(z), [1, i, sqrt(-4), 3])", [2.0, 0.0], [0.0, 2.0]),
        ("diff(z^3, z)", [1.0, 1.0], [0.0, 6.0]),
        ("sum([i*z for i in range(3)]) + gamma(re(z))", [3.0, 1.0], [11.0, 3.0]),
    ] {
        assert_eq!(eval(source, z).unwrap(), expected, "{source}");
    }
    let program = Program::compile_complex("w = i*z", None, &Options::default()).unwrap();
    assert!(program.inputs().chain(program.outputs()).eq(["z_re", "z_im", "w_re", "w_im"]));
    assert!(Program::compile("i*z", None).unwrap().inputs().eq(["i", "z"]));
}

#[test]
fn refusals_have_a_place() {
    for (source, status, column) in [
        ("1 + (z < 1)", Status::TypeMismatch, 8),
        ("max(z, 1)", Status::TypeMismatch, 1),
        ("clamp(z, 0, 1)", Status::TypeMismatch, 1),
        ("sqrt(re(z)) > 1", Status::TypeMismatch, 13),
        ("diff(conj(z), z)", Status::TypeMismatch, 6),
        ("2*erf(z)", Status::UnsupportedOperation, 3),
        ("re(z, z)", Status::WrongArity, 1),
        ("re(i*require(z == 1, 2, \"one\"))", Status::Domain, 6),
    ] {
        let error = eval(source, [0.0; 2]).unwrap_err();
        assert_eq!((error.status(), error.place().unwrap().column), (status, column), "{source}");
    }
}

#[test]
fn host_functions_take_complex_numbers_only_in_their_complex_form() {
    let real = |name| {
        HostFunction::new(name, 1..=1, |x, y| {
            y[0] = x[0] + 1.0;
            true
        })
    };
    let swap = real("swap").with_complex_form(|z, w| {
        w[0] = [z[0][1], z[0][0]];
        z.len() == 1 && w.len() == 1
    });
    let mut options = Options::default();
    [real("next"), swap].into_iter().for_each(|function| options.functions.add(function).unwrap());
    assert_eq!(eval_with("swap(z) + next(im(z))", [1.0, 2.0], &options).unwrap(), [5.0, 1.0]);
    let error = eval_with("next(z)", [1.0, 2.0], &options).unwrap_err();
    assert_eq!(error.status(), Status::UnsupportedOperation);
}

fn on_every_engine<T: Number>(source: &str) {
    let rng = &mut Rng::with_seed(8);
    let make = |options: &Options| Program::compile_complex(source, Some("z; a"), options);
    let mut engines = Engines::<T>::of(make).unwrap();
    let column: Vec<[T; 2]> = (0..600).map(|_| [value(rng, 0.1), value(rng, 0.1)]).collect();
    let (points, a): (Vec<_>, _) = (column.iter().map(Vec::from).collect(), [0.5, -1.5].map(T::of));
    let rows = engines.eval(&points, &a, source);
    let mut values = column.clone();
    Batch::new(&engines.program)
        .unwrap()
        .eval_complex(&[&column], &[a], &mut [&mut values])
        .unwrap();
    let bits =
        |numbers: &[T]| numbers.iter().map(|&it| crate::common::bits(it)).collect::<Vec<_>>();
    assert_eq!(bits(values.as_flattened()), bits(&rows.concat()), "{source}");
}

#[test]
fn every_engine_gives_the_same_bits() {
    for source in ["(z^2 + a)/(z - i)", "exp(a*z)", "z^a", "asin(z)", "tan(z) + atanh(z)"] {
        on_every_engine::<f64>(source);
        on_every_engine::<f32>(source);
    }
}
