/* Ray-traces the surface f(x, y, z) = 0 of a formula typed at run time, and writes a PNG.
 *
 *   cc -O2 *.c -lhotexpr -lpng -lm -o raytrace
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
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include "raytrace.h"

static const char DEFAULT_FORMULA[] =
    "u = 9*x; v = 9*y; w = 9*z\n"
    "gyroid = sin(u)*cos(v) + sin(v)*cos(w) + sin(w)*cos(u)\n"
    "wall = (gyroid^2 - 0.1) / 9\n"
    "ball = sqrt(x^2 + y^2 + z^2) - 1\n"
    "wall + ball + sqrt((wall - ball)^2 + 0.0004)  # their intersection, with round edges\n";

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
    if (s.found) draw(&f, &s, &c);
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
    free_field(&f);
    return 0;
}
