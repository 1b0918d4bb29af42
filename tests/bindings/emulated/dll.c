/* The DLL loads by the name that Python uses, needs no DLL of the compiler's, and stays in memory. */
#include "../../c/check.h"

int main(void) {
  CHECK(!GetModuleHandleA("hotexpr.dll"));
  HMODULE library = LoadLibraryA("hotexpr.dll");
  CHECK(library && GetProcAddress(library, "hx_version") && !GetProcAddress(library, "fma"));
  CHECK(!GetModuleHandleA("libgcc_s_seh-1.dll") && !GetModuleHandleA("libwinpthread-1.dll"));
  CHECK(FreeLibrary(library) && GetModuleHandleA("hotexpr.dll") == library);
}
