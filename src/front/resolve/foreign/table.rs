//! The functions of NumPy, C, Fortran, MATLAB, SymPy, Mathematica, Maple, Maxima and their kin.

use super::Meaning::{self, *};
use super::Row;
use super::expansions::*;

type Text = &'static str;

const fn row(names: Text, params: Text, meaning: Meaning) -> Row {
    Row { names, params, meaning }
}

const fn same(names: Text, ours: Text) -> Row {
    row(names, "", Name(ours))
}

const fn advice(names: Text, hint: Text) -> Row {
    row(names, "", Advice(hint))
}

/// Each prefix, and the names that mean the same with it as without. Any other needs a row.
/// C's names also come with `f` and `l` after them.
pub(super) const LIBRARIES: &[(Text, Text)] = &[
    (
        "std::",
        "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2
         log10 log1p sqrt cbrt pow hypot fma erf erfc tgamma lgamma abs fabs floor ceil trunc rint
         nearbyint round fmod fmin fmax copysign isnan isinf isfinite clamp lerp ldexp scalbn
         cyl_bessel_j cyl_neumann cyl_bessel_i cyl_bessel_k",
    ),
    (
        "math.",
        "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2
         log10 log1p sqrt cbrt pow hypot fma erf erfc gamma lgamma fabs floor ceil trunc fmod
         copysign isnan isinf isfinite radians degrees prod ldexp",
    ),
    (
        "np.",
        "sin cos tan asin acos atan atan2 arcsin arccos arctan arctan2 sinh cosh tanh asinh acosh
         atanh arcsinh arccosh arctanh exp exp2 expm1 log log2 log10 log1p logaddexp sqrt cbrt pow
         power float_power hypot square reciprocal abs fabs absolute floor ceil trunc rint fmod
         where clip minimum maximum fmin fmax sign copysign isnan isinf isfinite radians degrees
         deg2rad rad2deg ldexp i0 equal not_equal less less_equal greater greater_equal logical_and
         logical_or logical_not logical_xor cross outer trace transpose sort",
    ),
    (
        "Math.",
        "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log2 log10
         log1p sqrt cbrt pow hypot abs floor ceil trunc sign min max",
    ),
    (
        "scipy.special.",
        "erf erfc erfcx erfinv gamma gammaln loggamma digamma polygamma j0 j1 y0 y1 i0 i1 k0 k1
         ellipk ellipe expit exprel softplus lambertw cbrt exp2 exp10 expm1 log1p",
    ),
    (
        "mpmath.",
        "sin cos tan sec csc cot asin acos atan atan2 acot asec acsc sinh cosh tanh sech csch coth
         asinh acosh atanh acoth asech acsch exp expm1 log ln log10 log1p sqrt power hypot erf erfc
         erfinv gamma loggamma digamma sinc besselj bessely besseli besselk ellipk ellipe
         lambertw fabs floor ceil sign radians degrees",
    ),
];

/// The names that Fortran also has with `d` before them.
pub(super) const SPECIFIC_IN_FORTRAN: Text = "sin cos tan asin acos atan atan2 sinh cosh tanh \
    asinh acosh atanh exp log log10 sqrt abs erf erfc";

const REMAINDER: Text = "languages disagree on its sign: write modulo(a, b) for the sign of b, as \
    in Python, MATLAB, SymPy, Maxima and Mathematica, or fmod(a, b) for the sign of a, as in Fortran";
const RANDOM: Text = "a formula gives the same value each time: write hash(i, seed) for a number \
    in [0, 1), where i differs from point to point, or randn(i, seed) for a normal one";

/// The first row that has the name and the count of arguments is the one.
#[rustfmt::skip]
pub(super) static ROWS: &[Row] = &[
    // Angles
    same("arcsinh arsinh", "asinh"),
    same("arccosh arcosh", "acosh"),
    same("arctanh artanh", "atanh"),
    same("ArcCot", "acot"),
    same("arcsec", "asec"),
    same("arccsc", "acsc"),
    same("arccoth", "acoth"),
    same("arcsech", "asech"),
    same("arccsch", "acsch"),
    same("cotan", "cot"),
    same("cosec", "csc"),
    same("deg2rad", "radians"),
    same("rad2deg", "degrees"),
    row("np.sinc scipy.special.sinc", "x", Formula("sinc(pi*x)")),
    row("sine", "x", Near("sin(x)")),
    row("cosine", "x", Near("cos(x)")),
    row("sind", "x", Near("sin(radians(x))")),
    row("cosd", "x", Near("cos(radians(x))")),
    row("tand", "x", Near("tan(radians(x))")),
    row("asind", "x", Near("degrees(asin(x))")),
    row("acosd", "x", Near("degrees(acos(x))")),
    row("atand", "x", Near("degrees(atan(x))")),
    row("atan2d", "y, x", Near("degrees(atan2(y, x))")),
    row("sinpi", "x", Near("sin(pi*x)")),
    row("cospi", "x", Near("cos(pi*x)")),
    row("arctan", "a, b", Advice("languages disagree on the order: write atan2(y, x) for Maple's \
        arctan(y, x), and for Mathematica's ArcTan[x, y]")),
    advice("arccot", "languages disagree on it below 0: write acot(x) for atan(1/x), or \
        pi/2 - atan(x) as in Maple"),
    // Powers
    same("power float_power powi", "pow"),
    same("reciprocal", "recip"),
    same("inversesqrt", "rsqrt"),
    same("cuberoot", "cbrt"),
    same("alog", "log"),
    same("alog10", "log10"),
    same("ln_1p", "log1p"),
    same("exp_m1", "expm1"),
    same("mul_add", "fma"),
    row("hypot", "x", Advice("write abs(x) for one number, or norm(u) for an array")),
    row("hypot", "", Expansion(&HYPOT)),
    row("math.log mpmath.log", "x, base", Formula("log(x)/log(base)")),
    row("ldexp scalbn", "x, n", Formula("x*exp2(trunc(n/2))*exp2(n - trunc(n/2))")),
    row("log", "a, b", Advice("languages disagree on which is the base: write log(x)/log(base)")),
    advice("lg", "languages disagree on its base: write log10(x) or log2(x)"),
    advice("sqr", "languages disagree on it: write x^2 or sqrt(x)"),
    row("nthroot surd", "x, n", Near("sign(x)*abs(x)^(1/n)")),
    // Special functions
    same("gammaln loggamma log_gamma lngamma algama dlgama", "lgamma"),
    same("inverseerf inverse_erf", "erfinv"),
    same("erfc_scaled", "erfcx"),
    same("expit logisticsigmoid", "sigmoid"),
    same("log1pexp", "softplus"),
    same("productlog lambert_w", "lambertw"),
    same("elliptic_k elliptic_kc", "ellipk"),
    same("elliptic_e elliptic_ec", "ellipe"),
    same("bessel_j0 besselj0", "j0"),
    same("bessel_j1 besselj1", "j1"),
    same("bessel_y0 bessely0", "y0"),
    same("bessel_y1 bessely1", "y1"),
    row("bessel_jn", "n, x", Name("jn")),
    row("bessel_yn", "n, x", Name("yn")),
    row("polygamma scipy.special.psi", "x", Name("digamma")),
    row("besselj bessel_j cyl_bessel_j scipy.special.jv scipy.special.jn", "", Expansion(&BESSEL_J)),
    row("bessely bessel_y cyl_neumann scipy.special.yv scipy.special.yn", "", Expansion(&BESSEL_Y)),
    row("besseli bessel_i cyl_bessel_i scipy.special.iv", "", Expansion(&BESSEL_I)),
    row("besselk bessel_k cyl_bessel_k scipy.special.kv", "", Expansion(&BESSEL_K)),
    row("psi", "x", Near("digamma(x)")),
    row("psi", "n, x", Near("polygamma(n, x)")),
    row("trigamma", "x", Near("polygamma(1, x)")),
    row("factorial fact fac", "n", Near("gamma(n + 1)")),
    row("beta", "a, b", Near("gamma(a)*gamma(b)/gamma(a + b)")),
    row("binomial binom bincoeff nchoosek comb", "n, k",
        Near("gamma(n + 1)/(gamma(k + 1)*gamma(n - k + 1))")),
    row("erfcinv inverseerfc", "x", Near("-normal_quantile(x/2, 0, 1)/sqrt(2)")),
    row("logit", "p", Near("log(p/(1 - p))")),
    row("logistic", "x", Near("sigmoid(x)")),
    row("ndtr normcdf pnorm", "x", Near("normal_cdf(x, 0, 1)")),
    row("ndtri norminv qnorm", "p", Near("normal_quantile(p, 0, 1)")),
    row("lambertw", "a, b", Advice("only the principal branch is built in: lambertw(x)")),
    row("gamma", "a, x", Advice("the incomplete gamma function is not built in")),
    advice("elliptick", "languages disagree on its argument: write ellipk(m) as in Mathematica, \
        or ellipk(k^2) as in Maple"),
    advice("elliptice", "languages disagree on its argument: write ellipe(m) as in Mathematica, \
        or ellipe(k^2) as in Maple"),
    // Rounding and remainders
    same("absolute", "abs"),
    same("ceiling", "ceil"),
    same("entier", "floor"),
    same("aint dint truncate integerpart np.fix", "trunc"),
    same("nint anint dnint idnint", "round"),
    row("nearbyint np.round np.around mpmath.nint", "x", Name("rint")),
    same("amod dmod", "fmod"),
    same("np.mod np.remainder mpmath.fmod", "modulo"),
    same("mpmath.frac", "fract"),
    row("Math.round", "x", Formula("if(x - floor(x) >= 0.5, ceil(x), floor(x))")),
    row("fractionalpart", "x", Formula("x - trunc(x)")),
    row("round", "x, n", Advice("to keep n decimals, write round(x*10^n)/10^n")),
    row("np.round np.around", "x, n", Advice("to keep n decimals, write rint(x*10^n)/10^n")),
    advice("mod", REMAINDER),
    advice("rem", "languages disagree on its sign: write fmod(a, b) for the sign of a, as in \
        MATLAB, or modulo(a, b) for the sign of b"),
    advice("remainder", "languages disagree on it: write a - b*rint(a/b) as in C, or modulo(a, b) \
        as in NumPy"),
    advice("int", "languages disagree on it: write trunc(x) to drop the fraction, or round(x)"),
    advice("fix", "languages disagree on it: write trunc(x) as in MATLAB, or floor(x) as in Maxima"),
    advice("frac", "languages disagree on it: write fract(x) for x - floor(x), or x - trunc(x)"),
    // Choice and logic
    same("where iif", "if"),
    same("clip", "clamp"),
    same("minimum amin1 dmin1", "min"),
    same("maximum amax1 dmax1", "max"),
    same("signum", "sign"),
    same("dsign", "copysign"),
    same("unitstep", "step"),
    row("pmin", "a, b", Name("min")),
    row("pmax", "a, b", Name("max")),
    row("piecewise", "", Expansion(&PIECEWISE)),
    row("np.select", "", Expansion(&SELECT)),
    row("merge", "a, b, c", Formula("if(c, a, b)")),
    row("std::min", "a, b", Formula("if(b < a, b, a)")),
    row("std::max", "a, b", Formula("if(a < b, b, a)")),
    row("np.heaviside", "x, at_zero", Formula("if(x != x, x, heaviside(x, at_zero))")),
    row("Eq equal kroneckerdelta kron_delta", "a, b", Formula("a == b")),
    row("Ne not_equal notequal", "a, b", Formula("a != b")),
    row("less", "a, b", Formula("a < b")),
    row("less_equal", "a, b", Formula("a <= b")),
    row("greater", "a, b", Formula("a > b")),
    row("greater_equal", "a, b", Formula("a >= b")),
    row("logical_and", "a, b", Formula("a and b")),
    row("logical_or", "a, b", Formula("a or b")),
    row("logical_not", "a", Formula("!a")),
    row("logical_xor", "a, b", Formula("!a != !b")),
    row("boole charfun", "c", Formula("c != 0")),
    same("np.logical_and.reduce", "all"),
    same("np.logical_or.reduce", "any"),
    row("xor", "a, b", Near("!a != !b")),
    row("saturate", "x", Near("clamp(x, 0, 1)")),
    row("relu ramp", "x", Near("max(x, 0)")),
    row("dim fdim", "a, b", Near("max(a - b, 0)")),
    row("unit_step", "x", Near("x > 0")),
    row("hstep", "x", Near("heaviside(x, 0.5)")),
    row("sign", "a, b", Advice("for Fortran's sign(a, b), write copysign(a, b)")),
    row("heaviside heavisidetheta", "x", Advice("languages disagree on its value at 0: write \
        heaviside(x, 0.5) as in SymPy and MATLAB, or step(x) for 1")),
    advice("dirac diracdelta", "an impulse has no value: write a narrow peak, such as \
        normal_pdf(x, 0, width)"),
    advice("and or not", "these are operators, in lower case: a and b, a or b, not a"),
    advice("smin", "shaders differ on it: define your own, or write smooth_min(a, b, k)"),
    advice("smax", "shaders differ on it: define your own, or write smooth_max(a, b, k)"),
    // Arrays
    same("determinant np.linalg.det", "det"),
    same("np.linalg.inv", "inverse"),
    same("np.arange", "range"),
    row("np.sum", "*u", Formula("sum(u)")),
    row("np.prod", "*u", Formula("prod(u)")),
    row("np.mean", "*u", Formula("mean(u)")),
    row("np.min np.amin minval", "*u", Formula("min(u)")),
    row("np.max np.amax maxval", "*u", Formula("max(u)")),
    row("np.argmin", "*u", Formula("argmin(u)")),
    row("np.argmax", "*u", Formula("argmax(u)")),
    row("np.all", "*u", Formula("all(u)")),
    row("np.any", "*u", Formula("any(u)")),
    row("np.size", "*u", Formula("size(u)")),
    row("np.linalg.norm norm2", "*u", Formula("norm(u)")),
    row("np.dot np.matmul matmul dot_product", "u, v", Formula("u @ v")),
    row("np.array np.asarray np.float64 ImmutableDenseMatrix", "u", Formula("u")),
    row("mpmath.mpf", "", Expansion(&MPF)),
    row("amin", "u", Near("min(u)")),
    row("amax", "u", Near("max(u)")),
    row("logsumexp", "u", Near("max(u) + log(sum(exp(u - max(u))))")),
    row("np.min np.amin", "a, b", Advice("its second argument is an axis: write np.minimum(a, b) \
        for the lesser of two, or min(A) for axis 0")),
    row("np.max np.amax", "a, b", Advice("its second argument is an axis: write np.maximum(a, b) \
        for the greater of two, or max(A) for axis 0")),
    row("norm", "u, p", Advice("only the Euclidean norm is built in: for a vector's p-norm write \
        sum(abs(u)^p)^(1/p), or max(abs(u)) where p is inf")),
    advice("length", "languages disagree on it: write norm(u) or size(u)"),
    advice("enumerate", "write for i, v in zip(range(size(u)), u)"),
    advice("matrix mat2 mat3 mat4", "a matrix is an array of its rows, as in [[a, b], [c, d]]"),
    advice("np.interp", "write interp(x, knots, values, \"clamp\")"),
    // Others
    advice("real dble double float", "every number is a float already: leave it out"),
    row("Rational", "a, b", Formula("a/b")),
    row("Integer", "x", Name("trunc")),
    advice("re", "only a complex formula has re(z); of a real x, it is x"),
    advice("im imag aimag", "only a complex formula has im(z); of a real x, it is 0"),
    advice("conj conjg conjugate", "only a complex formula has conj(z); of a real x, it is x"),
    advice("arg angle", "only a complex formula has arg(z); of a real x, it is atan2(0, x), and \
        the angle of a point is atan2(y, x)"),
    advice("cmplx complex", "write a for cmplx(a, 0), and a + b*i in a complex formula"),
    advice("huge", "the largest double is 1.7976931348623157e308; infinity is inf"),
    row("diff", "f, x, n", Advice("write diff(diff(f, x), x) for the second derivative")),
    advice("derivative", "write diff(f, x)"),
    advice("rand random drand48 uniform", RANDOM),
    advice("perlin snoise simplex", "write noise(x, y, z)"),
];

/// Functions that others have and we lack, so that none is taken for a slip or a variable.
pub(super) const LACKING: Text = "erfi erf2 erf2inv dawsn dawson wofz fresnels fresnelc gammainc
    gammaincc lowergamma uppergamma gamma_incomplete rgamma betainc betaln lbeta zeta polylog expint
    expi expn exp1 Ei Si Ci Shi Chi li Li airy airyai airybi hankel1 hankel2 sphericalbesselj
    sphericalbessely spherical_jn spherical_yn jv yv iv kv ellipf ellipj ellipkinc ellipeinc ellipkm1
    elliptic_f elliptic_pi legendre hermite laguerre chebyshevt hyper hyp1f1 hyp2f1 factorial2
    gcd lcm modf frexp logb ilogb nextafter cumsum cumprod median std var integral integrate";
