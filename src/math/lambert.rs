//! The principal branch of Lambert's function, which solves `w*e^w = x`.

use super::bits::Bits;
use super::exponential::exp_parts;
use super::logarithm::Factored;
use super::special_coefficients::{INVERSE_E, LAMBERT_BRANCH, LAMBERT_GUESS};
use super::{Lanes, Mode, Outcome};

/// Below this the equation is ill-conditioned, and a series about the branch point serves.
const FIRST_GUESS: f64 = -0.33;

/// A fitted guess, and one step of the fourth order. The number nearest to `-1/e` lies just beyond
/// the branch point, and counts as that point.
///
/// Worst errors: 1.19 ULP at -0.3305441029414153; in float, 1.28 at -0.33139098.
#[inline(always)]
pub(super) fn lambertw<L: Lanes>(x: L, mode: Mode) -> Outcome<L> {
    let [edge, edge_low] = INVERSE_E.parts::<L>();
    let usual = x.ge(-edge) & x.lt(f64::INFINITY);
    let x = mode.sanitize(usual, x, 0.0);
    let p = (x.lesser(FIRST_GUESS) + edge + edge_low).greater(0.0).sqrt();
    let near = p.mul_sub(LAMBERT_BRANCH.at(p), 1.0);

    let far = x.greater(FIRST_GUESS);
    // A quarter of the sum is clear of the end of the range.
    let quarter = Factored::new(far.mul_add(0.25, 0.25));
    let log = Factored { k: quarter.k + 2.0, ..quarter }.log(Mode::PLAIN).value;
    let w = L::select(far.abs().lt(1e-4), far, log * LAMBERT_GUESS.at(log));
    let (k, factor) = exp_parts(-w, None, Mode::PLAIN);
    let (scaled, q) = (far * k.power(0), L::from(1.0) / (w + 1.0));
    let newton = scaled.mul_add(factor.low, scaled.mul_sub(factor.high, w)) * q;
    let cubic = q.mul_add(0.5, 2.0 / 3.0).mul_add(q, 1.0 / 3.0);
    let bend = newton.mul_sub(cubic, q.mul_add(0.5, 0.5));
    let refined = w + (newton * newton).mul_add(bend, newton);
    Outcome { value: L::select(x.lt(FIRST_GUESS), near, refined).signed_as(x), usual }
}

pub(super) fn lambertw_ends<L: Lanes>(x: L, _: Mode) -> Outcome<L> {
    Outcome::everywhere(L::select(x.gt(0.0), x, f64::NAN))
}
