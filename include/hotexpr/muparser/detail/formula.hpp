// A compiled formula that reads its variables through pointers.
#pragma once

#include <algorithm>
#include <cstring>

#include "../../function.hpp"
#include "../muParserError.h"

namespace mu::detail {

/// It is interpreted at first, and becomes native code once that would have paid for itself.
class Formula {
public:
  Formula() = default;
  explicit Formula(hotexpr::Program program)
      : sources(program.input_count()), results(program.output_count()), point_(sources.size()),
        program_(std::move(program)) {}

  explicit operator bool() const noexcept { return program_.handle() != nullptr; }

  /// Where each input lies.
  std::vector<const double *> sources;
  struct Watched {
    std::size_t input;
    std::string name;
    int position;
  };
  /// The inputs that muParser reads after a callback. We read all first, so none may change meanwhile.
  std::vector<Watched> watched;
  /// The outputs of the last call of `evaluate`.
  std::vector<double> results;

  /// Evaluates the point that the sources hold.
  void evaluate() {
    warm_up(1);
    evaluate_at(0);
  }

  /// Writes the last output for each of `count` points. The sources are arrays.
  void evaluate(double *values, std::size_t count) {
    warm_up(count);
    if (!function_) {
      for (std::size_t at = 0; at < count; at++) evaluate_at(at), values[at] = results.back();
      return;
    }
    // `values` may be a variable, so they wait here until the watched ones have been compared.
    std::vector<double> held((results.size() - watched.empty()) * count), before;
    for (const Watched &it : watched) before.insert(before.end(), sources[it.input], sources[it.input] + count);
    std::vector<hotexpr::Column<const double>> inputs;
    std::vector<hotexpr::Column<double>> outputs;
    inputs.reserve(sources.size());
    for (const double *source : sources) inputs.emplace_back(source, count);
    for (std::size_t at = 0; at < held.size(); at += count) outputs.emplace_back(&held[at], count);
    if (watched.empty()) outputs.emplace_back(values, count);
    function_.evaluate(inputs, outputs);
    for (std::size_t at = 0; at < watched.size(); at++) refuse_change(watched[at], &before[at * count], 0, count);
    if (!watched.empty()) std::copy(held.data() + held.size() - count, held.data() + held.size(), values);
  }

  using Shortcut = double (*)(const Formula &);

  /// What passes the sources to native code in registers, if there is such code and one output.
  Shortcut shortcut() const {
    if (!function_ || results.size() != 1 || hx_program_can_fail(program_.handle())) return nullptr;
    return shortcut(std::make_index_sequence<9>());
  }

private:
  /// Making native code takes about as long as this many points save.
  static constexpr std::size_t interpreted_points = 500;

  void warm_up(std::size_t count) {
    if (!function_ && (points_so_far_ += count) > interpreted_points) function_ = hotexpr::Function(program_);
  }

  void evaluate_at(std::size_t at) {
    for (std::size_t input = 0; input < sources.size(); input++) point_[input] = sources[input][at];
    if (function_) {
      function_.call(point_, results);
    } else {
      hotexpr::detail::check(hx_eval, program_.handle(), point_.data(), point_.size(), nullptr,
                             std::size_t{0}, results.data(), results.size());
    }
    for (const Watched &it : watched) refuse_change(it, &point_[it.input], at, 1);
  }

  void refuse_change(const Watched &variable, const double *before, std::size_t first, std::size_t count) const {
    const auto &[input, name, position] = variable;
    if (std::memcmp(before, sources[input] + first, count * sizeof(double)) != 0)
      throw ParserError::Found(ecGENERIC, "a function changed '" + name + "', which the formula uses after a call",
                               name, position);
  }

  template <std::size_t... At> static Shortcut with_inputs(std::index_sequence<At...>) {
    return [](const Formula &formula) { return formula.function_(*formula.sources[At]...); };
  }

  template <std::size_t... Count> Shortcut shortcut(std::index_sequence<Count...>) const {
    static const Shortcut by_count[] = {with_inputs(std::make_index_sequence<Count>())...};
    return sources.size() < sizeof...(Count) ? by_count[sources.size()] : nullptr;
  }

  std::vector<double> point_;
  hotexpr::Program program_;
  hotexpr::Function function_;
  std::size_t points_so_far_ = 0;
};

} // namespace mu::detail
