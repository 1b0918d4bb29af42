/* Estimates errors in ULP: of doubles by long double, and of floats by glibc's vector doubles. */

#define _GNU_SOURCE
#define __FAST_MATH__ 1 /* Declares the vector functions, and changes no arithmetic. */
#include <float.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <tgmath.h>

#if IS_DOUBLE
typedef long double wide;
typedef double narrow;
#define SMALLEST DBL_MIN
#define EPSILON DBL_EPSILON
#else
typedef double wide;
typedef float narrow;
#define SMALLEST FLT_MIN
#define EPSILON FLT_EPSILON
#endif

static double binade_of(double size) {
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    bits &= 0x7ffULL << 52;
    memcpy(&size, &bits, sizeof bits);
    return size;
}

void screen(size_t count, const double *xs, const double *ys, const double *got,
            double *restrict errors) {
    for (size_t i = 0; i < count; i++) {
        wide x = xs[i], y = ys[i], exact = FORMULA;
        (void)y;
        /* Just under a power of two, the last place is the finer one. */
        double size = fabs(exact) * (1 - DBL_EPSILON / 2);
        double error = fabs(got[i] - exact) / binade_of(size > SMALLEST ? size : SMALLEST) / EPSILON;
        int both_nan = (got[i] != got[i]) & (exact != exact);
        int same_infinity = (fabs(got[i]) == INFINITY) & (got[i] == (narrow)exact);
        errors[i] = both_nan | same_infinity ? 0 : fabs(error);
    }
}
