// A program as a formula, as code in another language, or as a picture.
#pragma once

#include "program.hpp"

namespace hotexpr {

/// Settings for exported code: `ExportOptions().form("ode").precision("float")`.
class ExportOptions {
public:
  /// "double" or "float". By default, GLSL is in float and the others in double.
  ExportOptions &precision(std::string_view name) { return set("precision", name); }

  /// "kernel" (the default), "ode" or "scalar".
  ExportOptions &form(std::string_view name) { return set("form", name); }

  /// "native" (the default), or "exact" for our own functions and the engines' bits.
  ExportOptions &math(std::string_view name) { return set("math", name); }

  /// Names for the inputs, parameters, outputs and time: "y, k, dydt, t".
  ExportOptions &arguments(std::string_view names) { return set("arguments", names); }

  /// The input or parameter that the form "ode" takes as time. By default "t", if there is one.
  ExportOptions &time(std::string_view name) { return set("time", name); }

  const hx_export_options *handle() const noexcept { return handle_.get(); }

private:
  ExportOptions &set(const char *option, std::string_view value) {
    detail::check(hx_export_options_set, handle_.get(), option, detail::Text(value).get());
    return *this;
  }

  detail::Owned<hx_export_options, hx_export_options_free> handle_{hx_export_options_new()};
};

/// The program as text for "formula", "c", "cuda", "hip", "opencl", "glsl", "fortran", "julia",
/// "matlab", "stan", "latex", "dot" or "mermaid". Code defines a function called `name`.
inline std::string export_as(const Program &program, std::string_view target,
                             std::string_view name = "f", const ExportOptions &options = {}) {
  return detail::make_text(hx_program_export_with, program.handle(), detail::Text(target).get(),
                           detail::Text(name).get(), options.handle());
}

} // namespace hotexpr
