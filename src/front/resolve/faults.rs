//! The errors that depend on which statements are waiting: cycles, and the calls behind a fault.

use super::expand::{Expander, StatementFrame};
use super::spelling::listed;
use crate::base::error::{Error, Status, shorten};

/// How many of the innermost calls an error shows, besides the outermost.
const SHOWN_CALLS: usize = 3;

impl StatementFrame<'_> {
    fn name(&self) -> String {
        shorten(self.unit.statement(self.statement).first_token.of(&self.unit.scope.text)).into()
    }
}

impl Expander<'_> {
    /// Adds the calls that led to `error`. For a fault in a module, the host gets the place in
    /// the formula, since that is the text it has.
    #[cold]
    pub fn trace(&self, mut error: Error) -> Error {
        let is_call = |frame: &&StatementFrame| {
            frame.unit.offset != 0 || frame.unit.statement(frame.statement).params.is_some()
        };
        let frames = self.waiting.iter().chain([&self.frame]).rev().take(self.waiting.len());
        let calls: Vec<_> = frames.take_while(is_call).collect();
        let note = |frame: &StatementFrame| {
            let message = format!("from this use of '{}'", frame.name());
            self.emit.sources().locate(Error::new(Status::Syntax, message), frame.cause)
        };
        for (depth, frame) in calls.iter().enumerate() {
            if depth < SHOWN_CALLS || depth + 1 == calls.len() {
                error = error.with_note(&note(frame));
            }
        }
        match calls.iter().take_while(|frame| frame.unit.offset != 0).last() {
            Some(entry) => error.with_place(note(entry).place()),
            None => error,
        }
    }

    /// The error for a use of the unfinished statement `start` of the text at hand.
    #[cold]
    pub fn cycle(&self, start: u32) -> Error {
        let unit = self.frame.unit;
        let (text, statement) = (&unit.scope.text, unit.statement(start));
        let name = shorten(statement.first_token.of(text));
        let frames = self.waiting.iter().chain([&self.frame]);
        let is_start =
            |it: &&StatementFrame| (it.unit.offset, it.statement) == (unit.offset, start);
        let through = frames.skip_while(|frame| !is_start(frame)).skip(1);
        let through = listed(through.map(StatementFrame::name), " -> ");
        let here = unit.scope.script.steps[self.frame.next_step as usize - 1].span;
        let hint = match &*through {
            "" if here.line(text) > statement.first_token.line(text) => {
                "a line that starts with '+' or '-' continues the one before, unless ';' ends that"
                    .into()
            }
            "" if statement.params.is_some() => {
                "there is no recursion: write a loop, as in prod([k for k in range(1, 6)])".into()
            }
            "" => "a name has one value: give the new value a new name".into(),
            _ => format!("the cycle is {name} -> {through} -> {name}"),
        };
        self.emit.refuse(Status::Syntax, format!("'{name}' is defined in terms of itself"), &hint)
    }
}
