//! Text that is no GLSL, or that has no meaning here.

use hotexpr::Status::{self, *};
use hotexpr::{Options, Program};

use super::{cases, compile, in_glsl, outputs};

/// `@` stands before the fault, and the report has the words.
const REFUSED: &[(&str, Status, &str)] = &[
    ("x @^ 2.", TypeMismatch, "pow(x, y)"),
    ("x @% 2.", TypeMismatch, "mod(x, y)"),
    ("p @+ p.xy", TypeMismatch, "vec3 and vec2"),
    ("mat2(1) @* p", TypeMismatch, "mat2 and vec3"),
    ("mat2x3(1) @* mat2x3(1)", TypeMismatch, "mat2x3"),
    ("p @< p", TypeMismatch, "lessThan"),
    ("(x > 0.) @* 2.", TypeMismatch, "bool and float"),
    ("@x ? 1 : 2", TypeMismatch, "expected bool"),
    ("p.@w", TypeMismatch, "vec3 has no member 'w'"),
    ("p.@xg", TypeMismatch, "no member"),
    ("p[@3]", Domain, "out of range"),
    ("p[@x]", TypeMismatch, "int(...)"),
    ("@vec3(x, x)", WrongArity, "3 numbers, got 2"),
    ("@vec2(p, x)", WrongArity, "2 numbers"),
    ("@vec2()", WrongArity, "got 0"),
    ("@float[2](x)", WrongArity, "expected 2, got 1"),
    ("@dot(p, x)", TypeMismatch, "(vec3, float)"),
    ("@hypot(x, x)", FunctionNotFound, "hypot"),
    ("@Sin(x)", FunctionNotFound, "Sin"),
    ("@texture(iChannel0, p.xy)", UnsupportedOperation, "no textures"),
    ("@fwidth(x)", UnsupportedOperation, "gradient"),
    ("@floatBitsToUint(x)", UnsupportedOperation, "bits"),
    ("x*@e", UndefinedVariable, "'e'"),
    ("@iTime", UndefinedVariable, "signature"),
    ("uniform vec2 @m; m", UndefinedVariable, "write m[2] in the signature"),
    ("uniform vec2 @p; p", TypeMismatch, "expected vec2, found vec3"),
    ("uniform @sampler2D s; s", UnsupportedOperation, "no textures"),
    ("float @x = 1.; x", Syntax, "uniform"),
    ("float a = @b, b = 1.; a", UndefinedVariable, "before its declaration"),
    ("float a; float @a; a", Syntax, "twice"),
    ("int n = @1.5; n", TypeMismatch, "int(...)"),
    ("float a[@x]; a", TypeMismatch, "constant integer"),
    ("@float3 v; v", Syntax, "unknown type"),
    ("vec3 q = p; q.x @= 1.; q", Syntax, "belongs in a function"),
    ("@return x;", Syntax, "belongs in a function"),
    ("float map(vec3 p) { return p.x; }@", Syntax, "a call of map"),
    ("float f() @{ return 1.; f()", Syntax, "never closed"),
    ("float f() { float a = abs@(x - 1.; return a; } f()", Syntax, "never closed"),
    ("float f() { return abs(x)@); } f()", Syntax, "closes no bracket"),
    ("float f() { return p@[0); } f()", Syntax, "never closed"),
    ("float r = 0.35\n@float f() { return x; }\nf()", Syntax, "expected ';'"),
    (
        "#define FAR @20.\nfloat f() { if (FAR) return x; }\nf()",
        TypeMismatch,
        "'FAR', used on line 2",
    ),
    ("#define N 4@;\n#define M N\nvec2(M, 1)", Syntax, "'M', used on line 3"),
    ("#@defin N 4\nx", Syntax, "mean 'define'"),
    ("float f() { return @lenght(p); } f()", FunctionNotFound, "mean 'length'"),
    ("float f(float size) { return @sise; } f(x)", UndefinedVariable, "mean 'size'"),
    ("float f(float h) { return @h(1. - h); } f(x)", FunctionNotFound, "to multiply"),
    ("@lerp(x, 1., .5)", FunctionNotFound, "mix(a, b, t)"),
    ("float f() { return 1. @} f()", Syntax, "expected ';'"),
    ("float f() { return @p; } f()", TypeMismatch, "expected float, found vec3"),
    ("float @f() { } f()", Syntax, "no 'return'"),
    ("float @f(); f()", FunctionNotFound, "no body"),
    ("void f() { } @f()", TypeMismatch, "void"),
    ("float f(vec2 v) { return 1.; } @f(p)", TypeMismatch, "write f(vec2)"),
    ("float f(vec2 v) { return 1.; } @f()", WrongArity, "f(vec2)"),
    ("int f(int a, float b); int f(float a, int b); @f(1, 1)", TypeMismatch, "several overloads"),
    ("int g(); int f() { return g(); } int g() { return f(); } f()", Syntax, "recursion"),
    ("float f() { @x = 1.; return x; } f()", Syntax, "cannot be assigned"),
    ("float f(vec2 v) { @v.xx = v; return 1.; } f(p.xy)", Syntax, "cannot be assigned"),
    ("float f(out float a) { return a; } f(@1.)", Syntax, "cannot be assigned"),
    ("float f() { @discard; } f()", UnsupportedOperation, "pixel"),
    ("float f() { @break; } f()", Syntax, "no loop"),
    ("int f() { switch (1) { case 1: @case 1: ; } } f()", Syntax, "repeats"),
    ("float g; float f() { return g++; } float @h = f(); h", UnsupportedOperation, "changes"),
    ("@08", Syntax, "octal"),
    ("@4294967296", Syntax, "32 bits"),
    ("x + @1e999", Syntax, "1e999"),
    ("x @\u{2212} 1.", Syntax, "U+2212"),
    ("caf@é", Syntax, "U+00E9"),
    ("x @/* 1", Syntax, "never closed"),
    ("#@ifdef A\nx", Syntax, "#endif"),
    ("#@else\nx", Syntax, "no '#if'"),
    ("#@include <a>\nx", UnsupportedOperation, "paste"),
    ("# @a comment\nx", Syntax, "'//'"),
    ("#if 1 @? 2 : 3\n#endif\nx", Syntax, "operator"),
    ("#define F(a) a\n@F(1, 2)", WrongArity, "expected 1, got 2"),
    ("#define F(a) a@##1\nF(x)", UnsupportedOperation, "##"),
];

#[test]
fn each_refusal_has_its_place_and_its_cause() {
    let mut faults = Vec::new();
    for &(marked, status, words) in REFUSED {
        let Err(error) = compile(&marked.replace('@', ""), "x, p[3]") else {
            faults.push(format!("{marked} is accepted"));
            continue;
        };
        let is_placed =
            |place: hotexpr::Place| marked.find('@').is_none_or(|at| at == place.offset);
        let report = error.report();
        if error.status() != status
            || !error.place().is_some_and(is_placed)
            || !report.contains(words)
        {
            faults.push(format!("{marked}: {:?}: {report}", error.status()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn unused_declarations_may_hold_anything() {
    let text = "uniform samplerCube sky; layout(location = 0) out vec4 colour; in vec2 uv;
        layout(local_size_x = 8) in; uniform Lights { vec3 at; } lights; struct S { sampler2D s; };
        vec2 size = iResolution.xy; const int N = textureSize(sky, 0).x; float a[N];
        float f(S s) { return $ 'nonsense' ; } float f(float x) { return x; }
        void main() { discard; }
        f(x)";
    assert_eq!(outputs(compile(text, "x"), &[2.0], &[]), [2.0]);
}

#[test]
fn deep_text_is_refused_and_long_text_is_not() {
    let body = |text: String| format!("float f(float a) {{ {text} return a; }} f(x)");
    let nested = |open: &str, close: &str| format!("{}x{}", open.repeat(5000), close.repeat(5000));
    let doubling = String::from_iter((0..40).map(|n| format!("#define A{n} A{0} A{0}\n", n + 1)));
    let mut options = in_glsl(&Options::default());
    options.max_operations = 200_000;
    for text in [
        nested("(", ")"),
        nested("- ", ""),
        nested("sin(", ")"),
        nested("", ".x"),
        nested("true ? x : ", ""),
        nested("float[", "](1)"),
        nested("struct { ", " a; }"),
        body(nested("a = ", "") + ";"),
        body(nested("{", ";}")),
        body(nested("if (a > 0.) ", "") + ";"),
        format!("#define F(a) a\n{}", nested("F(", ")")),
        format!("#if {}\n#endif", nested("(", ")")),
        doubling + "A0",
        "float a[2000000000]; a".into(),
    ] {
        let error = Program::compile_with(&text, Some("x"), &options).unwrap_err();
        assert_eq!(error.status(), Limit, "{}", error.report());
    }
    let calls = (0..2000).map(|n| format!("float f{}(float a) {{ return f{n}(a) + 1.; }}", n + 1));
    let branches = (0..2000).map(|n| format!("if (a == {n}.) a += 2000.; else "));
    for text in [
        format!("x{}", " + 1.".repeat(2000)),
        format!("float f0(float a) {{ return a; }} {} f2000(x)", String::from_iter(calls)),
        body(String::from_iter(branches) + ";"),
    ] {
        assert_eq!(outputs(compile(&text, "x"), &[7.0], &[]), [2007.0]);
    }
}

/// A report that quoted the translation would show its names, which hold two underscores.
#[test]
fn damaged_shaders_compile_or_are_refused_in_their_own_words() {
    let (mut rng, cases, mut accepted) = (fastrand::Rng::with_seed(7), cases::all(), 0);
    let rounds = std::env::var("HOTEXPR_SEEDS").map_or(600, |count| count.parse().unwrap());
    for _ in 0..rounds {
        let case = &cases[rng.usize(..cases.len())];
        let text =
            format!("uniform float iTime = 1.; const int iFrame = 0;\n{}", case.declarations);
        let mut words = Vec::from_iter(text.split_inclusive(|c: char| !c.is_alphanumeric()));
        let first = text
            .find(&case.call)
            .map_or(0, |at| text[..at].matches(|c: char| !c.is_alphanumeric()).count());
        let end = if case.outputs == 1 { words.len() } else { words.len().min(first + 150) };
        let at = rng.usize(first..end);
        words[at] = if rng.bool() { words[rng.usize(..words.len())] } else { "" };
        let text = format!("{}\n{}", words.concat(), case.call);
        match compile(&text, "p[3]") {
            Ok(_) => accepted += 1,
            Err(error) => {
                let is_clear = error.place().is_some() && !error.report().contains("__");
                assert!(is_clear && error.status() != Internal, "{}\n{text}", error.report());
            }
        }
    }
    assert!(accepted > rounds / 10 && accepted < rounds * 9 / 10, "{accepted}");
}
