// Functions of the host's that formulas may call.
#pragma once

#include <complex>
#include <functional>

#include "detail.hpp"
#include "span.hpp"

namespace hotexpr {

/// A callable under a name, for `Options::function`. What it throws fails the point, and the call
/// that evaluates the formula throws it again.
class HostFunction {
public:
  template <class N> using Form = std::function<void(Span<const N> arguments, Span<N> results)>;
  using Callback = Form<double>;
  using ArrayCallback = std::function<void(std::size_t point_count, Span<const double *const> arguments,
                                           Span<double *const> results)>;

  /// From a callable that takes up to eight doubles and returns one.
  template <class F>
  HostFunction(std::string_view name, F function)
      : HostFunction(name, arity_of<F>(), arity_of<F>(), 1,
                     unpacking(std::move(function), std::make_index_sequence<arity_of<F>()>())) {}

  /// With a range of arities (SIZE_MAX for any), and any number of results.
  HostFunction(std::string_view name, std::size_t arity, std::size_t max_arity,
               std::size_t result_count, Callback callback)
      : name_(detail::terminated(name)), point_(std::move(callback)) {
    info_.arity = arity, info_.max_arity = max_arity, info_.result_count = result_count;
  }

  /// Other names, with commas between them.
  HostFunction &aliases(std::string_view names) { return aliases_ = detail::terminated(names), *this; }
  /// Says that equal arguments give equal results, with no other effect.
  HostFunction &pure(bool is_pure = true) { return info_.is_pure = is_pure, *this; }
  /// Gives d result[i] / d argument[j], row by row.
  HostFunction &derivative(Callback callback) { return derivative_ = std::move(callback), *this; }
  /// What batches call instead, with a column for each argument and result.
  HostFunction &array_form(ArrayCallback callback) { return array_ = std::move(callback), *this; }
  /// For intervals. The results must hold every value that the function takes.
  HostFunction &interval_form(Form<hx_interval> form) { return interval_ = std::move(form), *this; }
  /// For complex programs.
  HostFunction &complex_form(Form<std::complex<double>> form) { return complex_ = std::move(form), *this; }

  void add_to(hx_options *options) const {
    hx_host_function info = info_;
    info.name = name_.c_str(), info.aliases = aliases_.c_str();
    info.callback = forward<double, &HostFunction::point_>;
    if (derivative_) info.derivative = forward<double, &HostFunction::derivative_>;
    if (interval_) info.interval_callback = forward<hx_interval, &HostFunction::interval_>;
    if (complex_) info.complex_callback = forward<std::complex<double>, &HostFunction::complex_>;
    if (array_) info.array_callback = forward_arrays;
    info.data = new HostFunction(*this);
    info.destructor = [](void *data) { delete static_cast<HostFunction *>(data); };
    detail::check(hx_options_add_function, options, &info);
  }

private:
  template <class F, class... Doubles> static constexpr std::size_t arity_of() {
    if constexpr (std::is_invocable_r_v<double, F &, Doubles...> || sizeof...(Doubles) == 8)
      return sizeof...(Doubles);
    else return arity_of<F, Doubles..., double>();
  }

  template <class F, std::size_t... At> static Callback unpacking(F function, std::index_sequence<At...>) {
    return [function = std::move(function)]([[maybe_unused]] Span<const double> arguments,
                                            Span<double> results) mutable {
      *results.data() = function(arguments.data()[At]...);
    };
  }

  /// Generated code has no unwind tables, so an exception stops here.
  template <class Work> static int32_t status_of(Work work) noexcept {
    const int depth = detail::host_depth++;
    try {
      return work(), detail::host_depth = depth, 0;
    } catch (...) {
      return detail::exchange_thrown(std::current_exception(), detail::host_depth = depth), 1;
    }
  }

  /// C passes numbers of type `N` as arrays of `Raw`.
  template <class N, Form<N> HostFunction::*Member, class Raw>
  static int32_t forward(const Raw *arguments, std::size_t argument_count, Raw *results,
                         std::size_t result_count, void *data) {
    return status_of([&] {
      (static_cast<HostFunction *>(data)->*Member)({reinterpret_cast<const N *>(arguments), argument_count},
                                                   {reinterpret_cast<N *>(results), result_count});
    });
  }

  static int32_t forward_arrays(std::size_t count, const double *const *arguments, std::size_t argument_count,
                                double *const *results, std::size_t result_count, void *data) {
    return status_of([&] {
      static_cast<HostFunction *>(data)->array_(count, {arguments, argument_count}, {results, result_count});
    });
  }

  std::string name_, aliases_;
  hx_host_function info_{};
  Callback point_, derivative_;
  ArrayCallback array_;
  Form<hx_interval> interval_;
  Form<std::complex<double>> complex_;
};

} // namespace hotexpr
