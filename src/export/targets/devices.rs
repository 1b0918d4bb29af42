//! CUDA, HIP and OpenCL C.

use super::c::{self, C, IS_NAN, KEYWORDS, LIBRARY, LOOKUP, MATH, SIGNATURE, WORDS, entries};
use crate::codegen::source;
use crate::export::language::*;

const CUDA_ENTRIES: [CallStyle; 2] =
    entries!("", "«__longlong_as_double(0x7ff8000000000000)|__int_as_float(0x7fc00000)»");

/// NVRTC has the math functions, but no header, and so none of its macros.
pub(super) const CUDA: Language = Language {
    title: "CUDA",
    condition: "bool",
    truths: ["false", "true"],
    specials: [
        ["«__longlong_as_double(0x7ff8000000000000)|__int_as_float(0x7fc00000)»", ""],
        ["«__longlong_as_double(0x7ff0000000000000)|__int_as_float(0x7f800000)»", ""],
        ["-«__longlong_as_double(0x7ff0000000000000)|__int_as_float(0x7f800000)»", ""],
    ],
    functions: &[
        MATH,
        IS_NAN,
        LOOKUP,
        CUDA_ENTRIES[0],
        CUDA_ENTRIES[1],
        calls("@«|f»($0)", "exp10 erfcx erfinv j0 j1 y0 y1"),
        calls("@«|f»((int)($0), $1)", "jn yn"),
    ],
    words: Words {
        reserved: &[
            KEYWORDS,
            LIBRARY,
            "threadIdx blockIdx blockDim gridDim warpSize dim3 min max norm norm3d norm4d rnorm \
             rsqrt rcbrt rhypot sinpi cospi erfcx erfcinv normcdf normcdfinv clock time rand EOF \
             stdin stdout stderr BUFSIZ RAND_MAX INT_MAX INT_MIN CHAR_BIT",
        ],
        prefixes: "M_ FP_ HUGE_VAL MATH_ERR SNAN CUDA cuda CLOCK hx_cuda_ HX_CUDA_ hx_hip_ HX_HIP_ \
                   HX_EXACT HX_UNFUSED HX_COLD",
        functions: "assert float1 float2 float3 float4 double1 double2 double3 double4 int1 int2 int3 int4",
        ..WORDS
    },
    tables: Tables { specials: Some(["0.0/0.0", "1.0/0.0", "-1.0/0.0"]), ..c::TABLES },
    signature: Heading {
        frame: "{helpers}{readers}{head} {\n{tables}{body}{tail}}\n",
        procedure: ["__device__ void {name}($0)", ""],
        function: ["__device__ «double|float» {name}($0)", "    return $1;\n"],
        qualifier: "static __device__ ",
        ..SIGNATURE
    },
    exact: Some(&source::CUDA),
    ..C
};

/// The text is CUDA's. hipRTC needs no header either, and hipcc is given one by its caller.
pub(super) const HIP: Language = Language { title: "HIP", exact: Some(&source::HIP), ..CUDA };

const OPENCL_ENTRIES: [CallStyle; 2] = entries!("__global ", "«(double)|»NAN");

/// OpenCL C 1.2.
pub(super) const OPENCL: Language = Language {
    title: "OpenCL",
    functions: &[
        CallStyle { call: "@($*)", ..MATH },
        calls("@($0)", "isnan exp10"),
        LOOKUP,
        OPENCL_ENTRIES[0],
        OPENCL_ENTRIES[1],
    ],
    formulas: &[],
    words: Words {
        reserved: &[
            KEYWORDS,
            LIBRARY,
            "kernel global local constant generic pipe uniform read_only write_only read_write half \
             quad complex imaginary uchar ushort uint ulong ptrdiff_t intptr_t uintptr_t event_t \
             sampler_t vec_step INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN CHAR_BIT",
        ],
        // The vector types.
        variants: &["2", "3", "4", "8", "16"],
        prefixes: "M_ FP_ HUGE_VAL FLT_ DBL_ CL_ CLK_ cl_ hx_cl_ HX_CL_ get_ native_ half_ convert_ \
                   as_ atomic_ image vload vstore",
        functions: "min max clamp mix step smoothstep sign degrees radians dot cross length distance \
                    normalize fast_length fast_distance fast_normalize select bitselect any all mad \
                    fract rsqrt rootn pown powr sinpi cospi tanpi asinpi acospi atanpi atan2pi maxmag \
                    minmag rotate clz popcount hadd rhadd upsample barrier shuffle prefetch isequal \
                    isordered lgamma_r",
        ..WORDS
    },
    loops: Loops { counter: "long", ..c::LOOPS },
    tables: Tables {
        open: "__constant «double|float» $0[$1] = {\n",
        row: "    $0",
        close: "\n};\n\n",
        specials: Some(["0.0f/0.0f", "1.0f/0.0f", "-1.0f/0.0f"]),
        ..c::TABLES
    },
    arrays: Some(Arrays { argument: ["__global const «double|float» *$0"; 2], ..c::ARRAYS }),
    signature: Heading {
        frame: "«#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n\n|»\
                {tables}{helpers}{readers}{head} {\n{body}{tail}}\n",
        ..SIGNATURE
    },
    exact: Some(&source::OPENCL),
    ..C
};
