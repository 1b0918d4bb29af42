/* The timed loops. Each calls its contender through a pointer, and returns the seconds that
   `repeats` passes took, or -1 if a call failed. */
#include <stddef.h>
#include <stdint.h>
#include <time.h>

/* Arrays of doubles or floats. For points, inputs and outputs are rows; for batches, they are
   arrays of pointers to columns. */
typedef struct {
    size_t point_count;
    const void *inputs;
    size_t input_count;
    const void *params;
    size_t param_count;
    void *outputs;
    size_t output_count;
} arrays;

typedef void kernel_fn(const double *, const double *, double *);
typedef int32_t eval_fn(const void *, const double *, size_t, const double *, size_t, double *,
                        size_t, void *);
typedef int32_t batch_fn(const void *, size_t, const void *, size_t, const void *, size_t, void *,
                         size_t, void *);
typedef int32_t strided_fn(const void *, size_t, const void *, const ptrdiff_t *, size_t, const void *,
                           size_t, void *, const ptrdiff_t *, size_t, void *);
typedef int32_t compile_fn(const char *, const char *, const void *, void **, void *);
typedef int32_t new_fn(const void *, void **, void *);
typedef void free_fn(void *);

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double time_kernel(size_t repeats, kernel_fn *kernel, const double *params, const arrays *given) {
    const arrays a = *given;
    double start = now();
    while (repeats--) {
        const double *in = a.inputs;
        double *out = a.outputs;
        for (size_t n = a.point_count; n--; in += a.input_count, out += a.output_count)
            kernel(in, params, out);
    }
    return now() - start;
}

double time_eval(size_t repeats, eval_fn *eval, const void *program, const arrays *given) {
    const arrays a = *given;
    double start = now();
    while (repeats--) {
        const double *in = a.inputs;
        double *out = a.outputs;
        for (size_t n = a.point_count; n--; in += a.input_count, out += a.output_count)
            if (eval(program, in, a.input_count, a.params, a.param_count, out, a.output_count,
                     NULL))
                return -1;
    }
    return now() - start;
}

double time_batch(size_t repeats, batch_fn *eval, const void *batch, const arrays *given) {
    const arrays a = *given;
    double start = now();
    while (repeats--)
        if (eval(batch, a.point_count, a.inputs, a.input_count, a.params, a.param_count, a.outputs,
                 a.output_count, NULL))
            return -1;
    return now() - start;
}

/* A batch over rows of doubles. */
double time_strided(size_t repeats, strided_fn *eval, const void *batch, const arrays *given) {
    const arrays a = *given;
    const size_t inputs = a.input_count, outputs = a.output_count;
    const double *starts[inputs + outputs];
    ptrdiff_t strides[inputs + outputs];
    for (size_t i = 0; i < inputs + outputs; i++) {
        starts[i] = i < inputs ? (const double *)a.inputs + i : (double *)a.outputs + i - inputs;
        strides[i] = (ptrdiff_t)(sizeof(double) * (i < inputs ? inputs : outputs));
    }
    double start = now();
    while (repeats--)
        if (eval(batch, a.point_count, starts, strides, inputs, a.params, a.param_count,
                 starts + inputs, strides + inputs, outputs, NULL))
            return -1;
    return now() - start;
}

/* From text to a program and, if `new_engine` is given, on to an engine. Freeing is not timed. */
double time_compile(size_t repeats, compile_fn *compile, free_fn *free_program, const char *source,
                    const char *signature, const void *options, new_fn *new_engine,
                    free_fn *free_engine) {
    double total = 0;
    while (repeats--) {
        void *program, *engine = NULL;
        double start = now();
        if (compile(source, signature, options, &program, NULL)) return -1;
        int32_t failed = new_engine ? new_engine(program, &engine, NULL) : 0;
        total += now() - start;
        if (engine) free_engine(engine);
        free_program(program);
        if (failed) return -1;
    }
    return total;
}

/* Defines a batch_fn whose handle is a math library's function of one or two VECTORs. The columns
   are aligned, and hold whole vectors. */
#define MAP(NAME, NUMBER, VECTOR)                                                                  \
    int32_t NAME(const void *function, size_t point_count, const void *inputs, size_t input_count, \
                 const void *params, size_t param_count, void *outputs, size_t output_count,       \
                 void *error) {                                                                    \
        (void)params, (void)param_count, (void)output_count, (void)error;                          \
        typedef VECTOR vector;                                                                     \
        const vector *const *columns = inputs;                                                     \
        const vector *x = columns[0], *y = columns[input_count - 1];                               \
        vector *out = *(vector **)outputs;                                                         \
        size_t count = point_count * sizeof(NUMBER) / sizeof(vector);                              \
        if (input_count == 1)                                                                      \
            for (size_t i = 0; i < count; i++) out[i] = ((vector(*)(vector))function)(x[i]);       \
        else                                                                                       \
            for (size_t i = 0; i < count; i++)                                                     \
                out[i] = ((vector(*)(vector, vector))function)(x[i], y[i]);                        \
        return 0;                                                                                  \
    }

MAP(map_scalar_double, double, double)
MAP(map_scalar_float, float, float)
#ifdef __x86_64__
#define BYTES(count) __attribute__((vector_size(count)))
__attribute__((target("avx2"))) MAP(map_avx2_double, double, double BYTES(32))
__attribute__((target("avx2"))) MAP(map_avx2_float, float, float BYTES(32))
__attribute__((target("avx512f"))) MAP(map_avx512_double, double, double BYTES(64))
__attribute__((target("avx512f"))) MAP(map_avx512_float, float, float BYTES(64))
#endif
