// A view of contiguous items, since C++17 has no std::span.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>

namespace hotexpr {

namespace detail {
/// Valid for a contiguous range whose items may be viewed as `T`.
template <class Range, class T>
using IfRangeOf = std::enable_if_t<std::is_convertible_v<
    std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))> (*)[], T (*)[]>>;
} // namespace detail

/// An argument that takes a vector, an array, a std::span, `{pointer, count}`, or for constant
/// items a list in braces. It owns nothing.
template <class T> class Span {
public:
  Span() = default;
  // A template, so that `{0, 1}` is two numbers and not a null pointer.
  template <class U, class = std::enable_if_t<std::is_convertible_v<U (*)[], T (*)[]>>>
  Span(U *data, std::size_t size) : data_(data), size_(size) {}
  template <class Range, class = detail::IfRangeOf<Range, T>>
  Span(Range &&range) : Span(std::data(range), std::size(range)) {}
  Span(std::initializer_list<std::remove_const_t<T>> items) : Span(items.begin(), items.size()) {}

  T *data() const noexcept { return data_; }
  std::size_t size() const noexcept { return size_; }
  T *begin() const noexcept { return data_; }
  T *end() const noexcept { return data_ + size_; }

private:
  T *data_ = nullptr;
  std::size_t size_ = 0;
};

namespace detail {
/// Keeps an argument from deciding `T`, so that it may be a vector or a list in braces.
template <class T> using Of = Span<std::enable_if_t<true, T>>;
} // namespace detail

} // namespace hotexpr
