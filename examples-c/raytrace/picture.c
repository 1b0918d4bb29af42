/* Chooses which pixels get rays, and of which kind. */
#include <stdlib.h>
#include <string.h>

#include "raytrace.h"

enum {
    CONTRAST = 5,  /* of 255, between neighbours that make an edge */
    COARSEST = 16, /* pixels from one ray to the next, at first */
    SCOUTS = 180   /* wary rays across the picture, before any finds something */
};

/* What is known of a pixel. */
enum { SCOUTED = 1, THIN = 2, SUSPECT = 4, EDGE = 8, SHARP = 16 };

typedef unsigned char byte;

static byte to_byte(double light) { return 255 * pow(lesser(light, 1), 1 / 2.2) + 0.5; }
static double to_light(byte shown) { return pow(shown / 255.0, 2.2); }

static void fill(canvas *c, size_t pixel, vec colour) {
    const byte bytes[] = {to_byte(colour.x), to_byte(colour.y), to_byte(colour.z)};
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
        const byte *first = c->pixels[j->pixel];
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
            const byte *own = c->pixels[pixel], *other = c->pixels[neighbours[n]];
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

void draw(field *f, const scene *s, canvas *c) {
    sketch(f, s, c);
    pursue(f, s, c);
    smooth(f, s, c);
}
