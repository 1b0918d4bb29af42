//! Where a function finds its constants, frame, inputs, parameters and outputs.

use std::ops::Range;

use super::assembly::Assembly;
use super::general::{Address, Data, Direction, X};
use super::opcodes::V;
use crate::codegen::backend::Counter;
use crate::codegen::columns::{ColumnEntry, Columns};
use crate::codegen::ir::{Port, Shape};

/// An address is the sum of just two registers, so each later copy of an unrolled loop has its
/// offset in one of these, from `x8` on.
const COPY_REGISTERS: usize = 6;
pub(super) const FIRST_TEMPORARY: X = X(8);

#[derive(Default)]
pub(super) struct Ports {
    pub pool: X,
    pub frame: X,
    pub params: X,
    /// For a point, its numbers; for a batch, the tables of columns.
    pub inputs: X,
    /// `None` for the return value.
    pub outputs: Option<X>,
    pub columns: Columns<X>,
    /// Whether the host's floating-point mode is in force.
    pub is_in_hosts_mode: bool,
    /// The rounding mode, if that may not be to nearest.
    pub rounding: Option<X>,
    /// The copy whose offset each of those registers is known to hold, and whether that is late.
    pub copies: [Option<(u32, bool)>; COPY_REGISTERS],
    /// The last store of one vector, and which items of the section it took.
    pub last_store: Option<(Port, V, Range<usize>)>,
}

pub(super) fn entry((table, index): ColumnEntry<X>) -> Address {
    Address::Offset(table, 8 * index as usize)
}

pub(super) fn counter(counter: Counter) -> X {
    match counter {
        Counter::End => X(0),
        Counter::Offset => X(5),
        Counter::Late => X(6),
    }
}

impl Assembly {
    pub(super) fn in_frame(&self, offset: usize) -> Address {
        Address::Offset(self.ports.frame, offset)
    }

    /// Finding an input or output may take instructions, and both scratch registers.
    pub(super) fn port(&mut self, table: X, port: Port, shape: Shape) -> Address {
        if self.ports.columns.is_empty() {
            return Address::Offset(table, port.index as usize * shape.precision.size());
        }
        let (base, first) = self.first_copy(table, port);
        let Some(later) = (port.copy as usize).checked_sub(1) else {
            return Address::Sum(base, first);
        };
        let (place, copy) = (later % COPY_REGISTERS, (port.copy, port.is_late));
        let offset = X(FIRST_TEMPORARY.0 + place as u8);
        if self.ports.copies[place].replace(copy) != Some(copy) {
            self.add(offset, first, port.copy as usize * shape.bytes());
        }
        Address::Sum(base, offset)
    }

    /// The two registers whose sum is the address of a column's first vector in this iteration.
    fn first_copy(&mut self, table: X, port: Port) -> (X, X) {
        let base = self.ports.columns.register_of((table, port.index)).unwrap_or_else(|| {
            self.access(Direction::Load, Data::General(X::SPARE), entry((table, port.index)));
            X::SPARE
        });
        (base, counter(if port.is_late { Counter::Late } else { Counter::Offset }))
    }

    /// Two neighbouring vectors that are stored one after the other take one instruction.
    pub(super) fn store_output(&mut self, table: X, port: Port, from: V, shape: Shape) {
        let (start, data) = (self.item_count(), |vector| Data::Vector(vector, shape.bytes()));
        if let Some((last, before, items)) = self.ports.last_store.take()
            && (Port { copy: last.copy + 1, ..last }, items.end) == (port, start)
        {
            self.take_back(items.start);
            let (base, first) = self.first_copy(table, port);
            self.add_shifted(X::SPARE, base, first, 0);
            let offset = last.copy as usize * shape.bytes();
            return self.access_pair(Direction::Store, [before, from].map(data), X::SPARE, offset);
        }
        let place = self.port(table, port, shape);
        self.access(Direction::Store, data(from), place);
        self.ports.last_store = Some((port, from, start..self.item_count()));
    }

    /// For where the counters change, or other code may come in.
    pub(super) fn forget_copies(&mut self) {
        self.ports.copies.fill(None);
    }
}
