/* Under traps, flush-to-zero or another rounding, no call traps or changes the host's state, whatever
   numbers it is given, and each math function keeps its value. */
#include "check.h"

#include <fenv.h>

#ifdef __x86_64__
static unsigned state(void) { return __builtin_ia32_stmxcsr(); }
static void set_state(unsigned word) { __builtin_ia32_ldmxcsr(word); }
static const unsigned FLUSH = 0x8040, INEXACT_OR_TINY = 0x32;
#else
static unsigned state(void) { return __builtin_aarch64_get_fpcr(); }
static void set_state(unsigned word) { __builtin_aarch64_set_fpcr(word); }
static const unsigned FLUSH = 1 << 24, INEXACT_OR_TINY = 0;
#endif

enum { TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };

/* A call may succeed or fail, but must not even leave a flag. */
#define CALM(call)                                                             \
  do {                                                                         \
    const unsigned before = state();                                           \
    CHECK((call) != HX_ERROR_INTERNAL && state() == before);                   \
  } while (0)

static size_t source(double *rows, size_t capacity, void *x) { return capacity && x ? *rows = *(double *)x, 1 : 0; }
static size_t sink(const double *rows, size_t count, void *x) { return rows && x ? 0 : count; }

static void spaces(const hx_program *program, const hx_prepared *prepared, const double *x) {
  hx_space *made[4] = {0};
  CALM(hx_space_range(x[0], x[1], 3, &made[0], NULL));
  CALM(hx_space_values(x, 3, &made[1], NULL));
  CALM(hx_space_samples(HX_SOBOL, x, 1, x + 1, 1, 3, 1, &made[2], NULL));
  CALM(hx_space_filter(made[1], program, x, 1, &made[3], NULL));
  for (size_t i = 0; i < COUNT(made); i++) {
    double out[3];
    int8_t signs[3];
    hx_summary summary;
    CALM(hx_space_points(made[i], 0, 3, out, 3, NULL));
    CALM(hx_prepared_sweep(prepared, made[i], &(hx_array){out, 1, (size_t[]){3}, (ptrdiff_t[]){8}}, 1, NULL));
    CALM(hx_prepared_reduce(prepared, made[i], &summary, 1, NULL));
    CALM(hx_program_signs(program, made[i], x, 1, signs, 3, NULL));
    CALM(hx_program_signs_f32(program, made[i], (float[]){INFINITY}, 1, signs, 3, NULL));
    hx_space_free(made[i]);
  }
}

static void other_numbers(const hx_program *program, const double *x) {
  double out[4], *column = out;
  const hx_double_double wide = {x[0], x[1]};
  CALM(hx_eval(program, x, 1, x + 1, 1, out, 1, NULL));
  CALM(hx_eval_checked(program, x, 1, x + 1, 1, out, 1, NULL));
  CALM(hx_eval_checked_batch(program, 3, &x, 1, x + 1, 1, &column, 1, NULL));
  CALM(hx_eval_interval(program, &(hx_interval){x[0], x[1]}, 1, x + 2, 1, &(hx_interval){0}, 1, NULL));
  CALM(hx_eval_double_double(program, &wide, 1, &wide, 1, &(hx_double_double){0}, 1, NULL));
  CALM(hx_eval_dual(program, &(hx_dual){x[0], x[1]}, 1, x + 2, 1, &(hx_dual){0}, 1, NULL));
  CALM(hx_eval_hyper_dual(program, &(hx_hyper_dual){x[0], x[1], x[2], 0}, 1, x, 1, &(hx_hyper_dual){0}, 1, NULL));
}

/* Takes the program. */
static void describe(hx_program *program) {
  static const char *const targets[] = {"formula", "c", "fortran", "glsl", "latex", "dot"};
  char *text;
  hx_tape *tape;
  hx_batch_f32 *batch;
  hx_prepared_f32 *prepared;
  for (size_t i = 0; i < COUNT(targets); i++) {
    CALM(hx_program_export(program, targets[i], "f", &text, NULL));
    hx_string_free(text);
  }
  CALM(hx_tape_new(program, &tape, NULL));
  CALM(hx_tape_text(tape, &text, NULL));
  CALM(hx_batch_f32_new(program, &batch, NULL));
  CALM(hx_prepared_f32_new_unbound(program, &prepared, NULL));
  hx_prepared_f32_free(prepared);
  hx_batch_f32_free(batch);
  hx_string_free(text);
  hx_tape_free(tape);
  hx_program_free(program);
}

static void making(const hx_program *program, const double *x) {
  hx_program *made;
  CALM(hx_program_bind(program, "a", x, 1, &made, NULL));
  describe(made);
  CALM(hx_program_prune(program, x, 1, x + 1, 1, x + 2, 1, &made, NULL));
  hx_program_free(made);

  hx_options *options = hx_options_new();
  CALM(hx_options_set_constant(options, "c", x[0], NULL));
  CALM(hx_options_set_table(options, "knotted", (size_t[]){3}, 1, x, 3, (double[]){1, 2, 3}, 3, "cubic", NULL, NULL));
  CALM(hx_options_set_table(options, "t", (size_t[]){3}, 1, (double[]){1, 2, 4}, 3, x, 3, "cubic", NULL, NULL));
  CALM(hx_compile("t(x)*c/c + 1e300*1e300; diff(t(x)/c, x)", "x; a = 1e300/3", options, &made, NULL));
  describe(made);
  CALM(hx_compile_complex("c/0*x", "x", options, &made, NULL));
  hx_program_free(made);
  hx_options_free(options);

  hx_builder *builder;
  hx_expr number;
  OK(hx_builder_new("x", NULL, &builder, NULL));
  CALM(hx_builder_number(builder, x[0], &number, NULL));
  CALM(hx_builder_program(builder, &number, 1, &made, NULL));
  describe(made);
  hx_builder_free(builder);
}

static void every_call_of(const char *text, const char *signature, const double *x) {
  hx_program *program = compile(text, signature);
  const hx_array q = {(double *)x, 1, (size_t[]){3}, (ptrdiff_t[]){8}};
  if (hx_program_array_count(program)) CALM(hx_program_bind_array(program, "q", &q, sizeof *x, NULL));
  double out[3], *column = out;
  hx_batch *batch;
  hx_prepared *prepared;
  hx_state *state_of_program;
  CALM(hx_batch_new(program, &batch, NULL));
  CALM(hx_batch_eval(batch, 3, &x, 1, x, 1, &column, 1, NULL));
  CALM(hx_batch_eval_strided(batch, 2, &x, (ptrdiff_t[]){16}, 1, x, 1, &column, (ptrdiff_t[]){16}, 1, NULL));
  CALM(hx_prepared_new(program, x, 1, &prepared, NULL));
  CALM(hx_prepared_set_param(prepared, "a", x[1], NULL));
  CALM(hx_prepared_stream(prepared, source, sink, (void *)x, &(size_t){0}, NULL));
  CALM(hx_state_new(program, &state_of_program, NULL));
  for (size_t i = 0; i < 3; i++) CALM(hx_state_set_at(state_of_program, i % 2, x[i], NULL));
  CALM(hx_state_get_at(state_of_program, 0, out, NULL));
  spaces(program, prepared, x);
  other_numbers(program, x);
  making(program, x);
  hx_state_free(state_of_program);
  hx_prepared_free(prepared);
  hx_batch_free(batch);
  hx_program_free(program);
}

static void every_call(const double *x) {
  every_call_of("log(x)/a + min(x*1e300, a)^x + gamma(a)", "x; a", x);
  every_call_of("q[x]/a + sum([v*x for v in q])", "x; a, q[]", x);
}

/* In another rounding mode, point code is within a few ULP of `expected`, and the others give just that. */
static void in_each_rounding_mode(const hx_program *program, double x, double expected) {
  static const int modes[] = {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
  hx_prepared *prepared;
  hx_batch *batch;
  OK(hx_prepared_new(program, NULL, 0, &prepared, NULL));
  OK(hx_batch_new(program, &batch, NULL));
  for (size_t i = 0; i < COUNT(modes); i++) {
    double interpreted, batched, *column = &batched, point;
    fesetround(modes[i]);
    OK(hx_eval(program, &x, 1, NULL, 0, &interpreted, 1, NULL));
    OK(hx_batch_eval(batch, 1, (const double *[]){&x}, 1, NULL, 0, &column, 1, NULL));
    OK(hx_prepared_call(prepared, &x, 1, &point, 1, NULL));
    CHECK(fegetround() == modes[i]);
    fesetround(FE_TONEAREST);
    CHECK(same(interpreted, expected) && same(batched, expected) && fabs(point / expected - 1) < 1e-15);
  }
  hx_batch_free(batch);
  hx_prepared_free(prepared);
}

/* Where the argument and the result are normal numbers, neither traps nor flushing change a value. */
static void math_functions(void) {
  static const double arguments[] = {1e-300, 1e-160, 1e-10, 0.3,     0.98, 1,   2.5,  27,
                                     700,    1e22,   1e300, -1e-300, -0.7, -26, -700, -1e300};
  char names[] = "sin cos tan sec csc cot asin acos atan sinh cosh tanh sech csch coth asinh acosh atanh exp exp2 "
                 "exp10 expm1 log log2 log10 log1p sqrt cbrt erf erfc erfinv gamma lgamma sinc sigmoid j0 y1 ellipk round "
                 "acot asec acsc acoth asech acsch exprel softplus erfcx lambertw i0 i1 k0 k1";
  const unsigned plain = state();
  for (const char *name = strtok(names, " "); name; name = strtok(NULL, " ")) {
    char text[16];
    snprintf(text, sizeof text, "%s(x)", name);
    hx_program *program = compile(text, "x");
    int compared = 0;
    for (size_t i = 0; i < COUNT(arguments); i++) {
      double expected, got;
      OK(hx_eval(program, &arguments[i], 1, NULL, 0, &expected, 1, NULL));
      if (!isnormal(expected)) continue;
      in_each_rounding_mode(program, arguments[i], expected);
      set_state(plain | FLUSH);
      feenableexcept(TRAPS);
      const unsigned before = state() | INEXACT_OR_TINY;
      on_every_engine(program, &arguments[i], NULL, &got, 3);
      CHECK((state() | INEXACT_OR_TINY) == before);
      fedisableexcept(TRAPS);
      CHECK(same(got, expected));
      set_state(plain);
      compared++;
    }
    CHECK(compared > 0);
    hx_program_free(program);
  }
}

static int32_t report_mode(const double *x, size_t count, double *mode, size_t result_count, void *data) {
  (void)x, (void)count, (void)result_count, (void)data;
  /* glibc's fegetround asks the x87 unit, so this asks the arithmetic. */
  volatile double one = 1;
  return *mode = one + 1e-30 > 1, 0;
}

/* A callback rounds as its host does, and the math on both sides of it is right. */
static void callback_between_math(void) {
  hx_options *options = hx_options_new();
  hx_program *program;
  double out[3];
  OK(hx_options_add_function(options, &(hx_host_function){.name = "rounds_up", .arity = 1, .callback = report_mode}, NULL));
  OK(hx_compile("up = rounds_up(sin(x)); up; sin(x); sin(x*up)", "x", options, &program, NULL));
  fesetround(FE_UPWARD);
  on_every_engine(program, (double[]){1e-10}, NULL, out, 3);
  fesetround(FE_TONEAREST);
  CHECK(out[0] == 1 && out[1] == 1e-10 && out[2] == 1e-10);
  hx_program_free(program);
  hx_options_free(options);
}

int main(void) {
  static const double awkward[][3] = {{0, -0.0, 0},          {NAN, 1, NAN},           {1, NAN, 2},
                                      {-INFINITY, INFINITY, 0}, {-1.7e308, 1.7e308, 1.79e308}, {1.7e308, 1.7e308, -1},
                                      {0, 5e-324, 1e-323},   {0.1, 0.3, 0.7}};
  math_functions();
  callback_between_math();
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(TRAPS);
  for (size_t i = 0; i < COUNT(awkward); i++) every_call(awkward[i]);
  fesetround(FE_DOWNWARD);
  set_state(state() | FLUSH);
  for (size_t i = 0; i < COUNT(awkward); i++) every_call(awkward[i]);
}
