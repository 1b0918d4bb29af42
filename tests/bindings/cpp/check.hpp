// What the C++ tests share.
#undef NDEBUG
#include <hotexpr.hpp>

#include <cassert>
#include <cmath>
#include <cstdlib>
#include <string>
#include <vector>

/// The error that `work` must throw.
template <class Work> hotexpr::Error thrown(Work work) {
  try {
    work();
  } catch (const hotexpr::Error &error) {
    return error;
  }
  std::abort();
}

#define STATUS_OF(...) thrown([&] { __VA_ARGS__; }).status()

inline bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != text.npos;
}
