// The columns of a batch call, where they lie.
#pragma once

#include <vector>

#include "../hotexpr.h"
#include "span.hpp"

namespace hotexpr {

/// Evenly spaced numbers: `Column<const double>` to read, `Column<double>` to write. It owns nothing.
template <class T> class Column {
public:
  /// A vector, an array, a std::span or the like.
  template <class Range, class = detail::IfRangeOf<Range, T>>
  Column(Range &&range) : Column(std::data(range), std::size(range)) {}

  /// `count` numbers, each `stride` bytes after the one before.
  Column(T *first, std::size_t count, std::ptrdiff_t stride = sizeof(T))
      : first_(first), count_(count), stride_(stride) {}

  /// One field of a contiguous range of structs: `{particles, &Particle::x}`.
  template <class Range, class Struct>
  Column(Range &&structs, std::remove_const_t<T> Struct::*field)
      : Column(std::size(structs) ? &(std::data(structs)->*field) : nullptr, std::size(structs),
               sizeof *std::data(structs)) {}

  /// One number, which as an input goes with every point.
  Column(T &number) : Column(&number, 1) {}

  /// The view for the C API, valid while this column lives.
  hx_array array() const noexcept {
    return {const_cast<std::remove_const_t<T> *>(first_), 1, &count_, &stride_};
  }

private:
  T *first_;
  std::size_t count_;
  std::ptrdiff_t stride_;
};

namespace detail {

/// Columns as the C API takes them. A few need no allocation.
class Arrays {
public:
  template <class T> explicit Arrays(Span<const Column<T>> columns) {
    if (columns.size() > std::size(few_)) many_.resize(columns.size());
    hx_array *next = data();
    for (const Column<T> &column : columns) *next++ = column.array();
  }

  hx_array *data() noexcept { return many_.empty() ? few_ : many_.data(); }

private:
  hx_array few_[16];
  std::vector<hx_array> many_;
};

} // namespace detail
} // namespace hotexpr
