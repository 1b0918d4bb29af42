// muParser's callbacks as host functions. None is marked as pure, since hosts let muParser optimise
// even their random numbers.
#pragma once

#include <cstdint>

#include "../../host.hpp"
#include "text.hpp"

namespace mu::detail {

template <class F, std::size_t... At>
hotexpr::HostFunction with_arity(const std::string &name, F function, std::index_sequence<At...>) {
  using hotexpr::Span;
  const auto point = [=]([[maybe_unused]] Span<const double> arguments, Span<double> result) {
    *result.data() = function(arguments.data()[At]...);
  };
  const auto bulk = [=](std::size_t count, [[maybe_unused]] Span<const double *const> columns, Span<double *const> results) {
    for (std::size_t row = 0; row < count; row++) results.data()[0][row] = function(columns.data()[At][row]...);
  };
  hotexpr::HostFunction made(name, sizeof...(At), sizeof...(At), 1, point);
  made.array_form(bulk);
  return made;
}

/// `data` is the pointer that the function takes first, or nothing.
template <class... Args, class... Data>
hotexpr::HostFunction host_function(const std::string &name, double (*function)(Args...), Data... data) {
  if (!function) throw ParserError::Found(ecINVALID_FUN_PTR, "the function '" + name + "' is null", name);
  check_name(name);
  if constexpr (std::is_same_v<decltype(function), double (*)(Data..., const double *, int)>) {
    return {name, 1, SIZE_MAX, 1, [=](hotexpr::Span<const double> arguments, hotexpr::Span<double> result) {
              *result.data() = function(data..., arguments.data(), static_cast<int>(arguments.size()));
            }};
  } else {
    constexpr std::size_t arity = sizeof...(Args) - sizeof...(Data);
    static_assert((std::size_t{std::is_same_v<Args, double>} + ... + 0) == arity,
                  "a function takes doubles, or an array of them and its length");
    const auto call = [=](auto... arguments) { return function(data..., arguments...); };
    return with_arity(name, call, std::make_index_sequence<arity>());
  }
}

} // namespace mu::detail
