//! Names as small numbers, so that later passes index vectors instead of hashing text.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::error::Span;

/// The number of a spelling in its [`Interner`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(u32);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A name at one place in a text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// Every spelling in a formula and its signature, in order of first appearance.
pub(crate) struct Interner<'a> {
    symbols: FxHashMap<&'a str, Symbol>,
    spellings: Vec<&'a str>,
    is_blind: bool,
}

impl<'a> Interner<'a> {
    /// Makes room for the names that a text of `bytes` is likely to have.
    pub fn for_text(bytes: usize) -> Self {
        let capacity = (bytes / 20).max(14);
        Self {
            symbols: FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher),
            spellings: Vec::with_capacity(capacity),
            is_blind: false,
        }
    }

    /// Names that take every spelling for the same one, which is far quicker.
    pub(super) fn blind() -> Self {
        Self { symbols: FxHashMap::default(), spellings: vec![""], is_blind: true }
    }

    /// The name that stands at `span` of `text`.
    pub fn intern(&mut self, span: Span, text: &'a str) -> Name {
        if self.is_blind {
            return Name { symbol: Symbol(0), span };
        }
        let spelling = span.of(text);
        let symbol = *self.symbols.entry(spelling).or_insert_with(|| {
            self.spellings.push(spelling);
            Symbol(self.spellings.len() as u32 - 1)
        });
        Name { symbol, span }
    }

    /// A new symbol with the same spelling, which no text leads to.
    pub fn namesake(&mut self, name: Name) -> Name {
        self.spellings.push(self.spelling(name.symbol));
        Name { symbol: Symbol(self.spellings.len() as u32 - 1), ..name }
    }

    pub(super) fn has(&self, spelling: &str) -> bool {
        self.symbols.contains_key(spelling)
    }

    pub fn spelling(&self, symbol: Symbol) -> &'a str {
        self.spellings[symbol.index()]
    }

    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol> + use<> {
        (0..self.spellings.len() as u32).map(Symbol)
    }
}
