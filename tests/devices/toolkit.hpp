// What the header's evaluator uses of CUDA's and HIP's own headers, for a Clang that has neither.
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))

#define ON_THE_DEVICE(T, f)                                                      \
  static inline __device__ T fma##f(T a, T b, T c) { return __builtin_fma##f(a, b, c); } \
  static inline __device__ T sqrt##f(T x) { return __builtin_sqrt##f(x); }       \
  static inline __device__ T floor##f(T x) { return __builtin_floor##f(x); }     \
  static inline __device__ T ceil##f(T x) { return __builtin_ceil##f(x); }       \
  static inline __device__ T trunc##f(T x) { return __builtin_trunc##f(x); }     \
  static inline __device__ T rint##f(T x) { return __builtin_rint##f(x); }

ON_THE_DEVICE(double, )
ON_THE_DEVICE(float, f)

#ifdef __CUDA__
extern "C" __device__ void *malloc(__SIZE_TYPE__);
extern "C" __device__ void free(void *);

#define __CUDACC__
#define __dmul_rn __nvvm_mul_rn_d
#define __ddiv_rn __nvvm_div_rn_d
#define __dsqrt_rn __nvvm_sqrt_rn_d
#define __fmul_rn __nvvm_mul_rn_f
#define __fdiv_rn __nvvm_div_rn_f
#define __fsqrt_rn __nvvm_sqrt_rn_f
#endif
