//! The languages that a host's formulas may be written in. Each has a front end that makes the same
//! [`Script`] as our own parser, so everything after it is shared. GLSL is translated into our
//! own language first.

pub(crate) mod glsl;
mod infix;

use std::str::FromStr;

use crate::base::error::{Error, Result, invalid};
use crate::front::options::Options;
use crate::front::syntax::{self, Interner, Script};

/// The language of a program's text. Signatures and modules are always in hotexpr's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// hotexpr's own language.
    #[default]
    Hotexpr,
    /// That of muParser, with deal.II's `&` and `|`.
    Muparser,
    /// That of Warp's Function Parser for C++.
    Fparser,
    /// The functions and constants of an OpenGL shader, and then expressions as the outputs.
    Glsl,
}

impl Dialect {
    const NAMES: &[(&str, Self)] = &[
        ("hotexpr", Self::Hotexpr),
        ("muparser", Self::Muparser),
        ("fparser", Self::Fparser),
        ("glsl", Self::Glsl),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES.iter().find(|entry| entry.1 == self).expect("each has a name").0
    }

    /// Its own functions, in our language. Each definition starts a line.
    pub(crate) fn module(self) -> &'static str {
        match self {
            Self::Muparser => include_str!("muparser.hx"),
            Self::Fparser => include_str!("fparser.hx"),
            Self::Hotexpr | Self::Glsl => "",
        }
    }

    pub(crate) fn parse<'a>(
        self,
        text: &'a str,
        names: &mut Interner<'a>,
        options: &Options,
    ) -> Result<Script> {
        match self {
            // For GLSL, the text is its translation.
            Self::Hotexpr | Self::Glsl => {
                Ok(Script { dialect: self, ..syntax::parse(text, names, options.max_operations)? })
            }
            Self::Muparser | Self::Fparser => {
                infix::parse(self, text, names, options.max_operations)
            }
        }
    }
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, dialect)| dialect).ok_or_else(|| {
            let names = Vec::from_iter(Self::NAMES.iter().map(|&(known, _)| known)).join(", ");
            invalid(format_args!("unknown dialect '{name}': expected one of {names}"))
        })
    }
}
