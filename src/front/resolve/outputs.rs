//! Which statements are the program's outputs.

use super::emit::{Datum, Emitter};
use super::expand::Expander;
use super::scope::{Binding, NameScope, given_twice, name_work, scalar_names};
use super::shapes::describe;
use super::spelling::{closest, suggest};
use super::undefined::undefined_variable;
use crate::base::error::{Error, Result, Span, Status, shorten};
use crate::front::syntax::NamedOutput::{Array, Number};
use crate::front::syntax::{Name, Outputs, Signature};
use crate::graph::Output;

/// The work of an array's element as an output, in steps.
const OUTPUT_WORK: usize = 6;

/// Picks the outputs, once every statement is expanded.
pub(super) fn select(
    scope: &NameScope,
    signature: &Signature,
    expander: &mut Expander,
) -> Result<Vec<Output>> {
    let (statements, Expander { emit, progress, .. }) = (&scope.script.statements, expander);
    let has_bare = statements.iter().any(|statement| statement.target.is_none());
    let is_unused = |name: Name| !scope.is_used(name.symbol);
    let mut outputs = Vec::new();
    // Each statement's value and requirement are taken from `progress` when it becomes an output.
    if let Outputs::Named(names) = &signature.outputs {
        for declared in names {
            let name = declared.name();
            let Binding::Definition(index) = scope.binding(name.symbol) else {
                return Err(undefined_output(scope, name, signature));
            };
            let value = std::mem::take(&mut progress[index as usize]).value;
            let value = value.ok_or_else(|| given_twice(name, signature))?;
            emit.span = statements[index as usize].first_token;
            let spelling = name.span.of(signature.text);
            match (declared, value) {
                (Array(_, shape), _) => emit.expect_shape(value, shape)?,
                // The host of a raw kernel has room for one number.
                (Number(_), Datum::Array(array) | Datum::Nested(array, _)) if array.len != 1 => {
                    return Err(not_one_number(spelling, &emit.shape(value)?, emit));
                }
                _ => {}
            }
            append(&mut outputs, spelling, value, emit)?;
        }
    } else {
        let mut culprit = None;
        for (statement, progress) in statements.iter().zip(&mut *progress) {
            if statement.target.is_none_or(|name| !has_bare && is_unused(name))
                && let Some(value) = std::mem::take(progress).value
            {
                emit.span = statement.first_token;
                let name = statement.target.map_or("", |name| name.span.of(&scope.text));
                append(&mut outputs, name, value, emit)?;
                if matches!(signature.outputs, Outputs::Count(count) if outputs.len() > count) {
                    culprit.get_or_insert(statement);
                }
            }
        }
        if let (Outputs::Count(expected), Some(culprit)) =
            (&signature.outputs, culprit.or(statements.last()))
            && *expected != outputs.len()
            && !outputs.is_empty()
        {
            let error = wrong_count(*expected, outputs.len(), has_bare);
            return Err(error.at(culprit.first_token, &scope.text));
        }
    }
    for (statement, progress) in statements.iter().zip(&*progress) {
        if let Some(name) = statement.variable().filter(|&it| progress.requires && is_unused(it)) {
            return Err(idle_requirement(scope, name));
        }
    }
    if outputs.is_empty() { Err(no_output(scope)) } else { Ok(outputs) }
}

fn append(outputs: &mut Vec<Output>, name: &str, value: Datum, emit: &mut Emitter) -> Result<()> {
    let Some(array) = value.elements() else {
        outputs.push(Output { name: name.into(), node: emit.scalar(value)? });
        return Ok(());
    };
    emit.spend(name_work(name, array.len as usize).saturating_mul(OUTPUT_WORK))?;
    let shape = emit.shape(value)?;
    let names = scalar_names(name, &shape);
    outputs.extend(names.zip(emit.elements(array)?).map(|(name, node)| Output { name, node }));
    Ok(())
}

#[cold]
fn not_one_number(name: &str, shape: &[usize], emit: &Emitter) -> Error {
    let lengths = String::from_iter(shape.iter().map(|length| format!("[{length}]")));
    let name = shorten(name);
    let hint = format!(
        "a bare name after '->' in the signature is one number: write {name}{lengths} there, \
         or {name}[] for any length"
    );
    emit.wrong_type(&format!("number for '{name}'"), &describe(shape), &hint)
}

#[cold]
fn no_output(scope: &NameScope) -> Error {
    let last = scope.script.statements.last();
    let (message, hint) = match last {
        None => (
            "the formula is empty, so it has no output",
            "write an expression, such as 2*x + 1; a comment runs from '#' to the line's end",
        ),
        Some(statement) if statement.params.is_some() => (
            "the formula has no output",
            "a function is no output: add a call of it, as in f(t) = t^2; f(x)",
        ),
        Some(_) => ("the formula has no output", "an empty array gives none"),
    };
    let span = last.map_or(Span::default(), |statement| statement.first_token);
    Error::new(Status::Syntax, message).at(span, &scope.text).with_hint(hint)
}

#[cold]
fn idle_requirement(scope: &NameScope, name: Name) -> Error {
    let shown = shorten(name.span.of(&scope.text));
    let message = format!("nothing uses '{shown}', so its 'require' would never be checked");
    let hint = "put require around a value that is used, as in sqrt(require(x >= 0, x, \"...\"))";
    Error::new(Status::Syntax, message).at(name.span, &scope.text).with_hint(hint)
}

#[cold]
fn wrong_count(expected: usize, got: usize, has_bare: bool) -> Error {
    let hint = if has_bare {
        "each bare expression is an output, or one for each element; ';' or a line break ends one"
    } else {
        "with no bare expression, each definition that nothing uses is an output"
    };
    let message = format!("wrong arity for the outputs: expected {expected}, got {got}");
    Error::new(Status::WrongArity, message).with_hint(hint)
}

#[cold]
fn undefined_output(scope: &NameScope, name: Name, signature: &Signature) -> Error {
    let spelling = name.span.of(signature.text);
    let hint = if scope.binding(name.symbol) != Binding::Unbound {
        "an output names a definition, not an input or parameter: give it a name of its own".into()
    } else if let Some(meant) = closest(spelling, scope.definitions()) {
        format!("an output names a definition; {}", suggest(spelling, meant))
    } else {
        format!("an output names a definition: write {} = ... in the formula", shorten(spelling))
    };
    undefined_variable(spelling).at(name.span, signature.text).in_signature().with_hint(hint)
}
