/* A decimal-comma locale changes nothing, and nor does the way in which a formula was saved or pasted. */
#include "check.h"

#include <locale.h>

static const char CLEAN[] = "# A pulse\nw = 0.15*x\nif(x <= 2.5, -w*0.25/2,\n  x != 3)\n";
static const char *const UNTIDY[] = {
    "\xef\xbb\xbf# A pulse\r\nw = 0.15*x\r\nif(x <= 2.5, -w*0.25/2,\r\n  x != 3)\r\n",
    "# A pulse \t\rw = 0.15*x  \rif(x <= 2.5, -w*0.25/2, \t\r\tx != 3)  \r\r \r",
    "# A pulse\nw\u00a0=\u202f15e\u22122 \u00d7 x\nif(x \u2264 2.5, \u2212w\u00b70.25\u00f72,\u2028x \u2260 3)",
};

/* All that the library says of a text. The caller frees it. */
static char *transcript(const char *source) {
  static const char *const targets[] = {"formula", "c", "fortran", "latex"};
  enum { ROOM = 1 << 16 };
  char *all = calloc(ROOM, 1), *text;
  hx_program *program = compile(source, "x; a = 0.5");
  double value, a;
  CHECK(hx_program_param_default(program, 0, &a) && a == 0.5);
  on_every_engine(program, (double[]){2}, &a, &value, 3);
  CHECK(value == -0.15 * 2 * 0.25 / 2);
  for (size_t i = 0; i < COUNT(targets); i++) {
    OK(hx_program_export(program, targets[i], "f", &text, NULL));
    CHECK(strlen(all) + strlen(text) < ROOM);
    strcat(all, text);
    hx_string_free(text);
  }
  hx_program_free(program);

  hx_error *error;
  program = compile("sqrt(x)", "x");
  CHECK(hx_eval_checked(program, (double[]){-1.5}, 1, NULL, 0, &value, 1, &error) == HX_ERROR_DOMAIN);
  CHECK(strstr(hx_error_message(error), "-1.5"));
  CHECK(hx_constant("1,5", &value, NULL) == HX_ERROR_SYNTAX);
  hx_error_free(error);
  hx_program_free(program);
  return all;
}

static void expect(const char *source, const char *expected) {
  char *got = transcript(source);
  CHECK(!strcmp(got, expected));
  free(got);
}

/* The same text keeps each dialect's meaning, whatever was compiled before it. */
static void dialects(void) {
  static const char *const names[] = {"muparser", "fparser", "hotexpr", "muParser"};
  static const double expected[] = {3, 12, 2, 3};
  hx_options *options = hx_options_new();
  for (size_t i = 0; i < COUNT(names); i++) {
    hx_program *program;
    double value;
    OK(hx_options_set_dialect(options, names[i], NULL));
    CHECK(hx_options_set_dialect(options, "basic", NULL) == HX_ERROR_INVALID_ARGUMENT);
    OK(hx_compile("rint(x) + 10*(x + 1e-13 <= x)", "x", options, &program, NULL));
    on_every_engine(program, (double[]){2.5}, NULL, &value, 3);
    CHECK(value == expected[i]);
    hx_program_free(program);
  }
  hx_options_free(options);
}

int main(void) {
  dialects();
  char *expected = transcript(CLEAN);
  CHECK((setlocale(LC_ALL, "de_DE.UTF-8") || setlocale(LC_ALL, "German_Germany")) && *localeconv()->decimal_point == ',');
  expect(CLEAN, expected);
  for (size_t i = 0; i < COUNT(UNTIDY); i++) expect(UNTIDY[i], expected);
  free(expected);
}
