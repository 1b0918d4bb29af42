// Points in an order: grids, samples, and what is made of them.
#pragma once

#include <cstdint>

#include "program.hpp"
#include "span.hpp"

namespace hotexpr {

/// Points, each a pure function of its index. It is immutable, and cheap to copy.
class Space {
public:
  /// An axis of `count` numbers, of which number `i` is `start + i*step`.
  static Space range(double start, double step, std::size_t count) {
    return made(hx_space_range, start, step, count);
  }

  /// An axis of these numbers.
  static Space values(Span<const double> values) {
    return made(hx_space_values, values.data(), values.size());
  }

  /// Points of HX_UNIFORM, HX_HALTON, HX_SOBOL or HX_LATIN_HYPERCUBE, between two corners.
  static Space samples(hx_sequence sequence, Span<const double> lower, Span<const double> upper,
                       std::size_t count, std::uint64_t seed = 0) {
    return made(hx_space_samples, sequence, lower.data(), lower.size(), upper.data(), upper.size(),
                count, seed);
  }

  /// Every combination of a point from each: a grid. The last changes fastest.
  static Space product(const std::vector<Space> &spaces) { return of(hx_space_product, spaces); }
  /// The points of equally large spaces, side by side.
  static Space zip(const std::vector<Space> &spaces) { return of(hx_space_zip, spaces); }
  /// The points of one space after those of another.
  static Space union_of(const std::vector<Space> &spaces) { return of(hx_space_union, spaces); }

  /// The points where `condition` is not 0.
  Space filter(const Program &condition, Span<const double> params = {}) const {
    return made(hx_space_filter, handle(), condition.handle(), params.data(), params.size());
  }

  /// The same points in the order HX_FORWARD, HX_REVERSE, HX_DIAGONAL or HX_SHUFFLED.
  Space ordered(hx_order order, std::uint64_t seed = 0) const {
    return made(hx_space_ordered, handle(), order, seed);
  }

  /// Part `index`, from 0, of `count` that do not overlap.
  Space part(std::size_t index, std::size_t count) const {
    return made(hx_space_part, handle(), index, count);
  }

  std::size_t size() const noexcept { return hx_space_size(handle()); }
  std::size_t dimension() const noexcept { return hx_space_dimension(handle()); }

  /// The coordinates of `count` points from index `first` on, one point after another.
  std::vector<double> points(std::size_t first, std::size_t count = 1) const {
    std::vector<double> numbers(count <= size() ? count * dimension() : 0);
    detail::check(hx_space_points, handle(), first, count, numbers.data(), numbers.size());
    return numbers;
  }

  const hx_space *handle() const noexcept { return handle_.get(); }

private:
  template <class F, class... Args> static Space made(F function, Args... args) {
    Space space;
    space.handle_.reset(detail::make<hx_space *>(function, args...), hx_space_free);
    return space;
  }

  template <class F> static Space of(F function, const std::vector<Space> &spaces) {
    std::vector<const hx_space *> handles;
    for (const Space &space : spaces) handles.push_back(space.handle());
    return made(function, handles.data(), handles.size());
  }

  std::shared_ptr<hx_space> handle_;
};

} // namespace hotexpr
