//! The last points of a batch, which fill only part of a vector. They move through the frame one by
//! one, and the fallback loop takes one more iteration there.

use super::assembly::{Assembly, Branch};
use super::general::{Address, Data, Direction, X};
use super::opcodes::{Condition, V};
use super::ports::{FIRST_TEMPORARY, counter, entry};
use crate::codegen::backend::{Counter, Encoder, Label};
use crate::codegen::columns::ColumnEntry;
use crate::codegen::ir::Shape;

/// The flags are those of comparing the offset with the end. On the way in, the offset is below. This
/// sets both to 0 for one more iteration, so on the way out it is above.
pub(super) fn emit(assembly: &mut Assembly, shape: Shape, head: Label, done: Label) {
    let [offset, end] = [Counter::Offset, Counter::End].map(counter);
    let (inputs, outputs) = (assembly.ports.inputs, assembly.ports.outputs.unwrap_or_default());
    let staged = assembly.ports.columns.stage(&mut assembly.frame, shape);
    let kept = [offset, end, outputs].map(|register| (register, assembly.frame.reserve(8, 8)));
    let keep = |assembly: &mut Assembly, direction| {
        for (register, place) in kept {
            assembly.access(direction, Data::General(register), assembly.in_frame(place));
        }
    };
    let write_back = assembly.new_label();

    assembly.branch(Branch::If(Condition::Above), write_back);
    keep(assembly, Direction::Store);
    move_points(assembly, shape, Direction::Load, staged.iter().filter(|it| it.0.0 == inputs));
    for table in [inputs, outputs] {
        if let Some(copy) = assembly.ports.columns.stage_table(&mut assembly.frame, table) {
            assembly.add(table, assembly.ports.frame, copy);
        }
    }
    for &(column, vector) in &staged {
        let register = assembly.ports.columns.register_of(column);
        assembly.add(register.unwrap_or(X::SPARE), assembly.ports.frame, vector);
        if register.is_none() {
            assembly.access(Direction::Store, Data::General(X::SPARE), entry(column));
        }
    }
    [offset, end].into_iter().for_each(|it| assembly.add_shifted(it, X::ZERO, X::ZERO, 0));
    assembly.branch(Branch::Always, head);

    assembly.bind(write_back);
    keep(assembly, Direction::Load);
    move_points(assembly, shape, Direction::Store, staged.iter().filter(|it| it.0.0 == outputs));
    assembly.assign(offset, end);
    assembly.branch(Branch::Always, done);
}

/// Loads from each column to its vector in the frame, or stores the other way. The lanes past the
/// end repeat the last point, so that they take no branch or cold path of their own.
fn move_points<'a>(
    assembly: &mut Assembly,
    shape: Shape,
    direction: Direction,
    staged: impl Iterator<Item = &'a (ColumnEntry<X>, usize)>,
) {
    let (size, [offset, end]) =
        (shape.precision.size(), [Counter::Offset, Counter::End].map(counter));
    let lanes = (FIRST_TEMPORARY.0..).map(X).zip((0..shape.bytes()).step_by(size));
    assembly.subtract(X::SPARE, end, size);
    for (point, start) in lanes.clone() {
        assembly.add(point, offset, start);
        assembly.compare(point, X::SPARE);
        assembly.choose(point, Condition::Above, X::SPARE, point);
    }
    for &(column, vector) in staged {
        assembly.access(Direction::Load, Data::General(X::SPARE), entry(column));
        for (point, start) in lanes.clone() {
            let (outside, inside) =
                (Address::Sum(X::SPARE, point), assembly.in_frame(vector + start));
            let (from, to) = match direction {
                Direction::Load => (outside, inside),
                Direction::Store => (inside, outside),
            };
            assembly.access(Direction::Load, Data::Vector(V::SCRATCH, size), from);
            assembly.access(Direction::Store, Data::Vector(V::SCRATCH, size), to);
        }
    }
}
