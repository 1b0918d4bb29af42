/* Renders a landscape that is all formulas: fbm for the land, and the built-in shapes for a ring.
 * Usage: terrain FILE.png [WIDTH] */
#include <hotexpr.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

/* z is up. Both programs below use these definitions. */
static const char SCENE[] =
    "eye = [0, -5, 1.5]\n"
    "sun = normalize([-0.7, -0.2, 0.55])\n"
    "ray(u, v) = sd_rotate(normalize([u, 1.6, v]), [1, 0, 0], -0.2)\n"
    "height(p) = 2.8*fbm(0.33*p[0] + 7.3, 0.33*p[1] + 1.6, 8) + 0.1\n"
    "ring(p) = sd_torus(sd_rotate(p - [0.8, -0.6, 0.5], [1, 0, 0], pi/2), 0.7, 0.08)\n"
    "land(p) = 0.5*(p[2] - height(p))\n"
    "scene(p) = sd_union(smooth_union(land(p), ring(p), 0.1), p[2])\n";

/* Moves each ray on by the distance that is surely free. */
static const char MARCH[] = "min(t + scene(eye + t*ray(u, v)), 60)";

/* The colour at a point. The normal is the exact gradient of the distance. */
static const char SHADE[] =
    "n = normalize(grad(scene(p), p))\n"
    "grass = lerp([0.5, 0.43, 0.25], [0.13, 0.25, 0.06], smoothstep(0.01, 0.07, p[2]))\n"
    "rock = lerp([0.28, 0.23, 0.2], grass, smoothstep(0.62, 0.8, n[2] - 0.25*p[2]))\n"
    "snow = smoothstep(1.15, 1.25, p[2] + 0.7*n[2])\n"
    "water = lerp([0.1, 0.35, 0.38], [0.02, 0.1, 0.25], smoothstep(0, 0.25, -height(p)))\n"
    "paint = ring(p) < 0.01 ? [0.8, 0.35, 0.08] : land(p) > p[2] ? water : lerp(rock, 0.9, snow)\n"
    "lit = paint*(max(dot(n, sun), 0)*[1.15, 1.05, 0.9] + [0.12, 0.15, 0.22])\n"
    "sky = lerp([0.72, 0.78, 0.85], [0.2, 0.4, 0.8], clamp(3*normalize(p - eye)[2], 0, 1))\n"
    "255*sqrt(clamp(lerp(sky, lit, exp(-(norm(p - eye)/24)^2)), 0, 1))";

enum { STEPS = 160 };

static hx_error *error;

static void check(hx_status status) {
  if (status == HX_OK) return;
  fprintf(stderr, "%s\n", hx_error_report(error));
  exit(1);
}

static hx_batch_f32 *compile(const char *source, const char *signature, const hx_options *options) {
  hx_program *program;
  hx_batch_f32 *batch;
  check(hx_compile(source, signature, options, &program, &error));
  check(hx_batch_f32_new(program, &batch, &error));
  hx_program_free(program);
  return batch;
}

int main(int argc, char **argv) {
  enum { MAX_WIDTH = 4096 };
  const int width = argc > 2 ? atoi(argv[2]) : 800, height = width * 9 / 16;
  if (argc < 2 || height < 1 || width > MAX_WIDTH) {
    fprintf(stderr, "usage: terrain FILE.png [WIDTH, from 2 to %d]\n", MAX_WIDTH);
    return 2;
  }
  hx_options *options = hx_options_new();
  check(hx_options_add_module(options, "scene", SCENE, &error));
  hx_batch_f32 *march = compile(MARCH, "u, v, t -> 1", options);
  hx_batch_f32 *reach = compile("eye + t*ray(u, v)", "u, v, t -> 3", options);
  hx_batch_f32 *shade = compile(SHADE, "p[3] -> 3", options);
  hx_options_free(options);

  static png_byte pixels[MAX_WIDTH * MAX_WIDTH * 9 / 16][3];
  static float u[MAX_WIDTH], v[MAX_WIDTH], t[MAX_WIDTH];
  const float *inputs[] = {u, v, t};
  float *outputs[] = {u, v, t}; /* in place: the ray, then the point, then its colour */
  const size_t count = (size_t)width;
  for (int row = 0; row < height; row++) {
    for (int i = 0; i < width; i++) {
      u[i] = (2.0f * i + 1 - width) / width;
      v[i] = (height - 2.0f * row - 1) / width;
      t[i] = 0;
    }
    for (int step = 0; step < STEPS; step++)
      check(hx_batch_f32_eval(march, count, inputs, 3, NULL, 0, outputs + 2, 1, &error));
    check(hx_batch_f32_eval(reach, count, inputs, 3, NULL, 0, outputs, 3, &error));
    check(hx_batch_f32_eval(shade, count, inputs, 3, NULL, 0, outputs, 3, &error));
    for (int i = 0; i < width; i++)
      for (int c = 0; c < 3; c++) pixels[row * width + i][c] = (png_byte)outputs[c][i];
  }
  hx_batch_f32_free(march);
  hx_batch_f32_free(reach);
  hx_batch_f32_free(shade);

  png_image image = {
      .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
  if (png_image_write_to_file(&image, argv[1], 0, pixels, 0, NULL)) return 0;
  fprintf(stderr, "%s: %s\n", argv[1], image.message);
  return 1;
}
