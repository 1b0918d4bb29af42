/* Finds where the surface is, by samples and by intervals. */
#include <string.h>

#include "raytrace.h"

enum {
    GRID = 65,  /* points along each axis */
    SPLITS = 8, /* of a cell, before intervals count as having found a surface in it */
    TRIES = 64  /* splits in one cell, before the search gives it up */
};

/* A cube of cells, and those of them that the surface passes through. */
typedef struct {
    vec corner, cells[GRID * GRID * GRID]; /* the cells' middles, counted in cells */
    double cell;
    size_t count;
    int tries;        /* that the cell at hand has left */
    unsigned splits;  /* so far */
    bool is_cut_short;
} survey;

/* Adds the cells in which the sign changes. Returns whether f is the same all along z. */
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

scene find_surface(field *f) {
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
