/* The host's arrays, on every kind of call. No index may read past one: each lies between two
 * pages that cannot be read. */
#include "../../c/system.h"

#undef NDEBUG
#include <assert.h>
#include <hotexpr.h>
#include <math.h>
#include <string.h>

#define COUNT(list) (sizeof list / sizeof *list)

static const double ODD[] = {0,     1,      2,     -1,   -0.5,       0.5,         -0.0,  3,   4,
                             511,   512,    1023,  1024, 2147483647, 2147483648., -2147483649.,
                             1e10,  -1e10,  1e30,  -1e30, 4294967296., INFINITY,  -INFINITY, NAN};
enum { POINTS = COUNT(ODD) * COUNT(ODD) };

static char *page;
static size_t page_size;

static hx_program *compile(const char *text, const char *signature) {
  hx_program *program;
  assert(hx_compile(text, signature, NULL, &program, NULL) == HX_OK);
  return program;
}

/* Each number of the page is its own position. */
static void fill(size_t size) {
  for (size_t at = 0; at < page_size / size; at++)
    if (size == sizeof(float)) ((float *)(void *)page)[at] = (float)at;
    else ((double *)(void *)page)[at] = (double)at;
}

/* The output at each pair of odd numbers, which a point, a raw kernel and a batch must agree on. */
#define DEFINE_RUN(run, number, twin)                                                           \
  static void run(const hx_program *program, double *results) {                                 \
    static number points[POINTS][2], columns[2][POINTS], batched[POINTS];                       \
    hx_prepared##twin *f;                                                                       \
    assert(hx_prepared##twin##_new(program, NULL, 0, &f, NULL) == HX_OK);                       \
    for (size_t at = 0; at < POINTS; at++) {                                                    \
      columns[0][at] = points[at][0] = (number)ODD[at / COUNT(ODD)];                            \
      columns[1][at] = points[at][1] = (number)ODD[at % COUNT(ODD)];                            \
    }                                                                                           \
    const size_t count = POINTS;                                                                \
    const ptrdiff_t stride = sizeof(number);                                                    \
    const hx_array inputs[] = {{columns[0], 1, &count, &stride}, {columns[1], 1, &count, &stride}}; \
    const hx_array output = {batched, 1, &count, &stride};                                      \
    assert(hx_prepared##twin##_eval_arrays(f, inputs, 2, &output, 1, NULL) == HX_OK);           \
    for (size_t at = 0; at < POINTS; at++) {                                                    \
      number interpreted, raw;                                                                  \
      assert(hx_eval##twin(program, points[at], 2, NULL, 0, &interpreted, 1, NULL) == HX_OK);   \
      hx_prepared##twin##_kernel(f)(points[at], hx_prepared##twin##_context(f), &raw);          \
      assert(same(raw, interpreted) && same(batched[at], interpreted));                         \
      results[at] = interpreted;                                                                \
    }                                                                                           \
    hx_prepared##twin##_free(f);                                                                \
  }

static bool same(double a, double b) { return a == b || (isnan(a) && isnan(b)); }

DEFINE_RUN(run_double, double, )
DEFINE_RUN(run_float, float, _f32)

static bool is_index(double index, size_t length) {
  return index >= 0 && index < (double)length && index == (double)(size_t)index;
}

/* `first` and `steps` count numbers of the page. */
static void read_view(size_t size, ptrdiff_t first, size_t rank, const size_t *shape,
                      const ptrdiff_t *steps) {
  static const char *const texts[2][5] = {
      {"q[i]", "choose(i, q)", "interp(i, [0, 3], q, 'monotone', 'extrapolate')",
       "interp(i, [0, 3], q, 'previous', 'periodic')", "interp(i, q, q, 'extrapolate')"},
      {"q[i][j]", "choose(j, q[i])", "interp(i, j, [0, 3], [0, 3], q, 'extrapolate')",
       "interp(i, j, [0, 3], [0, 3], q, 'nearest', 'periodic')", "interp(j, [0, 3], q[i])"}};
  const ptrdiff_t strides[] = {steps[0] * (ptrdiff_t)size, steps[rank - 1] * (ptrdiff_t)size};
  const hx_array array = {page + first * (ptrdiff_t)size, rank, shape, strides};
  const bool can_interpolate = shape[0] > 1 && shape[rank - 1] > 1;
  const bool has_knots = rank == 2 || steps[0] > 0;
  for (size_t text = 0; text < (!can_interpolate ? 2 : has_knots ? 5 : 4); text++) {
    hx_program *program = compile(texts[rank - 1][text], rank == 1 ? "i, j; q[]" : "i, j; q[][]");
    assert(hx_program_bind_array(program, "q", &array, size, NULL) == HX_OK);
    static double results[POINTS];
    (size == sizeof(float) ? run_float : run_double)(program, results);
    for (size_t at = 0; text == 0 && at < POINTS; at++) {
      const double i = ODD[at / COUNT(ODD)], j = rank == 2 ? ODD[at % COUNT(ODD)] : 0;
      const bool exists = is_index(i, shape[0]) && (rank == 1 || is_index(j, shape[1]));
      assert(same(results[at], exists ? first + i * steps[0] + j * steps[rank - 1] : NAN));
    }
    hx_program_free(program);
  }
}

static void reads_stay_inside(size_t size) {
  const size_t all = page_size / size;
  const ptrdiff_t end = (ptrdiff_t)all;
  fill(size);
  read_view(size, 0, 1, &all, (ptrdiff_t[]){1});
  read_view(size, end - 1, 1, &all, (ptrdiff_t[]){-1});
  read_view(size, end - 7, 1, (size_t[]){3}, (ptrdiff_t[]){3});
  read_view(size, end - 1, 1, (size_t[]){1}, (ptrdiff_t[]){1});
  read_view(size, end - 1, 1, (size_t[]){4}, (ptrdiff_t[]){0});
  read_view(size, end, 1, (size_t[]){0}, (ptrdiff_t[]){1});
  read_view(size, 0, 2, (size_t[]){all / 4, 4}, (ptrdiff_t[]){4, 1});
  read_view(size, end - 4, 2, (size_t[]){4, all / 4}, (ptrdiff_t[]){1, -4});
  read_view(size, end, 2, (size_t[]){3, 0}, (ptrdiff_t[]){1, 1});
  read_view(size, end, 2, (size_t[]){0, 3}, (ptrdiff_t[]){3, 1});
}

static void listing(void) {
  hx_program *program = compile("a*q[0] + p[0][1]", "; q[], a, p[][3]");
  assert(hx_program_array_count(program) == 2 && hx_program_param_count(program) == 1);
  assert(!strcmp(hx_program_array_name(program, 1), "p") && !hx_program_array_name(program, 2));
  assert(hx_program_array_rank(program, 0) == 1 && hx_program_array_rank(program, 1) == 2);
  assert(hx_program_array_length(program, 1, 0) == 0 && hx_program_array_length(program, 1, 1) == 3);
  assert(hx_program_array_rank(program, 2) == 0 && hx_program_array_length(program, 0, 1) == 0);
  hx_program_free(program);
}

static double value_at(const hx_program *program, double x) {
  double value;
  const hx_status status = hx_eval(program, &x, 1, NULL, 0, &value, 1, NULL);
  assert(status == HX_OK || status == HX_ERROR_INVALID_ARGUMENT);
  return status == HX_OK ? value : -1;
}

static void sharing_and_mistakes(void) {
  hx_program *program = compile("x*sum(q)", "x; q[]"), *slope, *own;
  hx_program *separate = compile("x*sum(q)", "x; q[]");
  hx_prepared *f;
  assert(hx_program_jacobian(program, NULL, &slope, NULL) == HX_OK);
  assert(hx_prepared_new(program, NULL, 0, &f, NULL) == HX_OK);
  const double x = 2;
  assert(value_at(program, x) == -1 && isnan(hx_prepared_value(1, &x, f)));

  double q[] = {1, 2, 3};
  const size_t two = 2, three = 3, huge = (size_t)1 << 40, square[] = {1, 1};
  const ptrdiff_t dense[] = {8, 8}, askew = 12;
  const hx_array whole = {q, 1, &three, dense}, front = {q, 1, &two, dense};
  assert(hx_program_bind_array(program, "q", &whole, sizeof *q, NULL) == HX_OK);
  assert(value_at(program, x) == 12 && value_at(slope, x) == 6 && value_at(separate, x) == -1);
  assert(hx_program_with_own_arrays(program, &own, NULL) == HX_OK);
  q[0] = 11;
  assert(hx_prepared_value(1, &x, f) == 32);
  assert(hx_program_bind_array(slope, "q", &front, sizeof *q, NULL) == HX_OK);
  assert(hx_prepared_value(1, &x, f) == 26 && value_at(own, x) == 32);
  float narrow = 2;
  assert(hx_eval_f32(program, &narrow, 1, NULL, 0, &narrow, 1, NULL) == HX_ERROR_INVALID_ARGUMENT);
  assert(hx_program_bind_array(program, "q", NULL, 0, NULL) == HX_OK && value_at(slope, x) == -1);

  const hx_array broken[] = {{NULL, 1, &two, dense}, {q, 1, NULL, dense},  {q, 1, &two, NULL},
                             {q, 1, &two, &askew},   {q, 2, square, dense}, {q, 0, NULL, NULL},
                             {(char *)q + 1, 1, &two, dense}, {q, 1, &huge, dense}};
  for (size_t at = 0; at < COUNT(broken); at++) {
    assert(hx_program_bind_array(program, "q", &whole, sizeof *q, NULL) == HX_OK);
    const hx_status status = hx_program_bind_array(program, "q", &broken[at], sizeof *q, NULL);
    assert(status == (broken[at].shape == &huge ? HX_ERROR_LIMIT : HX_ERROR_INVALID_ARGUMENT));
    assert(value_at(program, x) == -1);
  }
  assert(hx_program_bind_array(program, "q", &whole, 2, NULL) == HX_ERROR_INVALID_ARGUMENT);
  assert(hx_program_bind_array(program, "x", &whole, 8, NULL) == HX_ERROR_UNDEFINED_VARIABLE);
  assert(hx_program_bind_array(program, "q", &(hx_array){NULL, 1, &(size_t){0}, dense}, 8, NULL) == HX_OK);
  assert(value_at(program, x) == 0);

  hx_prepared_free(f);
  hx_program_free(program);
  hx_program_free(slope);
  hx_program_free(own);
  hx_program_free(separate);
}

static void budget(void) {
  hx_options *options = hx_options_new();
  hx_options_set_max_iterations(options, 10);
  hx_program *program;
  assert(hx_compile("{ n = 0; while n < x { n += 1 }; n }", "x", options, &program, NULL) == HX_OK);
  double x = 11;
  assert(value_at(program, 10) == 10 && hx_eval(program, &x, 1, NULL, 0, &x, 1, NULL) == HX_ERROR_LIMIT);
  hx_program_free(program);
  hx_options_free(options);
}

int main(void) {
  page_size = page_bytes();
  page = guarded_pages(1);
  reads_stay_inside(sizeof(double));
  reads_stay_inside(sizeof(float));
  listing();
  sharing_and_mistakes();
  budget();
}
