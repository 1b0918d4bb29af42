// A checked formula, from which functions are made.
#pragma once

#include <optional>
#include <vector>

#include "options.hpp"

namespace hotexpr {

/// The inputs, parameters and outputs: "x, y; a -> d". Without one, the free names are the inputs.
using Signature = std::optional<std::string_view>;

/// A parameter that is the host's own array, such as `q[][3]`.
struct HostArray {
  std::string name;
  /// For each axis, the length that the signature gives it; 0 if any will do.
  std::vector<std::size_t> shape;
};

/// A checked formula. It is cheap to copy, and only what its arrays are bound to ever changes.
class Program {
public:
  Program() = default;

  explicit Program(std::string_view source, Signature signature = std::nullopt,
                   const Options &options = {})
      : Program(detail::make<hx_program *>(hx_compile, detail::Text(source).get(),
                                           detail::Text(signature).get(), options.handle())) {}

  /// Takes over a handle from the C API.
  explicit Program(hx_program *handle) : handle_(handle, hx_program_free) {}

  /// The names, in the order that calls take them. That of a bare expression is empty.
  std::vector<std::string> inputs() const { return detail::names(hx_program_input_name, handle()); }
  std::vector<std::string> params() const { return detail::names(hx_program_param_name, handle()); }
  std::vector<std::string> outputs() const { return detail::names(hx_program_output_name, handle()); }

  std::size_t input_count() const noexcept { return hx_program_input_count(handle()); }
  std::size_t param_count() const noexcept { return hx_program_param_count(handle()); }
  std::size_t output_count() const noexcept { return hx_program_output_count(handle()); }

  /// The value that the signature gives a parameter, as in "x; a = 1.5". A function starts with it.
  std::optional<double> param_default(std::size_t index) const noexcept {
    double value = 0;
    return hx_program_param_default(handle(), index, &value) ? std::optional(value) : std::nullopt;
  }

  /// The host's arrays. They are not among `params()`.
  std::vector<HostArray> arrays() const {
    std::vector<HostArray> all;
    for (std::string &name : detail::names(hx_program_array_name, handle())) {
      std::vector<std::size_t> shape(hx_program_array_rank(handle(), all.size()));
      for (std::size_t axis = 0; axis < shape.size(); axis++)
        shape[axis] = hx_program_array_length(handle(), all.size(), axis);
      all.push_back({std::move(name), std::move(shape)});
    }
    return all;
  }

  /// Makes calls in the precision of `T` read the array `name` where it lies. `strides` are in
  /// bytes; without them, it lies row by row. Copies of the program, and all that is made from it,
  /// share the binding: bind while none of them is in use.
  template <class T>
  void bind_array(std::string_view name, const T *first, const std::vector<std::size_t> &shape,
                  std::vector<std::ptrdiff_t> strides = {}) const {
    static_assert(std::is_same_v<T, double> || std::is_same_v<T, float>, "use double or float");
    unbind_array(name);
    if (strides.empty()) {
      strides.assign(shape.size(), sizeof(T));
      if (shape.size() == 2) strides[0] = static_cast<std::ptrdiff_t>(shape[1] * sizeof(T));
    } else if (strides.size() != shape.size()) {
      throw Error(HX_ERROR_WRONG_ARITY, "wrong arity for the strides: each axis needs one");
    }
    const hx_array array{const_cast<T *>(first), shape.size(), shape.data(), strides.data()};
    detail::check(hx_program_bind_array, handle(), detail::Text(name).get(), &array, sizeof(T));
  }

  /// The same for a vector, an array or a std::span. A temporary does not compile.
  template <class Range> void bind_array(std::string_view name, Range &&range) const {
    static_assert(std::is_lvalue_reference_v<Range>, "the numbers must outlive this call");
    bind_array(name, std::data(range), {std::size(range)});
  }

  void unbind_array(std::string_view name) const {
    detail::check(hx_program_bind_array, handle(), detail::Text(name).get(), nullptr, std::size_t{0});
  }

  /// The same program, compiled again with bindings of its own. They start as this one's.
  Program with_own_arrays() const {
    return Program(detail::make<hx_program *>(hx_program_with_own_arrays, handle()));
  }

  const hx_program *handle() const noexcept { return handle_.get(); }

private:
  std::shared_ptr<hx_program> handle_;
};

namespace detail {
/// The program that a C function makes of another.
template <class F, class... Args> Program from(F function, const Program &program, Args... args) {
  return Program(make<hx_program *>(function, program.handle(), args...));
}
} // namespace detail

/// The value of a formula without variables, such as "2*pi/3".
inline double constant(std::string_view source) {
  return detail::make<double>(hx_constant, detail::Text(source).get());
}

/// The library's version, such as "0.1.0".
inline std::string_view version() noexcept { return hx_version(); }

} // namespace hotexpr
