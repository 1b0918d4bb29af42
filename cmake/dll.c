/* Keeps the DLL in memory once it is loaded. build.rs says why. */
#include <windows.h>

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, LPVOID reserved) {
  const DWORD flags = GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS;
  HMODULE pinned;
  (void)reserved;
  if (reason == DLL_PROCESS_ATTACH) GetModuleHandleExW(flags, (LPCWSTR)self, &pinned);
  return TRUE;
}
