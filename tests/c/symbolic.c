/* Derivatives, transforms, the builder and listings. */
#include "check.h"

#include <fenv.h>

/* Frees the program. */
static void expect(hx_program *program, const double *inputs, const double *wanted, size_t count) {
  double got[8], a = 2;
  OK(hx_eval(program, inputs, hx_program_input_count(program), &a, hx_program_param_count(program),
             got, count, NULL));
  for (size_t i = 0; i < count; i++) CHECK(got[i] == wanted[i]);
  hx_program_free(program);
}

#define LIST(...) ((const double[]){__VA_ARGS__})
#define EXPECT(program, at, ...) expect(program, at, LIST(__VA_ARGS__), COUNT(LIST(__VA_ARGS__)))

static void derivatives(const hx_program *program) {
  const double at[] = {3, 5, 1, 10};
  hx_program *made;
  hx_pattern *pattern;
  OK(hx_program_jacobian(program, NULL, &made, NULL));
  EXPECT(made, at, 10, 6, 0, 10);
  OK(hx_program_value_and_gradient(program, "a", &made, NULL));
  EXPECT(made, at, 30, 25, 15, 0);
  OK(hx_program_hessian(program, "y", &made, NULL));
  EXPECT(made, at, 0, 2);
  OK(hx_program_jvp(program, NULL, &made, NULL));
  EXPECT(made, at, 70, 100);
  OK(hx_program_vjp(program, NULL, &made, NULL));
  EXPECT(made, at, 10, 106);

  OK(hx_program_sparse_jacobian(program, NULL, HX_CSC, &made, &pattern, NULL));
  EXPECT(made, at, 10, 6, 10);
  CHECK(hx_pattern_starts(pattern)[1] == 1 && hx_pattern_indices(pattern)[2] == 1);
  hx_pattern_free(pattern);
  OK(hx_program_sparse_hessian(program, NULL, HX_CSR, &made, &pattern, NULL));
  EXPECT(made, at, 2, 2, 2);
  CHECK(hx_pattern_row_count(pattern) == 4 && hx_pattern_column_count(pattern) == 2);
  hx_pattern_free(pattern);
  OK(hx_program_dependencies(program, "a", HX_CSR, &pattern, NULL));
  CHECK(hx_pattern_entry_count(pattern) == 1);
  hx_pattern_free(pattern);

  CHECK(hx_program_sparse_jacobian(program, NULL, 7, &made, &pattern, NULL) ==
        HX_ERROR_INVALID_ARGUMENT);
  CHECK(!made && !pattern);
  CHECK(hx_program_jacobian(program, "z", &made, NULL) == HX_ERROR_UNDEFINED_VARIABLE);
  CHECK(hx_program_jacobian(NULL, NULL, &made, NULL) == HX_ERROR_INVALID_ARGUMENT);
}

static void transforms(const hx_program *program) {
  const double at[] = {3, 5};
  const size_t places[] = {2, 0};
  const hx_program *twice[] = {program, program, NULL};
  hx_program *made;
  OK(hx_program_substitute(program, "y", "t + 1", NULL, &made, NULL));
  EXPECT(made, at, 36, 36);
  OK(hx_program_bind(program, "a", LIST(10), 1, &made, NULL));
  EXPECT(made, at, 150, 25);
  OK(hx_program_select(program, "g", &made, NULL));
  EXPECT(made, at, 25);
  OK(hx_program_select_indices(program, places + 1, 1, &made, NULL));
  EXPECT(made, at, 30);
  OK(hx_program_scatter(program, places, 2, 3, &made, NULL));
  EXPECT(made, at, 25, 0, 30);
  OK(hx_program_merge(twice, 2, &made, NULL));
  EXPECT(made, at, 30, 25, 30, 25);
  CHECK(hx_program_merge(twice, 3, &made, NULL) == HX_ERROR_INVALID_ARGUMENT);

  hx_scatter *scatter;
  double array[] = {-1, -1, -1};
  OK(hx_scatter_new(program, places, 2, 3, true, &scatter, NULL));
  OK(hx_scatter_call(scatter, at, 2, LIST(2), 1, array, 3, NULL));
  CHECK(array[0] == 25 && array[1] == -1 && array[2] == 30);
  hx_scatter_free(scatter);
}

static void building(void) {
  hx_builder *builder, *other;
  hx_expr terms[3], sum, stranger;
  hx_program *made;
  OK(hx_builder_new("x; a", NULL, &builder, NULL));
  OK(hx_builder_new(NULL, NULL, &other, NULL));
  OK(hx_builder_variable(builder, "x", &terms[0], NULL));
  OK(hx_builder_apply(builder, "sqrt", terms, 1, &terms[0], NULL));
  OK(hx_builder_number(builder, 0.5, &terms[1], NULL));
  OK(hx_builder_parse(builder, "a*x", &terms[2], NULL));
  OK(hx_builder_apply(builder, "+", terms, 3, &sum, NULL));
  OK(hx_builder_program(builder, &sum, 1, &made, NULL));
  EXPECT(made, LIST(9), 21.5);

  OK(hx_builder_number(other, 1, &stranger, NULL));
  const hx_expr bad[] = {stranger, 0, sum + 1000};
  for (size_t i = 0; i < COUNT(bad); i++) {
    CHECK(hx_builder_apply(builder, "-", &bad[i], 1, &sum, NULL) == HX_ERROR_INVALID_ARGUMENT);
    CHECK(sum == 0);
  }
  hx_builder_free(builder);
  hx_builder_free(other);

  const char *texts[] = {"x + 1", "2*x", "x +"};
  hx_error *error;
  OK(hx_compile_each(texts, 2, "x", NULL, &made, NULL));
  EXPECT(made, LIST(9), 10, 18);
  CHECK(hx_compile_each(texts, 3, "x", NULL, &made, &error) == HX_ERROR_SYNTAX);
  CHECK(strstr(hx_error_message(error), "text 3"));
  hx_error_free(error);
}

static void listings(const hx_program *program) {
  hx_tape *tape;
  size_t count;
  char *text;
  OK(hx_tape_new(program, &tape, NULL));
  const hx_instruction *steps = hx_tape_instructions(tape, &count);
  const hx_instruction *square = &steps[hx_tape_outputs(tape, NULL)[1]];
  CHECK(count == 6 && !strcmp(square->op, "mul") && square->operand_count == 2);
  CHECK(!strcmp(steps[square->operands[0]].name, "y") && steps[square->operands[1]].index == 1);
  CHECK(hx_tape_operation_counts(tape, &count)->count == 3 && count == 1);
  CHECK(!hx_tape_table(tape, 0, &count) && count == 0);
  OK(hx_tape_text(tape, &text, NULL));
  CHECK(strstr(text, "= input x\n"));
  hx_string_free(text);
  hx_tape_free(tape);
}

/* Neither differentiating nor the derivative of a branch not taken raises a flag. */
static void flags(void) {
  hx_program *program = compile("s = log(x)*y*z*u*v; if(x > 0, s + sqrt(x), 0) + if(x > 1, s/x, y) +"
                                "if(x > 2, x^inf, 0)", "x, y, z, u, v");
  hx_program *gradient;
  feclearexcept(FE_ALL_EXCEPT);
  OK(hx_program_jacobian(program, NULL, &gradient, NULL));
#ifdef HAS_JIT
  hx_jit *jit;
  double slopes[5];
  char *text;
  OK(hx_jit_new(gradient, &jit, NULL));
  hx_jit_kernel(jit)(LIST(0, 1, 1, 1, 1), NULL, slopes);
  CHECK(slopes[0] == 0 && slopes[1] == 1 && slopes[4] == 0);
  OK(hx_jit_disassemble(jit, &text, NULL));
  CHECK(strlen(text) > 0);
  hx_string_free(text);
  hx_jit_free(jit);
#endif
  CHECK(!fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
  hx_program_free(gradient);
  hx_program_free(program);
}

static void defaults(void) {
  hx_program *program = compile("a*b*x", "x; a = 2, b = 3"), *slope, *bound;
  double value = 0;
  OK(hx_program_jacobian(program, NULL, &slope, NULL));
  OK(hx_program_bind(slope, "a", LIST(1), 1, &bound, NULL));
  CHECK(hx_program_param_default(bound, 0, &value) && value == 3);
  hx_program_free(bound);
  hx_program_free(slope);
  hx_program_free(program);
}

int main(void) {
  hx_program *program = compile("f = a*x*y; g = y^2", "x, y; a -> f, g");
  derivatives(program);
  transforms(program);
  building();
  listings(program);
  flags();
  defaults();
  hx_program_free(program);
}
