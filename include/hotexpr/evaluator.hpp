// Evaluates a program inside your own kernels, on a CPU or a GPU, with the engines' bits.
//
//   hotexpr::Flat<double> flat(program, {1.5});     // on the host
//   auto f = flat.evaluator(copy_on_the_device);    // one pointer, for a lambda to capture
//   ... f(x, y) ...
#pragma once

#include <cstring>
#include <vector>

#include "interpreter.hpp"
#include "program.hpp"

namespace hotexpr {

/// A pointer to the bytes of a `Flat`. It allocates nothing, throws nothing, and calls nothing of
/// the library. A call keeps `Slots` numbers on the stack.
///
/// A point that fails gives NaNs. So does a call that does not fit the program: one with the wrong
/// count of inputs, outputs or arrays, too few slots, or bytes of another precision or version.
template <class T, unsigned Slots = 32> class Evaluator {
public:
  Evaluator() = default;

  /// `bytes` are aligned as a double is, and can be read wherever this is called.
  HX_ANYWHERE explicit Evaluator(const void *bytes)
      : flat_(static_cast<const detail::FlatHead *>(bytes)) {}

  /// The one output at a point: `f(x, y)`.
  template <class... Args> HX_ANYWHERE T operator()(Args... inputs) const {
    const T point[] = {static_cast<T>(inputs)..., 0};
    T value;
    call(point, sizeof...(Args), &value, 1);
    return value;
  }

  /// All the outputs, which may overlap the inputs. `arrays` are in the order of the signature.
  HX_ANYWHERE void call(const T *inputs, unsigned input_count, T *outputs, unsigned output_count,
                        const FlatArray<T> *arrays = nullptr, unsigned array_count = 0) const {
    if (!fits(input_count, output_count, arrays, array_count)) {
      for (unsigned at = 0; at < output_count; at++) outputs[at] = detail::hx_exact_f32_nan();
      return;
    }
    T slots[Slots];
#ifdef HX_CHOOSES_FMA
    if (__builtin_cpu_supports("fma"))
      return detail::interpret_with_fma(flat_, inputs, outputs, arrays, slots);
#endif
    detail::interpret(flat_, inputs, outputs, arrays, slots);
  }

private:
  HX_ANYWHERE bool fits(unsigned input_count, unsigned output_count, const FlatArray<T> *arrays,
                        unsigned array_count) const {
    if (!flat_ || flat_->stamp != detail::FlatStamp<T>::value || flat_->slot_count > Slots ||
        flat_->input_count != input_count || flat_->output_count != output_count ||
        flat_->array_count != array_count)
      return false;
    for (unsigned at = 0; at < 2 * array_count; at++) {
      const int wanted = flat_->lengths()[at], given = arrays[at / 2].lengths[at % 2];
      if (given < 0 || (wanted >= 0 && wanted != given)) return false;
    }
    return true;
  }

  const detail::FlatHead *flat_ = nullptr;
};

/// A program with its parameters, as bytes that hold no pointer, and so can be copied to a device.
template <class T> class Flat {
public:
  /// `params` are all of them, in the order of the signature.
  explicit Flat(const Program &program, Span<const double> params = {}) {
    const auto flatten = [&] {
      detail::check(hx_program_flatten, program.handle(), sizeof(T), params.data(), params.size(),
                    static_cast<void *>(words_.data()), words_.size() * sizeof(double), &size_);
    };
    flatten();
    words_.resize((size_ + sizeof(double) - 1) / sizeof(double));
    flatten();
  }

  const void *data() const noexcept { return words_.data(); }
  /// In bytes.
  std::size_t size() const noexcept { return size_; }

  /// How many numbers an evaluator needs to keep at once.
  unsigned slot_count() const noexcept {
    detail::FlatHead head;
    std::memcpy(&head, data(), sizeof head);
    return head.slot_count;
  }

  /// An evaluator of a copy of the bytes, or else of this object's own. It throws if `Slots` are too few.
  template <unsigned Slots = 32> Evaluator<T, Slots> evaluator(const void *copy = nullptr) const {
    if (slot_count() > Slots) {
      const std::string count = std::to_string(slot_count());
      throw Error(HX_ERROR_LIMIT, "the program needs " + count + " slots: use evaluator<" + count + ">()");
    }
    return Evaluator<T, Slots>(copy ? copy : data());
  }

private:
  std::vector<double> words_;
  std::size_t size_ = 0;
};

} // namespace hotexpr
