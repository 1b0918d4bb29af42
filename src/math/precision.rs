//! The two formats of a number, as data.

/// The floating-point format that a program is computed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// IEEE binary32.
    Float,
    /// IEEE binary64.
    Double,
}

impl Precision {
    /// The size of a number in bytes.
    pub(crate) fn size(self) -> usize {
        if self == Self::Float { 4 } else { 8 }
    }

    /// The bits of `number`, rounded to this precision.
    pub(crate) fn encode(self, number: f64) -> u64 {
        if self == Self::Float { (number as f32).to_bits().into() } else { number.to_bits() }
    }

    pub(crate) fn decode(self, bits: u64) -> f64 {
        if self == Self::Float { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }

    /// A number with every bit set: a true mask, and a NaN.
    pub(crate) fn all_bits(self) -> u64 {
        u64::MAX >> (64 - 8 * self.size())
    }
}
