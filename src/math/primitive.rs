//! The operations that engines execute.

/// One machine operation. [`Lanes`](super::Lanes) says what most of them mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Primitive {
    MulAdd,
    Sqrt,
    Abs,
    Floor,
    Ceil,
    Trunc,
    Rint,
    /// NaN if either operand is; the first operand on a tie.
    Min,
    /// NaN if either operand is; the first operand on a tie.
    Max,
}
