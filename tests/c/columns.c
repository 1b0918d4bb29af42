/* Batches touch only their columns, wherever those lie. */
#include "check.h"

enum { MOST = 300 };

/* The end of some memory that an unreadable page follows. */
static char *before_a_guard_page(void) { return guarded_pages(4) + 4 * page_bytes(); }

/* Each output overwrites the input that the other one needs. */
#define SWAP_IN_PLACE(NAME, T, F)                                              \
  static void NAME(void) {                                                     \
    hx_program *program = compile("y; 2*x", "x, y");                           \
    hx_batch##F *batch;                                                        \
    OK(hx_batch##F##_new(program, &batch, NULL));                              \
    T *x_end = (T *)before_a_guard_page(), *y_end = (T *)before_a_guard_page(); \
    for (int n = 0; n <= MOST; n++) {                                          \
      T *x = x_end - n, *y = y_end - n;                                        \
      for (int i = -1; i < n; i++) x[i] = (T)i, y[i] = (T)(1000 + i);          \
      OK(hx_batch##F##_eval(batch, (size_t)n, (const T *[]){x, y}, 2, NULL, 0, (T *[]){x, y}, 2, NULL)); \
      for (int i = 0; i < n; i++) CHECK(x[i] == 1000 + i && y[i] == 2 * i);    \
      CHECK(x[-1] == -1 && y[-1] == 999);                                      \
    }                                                                          \
    hx_batch##F##_free(batch);                                                 \
    hx_program_free(program);                                                  \
  }

SWAP_IN_PLACE(in_place, double, )
SWAP_IN_PLACE(in_place_float, float, _f32)

static void strides(void) {
  struct __attribute__((packed)) particle {
    char tag;
    double x, v;
  } particles[MOST];
  double backwards[MOST], dense[MOST], dt = 0.5;
  const ptrdiff_t size = sizeof *particles;
  hx_batch *batch = compile_batch("x + v*dt + g; v", "x, v, dt, g");
  double *x = (double *)((char *)particles + 1), *v = (double *)((char *)particles + 9);
  for (int n = 0; n <= MOST; n++) {
    for (int i = 0; i < MOST; i++) particles[i] = (struct particle){'p', i, 2 * i}, backwards[i] = i;
    OK(hx_batch_eval_strided(batch, (size_t)n, (const double *[]){x, v, &dt, backwards + MOST - 1},
                             (ptrdiff_t[]){size, size, 0, -8}, 4, NULL, 0, (double *[]){x, dense},
                             (ptrdiff_t[]){size, 8}, 2, NULL));
    for (int i = 0; i < MOST; i++) {
      CHECK(particles[i].tag == 'p' && particles[i].v == 2 * i);
      CHECK(i < n ? particles[i].x == i + MOST - 1 && dense[i] == 2 * i : particles[i].x == i);
    }
  }
  hx_batch_free(batch);
}

/* Structs of two to five fields go in, are turned round, and come out as structs. */
static void fields(void) {
  static const char *const sources[] = {"b; a", "c; b; a", "d; c; b; a", "f; d; c; b; a"};
  double *in_end = (double *)before_a_guard_page(), *out_end = (double *)before_a_guard_page();
  for (int width = 2; width <= 5; width++) {
    hx_batch *batch = compile_batch(sources[width - 2], NULL);
    for (int n = 0; n <= MOST; n++) {
      double *in = in_end - n * width, *out = n % 2 ? in : out_end - n * width, *outputs[5];
      const double *inputs[5];
      ptrdiff_t strides[5];
      for (int k = 0; k < width; k++) inputs[k] = in + k, outputs[k] = out + k, strides[k] = 8 * width;
      for (int i = 0; i < n * width; i++) in[i] = i;
      OK(hx_batch_eval_strided(batch, (size_t)n, inputs, strides, (size_t)width, NULL, 0, outputs, strides,
                               (size_t)width, NULL));
      for (int i = 0; i < n * width; i++) CHECK(out[i] == i + width - 1 - 2 * (i % width));
    }
    hx_batch_free(batch);
  }
}

/* This formula runs as a pipeline, whose second stage reads the input again. */
static void pipeline(void) {
  hx_batch *batch = compile_batch("x*exp(x/y - 1)", "x, y");
  double *x_end = (double *)before_a_guard_page(), *y_end = (double *)before_a_guard_page();
  for (int n = 0; n <= 4 * MOST; n++) {
    double *x = x_end - n, *y = y_end - n;
    for (int i = 0; i < n; i++) x[i] = y[i] = i + 1;
    OK(hx_batch_eval(batch, (size_t)n, (const double *[]){x, y}, 2, NULL, 0, &y, 1, NULL));
    for (int i = 0; i < n; i++) CHECK(y[i] == i + 1);
  }
  hx_batch_free(batch);
}

int main(void) {
  in_place();
  in_place_float();
  strides();
  fields();
  pipeline();
}
