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

const ENTRY: &str = "\
function {name}_entry(q, indices...)
    isempty(q) && return NaN«|32»
    place(axis, i) = first(axis) + (i > 0 ? (i < length(axis) ? floor(Int, i) : length(axis) - 1) : 0)
    return «float|Float32»(q[map(place, axes(q), indices)...])
end

";

pub(super) const JULIA: Language = Language {
    title: "Julia",
    real: "«Float64|Float32»",
    condition: "Bool",
    truths: ["false", "true"],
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
        CallStyle { names: "entry1 entry2", call: "{name}_entry($*)", helper: ENTRY },
    ],
    formulas: &[ANGLES, REAL_DOMAINS, CHECKED_DOMAINS, WHOLE_ORDERS],
    words: Words {
        reserved: &[
            "abstract baremodule begin break catch cglobal const continue do else elseif end \
            export false finally for function global if import in isa let local macro module mutable \
            primitive public quote return struct true try type using where while nothing float NaN \
            NaN32 Inf Inf32 eval include Main Core size isempty first length map axes",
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
    loops: Loops {
        head: "while $0",
        endless: "while true",
        leave: "if $0; break; end",
        end: "end",
        ..c::LOOPS
    },
    arrays: Some(Arrays {
        argument: ["$0"; 2],
        length_argument: None,
        lengths: [
            "«Float64|Float32»(size($0, 1))",
            "«Float64|Float32»(size($0, 1))",
            "«Float64|Float32»(size($0, 2))",
        ],
    }),
    tables: Tables {
        open: "const $0 = [\n",
        row: "    $0",
        between_rows: ",\n",
        close: "\n]\n\n",
        specials: None,
    },
    signature: Heading {
        frame: "{tables}{readers}{head}\n{body}{tail}\nend\n",
        procedure: ["function {name}($0)", "    return nothing"],
        function: ["function {name}($0)", "    return $1"],
        arguments: ["$0", "$0", "$0"],
        no_arguments: "",
        ..c::SIGNATURE
    },
    exact: None,
    ..c::C
};
