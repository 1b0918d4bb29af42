//! Complete elliptic integrals of the parameter `m`, as `p(u) - log(u)*q(u)` in `u = 1 - m`.
//!
//! A negative `m` takes `u = 1/(1 - m)`, and then `K` is `sqrt(u)` times as large and `E` as small.
//! Both keep to about one rounding, since `ellipd` subtracts them.

use super::bits::Bits;
use super::logarithm::far_log;
use super::pair::Pair;
use super::series::Polynomial;
use super::special_coefficients::{ELLIPE, ELLIPK, LN_4};
use super::{Lanes, Mode, Outcome};

#[derive(Clone, Copy)]
struct Complement<L: Lanes> {
    /// `1 - m`, and its inverse.
    rest: Pair<L>,
    inverse: Pair<L>,
    is_inverted: L::Mask,
    /// `-log(u)`.
    log: Pair<L>,
    usual: L::Mask,
}

impl<L: Lanes> Complement<L> {
    #[inline(always)]
    fn new(m: L, mode: Mode) -> Self {
        let usual = m.lt(1.0) & m.gt(-1.0 / L::TINY);
        let m = mode.sanitize(usual, m, 0.0);
        let rest = Pair::sum(1.0.into(), -m);
        let inverse = Pair::inverse(rest.high);
        let shortfall = rest.low * inverse.high;
        let log = Pair::log(rest.high).nudged(shortfall).flipped((-m).sign_bit());
        let inverse = Pair { low: shortfall.neg_mul_add(inverse.high, inverse.low), ..inverse };
        Self { rest, inverse, is_inverted: m.lt(0.0), log, usual }
    }

    /// `head` and the fitted terms, times `root` for a negative `m`.
    #[inline(always)]
    fn finish(self, head: Pair<L>, [p, q]: &[Polynomial; 2], root: Pair<L>) -> Outcome<L> {
        let u = L::select(self.is_inverted, self.inverse.high, self.rest.high);
        let tail = u.mul_add(self.log.high.mul_add(q.at(u), p.at(u)), head.low);
        let factor = Pair::select(self.is_inverted, root, Pair::of(1.0));
        let low = tail.mul_add(factor.high, (head.high + tail) * factor.low);
        Outcome { value: head.high.mul_add(factor.high, low), usual: self.usual }
    }
}

/// Worst errors: 1.68 ULP at -8.527765571888171e298; in float, 2.27 at -9.414862e28.
#[inline(always)]
pub(super) fn ellipk<L: Lanes>(m: L, mode: Mode) -> Outcome<L> {
    let it = Complement::new(m, mode);
    let head =
        Pair::constant(&LN_4).plus_smaller(Pair { high: it.log.high * 0.5, low: it.log.low * 0.5 });
    it.finish(head, &ELLIPK, it.inverse.root(it.rest.high))
}

pub(super) fn ellipk_ends<L: Lanes>(m: L, mode: Mode) -> Outcome<L> {
    let rest = L::from(1.0) - m;
    let head = Pair::sum(far_log(rest, mode).value * 0.5, Pair::<L>::constant(&LN_4).high);
    let head = head.nudged(Pair::constant(&LN_4).low);
    let root = Pair::inverse(rest.sqrt());
    let value = head.times(root).rounded();
    let is_limit = rest.eq(0.0) | rest.eq(f64::INFINITY);
    Outcome::everywhere(L::select(is_limit, root.high, value))
}

/// Worst errors: 1.76 ULP at -5.592834212709571e-7; in float, 1.62 at -0.1782494.
#[inline(always)]
pub(super) fn ellipe<L: Lanes>(m: L, mode: Mode) -> Outcome<L> {
    let it = Complement::new(m, mode);
    it.finish(Pair::of(1.0), &ELLIPE, it.rest.root(it.inverse.high))
}

pub(super) fn ellipe_ends<L: Lanes>(m: L, _: Mode) -> Outcome<L> {
    Outcome::everywhere(L::select(m.eq(1.0), 1.0, (L::from(1.0) - m).sqrt()))
}
