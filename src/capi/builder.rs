//! Programs from several texts, or from none.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::boundary::{ErrorOut, guard, needed, optional_text, produce, slice, text};
use super::error::{hx_error, hx_status};
use super::options::{hx_options, options_of};
use super::program::hx_program;
use crate::Program;
use crate::api::symbolic::Assembler;
use crate::base::error::Result;

/// Makes programs without text. Threads that share one take turns.
pub struct hx_builder(Arc<Mutex<Assembler>>);

impl hx_builder {
    fn lock(&self) -> MutexGuard<'_, Assembler> {
        // A call that panicked has at worst left nodes that nothing uses.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A value in a builder, valid while that lives; it needs no freeing. It is 0 on failure.
pub type hx_expr = u64;

fn build(
    builder: Option<&hx_builder>,
    expr: Option<&mut MaybeUninit<hx_expr>>,
    error: ErrorOut,
    make: impl FnOnce(&mut Assembler) -> Result<hx_expr>,
) -> hx_status {
    guard(error, || {
        let expr = needed(expr, "the pointer to the result")?.write(0);
        *expr = make(&mut needed(builder, "builder")?.lock())?;
        Ok(())
    })
}

/// Compiles several texts into one program that shares their work, with an output for each. Each
/// keeps its definitions to itself. An error says which text it is in, counting from 1, and has its
/// place in that text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_compile_each(
    sources: *const *const c_char,
    source_count: usize,
    signature: *const c_char,
    options: Option<&hx_options>,
    program: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes strings or NULL, and an array of the count that it gives.
    produce(program, error, || unsafe {
        let sources = slice(sources, source_count, "sources")?.iter();
        let sources: Vec<_> = sources.map(|&it| text(it, "a source")).collect::<Result<_>>()?;
        let signature = optional_text(signature, "signature")?;
        Program::compile_each(&sources, signature, &options_of(options)).map(hx_program::new)
    })
}

/// The signature is that of `hx_compile`; its names for outputs label them in order. If it is NULL,
/// each name that is used becomes an input, and they are sorted. `options` may be NULL too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_builder_new(
    signature: *const c_char,
    options: Option<&hx_options>,
    builder: Option<&mut MaybeUninit<Option<Box<hx_builder>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(builder, error, || {
        // SAFETY: C passes a string or NULL.
        let signature = unsafe { optional_text(signature, "signature") }?;
        let assembler = Assembler::new(signature, &options_of(options))?;
        Ok(Box::new(hx_builder(Arc::new(Mutex::new(assembler)))))
    })
}

/// A constant.
#[unsafe(no_mangle)]
pub extern "C" fn hx_builder_number(
    builder: Option<&hx_builder>,
    value: f64,
    expr: Option<&mut MaybeUninit<hx_expr>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    build(builder, expr, error, |builder| builder.number(value))
}

/// An input or parameter, such as "x" or "u[2]".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_builder_variable(
    builder: Option<&hx_builder>,
    name: *const c_char,
    expr: Option<&mut MaybeUninit<hx_expr>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    build(builder, expr, error, |builder| builder.variable(unsafe { text(name, "name") }?))
}

/// The one output of a text over the builder's variables.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_builder_parse(
    builder: Option<&hx_builder>,
    source: *const c_char,
    expr: Option<&mut MaybeUninit<hx_expr>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    build(builder, expr, error, |builder| builder.parse(unsafe { text(source, "source") }?))
}

/// Calls a function by its name, such as "sin", "if" or "diff", or applies an operator by its sign,
/// such as "^" or "<=". "+", "*", "and" and "or" take any number of operands, from the left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_builder_apply(
    builder: Option<&hx_builder>,
    name: *const c_char,
    operands: *const hx_expr,
    operand_count: usize,
    expr: *mut MaybeUninit<hx_expr>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes an array of that count. It is copied, since `expr` may point into it.
    let operands = unsafe { slice(operands, operand_count, "operands") }.map(<[_]>::to_vec);
    // SAFETY: C passes NULL or a place for the result, and the operands are no longer borrowed.
    let expr = unsafe { expr.as_mut() };
    // SAFETY: C passes a string or NULL.
    build(builder, expr, error, |builder| builder.apply(unsafe { text(name, "name") }?, &operands?))
}

/// The program with these outputs. The builder can go on to make others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_builder_program(
    builder: Option<&hx_builder>,
    outputs: *const hx_expr,
    output_count: usize,
    program: Option<&mut MaybeUninit<Option<Box<hx_program>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(program, error, || {
        // SAFETY: C passes an array of the count that it gives.
        let outputs = unsafe { slice(outputs, output_count, "outputs") }?;
        needed(builder, "builder")?.lock().program(outputs).map(hx_program::new)
    })
}

/// Another handle to the same builder, and no copy: what is added through one is in both.
#[unsafe(no_mangle)]
pub extern "C" fn hx_builder_clone(
    builder: Option<&hx_builder>,
    copy: Option<&mut MaybeUninit<Option<Box<hx_builder>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(copy, error, || Ok(Box::new(hx_builder(needed(builder, "builder")?.0.clone()))))
}

/// Frees the handle.
#[unsafe(no_mangle)]
pub extern "C" fn hx_builder_free(builder: Option<Box<hx_builder>>) {
    drop(builder);
}
