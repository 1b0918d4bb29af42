/* Light on the surface: the sun, its shadows, and the sky. */
#include "raytrace.h"

enum { NEWTON_STEPS = 2, SKY_PROBES = 64 };

/* Moves each hit onto the surface by Newton's method, and gives the gradient there. A step that
   would leave the interval known to hold the crossing is not taken. */
static void polish(field *f, const ray *const *hits, size_t count, vec *points, vec *gradients) {
    double t[BATCH];
    for (size_t i = 0; i < count; i++) t[i] = hits[i]->t;
    for (int n = 0; n <= NEWTON_STEPS; n++) {
        for (size_t i = 0; i < count; i++)
            place(f, i, points[i] = along(hits[i]->origin, t[i], hits[i]->direction));
        evaluate_with_gradient(f, count);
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

void shade(field *f, const scene *s, const ray *rays, job *all, size_t ray_count) {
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
