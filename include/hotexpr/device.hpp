// Batches on a GPU's own memory.
#pragma once

#include <vector>

#include "program.hpp"

namespace hotexpr {

/// Numbers in a device's memory. It owns none of them.
template <class T> class DeviceArray {
public:
  /// `count` numbers side by side. `memory` is a CUDA pointer, or a `cl_mem`.
  DeviceArray(const void *memory, std::size_t count) : DeviceArray(memory, {count}, {sizeof(T)}) {}

  /// Any number of axes. The strides and the offset of the first number are in bytes.
  DeviceArray(const void *memory, std::vector<std::size_t> shape, std::vector<std::ptrdiff_t> strides,
              std::size_t offset = 0)
      : memory_(const_cast<void *>(memory)), offset_(offset), shape_(std::move(shape)),
        strides_(std::move(strides)) {
    if (shape_.size() != strides_.size())
      throw Error(HX_ERROR_INVALID_ARGUMENT, "invalid argument: each axis needs one stride");
  }

  /// The view for the C API, valid while this object lives.
  hx_device_array array() const noexcept {
    return {memory_, offset_, shape_.size(), shape_.data(), strides_.data()};
  }

private:
  void *memory_;
  std::size_t offset_;
  std::vector<std::size_t> shape_;
  std::vector<std::ptrdiff_t> strides_;
};

/// Evaluates a program that has the option `device`, with no copy. `queue` is a CUDA stream or an
/// OpenCL queue, and `arrays` are the signature's, such as `q[]`. See hx_program_eval_on_device.
template <class T>
void evaluate_on_device(const Program &program, void *queue, const std::vector<DeviceArray<T>> &inputs,
                        const std::vector<DeviceArray<T>> &outputs, Span<const double> params = {},
                        const std::vector<DeviceArray<T>> &arrays = {}) {
  const auto views = [](const std::vector<DeviceArray<T>> &all) {
    std::vector<hx_device_array> list;
    for (const DeviceArray<T> &each : all) list.push_back(each.array());
    return list;
  };
  detail::check(hx_program_eval_on_device, program.handle(), queue, sizeof(T), views(inputs).data(),
                inputs.size(), params.data(), params.size(), views(arrays).data(), arrays.size(),
                views(outputs).data(), outputs.size());
}

} // namespace hotexpr
