// A program with its parameters, called on points and on columns.
#pragma once

#include <array>

#include "column.hpp"
#include "program.hpp"

namespace hotexpr {

/// Native code for a program, or the interpreter where the host allows none. Threads may share one
/// while none sets a parameter. A copy shares the code, and has parameters of its own.
template <class T> class BasicFunction {
public:
  using Handle = std::conditional_t<std::is_same_v<T, double>, hx_prepared, hx_prepared_f32>;

  /// An empty function, to be assigned to. Calling it throws.
  BasicFunction() = default;

  explicit BasicFunction(std::string_view source, Signature signature = std::nullopt,
                         const Options &options = {})
      : BasicFunction(Program(source, signature, options)) {}

  explicit BasicFunction(Program program) : program_(std::move(program)) {
    adopt(detail::make<Handle *>(HOTEXPR_TWIN(T, hx_prepared, new_unbound), program_.handle()));
  }

  BasicFunction(const BasicFunction &other) : program_(other.program_) {
    if (other) adopt(detail::make<Handle *>(HOTEXPR_TWIN(T, hx_prepared, clone), other.handle_));
  }
  BasicFunction(BasicFunction &&other) noexcept { swap(other); }
  BasicFunction &operator=(BasicFunction other) noexcept {
    swap(other);
    return *this;
  }
  ~BasicFunction() { HOTEXPR_TWIN(T, hx_prepared, free)(handle_); }

  explicit operator bool() const noexcept { return handle_ != nullptr; }

  /// Sets a parameter. A call throws until each has a value or a default.
  BasicFunction &set(std::string_view name, T value) {
    detail::check(HOTEXPR_TWIN(T, hx_prepared, set_param), handle_, detail::Text(name).get(), value);
    adopt(handle_);
    return *this;
  }

  /// Sets all the parameters, in the signature's order.
  BasicFunction &set_all(Span<const T> values) {
    detail::check(HOTEXPR_TWIN(T, hx_prepared, set_params), handle_, values.data(), values.size());
    adopt(handle_);
    return *this;
  }

  /// The one output at a point: `f(x, y)`.
  template <class... Args, class = std::enable_if_t<(std::is_convertible_v<Args, T> && ...)>>
  T operator()(Args... inputs) const {
    using Direct = T (*)(decltype(static_cast<T>(inputs))..., const Context *);
    if (sizeof...(Args) == fast_.direct_count)
      return reinterpret_cast<Direct>(fast_.direct)(static_cast<T>(inputs)..., fast_.context);
    const std::array<T, sizeof...(Args)> point{static_cast<T>(inputs)...};
    return (*this)(Span<const T>(point));
  }

  /// The one output at a point that lies in an array.
  T operator()(Span<const T> inputs) const {
    T value;
    call(inputs, {&value, 1});
    return value;
  }

  /// All the outputs at a point.
  void call(Span<const T> inputs, Span<T> outputs) const {
    if (inputs.size() == fast_.input_count && outputs.size() == fast_.output_count)
      fast_.kernel(inputs.data(), fast_.context, outputs.data());
    else // the library says what is wrong
      detail::check(HOTEXPR_TWIN(T, hx_prepared, call), handle(), inputs.data(), inputs.size(),
                    outputs.data(), outputs.size());
  }

  /// Evaluates whole columns with SIMD code, which the first such call compiles:
  /// `f.evaluate({xs, ys}, {values})`. An input may overlap the outputs.
  void evaluate(Span<const Column<const T>> inputs, Span<const Column<T>> outputs) const {
    detail::Arrays sources(inputs), targets(outputs);
    detail::check(HOTEXPR_TWIN(T, hx_prepared, eval_arrays), handle(), sources.data(),
                  inputs.size(), targets.data(), outputs.size());
  }

  /// A function and its last argument, valid while this object, or one that it moves to, lives.
  struct Callback {
    T (*function)(T, void *);
    void *data;
  };

  /// The form that GSL and QUADPACK take, for one input and one output.
  Callback callback() const {
    if (!HOTEXPR_TWIN(T, hx_prepared, is_bound)(handle_)) (*this)(T{}); // throws the reason
    const auto kernel = detail::make<hx_direct_kernel>(HOTEXPR_TWIN(T, hx_prepared, direct_kernel),
                                                       handle(), std::size_t{1});
    return {reinterpret_cast<T (*)(T, void *)>(kernel), const_cast<Context *>(fast_.context)};
  }

  /// Whether points run as native code.
  bool is_native() const noexcept { return HOTEXPR_TWIN(T, hx_prepared, is_native)(handle_); }
  const Program &program() const noexcept { return program_; }
  const Handle *handle() const noexcept { return handle_; }

  void swap(BasicFunction &other) noexcept {
    std::swap(fast_, other.fast_);
    std::swap(handle_, other.handle_);
    std::swap(program_, other.program_);
  }

private:
  using Context = std::conditional_t<std::is_same_v<T, double>, hx_context, hx_context_f32>;

  static constexpr std::size_t unready = static_cast<std::size_t>(-1);

  void adopt(Handle *handle) noexcept {
    handle_ = handle;
    // Only the checked call can say why a point failed.
    const bool is_safe = HOTEXPR_TWIN(T, hx_prepared, is_bound)(handle) &&
                         !hx_program_can_fail(program_.handle());
    fast_ = {HOTEXPR_TWIN(T, hx_prepared, kernel)(handle),
             HOTEXPR_TWIN(T, hx_prepared, context)(handle),
             is_safe ? program_.input_count() : unready, program_.output_count()};
    // Not every program has a kernel that takes its inputs in registers.
    const auto find_direct = HOTEXPR_TWIN(T, hx_prepared, direct_kernel);
    if (fast_.input_count <= 8 && fast_.output_count == 1 &&
        find_direct(handle, fast_.input_count, &fast_.direct, nullptr) == HX_OK)
      fast_.direct_count = fast_.input_count;
  }

  /// What a point call needs, so that it goes straight to the kernel.
  struct Fast {
    void (*kernel)(const T *, const Context *, T *) = nullptr;
    const Context *context = nullptr;
    std::size_t input_count = unready, output_count = 0;
    hx_direct_kernel direct = nullptr;
    std::size_t direct_count = unready;
  } fast_;
  Handle *handle_ = nullptr;
  Program program_;
};

using Function = BasicFunction<double>;
using FunctionF32 = BasicFunction<float>;

} // namespace hotexpr
