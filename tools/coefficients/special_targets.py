"""What the special functions' tables approximate, and with how many terms.

A weight turns an error in a table's value into the error that the kernel can least afford.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from mpmath import (
    arg,
    besseli,
    besselj,
    bessely,
    digamma,
    ellipe,
    ellipk,
    erfinv,
    euler,
    exp,
    expj,
    expm1,
    factorial,
    findroot,
    hyperu,
    lambertw,
    ln2,
    log,
    loggamma,
    mpc,
    mpf,
    pi,
    sqrt,
    zeta,
)
from remez import Function
from targets import Split, Table, both, erfcx


@dataclass(frozen=True)
class Series:
    """A power series. Its first `head` coefficients are kept as pairs, and the rest is fitted."""

    name: str
    doc: str
    coefficient: Callable[[int], mpf]
    head: int
    ends: tuple[mpf, mpf]
    terms: tuple[int, int]
    # What an error is measured against.
    scale: Function = lambda _: mpf(1)

    def cancelling(self) -> int:
        """How many of Horner's last steps may more than halve or double their coefficient."""

        def strays(k: int, z: mpf) -> bool:
            total = sum(self.coefficient(k + j) * z**j for j in range(40))
            return not 0.51 < total / self.coefficient(k) < 1.99

        ends = [k + 1 for k in range(self.head) for z in self.ends if strays(k, z)]
        return max(ends, default=0)

    def tail(self) -> Table:
        rest = [self.coefficient(k) for k in range(self.head, self.head + 70)]
        return fit(
            self.name,
            self.doc,
            lambda z: sum(c * z**k for k, c in enumerate(rest)),
            lambda z: abs(z) ** self.head / self.scale(z),
            self.ends,
            self.terms,
        )


def fit(
    name: str,
    doc: str,
    target: Function,
    weight: Function,
    ends: tuple[mpf, mpf],
    terms: tuple[int, int],
    poles: tuple[int, int] = (0, 0),
    crowding: int = 1,
) -> Table:
    """`fast_math` has no tables of its own here."""
    return Table(name, doc, cache(target), weight, both(*ends), terms * 2, poles * 2, crowding)


def j_coefficient(order: int, k: int) -> mpf:
    return (-1) ** k / (2 ** (2 * k + order) * factorial(k) * factorial(k + order))


def y_coefficient(order: int, k: int) -> mpf:
    if k < order:
        return mpf(-1)
    return -j_coefficient(order, k - order) * (ln2 + (digamma(k + 1) + digamma(k + 1 - order)) / 2)


@cache
def hankel(order: int, v: mpf) -> mpc:
    """Hankel's function at `x = 1/sqrt(v)`, over the wave that it tends to."""
    x = 1 / sqrt(v)
    wave = sqrt(2 / (pi * x)) * expj(x - (2 * order + 1) * pi / 4)
    return mpc(besselj(order, x), bessely(order, x)) / wave


def modulus(order: int, terms: tuple[int, int]) -> Table:
    return fit(
        f"MODULUS_{order}",
        f"`(hypot(j{order}(x), y{order}(x))*sqrt(pi*x/2) - 1)*x^2` in `1/x^2`.",
        lambda v: (abs(hankel(order, v)) - 1) / v,
        lambda v: v,
        WAVES,
        terms,
        terms,
        crowding=8,
    )


def phase(order: int, terms: tuple[int, int]) -> Table:
    slope = mpf(4 * order**2 - 1) / 8
    return fit(
        f"PHASE_{order}",
        f"The phase of order {order} beyond its term in `1/x`, times `x^3`, in `1/x^2`.",
        lambda v: (arg(hankel(order, v)) / sqrt(v) - slope) / v,
        # Against the least sine that the kernel keeps.
        lambda v: v**1.5 / (v**1.5 / 4 + mpf(2) ** -13),
        WAVES,
        terms,
        terms,
        crowding=8,
    )


def growth(order: int, terms: tuple[int, int]) -> Table:
    def excess(t: mpf) -> mpf:
        x = 1 / (t + GROWTH_CENTRE)
        return (besseli(order, x) * exp(-x) * sqrt(2 * pi * x) - 1) * x

    return fit(
        f"GROWTH_{order}",
        f"`(i{order}(x)*exp(-x)*sqrt(2*pi*x) - 1)*x` in `1/x - 1/16`.",
        excess,
        lambda t: t + GROWTH_CENTRE,
        (1 / mpf(760) - GROWTH_CENTRE, GROWTH_CENTRE),
        terms,
    )


def decay(order: int, terms: tuple[int, int], poles: tuple[int, int]) -> Table:
    power = order + mpf(0.5)
    return fit(
        f"DECAY_{order}",
        f"`(k{order}(x)*exp(x)*sqrt(2*x/pi) - 1)*x` in `1/x`.",
        lambda u: (hyperu(power, 2 * power, 2 / u) * (2 / u) ** power - 1) / u,
        lambda u: u,
        UNIT,
        terms,
        poles,
        crowding=8,
    )


def k_tail(order: int, z: mpf) -> mpf:
    """What the series of `k0(x)` or `x*k1(x)` has after its first term, over `z = x^2`."""

    def term(k: int) -> mpf:
        mean = (digamma(k + 1) + digamma(k + 1 + order)) / 2
        return abs(j_coefficient(order, k)) * z ** (k + order - 1) * (mean + ln2 - log(z) / 2)

    return (-1) ** order * sum(map(term, range(1 - order, 30)))


def lambert_guess_weight(logarithm: mpf) -> mpf:
    """The kernel's one step leaves the fourth power of the guess's error."""
    w = lambertw(expm1(logarithm))
    return (abs(logarithm) + 0.1) * ((1 + 1 / (1 + w)) ** 3 / (abs(w) + 0.1)) ** 0.25


def stirling(v: mpf) -> mpf:
    y = 1 / sqrt(v)
    return ((loggamma(y) - (y - 0.5) * log(y) + y - log(2 * pi) / 2) * y - 1 / mpf(12)) / v


def stirling_slope(v: mpf) -> mpf:
    y = 1 / sqrt(v)
    return ((log(y) - 1 / (2 * y) - digamma(y)) / v - 1 / mpf(12)) / v


def without_zeros(x: mpf) -> mpf:
    return loggamma(x) / ((x - 1) * (x - 2))


@cache
def erfinv_over_argument(s: mpf) -> mpf:
    x = sqrt(-expm1(1 - s * s))
    return erfinv(x) / x


def inverse_error(
    name: str,
    origin: float,
    low: float,
    highs: tuple[float, float],
    terms: tuple[int, int],
    poles: tuple[int, int],
) -> Table:
    return Table(
        name,
        f"`erfinv(x)/x - s` in `s - {origin}`, where `s = sqrt(1 - log(1 - x^2))`.",
        lambda t: erfinv_over_argument(origin + t) - origin - t,
        lambda t: 1 / erfinv_over_argument(origin + t),
        ((mpf(low - origin), mpf(highs[0] - origin)), (mpf(low - origin), mpf(highs[1] - origin))),
        terms * 2,
        poles * 2,
    )


# The series of the Bessel functions serve up to 3, and their waves from there on.
NEAR, WAVES = (mpf(0), mpf(9)), (mpf(0), 1 / mpf(9))
UNIT = mpf(0), mpf(1)
GROWTH_CENTRE = 1 / mpf(16)
TROUGH = findroot(digamma, 1.46)
# Errors count against this where a function is kept until it is nearly 0.
NEARLY_ZERO = mpf(2) ** -11

SERIES = [
    Series(
        "SINE",
        "`sin(r)/r` in `r^2`.",
        lambda k: (-1) ** k / factorial(2 * k + 1),
        2,
        (mpf(0), mpf("1.71") ** 2),
        (7, 4),
    ),
    Series(
        "COTANGENT",
        "`(1/r - pi*cot(pi*r))/r` in `r^2`.",
        lambda k: 2 * zeta(2 * k + 2),
        3,
        (mpf(0), mpf(0.25)),
        (14, 6),
        lambda _: mpf(2) ** -4,
    ),
    Series(
        "DIGAMMA_ZERO",
        "`digamma(TROUGH + t)/t`.",
        lambda k: (-1) ** k * zeta(k + 2, TROUGH),
        1,
        (mpf("-0.1001"), mpf("0.1001")),
        (11, 5),
    ),
    *(
        Series(name, doc, coefficient, head, NEAR, terms, lambda _: NEARLY_ZERO)
        for name, doc, coefficient, head, terms in (
            ("J0", "`j0(x)` in `x^2`.", lambda k: j_coefficient(0, k), 5, (8, 4)),
            ("J1", "`j1(x)/x` in `x^2`.", lambda k: j_coefficient(1, k), 4, (8, 5)),
            (
                "Y0",
                "`pi/2*y0(x) - log(x)*j0(x)` in `x^2`.",
                lambda k: y_coefficient(0, k),
                4,
                (9, 5),
            ),
            (
                "Y1",
                "`(pi/2*y1(x) - log(x)*j1(x))*x` in `x^2`.",
                lambda k: y_coefficient(1, k),
                6,
                (8, 4),
            ),
        )
    ),
    Series(
        "I0",
        "`i0(x)` in `x^2`.",
        lambda k: abs(j_coefficient(0, k)),
        4,
        (mpf(0), mpf(64)),
        (12, 6),
        lambda z: besseli(0, sqrt(z)),
    ),
    Series(
        "I1",
        "`i1(x)/x` in `x^2`.",
        lambda k: abs(j_coefficient(1, k)),
        4,
        (mpf(0), mpf(64)),
        (12, 6),
        lambda z: besseli(1, sqrt(z)) / sqrt(z),
    ),
]

POLYNOMIALS = [
    growth(0, (22, 5)),
    growth(1, (22, 5)),
    fit(
        "LAMBERT_BRANCH",
        "`(lambertw(x) + 1)/p` in `p = sqrt(x + 1/e)`.",
        lambda p: (lambertw(p * p - exp(-1)) + 1) / p,
        lambda p: 2 * p,
        (mpf(0), mpf("0.195")),
        (14, 6),
    ),
]

RATIOS = [
    modulus(0, (8, 3)),
    modulus(1, (8, 3)),
    phase(0, (10, 4)),
    phase(1, (10, 4)),
    fit(
        "STIRLING",
        "What Stirling's series for `lgamma(y)` has after `1/(12*y)`, times `y^3`, in `1/y^2`.",
        stirling,
        lambda v: v**1.5,
        UNIT,
        (8, 3),
        (8, 3),
        crowding=30,
    ),
    fit(
        "STIRLING_SLOPE",
        "`(log(y) - 1/(2*y) - 1/(12*y^2) - digamma(y))*y^4` in `1/y^2`.",
        stirling_slope,
        # Where `y` is near 1, the pole at 0 outweighs it.
        lambda v: v**2 / (v + mpf(2) ** -4),
        UNIT,
        (9, 3),
        (9, 3),
        crowding=30,
    ),
    fit(
        "LGAMMA_ZEROS",
        "`(q(x) - q(1.5))/(x - 1.5)`, where `q(x) = lgamma(x)/((x - 1)*(x - 2))`.",
        lambda x: (without_zeros(x) - without_zeros(mpf(1.5))) / (x - 1.5),
        lambda x: (abs(x - 1.5) + 0.01) / without_zeros(x),
        (mpf(0.625), mpf(2.75)),
        (8, 4),
        (8, 4),
    ),
    inverse_error("ERFINV", 1.75, 1, (2.5, 2.5), (11, 6), (10, 4)),
    inverse_error("ERFINV_TAIL", 2.5, 2.5, (6.09, 4.12), (13, 6), (12, 5)),
    decay(0, (8, 4), (8, 3)),
    decay(1, (8, 4), (8, 3)),
    # Beyond its end, the fit tends to `-1/a` as its target does, and counts for ever less.
    fit(
        "ERFCX",
        "`q(a)` such that `erfcx(a) = 1/(1 + a*(sqrt(pi) + q(a)))`.",
        lambda a: (1 / erfcx(a) - 1) / a - sqrt(pi),
        lambda a: a * erfcx(a),
        (mpf(0), mpf(200)),
        (11, 5),
        (11, 5),
        crowding=60,
    ),
    Table(
        "LAMBERT_GUESS",
        "About `lambertw(x)/l` in `l = log(1 + x)`. Only the fourth power of its error counts.",
        lambda logarithm: lambertw(expm1(logarithm)) / logarithm,
        lambert_guess_weight,
        ((mpf("-0.401"), mpf(710)), (mpf("-0.401"), mpf(89))),
        (8, 5) * 2,
        (7, 4) * 2,
        crowding=300,
    ),
]

# This one is written as a formula. It serves from 1 on, and its slopes are poor near its own end.
ERFCX_FALL = fit(
    "erfcx_fall",
    "`-x*erfcx'(x)/erfcx(x)` in `u = 1/x`, for an `x` from 1 on.",
    lambda u: 2 * (1 / (sqrt(pi) * erfcx(1 / u)) - 1 / u) / u,
    lambda _: mpf(1),
    (mpf(0), mpf("1.25")),
    (12, 12),
    (12, 12),
    crowding=4,
)

# These are `p(u) - log(u)*q(u)`. Their terms count both polynomials.
LOGARITHMIC = [
    fit(
        "ELLIPK",
        "`(ellipk(1 - u) - log(4/sqrt(u)))/u`.",
        lambda u: (ellipk(1 - u) - log(4 / sqrt(u))) / u,
        lambda u: u / ellipk(1 - u),
        UNIT,
        (20, 10),
        crowding=8,
    ),
    fit(
        "ELLIPE",
        "`(ellipe(1 - u) - 1)/u`.",
        lambda u: (ellipe(1 - u) - 1) / u,
        lambda u: u / ellipe(1 - u),
        UNIT,
        (20, 10),
        crowding=8,
    ),
    fit(
        "K0",
        "`(k0(x) + log(x) - K0_CONSTANT)/u`, where `u = x^2`.",
        lambda u: k_tail(0, u),
        lambda u: u / (0.42 - log(u) / 2),
        UNIT,
        (12, 6),
        crowding=4,
    ),
    fit(
        "K1",
        "`(x*k1(x) - 1)/u`, where `u = x^2`.",
        lambda u: k_tail(1, u),
        lambda u: u / (1 - 0.4 * u),
        UNIT,
        (12, 8),
        crowding=4,
    ),
]

SPLITS = [
    Split("PI", "`pi`. Its multiples by quarters have no bits below 3's.", +pi, spare_bits=(2, 2)),
    Split("TWO_OVER_PI", "`2/pi`.", 2 / pi),
    Split("LN_4", "`log(4)`.", 2 * ln2, spare_bits=(10, 7)),
    Split("STIRLING_CONSTANT", "`(log(2*pi) - 1)/2`.", (log(2 * pi) - 1) / 2),
    Split("LGAMMA_MIDDLE", "`-4*lgamma(1.5)`.", without_zeros(mpf(1.5))),
    Split("TROUGH", "Where `digamma` is 0 on the positive axis.", TROUGH, 3),
    Split("K0_CONSTANT", "`log(2)`, less Euler's constant.", ln2 - euler),
    Split("INVERSE_TURN", "`1/(2*pi)`.", 1 / (2 * pi)),
    Split("QUARTER_TURN", "`pi/2`.", pi / 2),
    Split("ROOT_PI", "`sqrt(pi)`.", sqrt(pi)),
    Split("INVERSE_E", "`1/e`.", exp(-1)),
]
