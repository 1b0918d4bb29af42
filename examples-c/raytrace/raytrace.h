/* What the files of the ray tracer share. main.c says how it works. */
#pragma once

#include <hotexpr.h>
#include <stdbool.h>
#include <stddef.h>

#include "vec.h"

enum {
    BATCH = 1024, /* points in one call: their columns stay in the cache */
    SAMPLES = 4   /* rays for a pixel at an edge */
};

/* Seconds of CPU time. Those for the picture grow with it, beyond 720 pixels. */
static const double PROBE_LIMIT = 0.3; /* for the intervals in one cube */
static const double SEARCH_LIMIT = 2;  /* for finding the surface */
static const double SCOUT_LIMIT = 1;   /* for wary rays that have no suspicion */
static const double WARY_LIMIT = 4;    /* for all wary rays */
static const double TOTAL_LIMIT = 8;

/* ---- process.c ---- */

void fail(const char *subject, const char *message);
/* Stops with the library's report, unless the call succeeded. */
void check(hx_status status, hx_error *const *error);
double seconds(void);
double cpu_seconds(void);
/* A terminal gets one line that changes, and a file a line for each stage. NULL ends it. */
void progress(const char *stage, double share);

/* ---- field.c ---- */

/* The formula, with the arguments and results of its next call. */
typedef struct {
    hx_program *program;
    hx_batch *batch, *with_gradient;
    double x[BATCH], y[BATCH], z[BATCH], value[BATCH], dx[BATCH], dy[BATCH], dz[BATCH];
    hx_interval boxes[BATCH][3], range[BATCH];
    double slab; /* if not 0, the shape is cut off at this distance from z = 0 */
    double evaluations, seconds, enclosures;
    double deadline;  /* the CPU time at which a search or a march gives up */
    double wary_time; /* what wary rays have taken */
    double patience;  /* the factor on the picture's limits */
} field;

void compile(field *f, const char *source, const hx_options *options);
void free_field(field *f);
/* Fills `value` for the first `count` points. */
void evaluate(field *f, size_t count);
void evaluate_with_gradient(field *f, size_t count);
void place_box(field *f, size_t i, vec a, vec b);
/* Fills `range` for the first `count` boxes. */
void enclose(field *f, size_t count);

static inline void place(field *f, size_t i, vec p) { f->x[i] = p.x, f->y[i] = p.y, f->z[i] = p.z; }
static inline bool is_late(const field *f) { return cpu_seconds() > f->deadline; }

/* False if either is NaN, so the edge of the formula's domain is no surface. */
static inline bool crosses(double a, double b) { return (a < 0 && b >= 0) || (a >= 0 && b < 0); }

/* ---- source.c ---- */

/* Compiles the file of that name if there is one, and else the argument itself. */
void compile_argument(field *f, const char *argument);

/* ---- scene.c ---- */

typedef struct {
    vec centre, half; /* a box around the surface */
    double radius;    /* of a ball around it */
    bool found, closed, flat; /* flat: z plays no part, so it is a drawing */
    bool is_sure;             /* it does not rest on a search that ran out of time */
} scene;

/* A closed surface is shown whole, and an endless one near the origin. */
scene find_surface(field *f);

/* ---- rays.c ---- */

typedef struct {
    vec origin, direction;
    double t, value;           /* how far it has come, and f there */
    double step, slope, end;   /* slope: the steepest recent change of f */
    double beyond;             /* f one step further, once that has the other sign */
    int steps, halvings;
    bool wary, hit;
} ray;

/* One of a pixel's rays, and the shadow ray after it. */
typedef struct {
    size_t pixel;
    int sample;
    bool wary, thin; /* thin: being wary found something else */
    vec colour;
} job;

/* A ray from where it enters the scene's box. */
ray new_ray(const scene *s, vec origin, vec direction);
/* Follows the rays, and those of wary jobs again, warily, as far as they came. */
void trace(field *f, const scene *s, ray *rays, job *const *jobs, size_t count);

/* ---- shade.c ---- */

/* Gives each ray that hit its colour. */
void shade(field *f, const scene *s, const ray *rays, job *all, size_t ray_count);

/* ---- picture.c ---- */

typedef struct {
    size_t size;
    unsigned char (*pixels)[3];
    unsigned char *marks;
    job jobs[BATCH]; /* that wait for a full batch */
    size_t waiting, hits, finds; /* finds: of thin parts */
    size_t stride; /* a ray colours a square of this side, until finer ones come */
} canvas;

void draw(field *f, const scene *s, canvas *c);
