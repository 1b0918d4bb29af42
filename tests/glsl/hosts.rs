//! How a shader meets the signature and the options.

use hotexpr::{Array, HostFunction, Options, Outline, Program, Status};

use super::{compile, in_glsl, outputs};

#[test]
fn the_signature_gives_types_unless_a_uniform_does() {
    let text =
        "uniform int n; uniform bool on; uniform float a[2], unused; uniform float k = 5., j = 6.;
        layout(std140) uniform Block { ivec2 cell; };
        n/2; on; a.length(); k + j; cell/2; m*v; u[4]";
    let signature = "v[2], m[2][2], u[5]; n, on, a[2], k, cell[2]";
    let inputs = [1.0, 0.0, 1.0, 2.0, 3.0, 4.0, 0.0, 0.0, 0.0, 0.0, 9.0];
    let found = outputs(compile(text, signature), &inputs, &[7.0, 3.0, 0.0, 0.0, 1.0, 5.0, -3.0]);
    assert_eq!(found, [3.0, 1.0, 2.0, 7.0, 2.0, -1.0, 1.0, 2.0, 9.0]);
}

#[test]
fn without_a_signature_free_names_are_floats() {
    let program = Program::compile_with(
        "float f() { return b; } f() - a/2",
        None,
        &in_glsl(&Options::default()),
    );
    assert!(program.as_ref().unwrap().inputs().eq(["a", "b"]));
    assert_eq!(outputs(program, &[1.0, 5.0], &[]), [4.5]);
}

#[test]
fn named_outputs_are_globals() {
    let program = compile("vec2 v = vec2(x, 2); float d = length(v), other = 1.;", "x -> d, v[2]");
    assert!(program.as_ref().unwrap().outputs().eq(["d", "v[0]", "v[1]"]));
    assert_eq!(outputs(program, &[1.5], &[]), [2.5, 1.5, 2.0]);
}

#[test]
fn each_output_sees_what_the_earlier_ones_changed() {
    let text = "float id; float f(float x, out float y) { y += 2.*x; return x; } id; f(x, id); id";
    assert_eq!(outputs(compile(text, "x"), &[3.0], &[]), [0.0, 3.0, 6.0]);
}

#[test]
fn a_loop_goes_through_the_hosts_array() {
    let text = "float f(vec3 p) {
            float d = 1e9;
            for (int i = 0; i < balls.length(); i++) d = min(d, distance(p, balls[i].xyz) - balls[i].w);
            return d;
        }
        f(p)";
    let balls = [0.0, 0.0, 0.0, 1.0, 3.0, 0.0, 0.0, 0.5];
    let program = compile(text, "p[3]; balls[][4]").unwrap();
    let array = Array { start: balls.as_ptr().cast_mut(), shape: &[2, 4], strides: &[32, 8] };
    // SAFETY: the numbers outlive the program, and no other thread uses it.
    unsafe { program.bind_array("balls", array) }.unwrap();
    assert_eq!(outputs(Ok(program), &[3.0, 2.0, 0.0], &[]), [1.5]);
}

#[test]
fn the_hosts_functions_and_constants_are_there() {
    let mut options = in_glsl(&Options::default());
    let height = HostFunction::new("height", 2..=2, |at, value| {
        value[0] = at[0] - at[1];
        true
    });
    options.functions.add(height).unwrap();
    options.set_constant("iTime", 2.0).unwrap();
    let program = Program::compile_with("height(p.zx) + iTime", Some("p[3]"), &options);
    assert_eq!(outputs(program, &[1.0, 0.0, 5.0], &[]), [6.0]);

    let text = "uniform vec3 c; float f(float t) { return height(c.xy) + sin(t + iTime); } f(a)";
    let outline = Outline::new(text, &options).unwrap();
    assert_eq!(outline.variables, ["a", "c"]);
    assert_eq!(outline.functions, ["height", "sin"]);
    assert_eq!((&*outline.uses[0].name, &*outline.uses[0].shape), ("c", &[3][..]));
}

#[test]
fn the_host_cannot_change_what_a_built_in_rests_on() {
    let mut options = in_glsl(&Options::default());
    options.functions.add(HostFunction::new("norm", 0..=9, |_, _| false)).unwrap();
    options.add_module("mine", "floor(x) = 9; wrong(x) = norm(x)").unwrap();
    let program = Program::compile_with("length(p); mod(p.x, 2.)", Some("p[2]"), &options);
    assert_eq!(outputs(program, &[3.0, 4.0], &[]), [5.0, 1.0]);
}

#[test]
fn editors_get_glsls_tokens_and_functions() {
    use hotexpr::TokenKind::*;
    let options = in_glsl(&Options::default());
    let tokens =
        hotexpr::tokens("#define A 1u // a\nvec2 f(in e) { e.x <<= true $ /* open", &options)
            .unwrap();
    let known = [
        &[Punctuation, Keyword, Variable, Number, Comment][..],
        &[Keyword, Function, Punctuation, Keyword, Variable, Punctuation, Punctuation],
        &[Variable, Punctuation, Variable, Operator, Constant, Invalid, Comment],
    ];
    assert_eq!(Vec::from_iter(tokens.iter().map(|it| it.kind)), known.concat());
    let (catalog, manual) = (hotexpr::catalog(&options), include_str!("../../docs/glsl.md"));
    assert!(
        catalog.iter().any(|it| it.name == "mix" && it.arguments == "genFType, genFType, float")
    );
    for entry in catalog {
        assert!(manual.contains(&format!("`{}`", entry.name)), "{}", entry.name);
    }
}

#[test]
fn a_failure_at_run_time_quotes_the_shader() {
    let mut options = in_glsl(&Options::default());
    options.max_iterations = 100;
    let text = "float f(float x) {\n  while (x > 0.) x += 1.;\n  return log(x);\n}\nf(x)";
    let program = Program::compile_with(text, Some("x"), &options).unwrap();
    let endless = program.eval(&[1.0], &[], &mut [0.0]).unwrap_err();
    assert!(
        endless.status() == Status::Limit && endless.report().contains("while (x > 0.) x += 1.;")
    );
    let place = program.eval_checked(&[-1.0], &[], &mut [0.0]).unwrap_err().place().unwrap();
    assert_eq!((place.line, place.column, place.length), (3, 10, 3));
}

#[test]
fn a_division_by_zero_shows_its_integers() {
    let program = compile("float(int(x)/(int(x) - 1))", "x").unwrap();
    let error = program.eval_checked(&[1.0], &[], &mut [0.0]).unwrap_err();
    assert!(error.message().contains("1 / 0"), "{error}");
}
