//! A function file for MATLAB and Octave.

use super::c;
use crate::export::fallbacks::{CHECKED_DOMAINS, REAL_DOMAINS, WHOLE_ORDERS};
use crate::export::language::*;
use crate::export::terms::Precedence::*;
use crate::graph::Operator;

const IF: &str = "
function value = hx_if(condition, value, other)
    if ~condition, value = other; end
end
";

/// Exact, by long division. `rem` rounds the quotient, and gives 0 near a multiple.
const FMOD: &str = "
function rest = hx_fmod(x, y)
    rest = abs(x); least = abs(y); part = least;
    if ~(rest < Inf && least > 0), rest = NaN*rest; end
    if rest >= least
        while part <= rest - part, part = 2*part; end
        while part >= least
            if rest >= part, rest = rest - part; end
            part = part/2;
        end
    end
    if x + 1/x < 0, rest = -rest; end
end
";

/// Adds the rounding errors of the product (Dekker) and of the sum (Knuth).
const FMA: &str = "
function total = hx_fma(a, b, c)
    a = double(a); b = double(b); c = double(c);
    product = a*b; total = product + c; added = total - product;
    a1 = 134217729*a; a1 = a1 - (a1 - a); a2 = a - a1;
    b1 = 134217729*b; b1 = b1 - (b1 - b); b2 = b - b1;
    lost = (a1*b1 - product + a1*b2 + a2*b1 + a2*b2) + ((product - (total - added)) + (c - added));
    if isfinite(lost) && lost ~= 0, total = total + lost; end«|
    total = single(total);»
end
";

const BESSEL: &str = "
function value = hx_@(n, x)
    if isfinite(x), value = real(@(n, x)); else, value = 0/x; end
    if value == Inf, value = -Inf; end % Octave overflows to the wrong side.
end
";

/// The indices are made doubles, because a single cannot count every entry. `max` ignores NaN.
const ENTRY1: &str = "
function value = hx_entry1(q, i)
    value = NaN;
    if ~isempty(q), value = q(min(max(floor(double(i)), 0) + 1, numel(q))); end
    value = «double|single»(value);
end
";
const ENTRY2: &str = "
function value = hx_entry2(q, i, j)
    at = min(max(floor(double([i, j])), 0) + 1, size(q));
    value = NaN;
    if ~isempty(q), value = q(at(1), at(2)); end
    value = «double|single»(value);
end
";

const FORMULAS: &[(&str, &str)] = &[
    ("gamma", "gamma(if(x < 0 and x == floor(x), nan, x))"),
    (
        "lgamma",
        "g = lgamma(if(x < 0, 1 - x, abs(x)))
         if(isinf(x), inf, if(x < 0, log(pi) - log(abs(sin(pi*(x - round(x))))) - g, g))",
    ),
    // MATLAB's ignores the signs of zeros.
    ("atan2", "if(y == 0 and x == x, copysign(if(x + 1/x < 0, pi, 0), y), atan2(y, x))"),
    ("j0", "jn(0, x)"),
    ("j1", "jn(1, x)"),
    ("y0", "yn(0, x)"),
    ("y1", "yn(1, x)"),
];

pub(super) const MATLAB: Language = Language {
    title: "MATLAB",
    real: "«double|single»",
    condition: "logical",
    truths: ["false", "true"],
    number: "«$0|single($0)»",
    specials: [["«NaN|single(NaN)»", ""], ["«Inf|single(Inf)»", ""], ["-«Inf|single(Inf)»", ""]],
    operators: &[
        (Operator::NotEqual, ("$0 ~= $1", Comparison, &[Sum, Sum])),
        (Operator::Not, ("~$0", Prefix, &[Power])),
        (Operator::If, ("hx_if($0, $1, $2)", Atom, &[])),
    ],
    short_circuits: false,
    functions: &[
        calls(
            "@($*)",
            "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log2 \
             log10 log1p sqrt hypot erf erfc erfcx erfinv gamma lgamma=gammaln abs floor ceil \
             trunc=fix round isnan",
        ),
        calls("$0^$1", "pow"),
        calls("nthroot($0, 3)", "cbrt"),
        CallStyle { names: "jn=besselj yn=bessely", call: "hx_@($*)", helper: BESSEL },
        calls("$0(1 + ($1))", "lookup"),
        CallStyle { names: "entry1", call: "hx_entry1($*)", helper: ENTRY1 },
        CallStyle { names: "entry2", call: "hx_entry2($*)", helper: ENTRY2 },
        CallStyle { names: "if", call: "hx_if($*)", helper: IF },
        CallStyle { names: "fmod", call: "hx_fmod($*)", helper: FMOD },
        CallStyle { names: "fma", call: "hx_fma($*)", helper: FMA },
    ],
    formulas: &[FORMULAS, REAL_DOMAINS, CHECKED_DOMAINS, WHOLE_ORDERS],
    words: Words {
        reserved: &["arguments break case catch classdef continue do else elseif end enumeration \
            events for function global if methods otherwise parfor persistent properties return spmd \
            switch try until while unwind_protect unwind_protect_cleanup NaN Inf false true double \
            single zeros real hx_besselj hx_bessely isfinite varargin varargout nargin nargout end_try_catch \
            end_unwind_protect endarguments endclassdef endenumeration endevents endfor endfunction \
            endif endmethods endparfor endproperties endspmd endswitch endwhile \
            size numel isempty min max"],
        ..PLAIN_WORDS
    },
    statements: Statements {
        declare: None,
        define: "$1 = $2;",
        initialize: "$1 = $2;",
        assign: "$0 = $1;",
        block: ["if $0", "end"],
        element: "$0($1)",
        first_index: 1,
        load: "«$0|single($0)»",
        comment: "% $0",
        ignore: "",
        continuation: None,
    },
    loops: Loops {
        head: "while $0",
        endless: "while true",
        leave: "if $0, break; end",
        end: "end",
        ..c::LOOPS
    },
    arrays: Some(Arrays {
        argument: ["$0"; 2],
        length_argument: None,
        lengths: [
            "«|single(»numel($0)«|)»",
            "«|single(»size($0, 1)«|)»",
            "«|single(»size($0, 2)«|)»",
        ],
    }),
    tables: Tables {
        open: "    $0 = [ ...\n",
        row: "        $0",
        between_rows: ", ...\n",
        close: "];\n",
        specials: None,
    },
    signature: Heading {
        frame: "{head}\n{tables}{body}end\n{helpers}{readers}",
        procedure: ["function $1 = {name}($0)", ""],
        function: ["function $1 = {name}($0)", ""],
        arguments: ["$0", "$0 = zeros($1, 1«|, 'single'»);", "$0"],
        no_arguments: "",
        qualifier: "",
        returns_outputs: true,
        omits_empty_arrays: false,
    },
    exact: None,
    ..c::C
};
