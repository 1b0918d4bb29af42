#include <hotexpr.h>
#include <stdio.h>
int main(void) {
  hx_program *program;
  double point[] = {3, 4}, value;
  if (hx_compile("sqrt(x^2 + y^2)", "x, y -> 1", NULL, &program, NULL) != HX_OK) return 1;
  if (hx_eval(program, point, 2, NULL, 0, &value, 1, NULL) != HX_OK) return 1;
  printf("%g\n", value);
  hx_program_free(program);
}
