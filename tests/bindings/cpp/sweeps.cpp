#include "check.hpp"

#include <stdexcept>

using hotexpr::Space;

template <class T> static void sweeps() {
  hotexpr::BasicFunction<T> f("a*x + y", "x, y; a", hotexpr::Options().threads(2));
  f.set("a", 10);
  const Space grid = Space::product({Space::range(1, 1, 2), Space::values({5, 7, 6})});
  std::vector<T> values(6);
  hotexpr::sweep(f, grid, {values});
  assert((values == std::vector<T>{15, 17, 16, 25, 27, 26}));
  const hotexpr::Summary summary = hotexpr::reduce(f, grid)[0];
  assert(summary.sum == 126 && summary.max == 27 && summary.max_index == 4);
  assert(hotexpr::reduce(f, {values, T(1)})[0].sum == 1266);
  assert(STATUS_OF(hotexpr::sweep(f, grid.part(0, 2), {values})) == HX_ERROR_WRONG_ARITY);

  const auto ones = [](T *rows, std::size_t) { return rows[0] = rows[1] = 1, 1; };
  T total = 0;
  const auto add = [&](const T *rows, std::size_t) { return (total += rows[0]) < 40; };
  assert(hotexpr::stream(f, ones, add) == 3 && total == 44);
  try {
    hotexpr::stream(f, ones, [](const T *, std::size_t) -> int { throw std::range_error("full"); });
    std::abort();
  } catch (const std::range_error &) {
  }
}

int main() {
  sweeps<double>();
  sweeps<float>();

  const Space line = Space::range(0, 1, 3), sobol = Space::samples(HX_SOBOL, {0, 0}, {4, 4}, 3);
  const Space both = Space::union_of({Space::zip({line, line}), sobol});
  const Space kept = both.filter(hotexpr::Program("x + y > a", "x, y; a"), {3}).ordered(HX_REVERSE);
  assert((kept.points(0, kept.size()) == std::vector<double>{3, 1, 2, 2, 2, 2}));

  const hotexpr::Program shape("min(x - a, 9 - x)", "x; a");
  assert((hotexpr::signs<float>(shape, line, {1}) == std::vector<std::int8_t>{-1, 0, 1}));
  assert(hotexpr::Function(hotexpr::prune(shape, {0}, {2}, {1})).set("a", 1)(20) == 19);

  const hotexpr::Program program("p = x*y; s = x + 1", "x, y -> p, s");
  assert(hotexpr::part(program, 1, 2).first.outputs()[0] == "s");
  hotexpr::State state(program);
  assert(state.set("x", 2).get("s") == 3);
  hotexpr::State copy = state;
  assert(copy.set_at(1, 4).get_at(0) == 8);
  assert(STATUS_OF(state.get("p")) == HX_ERROR_UNDEFINED_VARIABLE);
}
