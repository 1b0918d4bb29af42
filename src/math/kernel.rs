//! The list of kernels, and the ways to run one. All that follows a main path is its *cold path*.

use super::double_double::DoubleDouble;
use super::run::{self, KernelPaths};
use super::{
    Lanes, Mode, Outcome, Precision, Real, arc::*, bessel::*, bessel_orders::*, elliptic::*,
    ends::*, error_function::*, exact::*, exponential::*, gamma::*, hash::*, hyperbolic::*,
    lambert::*, logarithm::*, modified_bessel::*, polygamma, power::*, root::*, trigonometric::*,
};

/// Each line is `Name(arguments): [paths], scalar path, (value in double-double);`. The first path
/// is the main one, and each other one settles lanes that those before it leave. The scalar path
/// works in double, on any that are still left. It and the last value may be `none`.
macro_rules! kernels {
    ($($name:ident $arguments:tt: [$($path:ident),*], $scalar:tt $(:: $scalar_rest:ident)*, $precise:tt;)*) => {
        /// A math function of one or two arguments. One of one argument ignores `y`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub(crate) enum Kernel {
            $($name),*
        }

        $(
            struct $name;
            function!($name $arguments [$($path),*] [$scalar $(:: $scalar_rest)*]);
        )*

        impl Kernel {
            pub const COUNT: usize = [$(Self::$name),*].len();
            #[cfg(test)]
            pub const ALL: [Self; Self::COUNT] = [$(Self::$name),*];

            /// Calls each kernel's scalar path, which has a value for any arguments.
            #[cfg(all(unix, target_arch = "x86_64"))]
            pub fn run_every_scalar_path(x: f64, y: f64) {
                $(std::hint::black_box($name::scalar_path(x, y));)*
            }

            pub fn arity(self) -> usize {
                match self {
                    $(Self::$name => $name::ARITY),*
                }
            }

            pub fn has_scalar_path(self) -> bool {
                match self {
                    $(Self::$name => stringify!($scalar) != "none"),*
                }
            }

            pub fn path_count(self) -> usize {
                match self {
                    $(Self::$name => [$(stringify!($path)),*].map(|_: &str| ()).len()),*
                }
            }

            /// The branch-free path at `index`, if there are so many.
            pub fn path<L: Lanes>(self, index: usize, x: L, y: L, mode: Mode) -> Option<Outcome<L>> {
                match self {
                    $(Self::$name => $name::path(index, x, y, mode)),*
                }
            }

            pub fn in_double_double(self) -> Option<fn(&[DoubleDouble]) -> DoubleDouble> {
                match self {
                    $(Self::$name => precise!($name $arguments $precise)),*
                }
            }

            /// The value at one point. The caller masks floating-point traps, and rounds to nearest.
            pub fn eval<T: Real>(self, x: T, y: T) -> T {
                match self {
                    $(Self::$name => run::one::<$name, T>(x, y)),*
                }
            }

            /// The same values at many points. The slices are equally long.
            pub fn eval_slice<T: Real>(self, x: &[T], y: &[T], results: &mut [T]) {
                match self {
                    $(Self::$name => run::many::<$name, T>(x, y, results)),*
                }
            }
        }
    };
}

macro_rules! function {
    ($name:ident ($x:ident $(, $y:ident)?) $paths:tt $scalar:tt) => {
        #[allow(unused_variables)]
        impl KernelPaths for $name {
            const ARITY: usize = [stringify!($x) $(, stringify!($y))?].len();

            #[inline(always)]
            fn path<L: Lanes>(index: usize, $x: L, second: L, mode: Mode) -> Option<Outcome<L>> {
                $(let $y = second;)?
                nth!(index, $paths ($x, $($y,)? mode))
            }

            fn scalar_path($x: f64, second: f64) -> Option<f64> {
                $(let $y = second;)?
                call!($scalar($x $(, $y)?))
            }
        }
    };
}

macro_rules! nth {
    ($index:expr, [] $arguments:tt) => {
        None
    };
    ($index:expr, [$first:ident $(, $rest:ident)*] $arguments:tt) => {
        if $index == 0 { Some($first $arguments) } else { nth!($index - 1, [$($rest),*] $arguments) }
    };
}

macro_rules! precise {
    ($name:ident $arguments:tt none) => {
        None
    };
    ($name:ident ($x:ident $(, $y:ident)?) ($value:expr)) => {
        Some(|all| {
            use super::double_double::functions::*;
            let ($x, second) = (all[0], all[all.len() - 1]);
            $(let $y = second;)?
            settled(Kernel::$name, $x, second, $value)
        })
    };
}

macro_rules! call {
    ([none] $arguments:tt) => {
        None
    };
    ([($function:expr)] $arguments:tt) => {{
        let function = $function;
        Some(function $arguments)
    }};
    ([$($function:tt)*] $arguments:tt) => {
        Some($($function)* $arguments)
    };
}

kernels! {
    Sin(x): [sin, only_finite, far_sin], none, (sin_cos(x).0);
    Cos(x): [cos, only_finite, far_cos], none, (sin_cos(x).1);
    Tan(x): [tan, only_finite, far_tan], none, (tan(x));
    Sec(x): [sec, only_finite, far_sec], none, (ONE / sin_cos(x).1);
    Csc(x): [csc, pole, only_finite, far_csc], none, (ONE / sin_cos(x).0);
    Cot(x): [cot, pole, only_finite, far_cot], none, (ONE / tan(x));
    Asin(x): [asin], none, (atan2(x, sqrt((ONE - x) * (ONE + x))));
    Acos(x): [acos], none, (atan2(sqrt((ONE - x) * (ONE + x)), x));
    Atan(x): [atan], none, (atan2(x, ONE));
    Atan2(y, x): [atan2, unordered, far_atan2], none, (atan2(y, x));
    Acot(x): [acot], none, (signed(atan2(ONE, x.abs()), x));
    Asec(x): [asec], none, (atan2(leg(x.abs()), signed(ONE, x)));
    Acsc(x): [acsc], none, (signed(atan2(ONE, leg(x.abs())), x));
    Sinh(x): [sinh, unbounded, far_sinh], none, (sinh(x));
    Cosh(x): [cosh, far_cosh], none, (cosh(x));
    Tanh(x): [tanh], none, (tanh(x));
    Sech(x): [sech, far_sech], none, (ONE / cosh(x));
    Csch(x): [csch, csch_ends, far_csch], none, (ONE / sinh(x));
    Coth(x): [coth, tiny_coth], none, (ONE / tanh(x));
    Asinh(x): [asinh, unbounded, far_asinh], none, (signed(asinh(x.abs()), x));
    Acosh(x): [acosh, acosh_ends, far_asinh], none, (asinh(leg(x)));
    Atanh(x): [atanh, atanh_ends, steep_atanh], none, (atanh(x));
    Acoth(x): [acoth, acoth_ends], none, (signed(log1p(ONE * 2.0 / (x.abs() - 1.0)) * 0.5, x));
    Asech(x): [asech, asech_ends, tiny_acsch], none, (log1p(sqrt((ONE - x) * (ONE + x))) - log(x));
    Acsch(x): [acsch, acsch_ends, tiny_acsch], none, (signed(asinh(ONE / x.abs()), x));
    Exp(x): [exp], none, (exp(x));
    Exp2(x): [exp2], none, (pow(2.0.into(), x));
    Exp10(x): [exp10, exact_exp10, whole_exp10], none, (pow(10.0.into(), x));
    Expm1(x): [expm1, unbounded, far_exp], none, (expm1(x));
    Sigmoid(x): [sigmoid, far_exp], none, (ONE / (exp(-x) + 1.0));
    Exprel(x): [exprel, far_exprel], none, (exprel(x));
    Logaddexp(x, y): [logaddexp, unordered], none, (logaddexp(x, y));
    Lambertw(x): [lambertw, lambertw_ends], none, none;
    Log(x): [log, log_ends, far_log], none, (log(x));
    Log2(x): [log2, log_ends, far_log2], none, (logarithm(x, 2.0));
    Log10(x): [log10, log_ends, far_log10], none, (logarithm(x, 10.0));
    Log1p(x): [log1p, log1p_ends, far_log], none, (log1p(x));
    Pow(x, y): [pow, pow_ends, far_pow], none, (pow(x, y));
    Cbrt(x): [cbrt, unbounded, far_cbrt], none, (cbrt(x));
    Hypot(x, y): [hypot, hypot_ends, far_hypot], none, (hypot(x, y));
    Erf(x): [erf], none, none;
    Erfc(x): [erfc], none, none;
    Erfcx(x): [erfcx, far_erfcx], none, none;
    Erfinv(x): [erfinv, erfinv_ends], none, none;
    Gamma(x): [gamma, gamma_ends], pxfm::f_tgamma, none;
    Lgamma(x): [lgamma, lgamma_ends], pxfm::f_lgamma, none;
    Polygamma(n, x): [digamma, digamma_ends], polygamma::polygamma, none;
    J0(x): [j0, j0_ends], pxfm::f_j0, none;
    J1(x): [j1, j1_ends], (|x| scalar_jn(1.0, x)), none;
    Jn(n, x): [jn, jn_ends], scalar_jn, none;
    Y0(x): [y0, y_ends], pxfm::f_y0, none;
    Y1(x): [y1, y_ends], pxfm::f_y1, none;
    Yn(n, x): [], scalar_yn, none;
    I0(x): [i0], none, none;
    I1(x): [i1], none, none;
    K0(x): [k0, falling_ends, tiny_k0], none, none;
    K1(x): [k1, falling_ends, pole], none, none;
    Ellipk(m): [ellipk, ellipk_ends], none, none;
    Ellipe(m): [ellipe, ellipe_ends], none, none;
    Fmod(x, y): [fmod, no_remainder], libm::fmod, (fmod(x, y));
    Modulo(x, y): [modulo, no_remainder], scalar_modulo, (modulo(x, y));
    Round(x): [round], none, (signed(nearest(x.abs(), false), x));
    Copysign(x, y): [copysign], none, (signed(x.abs(), y));
    Sign(x): [sign], none, (Kernel::Sign.eval(x.hi, 0.0).into());
    Hash(x, y): [hash], none, none;
    Rehash(x, y): [rehash], none, none;
    Bitand(x, y): [bitand, not_whole], (|x, y| scalar_bitwise(x, y, |a, b| a & b)), none;
    Bitor(x, y): [bitor, not_whole], (|x, y| scalar_bitwise(x, y, |a, b| a | b)), none;
    Bitxor(x, y): [bitxor, not_whole], (|x, y| scalar_bitwise(x, y, |a, b| a ^ b)), none;
}

impl Kernel {
    /// Whether the main path goes wrong unless it rounds to nearest. Most do: they find the nearest
    /// whole number by an addition, or recover a rounding error. Point code runs in the host's
    /// rounding mode, and in any other leaves every lane of these to the cold path.
    #[cfg(feature = "jit")]
    pub fn needs_nearest(self) -> bool {
        use Kernel::*;
        !matches!(self, Log | Log2 | Log10 | Asin | Acos | Atan | Atan2 | Hypot | Cbrt)
    }

    /// Whether its main path has both polynomials of the reduced angle, which such kernels share.
    pub fn needs_sine_and_cosine(self) -> bool {
        matches!(self, Self::Sin | Self::Cos | Self::Sec | Self::Csc)
    }

    /// The size of argument from which the value is infinity on the right, and 0 on the left.
    #[inline(always)]
    pub fn tail(self, precision: Precision) -> Option<f64> {
        (self == Self::Exp).then(|| vanishing(precision))
    }

    /// The value far out in a tail, where Gaussians and sigmoids spend most of their points. It
    /// compares bits, so it needs no traps masked.
    #[inline(always)]
    pub fn saturated<T: Real>(self, x: T) -> Option<T> {
        let sizes = T::narrow(self.tail(T::PRECISION)?).bits()..=T::narrow(f64::INFINITY).bits();
        let size = x.bits() & (T::PRECISION.all_bits() >> 1);
        let value = if size == x.bits() { *sizes.end() } else { 0 };
        sizes.contains(&size).then(|| T::with_bits(value))
    }
}
