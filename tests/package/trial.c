/* Uses what a library needs of its system: generated code, threads and errors. */
#include <hotexpr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                       \
  if (!(condition)) {                                                          \
    fprintf(stderr, "line %d failed: %s\n", __LINE__, #condition);             \
    exit(1);                                                                   \
  }

enum { POINTS = 1 << 20 };
static double xs[POINTS], ys[POINTS];

int main(void) {
  hx_options *options = hx_options_new();
  hx_options_set_threads(options, 2);
  hx_program *program;
  hx_error *error;
  CHECK(hx_compile("sinn(x)", "x", options, &program, &error) != HX_OK);
  CHECK(strstr(hx_error_report(error), "'sinn' not found"));
  hx_error_free(error);
  CHECK(hx_compile("exp(sin(x)) + x", "x", options, &program, NULL) == HX_OK);
  hx_options_free(options);

  hx_batch *batch;
  const double *inputs[] = {xs};
  double *outputs[] = {ys};
  for (int i = 0; i < POINTS; i++) xs[i] = (double)i / POINTS;
  CHECK(hx_batch_new(program, &batch, NULL) == HX_OK);
  CHECK(hx_batch_eval(batch, POINTS, inputs, 1, NULL, 0, outputs, 1, NULL) == HX_OK);
  CHECK(ys[POINTS / 2] > 2.11514629644 && ys[POINTS / 2] < 2.11514629645);

  hx_prepared *prepared;
  CHECK(hx_prepared_new(program, NULL, 0, &prepared, NULL) == HX_OK);
  CHECK(hx_prepared_is_native(prepared));
  for (int i = 0; i < POINTS; i += 1000) {
    double y;
    hx_prepared_kernel(prepared)(&xs[i], hx_prepared_context(prepared), &y);
    CHECK(y == ys[i]);
  }
  hx_prepared_free(prepared);
  hx_batch_free(batch);
  hx_program_free(program);
  return 0;
}
