// Settings for compiling.
#pragma once

#include "detail.hpp"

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

  /// Allows rewrites that change values, and math functions within 4 ULP.
  Options &fast_math(bool enabled = true) {
    hx_options_set_fast_math(handle(), enabled);
    return *this;
  }

  /// Caps the instruction set at "avx512", "avx2" or "portable".
  Options &max_isa(std::string_view name) {
    detail::check(hx_options_set_max_isa, handle(), detail::terminated(name).c_str());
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

  hx_options *handle() noexcept { return handle_.get(); }
  const hx_options *handle() const noexcept { return handle_.get(); }

private:
  detail::Owned<hx_options, hx_options_free> handle_;
};

} // namespace hotexpr
