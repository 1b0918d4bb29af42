/* With floating-point traps on, a guarded formula runs on every engine, and leaves no flag. */
#include "check.h"

#include <fenv.h>

enum { TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW, POINTS = 37 };

static const struct {
  const char *source;
  double x, a, expected;
} CASES[] = {
    {"if(x > 0, 1/x, 7)", 0, 0, 7},
    {"x > 0 ? sqrt(x) : x < -9 ? log(x) : 3", -4, 0, 3},
    {"x > 0 and log(x) > 1", -1, 0, 0},
    {"x == 0 or 1/x > 1", 0, 0, 1},
    {"r = 1/x; if(x > 0, r, 0) + if(x < 0, r, 5)", 0, 0, 5},
    {"r = 1/x; s = if(x > 0, r, 0); if(s > 0, r, 2)", 0, 0, 2},
    {"if(x > 0, 1/a + log(a), 4)", 0, 0, 4},
    {"if(a > 0, x/a, 6)", 1, 0, 6},
    {"if(x > 0, 1/0 + sqrt(-1) + 1e300*1e300, 8)", 0, 0, 8},
    {"if(x < 700, exp(x) + exp(x + 1), 9)", 1e300, 0, 9},
    {"exp(x) + exp(2*x) + 1", -1e300, 0, 1},
    {"(x < 1) + isnan(min(x, a)) + isnan(max(a, x)) + isnan(sin(x))", NAN, 0, 3},
    {"x^a", 0, 1.5, 0},
    {"{ s = 1; for k in range(x) { s += k/x }; s }", 0, 0, 1},
    {"{ s = 1; for k in range(x) { s += k*log(x) + 1/a }; s }", 0, 0, 1},
    {"{ s = 1; for k in range(a) { if k*x > 0 { s += 1/x } }; s }", 0, 3, 1},
    {"{ s = 1; for k in range(a) { for n in range(k*x) { s += n*(1/x) } }; s }", 0, 3, 1},
    {"f(u) = { while u < 9 { u += 1 }; u }; if(x > 0, f(1/x), 0) + if(x > 1, f(1/x), 0) + f(x)", 0, 0, 9},
};

/* Ten guards share each quotient, which is too many to repeat it under each. */
static const char *const TANGLED =
    "r = 1/x; if(x == 1, r, 1) + if(x == 2, r, 1) + if(x == 3, r, 1) + if(x == 4, r, 1) + if(x == 5, r, 1)"
    " + if(x == 6, r, 1) + if(x == 7, r, 1) + if(x == 8, r, 1) + if(x == 9, r, 1) + if(x == 10, r, 1)";

/* Each would trap at x = -1e300 if it were hoisted out of a loop's branch that is not taken. */
static const char *const TRAPPING[] = {"sqrt(x)",  "log(x)",       "exp(-x)",      "x*x",
                                       "x/1e-100", "fma(x, x, x)", "x - 1.7976931348623157e308"};

static void run(const char *source, double x, double a, double expected) {
  hx_program *program = compile(source, "x; a -> 1");
  double value = -1;
  OK(hx_eval(program, &x, 1, &a, 1, &value, 1, NULL));
  CHECK(value == expected);

#ifdef HAS_JIT
  hx_jit *jit;
  hx_direct_kernel direct;
  OK(hx_jit_new(program, &jit, NULL));
  value = -1;
  hx_jit_kernel(jit)(&x, &a, &value);
  CHECK(value == expected);
  OK(hx_jit_direct_kernel(jit, 1, &direct, NULL));
  CHECK(((double (*)(double, const double *))direct)(x, &a) == expected);
  hx_jit_free(jit);
#endif

  hx_prepared *prepared;
  OK(hx_prepared_new(program, &a, 1, &prepared, NULL));
  value = -1;
  OK(hx_prepared_call(prepared, &x, 1, &value, 1, NULL));
  CHECK(value == expected);
  hx_prepared_free(prepared);

  /* The neighbours take the other branches. */
  double column[POINTS];
  for (int i = 0; i < POINTS; i++) column[i] = i % 2 ? i - 20 : x;
  hx_batch *batch;
  OK(hx_batch_new(program, &batch, NULL));
  OK(hx_batch_eval(batch, POINTS, (const double *[]){column}, 1, &a, 1, (double *[]){column}, 1, NULL));
  for (int i = 0; i < POINTS; i += 2) CHECK(column[i] == expected);
  hx_batch_free(batch);
  hx_program_free(program);
}

int main(void) {
  /* Few Arm CPUs can trap; there, the flags tell. */
  int enabled = feenableexcept(TRAPS) == -1 ? 0 : TRAPS;
  for (size_t i = 0; i < COUNT(CASES); i++) run(CASES[i].source, CASES[i].x, CASES[i].a, CASES[i].expected);
  run(TANGLED, 0, 0, 10);
  for (size_t i = 0; i < COUNT(TRAPPING); i++) {
    char source[128];
    snprintf(source, sizeof source, "{ s = 1; for k in range(a) { if k*x > 0 { s += %s } }; s }", TRAPPING[i]);
    run(source, -1e300, 3, 1);
  }
  CHECK(fegetexcept() == enabled && !fetestexcept(TRAPS));

  /* What is compiled does not depend on the host's rounding mode. */
  double value;
  fesetround(FE_UPWARD);
  OK(hx_constant("1/3 + 0.3", &value, NULL));
  CHECK(fegetround() == FE_UPWARD && value == 0x1.4444444444444p-1);
}
