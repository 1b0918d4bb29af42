//! Circular functions. All reduce by `pi/2` alike, so a formula pays once for each angle.

use std::f64::consts::FRAC_2_PI;

use super::bits::Bits;
use super::coefficients::{COS, COS_TAIL, HALF_PI, SIN, TAN, TAN_DIVISOR};
use super::pair::Pair;
use super::polynomial::{pick, polynomial};
use super::turns::fraction_of_turn;
use super::{Lanes, Mode, Outcome};

/// An angle as `k*pi/2 + r`.
#[derive(Clone, Copy)]
struct Angle<L: Lanes> {
    k: L,
    /// Holds `k` in its low bits.
    tagged: L,
    /// The angle less `k` times the first part of `pi/2`, which is exact.
    coarse: L,
    usual: L::Mask,
}

impl<L: Lanes> Angle<L> {
    #[inline(always)]
    fn new(x: L, mode: Mode) -> Self {
        let usual = x.abs().lt(pick::<L, _>(1e12, 1e5));
        let x = mode.sanitize(usual, x, 0.0);
        let tagged = x.mul_add(FRAC_2_PI, L::ROUNDER);
        let k = tagged - L::ROUNDER;
        Self { k, tagged, coarse: k.neg_mul_add(HALF_PI.parts::<L>()[0], x), usual }
    }

    /// For any angle that is too large for `new`.
    fn far(x: L) -> Self {
        let (tagged, turns) = fraction_of_turn(x);
        let [first, second, _] = HALF_PI.parts::<L>();
        let r = turns.times(Pair { high: (4.0 * first).into(), low: (4.0 * second).into() });
        // What `k` times the second part of `pi/2` takes away is the low part here.
        Self { k: r.low * (-1.0 / second), tagged, coarse: r.high, usual: true.into() }
    }

    #[inline(always)]
    fn rounded_r(self) -> L {
        let [_, second, third] = HALF_PI.parts::<L>();
        self.k.neg_mul_add(third, self.k.neg_mul_add(second, self.coarse))
    }

    /// `r`, and by how much it is too large.
    #[inline(always)]
    fn r_and_excess(self) -> (L, L) {
        let [_, second, third] = HALF_PI.parts::<L>();
        let r = self.coarse - self.k * second;
        (r, self.k.mul_add(third, self.k.mul_sub(second, self.coarse - r)))
    }

    #[inline(always)]
    fn is_odd(self) -> L::Mask {
        self.tagged.parity().has_sign_bit()
    }

    /// `value`, negated in the second half of the turn.
    #[inline(always)]
    fn finish(self, value: L) -> Outcome<L> {
        let sign = self.tagged.shift_left(L::WIDTH - 2).sign_bit();
        Outcome { value: value.xor(sign), usual: self.usual }
    }

    /// `sin(r)` and `cos(r)`, each good to a third of an ULP.
    #[inline(always)]
    fn sin_cos_pairs(self, mode: Mode) -> (Pair<L>, Pair<L>) {
        let (r, excess) = self.r_and_excess();
        let z = r * r;
        let sin = Pair { high: r, low: cube(r, z).mul_sub(SIN.at(z, mode), excess) };
        let head = Pair::product_sum(z, (-0.5).into(), 1.0.into());
        let low = (z * z).mul_add(COS_TAIL.at(z, mode), r.mul_add(excess, head.low));
        (sin, Pair { high: head.high, low })
    }

    #[inline(always)]
    fn sin_cos(self, mode: Mode) -> (L, L) {
        if pick::<L, _>(mode.fast, true) {
            let r = self.rounded_r();
            let z = r * r;
            return (cube(r, z).mul_add(SIN.at(z, mode), r), z.mul_add(COS.at(z, mode), 1.0));
        }
        let (sin, cos) = self.sin_cos_pairs(mode);
        (sin.rounded(), cos.rounded())
    }

    /// The sine by one polynomial, with blended terms. The bits are those that both would give.
    #[inline(always)]
    fn sin_alone(self, mode: Mode) -> Outcome<L> {
        let odd = self.is_odd();
        let blend = |cos: L, sin: L| L::select(odd, cos, sin);
        if pick::<L, _>(mode.fast, true) {
            let r = self.rounded_r();
            let z = r * r;
            let series = COS.blended_at(odd, &SIN, z, mode);
            return self.finish(blend(z, cube(r, z)).mul_add(series, blend(1.0.into(), r)));
        }
        let (r, excess) = self.r_and_excess();
        let z = r * r;
        let head = z.mul_add(-0.5, 1.0);
        let cos_excess = r.neg_mul_add(excess, z.mul_add(0.5, head - 1.0));
        let series = COS_TAIL.blended_at(odd, &SIN, z, mode);
        let low = blend(z * z, cube(r, z)).mul_sub(series, blend(cos_excess, excess));
        self.finish(blend(head, r) + low)
    }

    /// A numerator and a denominator of the tangent, apart from its sign.
    #[inline(always)]
    fn tangent_ratio(self, mode: Mode) -> (Pair<L>, Pair<L>) {
        let (r, excess) = self.r_and_excess();
        let z = r * r;
        let top = polynomial(z, &TAN.terms::<L>(mode)[1..]);
        let top = Pair { high: r, low: cube(r, z).mul_sub(top, excess) };
        let bottom = polynomial(z, &TAN_DIVISOR.terms::<L>(mode)[1..]);
        let bottom = Pair { high: 1.0.into(), low: z.mul_add(bottom, r * excess) };
        (Pair::select(self.is_odd(), bottom, top), Pair::select(self.is_odd(), top, bottom))
    }

    #[inline(always)]
    fn finish_tangent(self, value: L) -> Outcome<L> {
        Outcome { value: value.xor(self.tagged.parity()), usual: self.usual }
    }

    #[inline(always)]
    fn sin(self, mode: Mode) -> Outcome<L> {
        if mode.blends {
            return self.sin_alone(mode);
        }
        let (sin, cos) = self.sin_cos(mode);
        self.finish(L::select(self.is_odd(), cos, sin))
    }

    #[inline(always)]
    fn cos(self, mode: Mode) -> Outcome<L> {
        if mode.blends {
            // The cosine is the sine of a quarter turn more.
            return Self { tagged: self.tagged.int_add(L::from_bits(1)), ..self }.sin_alone(mode);
        }
        let (sin, cos) = self.sin_cos(mode);
        self.finish(L::select(self.is_odd(), -sin, cos))
    }

    #[inline(always)]
    fn tan(self, mode: Mode) -> Outcome<L> {
        let (top, bottom) = self.tangent_ratio(mode);
        self.finish_tangent(top.over(bottom, mode))
    }

    #[inline(always)]
    fn cot(self, mode: Mode) -> Outcome<L> {
        let (top, bottom) = self.tangent_ratio(mode);
        self.finish_tangent(bottom.over(top, mode))
    }

    #[inline(always)]
    fn sec(self, mode: Mode) -> Outcome<L> {
        let (sin, cos) = self.sin_cos_pairs(mode);
        let magnitude = Pair::select(self.is_odd(), sin, cos).reciprocal(mode);
        self.finish(magnitude.xor(self.tagged.parity()))
    }

    #[inline(always)]
    fn csc(self, mode: Mode) -> Outcome<L> {
        let (sin, cos) = self.sin_cos_pairs(mode);
        self.finish(Pair::select(self.is_odd(), cos, sin).reciprocal(mode))
    }

    /// For a function with a pole at 0, which a later path takes.
    #[inline(always)]
    fn off_zero(x: L, mode: Mode) -> Self {
        let clear = x.abs().ge(L::SMALLEST_NORMAL);
        let angle = Self::new(mode.sanitize(clear, x, 1.0), mode);
        let usual = angle.usual & clear;
        Self { usual, coarse: mode.sanitize(usual, angle.coarse, 0.5), ..angle }
    }
}

/// `r*z`, but never `-0`: times a negative coefficient, it then leaves a zero `r` its sign.
#[inline(always)]
fn cube<L: Lanes>(r: L, z: L) -> L {
    r.mul_add(z, 0.0)
}

/// Worst errors: 0.87 ULP at 12330667.127736453; in float, 1.72 at 55507830000.0.
#[inline(always)]
pub(super) fn sin<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::new(x, mode).sin(mode)
}

pub(super) fn far_sin<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::far(x).sin(mode)
}

/// Worst errors: 0.86 ULP at -62.04645490837051; in float, 1.72 at 3.8715107.
#[inline(always)]
pub(super) fn cos<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::new(x, mode).cos(mode)
}

pub(super) fn far_cos<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::far(x).cos(mode)
}

/// Worst errors: 1.83 ULP at 16.492581855399045; in float, 1.90 at 2.3585083.
#[inline(always)]
pub(super) fn tan<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::new(x, mode).tan(mode)
}

pub(super) fn far_tan<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::far(x).tan(mode)
}

/// Worst errors: 1.81 ULP at 657295119.720873; in float, 1.86 at 1529.1697.
#[inline(always)]
pub(super) fn cot<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::off_zero(x, mode).cot(mode)
}

pub(super) fn far_cot<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::far(x).cot(mode)
}

/// Worst errors: 0.87 ULP at -0.7958777625318544; in float, 0.89 at 27.445065.
#[inline(always)]
pub(super) fn sec<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::new(x, mode).sec(mode)
}

pub(super) fn far_sec<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::far(x).sec(mode)
}

/// Worst errors: 0.87 ULP at -15612725.101257227; in float, 0.90 at 3.8822587.
#[inline(always)]
pub(super) fn csc<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::off_zero(x, mode).csc(mode)
}

pub(super) fn far_csc<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    Angle::far(x).csc(mode)
}
