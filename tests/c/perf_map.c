/* On request, each kernel gets one line in perf's map, whatever its text holds. */
#include "check.h"

#include <inttypes.h>

static char path[64];

/* Returns where its code was. */
static uintptr_t compile_and_free(const char *source) {
  hx_program *program = compile(source, "x");
  hx_jit *jit;
  OK(hx_jit_new(program, &jit, NULL));
  const uintptr_t entry = (uintptr_t)hx_jit_kernel(jit);
  hx_jit_free(jit);
  hx_program_free(program);
  return entry;
}

/* Returns the start of the code that the next line names. */
static uintptr_t expect_line(FILE *map, const char *name) {
  char line[1024];
  uintptr_t start, length;
  int offset;
  CHECK(fgets(line, sizeof line, map) && sscanf(line, "%" SCNxPTR " %" SCNxPTR " %n", &start, &length, &offset) == 2);
  CHECK(length > 8 && !strncmp(line + offset, name, strlen(name)) && strlen(line + offset) < 220);
  return start;
}

int main(void) {
  snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
  unlink(path);
  unsetenv("HOTEXPR_PERF_MAP");
  compile_and_free("x + 1");
  CHECK(access(path, F_OK));

  setenv("HOTEXPR_PERF_MAP", "1", 1);
  char *long_source = repeated("x", " + %d*x", 200, "");
  const uintptr_t first = compile_and_free("x + 1");
  const uintptr_t second = compile_and_free(" α = x; # \x1b[2J\xe2\x80\xae\r\n\tα + 2\n");
  compile_and_free(long_source);
  free(long_source);
  hx_batch *batch = compile_batch("3*x", "x");

  FILE *map = fopen(path, "r");
  CHECK(map && !unlink(path));
  const uintptr_t starts[] = {expect_line(map, "hotexpr: x + 1\n"), expect_line(map, "hotexpr: α = x, # ?[2J? α + 2\n")};
  /* No address gets two names. */
  CHECK(starts[0] != starts[1]);
#ifdef __x86_64__
  CHECK(starts[0] == first && starts[1] == second);
#else
  (void)first, (void)second; /* A stub may lead to the code. */
#endif
  expect_line(map, "hotexpr: x + 0*x + 1*x + ");
  if (strcmp(hx_batch_engine(batch), "portable")) expect_line(map, "hotexpr: 3*x\n");
  CHECK(getc(map) == EOF);
  fclose(map);
  hx_batch_free(batch);

  /* A link in the map's place is not followed, and compiling goes on. */
  char target[80];
  snprintf(target, sizeof target, "%s.target", path);
  CHECK(!symlink(target, path));
  compile_and_free("x + 4");
  CHECK(!unlink(path) && access(target, F_OK));
}
