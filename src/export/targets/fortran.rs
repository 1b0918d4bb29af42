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

/// An array with one axis is read as a single column.
const ENTRY: &str = "contains
    pure real(wp) function hx_entry(q, rows, columns, i, j)
        integer, intent(in) :: rows, columns
        real(wp), intent(in) :: q(rows, columns), i, j
        integer :: row, column
        row = merge(rows, 1, i > 0)
        column = merge(columns, 1, j > 0)
        if (i > 0 .and. i < real(rows, wp)) row = int(i) + 1
        if (j > 0 .and. j < real(columns, wp)) column = int(j) + 1
        hx_entry = transfer(«4095*2_c_int64_t**51|511*2**22», 1.0_wp)
        if (rows > 0 .and. columns > 0) hx_entry = q(row, column)
    end function
";

pub(super) const FORTRAN: Language = Language {
    title: "Fortran",
    prefers_float: false,
    real: "real(wp)",
    condition: "logical",
    truths: [".false.", ".true."],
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
        CallStyle { names: "entry1", call: "hx_entry($0, 1, $1, 0.0_wp)", helper: ENTRY },
        CallStyle { names: "entry2", call: "hx_entry($*)", helper: ENTRY },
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
    loops: Loops {
        head: "do while ($0)",
        endless: "do",
        leave: "if ($0) exit",
        end: "end do",
        counter: "integer(c_int64_t)",
        count: "$0_c_int64_t",
        max_count: i64::MAX as u64,
    },
    arrays: Some(Arrays {
        argument: ["real(wp), intent(in) :: $0($1)"; 2],
        length_argument: Some("integer, intent(in) :: $0"),
        lengths: ["real($0, wp)"; 3],
    }),
    tables: Tables {
        open: "    real(wp) :: $0($1)\n",
        row: "    data $1($2:$3) /$0/",
        between_rows: "\n",
        close: "\n",
        specials: None,
    },
    signature: Heading {
        frame: "{head}
    use, intrinsic :: iso_c_binding, only: wp => c_«double|float», c_int64_t
    implicit none
{helpers}{tables}{body}{readers}{tail}
",
        procedure: ["subroutine {name}($0)", "end subroutine {name}"],
        function: ["function {name}($0) result($1)", "end function {name}"],
        arguments: [
            "real(wp), intent(in) :: $0($1)",
            "real(wp), intent(out) :: $0($1)",
            "real(wp), intent(in) :: $0",
        ],
        no_arguments: "",
        qualifier: "",
        returns_outputs: false,
        omits_empty_arrays: false,
    },
    exact: None,
};
