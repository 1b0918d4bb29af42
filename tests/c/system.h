/* What the C tests ask of the system, for Linux and for Windows. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fenv.h>
#include <stdlib.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#define POINTS WINDOWS_POINTS /* The tests use that name. */
#include <windows.h>
#undef POINTS

static inline size_t page_bytes(void) { return 4096; }

/* Whole pages, between two that cannot be read. */
static inline char *guarded_pages(size_t count) {
  char *all = VirtualAlloc(NULL, (count + 2) * page_bytes(), MEM_RESERVE, PAGE_NOACCESS);
  if (!all || !VirtualAlloc(all + page_bytes(), count * page_bytes(), MEM_COMMIT, PAGE_READWRITE)) abort();
  return all + page_bytes();
}

/* glibc's calls for traps. MXCSR masks each exception by a bit seven places above its flag. */
static inline int fegetexcept(void) { return ~__builtin_ia32_stmxcsr() >> 7 & FE_ALL_EXCEPT; }
static inline int feenableexcept(int traps) { return __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~(traps << 7)), 0; }
static inline int fedisableexcept(int traps) { return __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | traps << 7), 0; }
#else
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define HAS_FORK

static inline size_t page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static inline char *guarded_pages(size_t count) {
  char *all = mmap(NULL, (count + 2) * page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (all == MAP_FAILED || mprotect(all + page_bytes(), count * page_bytes(), PROT_READ | PROT_WRITE)) abort();
  return all + page_bytes();
}
#endif
