/* Under the default limits, no engine takes over 1 GiB beside its program. It prints what each took. */
#include "check.h"

#include <sys/wait.h>
#include <unistd.h>

enum { POINTS = 70, MOST_MIB = 1024 };

static long mebibytes(const char *field) {
  FILE *status = fopen("/proc/self/status", "r");
  char line[256];
  long kibibytes = -1;
  while (fgets(line, sizeof line, status))
    if (!strncmp(line, field, strlen(field))) kibibytes = atol(line + strlen(field));
  fclose(status);
  CHECK(kibibytes > 0);
  return kibibytes >> 10;
}

static void batch(const hx_program *program) {
  static double x[POINTS], y[POINTS], a = 1;
  const double *inputs[] = {x, x};
  double *outputs[] = {y};
  hx_batch *engine;
  OK(hx_batch_new(program, &engine, NULL));
  OK(hx_batch_eval(engine, POINTS, inputs, 2, &a, 1, outputs, 1, NULL));
}

static void float_batch(const hx_program *program) {
  static float x[POINTS], y[POINTS], a = 1;
  const float *inputs[] = {x, x};
  float *outputs[] = {y};
  hx_batch_f32 *engine;
  OK(hx_batch_f32_new(program, &engine, NULL));
  OK(hx_batch_f32_eval(engine, POINTS, inputs, 2, &a, 1, outputs, 1, NULL));
}

static void float_point(const hx_program *program) {
  float x[] = {1, 2}, y, a = 1;
  hx_prepared_f32 *engine;
  OK(hx_prepared_f32_new(program, &a, 1, &engine, NULL));
  OK(hx_prepared_f32_call(engine, x, 2, &y, 1, NULL));
}

/* Each engine is made in a child, whose peak starts afresh. */
static void measure(const char *source) {
  void (*const engines[])(const hx_program *) = {batch, float_batch, float_point};
  hx_program *program = compile(source, "x, y; a -> 1");
  printf("%-70.70s", source);
  for (size_t i = 0; i < sizeof engines / sizeof *engines; i++) {
    fflush(stdout);
    const pid_t child = fork();
    if (!child) {
      const long before = mebibytes("VmRSS:");
      engines[i](program);
      const long taken = mebibytes("VmHWM:") - before;
      printf(" %4ld", taken);
      exit(taken > MOST_MIB);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && !WEXITSTATUS(status));
  }
  puts(" MiB");
  hx_program_free(program);
}

int main(void) {
  /* Nearly the most that is compiled. */
  measure("sum([log(x + k) for k in [*range(19000)]])");
  measure("sum([if(x > k, y/k, a*k) for k in [*range(140000)]])");
  /* Few calls, which would inline to millions of operations. */
  measure("sum([hash(x + k, y*k) for k in [*range(65000)]])");
  /* Many values that live across many branches. */
  measure("u = [x*k + y for k in range(1200)]; s = sum(u);"
          "sum(u/sum([if(s > k, y/k, s*k) for k in [*range(32000)]]))");
  /* Nearly the most that is accepted. */
  measure("sum([x*k for k in [*range(2490000)]]) + a*a");
  measure("u = [x*k for k in range(1200000)]; sum(u/sum(u))");
  measure("sum([smoothstep(y, k, x) for k in [*range(350000)]])");
  /* A call counts as the operations of its formula. */
  hx_program *program;
  CHECK(hx_compile("sum([smoothstep(y, k, x) for k in [*range(2000000)]])", NULL, NULL, &program, NULL) ==
        HX_ERROR_LIMIT);
}
