// What every area needs to call the C API: statuses, handles, text and the float twins.
#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "error.hpp"

namespace hotexpr::detail {

template <auto Free> struct Deleter {
  template <class T> void operator()(T *handle) const noexcept { Free(handle); }
};

template <class T, auto Free> using Owned = std::unique_ptr<T, Deleter<Free>>;

/// How many host functions are under way on this thread.
inline thread_local int host_depth;

/// Keeps what a host function last threw, until the call that it failed throws it again. A call
/// shares its place with its helper threads, whose depth is 0. One from a host function has its own.
inline std::exception_ptr exchange_thrown(std::exception_ptr thrown, int depth) {
  static std::int32_t word;
  // It is never destroyed, so the destructor of a static object may evaluate too.
  static auto &kept = *new std::map<std::pair<std::size_t, int>, std::exception_ptr>;
  const auto thread = depth ? reinterpret_cast<std::size_t>(&host_depth) : hx_calling_thread();
  hx_spin_lock(&word);
  const Owned<std::int32_t, hx_spin_unlock> lock(&word);
  return std::exchange(kept[{thread, depth}], std::move(thrown));
}

[[noreturn]] inline void raise(hx_error *error) {
  const Owned<hx_error, hx_error_free> owned(error);
  auto thrown = exchange_thrown(nullptr, host_depth);
  if (std::string_view(hx_error_message(error)).rfind("host function '", 0) == 0) {
    if (thrown || (thrown = exchange_thrown(nullptr, 0))) std::rethrow_exception(thrown);
  }
  throw Error(error);
}

/// Calls a C function whose last argument is the error, and throws that.
template <class F, class... Args> void check(F function, Args... args) {
  hx_error *error = nullptr;
  if (function(args..., &error) != HX_OK) raise(error);
}

/// `check` for a function whose result comes just before the error.
template <class Result, class F, class... Args> Result make(F function, Args... args) {
  Result result{};
  check(function, args..., &result);
  return result;
}

/// `make` for a function whose result is a string for `hx_string_free`.
template <class F, class... Args> std::string make_text(F function, Args... args) {
  const Owned<char, hx_string_free> text(make<char *>(function, args...));
  return text.get();
}

/// Text for C, which would silently end at a NUL.
inline std::string terminated(std::string_view text) {
  if (text.find('\0') != text.npos)
    throw Error(HX_ERROR_INVALID_ARGUMENT, "invalid argument: the text holds a NUL character");
  return std::string(text);
}

/// Text for C, or NULL. It lives to the end of the statement that makes it.
class Text {
public:
  explicit Text(std::optional<std::string_view> text) {
    if (text) text_ = terminated(*text);
  }
  const char *get() const noexcept { return text_ ? text_->c_str() : nullptr; }

private:
  std::optional<std::string> text_;
};

/// The names that `name_at` gives for `handle`, up to the first NULL.
template <class NameAt, class Handle> std::vector<std::string> names(NameAt name_at, Handle handle) {
  std::vector<std::string> all;
  while (const char *name = name_at(handle, all.size())) all.emplace_back(name);
  return all;
}

/// A copy of the items that `list` gives for `handle`.
template <class T, class List, class Handle> std::vector<T> copied(List list, Handle handle) {
  std::size_t count = 0;
  const auto *items = list(handle, &count);
  return std::vector<T>(items, items + count);
}

/// Of a function and its float twin, the one for `T`.
template <class T, class Double, class Float> constexpr auto twin(Double wide, Float narrow) {
  static_assert(std::is_same_v<T, double> || std::is_same_v<T, float>, "use double or float");
  if constexpr (std::is_same_v<T, double>) return wide;
  else return narrow;
}

} // namespace hotexpr::detail

/// `HOTEXPR_TWIN(T, hx_batch, new)` is `hx_batch_new` or `hx_batch_f32_new`.
#define HOTEXPR_TWIN(T, handle, name) \
  ::hotexpr::detail::twin<T>(handle##_##name, handle##_f32_##name)
