//! The texts that a program was made from. Spans count bytes through all of them in turn.

use std::sync::Arc;

use crate::base::error::{Error, Span, Status};

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Source>);

#[derive(Clone, Debug)]
struct Source {
    start: u32,
    text: Arc<str>,
    /// What an error calls it, such as "module 'shapes'"; `None` for the one formula.
    label: Option<Arc<str>>,
    original: Option<Arc<Original>>,
}

/// The text that the user wrote, for one that was translated from it.
#[derive(Debug)]
pub(crate) struct Original {
    text: Arc<str>,
    /// By rising offset in the translation: what the text from there on stands for.
    places: Vec<(usize, Span)>,
}

impl Original {
    pub fn new(text: Arc<str>, places: Vec<(usize, Span)>) -> Self {
        Self { text, places }
    }

    /// Places `error` at what this offset of the translation stands for.
    fn locate(&self, error: Error, offset: usize) -> Error {
        let before = &self.places[..self.places.partition_point(|place| place.0 <= offset)];
        error.at(before.last().map_or(Span::default(), |place| place.1), &self.text)
    }

    /// Moves an error that has a place in the translation.
    pub fn relocate(&self, error: Error) -> Error {
        match error.place() {
            Some(place) => self.locate(error, place.offset),
            None => error,
        }
    }
}

impl Sources {
    pub fn single(text: Arc<str>) -> Self {
        Self(vec![Source { start: 0, text, label: None, original: None }])
    }

    /// Says what the formula was translated from, so that errors quote that.
    pub fn set_original(&mut self, original: Original) {
        self.0[0].original = Some(original.into());
    }

    /// Appends a text, and returns what to add to its own spans.
    pub fn add(&mut self, text: Arc<str>, label: Option<Arc<str>>) -> Result<u32, Error> {
        // A gap of one keeps a span at the end of a text apart from the next text.
        let start = self.0.last().map_or(0, |last| last.start as usize + last.text.len() + 1);
        if start + text.len() >= Span::NOWHERE.start as usize {
            let message = "the program's texts have more than 4 GiB in all";
            return Err(Error::new(Status::Limit, message));
        }
        self.0.push(Source { start: start as u32, text, label, original: None });
        Ok(start as u32)
    }

    /// Appends the texts of `other`, and returns what to add to its spans. `label` goes to those
    /// that have none.
    pub fn append(&mut self, other: &Self, label: Option<&str>) -> Result<u32, Error> {
        let mut offset = 0;
        for source in &other.0 {
            let label = source.label.clone().or_else(|| label.map(Arc::from));
            offset = self.add(source.text.clone(), label)? - source.start;
            self.0.last_mut().expect("it was added").original.clone_from(&source.original);
        }
        Ok(offset)
    }

    /// The formula itself; empty for a program that was not made from text.
    pub fn first(&self) -> Arc<str> {
        let Some(source) = self.0.first() else { return Arc::default() };
        source.original.as_ref().map_or(&source.text, |original| &original.text).clone()
    }

    fn find(&self, span: Span) -> Option<(&Source, Span)> {
        let source =
            self.0[..self.0.partition_point(|source| source.start <= span.start)].last()?;
        let local = Span { start: span.start - source.start, end: span.end - source.start };
        (span != Span::NOWHERE).then_some((source, local))
    }

    /// The text at `span`; empty for [`Span::NOWHERE`].
    pub fn text(&self, span: Span) -> &str {
        self.find(span).map_or("", |(source, local)| local.of(&source.text))
    }

    /// Places `error` at `span`, and says in which text that is.
    pub fn locate(&self, error: Error, span: Span) -> Error {
        let Some((source, local)) = self.find(span) else { return error };
        let error = match &source.original {
            Some(original) => original.locate(error, local.start as usize),
            None => error.at(local, &source.text),
        };
        match &source.label {
            Some(label) => error.within(label),
            None => error,
        }
    }
}
