/* Where executable memory is refused, the JIT says so, and everything else keeps working. */
#include "check.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool refusing, forbidding;

static void check_request(int protection) {
  CHECK(!(protection & PROT_EXEC) || !(forbidding || protection & PROT_WRITE));
}

/* Stands in for the C library's, as a hardened kernel's policy would. */
int mprotect(void *start, size_t length, int protection) {
  check_request(protection);
  if (refusing && protection & PROT_EXEC) return errno = EACCES, -1;
  return (int)syscall(SYS_mprotect, start, length, protection);
}

void *mmap(void *start, size_t length, int protection, int flags, int file, off_t offset) {
  check_request(protection);
  return (void *)syscall(SYS_mmap, start, length, protection, flags, file, offset);
}

static void no_mapping_is_writable_and_executable(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  char line[1024];
  while (fgets(line, sizeof line, maps)) CHECK(!strstr(line, " rwx"));
  fclose(maps);
}

static void all_but_the_jit_works(const hx_options *options) {
  hx_program *program;
  hx_batch *batch;
  OK(hx_compile("sqrt(a)*x + y", "x, y; a", options, &program, NULL));
  double a = 4, x = 3, y = 1, value;
  hx_jit *jit;
  CHECK(hx_jit_new(program, &jit, NULL) == HX_ERROR_JIT_COMPILATION && !jit);

  OK(hx_batch_new(program, &batch, NULL));
  CHECK(!strcmp(hx_batch_engine(batch), "portable"));
  OK(hx_batch_eval(batch, 1, (const double *[]){&x, &y}, 2, &a, 1, (double *[]){&value}, 1, NULL));
  CHECK(value == 7);

  hx_prepared *prepared;
  hx_direct_kernel direct;
  OK(hx_prepared_new(program, &a, 1, &prepared, NULL));
  CHECK(!hx_prepared_is_native(prepared));
  hx_prepared_kernel(prepared)((double[]){5, 1}, hx_prepared_context(prepared), &value);
  CHECK(value == 11);
  OK(hx_prepared_direct_kernel(prepared, 2, &direct, NULL));
  CHECK(((double (*)(double, double, const hx_context *))direct)(6, 1, hx_prepared_context(prepared)) == 13);
  hx_prepared_free(prepared);
  hx_batch_free(batch);
  hx_program_free(program);
}

/* For systems where even asking for executable memory ends the process. */
static void none_asks_for_nothing(void) {
  forbidding = true;
  hx_options *options = hx_options_new();
  OK(hx_options_set_max_isa(options, "none", NULL));
  all_but_the_jit_works(options);
  hx_options_free(options);

  char *before = strdup(getenv("HOTEXPR_ISA"));
  setenv("HOTEXPR_ISA", "none", 1);
  all_but_the_jit_works(NULL);
  setenv("HOTEXPR_ISA", before, 1);
  free(before);
  forbidding = false;
}

int main(void) {
  none_asks_for_nothing();
  hx_batch *batch = compile_batch("x + 1", NULL);
  no_mapping_is_writable_and_executable();
  hx_batch_free(batch);

  /* So many that they share pages, which a refusal must leave running. */
  static hx_batch *earlier[300];
  for (size_t i = 0; i < COUNT(earlier); i++) earlier[i] = compile_batch("x + 1", NULL);
  no_mapping_is_writable_and_executable();
  hx_program *small = compile("sin(x)", NULL);
  hx_jit *unmade;
  refusing = true;
  CHECK(hx_jit_new(small, &unmade, NULL) == HX_ERROR_JIT_COMPILATION);
  hx_program_free(small);
  for (size_t i = 0; i < COUNT(earlier); i++) {
    double number = 2;
    OK(hx_batch_eval(earlier[i], 1, (const double *[]){&number}, 1, NULL, 0, (double *[]){&number}, 1, NULL));
    CHECK(number == 3);
    hx_batch_free(earlier[i]);
  }

  all_but_the_jit_works(NULL);
}
