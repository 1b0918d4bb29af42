//! The kinds of fact that an entry of the table states. The layers that use one match it in full.

use std::ops::RangeInclusive;

use crate::math::Kernel;

/// How a function grows and where it is rough, which decides its derivatives at singular points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Growth {
    Power(f64),
    /// The root of this degree.
    Root(u8),
    /// The root of the sum of its arguments' squares.
    Length,
    Magnitude,
    /// `f(-x)` is `1/f(x)`.
    Exponential,
    /// As fast as an exponential. It names its reciprocal, if that is built in.
    Hyperbolic(Option<&'static str>),
    /// Smooth and bounded.
    Bounded,
    /// The same, and even. For a formula, which states no [`Parity`].
    Peaked,
    /// Bounded, with a slope that falls faster than any power.
    Saturating,
    /// Bounded, and `f(x) + f(1/x)` is constant.
    Arctangent,
    /// The angle of a point.
    Angle,
    Logarithmic,
    /// Smooth between its poles.
    Smooth,
    /// Its slope is infinite where `abs(x)` is 1. With `true`, it is bounded.
    SteepAtOne(bool),
    ProductSum,
    Linear,
    /// One of its arguments.
    Choice,
    /// It may jump or be infinite anywhere.
    Unknown,
}

/// What is known of a kernel. A formula or a primitive has the facts of its operations.
#[derive(Debug)]
pub(crate) struct KernelFacts {
    pub kernel: Kernel,
    /// The bound on its error in double. In float it is at most this, or 2.
    pub ulp: f64,
    /// The bounds of its first argument, beyond which it is not real.
    pub domain: RangeInclusive<f64>,
    /// Bounds that no computed value passes.
    pub values: RangeInclusive<f64>,
    pub poles: Poles,
    pub parity: Parity,
    pub interval: Enclosure,
    pub complex: ComplexForm,
}

impl KernelFacts {
    /// The size of argument below which it is not real, though that lies within its `domain`.
    pub fn gap(&self) -> f64 {
        if let Enclosure::TwoSided(gap) = self.interval { gap } else { 0.0 }
    }
}

/// Where the last argument makes a kernel infinite, and not just too large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Poles {
    NoPole,
    AtZero,
    /// At an end of its domain. It never overflows.
    AtEnds,
    /// At 0 and the negative whole numbers.
    AtWholes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Parity {
    Even,
    NotEven,
}

/// The rule for a kernel's range over an interval. Angles are in half turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Enclosure {
    /// No rule: any of its `values`. It must have a value all over its `domain`.
    Anywhere,
    /// Monotone on each side of a pole at 0, and in `abs(x)` if it is even.
    Monotone(Exact),
    /// Monotone on each side of 0, from this size on. It is not real in between.
    TwoSided(f64),
    /// A wave with a peak at this angle.
    Sine(f64),
    /// Monotone between poles, one of which is at this angle.
    Tangent(f64),
    /// The reciprocal of a wave, with a pole at this angle.
    Secant(f64),
    /// `Jn` or `Yn`, and the order unless that is an argument.
    Bessel(Kernel, Option<f64>),
    // Each of these has a rule of its own.
    Quadrants,
    Hypotenuse,
    SoftMaximum,
    RealPower,
    Remainder,
    FlooredRemainder,
    Factorial,
    GammaDerivative,
    Bitwise,
    SignTransfer,
}

/// Where a kernel gives the true value, so that its range needs no widening.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Exact {
    Nowhere,
    Everywhere,
    At(f64),
    /// At this argument, and no engine crosses that value nearby.
    Anchor(f64),
    /// Anchored at 0, and exact where the value is a whole power of this base.
    Powers(f64),
    /// Anchored at 1, and exact at the whole powers of this base.
    Logs(f64),
    /// Anchored at 0, and exact at cubes.
    Cubes,
}

/// A kernel at `z = x + iy`. A text gives the real and the imaginary part. The values that it is
/// over are `x + iy`, `u + iv` and `p + iq`, in that order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ComplexForm {
    /// It has none here, and is refused.
    Missing,
    /// It can have none: a complex argument is a type mismatch.
    RealOnly,
    Parts(&'static str),
    /// The same for an exponential, which does not see the sign of a zero `x`.
    Polar(&'static str),
    /// A text over `log(z)`.
    OfLog(&'static str),
    /// A text over `z` and `log(1 + z)`.
    OfLog1p(&'static str),
    /// A text over `z`, the root of `1 - z` (with `true`, of `z - 1`) and that of `1 + z`.
    OfRoots(&'static str, bool),
    /// That kernel at `iz`, over `i` unless this one is even.
    Turned(Kernel),
    Reciprocal(Kernel),
    /// That kernel at `1/z`.
    OfReciprocal(Kernel),
    /// `1/(1 + exp(-z))`.
    Logistic,
    /// `exp(w*log(z))`.
    ByLogarithm,
}
