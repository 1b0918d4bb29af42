//! Names that a target accepts, each given once.

use rustc_hash::{FxHashMap, FxHashSet};

/// Leaves room for a prefix and a count within the 63 characters of Fortran and MATLAB.
const MAX_STEM: usize = 52;

const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "omicron", "pi", "rho", "varsigma", "sigma", "tau", "upsilon",
    "phi", "chi", "psi", "omega",
];

/// The name of a Greek letter: "omega", or "Omega" for the capital.
pub(super) fn greek_name(letter: char) -> Option<String> {
    let after = |first: char| GREEK.get((letter as usize).checked_sub(first as usize)?);
    let capital = |name: &&str| name[..1].to_uppercase() + &name[1..];
    after('α').map(|&name| name.into()).or_else(|| after('Α').map(capital))
}

pub(super) fn is_greek_name(word: &str) -> bool {
    GREEK.iter().any(|name| name.eq_ignore_ascii_case(word) && word.ends_with(&name[1..]))
}

/// `m[2][0]` as `m` and the indices 2 and 0.
pub(super) fn array_and_indices(name: &str) -> (&str, Vec<usize>) {
    let (mut array, mut indices) = (name, Vec::new());
    while let Some((rest, index)) = array.strip_suffix(']').and_then(|it| it.rsplit_once('['))
        && let Ok(index) = index.parse()
    {
        array = rest;
        indices.insert(0, index);
    }
    (array, indices)
}

/// `u[3]` as `u` and 3.
pub(super) fn element(name: &str) -> Option<(&str, usize)> {
    let (array, indices) = array_and_indices(name);
    (indices.len() == 1 && !array.contains('[')).then(|| (array, indices[0]))
}

/// ASCII letters and digits and single underscores, from a letter on.
pub(super) fn identifier(name: &str) -> String {
    let spell = |c: char| match c {
        _ if c.is_ascii() => c.into(),
        _ => greek_name(c).unwrap_or_else(|| format!("u{:04x}", c as u32)),
    };
    let ascii: String = name.chars().take(4 * MAX_STEM).map(spell).collect();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("_");
    if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem.insert(0, 'v');
    }
    stem.extend(name.ends_with('_').then_some('_'));
    stem[..stem.len().min(MAX_STEM)].into()
}

#[derive(Default)]
pub(super) struct Identifiers {
    ignores_case: bool,
    taken: FxHashSet<String>,
    /// The last count that went with each stem.
    counts: FxHashMap<String, usize>,
}

impl Identifiers {
    pub fn new(ignores_case: bool) -> Self {
        Self { ignores_case, ..Self::default() }
    }

    fn key(&self, name: &str) -> String {
        if self.ignores_case { name.to_ascii_lowercase() } else { name.into() }
    }

    /// Takes `name`, and says whether it was free.
    pub fn take(&mut self, name: &str) -> bool {
        self.taken.insert(self.key(name))
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(&self.key(name))
    }

    /// The first free name that `spell` makes of a count. `series` tells one `spell` from another.
    pub fn next(&mut self, series: &str, spell: impl Fn(usize) -> String) -> String {
        let series = self.key(series);
        let last = self.counts.get(&series).copied().unwrap_or(0);
        let count = (last + 1..).find(|&count| self.take(&spell(count))).unwrap_or(last);
        self.counts.insert(series, count);
        spell(count)
    }

    /// `stem1`, `stem2`...
    pub fn numbered(&mut self, stem: &str) -> String {
        self.next(stem, |count| format!("{stem}{count}"))
    }

    /// `wanted`, or else `wanted_1`, `wanted_2`...
    pub fn claim(&mut self, wanted: &str) -> String {
        if self.take(wanted) {
            wanted.into()
        } else {
            self.numbered(&format!("{}_", wanted.trim_end_matches('_')))
        }
    }
}
