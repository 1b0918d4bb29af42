// What a text asks of its host, before it is compiled.
#pragma once

#include "options.hpp"

namespace hotexpr {

/// The names that a text uses and does not define.
struct Outline {
  /// Throws for bad syntax, but not for an unknown name.
  explicit Outline(std::string_view source, const Options &options = {}) {
    const detail::Owned<hx_outline, hx_outline_free> handle(detail::make<hx_outline *>(
        hx_outline_new, detail::terminated(source).c_str(), options.handle()));
    variables = detail::names(hx_outline_variable, handle.get());
    functions = detail::names(hx_outline_function, handle.get());
    unknown_functions = detail::names(hx_outline_unknown_function, handle.get());
  }

  /// The free names, as they would be the inputs without a signature. Constants are left out.
  std::vector<std::string> variables;
  /// The functions that it calls, in lower case.
  std::vector<std::string> functions;
  /// Those of them that are neither built in nor in the options.
  std::vector<std::string> unknown_functions;
};

} // namespace hotexpr
