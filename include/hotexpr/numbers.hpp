// A program in other kinds of number: checked, intervals, complex, double-double and dual.
#pragma once

#include <complex>

#include "function.hpp"
#include "symbolic.hpp"

namespace hotexpr {

namespace detail {

template <class N, class F, class P>
std::vector<N> at_point(F function, const Program &program, Span<const N> inputs, P params) {
  std::vector<N> outputs(program.output_count());
  check(function, program.handle(), inputs.data(), inputs.size(), params.data(), params.size(),
        outputs.data(), outputs.size());
  return outputs;
}

/// Where each of some columns of `count` numbers starts, as a pointer to `T`.
template <class T, class N> std::vector<T *> starts(Span<const Span<N>> columns, std::size_t count) {
  std::vector<T *> all;
  for (const Span<N> &column : columns) {
    if (column.size() != count)
      throw Error(HX_ERROR_WRONG_ARITY, "wrong arity for a column: their lengths differ");
    all.push_back(reinterpret_cast<T *>(column.data()));
  }
  return all;
}

template <class T> using Spans = Of<const Span<T>>;
template <class T>
using Interval = std::conditional_t<std::is_same_v<T, double>, hx_interval, hx_interval_f32>;

} // namespace detail

/// The outputs at a point. It throws at the first operation that goes wrong, with its place.
template <class T = double>
std::vector<T> eval_checked(const Program &program, detail::Of<const T> inputs,
                            detail::Of<const T> params = {}) {
  const auto eval = detail::twin<T>(hx_eval_checked, hx_eval_checked_f32);
  return detail::at_point<T>(eval, program, inputs, params);
}

/// The same over equally long columns. The error's `point()` is the first that fails.
template <class T = double>
void eval_checked_batch(const Program &program, detail::Spans<const T> inputs,
                        detail::Of<const T> params, detail::Spans<T> outputs) {
  const std::size_t count = outputs.size() ? outputs.data()->size() : 0;
  detail::check(detail::twin<T>(hx_eval_checked_batch, hx_eval_checked_batch_f32), program.handle(),
                count, detail::starts<const T>(inputs, count).data(), inputs.size(), params.data(),
                params.size(), detail::starts<T>(outputs, count).data(), outputs.size());
}

/// An interval that holds every number that an output takes in a box.
template <class T> struct Enclosure {
  T lo, hi;
  /// Whether the output may also be NaN there.
  bool maybe_nan;
};

/// The outputs over one box, or over several whose inputs lie one box after another.
template <class T = double>
std::vector<Enclosure<T>> eval_interval(const Program &program,
                                        detail::Of<const detail::Interval<T>> inputs,
                                        detail::Of<const T> params = {}) {
  const std::size_t width = program.input_count();
  // The library says what is wrong with any other count.
  const bool fits = width && inputs.size() % width == 0;
  const std::size_t boxes = fits ? inputs.size() / width : 1;
  std::vector<detail::Interval<T>> ranges(boxes * program.output_count());
  const auto maybe_nan = std::make_unique<bool[]>(ranges.size());
  detail::check(detail::twin<T>(hx_eval_intervals, hx_eval_intervals_f32), program.handle(), boxes,
                inputs.data(), fits ? width : inputs.size(), params.data(), params.size(),
                ranges.data(), program.output_count(), maybe_nan.get());
  std::vector<Enclosure<T>> all(ranges.size());
  for (std::size_t i = 0; i < all.size(); i++) all[i] = {ranges[i].lo, ranges[i].hi, maybe_nan[i]};
  return all;
}

/// The outputs at a point, to about 31 digits.
inline std::vector<hx_double_double> eval_double_double(const Program &program,
                                                        Span<const hx_double_double> inputs,
                                                        Span<const hx_double_double> params = {}) {
  return detail::at_point(hx_eval_double_double, program, inputs, params);
}

/// The outputs at a point, with their derivatives along one direction or two.
inline std::vector<hx_dual> eval_dual(const Program &program, Span<const hx_dual> inputs,
                                      Span<const double> params = {}) {
  return detail::at_point(hx_eval_dual, program, inputs, params);
}
inline std::vector<hx_hyper_dual> eval_hyper_dual(const Program &program,
                                                  Span<const hx_hyper_dual> inputs,
                                                  Span<const double> params = {}) {
  return detail::at_point(hx_eval_hyper_dual, program, inputs, params);
}

/// The same as programs, with two or four numbers for each input and output.
inline Program dual(const Program &program) { return detail::from(hx_program_dual, program); }
inline Program hyper_dual(const Program &program) {
  return detail::from(hx_program_hyper_dual, program);
}

/// Native code for a formula over complex numbers, which knows i, re, im, conj and arg.
template <class T> class BasicComplexFunction {
public:
  using Number = std::complex<T>;

  explicit BasicComplexFunction(std::string_view source, Signature signature = std::nullopt,
                                const Options &options = {})
      : real_(Program(detail::make<hx_program *>(hx_compile_complex, detail::Text(source).get(),
                                                 detail::Text(signature).get(), options.handle()))) {}

  BasicComplexFunction &set(const std::string &name, Number value) {
    real_.set(name + "_re", value.real()).set(name + "_im", value.imag());
    return *this;
  }

  /// The one output at a point: `f(z, w)`.
  template <class... Args> Number operator()(Args... inputs) const {
    const std::array<Number, sizeof...(Args)> point{Number(inputs)...};
    Number value;
    call(point, {&value, 1});
    return value;
  }

  /// All the outputs at a point.
  void call(Span<const Number> inputs, Span<Number> outputs) const {
    real_.call({reinterpret_cast<const T *>(inputs.data()), 2 * inputs.size()},
               {reinterpret_cast<T *>(outputs.data()), 2 * outputs.size()});
  }

  /// Evaluates equally long columns with SIMD code: `f.evaluate({zs}, {values})`.
  void evaluate(Span<const Span<const Number>> inputs, Span<const Span<Number>> outputs) const {
    const std::size_t count = outputs.size() ? outputs.data()->size() : 0;
    detail::check(HOTEXPR_TWIN(T, hx_prepared, eval_complex), real_.handle(), count,
                  detail::starts<const T>(inputs, count).data(), inputs.size(),
                  detail::starts<T>(outputs, count).data(), outputs.size());
  }

  /// The function of the real and imaginary parts.
  const BasicFunction<T> &parts() const noexcept { return real_; }

private:
  BasicFunction<T> real_;
};

using ComplexFunction = BasicComplexFunction<double>;
using ComplexFunctionF32 = BasicComplexFunction<float>;

} // namespace hotexpr
