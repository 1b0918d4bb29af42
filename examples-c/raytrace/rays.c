/* Follows many rays at once, each to its first change of sign. */
#include "raytrace.h"

enum {
    STEPS = 4000,   /* for each ray */
    HALVINGS = 500, /* of those, for a wary ray whose intervals are loose */
    BISECTIONS = 12
};

static void clip(ray *r, double offset, double direction, double half) {
    double a = (-half - offset) / direction, b = (half - offset) / direction;
    r->t = greater(r->t, lesser(a, b));
    r->end = lesser(r->end, greater(a, b));
}

ray new_ray(const scene *s, vec origin, vec direction) {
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

void trace(field *f, const scene *s, ray *rays, job *const *jobs, size_t count) {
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
