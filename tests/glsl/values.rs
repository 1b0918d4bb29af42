//! The cases on every engine, with their gradients, intervals and exports.

use hotexpr::{Interval, Options, Program};

use super::cases::{self, RECORD, RECORDED_POINTS, points};
use super::{compile, outputs};
use crate::common::Engines;

#[test]
fn values_are_those_recorded_from_mesa() {
    let (record, cases) = (std::fs::read_to_string(RECORD).unwrap(), cases::all());
    assert_eq!(record.lines().count(), cases.len());
    for (case, line) in cases.iter().zip(record.lines()) {
        let (name, numbers) = line.split_once(' ').unwrap();
        let mesa = Vec::from_iter(numbers.split(' ').map(|it| it.parse().unwrap()));
        assert_eq!(name, case.name);
        assert_eq!(case.differences(&points(RECORDED_POINTS), &mesa), [""; 0]);
    }
}

#[test]
fn shapes_agree_on_every_engine_and_in_float() {
    let doubles = points(67);
    let floats = Vec::from_iter(doubles.iter().map(|it| it.iter().map(|&x| x as f32).collect()));
    for case in cases::shapes() {
        let make = |options: &Options| Ok(case.compile(options));
        let values = Engines::<f64>::of(make).unwrap().eval(&doubles, &[], &case.name).concat();
        let rough = Engines::<f32>::of(make).unwrap().eval(&floats, &[], &case.name).concat();
        for (value, rough) in values.into_iter().zip(rough) {
            // The rock's hash needs all 32 bits.
            let is_right = if case.name == "rock" {
                rough.is_nan()
            } else {
                (value - f64::from(rough)).abs() < 1e-4
            };
            assert!(value.is_finite() && is_right, "{}: {value} and {rough}", case.name);
        }
    }
}

#[test]
fn gradients_match_differences() {
    const STEP: f64 = 1e-7;
    for case in cases::shapes() {
        let program = case.compile(&Options::default());
        let gradient = program.jacobian(None);
        for point in points(20) {
            for (axis, slope) in outputs(gradient.clone(), &point, &[]).into_iter().enumerate() {
                let [low, high] = [-STEP, STEP].map(|step| {
                    let mut moved = point.clone();
                    moved[axis] += step;
                    outputs(Ok(program.clone()), &moved, &[])[0]
                });
                let difference = (high - low) / (2.0 * STEP);
                let is_near = (slope - difference).abs() < 1e-5 * (1.0 + slope.abs());
                assert!(is_near, "{} at {point:?}: {slope}, not {difference}", case.name);
            }
        }
    }
}

#[test]
fn intervals_hold_the_values_and_shrink_with_their_boxes() {
    for case in cases::shapes() {
        let (program, mut narrow) = (case.compile(&Options::default()), 0);
        for centre in points(12) {
            for reach in [0.3, 1e-2, 1e-8] {
                let bounds = Vec::from_iter(
                    centre.iter().map(|x| Interval { lo: x - reach, hi: x + reach }),
                );
                let mut range = [Interval::default()];
                program.eval_interval(&bounds, &[], &mut range).unwrap();
                let Interval { lo, hi } = range[0];
                for offset in points(6) {
                    let point = Vec::from_iter(
                        centre.iter().zip(offset).map(|(x, by)| x + reach * by / 2.0),
                    );
                    let value = outputs(Ok(program.clone()), &point, &[])[0];
                    assert!(lo <= value && value <= hi, "{}: {value} in {range:?}", case.name);
                }
                narrow += usize::from(reach == 1e-8 && hi - lo < 1e-2);
            }
        }
        assert_eq!(narrow, 12, "{}", case.name);
    }
}

#[test]
fn an_export_to_our_language_has_the_same_values() {
    for case in cases::shapes() {
        let program = case.compile(&Options::default());
        let text = program.export("formula", "f").unwrap();
        let again = Program::compile(&text, Some("p[3]"));
        for point in points(4) {
            let known = outputs(Ok(program.clone()), &point, &[]);
            assert_eq!(outputs(again.clone(), &point, &[]), known, "{}", case.name);
        }
    }
}

#[test]
fn float_has_small_integers_exactly_and_no_large_ones() {
    let text = "int n = int(x); n*n/7; -n*3 % 5; n & 0x7fffffff; n*n*n*n & 255; uint(n) - 2000u";
    let mut found = [0.0_f32; 5];
    compile(text, "x").unwrap().eval(&[1001.5], &[], &mut found).unwrap();
    assert_eq!(found[..2], [143143.0, -3.0]);
    assert!(found[2..].iter().all(|it| it.is_nan()), "{found:?}");
    let low_bits = (1001_u64.pow(4) & 255) as f64;
    assert_eq!(outputs(compile(text, "x"), &[1001.5], &[])[2..], [1001.0, low_bits, 4294966297.0]);
}

#[test]
fn a_float_counter_takes_the_turns_of_a_graphics_card() {
    // In double, each of the first seven would take another number.
    for (head, turns) in [
        ("float i = 0.; i < 1.; i += .1", 10.0),
        ("float i = 0.; i <= 1.; i += .1", 10.0),
        ("float i = 1.; i > 0.; i -= .1", 10.0),
        ("float i = 0.; i < 1.; i += 1./N", 6.0),
        ("float i = 0.; i < 1.; i += 1./float(M)", 7.0),
        ("float i = 0.; i < .1*3.*10.; i++", 3.0),
        ("float i = 1.; i <= 1.21; i *= 1.1", 3.0),
        ("float i = .5; i < 3.; ++i", 3.0),
        ("float i = 2.; i < 1.; i += .1", 0.0),
    ] {
        let text = format!(
            "const float N = 6.; const int M = 7;
            float f(float x) {{ for ({head}) {{ x += 1.; if (x > 0.) continue; x = i; }} return x; }}
            f(x); f(0.) + x"
        );
        let mut found = [0.0_f32; 2];
        compile(&text, "x").unwrap().eval(&[0.0], &[], &mut found).unwrap();
        assert_eq!(found, [turns as f32; 2], "{head}");
        assert_eq!(outputs(compile(&text, "x"), &[0.0], &[]), [turns; 2], "{head}");
    }
    // The counter keeps its values, also past a `continue`, and a body may change it.
    let sum = |body| {
        let text = format!(
            "float f(float x) {{ for (float i = 0.; i < 2.; i += .25) {{ {body} }} return x; }}\nf(x)"
        );
        outputs(compile(&text, "x"), &[0.0], &[])[0]
    };
    assert_eq!(sum("if (i < 1.) continue; x += i;"), 5.5);
    assert_eq!(sum("x += i; i += .75;"), 1.0);
}

#[test]
fn a_void_call_among_the_outputs_runs_in_its_turn() {
    let text = "void shade(inout vec2 c, float k) { c = c*k + 1.; }
        vec2 c; c.x; shade(c, x); c.x; shade(c, x); c.y; shade(c, x)";
    assert_eq!(outputs(compile(text, "x"), &[3.0], &[]), [0.0, 1.0, 4.0]);
}

#[test]
fn what_glsl_leaves_open() {
    let text = "float g; float f(float x) { vec2 v; if (x > 0.) return v.y + g; }\nf(x)\nf(-x)
        vec3(1)[int(x) + 2]; 1./float(int(-x/2.))";
    let found = outputs(compile(text, "x"), &[1.0], &[]);
    assert!(
        found[0] == 0.0 && found[1].is_nan() && found[2].is_nan() && found[3] > 0.0,
        "{found:?}"
    );
}

#[test]
fn pasted_text_may_have_any_line_breaks_and_blanks() {
    let text = "#version 300 es\n#define HALF(x) \\\n ((x)/2.) // é \\\n 1 +\nfloat f(float x) {\n return HALF(x); }\nf(x)\n";
    for (from, to) in [("\n", "\n"), ("\n", "\r\n"), ("\n", "\r"), (" ", "\t"), (" ", "\u{a0}")] {
        let text = format!("\u{feff}{}", text.replace(from, to));
        assert_eq!(outputs(compile(&text, "x"), &[3.0], &[]), [1.5]);
    }
}
