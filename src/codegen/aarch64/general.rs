//! The instructions on general registers, and those that reach memory.

use super::assembly::Assembly;
use super::opcodes::{Condition, V};

/// A general register of 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct X(pub u8);

impl X {
    /// Finding an address may overwrite this one.
    pub const SCRATCH: Self = Self(16);
    pub const SPARE: Self = Self(17);
    /// The first of ten that the caller wants back.
    pub const FIRST_KEPT: Self = Self(19);
    pub const FRAME_POINTER: Self = Self(29);
    pub const LINK: Self = Self(30);
    /// One number means this in an address and beside an immediate, and zero elsewhere.
    pub const STACK: Self = Self(31);
    pub const ZERO: Self = Self(31);
}

/// What a load or a store moves.
#[derive(Clone, Copy)]
pub(super) enum Data {
    General(X),
    /// Its low 32 bits.
    Word(X),
    /// Its low 4, 8 or 16 bytes.
    Vector(V, usize),
}

#[derive(Clone, Copy)]
pub(super) enum Address {
    /// So many bytes on: a multiple of the size of the data.
    Offset(X, usize),
    /// The sum of two registers.
    Sum(X, X),
    /// A register, plus another times the size of the data.
    Entry(X, X),
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Store = 0,
    Load = 1 << 22,
}

/// What an immediate of 12 bits holds.
const IMMEDIATES: usize = 1 << 12;

fn fields(X(result): X, X(first): X, X(second): X) -> u32 {
    u32::from(result) | u32::from(first) << 5 | u32::from(second) << 16
}

impl Data {
    /// The word of a store, its bytes, and the register's number.
    fn parts(self) -> (u32, usize, X) {
        match self {
            Self::General(register) => (0xf900_0000, 8, register),
            Self::Word(register) => (0xb900_0000, 4, register),
            Self::Vector(V(number), 4) => (0xbd00_0000, 4, X(number)),
            Self::Vector(V(number), 8) => (0xfd00_0000, 8, X(number)),
            Self::Vector(V(number), _) => (0x3d80_0000, 16, X(number)),
        }
    }
}

impl Assembly {
    pub(super) fn add(&mut self, to: X, from: X, amount: usize) {
        self.with_immediate(0x9100_0000, to, from, amount);
    }

    pub(super) fn subtract(&mut self, to: X, from: X, amount: usize) {
        self.with_immediate(0xd100_0000, to, from, amount);
    }

    pub(super) fn assign(&mut self, to: X, from: X) {
        self.add(to, from, 0);
    }

    /// As many instructions as the amount takes, which may be none.
    fn with_immediate(&mut self, word: u32, to: X, mut from: X, mut amount: usize) {
        while amount > 0 || from != to {
            let shift = if amount >= IMMEDIATES { 12 } else { 0 };
            let part = (amount >> shift).min(IMMEDIATES - 1);
            self.push(word | (shift / 12) << 22 | (part as u32) << 10 | fields(to, from, X(0)));
            (from, amount) = (to, amount - (part << shift));
        }
    }

    /// `to = first + (second << shift)`.
    pub(super) fn add_shifted(&mut self, to: X, first: X, second: X, shift: u32) {
        self.push(0x8b00_0000 | shift << 10 | fields(to, first, second));
    }

    pub(super) fn compare(&mut self, first: X, second: X) {
        self.push(0xeb00_0000 | fields(X::ZERO, first, second));
    }

    /// Sets the flags to "equal" if every bit of `register` is set.
    pub(super) fn compare_with_all_bits(&mut self, register: X) {
        self.push(0xb100_0400 | fields(X::ZERO, register, X(0)));
    }

    pub(super) fn choose(&mut self, to: X, condition: Condition, yes: X, no: X) {
        self.push(0x9a80_0000 | (condition as u32) << 12 | fields(to, yes, no));
    }

    /// Takes these bits of `from`, and moves them to the bottom.
    pub(super) fn extract(&mut self, to: X, from: X, bits: std::ops::Range<u8>) {
        self.push(0xd340_0000 | u32::from(bits.end - 1) << 10 | fields(to, from, X(bits.start)));
    }

    pub(super) fn load_number(&mut self, to: X, number: u64) {
        let place = Address::Offset(self.ports.pool, self.constant(number.into(), 8));
        self.access(Direction::Load, Data::General(to), place);
    }

    pub(super) fn call(&mut self, function: *const ()) {
        self.load_number(X::SCRATCH, function.expose_provenance() as u64);
        self.push(0xd63f_0000 | fields(X(0), X::SCRATCH, X(0)));
    }

    pub(super) fn tail_call(&mut self, function: *const ()) {
        self.load_number(X::SCRATCH, function.expose_provenance() as u64);
        self.push(0xd61f_0000 | fields(X(0), X::SCRATCH, X(0)));
    }

    pub(super) fn leave(&mut self) {
        self.push(0xd65f_0000 | fields(X(0), X::LINK, X(0)));
    }

    /// Gives 0 for round-to-nearest.
    pub(super) fn read_rounding_mode(&mut self, to: X) {
        self.push(0xd53b_4400 | u32::from(to.0));
        self.extract(to, to, 22..24);
    }

    /// The low 4 or 8 bytes of a vector register.
    pub(super) fn read_bits(&mut self, to: X, V(from): V, bytes: usize) {
        self.push(if bytes == 4 { 0x1e26_0000 } else { 0x9e66_0000 } | fields(to, X(from), X(0)));
    }

    /// The signed 32 bits that start so many bytes into a vector register.
    pub(super) fn read_word(&mut self, to: X, V(from): V, start: usize) {
        self.push(0x4e00_2c00 | fields(to, X(from), X(start as u8 * 2 + 4)));
    }

    pub(super) fn clear(&mut self, V(register): V) {
        self.push(0x6f00_e400 | u32::from(register));
    }

    pub(super) fn access(&mut self, direction: Direction, data: Data, address: Address) {
        const IMMEDIATE_FORM: u32 = 1 << 24;
        const REGISTER_FORM: u32 = 0x20_6800;
        const SCALED: u32 = 1 << 12;
        let (store, bytes, register) = data.parts();
        let word = store | direction as u32;
        let by_register = word ^ IMMEDIATE_FORM | REGISTER_FORM;
        match address {
            Address::Offset(base, offset) => {
                debug_assert!(offset.is_multiple_of(bytes));
                let near = offset % (IMMEDIATES * bytes);
                let base = self.sum(base, offset - near);
                self.push(word | ((near / bytes) as u32) << 10 | fields(register, base, X(0)));
            }
            Address::Sum(base, index) => self.push(by_register | fields(register, base, index)),
            Address::Entry(base, index) => {
                self.push(by_register | SCALED | fields(register, base, index))
            }
        }
    }

    /// A register that holds `base + offset`.
    fn sum(&mut self, base: X, offset: usize) -> X {
        let sum = if offset == 0 { base } else { X::SCRATCH };
        self.add(sum, base, offset);
        sum
    }

    /// Fills each lane with the number of so many bytes at `base + offset`.
    pub(super) fn load_all_lanes(&mut self, V(to): V, bytes: usize, base: X, offset: usize) {
        let address = self.sum(base, offset);
        self.push(0x4d40_c800 | u32::from(bytes == 8) << 10 | fields(X(to), address, X(0)));
    }

    /// Fills one lane of so many bytes, and keeps the others.
    pub(super) fn load_lane(&mut self, V(to): V, bytes: usize, lane: usize, address: X) {
        let start = (lane * bytes) as u32;
        let place = (start >> 3) << 30 | (start >> 2 & 1) << 12 | u32::from(bytes == 8) << 10;
        self.push(0x0d40_8000 | place | fields(X(to), address, X(0)));
    }

    /// Two registers of one kind, at `base + offset`, which is less than 64 of them away.
    pub(super) fn access_pair(&mut self, way: Direction, pair: [Data; 2], base: X, offset: usize) {
        let [(_, bytes, first), (.., second)] = pair.map(Data::parts);
        let store = match pair[0] {
            Data::Vector(_, 8) => 0x6d00_0000,
            Data::Vector(..) => 0xad00_0000,
            _ => 0xa900_0000,
        };
        debug_assert!(offset / bytes < 64);
        let places = ((offset / bytes) as u32) << 15 | u32::from(second.0) << 10;
        self.push(store | way as u32 | places | fields(first, base, X(0)));
    }

    /// Stores the frame pointer and the link register after lowering the stack by so many bytes,
    /// or loads them before raising it.
    pub(super) fn access_frame_record(&mut self, direction: Direction, bytes: usize) {
        let (store, offset) = match direction {
            Direction::Store => (0xa980_0000, (bytes as u32 / 8).wrapping_neg() & 0x7f),
            Direction::Load => (0xa880_0000, bytes as u32 / 8),
        };
        let pair = fields(X::FRAME_POINTER, X::STACK, X(0)) | u32::from(X::LINK.0) << 10;
        self.push(store | direction as u32 | offset << 15 | pair);
    }
}
