/* A long run leaves memory and the count of mappings flat, and very many kernels can live at once. */
#include "check.h"

#include <malloc.h>

enum { ROUNDS = 200000, LIVE = 100000, DEFAULT_MOST_MAPPINGS = 65530 };

static hx_program *adding(int number, const hx_options *options) {
  char source[32];
  hx_program *program;
  snprintf(source, sizeof source, "x + %d", number);
  OK(hx_compile(source, "x -> 1", options, &program, NULL));
  return program;
}

static void rounds(int count) {
  hx_options *portable = hx_options_new();
  OK(hx_options_set_max_isa(portable, "portable", NULL));
  for (int i = 0; i < count; i++) {
    hx_program *program = adding(i, i % 16 ? NULL : portable);
    double value;
    on_every_engine(program, (double[]){0.5}, NULL, &value, 3);
    CHECK(value == i + 0.5);
    hx_program_free(program);
  }
  hx_options_free(portable);
}

static void live_kernels(void) {
  static hx_jit *jits[LIVE];
  for (int i = 0; i < LIVE; i++) {
    hx_program *program = adding(i, NULL);
    OK(hx_jit_new(program, &jits[i], NULL));
    hx_program_free(program);
  }
  CHECK(mapping_count() < DEFAULT_MOST_MAPPINGS / 10);
  /* Every other one first, which leaves the most holes. */
  for (int first = 0; first < 2; first++) {
    for (int i = first; i < LIVE; i += 2) {
      double value;
      hx_jit_kernel(jits[i])((double[]){0.5}, NULL, &value);
      CHECK(value == i + 0.5);
      hx_jit_free(jits[i]);
    }
    CHECK(mapping_count() < DEFAULT_MOST_MAPPINGS);
  }
}

/* More code than the library has room for in its own data. */
static void live_batches(void) {
  static hx_batch *batches[LIVE];
  hx_program *program = compile("(x + 1)*(x + 2)*(x + 3)/(x + 4)", "x");
  for (int i = 0; i < LIVE; i++) OK(hx_batch_new(program, &batches[i], NULL));
  hx_program_free(program);
  CHECK(mapping_count() < DEFAULT_MOST_MAPPINGS / 10);
  for (int i = 0; i < LIVE; i++) {
    double x = 0;
    OK(hx_batch_eval(batches[i], 1, (const double *[]){&x}, 1, NULL, 0, (double *[]){&x}, 1, NULL));
    CHECK(x == 1.5);
    hx_batch_free(batches[i]);
  }
}

int main(void) {
  rounds(100);
  const long mappings = mapping_count(), pages = mapped_pages();
  const size_t bytes = mallinfo2().uordblks;
  rounds(ROUNDS);
  /* Less than a byte a round, where the least leak is 32. */
  CHECK(mapping_count() == mappings && mapped_pages() < pages + 100 && mallinfo2().uordblks < bytes + ROUNDS);
  live_kernels();
  CHECK(mapping_count() < mappings + 10);
  live_batches();
  CHECK(mapping_count() < mappings + 30);
}
