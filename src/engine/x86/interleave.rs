//! How many vectors a turn of the main loop takes.

use super::opcodes::Shape;
use crate::lower::Tape;

pub(super) fn copies_per_turn(tape: &Tape, shape: Shape) -> u32 {
    if let Ok(text) = std::env::var("HX_U") {
        return text.parse().unwrap();
    }
    let _ = shape;
    if tape.steps.len() > 1000 { 1 } else { 4 }
}
