//! Where a batch function finds the address of each column. `R` is a general register.

use super::frame::Frame;
use super::ir::Shape;
use crate::lower::LoweredTape;

/// The register with a column's table, and its index there.
pub(super) type ColumnEntry<R> = (R, u32);

/// A function for one point has none.
#[derive(Default)]
pub(super) struct Columns<R> {
    /// The inputs in use, then the outputs.
    all: Vec<ColumnEntry<R>>,
    /// The first few, each after the register that holds its address.
    pub held: Vec<(R, ColumnEntry<R>)>,
}

impl<R: Copy + Eq> Columns<R> {
    /// `inputs` and `outputs` have the tables, and `spare` are there to hold addresses.
    pub fn new(
        tape: &LoweredTape,
        inputs: R,
        outputs: R,
        spare: impl IntoIterator<Item = R>,
    ) -> Self {
        let written = (0..tape.outputs.len() as u32).map(|index| (outputs, index));
        let all: Vec<_> = tape.inputs().map(|index| (inputs, index)).chain(written).collect();
        Self { held: spare.into_iter().zip(all.iter().copied()).collect(), all }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn register_of(&self, column: ColumnEntry<R>) -> Option<R> {
        self.held.iter().find(|held| held.1 == column).map(|held| held.0)
    }

    /// Gives each column the offset of a vector in the frame, through which its last points move.
    pub fn stage(&self, frame: &mut Frame, shape: Shape) -> Vec<(ColumnEntry<R>, usize)> {
        let start = frame.reserve(self.all.len() * shape.bytes(), shape.bytes());
        self.all.iter().copied().zip((start..).step_by(shape.bytes())).collect()
    }

    /// The offset in the frame of a table to stand for `table`, unless registers hold all its columns.
    pub fn stage_table(&self, frame: &mut Frame, table: R) -> Option<usize> {
        let unheld = self.all[self.held.len()..].iter().filter(|column| column.0 == table);
        let last = unheld.map(|column| column.1).max()?;
        Some(frame.reserve(8 * (last as usize + 1), 8))
    }
}
