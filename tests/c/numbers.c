/* Other kinds of number from C, and the complex functions against C's own. */
#include "check.h"

#include <complex.h>
#include <fenv.h>

static void checked(void) {
  enum { N = 3000 };
  static double x[N];
  hx_program *program = compile("1/(1 + exp(x)) + (sqrt(x) > 0)", "x");
  for (int k = 0; k < N; k++) x[k] = k == 2500 ? -4 : k;
  hx_error *error;
  const double *inputs[] = {x};
  double *outputs[] = {x};
  CHECK(hx_eval_checked_batch(program, N, inputs, 1, NULL, 0, outputs, 1, &error) == HX_ERROR_DOMAIN);
  CHECK(hx_error_point(error) == 2500 && strstr(hx_error_message(error), "sqrt(-4)"));
  CHECK(x[0] == 0.5 && x[2499] == 1 && x[2500] == -4 && x[2501] == 2501);
  hx_error_free(error);
  OK(hx_eval_checked_batch(program, 0, inputs, 1, NULL, 0, outputs, 1, NULL));
  hx_program *scaled = compile("a*x", "x; a");
  CHECK(hx_eval_checked_batch(scaled, 2, (const double *[]){x + 2}, 1, x + 1, 1, outputs, 1, NULL) ==
        HX_ERROR_INVALID_ARGUMENT && x[0] == 0.5);
  hx_program_free(scaled);
  float narrow = 0;
  OK(hx_eval_checked_f32(program, &narrow, 1, NULL, 0, &narrow, 1, NULL));
  CHECK(narrow == 0.5f);
  CHECK(hx_eval_checked(program, NULL, 1, NULL, 0, x, 1, NULL) == HX_ERROR_INVALID_ARGUMENT);
  CHECK(hx_eval_checked(program, x, 2, NULL, 0, x, 1, NULL) == HX_ERROR_WRONG_ARITY);
  hx_program_free(program);
}

/* The outputs are NaN where the point fails, and untouched where the call is refused. */
static void outputs_after_an_error(void) {
  hx_options *options = hx_options_new();
  hx_options_set_max_iterations(options, 10);
  hx_program *endless, *huge = compile("x + 1e300", "x"), *unbound = compile("q[x]", "x; q[]");
  OK(hx_compile("{ y = x; while y > 0 { y += 1 }; y }", "x", options, &endless, NULL));
  const hx_program *failing[] = {endless, unbound};
  const hx_status statuses[] = {HX_ERROR_LIMIT, HX_ERROR_INVALID_ARGUMENT};
  for (size_t k = 0; k < COUNT(failing); k++) {
    double x = 1;
    hx_double_double wide = {1, 0};
    hx_dual dual = {1, 1};
    CHECK(hx_eval_checked(failing[k], &x, 1, NULL, 0, &x, 1, NULL) == statuses[k]);
    CHECK(hx_eval_double_double(failing[k], &wide, 1, NULL, 0, &wide, 1, NULL) == statuses[k]);
    CHECK(hx_eval_dual(failing[k], &dual, 1, NULL, 0, &dual, 1, NULL) == statuses[k]);
    CHECK(isnan(x) && isnan(wide.hi) && isnan(dual.value));
  }
  float narrow = 7;
  CHECK(hx_eval_checked_f32(huge, &narrow, 1, NULL, 0, &narrow, 1, NULL) == HX_ERROR_DOMAIN && narrow == 7);
  hx_program_free(endless), hx_program_free(huge), hx_program_free(unbound), hx_options_free(options);
}

static int32_t negate(const double *x, size_t count, double *y, size_t results, void *data) {
  return y[0] = -x[0], count != 1 || results != 1 || data;
}

static int32_t negate_interval(const hx_interval *x, size_t count, hx_interval *y, size_t results,
                               void *data) {
  return y[0] = (hx_interval){-x->hi, -x->lo}, count != 1 || results != 1 || data;
}

static int32_t negate_complex(const double *x, size_t count, double *y, size_t results, void *data) {
  return y[1] = -x[1], negate(x, count, y, results, data);
}

static void host_forms(void) {
  hx_options *options = hx_options_new();
  hx_host_function function = {.name = "f", .arity = 1, .callback = negate};
  function.interval_callback = negate_interval, function.complex_callback = negate_complex;
  OK(hx_options_add_function(options, &function, NULL));
  hx_program *real, *lowered;
  OK(hx_compile("f(x)", NULL, options, &real, NULL));
  OK(hx_compile_complex("f(x)", NULL, options, &lowered, NULL));
  hx_interval range = {1, 2};
  double complex z = 1 + 2 * I;
  OK(hx_eval_interval(real, &range, 1, NULL, 0, &range, 1, NULL));
  OK(hx_eval(lowered, (double *)&z, 2, NULL, 0, (double *)&z, 2, NULL));
  CHECK(range.lo == -2 && range.hi == -1 && z == -1 - 2 * I);
  hx_program_free(real), hx_program_free(lowered), hx_options_free(options);
}

/* The host's rounding mode neither matters nor changes, and no trap fires. */
static void under_host_modes(void) {
  hx_program *program = compile("sqrt(x)/3", "x");
  hx_interval boxes[] = {{1, 1}, {-1, 9}}, ranges[2];
  hx_double_double one = {1, 0}, third;
  double bad = -1;
  bool maybe_nan[2];
  fesetround(FE_UPWARD), feenableexcept(FE_INVALID | FE_DIVBYZERO);
  OK(hx_eval_intervals(program, 2, boxes, 1, NULL, 0, ranges, 1, maybe_nan, NULL));
  OK(hx_eval_double_double(program, &one, 1, NULL, 0, &third, 1, NULL));
  CHECK(hx_eval_checked(program, &bad, 1, NULL, 0, &bad, 1, NULL) == HX_ERROR_DOMAIN);
  CHECK(fegetround() == FE_UPWARD);
  fesetround(FE_TONEAREST), fedisableexcept(FE_ALL_EXCEPT);
  CHECK(ranges[0].lo == 1. / 3 && ranges[0].hi == nextafter(1. / 3, 1) && !maybe_nan[0]);
  CHECK(ranges[1].lo == 0 && ranges[1].hi == 1 && maybe_nan[1]);
  CHECK(third.hi == 1. / 3 && third.lo == 0x1p-54 / 3);
  hx_program_free(program);
}

#ifndef _WIN32 /* MinGW's complex functions are too inaccurate to judge by. */
typedef long double complex wide;
static wide reciprocal(wide z) { return 1 / z; }
static wide secant(wide z) { return 1 / ccosl(z); }

/* Every pair of these parts, so both sides of each cut and each branch point. */
static void like_c(const char *source, wide (*oracle)(wide)) {
  static const double sizes[] = {0, 1e-300, 1e-30, 1e-9, 0.3, 0.7, 1 - 1e-9, 1, 1.2, 2, 25, 90, 1e13, 1e30, 1e300};
  enum { SIDE = 2 * COUNT(sizes), N = SIDE * SIDE };
  static double z[N][2], w[N][2];
  for (int k = 0; k < N; k++)
    for (int part = 0, at = k; part < 2; part++, at /= SIDE)
      z[k][part] = copysign(sizes[at % SIDE / 2], at % 2 - 0.5);
  hx_program *program;
  hx_batch *batch;
  OK(hx_compile_complex(source, "z", NULL, &program, NULL));
  OK(hx_batch_new(program, &batch, NULL));
  const double *inputs[] = {z[0]};
  double *outputs[] = {w[0]};
  OK(hx_batch_eval_complex(batch, N, inputs, 1, NULL, 0, outputs, 1, NULL));
  for (int k = 0; k < N; k++) {
    double complex argument, got;
    memcpy(&argument, z[k], sizeof argument), memcpy(&got, w[k], sizeof got);
    const wide expected = oracle(argument);
    if (cabsl(expected) < 1e308 && !(cabsl(got - expected) <= 1e-15 * cabsl(expected) + 1e-320)) {
      fprintf(stderr, "%s at (%g, %g) is (%.17g, %.17g), not (%.17Lg, %.17Lg)\n", source, z[k][0],
              z[k][1], w[k][0], w[k][1], creall(expected), cimagl(expected));
      exit(1);
    }
  }
  hx_batch_free(batch), hx_program_free(program);
}
#endif

int main(void) {
  checked(), outputs_after_an_error(), host_forms(), under_host_modes();
#ifndef _WIN32
#define LIKE_C(name) like_c(#name "(z)", c##name##l)
  LIKE_C(sqrt), LIKE_C(exp), LIKE_C(log), LIKE_C(sin), LIKE_C(cos), LIKE_C(tan);
  LIKE_C(sinh), LIKE_C(cosh), LIKE_C(tanh), LIKE_C(asin), LIKE_C(acos), LIKE_C(atan);
  LIKE_C(asinh), LIKE_C(acosh), LIKE_C(atanh);
  like_c("1/z", reciprocal), like_c("sec(z)", secant);
#endif
  return 0;
}
