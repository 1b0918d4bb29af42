/* Errors, clocks, and the line that shows progress. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "raytrace.h"

void fail(const char *subject, const char *message) {
    fprintf(stderr, "%s: %s\n", subject, message);
    exit(1);
}

void check(hx_status status, hx_error *const *error) {
    if (status == HX_OK) return;
    fprintf(stderr, "%s\n", hx_error_report(*error));
    hx_error_free(*error);
    exit(1);
}

double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

void progress(const char *stage, double share) {
    static const char *last_stage;
    static int last_percent;
    int percent = (int)(100 * share);
    if (stage == last_stage && (percent == last_percent || !isatty(STDERR_FILENO))) return;
    last_stage = stage, last_percent = percent;
    if (isatty(STDERR_FILENO)) fputs("\033[K", stderr);
    if (stage && isatty(STDERR_FILENO)) fprintf(stderr, "%s: %d%%\r", stage, percent);
    else if (stage) fprintf(stderr, "%s\n", stage);
}
