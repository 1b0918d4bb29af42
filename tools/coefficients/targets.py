"""What each table approximates, and with how many terms.

A weight turns an error in the table's value into the relative error of the kernel's result.
"""

from dataclasses import dataclass

from mpmath import (
    asin,
    atan,
    atanh,
    cbrt,
    cos,
    cosh,
    erf,
    erfc,
    exp,
    expm1,
    ln2,
    ln10,
    log,
    mpf,
    pi,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
)
from remez import Function, rounded


@dataclass(frozen=True)
class Table:
    name: str
    doc: str
    target: Function
    weight: Function
    # In double, then in float.
    ends: tuple[tuple[mpf, mpf], tuple[mpf, mpf]]
    # In double, in float, in fast double and in fast float.
    terms: tuple[int, int, int, int]
    poles: tuple[int, int, int, int] = (0, 0, 0, 0)
    crowding: int = 1


@dataclass(frozen=True)
class Split:
    """A constant as a sum of parts."""

    name: str
    doc: str
    value: mpf
    parts: int = 2
    # Zeros at the end of the first part, in double and in float, make its multiples exact.
    spare_bits: tuple[int, int] = (0, 0)
    direction: str = "n"


def both(low: mpf, high: mpf) -> tuple[tuple[mpf, mpf], tuple[mpf, mpf]]:
    return (low, high), (low, high)


def power(name: str, base: str, log_base: mpf, terms: tuple[int, int, int, int]) -> Table:
    # Results lie about 1, where the last place is twice as fine below as above.
    reach = HALF_STEP / log_base
    return Table(
        name,
        f"`({base}^r - 1)/r`, where `{base}^r` is within a factor `sqrt(2)` of 1.",
        lambda r: expm1(r * log_base) / r,
        lambda r: abs(r) / (1 if r < 0 else 2),
        both(-reach, reach),
        terms,
    )


def odd_tail(
    name: str,
    function: Function,
    ends: tuple[tuple[mpf, mpf], tuple[mpf, mpf]],
    terms: tuple[int, int, int, int],
) -> Table:
    return Table(
        name,
        f"`({name.lower()}(r) - r)/r^3` in `r^2`.",
        lambda z: (function(sqrt(z)) / sqrt(z) - 1) / z,
        lambda z: z * sqrt(z) / function(sqrt(z)),
        ends,
        terms,
    )


def erfcx(a: mpf) -> mpf:
    return exp(a * a) * erfc(a)


# Reductions overshoot a little, since they pick the multiple with a rounded constant.
HALF_STEP = ln2 / 2 * mpf("1.0001")
EIGHTH_TURN = (0, (pi / 4 + mpf("1e-4")) ** 2), (0, (pi / 4 + mpf("0.0045")) ** 2)
LOG_RANGE = both(0, (3 - 2 * sqrt(2)) ** 2 * mpf("1.0001"))
HALF = mpf(0.5)
# Exact in both formats, so that the fits make up for the rest.
ERFC_SLOPE = rounded(sqrt(pi), 24)

TABLES = [
    power("EXP", "e", mpf(1), (11, 5, 10, 5)),
    power("EXP2", "2", +ln2, (11, 5, 10, 5)),
    power("EXP10", "10", +ln10, (11, 5, 10, 5)),
    Table(
        "EXP_TAIL",
        "`(e^r - 1 - r)/r^2`.",
        lambda r: (expm1(r) - r) / r**2,
        lambda r: r**2 / abs(expm1(r)),
        both(-HALF_STEP, HALF_STEP),
        (10, 5, 10, 5),
    ),
    odd_tail("SINH", sinh, both(0, HALF_STEP**2), (5, 2, 5, 2)),
    Table(
        "COSH",
        "`(cosh(r) - 1)/r^2` in `r^2`.",
        lambda z: (cosh(sqrt(z)) - 1) / z,
        lambda z: z,
        both(0, HALF_STEP**2),
        (5, 3, 5, 3),
    ),
    odd_tail("TANH", tanh, both(0, HALF_STEP**2 / 4), (6, 3, 6, 2)),
    Table(
        "LOG",
        "`2*(atanh(s) - s)/s^3` in `s^2`.",
        lambda z: 2 * (atanh(sqrt(z)) / sqrt(z) - 1) / z,
        lambda z: z / 2,
        LOG_RANGE,
        (7, 3, 6, 3),
    ),
    Table(
        "POW_LOG",
        "`(atanh(s) - s - s^3/3)/s^5` in `s^2`.",
        lambda z: (atanh(sqrt(z)) / sqrt(z) - 1 - z / 3) / z**2,
        lambda z: z**2,
        LOG_RANGE,
        (7, 3, 7, 3),
    ),
    odd_tail("SIN", sin, EIGHTH_TURN, (6, 3, 6, 3)),
    Table(
        "COS",
        "`(cos(r) - 1)/r^2` in `r^2`.",
        lambda z: (cos(sqrt(z)) - 1) / z,
        lambda z: z,
        EIGHTH_TURN,
        (6, 3, 6, 3),
    ),
    Table(
        "COS_TAIL",
        "`(cos(r) - 1 + r^2/2)/r^4` in `r^2`.",
        lambda z: (cos(sqrt(z)) - 1 + z / 2) / z**2,
        lambda z: z**2,
        EIGHTH_TURN,
        (6, 3, 6, 3),
    ),
    Table(
        "TAN",
        "`tan(r)/r` in `r^2`. The numerator starts at 1 too.",
        lambda z: tan(sqrt(z)) / sqrt(z),
        # The added term pins the first coefficient.
        lambda z: sqrt(z) / tan(sqrt(z)) * (1 + 1 / (1000 * z)),
        EIGHTH_TURN,
        (4, 2, 4, 2),
        (4, 2, 3, 2),
    ),
    odd_tail("ASIN", asin, both(0, HALF**2), (12, 5, 11, 4)),
    odd_tail("ATAN", atan, both(0, HALF**2), (12, 5, 11, 4)),
    Table(
        "CBRT",
        "`(1 - e)^(-1/3)`.",
        lambda e: 1 / cbrt(1 - e),
        lambda e: cbrt(1 - e),
        both(mpf("-0.107"), mpf("0.1")),
        (5, 4, 5, 3),
    ),
    Table(
        "ERF",
        "`(-log(erfc(a))/a - 2/sqrt(pi))/a`.",
        lambda a: (-log(erfc(a)) / a - 2 / sqrt(pi)) / a,
        lambda a: a**2 * erfc(a) / erf(a),
        ((0, mpf(6)), (0, mpf(4))),
        (8, 7, 7, 7),
        (7, 0, 6, 0),
        crowding=2,
    ),
    Table(
        "ERFC",
        "`q(a)` such that `erfc(a) = exp(-a^2)/(1 + a*(ERFC_SLOPE + q(a)))`.",
        lambda a: (1 / erfcx(a) - 1) / a - ERFC_SLOPE,
        lambda a: a * erfcx(a),
        ((0, mpf(28)), (0, mpf(11))),
        (10, 4, 10, 4),
        (10, 4, 9, 4),
        crowding=8,
    ),
]

SPLITS = [
    Split("LN_2", "`log(2)`.", +ln2),
    Split("SHORT_LN_2", "`log(2)`, to be multiplied by an exponent.", +ln2, spare_bits=(11, 8)),
    Split("LOG10_2", "`log10(2)`.", ln2 / ln10),
    Split("THIRD", "1/3.", 1 / mpf(3)),
    Split("QUARTER_PI", "`pi/4`, from 25/32 on.", pi / 4, spare_bits=(48, 19)),
    Split("HALF_PI", "`pi/2`. Positive parts keep the sign of zero.", pi / 2, 3, direction="d"),
]
