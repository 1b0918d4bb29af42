// One point that changes a little at a time.
#pragma once

#include "program.hpp"

namespace hotexpr {

/// Values for a program's inputs and parameters, and what has been computed from them. Give each
/// thread a copy, which shares the code.
class State {
public:
  explicit State(const Program &program)
      : handle_(detail::make<hx_state *>(hx_state_new, program.handle())) {}
  State(const State &other) : handle_(detail::make<hx_state *>(hx_state_clone, other.handle())) {}
  State &operator=(State other) noexcept {
    handle_.swap(other.handle_);
    return *this;
  }

  /// Sets an input or a parameter, by name or by position among the inputs and then the parameters.
  State &set(std::string_view name, double value) {
    detail::check(hx_state_set, handle(), detail::Text(name).get(), value);
    return *this;
  }
  State &set_at(std::size_t index, double value) {
    detail::check(hx_state_set_at, handle(), index, value);
    return *this;
  }

  /// The value of an output. It computes only what that needs and does not have.
  double get(std::string_view name) {
    return detail::make<double>(hx_state_get, handle(), detail::Text(name).get());
  }
  double get_at(std::size_t index) { return detail::make<double>(hx_state_get_at, handle(), index); }

  hx_state *handle() const noexcept { return handle_.get(); }

private:
  detail::Owned<hx_state, hx_state_free> handle_;
};

} // namespace hotexpr
