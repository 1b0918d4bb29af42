/* Vectors in space. */
#pragma once

#include <math.h>

typedef struct { double x, y, z; } vec;

static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }
static inline vec along(vec p, double t, vec d) {
    return (vec){p.x + t * d.x, p.y + t * d.y, p.z + t * d.z};
}
static inline vec scaled(double t, vec d) { return (vec){t * d.x, t * d.y, t * d.z}; }
static inline double dot(vec a, vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length(vec a) { return sqrt(dot(a, a)); }
static inline vec unit(vec a) { return scaled(1 / length(a), a); }
