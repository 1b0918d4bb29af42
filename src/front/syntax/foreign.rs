//! Spellings from other languages, and what to write instead.

use crate::base::error::shorten;

const COMMENT: &str = "a comment starts with '#' and runs to the end of the line";
const NOT_EQUAL: &str = "write '!=' for 'is not equal to'";
const UPDATE: &str = "give the new value a new name; only a statement in a block changes one, \
                      as in { a = 1; a += x; a }";
const NO_UPDATE: &str = "a block has only +=, -=, *= and /=: write a = a^2 or a = a % 2";
pub(super) const LATEX: &str =
    "LaTeX is not read: type the formula as plain text, as in sin(x)/(1 + x_1^2)";
const NO_DOT: &str = "leave out the dot";
const NO_SHIFT: &str = "shifts are functions: write shl(a, n) or shr(a, n)";

/// Runs of signs. Where one starts another, the longer comes first.
const SIGNS: &[(&str, &str)] = &[
    (
        "//",
        "a comment starts with '#'; for whole division write floor(a/b), and for Julia's fraction (a/b)",
    ),
    ("*^", "write 1.5e-3 for Mathematica's 1.5*^-3"),
    ("/*", COMMENT),
    ("*/", COMMENT),
    ("<>", NOT_EQUAL),
    ("~=", NOT_EQUAL),
    ("=!=", NOT_EQUAL),
    ("!==", NOT_EQUAL),
    ("/=", "write '!=' for 'is not equal to', or a new name for a new value"),
    ("===", "write '==' to compare"),
    ("=>", "write '>='"),
    ("=<", "write '<='"),
    ("< =", "write '<=' without a space"),
    ("> =", "write '>=' without a space"),
    ("= =", "write '==' without a space"),
    ("! =", "write '!=' without a space"),
    ("* *", "write '**' without a space, or '^'"),
    ("+=", UPDATE),
    ("-=", UPDATE),
    ("*=", UPDATE),
    ("^=", NO_UPDATE),
    ("%=", NO_UPDATE),
    ("<<", NO_SHIFT),
    (">>", NO_SHIFT),
    ("^^", "write '^' for a power, or !a != !b for an exclusive or"),
    ("::", "leave out the namespace: write exp(x) for amrex::exp(x)"),
    ("->", "'->' belongs in the signature, not in the formula"),
    ("...", "to continue a line, end it with '\\' or with an operator"),
    ("..", "write range(1, 6) for the numbers from 1 to 5"),
    (".+", NO_DOT),
    (".-", NO_DOT),
    (".<", NO_DOT),
    (".>", NO_DOT),
    (".=", NO_DOT),
    (".and.", "write 'and' or '&&'"),
    (".or.", "write 'or' or '||'"),
    (".not.", "write 'not' or '!'"),
    (".eq.", "write '=='"),
    (".ne.", "write '!='"),
    (".lt.", "write '<'"),
    (".le.", "write '<='"),
    (".gt.", "write '>'"),
    (".ge.", "write '>='"),
    (".eqv.", "write !a == !b"),
    (".neqv.", "write !a != !b"),
    (".true.", "write 'true' or 1"),
    (".false.", "write 'false' or 0"),
];

/// The length of the foreign spelling that `rest` starts with, and its hint.
pub(super) fn signs(rest: &[u8]) -> Option<(usize, &'static str)> {
    let starts_with = |sign: &str| {
        rest.get(..sign.len()).is_some_and(|start| start.eq_ignore_ascii_case(sign.as_bytes()))
    };
    SIGNS.iter().find(|(sign, _)| starts_with(sign)).map(|&(sign, hint)| (sign.len(), hint))
}

/// The hint for a word that another language uses as an operator or a keyword.
pub(super) fn word(word: &str) -> Option<&'static str> {
    Some(match word.to_ascii_lowercase().as_str() {
        "and" | "or" | "not" => {
            "'and', 'or' and 'not' are in lower case; 'not' comes before its value"
        }
        "if" | "then" | "else" | "elif" => {
            "write a choice as if(c, a, b) or c ? a : b; a statement if c { } else if c { } \
             starts its line in a block"
        }
        "for" => {
            "a loop stands alone in square brackets, as in sum([x^k for k in range(5)]), or in a \
             block, as in { s = 0; for k in range(5) { s += x^k }; s }"
        }
        "while" | "do" | "loop" => {
            "a loop is a statement of a block, as in { while x > 1 { x /= 2 }; x }"
        }
        "mod" => "write fmod(a, b) for the sign of a, or modulo(a, b) for the sign of b",
        "div" => "write trunc(a/b) or floor(a/b)",
        "xor" => "write !a != !b for an exclusive or",
        "nand" => "write !(a and b) for a nand b",
        "nor" => "write !(a or b) for a nor b",
        "xnor" => "write !a == !b for a xnor b",
        "implies" => "write !a or b for a implies b",
        "eq" | "ne" | "neq" | "lt" | "le" | "gt" | "ge" | "is" => {
            "compare with a sign: ==, !=, <, <=, > or >="
        }
        "return" => "leave out 'return', or start a block's statement with it",
        "let" | "var" | "const" | "auto" | "double" | "float" | "real" | "int" | "def" | "bool"
        | "vec2" | "vec3" | "vec4" | "mat2" | "mat3" | "mat4" => {
            "a definition needs no keyword or type: write name = value"
        }
        _ => return None,
    })
}

/// Whether SymPy prints a comparison as a call of this name.
pub(crate) fn is_comparing_call(name: &str) -> bool {
    matches!(name, "Eq" | "Ne")
}

/// The hint for C's cast to a type whose name ends with `word`.
pub(super) fn cast(word: &str) -> Option<&'static str> {
    Some(match word {
        "double" | "float" => "every number is a float already: leave out the cast",
        "int" | "long" | "short" | "unsigned" | "size_t" | "int32_t" | "int64_t" => {
            "write trunc(x) for (int)x, and trunc(a/b) for C's division of whole numbers"
        }
        "bool" => "write (x != 0) for (bool)x",
        _ => return None,
    })
}

/// The hint for a name that touches the number before it, unless it reads as a product.
pub(super) fn number_suffix(number: &str, suffix: &str) -> Option<&'static str> {
    Some(match (number, suffix.to_ascii_lowercase().as_bytes()) {
        ("0", [b'x', digits @ ..]) | ("0", [b'b' | b'o', digits @ ..])
            if digits.first().is_some_and(u8::is_ascii_hexdigit) =>
        {
            "numbers are decimal only: write 255 for 0xFF"
        }
        (_, [b'_', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..]) => "write the digits without '_'",
        (_, [b'_', ..]) => "a number takes no kind: write 1.0 for 1.0_dp",
        (_, b"f" | b"l" | b"u" | b"ul" | b"ll" | b"lf") => {
            "a number takes no suffix: write 1.0 for 1.0f, or '*' between the two to multiply"
        }
        (_, b"i" | b"j" | b"im") => {
            "to multiply, write '*', as in 2*i; i is the imaginary unit in a complex formula"
        }
        (_, [b'b', b'0'..=b'9', ..]) => "write 1.5e3 for Maxima's 1.5b3; to multiply, write '*'",
        (_, b"e" | b"d") => {
            "an exponent needs digits right after it, as in 1e-3; to multiply, write '*'"
        }
        _ => return None,
    })
}

/// The hint for `owner.name`, where that is no library's name and no choice of elements.
pub(super) fn member(owner: &str, name: &str) -> &'static str {
    match (owner, name) {
        ("functools", _) => "write max(u) for functools.reduce(numpy.maximum, u), and so for min",
        (_, "POSITIVE_INFINITY" | "NEGATIVE_INFINITY") => "infinity is inf",
        (_, "signum") => "write copysign(1, x) for Rust's x.signum()",
        (_, "fract") => "write x - trunc(x) for Rust's x.fract()",
        (_, "sinc" | "round" | "mod" | "remainder") => {
            "libraries disagree on it: for NumPy's meaning, write np.sinc(x), np.round(x) or \
             np.mod(a, b); for Rust's x.round(), write round(x)"
        }
        (_, "T") => "write transpose(A) for A.T",
        _ => {
            "only up to four of the letters xyzw follow a '.'; write f(x, a) for the method x.f(a), \
             and sin(x) for a library's torch.sin(x)"
        }
    }
}

/// The hint for Maxima's `%name`.
pub(super) fn maxima_constant(name: &str) -> Option<&'static str> {
    Some(match name {
        "pi" => "write pi for %pi",
        "e" => "write e for %e",
        "i" => "write i for %i, in a complex formula",
        "gamma" => "write 0.5772156649015329 for %gamma",
        "phi" => "write (1 + sqrt(5))/2 for %phi",
        _ => return None,
    })
}

/// The hint for SymPy's `(k, a, b)` as an argument of `function`.
pub(super) fn limits(function: &str) -> Option<&'static str> {
    Some(match function {
        "Sum" => "write sum([f for k in range(a, b + 1)]) for Sum(f, (k, a, b))",
        "Product" => "write prod([f for k in range(a, b + 1)]) for Product(f, (k, a, b))",
        "Derivative" => "write diff(diff(f, x), x) for Derivative(f, (x, 2))",
        "Integral" => {
            "integrals are not built in: write a sum, as in sum([f(k*h)*h for k in range(n)])"
        }
        _ => return None,
    })
}

/// The hint for `name =` among the arguments of `function`, unless that is a test.
pub(super) fn named_argument(function: &str, name: &str) -> Option<String> {
    let name = shorten(name);
    match &*function.to_ascii_lowercase() {
        "if" | "ifelse" | "piecewise" => None,
        "parameter" => {
            Some(format!("a definition needs no keyword or brackets: write {name} = value"))
        }
        _ => {
            Some(format!("arguments go by position: leave out '{name} ='; to compare, write '=='"))
        }
    }
}
