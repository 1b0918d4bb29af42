// Settings for compiling.
#pragma once

#include "detail.hpp"
#include "host.hpp"
#include "span.hpp"

namespace hotexpr {

/// Settings for a program and all that is made from it: `Options().fast_math(true)`.
class Options {
public:
  Options() : handle_(hx_options_new()) {}
  Options(const Options &other)
      : handle_(detail::make<hx_options *>(hx_options_clone, other.handle())) {}
  Options &operator=(Options other) noexcept {
    handle_.swap(other.handle_);
    return *this;
  }

  /// Sets the language of formulas: "hotexpr", "muparser", "fparser" or "glsl".
  Options &dialect(std::string_view name) {
    detail::check(hx_options_set_dialect, handle(), detail::Text(name).get());
    return *this;
  }

  /// Allows rewrites that change values, and math functions within 4 ULP.
  Options &fast_math(bool enabled = true) {
    hx_options_set_fast_math(handle(), enabled);
    return *this;
  }

  /// Caps the instruction set at "avx512", "avx2", "neon" or "portable". "none" generates no code.
  Options &max_isa(std::string_view name) {
    detail::check(hx_options_set_max_isa, handle(), detail::Text(name).get());
    return *this;
  }

  /// Sets where batches run: "cpu", "cuda" or "opencl".
  Options &device(std::string_view name) {
    detail::check(hx_options_set_device, handle(), detail::Text(name).get());
    return *this;
  }

  /// Sets the longest formula accepted.
  Options &max_text_bytes(std::size_t limit) {
    hx_options_set_max_text_bytes(handle(), limit);
    return *this;
  }

  /// Sets the most operations that a program may have.
  Options &max_operations(std::size_t limit) {
    hx_options_set_max_operations(handle(), limit);
    return *this;
  }

  /// Sets the most turns that the loops of one point may take.
  Options &max_iterations(std::uint64_t limit) {
    hx_options_set_max_iterations(handle(), limit);
    return *this;
  }

  /// Gives `name` a value in every program.
  Options &constant(std::string_view name, double value) {
    detail::check(hx_options_set_constant, handle(), detail::Text(name).get(), value);
    return *this;
  }

  /// Parses and checks a text of definitions, which every program may then use.
  Options &add_module(std::string_view name, std::string_view source) {
    detail::check(hx_options_add_module, handle(), detail::Text(name).get(),
                  detail::Text(source).get());
    return *this;
  }

  /// Makes `name` a function that interpolates: `table("f", {xs, ys}, values)`. In `values` the
  /// last argument changes fastest. `interpolation` is "previous", "nearest", "linear", "cubic" or
  /// "monotone", and `outside` is "nan", "clamp", "extrapolate" or "periodic".
  Options &table(std::string_view name, const std::vector<std::vector<double>> &knots,
                 Span<const double> values, std::string_view interpolation = "linear",
                 std::string_view outside = "nan") {
    std::vector<std::size_t> shape;
    std::vector<double> all;
    for (const auto &axis : knots) {
      shape.push_back(axis.size());
      all.insert(all.end(), axis.begin(), axis.end());
    }
    detail::check(hx_options_set_table, handle(), detail::Text(name).get(), shape.data(),
                  shape.size(), all.data(), all.size(), values.data(), values.size(),
                  detail::Text(interpolation).get(), detail::Text(outside).get());
    return *this;
  }

  /// Sets the most threads that a call on many points may use.
  Options &threads(std::size_t count) {
    hx_options_set_threads(handle(), count);
    return *this;
  }

  /// Lets formulas call a copy of `function`.
  Options &function(const HostFunction &function) {
    function.add_to(handle());
    return *this;
  }

  /// Whether a host function has this name or alias, in any case.
  bool has_function(std::string_view name) const {
    std::size_t index;
    return hx_options_find_function(handle(), detail::Text(name).get(), &index, nullptr) == HX_OK;
  }

  /// The names of the host functions, in the order that they were added.
  std::vector<std::string> function_names() const {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < hx_options_function_count(handle()); index++)
      names.push_back(detail::make<hx_host_function>(hx_options_function, handle(), index).name);
    return names;
  }

  hx_options *handle() noexcept { return handle_.get(); }
  const hx_options *handle() const noexcept { return handle_.get(); }

private:
  detail::Owned<hx_options, hx_options_free> handle_;
};

} // namespace hotexpr
