// The layout of what hx_program_flatten writes.
#pragma once

#if defined(__CUDACC__) || defined(__HIPCC__)
#define HX_ANYWHERE __host__ __device__
#else
#define HX_ANYWHERE
#endif

// A plain x86-64 build gets a second copy of the evaluator, for the CPUs that have FMA.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__FMA__) && !defined(__CUDACC__) && \
    !defined(__HIPCC__)
#define HX_CHOOSES_FMA
#endif

namespace hotexpr {

/// One of the host's arrays, such as `q[]` or `m[][3]`, where an `Evaluator` can read it.
template <class T> struct FlatArray {
  HX_ANYWHERE FlatArray(const T *first, int length, int stride = 1)
      : FlatArray(first, length, 1, stride, 0) {}

  /// Strides count numbers, so `columns, 1` is C's order.
  HX_ANYWHERE FlatArray(const T *first, int rows, int columns, int row_stride, int column_stride)
      : start(first), lengths{rows, columns}, strides{row_stride, column_stride} {}

  HX_ANYWHERE bool is_empty() const { return lengths[0] < 1 || lengths[1] < 1; }

  const T *start;
  int lengths[2], strides[2];
};

namespace detail {

struct FlatStep {
  unsigned char code, areas[3];
  unsigned result, indices[3];
};

struct FlatHead {
  unsigned stamp, input_count, output_count, array_count, slot_count;
  unsigned lengths_start, steps_start, outputs_start;

  template <class T> HX_ANYWHERE const T *part(unsigned start) const {
    return static_cast<const T *>(static_cast<const void *>(reinterpret_cast<const char *>(this) + start));
  }
  /// For each axis of each array, the length that the signature gives it, or -1.
  HX_ANYWHERE const int *lengths() const { return part<int>(lengths_start); }
  HX_ANYWHERE const FlatStep *steps() const { return part<FlatStep>(steps_start); }
  /// The area and the index of each output.
  HX_ANYWHERE const unsigned *outputs() const { return part<unsigned>(outputs_start); }
};

template <class T> struct FlatStamp;

} // namespace detail
} // namespace hotexpr
