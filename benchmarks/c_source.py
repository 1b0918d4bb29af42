"""Writes a formula as the C that a careful programmer would write for speed."""

from .translate import ALGEBRAIC, TRANSCENDENTAL, Dialect, Translation
from .workloads import Workload

FORMS = {
    "number": "({} ? 1.0 : 0.0)",
    "if": "({} ? {} : {})",
    "!": "(!{})",
    "powi": "__builtin_powi({}, {})",
}
LAZY = Dialect(FORMS | {"&": "({} && {})", "|": "({} || {})"}, inlines=False)
# No call stands under a condition, where gcc would not vectorise it.
EAGER = Dialect(FORMS, stored=("if", *TRANSCENDENTAL, *ALGEBRAIC), inlines=False)

# min and max are one instruction each: unlike ours, they do not take care of NaN.
PRELUDE = """#define _GNU_SOURCE
#include <math.h>
#include <stddef.h>
#define INLINE static inline __attribute__((always_inline)) double
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif
#ifdef __FAST_MATH__
#define min fmin
#define max fmax
#else
INLINE min(double a, double b) { return a < b ? a : b; }
INLINE max(double a, double b) { return a > b ? a : b; }
#endif
"""

# gcc fuses sin and cos into a sincos that it cannot vectorise, unless it does not recognise cos.
UNFUSED_COS = """double unfused_cos(double) __asm__("cos")
    __attribute__((const, nothrow, simd("notinbranch")));
#define cos unfused_cos
"""


def statements(code: Translation) -> list[str]:
    return [
        f"const {'int' if value.is_truth else 'double'} {name} = {value.code};"
        for name, value in code.statements.items()
    ]


def load(variable: str, count: int, source: str) -> list[str]:
    return [f"const double {variable}{i} = {source.format(i)};" for i in range(count)]


def point_source(workload: Workload, code: Translation) -> str:
    """Defines `point`, an hx_kernel."""
    lines = [
        "void point(const double *inputs, const double *params, double *restrict outputs) {",
        *load("x", len(workload.inputs), "inputs[{}]"),
        *load("p", len(workload.params), "params[{}]"),
        *statements(code),
        *(f"outputs[{i}] = {output};" for i, output in enumerate(code.outputs)),
        "}",
    ]
    return PRELUDE + "\n".join(lines)


def batch_source(workload: Workload, code: Translation) -> str:
    """Defines `batch`, with the arguments of hx_batch_eval."""
    lines = [
        UNFUSED_COS if {"sin", "cos"} <= code.math_calls else "",
        "int batch(const void *self, size_t count, const double *const *inputs,",
        "          size_t input_count, const double *params, size_t param_count,",
        "          double *const *outputs, size_t output_count, void *error) {",
        *load("*in", len(workload.inputs), "inputs[{}]"),
        *load("p", len(workload.params), "params[{}]"),
        *(f"double *out{i} = outputs[{i}];" for i in range(workload.output_count)),
        "INDEPENDENT",
        "for (size_t i = 0; i < count; i++) {",
        *load("x", len(workload.inputs), "in{}[i]"),
        *statements(code),
        *(f"out{i}[i] = {output};" for i, output in enumerate(code.outputs)),
        "}",
        "return 0;",
        "}",
    ]
    return PRELUDE + "\n".join(lines)
