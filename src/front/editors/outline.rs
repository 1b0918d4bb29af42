//! What a text asks of its host, before it is compiled.

use rustc_hash::FxHashSet;

use super::shapes::least_shapes;
use super::tokens::{Cursor, TokenKind, tokens};
use crate::base::error::{Place, Result};
use crate::front::dialects::Dialect;
use crate::front::options::Options;
use crate::front::resolve::{Provider, free_uses};

/// The names that a text uses and does not define.
///
/// ```
/// let outline = hotexpr::Outline::new("k = 2*pi; rho(p.z)*sin(k*t)", &Default::default())?;
/// assert_eq!(outline.variables, ["p", "t"]);
/// assert_eq!(outline.constants, ["pi"]);
/// assert_eq!(outline.functions, ["rho", "sin"]);
/// assert_eq!(outline.unknown_functions, ["rho"]);
/// let p = &outline.uses[2];
/// assert_eq!((&*p.name, p.place.column, &*p.shape), ("p", 15, &[3][..]));
/// # Ok::<(), hotexpr::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// The free names, as they would be the inputs without a signature. Constants are left out.
    pub variables: Vec<String>,
    /// The built-in constants that it uses, such as `e`, in the order of the text. A host that has
    /// a value of such a name must declare it.
    pub constants: Vec<String>,
    /// The functions that it calls, in lower case, in the order of the text.
    pub functions: Vec<String>,
    /// Those of them that are neither built in nor in the options.
    pub unknown_functions: Vec<String>,
    /// Each place where such a name stands, or a constant of the options, in the order of the text.
    pub uses: Vec<NameUse>,
}

/// A place where a text uses a name that it does not define.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NameUse {
    /// As it is written there.
    pub name: String,
    /// `Variable`, `Constant` or `Function`.
    pub kind: TokenKind,
    /// Where it stands.
    pub place: Place,
    /// For a variable that the text treats as an array, the least length of each axis that all its
    /// uses allow, or 0 where they do not tell. Otherwise it is empty.
    pub shape: Vec<usize>,
}

/// An outline's variables, for less work.
pub(crate) fn free_names(source: &str, options: &Options) -> Result<Vec<String>> {
    Ok(free_uses(source, options)?.0)
}

impl Outline {
    /// It fails for bad syntax, but not for an unknown name or a wrong shape.
    pub fn new(source: &str, options: &Options) -> Result<Self> {
        let (variables, found) = free_uses(source, options)?;
        let (mut constants, mut functions, mut unknown_functions) = (vec![], vec![], vec![]);
        let (mut uses, mut seen, mut cursor) = (vec![], FxHashSet::default(), Cursor::new(source));
        for it in found {
            let (name, place) = (it.span.of(source).to_owned(), cursor.place(it.span));
            let kind = match it.provider {
                _ if it.is_call => TokenKind::Function,
                Provider::Nobody => TokenKind::Variable,
                Provider::Options | Provider::Language => TokenKind::Constant,
            };
            let listed = if it.is_call { name.to_lowercase() } else { name.clone() };
            if seen.insert((it.is_call, listed.clone())) {
                match (it.is_call, it.provider) {
                    (true, provider) => {
                        unknown_functions
                            .extend((provider == Provider::Nobody).then(|| listed.clone()));
                        functions.push(listed);
                    }
                    (false, Provider::Language) => constants.push(listed),
                    (false, _) => {}
                }
            }
            uses.push(NameUse { name, kind, place, shape: it.shape });
        }
        if options.dialect != Dialect::Glsl {
            least_shapes(source, &tokens(source, options)?, &mut uses);
        }
        Ok(Self { variables, constants, functions, unknown_functions, uses })
    }
}
