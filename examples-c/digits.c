/* Shows how many digits a formula of x loses in double, by evaluating it in double-double too.
 * Usage: digits [FORMULA] */
#include <hotexpr.h>

#include <math.h>
#include <stdio.h>

int main(int argc, char **argv) {
  hx_program *program;
  hx_error *error;
  hx_status status =
      hx_compile(argc > 1 ? argv[1] : "(1 - cos(x))/x^2", "x -> 1", NULL, &program, &error);
  if (status == HX_OK) printf("%-6s %-24s %-24s %s\n", "x", "double", "double-double", "digits lost");
  for (double x = 0.1; status == HX_OK && x > 5e-9; x /= 10) {
    const hx_double_double wide = {x, 0};
    hx_double_double precise;
    double plain;
    if ((status = hx_eval(program, &x, 1, NULL, 0, &plain, 1, &error)) != HX_OK) break;
    if ((status = hx_eval_double_double(program, &wide, 1, NULL, 0, &precise, 1, &error)) != HX_OK) break;
    const double relative = fabs(((plain - precise.hi) - precise.lo) / precise.hi);
    const double lost = plain == precise.hi ? 0 : fmax(0, fmin(16, 16 + log10(relative)));
    printf("%-6g %-24.17g %-24.17g %.1f\n", x, plain, precise.hi, lost);
  }
  if (status != HX_OK) fprintf(stderr, "%s\n", hx_error_report(error));
  hx_error_free(error);
  hx_program_free(program);
  return status != HX_OK;
}
