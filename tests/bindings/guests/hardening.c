/* Preloaded, it refuses executable memory as a hardened kernel would, and says so. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

int mprotect(void *start, size_t length, int protection) {
  if (protection & PROT_EXEC) return puts("refused"), errno = EACCES, -1;
  return (int)syscall(SYS_mprotect, start, length, protection);
}
