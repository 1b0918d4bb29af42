/* Integrates f(x, y) over the unit square. Rank 0 broadcasts the text, and each rank compiles it.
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

enum { N = 1024 };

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
  hx_batch *batch;
  /* y is the same along a row, so as a parameter it is worked on once a row. */
  check(hx_compile(text, "x; y -> 1", NULL, &program, &error), &error);
  check(hx_batch_new(program, &batch, &error), &error);

  static double midpoints[N], values[N], own_sums[N], sums[N];
  for (int i = 0; i < N; i++) midpoints[i] = (i + 0.5) / N;
  for (int row = rank; row < N; row += ranks) {
    const double *inputs[] = {midpoints};
    double *outputs[] = {values};
    check(hx_batch_eval(batch, N, inputs, 1, &midpoints[row], 1, outputs, 1, &error), &error);
    for (int i = 0; i < N; i++) own_sums[row] += values[i];
  }
  /* Each row is 0 on all ranks but one, so no rounding depends on how the rows were shared. */
  MPI_Reduce(own_sums, sums, N, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    double total = 0;
    for (int row = 0; row < N; row++) total += sums[row];
    printf("%.17g\n", total / N / N);
  }

  hx_batch_free(batch);
  hx_program_free(program);
  free(text);
  MPI_Finalize();
}
