/* Host functions through the C API: their data's lifetime, and the mode that they run in. */
#include "check.h"

#include <fenv.h>

struct state {
  int calls, destroyed, traps;
};

static int32_t scale(const double *arguments, size_t count, double *results, size_t result_count, void *data) {
  struct state *state = data;
  char text[32];
  /* Formatting a double needs an aligned stack, and overwrites most registers. */
  snprintf(text, sizeof text, "%g", arguments[0]);
  CHECK(count == 2 && result_count == 1 && fegetexcept() == state->traps);
  state->calls++;
  results[0] = atof(text) * arguments[1];
  return arguments[0] == 13 ? -1 : 0;
}

/* A status has 32 bits, and the rest of its register may hold anything. */
static int64_t untidy(const double *arguments, size_t count, double *results, size_t result_count, void *data) {
  (void)count, (void)result_count, (void)data;
  results[0] = arguments[0];
  return (int64_t)7 << 32;
}

static void only_the_status_counts(void) {
  hx_options *options = hx_options_new();
  hx_program *program;
  hx_host_function function = {.name = "untidy", .arity = 1};
  function.callback = (int32_t(*)(const double *, size_t, double *, size_t, void *))(void (*)(void))untidy;
  double value;
  OK(hx_options_add_function(options, &function, NULL));
  OK(hx_compile("untidy(x)", "x", options, &program, NULL));
  on_every_engine(program, (double[]){5}, NULL, &value, 1);
  CHECK(value == 5);
  hx_program_free(program);
  hx_options_free(options);
}

static void destroy(void *data) { ((struct state *)data)->destroyed++; }

int main(void) {
  only_the_status_counts();
  struct state state = {0, 0, feenableexcept(FE_DIVBYZERO) == -1 ? 0 : FE_DIVBYZERO}, refused = {0};
  hx_options *options = hx_options_new();
  hx_host_function function = {.name = "scale", .aliases = "times, by", .arity = 2, .callback = scale,
                               .data = &state, .destructor = destroy}, found;
  OK(hx_options_add_function(options, &function, NULL));
  function.data = &refused;
  CHECK(hx_options_add_function(options, &function, NULL) == HX_ERROR_INVALID_ARGUMENT && refused.destroyed == 1);

  size_t index;
  CHECK(hx_options_function_count(options) == 1);
  CHECK(hx_options_find_function(options, "scales", &index, NULL) == HX_ERROR_FUNCTION_NOT_FOUND);
  OK(hx_options_find_function(options, "BY", &index, NULL));
  OK(hx_options_function(options, index, &found, NULL));
  CHECK(!strcmp(found.name, "scale") && found.max_arity == 2 && found.data == &state && !found.is_pure);

  hx_program *program;
  CHECK(hx_compile("scale(1)", NULL, options, &program, NULL) == HX_ERROR_WRONG_ARITY);
  OK(hx_compile("(x + a)*if(x > 0, Times(x, a), 1) + x*a", "x; a", options, &program, NULL));
  hx_options_free(options);

  double x[] = {3, -1, 13}, a = 2, y[3];
  hx_prepared *prepared;
  hx_direct_kernel direct;
  hx_batch *batch;
  hx_error *error;
  OK(hx_eval(program, x, 1, &a, 1, y, 1, NULL));
  CHECK(y[0] == 36);
  OK(hx_prepared_new(program, &a, 1, &prepared, NULL));
  OK(hx_batch_new(program, &batch, NULL));
  hx_program_free(program);

  OK(hx_prepared_call(prepared, x, 1, y + 1, 1, NULL));
  OK(hx_prepared_direct_kernel(prepared, 1, &direct, NULL));
  CHECK(y[1] == 36 && ((double (*)(double, const hx_context *))direct)(3, hx_prepared_context(prepared)) == 36);
  CHECK(hx_prepared_call(prepared, x + 2, 1, y, 1, NULL) == HX_ERROR_DOMAIN && isnan(y[0]));
  CHECK(hx_batch_eval(batch, 3, (const double *[]){x}, 1, &a, 1, (double *[]){y}, 1, &error) == HX_ERROR_DOMAIN);
  CHECK(y[0] == 36 && y[1] == -1 && isnan(y[2]) && hx_error_point(error) == 2 && state.calls == 6);
  hx_error_free(error);

  hx_prepared_free(prepared);
  CHECK(state.destroyed == 0);
  hx_batch_free(batch);
  CHECK(state.destroyed == 1);
}
