/* What the C tests share. */
#define _GNU_SOURCE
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
