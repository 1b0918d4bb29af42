// A function over a space or a stream, stored or reduced.
#pragma once

#include <exception>

#include "function.hpp"
#include "space.hpp"

namespace hotexpr {

using Summary = hx_summary;

namespace detail {
template <class T> using Columns = Of<const Column<T>>;
} // namespace detail

/// Evaluates every point of `space` into columns of its size: `sweep(f, grid, {values})`.
template <class T>
void sweep(const BasicFunction<T> &f, const Space &space, detail::Columns<T> outputs) {
  detail::Arrays targets(outputs);
  detail::check(HOTEXPR_TWIN(T, hx_prepared, sweep), f.handle(), space.handle(), targets.data(),
                outputs.size());
}

/// The sum, minimum, maximum and count of each output over `space`.
template <class T> std::vector<Summary> reduce(const BasicFunction<T> &f, const Space &space) {
  std::vector<Summary> summaries(f.program().output_count());
  detail::check(HOTEXPR_TWIN(T, hx_prepared, reduce), f.handle(), space.handle(), summaries.data(),
                summaries.size());
  return summaries;
}

/// The same over columns.
template <class T>
std::vector<Summary> reduce(const BasicFunction<T> &f, detail::Columns<const T> inputs) {
  std::vector<Summary> summaries(f.program().output_count());
  detail::Arrays sources(inputs);
  detail::check(HOTEXPR_TWIN(T, hx_prepared, reduce_arrays), f.handle(), sources.data(),
                inputs.size(), summaries.data(), summaries.size());
  return summaries;
}

/// Evaluates rows until either side stops or throws, and returns how many the sink took.
/// `source(rows, capacity)` returns how many it wrote, and `sink(rows, count)` how many it took.
template <class T, class Source, class Sink>
std::size_t stream(const BasicFunction<T> &f, Source &&source, Sink &&sink) {
  std::exception_ptr thrown;
  auto call = [&](auto *rows, std::size_t count) -> std::size_t {
    try {
      if constexpr (std::is_same_v<decltype(rows), T *>) return source(rows, count);
      else return sink(rows, count);
    } catch (...) {
      thrown = std::current_exception();
      return 0;
    }
  };
  using Call = decltype(call);
  std::size_t done = 0;
  detail::check(
      HOTEXPR_TWIN(T, hx_prepared, stream), f.handle(),
      +[](T *rows, std::size_t n, void *data) { return (*static_cast<Call *>(data))(rows, n); },
      +[](const T *rows, std::size_t n, void *data) { return (*static_cast<Call *>(data))(rows, n); },
      &call, &done);
  if (thrown) std::rethrow_exception(thrown);
  return done;
}

/// Part `index`, from 0, of `count` programs that each give a run of the outputs for about equal
/// work, and the index of its first output.
inline std::pair<Program, std::size_t> part(const Program &program, std::size_t index,
                                            std::size_t count) {
  std::size_t first = 0;
  const Program made = detail::from(hx_program_part, program, index, count, &first);
  return {made, first};
}

} // namespace hotexpr
