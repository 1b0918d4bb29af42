/* A backtrace passes through generated code to the host's frames: from a callback, from a fault, and on
   x86-64 from every instruction. */
#include "check.h"

#ifndef _WIN32
#include <execinfo.h>
#include <signal.h>
#include <ucontext.h>
#include <unwind.h>
#endif

enum { LENGTH = 211, COLUMNS = 8, MOST_FRAMES = 60 };

/* A leaf, cold paths, many columns, a frame of several pages, masked traps, and a frame from the heap. */
static const char *const SOURCES[] = {
    "x[0] + x[1]",
    "exp(x[0]) + sin(x[1]) + a*a",
    "dot(x, reverse(x))",
    "v = range(700)*x[0] + x[1]; dot(v, reverse(v)) + sum(v/sum(v))",
    "r = 1/x[0]; sum([if(x[1] == k, r, k) for k in [*range(12)]])",
    "v = range(4500)*x[0] + x[1]; sum(v/sum(v))",
};

/* The return addresses of the two innermost frames of the host. */
static void *volatile marks[2];
static volatile int traces;

static void trace(void) {
  void *frames[MOST_FRAMES];
#ifdef _WIN32
  const int count = RtlCaptureStackBackTrace(0, MOST_FRAMES, frames, NULL);
#else
  const int count = backtrace(frames, MOST_FRAMES);
#endif
  int at = 0;
  while (at + 1 < count && frames[at] != marks[0]) at++;
  CHECK(at + 1 < count && frames[at + 1] == marks[1]);
  traces++;
}

static int32_t callback(const double *arguments, size_t count, double *results, size_t result_count, void *data) {
  (void)count, (void)result_count, (void)data;
  trace();
  return *results = *arguments, 0;
}

struct engines {
  hx_jit *jit;
  hx_jit_f32 *jit_f32;
  hx_direct_kernel direct;
  hx_batch *batch;
  bool is_native_batch;
};

static struct engines engines_of(const char *source, const hx_options *options) {
  struct engines engines;
  hx_program *program;
  OK(hx_compile(source, "x[8]; a -> 1", options, &program, NULL));
  OK(hx_jit_new(program, &engines.jit, NULL));
  OK(hx_jit_direct_kernel(engines.jit, COLUMNS, &engines.direct, NULL));
  OK(hx_jit_f32_new(program, &engines.jit_f32, NULL));
  OK(hx_batch_new(program, &engines.batch, NULL));
  engines.is_native_batch = strcmp(hx_batch_engine(engines.batch), "portable");
  hx_program_free(program);
  return engines;
}

static void free_engines(struct engines engines) {
  hx_jit_free(engines.jit);
  hx_jit_f32_free(engines.jit_f32);
  hx_batch_free(engines.batch);
}

static volatile bool is_stepping;

static inline __attribute__((always_inline)) void step_if_wanted(void) {
#ifdef __x86_64__
  if (is_stepping) __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | 0x100);
#endif
}

typedef double (*direct_kernel)(double, double, double, double, double, double, double, double, const double *);

enum { DOUBLE_POINT, DIRECT, FLOAT_POINT, BATCH, ENGINES };

__attribute__((noinline)) static void evaluate(const struct engines *engines, int which, const void *numbers) {
  static double outputs[LENGTH], a = 2;
  static float output_f32, a_f32 = 2;
  const double *columns[COLUMNS];
  for (int i = 0; i < COLUMNS; i++) columns[i] = numbers;
  marks[0] = __builtin_return_address(0);
  step_if_wanted();
  if (which == DOUBLE_POINT) hx_jit_kernel(engines->jit)(numbers, &a, outputs);
  if (which == DIRECT) ((direct_kernel)engines->direct)(*columns[0], 2, 3, 4, 5, 6, 7, 8, &a);
  if (which == FLOAT_POINT) hx_jit_f32_kernel(engines->jit_f32)(numbers, &a_f32, &output_f32);
  if (which == BATCH)
    OK(hx_batch_eval(engines->batch, LENGTH, columns, COLUMNS, &a, 1, (double *[]){outputs}, 1, NULL));
  is_stepping = false;
}

/* How many backtraces an evaluation took. An array of varying size makes this frame need its frame pointer. */
__attribute__((noinline)) static int traces_in(const struct engines *engines, int which, const void *numbers) {
  volatile char room[1 + traces % 64];
  const int before = traces;
  marks[1] = __builtin_return_address(0);
  room[0] = 0;
  evaluate(engines, which, numbers);
  return traces - before + room[0];
}

static double numbers[LENGTH];

static void from_callbacks(const hx_options *options) {
  for (size_t i = 0; i < COUNT(SOURCES); i++) {
    char source[128];
    snprintf(source, sizeof source, "%s + traced(x[0])", SOURCES[i]);
    const struct engines engines = engines_of(source, options);
    for (int which = 0; which < ENGINES; which++)
      CHECK(traces_in(&engines, which, numbers) == (which == BATCH ? LENGTH : 1));
    free_engines(engines);
  }
}

static char *page;
static uintptr_t code_starts[2];

static bool is_generated(uintptr_t address) {
  return address - code_starts[0] < 2 << 20 || address - code_starts[1] < 2 << 20;
}

#ifdef _WIN32
static void allow_reading(bool allow) {
  DWORD old;
  CHECK(VirtualProtect(page, page_bytes(), allow ? PAGE_READONLY : PAGE_NOACCESS, &old));
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *facts) {
  if (facts->ExceptionRecord->ExceptionCode == EXCEPTION_SINGLE_STEP) {
    if (is_generated(facts->ContextRecord->Rip)) trace();
    if (is_stepping) facts->ContextRecord->EFlags |= 0x100;
  } else {
    trace();
    allow_reading(true);
  }
  return EXCEPTION_CONTINUE_EXECUTION;
}

static void handle_exceptions(void) { CHECK(AddVectoredExceptionHandler(1, on_exception)); }
#else
static void allow_reading(bool allow) { CHECK(!mprotect(page, page_bytes(), allow ? PROT_READ : PROT_NONE)); }

static volatile bool throws;

static void on_signal(int signal, siginfo_t *facts, void *context) {
  if (signal == SIGSEGV) {
    CHECK((uintptr_t)facts->si_addr - (uintptr_t)page < page_bytes());
    trace();
#ifdef __x86_64__
    /* The search for a handler fails at the kernel, and does not reach the end of the stack. On Arm,
       GCC 12's libgcc loses that result. */
    static struct _Unwind_Exception exception;
    if (throws) CHECK(_Unwind_RaiseException(&exception) == _URC_FATAL_PHASE1_ERROR);
#endif
    allow_reading(true);
    return;
  }
#ifdef __x86_64__
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (is_generated((uintptr_t)registers[REG_RIP])) trace();
  if (!is_stepping) registers[REG_EFL] &= ~0x100;
#else
  (void)context, (void)is_generated;
#endif
}

static void handle_exceptions(void) {
  const struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
  CHECK(!sigaction(SIGSEGV, &action, NULL) && !sigaction(SIGTRAP, &action, NULL));
}
#endif

static void from_faults(void) {
  /* The last is called as the one before it is, and takes long to compile. */
  for (size_t i = 0; i < COUNT(SOURCES) - 1; i++) {
    const struct engines engines = engines_of(SOURCES[i], NULL);
    for (int which = 0; which < ENGINES; which++) {
#ifndef _WIN32
      throws = i < 3 && which == DOUBLE_POINT;
#endif
      allow_reading(false);
      CHECK(traces_in(&engines, which, page) == 1);
    }
    free_engines(engines);
  }
}

#ifdef __x86_64__
static void from_each_instruction(const hx_options *options) {
  const char *const sources[] = {SOURCES[0], SOURCES[1], SOURCES[2], SOURCES[3], SOURCES[4], "exp(x[0])", "traced(x[0])"};
  for (size_t i = 0; i < COUNT(sources); i++) {
    const struct engines engines = engines_of(sources[i], options);
    /* The long ones would take too many steps as batches. */
    const bool steps_batch = engines.is_native_batch && sources[i] != SOURCES[3] && i < 6;
    for (int which = 0; which < (steps_batch ? ENGINES : BATCH); which++) {
      is_stepping = true;
      CHECK(traces_in(&engines, which, numbers) >= 3);
    }
    /* Under CET, an indirect call must land on endbr64. */
    CHECK(!memcmp((const void *)(uintptr_t)hx_jit_kernel(engines.jit), "\xf3\x0f\x1e\xfa", 4));
    free_engines(engines);
  }
}
#endif

int main(void) {
  hx_options *options = hx_options_new();
  OK(hx_options_add_function(options, &(hx_host_function){.name = "traced", .arity = 1, .callback = callback}, NULL));
  /* Later code lies just after the first leaf, or the first function that is none. */
  for (int i = 0; i < 2; i++) {
    const struct engines engines = engines_of(SOURCES[i], NULL);
    code_starts[i] = (uintptr_t)hx_jit_kernel(engines.jit) & ~(uintptr_t)0xffff;
    free_engines(engines);
  }
  for (int i = 0; i < LENGTH; i++) numbers[i] = i == 1 || i == 150 ? 1e22 : i % 7 + 1;
  page = guarded_pages(1);

  from_callbacks(options);
  handle_exceptions();
  from_faults();
#ifdef __x86_64__
  from_each_instruction(options);
#endif
  hx_options_free(options);
}
