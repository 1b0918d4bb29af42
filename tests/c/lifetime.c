/* Freeing a handle frees its code, and an ordinary call allocates nothing. */
#include "check.h"

#include <malloc.h>

void *__libc_malloc(size_t);
static size_t allocations;

void *malloc(size_t size) {
  allocations++;
  return __libc_malloc(size);
}

static void round_trip(void) {
  hx_program *program = compile("a*sin(x) + sqrt(a)", "x; a");
  double x = 1, a = 2, value;
  hx_prepared *prepared;
  hx_batch *batch;
  OK(hx_prepared_new(program, &a, 1, &prepared, NULL));
  OK(hx_batch_new(program, &batch, NULL));
#ifdef HAS_JIT
  hx_jit *jit;
  OK(hx_jit_new(program, &jit, NULL));
  hx_jit_free(jit);
#endif
  size_t before = allocations;
  CHECK(before > 0);
  OK(hx_eval(program, &x, 1, &a, 1, &value, 1, NULL));
  OK(hx_prepared_set_params(prepared, &a, 1, NULL));
  OK(hx_prepared_call(prepared, &x, 1, &value, 1, NULL));
  OK(hx_batch_eval(batch, 1, (const double *[]){&x}, 1, &a, 1, (double *[]){&value}, 1, NULL));
  double structs[32][3] = {{0}};
  const size_t count = 32;
  const ptrdiff_t stride = sizeof *structs;
  const hx_array scalar = {&x, 0, NULL, NULL}, first = {&structs[0][0], 1, &count, &stride},
                 last = {&structs[0][2], 1, &count, &stride};
  OK(hx_batch_eval_arrays(batch, &scalar, 1, &a, 1, &first, 1, NULL));
  OK(hx_batch_eval_arrays(batch, &first, 1, &a, 1, &last, 1, NULL));
  CHECK(allocations == before);
  hx_program_free(program);
  hx_prepared_free(prepared);
  hx_batch_free(batch);
}

int main(void) {
  enum { ROUNDS = 500 };
  for (int i = 0; i < 20; i++) round_trip();
  long pages = mapped_pages();
  size_t bytes = mallinfo2().uordblks;
  for (int i = 0; i < ROUNDS; i++) round_trip();
  /* A leak costs at least a page of code, or 32 bytes of heap, a round. */
  CHECK(mapped_pages() - pages < ROUNDS / 2);
  CHECK(mallinfo2().uordblks < bytes + 16 * ROUNDS);
}
