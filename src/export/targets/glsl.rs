//! GLSL 3.30 and GLSL ES 3.00. Double and `fma` need GLSL 4.00.

use super::c;
use crate::export::fallbacks::{CHECKED_DOMAINS, REAL_DOMAINS, signed_power};
use crate::export::language::*;

/// Exact, by long division. GLSL's `mod` has the divisor's sign, and rounds the quotient.
const FMOD: &str = "\
«double|float» {name}_fmod(«double|float» x, «double|float» y) {
    «double|float» rest = abs(x), least = abs(y), part = least;
    if (isinf(x) || isnan(x) || !(least > 0.0)) return uintBitsToFloat(0x7fc00000u);
    if (rest < least) return x;
    while (part <= rest - part) part *= 2.0;
    for (; part >= least; part *= 0.5) rest -= rest >= part ? part : 0.0;
    return x < 0.0 ? -rest : rest;
}

";

/// Series to float's precision, where the plain formula would cancel. GLSL 3.30 has no `fma`, and
/// later versions need not fuse it.
const FORMULAS: &[(&str, &str)] = &[
    ("expm1", "if(abs(x) < 0.25, x*(1 + x/2*(1 + x/3*(1 + x/4*(1 + x/5*(1 + x/6))))), exp(x) - 1)"),
    (
        "log1p",
        "s = x/(2 + x); q = s*s; if(abs(x) < 0.25, 2*s*(1 + q*(1/3 + q*(1/5 + q/7))), log(1 + x))",
    ),
    ("atan2", "if(x == 0 and y == 0, copysign(if(1/x < 0, pi, 0), y), atan2(y, x))"),
    // Drivers compute it from exponentials, which overflow.
    ("tanh", "tanh(clamp(x, -10, 10))"),
    ("fma", "a*b + c"),
    // GLSL leaves `pow(0, y)` undefined unless `y` is positive.
    ("pow", signed_power!("if(y == 0, 1, if(x == 0 and y < 0, inf, abs(x)^y))")),
];

pub(super) const GLSL: Language = Language {
    title: "GLSL« in double|»",
    prefers_float: true,
    condition: "bool",
    truths: ["false", "true"],
    number: "$0«lf|»",
    specials: [
        ["«double(|»uintBitsToFloat(0x7fc00000u)«)|»", ""],
        ["«double(|»uintBitsToFloat(0x7f800000u)«)|»", ""],
        ["«double(|»uintBitsToFloat(0xff800000u)«)|»", ""],
    ],
    functions: &[
        calls("@($*)", "sqrt abs floor ceil trunc rint=roundEven isnan"),
        calls(
            "«|@($*)»",
            "sin cos tan asin acos atan atan2=atan sinh cosh tanh asinh acosh atanh exp exp2 log \
             log2 pow",
        ),
        CallStyle { names: "fmod", call: "{name}_fmod($*)", helper: FMOD },
        calls("$0[int($1)]", "lookup"),
    ],
    formulas: &[FORMULAS, REAL_DOMAINS, CHECKED_DOMAINS],
    words: Words {
        reserved: &[
            c::KEYWORDS,
            "active attribute buffer cast centroid coherent common discard external filter fixed \
             flat half highp in inout input interface invariant layout lowp mediump \
             noinline noperspective out output packed partition patch precise precision readonly \
             resource sample shared smooth subroutine superp uint uniform varying writeonly \
             atomic_uint uintBitsToFloat isinf radians degrees inversesqrt sign round fract mod \
             modf min max clamp mix step smoothstep fma frexp ldexp length distance dot cross \
             normalize faceforward reflect refract transpose determinant inverse any all equal \
             texture dFdx dFdy fwidth noise1 noise2 noise3 noise4 barrier VULKAN",
        ],
        prefixes: "gl_ GL_ vec2 vec3 vec4 ivec uvec bvec dvec hvec fvec mat2 mat3 mat4 dmat \
            sampler isampler usampler image1D image2D image3D imageCube imageBuffer \
            iimage uimage texture itexture utexture subpass",
        ..PLAIN_WORDS
    },
    statements: Statements { define: "$0 $1 = $2;", ignore: "", ..c::STATEMENTS },
    loops: Loops { counter: "int", max_count: i32::MAX as u64, ..c::LOOPS },
    arrays: None,
    tables: Tables {
        open: "const «double|float» $0[$1] = «double|float»[](\n",
        row: "    $0",
        close: "\n);\n\n",
        specials: Some(["0.0/0.0", "1.0/0.0", "-1.0/0.0"]),
        ..c::TABLES
    },
    signature: Heading {
        frame: "{tables}{helpers}{head} {\n{body}{tail}}\n",
        arguments: ["in «double|float» $0[$1]", "out «double|float» $0[$1]", "«double|float» $0"],
        omits_empty_arrays: true,
        ..c::SIGNATURE
    },
    exact: None,
    ..c::C
};
