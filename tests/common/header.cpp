// The header's evaluator behind a C function for each of Rust's types. It links nothing of the library.
#include <hotexpr/evaluator.hpp>

#define EVALUATE(name, T)                                                                       \
  extern "C" void name(const char *bytes, std::size_t size, const T *inputs, unsigned input_count, \
                       T *outputs, unsigned output_count) {                                     \
    const std::vector<char> copy(bytes, bytes + size);                                          \
    hotexpr::Evaluator<T, 4096>(copy.data()).call(inputs, input_count, outputs, output_count);  \
  }

EVALUATE(f64, double)
EVALUATE(f32, float)
