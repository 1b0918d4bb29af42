//! Julia, with no package.

use super::c;
use crate::export::fallbacks::{CHECKED_DOMAINS, REAL_DOMAINS, WHOLE_ORDERS};
use crate::export::language::*;

/// Julia throws at an infinite angle.
const ANGLES: &[(&str, &str)] = &[
    ("sin", "sin(if(isinf(x), nan, x))"),
    ("cos", "cos(if(isinf(x), nan, x))"),
    ("tan", "tan(if(isinf(x), nan, x))"),
];

pub(super) const JULIA: Language = Language {
    title: "Julia",
    real: "«Float64|Float32»",
    truth: ["Bool", "false"],
    number: "$0",
    float_exponent: Some("f"),
    specials: [["NaN«|32»", ""], ["Inf«|32»", ""], ["-Inf«|32»", ""]],
    functions: &[
        calls(
            "@($*)",
            "sin cos tan asin acos atan atan2=atan sinh cosh tanh asinh acosh atanh exp exp2 exp10 \
             expm1 log log2 log10 log1p sqrt cbrt hypot fma abs floor ceil trunc rint=round \
             fmod=rem copysign isnan",
        ),
        calls("$0^$1", "pow"),
        calls("round($0, RoundNearestTiesAway)", "round"),
        // From the C library that comes with Julia.
        calls(
            "«|Float32(»ccall((:@, Base.Math.libm), Float64, (Float64,), $0)«|)»",
            "erf erfc gamma=tgamma lgamma j0 j1 y0 y1",
        ),
        calls(
            "«|Float32(»ccall((:@, Base.Math.libm), Float64, (Cint, Float64), $0, $1)«|)»",
            "jn yn",
        ),
        calls("$0[Int($1) + 1]", "lookup"),
    ],
    formulas: &[ANGLES, REAL_DOMAINS, CHECKED_DOMAINS, WHOLE_ORDERS],
    words: Words {
        reserved: &[
            "abstract baremodule begin break catch cglobal const continue do else elseif end \
            export false finally for function global if import in isa let local macro module mutable \
            primitive public quote return struct true try type using where while nothing float NaN \
            NaN32 Inf Inf32 eval include Main Core",
        ],
        function_mark: "!",
        ..PLAIN_WORDS
    },
    statements: Statements {
        define: "$1 = $2",
        initialize: "$1 = $2",
        assign: "$0 = $1",
        block: ["if $0", "end"],
        first_index: 1,
        // `float` leaves dual numbers as they are, for solvers that differentiate.
        load: "«float|Float32»($0)",
        comment: "# $0",
        ignore: "",
        ..c::STATEMENTS
    },
    tables: Tables {
        open: "const $0 = [\n",
        row: "    $0",
        between_rows: ",\n",
        close: "\n]\n\n",
        specials: None,
    },
    signature: Heading {
        frame: "{tables}{head}\n{body}{tail}\nend\n",
        procedure: ["function {name}($0)", "    return nothing"],
        function: ["function {name}($0)", "    return $1"],
        arguments: ["$0", "$0", "$0"],
        no_arguments: "",
        ..c::SIGNATURE
    },
    ..c::C
};
