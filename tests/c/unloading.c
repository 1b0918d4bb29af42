/* The library can be loaded, used on threads and unloaded again and again. Nothing links to it here. */
#include "check.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#define FIND(name) ((__typeof__(&name))dlsym(library, #name))

static void *use(void *library) {
  enum { POINTS = 50000 };
  static double x[POINTS];
  hx_options *options = FIND(hx_options_new)();
  hx_program *program;
  hx_batch *batch;
  char *listing = NULL;
  FIND(hx_options_set_threads)(options, 2);
  OK(FIND(hx_compile)("exp(0*sin(x))", "x", options, &program, NULL));
  OK(FIND(hx_batch_new)(program, &batch, NULL));
  OK(FIND(hx_batch_eval)(batch, POINTS, (const double *[]){x}, 1, NULL, 0, (double *[]){x}, 1, NULL));
  CHECK(x[POINTS - 1] == 1);
  FIND(hx_batch_disassemble)(batch, &listing, NULL);
  FIND(hx_string_free)(listing);
  FIND(hx_batch_free)(batch);
  FIND(hx_program_free)(program);
  FIND(hx_options_free)(options);
  return NULL;
}

static void *cycle(void *unused) {
  void *library = dlopen("libhotexpr.so", RTLD_NOW);
  CHECK(library);
  use(library);
  CHECK(!dlclose(library));
  return unused;
}

/* Half of them on a thread that ends after the unloading. */
static void cycles(int count) {
  for (int i = 0; i < count; i++) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, cycle, NULL) && !pthread_join(thread, NULL));
  }
  for (int i = 0; i < count; i++) cycle(NULL);
}

int main(void) {
  enum { CYCLES = 50 };
  CHECK(!dlopen("libhotexpr.so", RTLD_NOW | RTLD_NOLOAD));
  mallopt(M_ARENA_MAX, 1);
  cycles(5);
  const long mappings = mapping_count();
  const size_t bytes = mallinfo2().uordblks;
  cycles(CYCLES);
  CHECK(mapping_count() <= mappings && mallinfo2().uordblks < bytes + 16 * CYCLES);

  /* It leaves no handler behind that a fork would trip over. */
  int status;
  if (!fork()) _exit(0);
  CHECK(wait(&status) > 0 && status == 0);
}
