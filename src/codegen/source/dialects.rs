//! What differs between the dialects of C.

/// Its texts may use the marks of [`Unit::text`](super::Unit::text).
pub(crate) struct SourceDialect {
    /// Starts the name of each function of ours, so that two dialects can share a file.
    pub prefix: &'static str,
    /// It may come twice in a file.
    pub preamble: &'static str,
    /// What goes before the function that the user calls, a helper, and a helper that is seldom called.
    pub public: &'static str,
    pub inline: &'static str,
    pub cold: &'static str,
    /// The first line of a function, which keeps a product and a sum from being fused.
    pub unfused: &'static str,
    /// The type of a 64-bit integer.
    pub wide: &'static str,
    /// What goes before a table.
    pub table: &'static str,
    /// These three take `$0` and `$1`. Each rounds once, to nearest.
    pub product: &'static str,
    pub quotient: &'static str,
    pub root: &'static str,
    /// What goes before and after `fma`, `floor`, `ceil`, `trunc` and `rint`.
    pub library: [&'static str; 2],
}

/// GCC fuses by default and ignores the standard pragma. Nothing in a text undoes `-ffast-math`.
macro_rules! compiler_settings {
    () => {
        r#"#ifndef HX_EXACT
#if defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2)
#error "exact arithmetic needs each result rounded to its type: use -mfpmath=sse"
#endif
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "exact arithmetic cannot be compiled with -ffast-math or its parts"
#endif
typedef char hx_exact_arithmetic_needs_double_constants[sizeof 0.1 == 8 ? 1 : -1];
#if defined(__clang__)
#define HX_EXACT
#if defined(__CUDA_ARCH__) || defined(__HIP__) || !(defined(__x86_64__) || defined(__aarch64__))
#define HX_UNFUSED _Pragma("clang fp contract(off)")
#else
#define HX_UNFUSED _Pragma("float_control(precise, on)") _Pragma("clang fp contract(off)")
#endif
#define HX_COLD __attribute__((__noinline__))
#elif defined(__CUDA_ARCH__)
#define HX_EXACT
#define HX_UNFUSED
#define HX_COLD __noinline__
#elif defined(__GNUC__)
#define HX_EXACT __attribute__((optimize("fp-contract=off")))
#define HX_UNFUSED
#define HX_COLD __attribute__((cold))
#else
#ifdef _MSC_VER
#pragma float_control(precise, on)
#pragma fp_contract(off)
#else
#pragma STDC FP_CONTRACT OFF
#endif
#define HX_EXACT
#define HX_UNFUSED
#define HX_COLD
#endif
#endif
"#
    };
}

pub(crate) const C: SourceDialect = SourceDialect {
    prefix: "hx_c_",
    preamble: concat!(
        compiler_settings!(),
        r#"#ifndef HX_LIBM
#if defined(__GNUC__) || defined(__clang__)
#define HX_LIBM(name) __builtin_##name
#else
#define HX_LIBM(name) (name)
#ifdef __cplusplus
extern "C" {
#endif
double (fma)(double, double, double), (sqrt)(double), (floor)(double), (ceil)(double);
double (trunc)(double), (rint)(double);
float (fmaf)(float, float, float), (sqrtf)(float), (floorf)(float), (ceilf)(float);
float (truncf)(float), (rintf)(float);
#ifdef __cplusplus
}
#endif
#endif
#endif
"#
    ),
    public: "HX_EXACT ",
    inline: "static inline HX_EXACT ",
    cold: "static HX_COLD HX_EXACT ",
    unfused: "    HX_UNFUSED\n",
    wide: "long long",
    table: "static const ",
    product: "$0*$1",
    quotient: "$0/$1",
    root: "HX_LIBM(sqrt«|f»)($0)",
    library: ["HX_LIBM(", "«|f»)"],
};

/// No setting of the compiler fuses or approximates these intrinsics.
pub(crate) const CUDA: SourceDialect = SourceDialect {
    prefix: "hx_cuda_",
    preamble: "«|/* Compile this without --ftz=true, which --use_fast_math implies. */\n»",
    public: "__device__ ",
    inline: "static inline __device__ ",
    cold: "static __noinline__ __device__ ",
    unfused: "",
    table: "static __device__ const ",
    product: "__«d|f»mul_rn($0, $1)",
    quotient: "__«d|f»div_rn($0, $1)",
    root: "__«d|f»sqrt_rn($0)",
    library: ["", "«|f»"],
    ..C
};

/// HIP's own intrinsics of those names are plain operators, and its compiler is always Clang.
pub(crate) const HIP: SourceDialect = SourceDialect {
    prefix: "hx_hip_",
    preamble: compiler_settings!(),
    public: "__attribute__((device)) ",
    inline: "static inline __attribute__((device)) ",
    cold: "static HX_COLD __attribute__((device)) ",
    table: "static __attribute__((device)) const ",
    root: "__builtin_sqrt«|f»($0)",
    library: ["__builtin_", "«|f»"],
    ..C
};

pub(crate) const OPENCL: SourceDialect = SourceDialect {
    prefix: "hx_cl_",
    preamble: "«#pragma OPENCL EXTENSION cl_khr_fp64 : enable|\
               /* Build this with -cl-fp32-correctly-rounded-divide-sqrt. */»
#if defined(__FAST_RELAXED_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error \"exact arithmetic cannot be built with -cl-fast-relaxed-math or its parts\"
#endif
#ifdef POCL_DEVICE_ADDRESS_BITS /* PoCL's own rounding is undefined for a NaN that it can see. */
#define HX_CL_«DOUBLE|FLOAT»(name) __builtin_##name«|##f»
#else
#define HX_CL_«DOUBLE|FLOAT»(name) name
#endif\n",
    public: "",
    inline: "static inline ",
    cold: "static ",
    unfused: "    #pragma OPENCL FP_CONTRACT OFF\n",
    wide: "long",
    table: "__constant ",
    root: "sqrt($0)",
    library: ["HX_CL_«DOUBLE|FLOAT»(", ")"],
    ..C
};

/// C++ that a host's compiler, CUDA's and HIP's all take.
#[cfg(test)]
pub(crate) const HEADER: SourceDialect = SourceDialect {
    prefix: "hx_exact_",
    preamble: concat!(
        compiler_settings!(),
        r#"
#ifdef __CUDA_ARCH__
#define HX_ROUNDED(intrinsic, plain, ...) intrinsic(__VA_ARGS__)
#else
#define HX_ROUNDED(intrinsic, plain, ...) (plain)
#endif
"#
    ),
    public: "inline HX_ANYWHERE HX_EXACT ",
    inline: "inline HX_ANYWHERE HX_EXACT ",
    cold: "inline HX_COLD HX_ANYWHERE HX_EXACT ",
    product: "@mul($0, $1)",
    quotient: "@div($0, $1)",
    root: "@sqrt($0)",
    library: ["::", "«|f»"],
    ..C
};
