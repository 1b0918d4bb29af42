//! Fortran 2008, in free form.

use crate::export::fallbacks::WHOLE_ORDERS;
use crate::export::language::*;
use crate::export::terms::Precedence::*;
use crate::graph::Operator;

/// For what Fortran lacks, or gives as an integer that overflows, or forbids for a zero divisor.
const FROM_C: &str = "    interface
        pure real(wp) function c_@($*) bind(c, name=\"@«|f»\")
            import :: wp
            real(wp), value :: $*
        end function
    end interface
";

pub(super) const FORTRAN: Language = Language {
    title: "Fortran",
    prefers_float: false,
    real: "real(wp)",
    truth: ["logical", ".false."],
    number: "$0_wp",
    float_exponent: None,
    // By their bits: using ieee_arithmetic makes each call save the floating-point state.
    specials: [
        [
            "nan",
            "    real(wp), parameter :: nan = transfer(«4095*2_c_int64_t**51|511*2**22», 1.0_wp)\n",
        ],
        [
            "inf",
            "    real(wp), parameter :: inf = transfer(«2047*2_c_int64_t**52|255*2**23», 1.0_wp)\n",
        ],
        [
            "minus_inf",
            "    real(wp), parameter :: minus_inf = transfer(«-2_c_int64_t**52|-2**23», 1.0_wp)\n",
        ],
    ],
    operators: &[
        (Operator::NotEqual, ("$0 /= $1", Comparison, &[Sum, Sum])),
        (Operator::And, ("$0 .and. $1", And, &[And, Comparison])),
        (Operator::Or, ("$0 .or. $1", Or, &[Or, And])),
        (Operator::Not, (".not. $0", Comparison, &[Atom])),
        (Operator::If, ("merge($1, $2, $0)", Atom, &[])),
    ],
    short_circuits: false,
    functions: &[
        calls(
            "@($*)",
            "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp log log10 sqrt \
             hypot erf erfc gamma lgamma=log_gamma abs trunc=aint round=anint copysign=sign \
             j0=bessel_j0 j1=bessel_j1 y0=bessel_y0 y1=bessel_y1",
        ),
        calls("$0**$1", "pow"),
        calls("@(int($0), $1)", "jn=bessel_jn yn=bessel_yn"),
        calls("$0(int($1) + 1)", "lookup"),
        CallStyle {
            names: "exp2 expm1 log2 log1p cbrt fma floor ceil rint fmod",
            call: "c_@($*)",
            helper: FROM_C,
        },
    ],
    formulas: &[WHOLE_ORDERS],
    // Fortran reserves no keyword. These are the names that the text uses.
    words: Words {
        reserved: &["wp nan inf minus_inf merge transfer unused real iso_c_binding"],
        variants: &["f"],
        prefixes: "c_",
        ignores_case: true,
        ..PLAIN_WORDS
    },
    statements: Statements {
        declare: Some("$0 :: $1"),
        define: "$1 = $2",
        initialize: "$1 = $2",
        assign: "$0 = $1",
        block: ["if ($0) then", "end if"],
        element: "$0($1)",
        first_index: 1,
        load: "$0",
        comment: "! $0",
        ignore: "associate (unused => $0); end associate",
        continuation: Some(" &"),
    },
    tables: Tables {
        open: "    real(wp) :: $0($1)\n",
        row: "    data $1($2:$3) /$0/",
        between_rows: "\n",
        close: "\n",
        specials: None,
    },
    signature: Heading {
        frame: "{head}
    use, intrinsic :: iso_c_binding, only: wp => c_«double|float»«, c_int64_t|»
    implicit none
{helpers}{tables}{body}{tail}
",
        procedure: ["subroutine {name}($0)", "end subroutine {name}"],
        function: ["function {name}($0) result($1)", "end function {name}"],
        arguments: [
            "real(wp), intent(in) :: $0($1)",
            "real(wp), intent(out) :: $0($1)",
            "real(wp), intent(in) :: $0",
        ],
        no_arguments: "",
        returns_outputs: false,
        omits_empty_arrays: false,
    },
};
