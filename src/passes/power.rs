//! What the language makes of a power with a constant exponent.

/// The largest whole exponent that becomes multiplications.
pub(crate) const MAX_MULTIPLIED_EXPONENT: f64 = 32.0;

#[derive(Clone, Copy)]
pub(crate) enum Power {
    Root,
    /// `multiply_out` of its magnitude, and the reciprocal of that if it is negative.
    Whole(i32),
    General,
}

impl Power {
    pub fn of(exponent: Option<f64>) -> Self {
        match exponent {
            Some(0.5) => Self::Root,
            Some(whole) if whole.fract() == 0.0 && whole.abs() <= MAX_MULTIPLIED_EXPONENT => {
                Self::Whole(whole as i32)
            }
            _ => Self::General,
        }
    }
}
