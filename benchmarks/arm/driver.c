/* driver SOURCE SIGNATURE POINTS INPUTS PARAMS OUTPUTS ISA...
 *
 * Runs a formula as `batch`, which is linked in, and then as hotexpr's batch for each ISA. Each runs
 * twice, the second time between calls of `mark`. The parameters and the input columns come from
 * stdin, and the output columns of each run go to stdout. */
#include <hotexpr.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef IN_FLOAT
typedef float number;
#define hx_batch hx_batch_f32
#define hx_batch_new hx_batch_f32_new
#define hx_batch_eval hx_batch_f32_eval
#else
typedef double number;
#endif

typedef hx_status evaluator(const hx_batch *, size_t, const number *const *, size_t, const number *,
                            size_t, number *const *, size_t, hx_error **);
evaluator batch;

__attribute__((noipa)) void mark(void) {}

static void check(int holds, hx_error *const *error) {
  if (holds) return;
  fprintf(stderr, "driver: %s\n", error ? hx_error_message(*error) : "no input or output");
  exit(1);
}

int main(int argc, char **argv) {
  const size_t points = atoi(argv[3]), inputs = atoi(argv[4]);
  const size_t params = atoi(argv[5]), outputs = atoi(argv[6]);
  const size_t given = params + inputs * points;
  number *numbers = calloc(given + outputs * points, sizeof(number));
  number *columns[inputs + outputs];
  for (size_t i = 0; i < inputs + outputs; i++) columns[i] = numbers + params + i * points;
  check(fread(numbers, sizeof(number), given, stdin) == given, NULL);

  hx_error *error = NULL;
  hx_batch *ours = NULL;
  for (int arg = 6; arg < argc; arg++) {
    if (arg > 6) {
      hx_options *options = hx_options_new();
      hx_program *program;
      check(!hx_options_set_max_isa(options, argv[arg], &error), &error);
      check(!hx_compile(argv[1], argv[2], options, &program, &error), &error);
      check(!hx_batch_new(program, &ours, &error), &error);
    }
    evaluator *evaluate = ours ? hx_batch_eval : batch;
    for (int is_marked = 0; is_marked < 2; is_marked++) {
      if (is_marked) mark();
      check(!evaluate(ours, points, (const number *const *)columns, inputs, numbers, params,
                      columns + inputs, outputs, &error),
            &error);
    }
    mark();
    check(fwrite(numbers + given, sizeof(number) * points, outputs, stdout) == outputs, NULL);
  }
  return 0;
}
