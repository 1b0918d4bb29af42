"""Writes tests/data/derivatives.txt: the first three derivatives of the smooth built-ins.

Run it from the repository's root. The values are mpmath's differences, at 150 digits or more.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from mpmath import mp, mpf

Function = Callable[[mpf], mpf]
NEAR_ZERO = (0.0, 1e-9, -1e-3)
USUAL = (-2.3, 0.4, 7.1)
UNIT = (*NEAR_ZERO, 0.4, -0.999999999)
POSITIVE = (1e-30, 0.4, 7.1, 1e30)
WIDE = (*USUAL, -30.0, 300.0, -800.0, 800.0)
ELLIPTIC = (*NEAR_ZERO, 0.49, 0.51, -0.49, -0.51, 0.999, -50.0)
FAR = (-20.0, 2.0, 30.0, 1e5, 1e30)
# A rule changes from its series at 1.
SEAMS = (-1.01, -0.99, 0.99, 1.0)
GAMMA = (1e-5, 0.4, 7.1, 150.0, -0.3, -7.6)

# Those that mpmath knows by the same name.
SAME: dict[str, Sequence[float]] = {
    **dict.fromkeys("sin cos tan sec sinh cosh erf".split(), (*NEAR_ZERO, *USUAL)),
    **dict.fromkeys("csc cot exp erfc".split(), USUAL),
    **dict.fromkeys("asin acos atanh".split(), UNIT),
    **dict.fromkeys("atan asinh".split(), (*NEAR_ZERO, *USUAL, 1e30, -1e200)),
    **dict.fromkeys("tanh sech csch coth sigmoid".split(), WIDE),
    **dict.fromkeys("log log10 log1p sqrt cbrt".split(), POSITIVE),
    **dict.fromkeys("ellipk ellipe".split(), ELLIPTIC),
    **dict.fromkeys("gamma digamma".split(), GAMMA),
    **dict.fromkeys("acot acsch".split(), (*USUAL, -1e-3, 1e-30, 1e30, -1e200)),
    **dict.fromkeys("asec acsc acoth".split(), (1.000000001, -1.000000001, -2.3, 1e30, -1e200)),
    "asech": (1e-30, 0.4, 0.999999999),
    "lambertw": (*NEAR_ZERO, -0.36787944117144, -0.366, -0.3659, 0.99, 1.01, 7.1, 1e30, 1e300),
    "acosh": (1.000000001, 7.1, 1e200),
    "expm1": (*NEAR_ZERO, -50.0, 7.1),
    "erfinv": (0.0, 0.4, -0.9),
    "sinc": (*NEAR_ZERO, 0.99, 1.01, *USUAL),
}
OTHERS: list[tuple[str, Function, Sequence[float]]] = [
    ("exp2(x)", lambda x: 2**x, USUAL),
    ("exp10(x)", lambda x: 10**x, USUAL),
    ("radians(x^3)", lambda x: mp.radians(x**3), (0.4,)),
    ("degrees(x^3)", lambda x: mp.degrees(x**3), (0.4,)),
    ("e^x", mp.exp, USUAL),
    ("log2(x)", lambda x: mp.log(x, 2), POSITIVE),
    ("rsqrt(x)", lambda x: 1 / mp.sqrt(x), POSITIVE),
    ("square(x) + cube(x) + recip(x)", lambda x: x**2 + x**3 + 1 / x, USUAL),
    ("x^-3 + x^40", lambda x: x**-3 + x**40, USUAL),
    ("x^2.5 + x^0.5", lambda x: x**2.5 + x**0.5, POSITIVE),
    ("x^x", lambda x: x**x, (0.7, 7.1)),
    ("fma(x, sin(x), x^3)", lambda x: x * mp.sin(x) + x**3, USUAL),
    ("mulzero(x, exp(x))", lambda x: x * mp.exp(x), (0.0, 0.4)),
    ("hypot(x, 3)", lambda x: mp.hypot(x, 3), USUAL),
    ("hypot(3, x)", lambda x: mp.hypot(x, 3), (0.0, 0.4)),
    ("atan2(x, -3)", lambda x: mp.atan2(x, -3), (*USUAL, 1e60)),
    ("atan2(3, x)", lambda x: mp.atan2(3, x), (*USUAL, 1e60)),
    ("lgamma(x)", lambda x: mp.log(abs(mp.gamma(x))), GAMMA),
    ("polygamma(9, x)", lambda x: mp.polygamma(9, x), GAMMA),
    ("ellipd(x)", lambda x: mp.pi / 4 * mp.hyp2f1(0.5, 1.5, 2, x), ELLIPTIC),
    ("j0(x)", lambda x: mp.besselj(0, x), (*NEAR_ZERO, *USUAL)),
    ("j1(x)", lambda x: mp.besselj(1, x), (*NEAR_ZERO, *USUAL)),
    ("jn(3, x)", lambda x: mp.besselj(3, x), (*NEAR_ZERO, *USUAL)),
    ("y0(x)", lambda x: mp.bessely(0, x), (0.4, 7.1)),
    ("y1(x)", lambda x: mp.bessely(1, x), (0.4, 7.1)),
    ("yn(3, x)", lambda x: mp.bessely(3, x), (0.4, 7.1)),
    ("i0(x)", lambda x: mp.besseli(0, x), (*NEAR_ZERO, *SEAMS, *USUAL, 700.0)),
    ("i1(x)", lambda x: mp.besseli(1, x), (*NEAR_ZERO, *SEAMS, *USUAL, -700.0)),
    ("k0(x)", lambda x: mp.besselk(0, x), (1e-30, 0.4, 7.1, 150.0)),
    ("k1(x)", lambda x: mp.besselk(1, x), (1e-30, 0.4, 7.1, 150.0)),
    ("exprel(x)", lambda x: mp.hyp1f1(1, 2, x), (*NEAR_ZERO, *SEAMS, *WIDE[:-1], 715.0, -1e30)),
    ("erfcx(x)", lambda x: mp.exp(x * x) * mp.erfc(x), (*NEAR_ZERO, *SEAMS, *USUAL, *FAR)),
    ("softplus(x)", lambda x: mp.log1p(mp.exp(x)), (0.0, *WIDE)),
    ("logaddexp(x, 3*x)", lambda x: mp.log(mp.exp(x) + mp.exp(3 * x)), (0.0, -2.5, 0.375, 800.0)),
    ("lerp(x, x^3, sin(x))", lambda x: x + (x**3 - x) * mp.sin(x), USUAL),
    ("smoothstep(x, 4, 2)", lambda x: smoothstep((2 - x) / (4 - x)), (0.4,)),
    ("smoothstep(0, x, 2)", lambda x: smoothstep(2 / x), (7.1,)),
    ("smoothstep(0, 4, x)", lambda x: smoothstep(x / 4), (0.4, 3.999999999)),
]


def smoothstep(t: mpf) -> mpf:
    return t * t * (3 - 2 * t)


def main() -> None:
    same = [(f"{name}(x)", getattr(mp, name), points) for name, points in SAME.items()]
    with Path("tests/data/derivatives.txt").open("w") as file:
        for text, function, points in same + OTHERS:
            for x in points:
                slopes = [differences(function, mpf(x), order) for order in (1, 2, 3)]
                print(text, *map(repr, [x, *slopes]), sep="; ", file=file)


def differences(function: Function, x: mpf, order: int) -> float:
    mp.dps = 150 if x == 0 or 1e-20 < abs(x) < 200 else 900
    step = (abs(x) or 1) * mpf(10) ** -(mp.dps // 5)
    terms = [
        (-1) ** k * mp.binomial(order, k) * function(x + (mpf(order) / 2 - k) * step)
        for k in range(order + 1)
    ]
    slope = mp.fsum(terms) / step**order
    return float(mp.chop(slope, 1e-45) if x == 0 else slope)


if __name__ == "__main__":
    main()
