/* Bad formulas and bad calls give a status, and leave the outputs alone. */
#include "check.h"

static void statuses(void) {
  static const struct {
    const char *source;
    hx_status status;
    size_t line, column, offset, length;
  } cases[] = {
      {"x +\n  α*yy", HX_ERROR_UNDEFINED_VARIABLE, 2, 5, 9, 2},
      {"sine(x)", HX_ERROR_FUNCTION_NOT_FOUND, 1, 1, 0, 4},
      {"1 + pow(x)", HX_ERROR_WRONG_ARITY, 1, 5, 4, 3},
      {"x $ 2", HX_ERROR_SYNTAX, 1, 3, 2, 1},
      {"x # \xb5m", HX_ERROR_INVALID_ARGUMENT, 1, 5, 4, 1},
  };
  for (size_t i = 0; i < COUNT(cases); i++) {
    hx_program *program = (hx_program *)&program;
    hx_error *error;
    CHECK(hx_compile(cases[i].source, "x, y, α", NULL, &program, NULL) == cases[i].status && !program);
    CHECK(hx_compile(cases[i].source, "x, y, α", NULL, &program, &error) == cases[i].status);
    CHECK(hx_error_status(error) == cases[i].status);
    CHECK(hx_error_line(error) == cases[i].line && hx_error_column(error) == cases[i].column);
    CHECK(hx_error_offset(error) == cases[i].offset && hx_error_length(error) == cases[i].length);
    hx_error_free(error);
  }
}

static void reports(void) {
  hx_program *program;
  hx_error *error;
  hx_compile("x + yy", "x, y", NULL, &program, &error);
  CHECK(!strcmp(hx_error_message(error), "undefined variable 'yy'"));
  CHECK(strstr(hx_error_report(error), "\n  x + yy\n      ^^\nhint: did you mean 'y'?"));
  hx_error_free(error);

  hx_batch_f32 *batch;
  program = compile("x*(1e-30*1e30) + x*1e-60", "x");
  CHECK(hx_batch_f32_new(program, &batch, &error) == HX_ERROR_DOMAIN && !batch);
  CHECK(hx_error_column(error) == 20 && strstr(hx_error_message(error), "float"));
  hx_error_free(error);
  hx_program_free(program);

  double value;
  CHECK(hx_constant("2*r", &value, NULL) == HX_ERROR_UNDEFINED_VARIABLE);
  CHECK(hx_constant("1; 2", &value, NULL) == HX_ERROR_WRONG_ARITY);
}

static void misuse(void) {
  hx_program *program = compile("a*x", "x; a"), *none;
  hx_batch *batch = compile_batch("a*x", "x; a");
  double x[] = {1, 2, 3}, out = 42;
  const double *inputs[] = {x}, *no_input[] = {NULL};
  double *outputs[] = {&out};

  CHECK(hx_compile(NULL, NULL, NULL, &none, NULL) == HX_ERROR_INVALID_ARGUMENT && !none);
  CHECK(hx_compile("1", NULL, NULL, NULL, NULL) == HX_ERROR_INVALID_ARGUMENT);
  CHECK(hx_eval(NULL, x, 1, x, 1, &out, 1, NULL) == HX_ERROR_INVALID_ARGUMENT);
  CHECK(hx_eval(program, NULL, 1, x, 1, &out, 1, NULL) == HX_ERROR_INVALID_ARGUMENT);
  CHECK(hx_eval(program, x, 2, x, 1, &out, 1, NULL) == HX_ERROR_WRONG_ARITY);
  CHECK(hx_eval(program, x, 1, NULL, 0, &out, 1, NULL) == HX_ERROR_WRONG_ARITY);
  CHECK(hx_eval(program, x, 1, x, 1, &out, 0, NULL) == HX_ERROR_WRONG_ARITY);
  CHECK(hx_jit_call(NULL, x, 1, x, 1, &out, 1, NULL) == HX_ERROR_INVALID_ARGUMENT);
  CHECK(hx_batch_eval(batch, 1, inputs, 1000000, x, 1, outputs, 1, NULL) == HX_ERROR_WRONG_ARITY);
  CHECK(hx_batch_eval(batch, 1, no_input, 1, x, 1, outputs, 1, NULL) == HX_ERROR_INVALID_ARGUMENT);
  CHECK(hx_batch_eval(batch, 2, inputs, 1, x, 1, (double *[]){x + 1}, 1, NULL) == HX_ERROR_INVALID_ARGUMENT);
  CHECK(hx_batch_eval_strided(batch, 2, inputs, (ptrdiff_t[]){8}, 1, x, 1, outputs, (ptrdiff_t[]){0}, 1, NULL) ==
        HX_ERROR_INVALID_ARGUMENT);
  OK(hx_batch_eval(batch, 0, no_input, 1, x, 1, outputs, 1, NULL));
  CHECK(out == 42 && x[1] == 2);

  CHECK(!hx_jit_kernel(NULL) && !hx_program_input_count(NULL) && !*hx_error_message(NULL));
  hx_program_free(program);
  hx_batch_free(batch);
  hx_program_free(NULL);
  hx_options_free(NULL);
  hx_error_free(NULL);
  hx_jit_free(NULL);
  hx_prepared_free(NULL);
  hx_batch_free(NULL);
}

static void overlaps(void) {
  static const struct {
    int input, input_stride, output, output_stride, param;
    bool allowed;
  } cases[] = {
      /* In bytes, for three points. */
      {0, 24, 8, 24, 96, true},   {0, 24, 0, 24, 96, true},  {0, 16, 8, 32, 96, true},   {0, 24, 72, 8, 8, true},
      {0, 24, 24, 24, 96, false}, {24, 24, 0, 24, 96, false}, {0, 24, 4, 24, 96, false}, {0, 8, 0, 16, 96, false},
      {16, -8, 0, 8, 96, false},  {8, 0, 0, 8, 96, false},   {0, 24, 8, 24, 32, false},  {0, 8, 8, 8, 96, false},
      {0, 8, 32, 8, 40, false},
  };
  hx_batch *batch = compile_batch("a*x", "x; a");
  for (size_t i = 0; i < COUNT(cases); i++) {
    double memory[13], before[13];
    for (int k = 0; k < 13; k++) memory[k] = before[k] = k + 2;
    const double *x = (double *)((char *)memory + cases[i].input), *a = memory + cases[i].param / 8;
    double *y = (double *)((char *)memory + cases[i].output);
    const hx_status expected = cases[i].allowed ? HX_OK : HX_ERROR_INVALID_ARGUMENT;
    CHECK(hx_batch_eval_strided(batch, 3, &x, (ptrdiff_t[]){cases[i].input_stride}, 1, a, 1, &y,
                                (ptrdiff_t[]){cases[i].output_stride}, 1, NULL) == expected);
    if (cases[i].input_stride == 8 && cases[i].output_stride == 8)
      CHECK(hx_batch_eval(batch, 3, &x, 1, a, 1, &y, 1, NULL) == expected);
    CHECK(!memcmp(memory, before, sizeof memory) != cases[i].allowed);
  }
  hx_batch_free(batch);
}

static bool is_refused(hx_status status, hx_error **error, const char *message) {
  const bool is_so = status == HX_ERROR_INVALID_ARGUMENT && strstr(hx_error_message(*error), message);
  hx_error_free(*error);
  return is_so;
}

static void overlapping_arrays(void) {
  double memory[16] = {0}, x = 1, a[4] = {0};
  hx_program *program = compile("a*x; x", "x; a");
  hx_batch *batch = compile_batch("a*x; x", "x; a");
  hx_error *e;
  const size_t shape[] = {2, 2};
  const ptrdiff_t rows[] = {64, 16}, diagonals[] = {16, 16};
  const hx_array input = {&x, 0, NULL, NULL};
  hx_array outputs[] = {{memory, 2, shape, rows}, {memory + 2, 2, shape, rows}};
#define EVAL(params) hx_batch_eval_arrays(batch, &input, 1, params, 1, outputs, 2, &e)
  CHECK(is_refused(EVAL(a), &e, "output 1 overlaps output 2"));
  outputs[1].data = memory + 1;
  CHECK(is_refused(EVAL(memory + 11), &e, "output 2 overlaps the parameters"));
  outputs[0].strides = diagonals;
  CHECK(is_refused(EVAL(a), &e, "output 1 overlaps itself"));
  CHECK(!memcmp(memory, (double[16]){0}, sizeof memory));
  outputs[0].strides = rows, memory[4] = 3;
  OK(EVAL(memory + 4));
  CHECK(memory[10] == 3 && memory[11] == 1);

  hx_prepared *prepared;
  hx_space *space;
  OK(hx_prepared_new(program, a, 1, &prepared, NULL));
  OK(hx_space_range(1, 1, 1, &space, NULL));
  outputs[0] = outputs[1] = (hx_array){memory, 1, (size_t[]){1}, rows};
  outputs[1].data = (void *)hx_prepared_params(prepared);
  CHECK(is_refused(hx_prepared_sweep(prepared, space, outputs, 2, &e), &e, "overlaps the parameters"));
  hx_space_free(space), hx_prepared_free(prepared), hx_batch_free(batch), hx_program_free(program);
}

/* Later points would read what earlier ones wrote. */
static void outputs_in_the_hosts_array(void) {
  double memory[8] = {1, 0, 2, 0, 3, 0, 4, 0}, before[8], indices[] = {3, 2, 1, 0};
  const char *message = "output 1 overlaps the array 'q'";
  const ptrdiff_t one = sizeof(double), two = 2 * one, back = -two, rows[] = {2 * two, two};
  const size_t four = 4, square[] = {2, 2};
  const double *inputs[] = {indices};
  double *outputs[] = {memory + 3};
  hx_program *program = compile("q[i]", "i; q[]");
  hx_batch *batch;
  hx_prepared *prepared;
  hx_space *space;
  hx_error *e;
  memcpy(before, memory, sizeof memory);
  OK(hx_batch_new(program, &batch, NULL));
  OK(hx_prepared_new(program, NULL, 0, &prepared, NULL));
  OK(hx_space_range(0, 1, 4, &space, NULL));
  OK(hx_program_bind_array(program, "q", &(hx_array){memory + 6, 1, &four, &back}, sizeof(double), NULL));
  CHECK(is_refused(hx_batch_eval(batch, 4, inputs, 1, NULL, 0, outputs, 1, &e), &e, message));
  CHECK(is_refused(hx_eval_checked_batch(program, 4, inputs, 1, NULL, 0, outputs, 1, &e), &e, message));
  outputs[0] = memory;
  CHECK(is_refused(hx_batch_eval_strided(batch, 4, inputs, &one, 1, NULL, 0, outputs, &two, 1, &e), &e, message));
  const hx_array input = {indices, 1, square, &one}, grid = {memory, 2, square, rows};
  const hx_array column = {memory, 1, &four, &two};
  CHECK(is_refused(hx_prepared_eval_arrays(prepared, &input, 1, &grid, 1, &e), &e, message));
  CHECK(is_refused(hx_prepared_sweep(prepared, space, &column, 1, &e), &e, message));
  CHECK(!memcmp(memory, before, sizeof memory));
  outputs[0] = memory + 1; /* between its entries */
  OK(hx_batch_eval_strided(batch, 4, inputs, &one, 1, NULL, 0, outputs, &two, 1, NULL));
  CHECK(memory[1] == 1 && memory[7] == 4);
  hx_space_free(space), hx_prepared_free(prepared), hx_batch_free(batch), hx_program_free(program);

  /* One point reads all before it writes. */
  program = compile("q[i + 1]; q[i]", "i; q[]");
  OK(hx_prepared_new(program, NULL, 0, &prepared, NULL));
  OK(hx_program_bind_array(program, "q", &(hx_array){before, 1, &four, &one}, sizeof(double), NULL));
  OK(hx_prepared_call(prepared, indices + 3, 1, before, 2, NULL));
  CHECK(before[0] == 0 && before[1] == 1);
  OK(hx_eval(program, indices + 3, 1, NULL, 0, before, 2, NULL));
  CHECK(before[0] == 1 && before[1] == 0);
  hx_prepared_free(prepared), hx_program_free(program);
}

/* One piece of memory may be passed both to be read and to be written. */
static void arguments_passed_twice(void) {
  hx_program *programs[] = {compile("x*sqrt(a)", "x; a"), compile("x + 1", "x")}, *program = programs[0];
  hx_prepared *prepared;
  double numbers[64] = {10, 4};
  OK(hx_prepared_new(program, numbers + 1, 1, &prepared, NULL));
  OK(hx_prepared_set_params(prepared, hx_prepared_params(prepared), 1, NULL));
  CHECK(hx_prepared_value(1, numbers, prepared) == 20);

  hx_error *e;
  const size_t needed = hx_eval_scratch_count(program);
  CHECK(is_refused(hx_eval_with_scratch(program, numbers, 1, numbers + 1, 1, numbers + 63, 1, numbers + 1, needed, &e),
                   &e, "the scratch overlaps"));
  OK(hx_eval_with_scratch(program, numbers, 1, numbers + 1, 1, numbers + 63, 1, numbers + 2, 62, NULL));
  OK(hx_eval_checked(program, numbers, 1, numbers + 1, 1, numbers + 1, 1, NULL));
  CHECK(numbers[63] == 20 && numbers[1] == 20);

  hx_space *spaces[2], *axis;
  OK(hx_space_range(-4, 1, 8, &axis, NULL));
  numbers[0] = 4;
  OK(hx_program_signs(program, axis, numbers, 1, (int8_t *)numbers, 8, NULL));
  CHECK(!memcmp(numbers, (int8_t[]){-1, -1, -1, -1, 0, 1, 1, 1}, 8));
  spaces[0] = spaces[1] = axis;
  OK(hx_space_product((const hx_space **)spaces, 2, &spaces[0], NULL));
  OK(hx_program_merge((const hx_program **)programs, 2, &programs[0], NULL));
  CHECK(hx_space_size(spaces[0]) == 64 && hx_program_output_count(programs[0]) == 2);
  hx_space_free(spaces[0]), hx_space_free(axis), hx_prepared_free(prepared);
  hx_program_free(programs[0]), hx_program_free(programs[1]), hx_program_free(program);
}

static hx_status as_complex(hx_program *program) {
  double z[] = {1, 2}, w[4];
  hx_prepared *prepared;
  OK(hx_prepared_new(program, NULL, 0, &prepared, NULL));
  const hx_status status = hx_prepared_eval_complex(prepared, 1, (const double *[]){z}, 1, (double *[]){w, w + 2},
                                                    hx_program_output_count(program) / 2, NULL);
  CHECK(hx_program_is_complex(program) == (status == HX_OK));
  hx_prepared_free(prepared), hx_program_free(program);
  return status;
}

static void real_programs_are_not_complex(void) {
  hx_program *program, *made;
  CHECK(as_complex(compile("x + y; x*y", "x, y")) == HX_ERROR_TYPE_MISMATCH);
  OK(hx_compile_complex("w = a*z", "z; a -> w", NULL, &program, NULL));
  OK(hx_program_bind(program, "a_re, a_im", (double[]){0, 1}, 2, &made, NULL));
  hx_program_free(program), program = made;
  OK(hx_program_select(program, "w_im, w_re", &made, NULL));
  CHECK(as_complex(made) == HX_ERROR_TYPE_MISMATCH);
  OK(as_complex(program));
  OK(hx_program_dual(program = compile("x^2", "x"), &made, NULL));
  CHECK(as_complex(made) == HX_ERROR_TYPE_MISMATCH);
  hx_program_free(program);
}

static void indices_and_encodings(void) {
  hx_program *program = compile("r = a*x", "x; a"), *made;
  hx_state *state;
  hx_space *space, *part;
  hx_scatter *scatter;
  double value = 42;
  CHECK(!hx_program_input_name(program, 1) && !hx_program_param_name(program, SIZE_MAX));
  CHECK(!hx_program_output_name(program, 1) && !hx_program_param_default(program, 1, &value));
  CHECK(hx_program_select_indices(program, (size_t[]){1}, 1, &made, NULL) == HX_ERROR_INVALID_ARGUMENT && !made);
  CHECK(hx_program_part(program, 2, 2, &(size_t){0}, &made, NULL) == HX_ERROR_INVALID_ARGUMENT && !made);
  CHECK(hx_scatter_new(program, (size_t[]){3}, 1, 3, false, &scatter, NULL) == HX_ERROR_INVALID_ARGUMENT && !scatter);
  OK(hx_state_new(program, &state, NULL));
  CHECK(hx_state_set_at(state, 2, 1, NULL) == HX_ERROR_INVALID_ARGUMENT);
  CHECK(hx_state_get_at(state, 1, &value, NULL) == HX_ERROR_INVALID_ARGUMENT);
  OK(hx_space_range(0, 1, 3, &space, NULL));
  CHECK(hx_space_part(space, 1, 0, &part, NULL) == HX_ERROR_INVALID_ARGUMENT && !part);
  CHECK(hx_space_points(space, SIZE_MAX, 1, &value, 1, NULL) == HX_ERROR_INVALID_ARGUMENT);

  CHECK(hx_compile("x", "x\xff", NULL, &made, NULL) == HX_ERROR_INVALID_ARGUMENT && !made);
  CHECK(hx_program_jacobian(program, "\xc3", &made, NULL) == HX_ERROR_INVALID_ARGUMENT && !made);
  CHECK(hx_state_get(state, "r\xed\xa0\x80", &value, NULL) == HX_ERROR_INVALID_ARGUMENT && value == 42);
  hx_space_free(space);
  hx_state_free(state);
  hx_program_free(program);
}

int main(void) {
  statuses();
  reports();
  misuse();
  overlaps();
  overlapping_arrays();
  outputs_in_the_hosts_array();
  arguments_passed_twice();
  real_programs_are_not_complex();
  indices_and_encodings();
}
