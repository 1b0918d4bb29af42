/* Very large and very deep programs compile, run, differentiate, print and are freed on a small stack. */
#include "check.h"

#include <pthread.h>

/* All inputs are `x`. The last output and its derivative by the first input are given. */
static void check(char *source, const char *signature, double x, double value, double slope) {
  hx_program *program = compile(source, signature), *jacobian;
  const size_t n = hx_program_input_count(program), m = hx_program_output_count(program);
  double *inputs = malloc(n * sizeof x), *outputs = malloc(n * m * sizeof x);
  for (size_t i = 0; i < n; i++) inputs[i] = x;
  on_every_engine(program, inputs, NULL, outputs, 5);
  CHECK(outputs[m - 1] == value);
  OK(hx_eval_checked(program, inputs, n, NULL, 0, outputs, m, NULL));
  CHECK(outputs[m - 1] == value);

  OK(hx_program_jacobian(program, NULL, &jacobian, NULL));
  on_every_engine(jacobian, inputs, NULL, outputs, 5);
  CHECK(outputs[n * (m - 1)] == slope);

  char *text;
  OK(hx_program_export(program, "c", "f", &text, NULL));
  hx_string_free(text);
  OK(hx_program_export(program, "formula", "f", &text, NULL));
  hx_program *again = compile(text, signature);
  OK(hx_eval(again, inputs, n, NULL, 0, outputs, m, NULL));
  CHECK(outputs[m - 1] == value);
  hx_string_free(text);
  hx_program_free(again);
  hx_program_free(jacobian);
  hx_program_free(program);
  free(outputs);
  free(inputs);
  free(source);
}

/* GLSL is read by recursion, which must reach its limit before the end of the stack. */
static void check_deep_shader(const char *start, const char *open, const char *close) {
  hx_options *options = hx_options_new();
  hx_program *program;
  char *opened = repeated(start, open, 1000, "1"), *source = repeated(opened, close, 1000, ";} f()");
  OK(hx_options_set_dialect(options, "glsl", NULL));
  CHECK(hx_compile(source, "x", options, &program, NULL) == HX_ERROR_LIMIT);
  hx_options_free(options);
  free(opened);
  free(source);
}

static void *check_all(void *unused) {
  check_deep_shader("int f() { return ", "abs(", ")");
  check_deep_shader("int f() { return ", "ivec2(0)[", "]");
  check_deep_shader("int f() { return ", "int[", "](1)[0]");
  check_deep_shader("int f() { ", "switch (1) { case 1: ", ";}");

  check(repeated("0", " + %d*x", 100000, ""), "x", 0.5, 2499975000, 4999950000);

  char *opened = repeated("", "(1 + ", 100000, "x");
  check(repeated(opened, ")", 100000, ""), "x", 2, 100002, 1);
  free(opened);

  check(repeated("", "x < %d ? %d/x + x*x : ", 2000, "0"), "x", 1024, 1025. / 1024 + 1024 * 1024,
        2048 - 1025. / 1024 / 1024);

  /* Each square is needed again at the end, so all are live at once. */
  char *squares = repeated("s = 0", " + x%d^2", 5000, "; s");
  check(repeated(squares, " + x%d^2/s", 5000, ""), NULL, 0x1p30, 5000 * 0x1p60, 0x1p31);
  free(squares);

  check(repeated("", "x*%d;", 100000, ""), "x", 0.5, 49999.5, 99999);
  check(repeated("d0 = x;", "d%3$d = d%1$d + d%2$d;", 60, ""), "x", 1, 0x1p60, 0x1p60);
  check(repeated("d0 = 1/x;", "d%3$d = if(x > -%1$d, d%1$d, 0) + if(x < %2$d + 9, d%1$d, 0);", 60, ""), "x", 1,
        0x1p60, -0x1p60);

  /* More calls than are inlined. */
  check(repeated("x", " + 0*exp(x - %d)", 70000, ""), "x", 3, 3, 1);
  return unused;
}

int main(void) {
  pthread_attr_t small;
  pthread_t thread;
  CHECK(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 256 << 10));
  CHECK(!pthread_create(&thread, &small, check_all, NULL) && !pthread_join(thread, NULL));
}
