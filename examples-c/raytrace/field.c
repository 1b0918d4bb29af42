/* The formula, with its gradient and its intervals, over many points at once. */
#include "raytrace.h"

void compile(field *f, const char *source, const hx_options *options) {
    hx_program *with_gradient;
    hx_error *error;
    /* "-> 1" refuses a text with any other number of results. */
    check(hx_compile(source, "x, y, z -> 1", options, &f->program, &error), &error);
    check(hx_program_value_and_gradient(f->program, NULL, &with_gradient, &error), &error);
    check(hx_batch_new(f->program, &f->batch, &error), &error);
    check(hx_batch_new(with_gradient, &f->with_gradient, &error), &error);
    hx_program_free(with_gradient);
}

void free_field(field *f) {
    hx_program_free(f->program);
    hx_batch_free(f->batch);
    hx_batch_free(f->with_gradient);
}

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

void evaluate(field *f, size_t count) { run(f, f->batch, 1, count); }
void evaluate_with_gradient(field *f, size_t count) { run(f, f->with_gradient, 4, count); }

void place_box(field *f, size_t i, vec a, vec b) {
    f->boxes[i][0] = (hx_interval){lesser(a.x, b.x), greater(a.x, b.x)};
    f->boxes[i][1] = (hx_interval){lesser(a.y, b.y), greater(a.y, b.y)};
    f->boxes[i][2] = (hx_interval){lesser(a.z, b.z), greater(a.z, b.z)};
}

void enclose(field *f, size_t count) {
    hx_error *error;
    check(hx_eval_intervals(f->program, count, *f->boxes, 3, NULL, 0, f->range, 1, NULL, &error),
          &error);
    f->enclosures += (double)count;
}
