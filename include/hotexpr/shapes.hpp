// Pruning, and the signs of a shape over a grid.
#pragma once

#include "space.hpp"

namespace hotexpr {

/// The program without the sides of `min`, `max` and branches that intervals rule out, for these
/// parameters and while the inputs stay between two corners.
inline Program prune(const Program &program, Span<const double> lower, Span<const double> upper,
                     Span<const double> params = {}) {
  return detail::from(hx_program_prune, program, lower.data(), lower.size(), upper.data(),
                      upper.size(), params.data(), params.size());
}

/// The sign of the one output at each point, computed in `T`: -1, 1, or 0 for zero and NaN.
template <class T = double>
std::vector<std::int8_t> signs(const Program &program, const Space &grid,
                               detail::Of<const T> params = {}) {
  std::vector<std::int8_t> found(grid.size());
  detail::check(detail::twin<T>(hx_program_signs, hx_program_signs_f32), program.handle(),
                grid.handle(), params.data(), params.size(), found.data(), found.size());
  return found;
}

} // namespace hotexpr
