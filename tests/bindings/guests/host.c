#include <assert.h>
#include <errno.h>
#include <hotexpr.h>
#include <math.h>

bool other_catches_a_panic(void);

int main(void) {
  double value;
  assert(hx_constant("fmod(7, 4) + cbrt(27)", &value, NULL) == HX_OK && value == 6);
  assert(other_catches_a_panic());
#ifndef _WIN32
  /* Rust's fmod would leave errno alone, as MinGW's own does. */
  errno = 0;
  assert(isnan(fmod(value, 0)) && errno == EDOM);
#endif
}
