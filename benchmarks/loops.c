/* The loops of loops.py in C: each as an hx_kernel, and over columns as hx_batch_eval is. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

#define BATCH(NAME)                                                                                \
    int32_t NAME(const double *sources, size_t count, const double *const *in, size_t input_count, \
                 const double *params, size_t param_count, double *const *out,                     \
                 size_t output_count, void *error)

#define EACH_POINT(NAME)                                                                           \
    void NAME##_point(const double *in, const double *params, double *out) {                       \
        *out = NAME(in[0], in[1], params);                                                         \
    }                                                                                              \
    BATCH(NAME##_batch) {                                                                          \
        for (size_t i = 0; i < count; i++) out[0][i] = NAME(in[0][i], in[1][i], params);           \
        return 0;                                                                                  \
    }

static inline double mandelbrot(double cx, double cy, const double *params) {
    double x = 0, y = 0;
    int n = 0;
    for (; n < 1000 && x * x + y * y <= 4; n++) {
        double next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    return n;
}

EACH_POINT(mandelbrot)

static inline double newton(double p, double t, const double *params) {
    double a = params[0], b = params[1], r = params[2], v = r * t / p, step = v;
    while (fabs(step) > 1e-13 * v) {
        double u = 1 / (v - b), w = 1 / v;
        step = (r * t * u - a * (w * w) - p) / (2 * a * (w * w * w) - r * t * (u * u));
        v -= step;
    }
    return v;
}

EACH_POINT(newton)

/* `params` has the number of sources. gcc vectorises the inner loop of either form. */
#define POTENTIAL(s, i)                                                                            \
    (s[3] / sqrt((in[0][i] - s[0]) * (in[0][i] - s[0]) + (in[1][i] - s[1]) * (in[1][i] - s[1]) +   \
                 (in[2][i] - s[2]) * (in[2][i] - s[2])))

BATCH(over_sources) {
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (const double *s = sources; s < sources + 4 * (size_t)params[0]; s += 4)
            sum += POTENTIAL(s, i);
        out[0][i] = sum;
    }
    return 0;
}

BATCH(over_points) {
    double *restrict sums = out[0];
    for (size_t i = 0; i < count; i++) sums[i] = 0;
    for (const double *s = sources; s < sources + 4 * (size_t)params[0]; s += 4)
        _Pragma("GCC ivdep") for (size_t i = 0; i < count; i++) sums[i] += POTENTIAL(s, i);
    return 0;
}

#ifdef __AVX2__
#ifdef __AVX512F__
typedef __m512d vector;
typedef __mmask8 mask;
#define INSIDE(active, r) _mm512_mask_cmp_pd_mask(active, r, _mm512_set1_pd(4), _CMP_LE_OQ)
#define COUNTED(n, active) _mm512_mask_add_pd(n, active, n, _mm512_set1_pd(1))
#define BITS(active) (active)
#define ALL 0xff
#else
typedef __m256d vector;
typedef __m256d mask;
#define INSIDE(active, r) _mm256_and_pd(active, _mm256_cmp_pd(r, _mm256_set1_pd(4), _CMP_LE_OQ))
#define COUNTED(n, active) (n + _mm256_and_pd(active, _mm256_set1_pd(1)))
#define BITS(active) _mm256_movemask_pd(active)
#define ALL _mm256_castsi256_pd(_mm256_set1_epi8(-1))
#endif

/* With WAYS vectors in flight. The columns are aligned, and hold whole groups of them. */
#define INTRINSICS(WAYS)                                                                           \
    BATCH(intrinsics_##WAYS) {                                                                     \
        for (size_t i = 0; i < count * sizeof(double) / sizeof(vector); i += WAYS) {               \
            const vector *cx = (const vector *)in[0] + i, *cy = (const vector *)in[1] + i;         \
            vector x[WAYS] = {0}, y[WAYS] = {0}, n[WAYS] = {0};                                    \
            mask active[WAYS];                                                                     \
            for (int w = 0; w < WAYS; w++) active[w] = ALL;                                        \
            for (int turn = 0, any = 1; turn < 1000 && any; turn++) {                              \
                any = 0;                                                                           \
                for (int w = 0; w < WAYS; w++) {                                                   \
                    vector xx = x[w] * x[w], yy = y[w] * y[w];                                     \
                    active[w] = INSIDE(active[w], xx + yy);                                        \
                    any |= BITS(active[w]);                                                        \
                    n[w] = COUNTED(n[w], active[w]);                                               \
                    y[w] = 2 * x[w] * y[w] + cy[w];                                                \
                    x[w] = xx - yy + cx[w];                                                        \
                }                                                                                  \
            }                                                                                      \
            for (int w = 0; w < WAYS; w++) ((vector *)out[0])[i + w] = n[w];                       \
        }                                                                                          \
        return 0;                                                                                  \
    }

INTRINSICS(1)
INTRINSICS(2)
INTRINSICS(4)
#endif
