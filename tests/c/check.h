/* What the C tests share. */
#include "system.h"

#include <hotexpr.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                       \
  do {                                                                         \
    if (!(condition)) {                                                        \
      fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);  \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

#define OK(call) CHECK((call) == HX_OK)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline hx_program *compile(const char *source, const char *signature) {
  hx_program *program;
  hx_error *error;
  if (hx_compile(source, signature, NULL, &program, &error) != HX_OK) {
    fprintf(stderr, "%s\n", hx_error_report(error));
    exit(1);
  }
  return program;
}

static inline hx_batch *compile_batch(const char *source, const char *signature) {
  hx_program *program = compile(source, signature);
  hx_batch *batch;
  OK(hx_batch_new(program, &batch, NULL));
  hx_program_free(program);
  return batch;
}

static inline bool same(double a, double b) { return isnan(a) ? isnan(b) : !memcmp(&a, &b, sizeof a); }

static inline void expect_same(const double *got, size_t stride, const double *expected, size_t count) {
  for (size_t i = 0; i < count; i++) CHECK(same(got[i * stride], expected[i]));
}

/* Fills `outputs` by the interpreter, and checks that the other engines give the same. The batch
   repeats the point `points` times. */
static inline void on_every_engine(const hx_program *program, const double *inputs, const double *params,
                                   double *outputs, size_t points) {
  const size_t n = hx_program_input_count(program), p = hx_program_param_count(program),
               m = hx_program_output_count(program);
  double *numbers = malloc((n + m) * points * sizeof *numbers), **columns = malloc((n + m) * sizeof *columns);
  OK(hx_eval(program, inputs, n, params, p, outputs, m, NULL));

  hx_prepared *prepared;
  OK(hx_prepared_new(program, params, p, &prepared, NULL));
  OK(hx_prepared_call(prepared, inputs, n, numbers, m, NULL));
  expect_same(numbers, 1, outputs, m);
  hx_prepared_free(prepared);
#ifdef HAS_JIT
  hx_jit *jit;
  OK(hx_jit_new(program, &jit, NULL));
  memset(numbers, 1, m * sizeof *numbers);
  hx_jit_kernel(jit)(inputs, params, numbers);
  expect_same(numbers, 1, outputs, m);
  hx_jit_free(jit);
#endif

  hx_batch *batch;
  OK(hx_batch_new(program, &batch, NULL));
  for (size_t i = 0; i < n + m; i++) columns[i] = numbers + i * points;
  for (size_t i = 0; i < (n + m) * points; i++) numbers[i] = i / points < n ? inputs[i / points] : -7;
  OK(hx_batch_eval(batch, points, (const double **)columns, n, params, p, columns + n, m, NULL));
  for (size_t i = 0; i < points; i++) expect_same(columns[n] + i, points, outputs, m);
  hx_batch_free(batch);
  free(numbers);
  free(columns);
}

#ifdef __linux__
/* `before`, then `count` times `item` with its index for the first two %d and the next index for a
   third, then `after`. The caller frees it. */
static inline char *repeated(const char *before, const char *item, int count, const char *after) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  fputs(before, stream);
  for (int i = 0; i < count; i++) fprintf(stream, item, i, i, i + 1);
  fputs(after, stream);
  fclose(stream);
  return text;
}

static inline long mapping_count(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  long count = 0;
  for (int c; (c = getc(maps)) != EOF;) count += c == '\n';
  fclose(maps);
  return count;
}

static inline long mapped_pages(void) {
  FILE *status = fopen("/proc/self/statm", "r");
  long pages;
  CHECK(fscanf(status, "%ld", &pages) == 1);
  fclose(status);
  return pages;
}
#endif
