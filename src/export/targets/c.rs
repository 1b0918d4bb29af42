//! C99.

use crate::codegen::source;
use crate::export::fallbacks::WHOLE_ORDERS;
use crate::export::language::*;
use crate::export::terms::Precedence::*;
use crate::export::terms::Spelling;
use crate::graph::Operator;

/// Compilers warn of `a && b || c`.
const OPERATORS: &[(Operator, Spelling)] = &[
    (Operator::Not, ("!$0", Prefix, &[Power])),
    (Operator::Or, ("$0 || $1", Or, &[Comparison, Comparison])),
    (Operator::If, ("$0 ? $1 : $2", Choice, &[Or, Or, Choice])),
];

pub(super) const MATH: CallStyle = calls(
    "@«|f»($*)",
    "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 \
     log10 log1p sqrt cbrt pow hypot fma erf erfc gamma=tgamma lgamma abs=fabs floor ceil trunc \
     rint round fmod copysign",
);
pub(super) const IS_NAN: CallStyle = calls("isnan($0)", "isnan");
pub(super) const LOOKUP: CallStyle = calls("$0[(int)($1)]", "lookup");

/// The readers of the host's arrays, which lie in this address space.
macro_rules! entries {
    ($space:literal, $nan:literal) => {
        [
            CallStyle {
                names: "entry1",
                call: "{name}_entry1($*)",
                helper: concat!(
                    "{qualifier}«double|float» {name}_entry1(",
                    $space,
                    "const «double|float» *q, int size, «double|float» i) {
    if (size < 1) return ",
                    $nan,
                    ";
    return q[i > 0 ? i < («double|float»)size ? (int)i : size - 1 : 0];
}\n\n"
                ),
            },
            CallStyle {
                names: "entry2",
                call: "{name}_entry2($*)",
                helper: concat!(
                    "{qualifier}«double|float» {name}_entry2(",
                    $space,
                    "const «double|float» *q, int rows, int columns, \
                     «double|float» i, «double|float» j) {
    if (rows < 1 || columns < 1) return ",
                    $nan,
                    ";
    const int row = i > 0 ? i < («double|float»)rows ? (int)i : rows - 1 : 0;
    const int column = j > 0 ? j < («double|float»)columns ? (int)j : columns - 1 : 0;
    return q[row*columns + column];
}\n\n"
                ),
            },
        ]
    };
}
pub(super) use entries;

const ENTRIES: [CallStyle; 2] = entries!("", "«(double)|»NAN");

/// The keywords of C and of C++, which may include the text too.
pub(super) const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case \
    catch char char8_t char16_t char32_t class co_await co_return co_yield compl concept const \
    const_cast consteval constexpr constinit continue decltype default delete do double \
    dynamic_cast else enum explicit export extern false float for friend goto if inline int long \
    main mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected \
    public register reinterpret_cast requires restrict return short signed sizeof static \
    static_assert static_cast struct switch template this thread_local throw true try typedef \
    typeid typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while \
    xor xor_eq";

/// What else <math.h> declares, and what compilers know without a header.
pub(super) const LIBRARY: &str = "NAN INFINITY MAXFLOAT NULL errno linux unix i386 std math_errhandling \
    signgam float_t double_t size_t fpclassify signbit isfinite isinf isnormal isgreater \
    isgreaterequal isless islessequal islessgreater isunordered frexp ldexp modf ilogb logb scalb \
    scalbn scalbln nearbyint lrint llrint lround llround remainder remquo nan nextafter \
    nexttoward fdim fmax fmin drem finite significand sincos exp10 pow10 roundeven labs llabs div \
    cabs carg cimag creal conj cexp clog cpow csqrt csin ccos ctan abort exit free malloc calloc \
    realloc alloca printf scanf puts putc putchar index rindex ffs fork memcpy memmove memset \
    memcmp strlen strcpy strcmp";

pub(super) const WORDS: Words = Words {
    reserved: &[KEYWORDS, LIBRARY],
    variants: &["f", "l"],
    prefixes: "M_ FP_ HUGE_VAL MATH_ERR SNAN hx_c_ HX_C_ HX_EXACT HX_UNFUSED HX_COLD HX_LIBM",
    any_underscores: true,
    ..PLAIN_WORDS
};

pub(super) const STATEMENTS: Statements = Statements {
    declare: None,
    define: "const $0 $1 = $2;",
    initialize: "$0 $1 = $2;",
    assign: "$0 = $1;",
    block: ["if ($0) {", "}"],
    element: "$0[$1]",
    first_index: 0,
    load: "$0",
    comment: "/* $0 */",
    ignore: "(void)$0;",
    continuation: None,
};

pub(super) const LOOPS: Loops = Loops {
    head: "while ($0) {",
    endless: "for (;;) {",
    leave: "if ($0) break;",
    end: "}",
    counter: "long long",
    count: "$0",
    max_count: i64::MAX as u64,
};

pub(super) const TABLES: Tables = Tables {
    open: "    static const «double|float» $0[$1] = {\n",
    row: "        $0",
    between_rows: ",\n",
    close: "\n    };\n",
    specials: None,
};

pub(super) const ARRAYS: Arrays = Arrays {
    argument: ["const «double|float» *$0"; 2],
    length_argument: Some("int $0"),
    lengths: ["(«double|float»)$0"; 3],
};

pub(super) const SIGNATURE: Heading = Heading {
    frame: "#include <math.h>\n\n{helpers}{readers}{head} {\n{tables}{body}{tail}}\n",
    procedure: ["void {name}($0)", ""],
    function: ["«double|float» {name}($0)", "    return $1;\n"],
    arguments: ["const «double|float» *$0", "«double|float» *$0", "«double|float» $0"],
    no_arguments: "void",
    qualifier: "static ",
    returns_outputs: false,
    omits_empty_arrays: false,
};

pub(super) const C: Language = Language {
    title: "C",
    prefers_float: false,
    real: "«double|float»",
    condition: "int",
    truths: ["0", "1"],
    number: "$0«|f»",
    float_exponent: None,
    specials: [["«(double)|»NAN", ""], ["HUGE_VAL«|F»", ""], ["-HUGE_VAL«|F»", ""]],
    operators: OPERATORS,
    short_circuits: true,
    functions: &[
        MATH,
        IS_NAN,
        LOOKUP,
        ENTRIES[0],
        ENTRIES[1],
        // POSIX has these, but <math.h> hides them under -std=c99.
        CallStyle {
            names: "j0 j1 y0 y1",
            call: "«|(float)»@($0)",
            helper: "double @(double);\n\n",
        },
        CallStyle {
            names: "jn yn",
            call: "«|(float)»@((int)($0), $1)",
            helper: "double @(int, double);\n\n",
        },
    ],
    formulas: &[WHOLE_ORDERS],
    words: WORDS,
    statements: STATEMENTS,
    loops: LOOPS,
    tables: TABLES,
    arrays: Some(ARRAYS),
    signature: SIGNATURE,
    exact: Some(&source::C),
};
