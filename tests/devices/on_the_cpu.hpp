// Lets g++ compile a CUDA kernel named `evaluate`, which the file that includes this then includes.
#define __device__
#define __global__
#define __noinline__ __attribute__((noinline))
#define __dmul_rn(a, b) ((a) * (b))
#define __ddiv_rn(a, b) ((a) / (b))
#define __dsqrt_rn __builtin_sqrt
#define __fmul_rn __dmul_rn
#define __fdiv_rn __ddiv_rn
#define __fsqrt_rn __builtin_sqrtf

extern "C" {
double fma(double, double, double), floor(double), ceil(double), trunc(double), rint(double);
float fmaf(float, float, float), floorf(float), ceilf(float), truncf(float), rintf(float);
}

static struct { unsigned x; } blockIdx, blockDim, threadIdx;

inline void atomicMin(unsigned *least, unsigned value) { *least = value < *least ? value : *least; }

#include KERNEL_FILE

template <class Kernel> struct Launcher;

template <class... Arguments> struct Launcher<void(Arguments...)> {
  static constexpr unsigned sizes[] = {sizeof(Arguments)..., 0};
  template <int... Indices> static void call(void **arguments) {
    evaluate(*static_cast<Arguments *>(arguments[Indices])...);
  }
  static void run(void **arguments) { call<__integer_pack(sizeof...(Arguments))...>(arguments); }
};

extern "C" {
const unsigned *sizes = Launcher<decltype(evaluate)>::sizes;

/// A GPU takes its threads in any order. Here, each block takes them backwards.
void run(void **arguments, unsigned blocks, unsigned threads) {
  blockDim.x = threads;
  for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++)
    for (threadIdx.x = threads; threadIdx.x-- > 0;) Launcher<decltype(evaluate)>::run(arguments);
}
}
