// A checked formula, from which functions are made.
#pragma once

#include <optional>
#include <vector>

#include "options.hpp"

namespace hotexpr {

/// The inputs, parameters and outputs: "x, y; a -> d". Without one, the free names are the inputs.
using Signature = std::optional<std::string_view>;

/// A checked formula. It is immutable, and cheap to copy.
class Program {
public:
  Program() = default;

  explicit Program(std::string_view source, Signature signature = std::nullopt,
                   const Options &options = {})
      : Program(detail::make<hx_program *>(
            hx_compile, detail::terminated(source).c_str(),
            signature ? detail::terminated(*signature).c_str() : nullptr, options.handle())) {}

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

  const hx_program *handle() const noexcept { return handle_.get(); }

private:
  std::shared_ptr<hx_program> handle_;
};

/// The value of a formula without variables, such as "2*pi/3".
inline double constant(std::string_view source) {
  return detail::make<double>(hx_constant, detail::terminated(source).c_str());
}

/// The library's version, such as "0.1.0".
inline std::string_view version() noexcept { return hx_version(); }

} // namespace hotexpr
