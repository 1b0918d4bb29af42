/* Integrates f(x, y) over the unit square, on Sobol's points. Rank 0 broadcasts the text, and each
 * rank compiles it and sums some parts of the points.
 * The result has the same bits on any number of ranks.
 *
 *   mpicc integrate.c $(pkg-config --cflags --libs hotexpr) -o integrate
 *   mpirun -n 4 ./integrate 'exp(-x^2 - y^2)'
 */
#include <hotexpr.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS = 1 << 22, PARTS = 256 };

static char *broadcast_text(const char *text, int rank) {
  int size = rank == 0 ? (int)strlen(text) + 1 : 0;
  MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
  char *copy = malloc((size_t)size);
  if (!copy) MPI_Abort(MPI_COMM_WORLD, 1);
  if (rank == 0) strcpy(copy, text);
  MPI_Bcast(copy, size, MPI_CHAR, 0, MPI_COMM_WORLD);
  return copy;
}

static void check(hx_status status, hx_error **error) {
  if (status == HX_OK) return;
  fprintf(stderr, "%s\n", hx_error_report(*error));
  MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  char *text = broadcast_text(argc > 1 ? argv[1] : "exp(-x^2 - y^2)", rank);
  hx_error *error;
  hx_program *program;
  hx_prepared *f;
  hx_space *points;
  const double lower[] = {0, 0}, upper[] = {1, 1};
  check(hx_compile(text, "x, y -> 1", NULL, &program, &error), &error);
  check(hx_prepared_new(program, NULL, 0, &f, &error), &error);
  check(hx_space_samples(HX_SOBOL, lower, 2, upper, 2, POINTS, 0, &points, &error), &error);

  double own_sums[PARTS] = {0}, sums[PARTS];
  for (int index = rank; index < PARTS; index += ranks) {
    hx_space *part;
    hx_summary summary;
    check(hx_space_part(points, (size_t)index, PARTS, &part, &error), &error);
    check(hx_prepared_reduce(f, part, &summary, 1, &error), &error);
    own_sums[index] = summary.sum;
    hx_space_free(part);
  }
  /* Each part is 0 on all ranks but one, so no rounding depends on how the parts were shared. */
  MPI_Reduce(own_sums, sums, PARTS, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    double total = 0;
    for (int index = 0; index < PARTS; index++) total += sums[index];
    printf("%.17g\n", total / POINTS);
  }

  hx_space_free(points);
  hx_prepared_free(f);
  hx_program_free(program);
  free(text);
  MPI_Finalize();
}
