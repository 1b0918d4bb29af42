/* Small kernels lie close together, are added beside running ones, and give their pages back. */
#include "check.h"

#include <pthread.h>

enum { KERNELS = 1400 };
/* The first few may get a small page each. */
enum { FEW = 256 };

#ifdef _WIN32
enum { MOST_BYTES_EACH = 4096 };

static bool is_in_memory(uintptr_t address) {
  MEMORY_BASIC_INFORMATION facts;
  CHECK(VirtualQuery((void *)address, &facts, sizeof facts));
  CHECK(facts.AllocationProtect == PAGE_NOACCESS);
  CHECK(facts.State != MEM_COMMIT || facts.Protect == PAGE_EXECUTE_READ);
  return facts.State == MEM_COMMIT;
}
#else
enum { MOST_BYTES_EACH = 128 };

static bool is_in_memory(uintptr_t address) {
  unsigned char state;
  CHECK(!mincore((void *)(address / page_bytes() * page_bytes()), 1, &state));
  return state & 1;
}
#endif

static hx_jit *adding(int number) {
  char source[32];
  hx_jit *jit;
  snprintf(source, sizeof source, "x + %d", number);
  hx_program *program = compile(source, "x");
  OK(hx_jit_new(program, &jit, NULL));
  hx_program_free(program);
  return jit;
}

static void expect_adds(const hx_jit *jit, int number) {
  double value;
  hx_jit_kernel(jit)((double[]){0.5}, NULL, &value);
  CHECK(value == number + 0.5);
}

static hx_jit *jits[KERNELS];
static int made;

/* The newest kernel shares a page with the one that is being added. */
static void *run_the_newest(void *unused) {
  for (int count; (count = __atomic_load_n(&made, __ATOMIC_ACQUIRE)) < KERNELS;)
    if (count) expect_adds(jits[count - 1], count - 1);
  return unused;
}

#ifdef HAS_FORK
/* Each writes a kernel to the same address, in turn. */
static void parent_and_child_keep_their_own(void) {
  int to_parent[2], to_child[2], status;
  uintptr_t address;
  CHECK(!pipe(to_parent) && !pipe(to_child));
  const pid_t child = fork();
  if (!child) {
    hx_jit *own = adding(-1);
    address = (uintptr_t)hx_jit_kernel(own);
    CHECK(write(to_parent[1], &address, sizeof address) > 0 && read(to_child[0], &address, 1) > 0);
    expect_adds(own, -1);
    for (int i = 0; i < KERNELS; i++) expect_adds(jits[i], i), hx_jit_free(jits[i]);
    _exit(0);
  }
  CHECK(read(to_parent[0], &address, sizeof address) > 0);
  hx_jit *own = adding(-2);
  CHECK((uintptr_t)hx_jit_kernel(own) == address && write(to_child[1], "", 1) > 0);
  CHECK(waitpid(child, &status, 0) == child && status == 0);
  expect_adds(own, -2);
  hx_jit_free(own);
}
#endif

int main(void) {
  static uintptr_t addresses[KERNELS];
  pthread_t runner;
  CHECK(!pthread_create(&runner, NULL, run_the_newest, NULL));
  for (int i = 0; i < KERNELS; i++) {
    jits[i] = adding(i);
    addresses[i] = (uintptr_t)hx_jit_kernel(jits[i]);
    __atomic_store_n(&made, i + 1, __ATOMIC_RELEASE);
  }
  CHECK(!pthread_join(runner, NULL));
  int far_apart = 0;
  for (int i = FEW + 1; i < KERNELS; i++) far_apart += addresses[i] - addresses[i - 1] > MOST_BYTES_EACH;
  CHECK(far_apart < 3);
#ifdef HAS_FORK
  parent_and_child_keep_their_own();
#endif

  /* A gap is used again, and its neighbours stay. */
  for (int i = FEW + 1; i < KERNELS; i += 100) {
    hx_jit_free(jits[i]);
    jits[i] = adding(i);
    CHECK((uintptr_t)hx_jit_kernel(jits[i]) == addresses[i]);
  }
  for (int first = 0; first < 2; first++) {
    for (int i = first; i < KERNELS; i += 2) {
      expect_adds(jits[i], i);
      CHECK(is_in_memory(addresses[i]));
      hx_jit_free(jits[i]);
    }
  }
  for (int i = 0; i < KERNELS; i++) CHECK(!is_in_memory(addresses[i]));
}
