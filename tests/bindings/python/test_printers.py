"""What SymPy's printers write is right, or is refused with a hint that leads to the right value."""

import ast
import math
import re

import hotexpr
import mpmath
import numpy
import pytest
import scipy.special
import sympy as sp
from sympy.codegen import cfunctions
from sympy.printing.numpy import NumPyPrinter, SciPyPrinter
from sympy.printing.pycode import MpmathPrinter

x, y = sp.symbols("x y", real=True)
POINTS = [(0.3, 1.7), (-0.6, 0.4), (2.5, -1.25), (-2.5, 2), (0, 0.5), (1, 1)]

PRINTERS = {
    "str": str,
    "c": sp.ccode,
    "c++": sp.cxxcode,
    "fortran 77": sp.fcode,
    "fortran 95": lambda it: sp.fcode(it, standard=95, source_format="free"),
    "octave": sp.octave_code,
    "mathematica": sp.mathematica_code,
    "maple": sp.maple_code,
    "julia": sp.julia_code,
    "rust": sp.rust_code,
    "javascript": sp.jscode,
    "r": sp.rcode,
    "glsl": sp.glsl_code,
    "python": sp.pycode,
    "numpy": lambda it: NumPyPrinter().doprint(it),
    "scipy": lambda it: SciPyPrinter().doprint(it),
    "mpmath": lambda it: MpmathPrinter().doprint(it),
    "latex": sp.latex,
}

UNARY = """sin cos tan sec csc cot asin acos atan acot asec acsc sinh cosh tanh sech csch coth asinh
    acosh atanh acoth asech acsch exp log sqrt Abs sign floor ceiling frac sinc erf erfc gamma
    loggamma digamma factorial LambertW elliptic_k elliptic_e Heaviside"""
FORMULAS = [
    *(getattr(sp, name)(x) for name in UNARY.split()),
    *(getattr(cfunctions, name)(x) for name in ["log2", "log10", "log1p", "exp2", "expm1"]),
    *(bessel(1, x) for bessel in [sp.besselj, sp.bessely, sp.besseli, sp.besselk, sp.jn]),
    *(binary(x, y) for binary in [sp.atan2, sp.Mod, sp.beta, sp.binomial, sp.KroneckerDelta]),
    cfunctions.hypot(x, y),
    sp.erfinv(x / 3),
    sp.polygamma(2, x),
    sp.Max(x, y, 1),
    sp.Min(x, y),
    x**2 * y / 3 + sp.Rational(2, 7),
    x**y,
    2**x**y,
    1 / sp.sqrt(x) - x ** sp.Rational(1, 3),
    sp.exp(-(x**2) / 2) / (1 + y**2),
    sp.pi * x + sp.E,
    sp.sqrt(2) * x + sp.log(2),
    sp.EulerGamma * x,
    1.5e-20 * x,
    sp.expand((x + 2 * y + 1) ** 4),
    sp.Piecewise((x, x < 0), (y, (x > 1) & sp.Ne(y, 2)), (1, True)),
    sp.Piecewise((x, sp.Eq(x, 1) | ~((x > 0) & (y > 0))), (2, True)),
    sp.Piecewise((x, y > 0), (sp.oo, True)),
    sp.Xor(x > 0, y > 0),
]

# Texts that are our language too, with another meaning. The manual lists each under "Who differs".
DIFFERENT = {
    ("python", "x % y"),
    ("python", "x % 1"),
    ("mpmath", "x % y"),
    ("octave", "sinc(x/pi)"),
    ("julia", "sinc(x / pi)"),
    ("str", "jn(1, x)"),
    ("maple", "jn(1, x)"),
}
# Texts that do not have SymPy's value in their own language either.
MISPRINTED = {
    ("c", "fmod(x, y)"),
    ("c++", "std::fmod(x, y)"),
    ("rust", "(-x).exp() + x.exp()*(-(-x).exp() + x.exp()).recip()"),
    ("octave", "((y > 0).*(x) + (~(y > 0)).*(inf))"),
}
# What no hint can give, since we lack the function.
LACKING = re.compile(r"Spherical|besselj\(3|j_\{1")


def group_end(text, start, step=1):
    """Where the bracket at `start` is closed; with a step of -1, where it is opened."""
    depth, at = 0, start
    while depth := depth + (text[at] in "([") - (text[at] in ")]"):
        at += step
    return at


def round_brackets(text, _, end):
    close = group_end(text, end)
    return f"{text[:end]}({text[end + 1 : close]}){text[close + 1 :]}"


def method_to_call(text, place, _):
    dot = text.rindex(".", 0, place + 1)
    start = group_end(text, dot - 1, -1) if text[dot - 1] == ")" else dot
    start = re.search(r"[\w.]*$", text[:start]).start()
    name, is_alone = re.match(r"\.(\w+)\((\))?", text[dot:]).groups()
    rest = text[dot + len(name) + 2 :]
    return f"{text[:start]}{name}({text[start:dot]}{'' if is_alone else ', '}{rest}"


class Choices(ast.NodeTransformer):
    def visit_IfExp(self, node):
        parts = [self.visit(part) for part in [node.test, node.body, node.orelse]]
        return ast.Call(ast.Name("if"), parts, [])


def braces_to_choice(text, *_):
    text = re.sub(r"\}\s*else if (.*?) \{", r") : \1 ? (", text)
    text = re.sub(r"\}\s*else \{", ") : (", text)
    return re.sub(r"if (.*?) \{", r"\1 ? (", text).replace("}", ")")


def join_fixed_form(text, *_):
    return re.sub(r"\n {5}\S ?", "", text)


def put(new):
    return lambda text, start, end: text[:start] + new + text[end:]


def define(params, body):
    return lambda text, start, end: (
        f"f{start}({params}) = {body};\n{put(f'f{start}')(text, start, end)}"
    )


def replace(pattern, new):
    return lambda text, *_: re.sub(pattern, new, text, count=1)


def repair(hint, formula):
    """What a reader does on reading the hint."""
    if found := re.fullmatch(r"for \S+\((.*?)\), write (.*)", hint):
        return define(*found.groups())
    if found := re.match(r"write '(.+?)'|write (nan)$", hint):
        return put(f" {found[1] or found[2]} ")
    repairs = {
        "write modulo(a, b) for the sign of b, as in Python, MATLAB, SymPy": put("modulo"),
        "write fract(x) for x - floor(x)": put("fract"),
        "write heaviside(x, 0.5) as in SymPy": define("x", "heaviside(x, 0.5)"),
        "write atan2(y, x) for Maple's arctan(y, x), and for Mathematica's ArcTan[x, y]": define(
            "x, y", "atan2(y, x)"
        ),
        "write acot(x) for atan(1/x)": put("acot"),
        "write ellipk(m) as in Mathematica": put("ellipk"),
        "write ellipe(m) as in Mathematica": put("ellipe"),
        "for Euler's number, write e": put("e"),
        "for Maple's constant, write EulerGamma": put("EulerGamma"),
        "every number is a float already: leave it out": put(""),
        "write a for cmplx(a, 0)": replace(r"cmplx\((\w+), 0d0\)", r"\1"),
        "infinity is inf": replace(r"Number\.POSITIVE_INFINITY|huge\(0d0\)", "inf"),
        "for Julia's fraction (a/b)": replace(r"(\d+) // (\d+)", r"(\1/\2)"),
        "to continue a line, end it with '\\'": put("\\"),
        "to continue a line, leave it out": put(""),
        "delete each mark in column 6 and join": join_fixed_form,
        "a number takes no kind": put(""),
        "a call has round brackets": round_brackets,
        "write f(x, a) for the method x.f(a)": method_to_call,
        "write copysign(1, x) for Rust's": replace(r"\((\w+)\)\.signum\(\)", r"copysign(1, \1)"),
        "write max(u) for functools.reduce": replace(
            r"functools.reduce\(numpy.(...)imum, ", r"\1("
        ),
        "elsewhere a choice is c ? a : b": braces_to_choice,
        "write a choice as if(c, a, b)": lambda text, *_: ast.unparse(
            Choices().visit(ast.parse(text))
        ),
        "a definition needs no keyword or type": replace(
            r"(?:(?:const|var|double|float) )+(\w+)(?:: f64)?", r"\1"
        ),
        "a definition needs no keyword or brackets": replace(r"parameter \((.*)\)", r"\1"),
        "leave out 'default ='": replace("default=", ""),
        "to multiply, write '*'": lambda text, start, _: f"{text[:start]}*{text[start:]}",
        "for an exclusive or, write '!='": put("!="),
        "write !a != !b": replace(r"(.*) \.neqv\. (.*)", r"!(\1) != !(\2)"),
        "for the factorial of n, write gamma(n + 1)": replace(r"(\w+)!", r"gamma(\1 + 1)"),
        "LaTeX is not read: type the formula as plain text": lambda *_: plain_text(formula),
    }
    return next((action for words, action in repairs.items() if words in hint), None)


def plain_text(formula):
    return str(formula.to_nnf() if isinstance(formula, sp.Xor) else formula)


def compile_by_hints(text, formula):
    for _ in range(50):
        try:
            return hotexpr.compile(text, "x, y -> 1")
        except hotexpr.Error as error:
            action = repair(str(error).partition("\nhint: ")[2], formula)
            assert action, f"the hint leads nowhere: {error}"
            start = sum(map(len, text.splitlines(True)[: error.line - 1])) + error.column - 1
            text = action(text, start, start + str(error).splitlines()[2].count("^"))
    raise AssertionError(f"the hints lead in a circle: {text}")


def real_values(formula):
    """SymPy's value at each point where it has a real one."""
    for point in POINTS:
        at = dict(zip([x, y], map(sp.nsimplify, point), strict=True))
        value = formula.subs(at)
        value = sp.Integer(bool(value)) if value in (sp.true, sp.false) else value.evalf()
        if value.is_real or isinstance(formula, sp.Piecewise):
            yield point, float(value)


@pytest.fixture(scope="module")
def cases():
    cases = [(formula, list(real_values(formula))) for formula in FORMULAS]
    assert all(len(values) >= 2 for _, values in cases)
    return cases


@pytest.mark.parametrize("printer", PRINTERS)
def test_a_printed_formula_is_right_or_its_hints_lead_there(printer, cases):
    faults, right = [], 0
    for formula, values in cases:
        try:
            text = PRINTERS[printer](formula)
        except (NotImplementedError, ValueError, TypeError, AttributeError):
            continue
        if LACKING.search(text):
            with pytest.raises(hotexpr.Error, match=r"not built in|LaTeX|fraction|round brackets"):
                hotexpr.compile(text, "x, y")
            continue
        try:
            program = compile_by_hints(text, formula)
        except AssertionError as fault:
            faults.append(str(fault))
            continue
        got = [(program(*point), value) for point, value in values]
        # The GLSL printer gives its constants nine digits.
        is_right = all(a == pytest.approx(b, rel=1e-8, abs=1e-30) for a, b in got)
        right += is_right
        if is_right == ((printer, text) in DIFFERENT | MISPRINTED):
            faults.append(f"{formula} as {text}: {got}")
    assert not faults, "\n".join(faults)
    assert right > len(cases) / 3


def test_no_other_function_is_offered_for_a_name_that_exists():
    libraries = [math, numpy, scipy.special, sp.functions, mpmath]
    names = {name for it in libraries for name in dir(it) if re.fullmatch(r"[A-Za-z]\w*", name)}
    offers = []
    for name in sorted(names):
        try:
            hotexpr.compile(f"{name}(x)", "x")
        except hotexpr.Error as error:
            offers += [f"{name}: {it}" for it in re.findall("did you mean .*", str(error))]
    assert not offers, offers


@pytest.mark.parametrize(
    ("prefix", "library"),
    [("math", math), ("np", numpy), ("scipy.special", scipy.special), ("mpmath", mpmath)],
)
@pytest.mark.filterwarnings("ignore")
def test_a_name_after_a_library_has_its_value_there(prefix, library):
    faults, compared = [], 0
    for name in dir(library):
        for call, points in [
            ("(x)", [[0.3], [2.5], [-1.5]]),
            ("(x, y)", [[-7, 3], [2.5, 2], [1, 0.5]]),
        ]:
            try:
                program = hotexpr.compile(f"{prefix}.{name}{call}", f"{call[1:-1]} -> 1")
            except hotexpr.Error:
                continue
            for point in points:
                try:
                    value = complex(getattr(library, name)(*point))
                except (ValueError, TypeError):
                    continue
                if value.imag == 0 and math.isfinite(value.real):
                    compared += 1
                    if program(*point) != pytest.approx(value.real, rel=1e-12):
                        faults.append((name, point, program(*point), value))
    assert not faults, faults
    assert compared > 40
