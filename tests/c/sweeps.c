/* Sweeps from C: strided grids, threads under the host's floating-point mode and across fork. */
#include "check.h"

#include <fenv.h>

enum { N = 300 };
static double values[N][N][2], expected[N][N][2];

static hx_prepared *prepare(const char *source, size_t threads) {
  hx_options *options = hx_options_new();
  hx_program *program;
  hx_prepared *prepared;
  hx_options_set_threads(options, threads);
  OK(hx_compile(source, "x, y", options, &program, NULL));
  OK(hx_prepared_new(program, NULL, 0, &prepared, NULL));
  hx_program_free(program);
  hx_options_free(options);
  return prepared;
}

/* Into every other number, transposed. */
static void sweep(const hx_prepared *f, const hx_space *grid, double (*target)[N][2]) {
  const size_t shape[] = {N, N};
  const ptrdiff_t strides[] = {sizeof target[0][0], sizeof target[0]};
  const hx_array array = {target, 2, shape, strides};
  OK(hx_prepared_sweep(f, grid, &array, 1, NULL));
}

int main(void) {
  hx_space *axis, *grid, *refused;
  OK(hx_space_range(0, 0.125, N, &axis, NULL));
  const hx_space *axes[] = {axis, axis, NULL};
  OK(hx_space_product(axes, 2, &grid, NULL));
  CHECK(hx_space_product(axes, 3, &refused, NULL) == HX_ERROR_INVALID_ARGUMENT && !refused);
  CHECK(hx_space_ordered(grid, 9, 0, &refused, NULL) == HX_ERROR_INVALID_ARGUMENT);
  hx_space_free(axis);

  const char *source = "sin(x*y)/3 + exp(x - y) + 1/x";
  hx_prepared *one = prepare(source, 1), *four = prepare(source, 4);
  sweep(four, grid, values);
  CHECK(fabs(values[8][16][0] - (sin(2) / 3 + exp(1) + 0.5)) < 1e-14 && values[8][16][1] == 0);
  hx_summary summary;
  CHECK(hx_prepared_reduce(four, grid, &summary, 2, NULL) == HX_ERROR_WRONG_ARITY);

  fesetround(FE_UPWARD);
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_DIVBYZERO | FE_INVALID);
  sweep(one, grid, expected);
  CHECK(memcmp(values, expected, sizeof values) == 0);
#ifdef HAS_FORK
  const pid_t child = fork();
#endif
  sweep(four, grid, values);
  OK(hx_prepared_reduce(four, grid, &summary, 1, NULL));
  CHECK(memcmp(values, expected, sizeof values) == 0 && summary.max_index == 0);
  CHECK(fegetround() == FE_UPWARD && !fetestexcept(FE_ALL_EXCEPT));
#ifdef HAS_FORK
  int status = 0;
  CHECK(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
#endif

  hx_prepared_free(one);
  hx_prepared_free(four);
  hx_space_free(grid);
}
