/* What passes a default limit is refused within 2 GiB of memory, in a short report. It prints how
   long each refusal took. */
#include "check.h"

#include <sys/resource.h>
#include <time.h>

enum { MILLION = 1000000 };

static clock_t start;

static void expect_limit(const char *what, hx_status status, hx_error **error) {
  printf("%-28s %.2f s  %s\n", what, (double)(clock() - start) / CLOCKS_PER_SEC, hx_error_message(*error));
  CHECK(status == HX_ERROR_LIMIT && strlen(hx_error_report(*error)) < 2000);
  hx_error_free(*error);
}

static void refuse(const char *what, char *source, const char *signature) {
  hx_program *program;
  hx_error *error;
  start = clock();
  expect_limit(what, hx_compile(source, signature, NULL, &program, &error), &error);
  free(source);
}

static void refuse_derivative(const char *what, char *source, const char *signature,
                              hx_status derive(const hx_program *, const char *, hx_program **, hx_error **)) {
  hx_program *program = compile(source, signature), *derivative;
  hx_error *error;
  start = clock();
  expect_limit(what, derive(program, NULL, &derivative, &error), &error);
  hx_program_free(program);
  free(source);
}

static void a_report_quotes_only_the_fault(void) {
  char *start = repeated("", "x + ", MILLION, "oops"), *source = repeated(start, " + x", MILLION, "");
  hx_program *program;
  hx_error *error;
  CHECK(hx_compile(source, "x", NULL, &program, &error) == HX_ERROR_UNDEFINED_VARIABLE);
  CHECK(hx_error_column(error) == 4 * MILLION + 1 && strlen(hx_error_report(error)) < 500);
  CHECK(strstr(hx_error_report(error), "x + oops + x"));
  hx_error_free(error);
  free(source);
  free(start);
}

static void the_host_sets_the_limits(void) {
  hx_options *options = hx_options_new();
  hx_program *program;
  hx_options_set_max_operations(options, 2);
  CHECK(hx_compile("x*x + x*x", "x", options, &program, NULL) == HX_ERROR_LIMIT);
  hx_options_set_max_text_bytes(options, 2);
  CHECK(hx_compile("x+1", "x", options, &program, NULL) == HX_ERROR_LIMIT);
  OK(hx_compile("-x", "x", options, &program, NULL));
  hx_program_free(program);
  hx_options_free(options);
}

int main(void) {
  const struct rlimit cap = {2ul << 30, 2ul << 30};
  CHECK(!setrlimit(RLIMIT_AS, &cap));
  refuse("64 MiB of blanks", repeated("x", "                ", 4 << 20, ""), "x");
  refuse("a long sum", repeated("x", "+x", 6 * MILLION, ""), "x");
  refuse("a sum of different names", repeated("x", "+x%d", 6 * MILLION, ""), NULL);
  refuse("definitions", repeated("", "d%d=x;", 5 * MILLION + 1, ""), "x");
  refuse("outputs", repeated("", "x;", 30 * MILLION, ""), "x");
  refuse("open brackets", repeated("", "((((((((((", 6 * MILLION, "x"), "x");
  refuse("signs", repeated("", "-!-!-!-!-!", 6 * MILLION, "x"), "x");
  refuse("arguments", repeated("max(x", ",x,x,x,x,x", 6 * MILLION, ")"), "x");
  refuse("a long range", strdup("sum(range(1e15)*x)"), "x");
  refuse("nested loops", strdup("sum([x*i*j*k for i in [*range(999)] for j in [*range(999)] for k in [*range(999)]])"), "x");
  refuse("functions that double", repeated("f0(u) = sin(u);", "f%3$d(u) = f%1$d(u + 1) + f%2$d(2*u);", 60, "f60(x)"), "x");
  refuse("derivatives in the text", repeated("d0 = x^x^x;", "d%3$d = diff(d%1$d + 0*%2$d, x);", 60, ""), "x");
  refuse("a long array of inputs", strdup("u[0]"), "u[4000000000]");
  refuse_derivative("a large Jacobian", strdup("u*sum(u)"), "u[3000]", hx_program_jacobian);
  refuse_derivative("a costly Hessian", strdup("prod(sin(u*sum(u)))"), "u[2000]", hx_program_hessian);
  a_report_quotes_only_the_fault();
  the_host_sets_the_limits();
}
