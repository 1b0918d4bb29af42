/* Ray-traces the surface f(x, y, z) = 0 of a formula typed at run time, and writes a PNG.
 *
 *   cc -O2 raytrace.c -lhotexpr -lpng -lm -o raytrace
 *   ./raytrace torus.png 720 "(sqrt(x^2 + z^2) - 1)^2 + y^2 - 0.16"
 *   ./raytrace shape.png 720 shape.glsl
 *
 * f need not be a distance: the rays look for a change of its sign. They advance together, so that
 * a step of all of them is one call of hx_batch_eval, and those that have finished drop out.
 * A second program gives f with its exact gradient, for Newton's method and for the normals.
 * Samples can step over a thin part. So some pixels also have a wary ray, whose every step
 * intervals show to be clear, and where that finds something else, so do the pixels around.
 * The picture goes from coarse to fine, and then its edges get more rays. Each stage has a limit
 * on its time, so a costly formula loses some polish, and does not keep you waiting.
 */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <hotexpr.h>
#include <math.h>
#include <png.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

static const char DEFAULT_FORMULA[] =
    "u = 9*x; v = 9*y; w = 9*z\n"
    "gyroid = sin(u)*cos(v) + sin(v)*cos(w) + sin(w)*cos(u)\n"
    "wall = (gyroid^2 - 0.1) / 9\n"
    "ball = sqrt(x^2 + y^2 + z^2) - 1\n"
    "wall + ball + sqrt((wall - ball)^2 + 0.0004)  # their intersection, with round edges\n";

enum {
    BATCH = 1024,   /* points in one call: their columns stay in the cache */
    SAMPLES = 4,    /* rays for a pixel at an edge */
    CONTRAST = 5,   /* of 255, between neighbours that make an edge */
    COARSEST = 16,  /* pixels from one ray to the next, at first */
    SCOUTS = 180,   /* wary rays across the picture, before any finds something */
    GRID = 65,      /* points along each axis, when searching for the surface */
    SPLITS = 8,     /* of a cell, before intervals count as having found a surface in it */
    TRIES = 64,     /* splits in one cell, before the search gives it up */
    STEPS = 4000,   /* for each ray */
    HALVINGS = 500, /* of those, for a wary ray whose intervals are loose */
    BISECTIONS = 12,
    NEWTON_STEPS = 2,
    SKY_PROBES = 64
};

/* Seconds of CPU time. Those for the picture grow with it, beyond 720 pixels. */
static const double PROBE_LIMIT = 0.3; /* for the intervals in one cube */
static const double SEARCH_LIMIT = 2;  /* for finding the surface */
static const double SCOUT_LIMIT = 1;   /* for wary rays that have no suspicion */
static const double WARY_LIMIT = 4;    /* for all wary rays */
static const double TOTAL_LIMIT = 8;

static void fail(const char *subject, const char *message) {
    fprintf(stderr, "%s: %s\n", subject, message);
    exit(1);
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

/* A terminal gets one line that changes, and a file a line for each stage. NULL ends it. */
static void progress(const char *stage, double share) {
    static const char *last_stage;
    static int last_percent;
    int percent = (int)(100 * share);
    if (stage == last_stage && (percent == last_percent || !isatty(STDERR_FILENO))) return;
    last_stage = stage, last_percent = percent;
    if (isatty(STDERR_FILENO)) fputs("\033[K", stderr);
    if (stage && isatty(STDERR_FILENO)) fprintf(stderr, "%s: %d%%\r", stage, percent);
    else if (stage) fprintf(stderr, "%s\n", stage);
}

/* ---- Vectors ---- */

typedef struct { double x, y, z; } vec;

static double lesser(double a, double b) { return a < b ? a : b; }
static double greater(double a, double b) { return a > b ? a : b; }
static vec along(vec p, double t, vec d) {
    return (vec){p.x + t * d.x, p.y + t * d.y, p.z + t * d.z};
}
static vec scaled(double t, vec d) { return (vec){t * d.x, t * d.y, t * d.z}; }
static double dot(vec a, vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static double length(vec a) { return sqrt(dot(a, a)); }
static vec unit(vec a) { return scaled(1 / length(a), a); }

/* ---- The formula ---- */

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

static void check(hx_status status, hx_error *const *error) {
    if (status == HX_OK) return;
    fprintf(stderr, "%s\n", hx_error_report(*error));
    hx_error_free(*error);
    exit(1);
}

static void compile(field *f, const char *source, const hx_options *options) {
    hx_program *with_gradient;
    hx_error *error;
    /* "-> 1" refuses a text with any other number of results. */
    check(hx_compile(source, "x, y, z -> 1", options, &f->program, &error), &error);
    check(hx_program_value_and_gradient(f->program, NULL, &with_gradient, &error), &error);
    check(hx_batch_new(f->program, &f->batch, &error), &error);
    check(hx_batch_new(with_gradient, &f->with_gradient, &error), &error);
    hx_program_free(with_gradient);
}

static void place(field *f, size_t i, vec p) { f->x[i] = p.x, f->y[i] = p.y, f->z[i] = p.z; }

/* Fills `value` for the first `count` points, and with 4 outputs the gradient too. */
static void run(field *f, const hx_batch *batch, size_t output_count, size_t count) {
    const double *inputs[] = {f->x, f->y, f->z};
    double *outputs[] = {f->value, f->dx, f->dy, f->dz};
    hx_error *error;
    double start = seconds();
    check(hx_batch_eval(batch, count, inputs, 3, NULL, 0, outputs, output_count, &error), &error);
    f->seconds += seconds() - start;
    f->evaluations += (double)count;
    for (size_t i = 0; f->slab && i < count; i++)
        if (fabs(f->z[i]) - f->slab > f->value[i]) {
            f->value[i] = fabs(f->z[i]) - f->slab;
            f->dx[i] = f->dy[i] = 0, f->dz[i] = copysign(1, f->z[i]);
        }
}

static void evaluate(field *f, size_t count) { run(f, f->batch, 1, count); }

static void place_box(field *f, size_t i, vec a, vec b) {
    f->boxes[i][0] = (hx_interval){lesser(a.x, b.x), greater(a.x, b.x)};
    f->boxes[i][1] = (hx_interval){lesser(a.y, b.y), greater(a.y, b.y)};
    f->boxes[i][2] = (hx_interval){lesser(a.z, b.z), greater(a.z, b.z)};
}

/* Fills `range` for the first `count` boxes. */
static void enclose(field *f, size_t count) {
    hx_error *error;
    check(hx_eval_intervals(f->program, count, *f->boxes, 3, NULL, 0, f->range, 1, NULL, &error),
          &error);
    f->enclosures += (double)count;
}

static bool is_late(const field *f) { return cpu_seconds() > f->deadline; }

/* False if either is NaN, so the edge of the formula's domain is no surface. */
static bool crosses(double a, double b) { return (a < 0 && b >= 0) || (a >= 0 && b < 0); }

/* ---- Finding the surface ---- */

typedef struct {
    vec centre, half; /* a box around the surface */
    double radius;    /* of a ball around it */
    bool found, closed, flat; /* flat: z plays no part, so it is a drawing */
    bool is_sure;             /* it does not rest on a search that ran out of time */
} scene;

/* A cube of cells, and those of them that the surface passes through. */
typedef struct {
    vec corner, cells[GRID * GRID * GRID]; /* the cells' middles, counted in cells */
    double cell;
    size_t count;
    int tries;        /* that the cell at hand has left */
    unsigned splits;  /* so far */
    bool is_cut_short;
} survey;

/* Whether the formula is the same all along z. */
static bool sample(field *f, survey *u) {
    static double v[GRID][GRID][GRID];
    bool flat = true;
    for (int i = 0; i < GRID && !(u->is_cut_short = is_late(f)); i++)
        for (int j = 0; j < GRID; j++) {
            for (int k = 0; k < GRID; k++) place(f, k, along(u->corner, u->cell, (vec){i, j, k}));
            evaluate(f, GRID);
            memcpy(v[i][j], f->value, sizeof v[i][j]);
            for (int k = 1; k < GRID && i && j; k++) {
                double here = v[i][j][k], behind = v[i][j][k - 1];
                if (here < behind || here > behind) flat = false;
                if (crosses(here, v[i - 1][j][k]) || crosses(here, v[i][j - 1][k]) ||
                    crosses(here, behind))
                    u->cells[u->count++] = (vec){i - 0.5, j - 0.5, k - 0.5};
            }
        }
    return flat;
}

static scene enclosing(const survey *u, bool flat) {
    vec low = {GRID, GRID, GRID}, high = {0, 0, 0};
    for (const vec *p = u->cells; p < u->cells + u->count; p++) {
        double z = flat ? GRID / 2 : p->z;
        low = (vec){lesser(low.x, p->x), lesser(low.y, p->y), lesser(low.z, z)};
        high = (vec){greater(high.x, p->x), greater(high.y, p->y), greater(high.z, z)};
    }
    vec middle = scaled(0.5, along(low, 1, high));
    scene s = {.found = u->count > 0, .flat = flat, .centre = along(u->corner, u->cell, middle)};
    for (const vec *p = u->cells; p < u->cells + u->count; p++) {
        vec offset = along((vec){p->x, p->y, flat ? middle.z : p->z}, -1, middle);
        s.radius = greater(s.radius, u->cell * (length(offset) + 1));
    }
    s.closed = lesser(low.x, lesser(low.y, low.z)) > 1 &&
               greater(high.x, greater(high.y, high.z)) < GRID - 2;
    s.half = scaled(u->cell, along(along(high, -1, middle), 2, (vec){1, 1, 1}));
    return s;
}

static bool covers(const scene *s, vec p) {
    vec offset = along((vec){p.x, p.y, s->flat ? s->centre.z : p.z}, -1, s->centre);
    return s->found && length(offset) < s->radius && fabs(offset.x) < s->half.x &&
           fabs(offset.y) < s->half.y && fabs(offset.z) < s->half.z;
}

/* Whether intervals leave room for a surface in the cube of `size` cells from `low`. It adds such
   cells that the scene so far does not cover: one from each cube of `block` cells. */
static bool search(field *f, survey *u, const scene *s, vec low, double size, double block) {
    vec middle = along(low, size / 2, (vec){1, 1, 1}), parts[8];
    if (size == 1 && covers(s, along(u->corner, u->cell, middle))) return false;
    if (size <= 1.0 / (1 << SPLITS)) return true;
    if (size == 1) u->tries = TRIES;
    if (++u->splits % 64 == 0 && is_late(f)) u->is_cut_short = true;
    if (u->is_cut_short || (size < 1 && u->tries-- <= 0)) return false;
    bool doubted[8], found = false;
    for (int i = 0; i < 8; i++) {
        parts[i] = along(low, size / 2, (vec){i & 1, i >> 1 & 1, i >> 2});
        vec start = along(u->corner, u->cell, parts[i]);
        place_box(f, i, start, along(start, u->cell * size / 2, (vec){1, 1, 1}));
    }
    enclose(f, 8);
    for (int i = 0; i < 8; i++) doubted[i] = crosses(f->range[i].lo, f->range[i].hi);
    for (int i = 0; i < 8 && (size > block || !found); i++)
        if (doubted[i] && search(f, u, s, parts[i], size / 2, block)) found = true;
    if (size == 1 && found) u->cells[u->count++] = middle;
    return found;
}

/* What a cube holds of the surface. */
static scene probe(field *f, vec centre, double half) {
    static survey u;
    u.corner = along(centre, -half, (vec){1, 1, 1}), u.cell = 2 * half / (GRID - 1), u.count = 0;
    f->deadline = SEARCH_LIMIT + 1;
    bool flat = sample(f, &u);
    scene s = enclosing(&u, flat);
    /* Samples of a formula that is the same nearly everywhere say nothing about z. */
    if (!s.found) flat = false;
    const bool is_sampled = s.found && !u.is_cut_short;
    /* A rough outline first, which leaves few cells uncovered. An endless surface needs no more. */
    f->deadline = cpu_seconds() + PROBE_LIMIT;
    for (double block = 8; block >= 1 && (!s.found || s.closed); block /= 8) {
        search(f, &u, &s, (vec){0, 0, 0}, GRID - 1, block);
        s = enclosing(&u, flat);
    }
    s.is_sure = is_sampled || !u.is_cut_short;
    if (s.flat && !s.closed) s.flat = false, s.half.z = half, s.radius = hypot(s.radius, half);
    return s;
}

/* A closed surface is shown whole, and an endless one near the origin. */
static scene find_surface(field *f) {
    scene nearest = {.found = false};
    for (double half = 4; half <= 4096 && cpu_seconds() < SEARCH_LIMIT; half *= 4) {
        progress("finding the surface", log(half / 4) / log(4096));
        scene s = probe(f, (vec){0, 0, 0}, half);
        if (s.found && s.closed && (s.is_sure || !nearest.found)) {
            for (int zooms = 0; zooms < 8 && cpu_seconds() < SEARCH_LIMIT; zooms++) {
                scene closer = probe(f, s.centre, 1.5 * s.radius);
                if (!closer.found || !closer.is_sure) break;
                bool settled = closer.radius > 0.8 * s.radius;
                s = closer;
                if (settled) break;
            }
            if (s.flat) s.centre.z = 0, s.half.z = 0.03 * s.radius, f->slab = 0.01 * s.radius;
            return s;
        }
        if (!nearest.found) nearest = s;
    }
    return nearest;
}

/* ---- Tracing ---- */

typedef struct {
    vec origin, direction;
    double t, value;           /* how far it has come, and f there */
    double step, slope, end;   /* slope: the steepest recent change of f */
    double beyond;             /* f one step further, once that has the other sign */
    int steps, halvings;
    bool wary, hit;
} ray;

static void clip(ray *r, double offset, double direction, double half) {
    double a = (-half - offset) / direction, b = (half - offset) / direction;
    r->t = greater(r->t, lesser(a, b));
    r->end = lesser(r->end, greater(a, b));
}

static ray new_ray(const scene *s, vec origin, vec direction) {
    ray r = {.origin = origin, .direction = direction, .value = NAN, .end = INFINITY};
    clip(&r, origin.x - s->centre.x, direction.x, s->half.x);
    clip(&r, origin.y - s->centre.y, direction.y, s->half.y);
    clip(&r, origin.z - s->centre.z, direction.z, s->half.z);
    return r;
}

static void evaluate_next_step(field *f, ray *const *rays, size_t count) {
    for (size_t i = 0; i < count; i++)
        place(f, i, along(rays[i]->origin, rays[i]->t + rays[i]->step, rays[i]->direction));
    evaluate(f, count);
}

/* Advances each ray until f changes sign in its next step, or it leaves the box. A step is half of
   the distance at which the slope would bring f to zero, within limits. It is shorter while f falls
   fast, which may end in a thin part, and for a wary ray until intervals show it to be clear. */
static void march(field *f, const scene *s, ray **live, size_t count) {
    double shortest = s->radius / 600, longest = s->radius / 40, finest = s->radius / 5e4;
    for (int turn = 1; count && (turn % 4 || !is_late(f)); turn++) {
        evaluate_next_step(f, live, count);
        const bool wary = live[0]->wary; /* all are, or none */
        for (size_t i = 0; i < count && wary; i++) {
            vec start = along(live[i]->origin, live[i]->t, live[i]->direction);
            place_box(f, i, start, along(start, live[i]->step, live[i]->direction));
        }
        if (wary) enclose(f, count);
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            ray *r = live[i];
            double value = r->beyond = f->value[i];
            bool doubted = wary && crosses(f->range[i].lo, f->range[i].hi) &&
                           r->step > finest && r->halvings++ < HALVINGS;
            if (++r->steps > STEPS || (r->hit = !doubted && crosses(r->value, value))) continue;
            /* The surface may also lie just inside the formula's domain. */
            if (doubted || (!isnan(value) != !isnan(r->value) && r->step > shortest / 64)) {
                r->step /= 2;
                live[kept++] = r;
                continue;
            }
            r->slope = greater(fabs(value - r->value) / r->step, 0.8 * r->slope);
            bool nears = fabs(value) < 0.9 * fabs(r->value);
            double stride = r->step;
            r->t += r->step;
            r->value = value;
            double step = r->step > 0 ? 0.5 * fabs(value) / r->slope : 0;
            r->step = greater(lesser(step, longest), nears ? finest : shortest);
            if (wary) r->step = lesser(stride ? 1.5 * stride : s->radius / 4, r->end - r->t + finest);
            if (r->t < r->end) live[kept++] = r;
        }
        count = kept;
    }
}

/* Narrows each ray's last step. Where f grows meanwhile, it met a pole, not a zero: those rays move
   to the front of `hits`, ready to go on, and their number is returned. */
static size_t bisect(field *f, ray **hits, size_t count) {
    double jump[BATCH];
    for (size_t i = 0; i < count; i++) jump[i] = fabs(hits[i]->beyond - hits[i]->value);
    for (int n = 0; n < BISECTIONS; n++) {
        for (size_t i = 0; i < count; i++) hits[i]->step /= 2;
        evaluate_next_step(f, hits, count);
        for (size_t i = 0; i < count; i++) {
            ray *r = hits[i];
            if (crosses(r->value, f->value[i])) r->beyond = f->value[i];
            else r->t += r->step, r->value = f->value[i];
        }
    }
    size_t poles = 0;
    for (size_t i = 0; i < count; i++) {
        ray *r = hits[i];
        if (fabs(r->beyond - r->value) <= 100 * jump[i] && !isinf(r->beyond - r->value)) continue;
        r->t += r->step, r->value = r->beyond, r->slope = 0, r->hit = false;
        r->steps += BISECTIONS;
        hits[poles++] = r;
    }
    return poles;
}

static void follow(field *f, const scene *s, ray *rays, size_t count) {
    ray *live[BATCH], *marching[BATCH];
    for (size_t i = 0; i < count; i++) live[i] = &rays[i];
    while (count && !is_late(f)) {
        size_t inside = 0, hits = 0;
        for (size_t i = 0; i < count; i++)
            if (live[i]->t < live[i]->end) marching[inside++] = live[i];
        march(f, s, marching, inside);
        for (size_t i = 0; i < count; i++)
            if (live[i]->hit) live[hits++] = live[i];
        count = bisect(f, live, hits);
    }
}

/* One of a pixel's rays, and the shadow ray after it. */
typedef struct {
    size_t pixel;
    int sample;
    bool wary, thin; /* thin: being wary found something else */
    vec colour;
} job;

/* Follows the rays, and those of wary jobs again, warily, as far as they came. */
static void trace(field *f, const scene *s, ray *rays, job *const *jobs, size_t count) {
    static ray scouts[BATCH];
    size_t which[BATCH], wary = 0;
    for (size_t i = 0; i < count; i++)
        if (jobs[i]->wary) which[wary] = i, scouts[wary++] = rays[i];
    follow(f, s, rays, count);
    for (size_t k = 0; k < wary; k++) {
        scouts[k].wary = true;
        if (rays[which[k]].hit) scouts[k].end = rays[which[k]].t - s->radius / 200;
    }
    const double start = cpu_seconds(), deadline = f->deadline;
    f->deadline = lesser(deadline, start + f->patience * SCOUT_LIMIT / 2);
    follow(f, s, scouts, wary);
    f->deadline = deadline, f->wary_time += cpu_seconds() - start;
    for (size_t k = 0; k < wary; k++)
        if (scouts[k].hit) rays[which[k]] = scouts[k], jobs[which[k]]->thin = true;
}

/* ---- Shading ---- */

/* Moves each hit onto the surface by Newton's method, and gives the gradient there. A step that
   would leave the interval known to hold the crossing is not taken. */
static void polish(field *f, const ray *const *hits, size_t count, vec *points, vec *gradients) {
    double t[BATCH];
    for (size_t i = 0; i < count; i++) t[i] = hits[i]->t;
    for (int n = 0; n <= NEWTON_STEPS; n++) {
        for (size_t i = 0; i < count; i++)
            place(f, i, points[i] = along(hits[i]->origin, t[i], hits[i]->direction));
        run(f, f->with_gradient, 4, count);
        for (size_t i = 0; i < count; i++) {
            gradients[i] = (vec){f->dx[i], f->dy[i], f->dz[i]};
            double next = t[i] - f->value[i] / dot(gradients[i], hits[i]->direction);
            if (next >= hits[i]->t && next <= hits[i]->t + hits[i]->step) t[i] = next;
        }
    }
}

/* The n-th of a well-spread sequence of points in the unit ball. Each is computed once. */
static vec scatter(size_t n) {
    static vec points[1021];
    n %= sizeof points / sizeof *points;
    if (n && points[n].y == 0) {
        double y = 2 * fmod(0.8191725 * n, 1) - 1, turn = 4.2162909 * n, ring = sqrt(1 - y * y);
        points[n] = scaled(fmod(0.5497005 * n, 1), (vec){ring * cos(turn), y, ring * sin(turn)});
    }
    return points[n];
}

/* Gives each ray that hit its colour. */
static void shade(field *f, const scene *s, const ray *rays, job *all, size_t ray_count) {
    const vec sun = unit((vec){-0.35, 0.75, 0.7});
    const vec outer = {0.8, 0.26, 0.045}, inner = {0.08, 0.42, 0.55};
    static vec points[BATCH], normals[BATCH];
    static ray shadows[BATCH];
    const ray *hits[BATCH];
    job *jobs[BATCH];
    double open[BATCH] = {0};
    size_t count = 0;
    for (size_t i = 0; i < ray_count; i++)
        if (rays[i].hit) jobs[count] = &all[i], hits[count++] = &rays[i];

    polish(f, hits, count, points, normals);
    for (size_t i = 0; i < count; i++) {
        normals[i] = scaled(hits[i]->value < 0 ? -1 : 1, unit(normals[i]));
        if (!(length(normals[i]) > 0.5)) normals[i] = scaled(-1, hits[i]->direction);
        vec start = along(points[i], 0.002 * s->radius, normals[i]);
        vec light = unit(along(sun, 0.03, scatter(SAMPLES * jobs[i]->pixel + jobs[i]->sample)));
        shadows[i] = new_ray(s, start, light);
        if (dot(normals[i], sun) <= 0) shadows[i].end = 0;
    }
    trace(f, s, shadows, jobs, count);

    /* Hollows get less of the sky: count the points above the surface that are on its near side.
       A pixel's first ray has all the probes, and the others a share each. */
    const size_t probes = all->sample ? SKY_PROBES / SAMPLES : SKY_PROBES;
    for (size_t i = 0; i < count; i++) points[i] = along(points[i], 0.168 * s->radius, normals[i]);
    for (size_t k = 0; k < probes && (k % 8 || !is_late(f)); k++) {
        vec offsets[SAMPLES];
        for (size_t n = 0; n < SAMPLES; n++) offsets[n] = scatter(n * probes + k);
        for (size_t i = 0; i < count; i++)
            place(f, i, along(points[i], 0.16 * s->radius, offsets[jobs[i]->sample]));
        evaluate(f, count);
        for (size_t i = 0; i < count; i++) open[i] += !crosses(hits[i]->value, f->value[i]);
    }

    for (size_t i = 0; i < count; i++) {
        vec n = normals[i], view = hits[i]->direction;
        double direct = shadows[i].hit ? 0 : greater(dot(n, sun), 0);
        double openness = 0.1 + pow(open[i] / probes, 3);
        double sky = openness * (0.17 + 0.1 * n.y - 0.08 * dot(n, view));
        double gloss = direct * pow(greater(dot(n, unit(along(sun, -1, view))), 0), 60);
        vec matt = scaled(0.85 * direct + sky, hits[i]->value < 0 ? inner : outer);
        jobs[i]->colour = along(matt, 0.5 * gloss, (vec){1, 0.95, 0.85});
    }
}

/* ---- The picture ---- */

/* What is known of a pixel. */
enum { SCOUTED = 1, THIN = 2, SUSPECT = 4, EDGE = 8, SHARP = 16 };

typedef struct {
    size_t size;
    png_byte (*pixels)[3];
    unsigned char *marks;
    job jobs[BATCH]; /* that wait for a full batch */
    size_t waiting, hits, finds; /* finds: of thin parts */
    size_t stride; /* a ray colours a square of this side, until finer ones come */
} canvas;

static png_byte to_byte(double light) { return 255 * pow(lesser(light, 1), 1 / 2.2) + 0.5; }
static double to_light(png_byte byte) { return pow(byte / 255.0, 2.2); }

static void fill(canvas *c, size_t pixel, vec colour) {
    const png_byte bytes[] = {to_byte(colour.x), to_byte(colour.y), to_byte(colour.z)};
    for (size_t y = pixel / c->size; y < lesser(c->size, pixel / c->size + c->stride); y++)
        for (size_t x = pixel % c->size; x < lesser(c->size, pixel % c->size + c->stride); x++)
            memcpy(c->pixels[y * c->size + x], bytes, sizeof bytes);
}

static void suspect_around(canvas *c, size_t pixel) {
    const double reach = c->stride > 1 ? 3 : 1, row = pixel / c->size, column = pixel % c->size;
    for (size_t y = greater(row - reach, 0); y < lesser(c->size, row + reach + 1); y++)
        for (size_t x = greater(column - reach, 0); x < lesser(c->size, column + reach + 1); x++)
            c->marks[y * c->size + x] |= SUSPECT;
    c->marks[pixel] |= THIN;
}

/* Does the jobs that wait: first rays, or else the other rays of some pixels, one after another. */
static void paint(field *f, const scene *s, canvas *c) {
    static const double OFFSETS[SAMPLES][2] = {{.4, .1}, {.9, .4}, {.1, .6}, {.6, .9}};
    static ray rays[BATCH];
    const vec back = unit(s->flat ? (vec){0.25, 0.35, 1} : (vec){0.55, 0.45, 1});
    const vec right = unit((vec){back.z, 0, -back.x});
    const vec up = unit(along((vec){0, 1, 0}, -back.y, back));
    const vec eye = along(s->centre, 4 * s->radius, back);
    const size_t count = c->waiting, size = c->size;
    job *jobs[BATCH];
    c->waiting = 0;
    if (!count) return;
    for (size_t i = 0; i < count; i++) {
        job *j = jobs[i] = &c->jobs[i];
        double u = (j->pixel % size + OFFSETS[j->sample][0]) / size - 0.5;
        double v = 0.5 - (j->pixel / size + OFFSETS[j->sample][1]) / size;
        rays[i] = new_ray(s, eye, unit(along(along(scaled(-1.8, back), u, right), v, up)));
        j->colour = scaled(1.2 + 0.7 * v - (u * u + v * v), (vec){0.016, 0.022, 0.036});
    }
    trace(f, s, rays, jobs, count);
    shade(f, s, rays, c->jobs, count);
    if (is_late(f)) return; /* some rays were dropped */
    for (size_t i = 0; i < count; i++) {
        const job *j = jobs[i];
        const png_byte *first = c->pixels[j->pixel];
        c->hits += rays[i].hit, c->finds += j->thin;
        if (j->wary) c->marks[j->pixel] |= SCOUTED;
        if (j->thin) suspect_around(c, j->pixel);
        if (j->sample == 0) fill(c, j->pixel, j->colour);
        if (j->sample != 1) continue;
        vec sum = {to_light(first[0]), to_light(first[1]), to_light(first[2])};
        for (size_t k = 0; k < SAMPLES - 1; k++) sum = along(sum, 1, j[k].colour);
        fill(c, j->pixel, scaled(1.0 / SAMPLES, sum));
    }
}

/* Asks for a pixel's samples from `first` up to `end`. */
static void ask(field *f, const scene *s, canvas *c, size_t pixel, int first, int end, bool wary) {
    for (int sample = first; sample < end; sample++)
        c->jobs[c->waiting++] = (job){.pixel = pixel, .sample = sample, .wary = wary};
    if (c->waiting + end - first > BATCH) paint(f, s, c);
}

static bool may_be_wary(const field *f, double limit) { return f->wary_time < f->patience * limit; }

/* A ray for each pixel, from coarse to fine. */
static void sketch(field *f, const scene *s, canvas *c) {
    const size_t size = c->size;
    size_t done = 0;
    bool is_thorough = true;
    for (c->stride = COARSEST; c->stride; paint(f, s, c), c->stride /= 2) {
        const size_t stride = c->stride, coarser = 2 * stride;
        /* Wary rays for all pixels, if that is cheap, or has paid so far and can be afforded. */
        const double worth = 20 * c->finds > c->hits ? WARY_LIMIT : SCOUT_LIMIT / 2;
        is_thorough = is_thorough && may_be_wary(f, worth / 4);
        for (size_t y = 0; y < size && !is_late(f); y += stride) {
            for (size_t x = 0; x < size; x += stride) {
                size_t pixel = y * size + x, parent = (y - y % coarser) * size + x - x % coarser;
                bool is_scout = stride * SCOUTS >= size && may_be_wary(f, SCOUT_LIMIT);
                bool is_thin = c->marks[parent] & THIN, has_time = may_be_wary(f, WARY_LIMIT);
                bool is_wanted = is_thorough || is_thin || c->marks[pixel] & SUSPECT;
                if (pixel == parent && stride < COARSEST) continue;
                /* A coarse thin part looks better than one with holes. */
                if (is_thin && !has_time) c->marks[pixel] |= THIN;
                else ask(f, s, c, pixel, 0, 1, is_scout || (is_wanted && has_time));
                done++;
            }
            progress("tracing", (double)done / size / size);
        }
    }
    c->stride = 1;
}

/* Follows thin parts into the pixels that no wary ray has seen. */
static void pursue(field *f, const scene *s, canvas *c) {
    bool is_pending = true;
    for (int round = 0; round < COARSEST * 4 && is_pending && !is_late(f); round++) {
        progress("following thin parts", round / (COARSEST * 4.0));
        is_pending = false;
        for (size_t pixel = 0; pixel < c->size * c->size && may_be_wary(f, WARY_LIMIT); pixel++)
            if ((c->marks[pixel] & (SUSPECT | SCOUTED)) == SUSPECT)
                is_pending = true, ask(f, s, c, pixel, 0, 1, true);
        paint(f, s, c);
    }
}

/* More rays for the pixels that differ from a neighbour: the sharpest edges first. */
static void smooth(field *f, const scene *s, canvas *c) {
    const size_t size = c->size, count = size * size;
    for (size_t pixel = 0; pixel < count; pixel++) {
        const bool has_right = (pixel + 1) % size, has_below = pixel + size < count;
        const size_t neighbours[] = {pixel + has_right, pixel + size * has_below};
        for (int n = 0; n < 2; n++) {
            const png_byte *own = c->pixels[pixel], *other = c->pixels[neighbours[n]];
            int contrast = greater(abs(own[0] - other[0]), abs(own[2] - other[2]));
            int mark = contrast > 6 * CONTRAST ? SHARP : contrast > CONTRAST ? EDGE : 0;
            c->marks[pixel] |= mark, c->marks[neighbours[n]] |= mark;
        }
    }
    for (int pass = 0; pass < 2; pass++)
        for (size_t y = 0; y < size && !is_late(f); y++) {
            progress("smoothing edges", (pass + (double)y / size) / 2);
            for (size_t pixel = y * size; pixel < (y + 1) * size; pixel++) {
                int marks = c->marks[pixel];
                bool is_due = pass ? (marks & (EDGE | SHARP)) == EDGE : marks & SHARP;
                if (is_due && (!(marks & SUSPECT) || may_be_wary(f, WARY_LIMIT)))
                    ask(f, s, c, pixel, 1, SAMPLES, marks & SUSPECT);
            }
        }
    paint(f, s, c);
}

/* ---- The program ---- */

/* A shader with no output of its own gets a call of its distance function, by a usual name. */
static void compile_shader(field *f, const char *text) {
    static const char *const NAMES[] = {"map", "sceneSDF", "GetDist", "scene", "DE", "de", "sdf"};
    hx_options *options = hx_options_new();
    hx_error *error;
    check(hx_options_set_dialect(options, "glsl", &error), &error);
    check(hx_options_set_constant(options, "iTime", 0, &error), &error);
    check(hx_options_set_constant(options, "iFrame", 0, &error), &error);
    char *called = malloc(strlen(text) + 64);
    if (!called) fail("the shader", "out of memory");
    const char *source = text;
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES && source == text; i++) {
        /* float() takes the distance from a vec2 that holds a material too. */
        sprintf(called, "%s\n\n;float(%s(vec3(x, y, z)))", text, NAMES[i]);
        hx_program *program = NULL;
        hx_status status = hx_compile(called, "x, y, z -> 1", options, &program, &error);
        /* A fault in the added call means that the name is wrong, or that it is one output more. */
        if (status == HX_OK || hx_error_offset(error) < strlen(text)) source = called;
        if (status != HX_OK) hx_error_free(error);
        hx_program_free(program);
    }
    compile(f, source, options);
    free(called);
    hx_options_free(options);
}

/* Compiles the file of that name if there is one, and else the argument itself. */
static void compile_argument(field *f, const char *argument) {
    FILE *file = fopen(argument, "rb");
    if (!file) {
        if (!strpbrk(argument, " +*^(") && strpbrk(argument, "./"))
            fprintf(stderr, "%s: %s; reading it as a formula\n", argument, strerror(errno));
        compile(f, argument, NULL);
        return;
    }
    char *text = NULL;
    size_t capacity = 0;
    ssize_t size = getdelim(&text, &capacity, '\0', file);
    if (size < 0) fail(argument, ferror(file) ? "cannot read the file" : "the file is empty");
    if (text[size - 1] == '\0') fail(argument, "the file is not UTF-8 text: it has a NUL byte");
    fclose(file);
    const char *suffix = strrchr(argument, '.');
    if (suffix && !strcasecmp(suffix, ".glsl")) compile_shader(f, text);
    else compile(f, text, NULL);
    free(text);
}

int main(int argc, char **argv) {
    int size = argc == 3 || argc == 4 ? atoi(argv[2]) : 0;
    if (size < 1 || size > 16384) fail("usage", "raytrace OUTPUT.png PIXELS ['FORMULA' | FILE]");
    static field f;
    if (argc == 4) compile_argument(&f, argv[3]);
    else compile(&f, DEFAULT_FORMULA, NULL);

    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = size, .height = size, .format = PNG_FORMAT_RGB};
    static canvas c;
    c.size = (size_t)size, c.pixels = calloc(c.size * c.size, 3), c.marks = calloc(c.size, c.size);
    if (!c.pixels || !c.marks) fail(argv[1], "out of memory");
    double start = seconds();
    scene s = find_surface(&f);
    f.patience = greater(1, pow(size / 720.0, 2)), f.deadline = f.patience * TOTAL_LIMIT;
    if (s.found) sketch(&f, &s, &c), pursue(&f, &s, &c), smooth(&f, &s, &c);
    progress(NULL, 1);
    if (is_late(&f)) fprintf(stderr, "out of time: the picture is not as fine as it could be\n");
    if (!c.hits) fail("no surface", "found no place where the formula changes its sign");
    if (!png_image_write_to_file(&image, argv[1], 0, c.pixels, 0, NULL))
        fail(argv[1], image.message);

    printf("%s\n%.1f million evaluations per second (%s): %.1f million took %.2f s of the %.2f s\n",
           argv[1], 1e-6 * f.evaluations / f.seconds, hx_batch_engine(f.batch),
           1e-6 * f.evaluations, f.seconds, seconds() - start);
    printf("intervals over %.2f million boxes\n", 1e-6 * f.enclosures);
    free(c.pixels);
    free(c.marks);
    hx_program_free(f.program);
    hx_batch_free(f.batch);
    hx_batch_free(f.with_gradient);
    return 0;
}
