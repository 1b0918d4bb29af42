//! States, which compute only what a change of value calls for.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::boundary::{answer, guard, needed, produce, text};
use super::error::{hx_error, hx_status};
use super::program::{hx_program, program_of};
use crate::State;

/// Values for a program's inputs and parameters, and what has been computed from them. That stays
/// until a value that it depends on changes. One thread at a time may use it.
pub struct hx_state(State);

/// A state in which only the parameters with a default have a value.
#[unsafe(no_mangle)]
pub extern "C" fn hx_state_new(
    program: Option<&hx_program>,
    state: Option<&mut MaybeUninit<Option<Box<hx_state>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(state, error, || Ok(Box::new(hx_state(State::new(program_of(program)?)?))))
}

/// A copy with values of its own, for another thread. It shares the code.
#[unsafe(no_mangle)]
pub extern "C" fn hx_state_clone(
    state: Option<&hx_state>,
    copy: Option<&mut MaybeUninit<Option<Box<hx_state>>>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    produce(copy, error, || Ok(Box::new(hx_state(needed(state, "state")?.0.clone()))))
}

/// Sets an input or a parameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_state_set(
    state: Option<&mut hx_state>,
    name: *const c_char,
    value: f64,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    guard(error, || needed(state, "state")?.0.set(unsafe { text(name, "name") }?, value))
}

/// Finds the position of a name, for `hx_state_set_at`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_state_find(
    state: Option<&hx_state>,
    name: *const c_char,
    index: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    let name = || unsafe { text(name, "name") };
    answer((index, "index"), error, || needed(state, "state")?.0.position(name()?))
}

/// `hx_state_set` by position among the inputs and then the parameters.
#[unsafe(no_mangle)]
pub extern "C" fn hx_state_set_at(
    state: Option<&mut hx_state>,
    index: usize,
    value: f64,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    guard(error, || needed(state, "state")?.0.set_at(index, value))
}

/// The value of an output. It computes only what that needs and does not have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hx_state_get(
    state: Option<&mut hx_state>,
    name: *const c_char,
    value: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    // SAFETY: C passes a string or NULL.
    let name = || unsafe { text(name, "name") };
    answer((value, "value"), error, || needed(state, "state")?.0.get(name()?))
}

/// `hx_state_get` by position.
#[unsafe(no_mangle)]
pub extern "C" fn hx_state_get_at(
    state: Option<&mut hx_state>,
    index: usize,
    value: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<Option<Box<hx_error>>>>,
) -> hx_status {
    answer((value, "value"), error, || needed(state, "state")?.0.get_at(index))
}

/// Frees a state.
#[unsafe(no_mangle)]
pub extern "C" fn hx_state_free(state: Option<Box<hx_state>>) {
    drop(state);
}
