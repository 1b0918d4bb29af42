//! Complex programs: their language, and their bits on every engine. The C tests compare the
//! functions with C's.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use fastrand::Rng;
use hotexpr::{Batch, HostFunction, Options, Program, Result, Status};

use crate::common::generator::value;
use crate::common::{Engines, Number, bits};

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
        ("sqrt(1 - z^2)", [2.0, 0.0], [0.0, 3_f64.sqrt()]),
        ("sqrt(-1*z) + sqrt(1/(1 - z^2/8))", [4.0, 0.0], [0.0, 1.0]),
        ("sqrt(z + 1)", [-5.0, -0.0], [0.0, 2.0]),
        ("re(atan(-2*i))", [0.0; 2], [-FRAC_PI_2, 0.0]),
        ("acot(z)", [0.0; 2], [FRAC_PI_2, 0.0]),
        ("2*z + 1", [f64::INFINITY, 1.0], [f64::INFINITY, 2.0]),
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
fn constants_that_shape_a_program_have_their_complex_values() {
    for one in ["im(i)", "(i*i == -1)", "im(sqrt(-1))", "rint(im((-1)^0.5))", "!isnan(re(log(-2)))"]
    {
        for (source, expected) in [
            ("{ s = 3; if @ > 0.5 { s = z }; s }", [1.0, 2.0]),
            ("sum([z for k in range(3) if k < 2*@])", [2.0, 4.0]),
            ("sum([z for k in range(3*@)])", [3.0, 6.0]),
            ("[5, z][@]", [1.0, 2.0]),
            ("u = [w for w in [0, 1, i*@, i*i] if w if w != -1]; u[1]*size(u)", [0.0, 2.0]),
            ("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9*@][9*re(z)]", [9.0, 0.0]),
            ("interp(re(z), [0, 2], [0, 2*i*@])", [0.0, 1.0]),
        ] {
            let source = source.replace('@', one);
            assert_eq!(eval(&source, [1.0, 2.0]).unwrap(), expected, "{source}");
        }
        let signature = format!("z; a = 3*{one}");
        let program = Program::compile_complex("a*z", Some(&signature), &Options::default());
        assert_eq!(program.unwrap().param_default(0), Some(3.0), "{one}");
    }
    for (source, signature) in [("a*z", "z; a = 2*i"), ("[z, 2*z][i]", "z"), ("sum(range(i))", "z")]
    {
        let error = Program::compile_complex(source, Some(signature), &Options::default());
        assert_eq!(error.unwrap_err().status(), Status::TypeMismatch, "{source}");
    }
}

/// The values are mpmath's. On the real axis, these are also SymPy's sides of the cuts.
#[test]
fn inverses_of_reciprocal_functions() {
    for (source, z, expected) in [
        ("acot(z)", [-0.5, 0.75], [-0.8780721383952957, -0.5902135002795054]),
        ("asec(z)", [-0.5, 0.75], [2.0155776715087805, 0.8972418144415736]),
        ("acsc(z)", [-0.5, 0.75], [-0.4447813447138839, -0.8972418144415736]),
        ("acoth(z)", [-0.5, 0.75], [-0.3104282830771958, -0.847575660670829]),
        ("asech(z)", [-0.5, 0.75], [0.8972418144415736, -2.0155776715087805]),
        ("acsch(z)", [-0.5, 0.75], [-0.779671774673324, -0.7746734719733751]),
        ("asec(re(z))", [0.25, 0.0], [0.0, 2.0634370688955603]),
        ("acsc(re(z))", [0.25, 0.0], [FRAC_PI_2, -2.0634370688955603]),
        ("acoth(re(z))", [0.25, 0.0], [0.25541281188299536, -FRAC_PI_2]),
    ] {
        let got = eval(source, z).unwrap();
        assert!((got[0] - expected[0]).hypot(got[1] - expected[1]) < 1e-15, "{source}: {got:?}");
    }
}

type Pair = [f64; 2];
type Operand = (&'static str, fn(Pair) -> Pair);

/// An operator as C and NumPy compute it on two complex numbers.
fn promoted(sign: char, [x, y]: Pair, [u, v]: Pair) -> Pair {
    match sign {
        '+' => [x + u, y + v],
        '-' => [x - u, y - v],
        '*' => [x * u - y * v, x * v + y * u],
        _ if u.abs() >= v.abs() => {
            let ratio = v / u;
            [x + y * ratio, y - x * ratio].map(|part| part / (u + v * ratio))
        }
        _ => {
            let ratio = u / v;
            [x * ratio + y, y * ratio - x].map(|part| part / (u * ratio + v))
        }
    }
}

/// Each pair of these parts: both sides of each axis, inside and outside the branch points.
fn around_the_axes() -> Vec<Pair> {
    let parts = [0.0, 0.5, 2.0].into_iter().flat_map(|size| [size, -size]);
    parts.clone().flat_map(|x| parts.clone().map(move |y| [x, y])).collect()
}

/// Operands that are complex, real and imaginary, with their values at `z`.
const OPERANDS: [Operand; 9] = [
    ("z", |z| z),
    ("conj(z)", |[x, y]| [x, -y]),
    ("2", |_| [2.0, 0.0]),
    ("(-2)", |_| [-2.0, 0.0]),
    ("im(z)", |[_, y]| [y, 0.0]),
    ("i", |_| [0.0, 1.0]),
    ("(-i)", |_| [-0.0, -1.0]),
    ("(re(z)*i)", |[x, _]| promoted('*', [x, 0.0], [0.0, 1.0])),
    ("if(im(z) < 0, -i, i)", |[_, y]| if y < 0.0 { [-0.0, -1.0] } else { [0.0, 1.0] }),
];

#[test]
fn mixed_arithmetic_has_the_zeros_of_complex_arithmetic() {
    let points: Vec<_> = around_the_axes().into_iter().map(Vec::from).collect();
    let (all, mut compared) = (0..OPERANDS.len(), 0);
    let pairs: Vec<_> = all.clone().flat_map(|a| all.clone().map(move |b| [a, b])).collect();
    for sign in ['+', '-', '*', '/'] {
        let text = |&[a, b]: &[usize; 2]| format!("{} {sign} {}", OPERANDS[a].0, OPERANDS[b].0);
        let source = pairs.iter().map(text).collect::<Vec<_>>().join("; ");
        let make = |options: &Options| Program::compile_complex(&source, Some("z"), options);
        let mut engines = Engines::<f64>::of(make).unwrap();
        for (engine, rows) in engines.eval_each(&points, &[]).unwrap() {
            for (z, row) in around_the_axes().into_iter().zip(rows) {
                for (pair, got) in pairs.iter().zip(row.as_chunks::<2>().0) {
                    let [a, b] = pair.map(|at| OPERANDS[at].1(z));
                    if sign == '/' && b == [0.0; 2] {
                        continue;
                    }
                    let mut expected = promoted(sign, a, b);
                    // Real operands get real arithmetic, and a result known to be real has +0.
                    let both = |kind: Range<usize>| pair.iter().all(|at| kind.contains(at));
                    if both(2..5) || both(5..9) && "*/".contains(sign) {
                        expected[1] = 0.0;
                    }
                    if both(2..5) && sign == '/' {
                        expected[0] = a[0] / b[0];
                    }
                    let context = format!("{engine}: {} at {z:?}: {got:?}", text(pair));
                    assert_eq!(got.map(bits), expected.map(bits), "{context}, not {expected:?}");
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 30_000, "{compared}");
}

/// The C tests hold each function of a complex input to C's, on both sides of its cuts.
#[test]
fn a_real_or_imaginary_argument_is_on_the_side_of_a_cut_that_its_zero_picks() {
    let calls = "sqrt(@) log(@) log2(@) log10(@) log1p(@) asin(@) acos(@) atan(@) asinh(@) acosh(@) \
                 atanh(@) rsqrt(@) exp(@) tanh(@) sec(@) sigmoid(@) @^0.3 @^-0.5 @^z z^@";
    let mut compared = 0;
    for call in calls.split(' ') {
        let compile = |argument| {
            let source = call.replace('@', argument);
            Program::compile_complex(&source, Some("z, w"), &Options::default()).unwrap()
        };
        let general = compile("w");
        for (operand, value) in OPERANDS {
            let special = compile(operand);
            for z in
                around_the_axes().into_iter().filter(|&z| value(z) != [0.0; 2] && z != [0.0; 2])
            {
                let [got, expected] = [&special, &general].map(|program| {
                    let mut result = [0.0; 2];
                    program.eval(&[z, value(z)].concat(), &[], &mut result).unwrap();
                    result
                });
                let error = (got[0] - expected[0]).hypot(got[1] - expected[1]);
                let is_close = error <= 1e-14 * expected[0].hypot(expected[1]);
                let is_pole = !expected.iter().all(|part| part.is_finite());
                assert!(
                    is_close || is_pole,
                    "{call} of {operand} at {z:?}: {got:?}, not {expected:?}"
                );
                compared += usize::from(is_close);
            }
        }
    }
    assert!(compared > 5000, "{compared}");
}

#[test]
fn a_known_zero_is_not_multiplied() {
    let count = |source, operations: &[&str]| {
        let program = Program::compile_complex(source, Some("z"), &Options::default()).unwrap();
        let instructions = program.tape().unwrap().instructions;
        instructions.iter().filter(|it| operations.iter().any(|op| it.op.contains(op))).count()
    };
    assert_eq!(count("3*z", &["mul", "add", "sub"]), 2);
    assert_eq!(count("z/3", &["mul"]), 0);
    assert_eq!((count("exp(i*re(z))", &["exp"]), count("exp(i*z)", &["exp"])), (0, 1));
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
    let all_bits = |numbers: &[T]| numbers.iter().map(|&it| bits(it)).collect::<Vec<_>>();
    assert_eq!(all_bits(values.as_flattened()), all_bits(&rows.concat()), "{source}");
}

#[test]
fn every_engine_gives_the_same_bits() {
    for source in ["(z^2 + a)/(z - i)", "exp(a*z)", "z^a", "asin(z)", "tan(z) + atanh(z)"] {
        on_every_engine::<f64>(source);
        on_every_engine::<f32>(source);
    }
}
