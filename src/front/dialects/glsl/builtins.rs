//! GLSL's built-in functions, as formulas in our language.

use super::faults::{Checked, NO_TEXTURES};
use super::translator::Translator;
use super::types::{Basic, Scalar, Type};
use super::values::Value;
use super::writer::At;

/// The names, their overloads, and the formula. The first overload that fits is taken.
///
/// In a formula, `#` is the name and `$0` the first argument. An overload has a letter for each
/// parameter, and after `:` one for the result:
///
/// - `F`, `I` and `B` are floats, ints and bools: scalars, or vectors of one length.
/// - `T` is the same for any one type of number, and `V` is such a vector.
/// - `f`, `t` and `b` are their scalars, and `3` is a `vec3`.
/// - `M` is a matrix, `S` a square one, and `W` its transpose.
/// - `C` and `R` are vectors of any lengths, and `O` the matrix of such columns and rows.
const TABLE: &[(&str, &str, &str)] = &[
    ("radians degrees sin cos tan asin acos atan", "F:F", "#($0)"),
    ("sinh cosh tanh asinh acosh atanh", "F:F", "#($0)"),
    ("exp log exp2 log2 sqrt floor ceil trunc fract", "F:F", "#($0)"),
    ("atan", "FF:F", "atan2($0, $1)"),
    ("pow", "FF:F", "pow($0, $1)"),
    ("inversesqrt", "F:F", "rsqrt($0)"),
    ("abs sign", "T:T", "#($0)"),
    ("round roundEven", "F:F", "rint($0)"),
    ("mod", "FF:F Ff:F", "$0 - $1*floor($0/$1)"),
    ("modf", "FF:F", "$0 - trunc($0)"),
    ("min max", "TT:T Tt:T", "#($0, $1)"),
    ("clamp", "TTT:T Ttt:T", "clamp($0, $1, $2)"),
    ("mix", "FFF:F FFf:F", "lerp($0, $1, $2)"),
    ("mix", "TTB:T BBB:B", "$2 ? $1 : $0"),
    ("step", "FF:F fF:F", "step($0, $1)"),
    ("smoothstep", "FFF:F ffF:F", "smoothstep($0, $1, $2)"),
    ("isnan isinf", "F:B", "#($0)"),
    ("fma", "FFF:F", "fma($0, $1, $2)"),
    ("ldexp", "FI:F", "$0*exp2($1)"),
    ("length", "f:f", "abs($0)"),
    ("length", "F:f", "norm($0)"),
    ("distance", "ff:f", "abs($0 - $1)"),
    ("distance", "FF:f", "norm($0 - $1)"),
    ("dot", "ff:f", "$0*$1"),
    ("dot", "FF:f", "dot($0, $1)"),
    ("cross", "33:3", "cross($0, $1)"),
    ("normalize", "f:f", "$0/abs($0)"),
    ("normalize", "F:F", "normalize($0)"),
    ("faceforward", "FFF:F", "sum($2*$1) < 0 ? $0 : -$0"),
    ("reflect", "FF:F", "$0 - 2*sum($1*$0)*$1"),
    ("refract", "FFf:F", REFRACT),
    ("matrixCompMult", "MM:M", "$0*$1"),
    ("outerProduct", "CR:O", "outer($1, $0)"),
    ("transpose", "M:W", "transpose($0)"),
    ("determinant", "S:f", "det($0)"),
    ("inverse", "S:S", "inverse($0)"),
    ("lessThan", "VV:B", "$0 < $1"),
    ("lessThanEqual", "VV:B", "$0 <= $1"),
    ("greaterThan", "VV:B", "$0 > $1"),
    ("greaterThanEqual", "VV:B", "$0 >= $1"),
    ("equal", "VV:B BB:B", "$0 == $1"),
    ("notEqual", "VV:B BB:B", "$0 != $1"),
    ("any all", "B:b", "#($0)"),
    ("not", "B:B", "!$0"),
];

const REFRACT: &str = "{ __c = sum($1*$0); __k = 1 - $2*$2*(1 - __c*__c); \
                       return (__k < 0 ? 0 : $2*$0 - ($2*__c + sqrt(__k))*$1) }";

/// One overload.
pub(super) struct BuiltIn {
    params: Vec<Type>,
    result: Type,
    formula: &'static str,
}

fn rows(name: &str) -> impl Iterator<Item = &(&'static str, &'static str, &'static str)> {
    TABLE.iter().filter(move |row| row.0.split(' ').any(|own| own == name))
}

/// Each overload's name, and the types of its parameters as GLSL's specification writes them.
pub(crate) fn overloads() -> Vec<(&'static str, String)> {
    let written = |letter| match letter {
        'F' => "genFType",
        'I' => "genIType",
        'B' => "genBType",
        'T' => "genType",
        'f' => "float",
        't' => "scalar",
        '3' => "vec3",
        'M' | 'S' => "mat",
        _ => "vec",
    };
    let mut all = Vec::new();
    for (names, overloads, _) in TABLE {
        for letters in overloads.split(' ') {
            let params = Vec::from_iter(letters.chars().take_while(|&it| it != ':').map(written));
            all.extend(names.split(' ').map(|name| (name, params.join(", "))));
        }
    }
    all
}

pub(super) fn has(name: &str) -> bool {
    rows(name).next().is_some()
}

pub(super) fn find(name: &str, arguments: &[Value]) -> Option<BuiltIn> {
    let given: Vec<Basic> = arguments.iter().map(|it| it.ty.basic()).collect::<Option<_>>()?;
    let mut overloads = rows(name).flat_map(|row| row.1.split(' ').map(|it| (it, row.2)));
    overloads.find_map(|(letters, formula)| {
        let (params, result) = letters.split_once(':').filter(|it| it.0.len() == given.len())?;
        let params: Vec<_> = params.chars().map(|it| meant(it, &given)).collect::<Option<_>>()?;
        let result = meant(result.chars().next()?, &given)?;
        let fits = arguments.iter().zip(&params).all(|(given, param)| given.ty.converts_to(param));
        fits.then_some(BuiltIn { params, result, formula })
    })
}

/// The type that a letter stands for with these arguments.
fn meant(letter: char, given: &[Basic]) -> Option<Type> {
    let (first, length) = (given[0], given.iter().map(|it| it.rows).max()?);
    let number = given.iter().map(|it| it.scalar).max()?.max(Scalar::Int);
    let second = || given.get(1).map(|it| it.rows).filter(|&rows| rows > 1 && first.rows > 1);
    Some(match letter {
        'F' => Type::vector(Scalar::Float, length),
        'I' => Type::vector(Scalar::Int, length),
        'B' => Type::vector(Scalar::Bool, length),
        'T' => Type::vector(number, length),
        'V' if length > 1 => Type::vector(number, length),
        'f' => Type::vector(Scalar::Float, 1),
        't' => Type::vector(number, 1),
        'b' => Type::vector(Scalar::Bool, 1),
        '3' => Type::vector(Scalar::Float, 3),
        'M' if first.is_matrix() => Type::Basic(first),
        'S' if first.is_matrix() && first.columns == first.rows => Type::Basic(first),
        'W' => Type::matrix(first.rows, first.columns),
        'C' => Type::vector(Scalar::Float, first.rows),
        'R' => Type::vector(Scalar::Float, second()?),
        'O' => Type::matrix(second()?, first.rows),
        _ => return None,
    })
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.iter().flat_map(|(names, ..)| names.split(' '))
}

/// GLSL's way to write one of HLSL's functions.
pub(super) fn from_hlsl(name: &str) -> Option<&'static str> {
    Some(match name {
        "lerp" => "mix(a, b, t)",
        "saturate" => "clamp(x, 0., 1.)",
        "frac" => "fract(x)",
        "atan2" => "atan(y, x)",
        "rsqrt" => "inversesqrt(x)",
        "fmod" => "x - y*trunc(x/y), or mod(x, y) for the sign of y",
        _ => return None,
    })
}

/// The hint for a function that GLSL has, and we lack.
pub(super) fn why_missing(name: &str) -> Option<&'static str> {
    let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    Some(if starts(&["texture", "texelFetch", "imageLoad"]) {
        NO_TEXTURES
    } else if starts(&["dFdx", "dFdy", "fwidth"]) {
        "there are no neighbouring pixels: the host can ask for the program's gradient"
    } else if name.contains("BitsTo") || starts(&["packU", "packS", "packH", "unpack", "frexp"]) {
        "a float has no fixed bits, since the host chooses the number type"
    } else if starts(&["bitfield", "bitCount", "findLSB", "findMSB", "uaddCarry", "usubBorrow"])
        || name.ends_with("mulExtended")
    {
        "write it with the operators on integers"
    } else {
        return None;
    })
}

impl Translator<'_, '_> {
    pub fn call_built_in(
        &mut self,
        found: BuiltIn,
        arguments: Vec<Value>,
        at: At,
    ) -> Checked<Value> {
        let (name, mut texts) = (self.token(at).text, Vec::new());
        for (index, (argument, param)) in arguments.iter().zip(&found.params).enumerate() {
            let argument = self.convert(argument.clone(), param)?;
            let is_repeated = found.formula.matches(&format!("${index}")).count() > 1;
            texts.push(if is_repeated { self.reusable(&argument)? } else { argument.text });
        }
        let mut text = filled(&found.formula.replace('#', name), &texts, at);
        // It is the only one with an `out` parameter.
        if name == "modf" {
            text = self.named(&text)?;
            let whole = Value::new(filled("trunc($0)", &texts, at), found.result.clone(), at);
            self.assign(arguments[1].clone(), whole)?;
        }
        self.value(text, found.result, at)
    }
}

/// `formula` with these operands, as an operand whose own parts lead to the token at `at`.
pub(super) fn filled(formula: &str, operands: &[impl AsRef<str>], at: At) -> String {
    let mut parts = formula.split('$');
    let mut text = format!("({at}{}", parts.next().unwrap_or(""));
    for part in parts {
        let operand = operands[usize::from(part.as_bytes()[0] - b'0')].as_ref();
        text += &format!("{operand}{at}{}", &part[1..]);
    }
    text + ")"
}
