/* Runs the functions that cases.h lists, from points.bin to results.bin. */
#include <stdio.h>
#include <stdlib.h>

typedef void kernel(const REAL *, const REAL *, REAL *);
#define CASE(name) kernel name;
#include "cases.h"
#undef CASE

static double next(FILE *file) {
    double value;
    if (fread(&value, sizeof value, 1, file) != 1) abort();
    return value;
}

static void run(kernel *function, FILE *points, FILE *results) {
    size_t inputs = next(points), params = next(points), outputs = next(points);
    REAL *numbers = calloc(inputs + params + outputs, sizeof *numbers);
    for (size_t left = next(points); left > 0; left--) {
        for (size_t at = 0; at < inputs + params; at++) numbers[at] = next(points);
        function(numbers, numbers + inputs, numbers + inputs + params);
        for (size_t at = 0; at < outputs; at++) {
            double value = numbers[inputs + params + at];
            fwrite(&value, sizeof value, 1, results);
        }
    }
    free(numbers);
}

int main(void) {
    FILE *points = fopen("points.bin", "rb"), *results = fopen("results.bin", "wb");
#define CASE(name) run(name, points, results);
#include "cases.h"
    return fclose(results);
}
