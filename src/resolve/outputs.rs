//! Which statements are the program's outputs.

use super::scope::{Binding, Scope, given_twice, undefined_variable};
use super::spelling::{closest, suggest};
use crate::error::{Error, Result, Span, Status, shorten};
use crate::program::{NodeId, Output};
use crate::syntax::{Name, Outputs, Signature, Statement};

/// Picks the outputs among `values`, which holds the value of each statement.
pub(super) fn select(
    scope: &Scope,
    signature: &Signature,
    values: &[NodeId],
) -> Result<Vec<Output>> {
    let statements = &scope.script.statements;
    if statements.is_empty() {
        let error = Error::new(Status::Syntax, "the formula is empty, so it has no output");
        let hint =
            "write an expression, such as 2*x + 1; a comment runs from '#' to the line's end";
        return Err(error.at(Span::default(), scope.source).with_hint(hint));
    }
    let output = |index: usize| Output {
        name: statements[index].target.map_or("", |name| scope.names.spelling(name.symbol)).into(),
        node: values[index],
    };
    if let Outputs::Named(names) = &signature.outputs {
        let mut taken = vec![false; statements.len()];
        let pick = |&name: &Name| match scope.binding(name.symbol) {
            Binding::Definition(index) => match std::mem::replace(&mut taken[index as usize], true)
            {
                true => Err(given_twice(name, signature)),
                false => Ok(output(index as usize)),
            },
            _ => Err(undefined_output(scope, name, signature)),
        };
        return names.iter().map(pick).collect();
    }
    let has_bare = statements.iter().any(|statement| statement.target.is_none());
    let is_output = |statement: &Statement| {
        statement.target.is_none_or(|name| !has_bare && !scope.is_used(name.symbol))
    };
    let chosen = || (0..statements.len()).filter(|&index| is_output(&statements[index]));
    let outputs: Vec<_> = chosen().map(output).collect();
    match signature.outputs {
        Outputs::Count(expected) if expected != outputs.len() => {
            let culprit = chosen().nth(expected).unwrap_or(statements.len() - 1);
            let error = wrong_count(expected, outputs.len(), has_bare);
            Err(error.at(statements[culprit].first_token, scope.source))
        }
        _ => Ok(outputs),
    }
}

#[cold]
fn wrong_count(expected: usize, got: usize, has_bare: bool) -> Error {
    let hint = if has_bare {
        "each bare expression is an output, and ';' or a line break ends one"
    } else {
        "with no bare expression, each definition that nothing uses is an output"
    };
    let message = format!("wrong arity for the outputs: expected {expected}, got {got}");
    Error::new(Status::WrongArity, message).with_hint(hint)
}

#[cold]
fn undefined_output(scope: &Scope, name: Name, signature: &Signature) -> Error {
    let spelling = scope.names.spelling(name.symbol);
    let definitions = scope.bound(|binding| matches!(binding, Binding::Definition(_)));
    let hint = if scope.binding(name.symbol) != Binding::Unbound {
        "an output names a definition, not an input or parameter: give it a name of its own".into()
    } else if let Some(meant) = closest(spelling, definitions) {
        format!("an output names a definition; {}", suggest(spelling, meant))
    } else {
        format!("an output names a definition: write {} = ... in the formula", shorten(spelling))
    };
    undefined_variable(spelling).at(name.span, signature.text).in_signature().with_hint(hint)
}
