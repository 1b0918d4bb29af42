//! GLSL's types, and how their values lie in our arrays.

use std::fmt;
use std::rc::Rc;

use crate::base::error::shorten;

/// From `Int` on, each converts to the later ones by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Basic {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Void,
    Basic(Basic),
    /// The length is 0 where the initializer or the host gives it.
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
    /// What cannot be used, with the index of the fault that says why.
    Unusable(usize),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Struct {
    /// Where the translator keeps its fields.
    pub index: usize,
    pub name: String,
    pub size: usize,
}

pub(super) const BOOL: Type = Type::vector(Scalar::Bool, 1);
pub(super) const INT: Type = Type::vector(Scalar::Int, 1);
pub(super) const FLOAT: Type = Type::vector(Scalar::Float, 1);

/// Each scalar's name, and the start of its vectors' names.
const NAMES: [(Scalar, &str, &str); 5] = [
    (Scalar::Bool, "bool", "bvec"),
    (Scalar::Int, "int", "ivec"),
    (Scalar::Uint, "uint", "uvec"),
    (Scalar::Float, "float", "vec"),
    (Scalar::Float, "double", "dvec"),
];

impl Scalar {
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Uint)
    }

    pub fn converts_to(self, other: Self) -> bool {
        self == other || self != Self::Bool && self < other
    }
}

impl Basic {
    pub fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub fn is_matrix(self) -> bool {
        self.columns > 1
    }
}

impl Type {
    /// One row makes a scalar.
    pub const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self::Basic(Basic { scalar, columns: 1, rows })
    }

    pub const fn matrix(columns: u8, rows: u8) -> Self {
        Self::Basic(Basic { scalar: Scalar::Float, columns, rows })
    }

    pub fn built_in(name: &str) -> Option<Self> {
        let count = |digit: u8| matches!(digit, b'2'..=b'4').then(|| digit - b'0');
        if let Some(size) = name.strip_prefix("mat").or_else(|| name.strip_prefix("dmat")) {
            return match *size.as_bytes() {
                [columns, b'x', rows] => Some(Self::matrix(count(columns)?, count(rows)?)),
                [both] => Some(Self::matrix(count(both)?, count(both)?)),
                _ => None,
            };
        }
        let found = NAMES.iter().find_map(|&(scalar, own, vector)| {
            match name.strip_prefix(vector).map(str::as_bytes) {
                Some(&[rows]) => Some(Self::vector(scalar, count(rows)?)),
                _ => (name == own).then(|| Self::vector(scalar, 1)),
            }
        });
        found.or_else(|| (name == "void").then_some(Self::Void))
    }

    pub fn basic(&self) -> Option<Basic> {
        if let Self::Basic(basic) = *self { Some(basic) } else { None }
    }

    /// The type, if it is one number.
    pub fn scalar(&self) -> Option<Scalar> {
        self.basic().filter(|it| it.is_scalar()).map(|it| it.scalar)
    }

    /// Whether it is one `int` or `uint`.
    pub fn is_integer(&self) -> bool {
        self.scalar().is_some_and(Scalar::is_integer)
    }

    /// What an index picks, and how many of those there are.
    pub fn elements(&self) -> Option<(Self, usize)> {
        match *self {
            Self::Array(ref element, length) => Some((Self::clone(element), length)),
            Self::Basic(Basic { scalar, columns: count @ 2.., rows }) => {
                Some((Self::vector(scalar, rows), count.into()))
            }
            Self::Basic(Basic { scalar, rows: count @ 2.., .. }) => {
                Some((Self::vector(scalar, 1), count.into()))
            }
            _ => None,
        }
    }

    pub fn converts_to(&self, other: &Self) -> bool {
        match (self.basic(), other.basic()) {
            (Some(a), Some(b)) => {
                (a.columns, a.rows) == (b.columns, b.rows) && a.scalar.converts_to(b.scalar)
            }
            _ => self == other,
        }
    }

    /// That of the array that holds a value.
    pub fn shape(&self) -> Vec<usize> {
        match (self, self.elements()) {
            (Self::Struct(layout), _) => vec![layout.size],
            (_, Some((element, count))) => [vec![count], element.shape()].concat(),
            _ => Vec::new(),
        }
    }

    /// How many numbers a value has.
    pub fn size(&self) -> usize {
        self.shape().into_iter().fold(1, usize::saturating_mul)
    }

    pub fn zero(&self) -> String {
        let repeat = |inner, count| format!("[{inner} for __k in range({count})]");
        self.shape().into_iter().rev().fold("0".into(), repeat)
    }

    /// The numbers of `value`, as a part of a list. It ends with a comma, so that a list of one
    /// number is not taken for one of ROOT's parameters.
    pub fn numbers(&self, value: &str) -> String {
        match self.shape().len() {
            0 => format!("{value}, "),
            1 => format!("*{value}, "),
            axes => {
                let loops = (1..axes).map(|axis| format!(" for __k{axis} in __k{}", axis - 1));
                let (last, loops) = (axes - 1, String::from_iter(loops));
                format!("*[__k{last} for __k0 in {value}{loops}], ")
            }
        }
    }

    /// The value whose numbers lie in the array `flat`, from `offset` on.
    pub fn gathered(&self, flat: &str, offset: usize) -> String {
        let mut shape = self.shape();
        let Some(width) = shape.pop() else { return format!("{flat}[{offset}]") };
        let (mut start, mut loops, mut stride) = (offset.to_string(), String::new(), width);
        for (axis, &count) in shape.iter().enumerate().rev() {
            start += &format!(" + {stride}*__k{axis}");
            loops += &format!(" for __k{axis} in range({count})]");
            stride *= count;
        }
        format!("{}{flat}[range({width}) + {start}]{loops}", "[".repeat(shape.len()))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Void => write!(out, "void"),
            &Self::Basic(Basic { scalar, columns, rows }) => {
                let (_, own, vector) = NAMES[scalar as usize];
                match (columns, rows) {
                    (1, 1) => write!(out, "{own}"),
                    (1, _) => write!(out, "{vector}{rows}"),
                    _ if columns == rows => write!(out, "mat{rows}"),
                    _ => write!(out, "mat{columns}x{rows}"),
                }
            }
            Self::Array(element, length) => {
                let inner = element.to_string();
                let (name, lengths) = inner.split_at(inner.find('[').unwrap_or(inner.len()));
                let length = if *length == 0 { String::new() } else { length.to_string() };
                write!(out, "{name}[{length}]{lengths}")
            }
            Self::Struct(layout) => write!(out, "{}", shorten(&layout.name)),
            Self::Unusable(_) => write!(out, "an unsupported type"),
        }
    }
}
