/* The size of the heap, for copies.f90, under the name that AddressSanitizer gives it elsewhere. */
#ifdef _WIN32
#include <windows.h>

size_t __sanitizer_get_current_allocated_bytes(void) {
  HANDLE heaps[16];
  size_t bytes = 0;
  for (DWORD i = GetProcessHeaps(16, heaps); i-- > 0;)
    for (PROCESS_HEAP_ENTRY entry = {0}; HeapWalk(heaps[i], &entry);)
      if (entry.wFlags & PROCESS_HEAP_ENTRY_BUSY) bytes += entry.cbData;
  return bytes;
}
#else
#include <malloc.h>

size_t __sanitizer_get_current_allocated_bytes(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }
#endif
