/* hotexpr: formulas typed at run time, as native and SIMD machine code.
 *
 * Compile a text with hx_compile, make an hx_prepared of the program, and call that on points or
 * arrays. The sections come in that order; the rarer needs follow, and the float twins are last.
 *
 * Conventions
 * - A call that can fail returns a status, and takes `hx_error **error` last: NULL, or where to put
 *   an error for the caller to free. On success that is set to NULL.
 * - On failure, a handle or function out-parameter is set to NULL. A call that is refused leaves
 *   its outputs untouched; a point that fails, as by `require`, has NaN for each of its own.
 * - Every array comes with its count; a wrong count is HX_ERROR_WRONG_ARITY. A needed pointer that
 *   is NULL is HX_ERROR_INVALID_ARGUMENT, but an array of count 0 may be NULL. A call without a
 *   status gives 0 or NULL for a NULL handle.
 * - Text is NUL-terminated UTF-8.
 * - Each handle has a `_free` that accepts NULL, and lives on after the handle that it was made
 *   from is freed. Any number of threads may share a handle that is passed as `const`.
 *
 * Generated from src/capi by `./dev generate`.
 */

#ifndef HOTEXPR_H
#define HOTEXPR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of this header. `hx_version` gives that of the library. */
#define HX_VERSION_MAJOR 0
#define HX_VERSION_MINOR 1
#define HX_VERSION_PATCH 0

/* Define HX_STATIC to link the static library on Windows. */
#if defined(_WIN32) && !defined(HX_STATIC)
#define HX_API __declspec(dllimport)
#else
#define HX_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ----------------------------------------------------------------------------------------------
 * Compiling a formula, and interpreting it at a few points.
 * ---------------------------------------------------------------------------------------------- */

/** A checked formula, with an interpreter for it. */
typedef struct hx_program hx_program;

/** `HX_OK`, or one of the `HX_ERROR_` values under "Statuses and errors". */
typedef int32_t hx_status;

/** Settings for `hx_compile`, which copies them. They also hold for the engines made from the program. */
typedef struct hx_options hx_options;

/** Why a call failed. Its accessors give 0 or "" for NULL. */
typedef struct hx_error hx_error;

/**
 * Compiles a formula. The signature names its inputs, parameters and outputs: "x, y; a -> d".
 * If it is NULL, the free names are the inputs, sorted. `options` may be NULL too.
 */
HX_API
hx_status hx_compile(const char *source,
                     const char *signature,
                     const struct hx_options *options,
                     struct hx_program **program,
                     struct hx_error **error);

/** Another handle to the same program. */
HX_API
hx_status hx_program_clone(const struct hx_program *program,
                           struct hx_program **copy,
                           struct hx_error **error);

/** Gives the value of a formula without variables, such as "2*pi/3". */
HX_API hx_status hx_constant(const char *source, double *value, struct hx_error **error);

/** How many inputs the program has. */
HX_API size_t hx_program_input_count(const struct hx_program *program);

/** The name of an input, valid while the program lives; NULL if there is none at `index`. */
HX_API const char *hx_program_input_name(const struct hx_program *program, size_t index);

/** How many parameters the program has. */
HX_API size_t hx_program_param_count(const struct hx_program *program);

/** The name of a parameter, valid while the program lives; NULL if there is none at `index`. */
HX_API const char *hx_program_param_name(const struct hx_program *program, size_t index);

/** Whether the signature gives a parameter a default. If so, and `value` is not NULL, it is put there. */
HX_API
bool hx_program_param_default(const struct hx_program *program,
                              size_t index,
                              double *value);

/** How many outputs the program has. */
HX_API size_t hx_program_output_count(const struct hx_program *program);

/**
 * The name of an output, valid while the program lives; NULL if there is none at `index`.
 * The name of a bare expression is "".
 */
HX_API const char *hx_program_output_name(const struct hx_program *program, size_t index);

/** Evaluates one point with the interpreter. It allocates only if its scratch memory exceeds 32 KiB. */
HX_API
hx_status hx_eval(const struct hx_program *program,
                  const double *inputs,
                  size_t input_count,
                  const double *params,
                  size_t param_count,
                  double *outputs,
                  size_t output_count,
                  struct hx_error **error);

/** How many numbers of scratch memory `hx_eval_with_scratch` needs. */
HX_API size_t hx_eval_scratch_count(const struct hx_program *program);

/**
 * `hx_eval` in the caller's scratch memory, which may be larger than needed. It never allocates.
 * The part that it needs must not overlap the other arrays.
 */
HX_API
hx_status hx_eval_with_scratch(const struct hx_program *program,
                               const double *inputs,
                               size_t input_count,
                               const double *params,
                               size_t param_count,
                               double *outputs,
                               size_t output_count,
                               double *scratch,
                               size_t scratch_count,
                               struct hx_error **error);

/**
 * Whether a point can fail, by `require`, a host function, a loop or an array that is not bound.
 * Raw kernels then give NaN, and only the calls that return a status say why.
 */
HX_API bool hx_program_can_fail(const struct hx_program *program);

/** Frees a program. What was made from it lives on. */
HX_API void hx_program_free(struct hx_program *program);

/* ----------------------------------------------------------------------------------------------
 * Statuses and errors.
 * ---------------------------------------------------------------------------------------------- */

enum {
  /** The call succeeded. */
  HX_OK = 0,
  /** A name that nobody declared or defined. */
  HX_ERROR_UNDEFINED_VARIABLE = 1,
  /** A value of the wrong shape or type. */
  HX_ERROR_TYPE_MISMATCH = 2,
  /** A division by zero in checked evaluation. */
  HX_ERROR_DIVISION_BY_ZERO = 3,
  /** A call of an unknown function. */
  HX_ERROR_FUNCTION_NOT_FOUND = 4,
  /** The wrong number of arguments, inputs, parameters or outputs. */
  HX_ERROR_WRONG_ARITY = 5,
  /** Native code could not be made, or the host refuses executable memory. */
  HX_ERROR_JIT_COMPILATION = 6,
  /** An operation that this engine or build lacks. */
  HX_ERROR_UNSUPPORTED_OPERATION = 7,
  /** Malformed text, a cycle, a name given twice, or no output. */
  HX_ERROR_SYNTAX = 8,
  /** A value outside the domain of an operation or number type. */
  HX_ERROR_DOMAIN = 9,
  /** Input past a stated limit. */
  HX_ERROR_LIMIT = 10,
  /** A needed pointer is NULL, text is not UTF-8, or the like. */
  HX_ERROR_INVALID_ARGUMENT = 11,
  /** A fault in this library. */
  HX_ERROR_INTERNAL = 12
};

/** The status that the failed call returned. */
HX_API hx_status hx_error_status(const struct hx_error *error);

/** One line that says what is wrong. */
HX_API const char *hx_error_message(const struct hx_error *error);

/** The message, the source line, a caret under the fault, and a hint. It ends without a line break. */
HX_API const char *hx_error_report(const struct hx_error *error);

/** The line of the fault, from 1; 0 if it has no place in the formula. */
HX_API size_t hx_error_line(const struct hx_error *error);

/** The column of the fault in characters, from 1; 0 if it has no place in the formula. */
HX_API size_t hx_error_column(const struct hx_error *error);

/** Where the fault starts, in bytes from the start of the formula. */
HX_API size_t hx_error_offset(const struct hx_error *error);

/** The length of the fault in bytes, for underlining. */
HX_API size_t hx_error_length(const struct hx_error *error);

/** The index, from 0, of the first point of a batch that failed; SIZE_MAX for any other error. */
HX_API size_t hx_error_point(const struct hx_error *error);

/** Frees an error and its texts. */
HX_API void hx_error_free(struct hx_error *error);

/* ----------------------------------------------------------------------------------------------
 * A function with its parameters set: the handle that serves most needs.
 * ---------------------------------------------------------------------------------------------- */

/**
 * A point function with its parameters set, and the work on those alone already done. It runs
 * native code, or the interpreter where the host allows none. Threads may share one, as long as
 * none sets a parameter meanwhile. For many points, see `hx_prepared_eval_arrays` and
 * `hx_prepared_sweep`.
 */
typedef struct hx_prepared hx_prepared;

/** What the kernels of an `hx_prepared` need of its parameters. It is not an array of them. */
typedef struct hx_context hx_context;

/** Evaluates one point of an `hx_prepared`, and checks nothing. The outputs may overlap the inputs. */
typedef void (*hx_context_kernel)(const double *inputs,
                                  const struct hx_context *context,
                                  double *outputs);

/** Compiles a program, and sets its parameters. */
HX_API
hx_status hx_prepared_new(const struct hx_program *program,
                          const double *params,
                          size_t param_count,
                          struct hx_prepared **prepared,
                          struct hx_error **error);

/**
 * Compiles a program whose parameters are set later. Until all without a default are, a call with
 * a status fails, and a kernel takes the missing ones as NaN.
 */
HX_API
hx_status hx_prepared_new_unbound(const struct hx_program *program,
                                  struct hx_prepared **prepared,
                                  struct hx_error **error);

/** Whether every parameter has a value. */
HX_API bool hx_prepared_is_bound(const struct hx_prepared *prepared);

/** A copy that shares the code, and has parameters of its own. */
HX_API
hx_status hx_prepared_clone(const struct hx_prepared *prepared,
                            struct hx_prepared **copy,
                            struct hx_error **error);

/** The parameters as last set, valid while the handle lives. */
HX_API const double *hx_prepared_params(const struct hx_prepared *prepared);

/** Sets all the parameters. `params` may be what `hx_prepared_params` gave. */
HX_API
hx_status hx_prepared_set_params(struct hx_prepared *prepared,
                                 const double *params,
                                 size_t param_count,
                                 struct hx_error **error);

/** Sets one parameter by name. */
HX_API
hx_status hx_prepared_set_param(struct hx_prepared *prepared,
                                const char *name,
                                double value,
                                struct hx_error **error);

/** The raw function, valid while the handle lives. Pass it `hx_prepared_context`. */
HX_API hx_context_kernel hx_prepared_kernel(const struct hx_prepared *prepared);

/**
 * A kernel that takes each input as an argument, then `params`, and returns the one output. Cast
 * it to that type, such as `double (*)(double x, double y, const double *params)`.
 */
typedef void (*hx_direct_kernel)(void);

/**
 * As `hx_jit_direct_kernel`, but the function always takes the context as its last argument:
 * `double (*)(double x, double y, const hx_context *)`. With one input, it also serves as the
 * `double (*)(double, void *)` that GSL and QUADPACK take.
 */
HX_API
hx_status hx_prepared_direct_kernel(const struct hx_prepared *prepared,
                                    size_t input_count,
                                    hx_direct_kernel *kernel,
                                    struct hx_error **error);

/** What the kernels need of the parameters. The address stays the same while the handle lives. */
HX_API const struct hx_context *hx_prepared_context(const struct hx_prepared *prepared);

/** Whether its kernel is native code. That of a very large program calls the interpreter. */
HX_API bool hx_prepared_is_native(const struct hx_prepared *prepared);

/** Calls the kernel, after checking the arguments. */
HX_API
hx_status hx_prepared_call(const struct hx_prepared *prepared,
                           const double *inputs,
                           size_t input_count,
                           double *outputs,
                           size_t output_count,
                           struct hx_error **error);

/**
 * The one output, or NaN where `hx_prepared_call` would fail. The order of the arguments is SciPy's:
 * this is its `double (*)(int, double *, void *)`, with the handle as the user data.
 */
HX_API
double hx_prepared_value(int input_count,
                         const double *inputs,
                         const struct hx_prepared *prepared);

/** Frees the handle, and with its last copy the code. */
HX_API void hx_prepared_free(struct hx_prepared *prepared);

/* ----------------------------------------------------------------------------------------------
 * Native code for one point, with the parameters passed at each call.
 * ---------------------------------------------------------------------------------------------- */

/** Native code for one point a call. */
typedef struct hx_jit hx_jit;

/** Evaluates one point, and checks nothing. The outputs may overlap the inputs. */
typedef void (*hx_kernel)(const double *inputs, const double *params, double *outputs);

/**
 * Compiles a program to native code. Where the host refuses executable memory, it gives
 * HX_ERROR_JIT_COMPILATION; `hx_prepared_new` works there too.
 */
HX_API
hx_status hx_jit_new(const struct hx_program *program,
                     struct hx_jit **jit,
                     struct hx_error **error);

/** The raw function, valid while the handle lives. */
HX_API hx_kernel hx_jit_kernel(const struct hx_jit *jit);

/**
 * The function with its inputs in registers, valid while the handle lives. The program must have
 * one output and `input_count` inputs, at most 8. If it has no parameters, `params` may be left
 * out of the type: `double (*)(double, double, double)`.
 */
HX_API
hx_status hx_jit_direct_kernel(const struct hx_jit *jit,
                               size_t input_count,
                               hx_direct_kernel *kernel,
                               struct hx_error **error);

/** Calls the kernel, after checking the arguments. */
HX_API
hx_status hx_jit_call(const struct hx_jit *jit,
                      const double *inputs,
                      size_t input_count,
                      const double *params,
                      size_t param_count,
                      double *outputs,
                      size_t output_count,
                      struct hx_error **error);

/** Frees the handle and its code. */
HX_API void hx_jit_free(struct hx_jit *jit);

/* ----------------------------------------------------------------------------------------------
 * SIMD code for columns, with the parameters passed at each call.
 * ---------------------------------------------------------------------------------------------- */

/** SIMD code that evaluates a program over columns. */
typedef struct hx_batch hx_batch;

/**
 * Compiles a program for the best instruction set that the CPU and the options allow. Where the
 * host refuses executable memory, the batch runs portably.
 */
HX_API
hx_status hx_batch_new(const struct hx_program *program,
                       struct hx_batch **batch,
                       struct hx_error **error);

/**
 * Evaluates `point_count` points. Each input and output is a column of that many numbers. An
 * output may be one of the inputs. Any other overlap, also with `params`, is an error;
 * `hx_batch_eval_arrays` allows more.
 */
HX_API
hx_status hx_batch_eval(const struct hx_batch *batch,
                        size_t point_count,
                        const double *const *inputs,
                        size_t input_count,
                        const double *params,
                        size_t param_count,
                        double *const *outputs,
                        size_t output_count,
                        struct hx_error **error);

/**
 * `hx_batch_eval` with a stride for each column: the bytes from one of its numbers to the next. A
 * stride may be negative, and an input's may be 0. An output's number may be an input's at the
 * same point. Any other overlap, also with `params`, is an error.
 */
HX_API
hx_status hx_batch_eval_strided(const struct hx_batch *batch,
                                size_t point_count,
                                const double *const *inputs,
                                const ptrdiff_t *input_strides,
                                size_t input_count,
                                const double *params,
                                size_t param_count,
                                double *const *outputs,
                                const ptrdiff_t *output_strides,
                                size_t output_count,
                                struct hx_error **error);

/** "avx512", "avx2", "neon" or "portable"; or on a device, "cuda" or "opencl". */
HX_API const char *hx_batch_engine(const struct hx_batch *batch);

/** Frees the handle and its code. */
HX_API void hx_batch_free(struct hx_batch *batch);

/* ----------------------------------------------------------------------------------------------
 * Arrays of any rank, with broadcasting.
 * ---------------------------------------------------------------------------------------------- */

/** A view of doubles or floats along any number of axes, as NumPy and Fortran have them. */
typedef struct hx_array {
  /** The number whose indices are all 0. It need not be aligned, and an input's is only read. */
  void *data;
  /** How many axes there are; 0 for one number. */
  size_t rank;
  /** The length of each axis. */
  const size_t *shape;
  /** For each axis, the bytes from one number to the next. */
  const ptrdiff_t *strides;
} hx_array;

/**
 * Evaluates over arrays. The outputs have one shape, to which each input is broadcast: the last
 * axes are matched, and one that is missing or of length 1 is repeated. An input may overlap the
 * outputs in any way, and is copied first only if it might be overwritten early. An output that
 * overlaps itself, another output or `params` is an error.
 */
HX_API
hx_status hx_batch_eval_arrays(const struct hx_batch *batch,
                               const struct hx_array *inputs,
                               size_t input_count,
                               const double *params,
                               size_t param_count,
                               const struct hx_array *outputs,
                               size_t output_count,
                               struct hx_error **error);

/**
 * `hx_batch_eval_arrays` with the parameters as set. The first call compiles the batch code, which
 * all copies of the handle share.
 */
HX_API
hx_status hx_prepared_eval_arrays(const struct hx_prepared *prepared,
                                  const struct hx_array *inputs,
                                  size_t input_count,
                                  const struct hx_array *outputs,
                                  size_t output_count,
                                  struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * The host's own arrays, which formulas read where they lie.
 * ---------------------------------------------------------------------------------------------- */

/**
 * How many of the signature's parameters are arrays of the host, such as `q[]` or `q[][3]`. They do
 * not count as parameters in any other call.
 */
HX_API size_t hx_program_array_count(const struct hx_program *program);

/** The name of such an array, valid while the program lives; NULL if there is none at `index`. */
HX_API const char *hx_program_array_name(const struct hx_program *program, size_t index);

/** How many axes that array has: 1 or 2, or 0 if there is none at `index`. */
HX_API size_t hx_program_array_rank(const struct hx_program *program, size_t index);

/** The length that the signature gives one of its axes; 0 if any length will do. */
HX_API size_t hx_program_array_length(const struct hx_program *program, size_t index, size_t axis);

/**
 * Makes the formula read the array `name` at `array->data`, with no copy and no compiling. The
 * numbers must be aligned, and stay there for every call until the next binding; `*array` need not.
 * `number_size` is `sizeof(double)` or `sizeof(float)`, and only calls in that precision can read
 * them. A NULL `array` or a size of 0 unbinds, and so does an error.
 *
 * The program shares the binding with its clones, with whatever is made from it, raw kernels too,
 * and with the program that it was made from. Bind while none of these is in use.
 */
HX_API
hx_status hx_program_bind_array(const struct hx_program *program,
                                const char *name,
                                const struct hx_array *array,
                                size_t number_size,
                                struct hx_error **error);

/**
 * Compiles the same program again, for a thread that needs bindings of its own. They start as those
 * of `program`.
 */
HX_API
hx_status hx_program_with_own_arrays(const struct hx_program *program,
                                     struct hx_program **copy,
                                     struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * Checked evaluation, which says where and why a point failed.
 * ---------------------------------------------------------------------------------------------- */

/**
 * `hx_eval`, but it fails at the first operation that divides by zero, leaves its domain or breaks
 * a requirement, and at an overflow that leaves an output not finite. The error has the place in
 * the source and the operands' values, and the outputs are NaN.
 */
HX_API
hx_status hx_eval_checked(const struct hx_program *program,
                          const double *inputs,
                          size_t input_count,
                          const double *params,
                          size_t param_count,
                          double *outputs,
                          size_t output_count,
                          struct hx_error **error);

/**
 * `hx_eval_checked` over columns, as `hx_batch_eval` takes them and nearly as fast. It stops at the
 * first point that fails, which `hx_error_point` gives; the outputs before that one are written.
 */
HX_API
hx_status hx_eval_checked_batch(const struct hx_program *program,
                                size_t point_count,
                                const double *const *inputs,
                                size_t input_count,
                                const double *params,
                                size_t param_count,
                                double *const *outputs,
                                size_t output_count,
                                struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * Options.
 * ---------------------------------------------------------------------------------------------- */

/** Options with every setting at its default. */
HX_API struct hx_options *hx_options_new(void);

/** A copy, with settings of its own. */
HX_API
hx_status hx_options_clone(const struct hx_options *options,
                           struct hx_options **copy,
                           struct hx_error **error);

/**
 * Sets the language that formulas are written in: "hotexpr" (the default), "muparser", "fparser"
 * or "glsl". Signatures and modules are always in hotexpr's own.
 */
HX_API
hx_status hx_options_set_dialect(struct hx_options *options,
                                 const char *name,
                                 struct hx_error **error);

/** Allows rewrites that change values, and math functions within 4 ULP. Off by default. */
HX_API void hx_options_set_fast_math(struct hx_options *options, bool enabled);

/**
 * Caps the instruction set at "avx512" (the default), "avx2", "neon" or "portable", as the
 * environment variable HOTEXPR_ISA does. One of another architecture sets no limit. With "none",
 * no memory is made executable: the interpreters serve, and `hx_jit_new` fails.
 */
HX_API
hx_status hx_options_set_max_isa(struct hx_options *options,
                                 const char *name,
                                 struct hx_error **error);

/**
 * Sets where batches run: "cpu" (the default), "cuda" or "opencl". On a device, a call on ordinary
 * arrays copies them there and back, and `hx_program_eval_on_device` takes arrays that lie there.
 */
HX_API
hx_status hx_options_set_device(struct hx_options *options,
                                const char *name,
                                struct hx_error **error);

/** Sets the longest formula accepted, in bytes. 64 MiB by default. */
HX_API void hx_options_set_max_text_bytes(struct hx_options *options, size_t limit);

/** Sets the most operations that a program may have. 5 million by default. */
HX_API void hx_options_set_max_operations(struct hx_options *options, size_t limit);

/**
 * Sets the most turns that the loops of one point may take. 100 million by default. Past it, the
 * point fails with HX_ERROR_LIMIT, and a call on many points stops: its outputs are then not to be used.
 */
HX_API
void hx_options_set_max_iterations(struct hx_options *options,
                                   uint64_t limit);

/**
 * Sets the most threads that a call on many points may use, where its work pays for them. 1 by
 * default. They end with the call, and the results do not depend on their number.
 */
HX_API void hx_options_set_threads(struct hx_options *options, size_t threads);

/** Frees options. */
HX_API void hx_options_free(struct hx_options *options);

/* ----------------------------------------------------------------------------------------------
 * Constants, modules and tables for formulas.
 * ---------------------------------------------------------------------------------------------- */

/**
 * Gives `name` a value in every program, in place of any that it had. A program's own declaration
 * or definition hides it.
 */
HX_API
hx_status hx_options_set_constant(struct hx_options *options,
                                  const char *name,
                                  double value,
                                  struct hx_error **error);

/**
 * Parses and checks a text of definitions, which every program may then use. The text may use
 * what the options hold already. An error's place is in that text.
 */
HX_API
hx_status hx_options_add_module(struct hx_options *options,
                                const char *name,
                                const char *source,
                                struct hx_error **error);

/**
 * Makes `name` a function of one to three arguments that interpolates `values`, in place of any
 * table of that name. `shape` has each argument's count of knots, and `knots` has their increasing
 * knots, one argument after another. In `values` the last argument changes fastest, as in
 * `values[i][j]`. All are copied.
 *
 * `interpolation` is "previous", "nearest", "linear" (or NULL), "cubic" for one or two arguments,
 * or "monotone" for one. `outside` says what lies beyond the knots: "nan" (or NULL), "clamp",
 * "extrapolate" or "periodic".
 */
HX_API
hx_status hx_options_set_table(struct hx_options *options,
                               const char *name,
                               const size_t *shape,
                               size_t argument_count,
                               const double *knots,
                               size_t knot_count,
                               const double *values,
                               size_t value_count,
                               const char *interpolation,
                               const char *outside,
                               struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * For editors: the names that a text needs, its tokens, and the functions that there are.
 * ---------------------------------------------------------------------------------------------- */

/** The names that a text uses and does not define, for a host to bind before it compiles. */
typedef struct hx_outline hx_outline;

/** A piece of a text, and its place as an error would give it. */
typedef struct hx_text_span {
  /**
   * "number", "variable", "constant", "function", "keyword", "operator", "punctuation", "string",
   * "comment" or "invalid". The string lives as long as the library.
   */
  const char *kind;
  /** The line, from 1. */
  size_t line;
  /** The column in characters, from 1. */
  size_t column;
  /** Where it starts, in bytes from the start of the text. */
  size_t offset;
  /** The length in bytes. */
  size_t length;
} hx_text_span;

/** A place where a text uses a name that it does not define. */
typedef struct hx_name_use {
  /** As it is written there. */
  const char *name;
  /** Its kind is "variable", "constant" or "function". */
  struct hx_text_span span;
  /**
   * For a variable that the text treats as an array, the least length of each axis that all its
   * uses allow, or 0 where they do not tell.
   */
  const size_t *shape;
  /** How many axes that has; 0 for any other name. */
  size_t rank;
} hx_name_use;

/** The tokens of a text. */
typedef struct hx_token_list hx_token_list;

/** The functions that a formula may call. */
typedef struct hx_catalog hx_catalog;

/** One way to call a function. */
typedef struct hx_catalog_entry {
  /** An alias has an entry of its own. */
  const char *name;
  /** What stands in the brackets, such as "y, x". "..." stands for any more. */
  const char *arguments;
  /** One line that says what it computes. */
  const char *help;
} hx_catalog_entry;

/** Reads a text. It fails for bad syntax, but not for an unknown name. `options` may be NULL. */
HX_API
hx_status hx_outline_new(const char *source,
                         const struct hx_options *options,
                         struct hx_outline **outline,
                         struct hx_error **error);

/**
 * A free name, in the order of the inputs without a signature; NULL past the last. Constants are
 * left out. Each name is valid while the outline lives.
 */
HX_API const char *hx_outline_variable(const struct hx_outline *outline, size_t index);

/**
 * A built-in constant that the text uses, such as "e"; NULL past the last. A host that has a value
 * of that name must declare it.
 */
HX_API const char *hx_outline_constant(const struct hx_outline *outline, size_t index);

/** A function that the text calls and does not define, in lower case; NULL past the last. */
HX_API const char *hx_outline_function(const struct hx_outline *outline, size_t index);

/** One of those functions that is neither built in nor in the options; NULL past the last. */
HX_API const char *hx_outline_unknown_function(const struct hx_outline *outline, size_t index);

/**
 * Each place where one of those names stands, or a constant of the options, in the order of the
 * text, and their count. They are valid while the outline lives.
 */
HX_API const struct hx_name_use *hx_outline_uses(const struct hx_outline *outline, size_t *count);

/** Frees an outline. */
HX_API void hx_outline_free(struct hx_outline *outline);

/**
 * Splits any text into tokens, also an unfinished one. It fails only for text that is not UTF-8 or
 * is too long. `options` may be NULL.
 */
HX_API
hx_status hx_token_list_new(const char *source,
                            const struct hx_options *options,
                            struct hx_token_list **list,
                            struct hx_error **error);

/**
 * The tokens in order, and their count. Only blanks lie between two. They are valid while the list
 * lives.
 */
HX_API
const struct hx_text_span *hx_token_list_spans(const struct hx_token_list *list,
                                               size_t *count);

/** Frees the tokens. */
HX_API void hx_token_list_free(struct hx_token_list *list);

/** Lists the built-in functions, and those of the options, which may be NULL. */
HX_API
hx_status hx_catalog_new(const struct hx_options *options,
                         struct hx_catalog **catalog,
                         struct hx_error **error);

/** The entries in alphabetical order, and their count. They are valid while the catalog lives. */
HX_API
const struct hx_catalog_entry *hx_catalog_entries(const struct hx_catalog *catalog,
                                                  size_t *count);

/** Frees a catalog. */
HX_API void hx_catalog_free(struct hx_catalog *catalog);

/* ----------------------------------------------------------------------------------------------
 * The host's own functions.
 * ---------------------------------------------------------------------------------------------- */

/**
 * Computes `results` from `arguments`, in double whatever the engine's precision. It returns 0, or
 * anything else to fail the point as a broken `require` does. It must not throw or `longjmp`.
 */
typedef int32_t (*hx_callback)(const double *arguments,
                               size_t argument_count,
                               double *results,
                               size_t result_count,
                               void *data);

/** `hx_callback` for many points, with a column for each argument and result. */
typedef int32_t (*hx_array_callback)(size_t point_count,
                                     const double *const *arguments,
                                     size_t argument_count,
                                     double *const *results,
                                     size_t result_count,
                                     void *data);

/** The numbers from `lo` to `hi`, both included. Two NaNs stand for a value that is always NaN. */
typedef struct hx_interval {
  /** The lower bound. */
  double lo;
  /** The upper bound. */
  double hi;
} hx_interval;

/** `hx_callback` on intervals. The results must hold every value that the function takes. */
typedef int32_t (*hx_interval_callback)(const struct hx_interval *arguments,
                                        size_t argument_count,
                                        struct hx_interval *results,
                                        size_t result_count,
                                        void *data);

/** Frees a host function's data. */
typedef void (*hx_destructor)(void *data);

/** A function that formulas may call. Start from all zeros, and set what you need. */
typedef struct hx_host_function {
  /** Formulas may write it in any case. It hides a built-in of the same name. */
  const char *name;
  /** Other names, with commas between them; or NULL. */
  const char *aliases;
  /** The fewest arguments that it takes. */
  size_t arity;
  /** The most, if that is more; SIZE_MAX for any number. */
  size_t max_arity;
  /** How many numbers it gives, if more than one. They are an array. */
  size_t result_count;
  /**
   * Whether equal arguments give equal results, with no other effect. If not, it runs once for
   * each call written and each point that reaches that call.
   */
  bool is_pure;
  /** Threads that share an engine call it at the same time. */
  hx_callback callback;
  /** If not NULL, batches call this instead, once for each tile of points. */
  hx_array_callback array_callback;
  /** If not NULL, it gives `d result[i] / d argument[j]`, row by row. It must be pure. */
  hx_callback derivative;
  /** The last argument of each callback. */
  void *data;
  /** If not NULL, it gets `data` once no handle needs the function, or at once if adding fails. */
  hx_destructor destructor;
  /** If not NULL, `hx_eval_interval` calls this. */
  hx_interval_callback interval_callback;
  /** If not NULL, complex programs call this on arrays of `double complex`, with their counts. */
  hx_callback complex_callback;
} hx_host_function;

/** Registers a function for the programs compiled with these options. Everything is copied. */
HX_API
hx_status hx_options_add_function(struct hx_options *options,
                                  const struct hx_host_function *function,
                                  struct hx_error **error);

/**
 * A number for the thread whose call this one works on. In a callback on a helper thread, it is the
 * same as on the thread that made the call, so the callback can leave details of a failure for it.
 * A new thread may get the number of one that has ended.
 */
HX_API size_t hx_calling_thread(void);

/** How many host functions the options have. */
HX_API size_t hx_options_function_count(const struct hx_options *options);

/**
 * Finds the index of the function with this name or alias, in any case, or gives
 * HX_ERROR_FUNCTION_NOT_FOUND.
 */
HX_API
hx_status hx_options_find_function(const struct hx_options *options,
                                   const char *name,
                                   size_t *index,
                                   struct hx_error **error);

/**
 * Describes the function at `index`, in the order of adding. The texts live as long as the options,
 * and the destructor is left NULL.
 */
HX_API
hx_status hx_options_function(const struct hx_options *options,
                              size_t index,
                              struct hx_host_function *function,
                              struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * Derivatives, dense and sparse.
 * ---------------------------------------------------------------------------------------------- */

/** The places of a sparse matrix's entries, counted from 0. */
typedef struct hx_pattern hx_pattern;

/** How a sparse matrix lists its entries: HX_CSR or HX_CSC. */
typedef int32_t hx_layout;

enum {
  /** Compressed sparse rows: row by row. */
  HX_CSR = 0,
  /** Compressed sparse columns: column by column. */
  HX_CSC = 1
};

/**
 * A program whose outputs are `d output[i] / d name[j]`, row by row. `names` lists inputs and
 * parameters, as in "x, y"; an array's name means all its elements, and NULL all the inputs.
 */
HX_API
hx_status hx_program_jacobian(const struct hx_program *program,
                              const char *names,
                              struct hx_program **jacobian,
                              struct hx_error **error);

/** The outputs and then their Jacobian, sharing their work. */
HX_API
hx_status hx_program_value_and_gradient(const struct hx_program *program,
                                        const char *names,
                                        struct hx_program **result,
                                        struct hx_error **error);

/** The second derivatives: for each output a symmetric matrix, row by row. */
HX_API
hx_status hx_program_hessian(const struct hx_program *program,
                             const char *names,
                             struct hx_program **hessian,
                             struct hx_error **error);

/** The Jacobian times a vector. That follows the inputs, as one more input for each name. */
HX_API
hx_status hx_program_jvp(const struct hx_program *program,
                         const char *names,
                         struct hx_program **product,
                         struct hx_error **error);

/** A vector times the Jacobian. That follows the inputs, as one more input for each output. */
HX_API
hx_status hx_program_vjp(const struct hx_program *program,
                         const char *names,
                         struct hx_program **product,
                         struct hx_error **error);

/**
 * The pattern of the Jacobian, and a program that gives just those entries, in that order. If the
 * pattern has no entry, the program has one output, 0.
 */
HX_API
hx_status hx_program_sparse_jacobian(const struct hx_program *program,
                                     const char *names,
                                     hx_layout layout,
                                     struct hx_program **values,
                                     struct hx_pattern **pattern,
                                     struct hx_error **error);

/** The same for the Hessian, both triangles. Those of several outputs stand one above the other. */
HX_API
hx_status hx_program_sparse_hessian(const struct hx_program *program,
                                    const char *names,
                                    hx_layout layout,
                                    struct hx_program **values,
                                    struct hx_pattern **pattern,
                                    struct hx_error **error);

/** For each output, which of `names` it reads. Unlike a Jacobian's pattern, this counts conditions. */
HX_API
hx_status hx_program_dependencies(const struct hx_program *program,
                                  const char *names,
                                  hx_layout layout,
                                  struct hx_pattern **pattern,
                                  struct hx_error **error);

/** The height of the matrix. */
HX_API size_t hx_pattern_row_count(const struct hx_pattern *pattern);

/** The width of the matrix. */
HX_API size_t hx_pattern_column_count(const struct hx_pattern *pattern);

/** How many entries there are. */
HX_API size_t hx_pattern_entry_count(const struct hx_pattern *pattern);

/**
 * The first entry of each row (column, for HX_CSC), and then the count of entries. The array is
 * valid while the pattern lives.
 */
HX_API const size_t *hx_pattern_starts(const struct hx_pattern *pattern);

/** The column (row, for HX_CSC) of each entry. The array is valid while the pattern lives. */
HX_API const size_t *hx_pattern_indices(const struct hx_pattern *pattern);

/** Frees the handle. */
HX_API void hx_pattern_free(struct hx_pattern *pattern);

/* ----------------------------------------------------------------------------------------------
 * New programs from old, and scattering outputs.
 * ---------------------------------------------------------------------------------------------- */

/** Evaluates a program into chosen places of an array, and leaves the rest of it alone. */
typedef struct hx_scatter hx_scatter;

/**
 * Replaces the inputs or parameters in `names` by the outputs of `formulas`, all at once:
 * "x, y" and "r*cos(t); r*sin(t)". `signature` gives the new inputs and parameters. If it is NULL,
 * the replaced names that the formulas do not use give way to the new names that they do.
 */
HX_API
hx_status hx_program_substitute(const struct hx_program *program,
                                const char *names,
                                const char *formulas,
                                const char *signature,
                                struct hx_program **result,
                                struct hx_error **error);

/** Fixes the parameters or inputs in `names` at `values`, so that work on them is folded. */
HX_API
hx_status hx_program_bind(const struct hx_program *program,
                          const char *names,
                          const double *values,
                          size_t value_count,
                          struct hx_program **result,
                          struct hx_error **error);

/** Keeps the outputs in `names`, in that order, and only the work that they need. */
HX_API
hx_status hx_program_select(const struct hx_program *program,
                            const char *names,
                            struct hx_program **result,
                            struct hx_error **error);

/** `hx_program_select` by position. An output may be repeated. */
HX_API
hx_status hx_program_select_indices(const struct hx_program *program,
                                    const size_t *indices,
                                    size_t index_count,
                                    struct hx_program **result,
                                    struct hx_error **error);

/**
 * A program with `length` outputs, of which number `indices[i]` is output `i`, and the rest are 0.
 * To leave the rest of an array alone, see `hx_scatter_new`.
 */
HX_API
hx_status hx_program_scatter(const struct hx_program *program,
                             const size_t *indices,
                             size_t index_count,
                             size_t length,
                             struct hx_program **result,
                             struct hx_error **error);

/**
 * One program with the outputs of all, in order, that does their common work once. Inputs and
 * parameters are matched by name, and come in the order of their first mention.
 */
HX_API
hx_status hx_program_merge(const struct hx_program *const *programs,
                           size_t program_count,
                           struct hx_program **result,
                           struct hx_error **error);

/**
 * Output `i` will go to `indices[i]` of an array of `length` numbers. With `skip_zeros`, an output
 * that is zero whatever the inputs is not written. `hx_program_scatter` gives a program instead,
 * for any engine, which writes the whole array.
 */
HX_API
hx_status hx_scatter_new(const struct hx_program *program,
                         const size_t *indices,
                         size_t index_count,
                         size_t length,
                         bool skip_zeros,
                         struct hx_scatter **scatter,
                         struct hx_error **error);

/** Evaluates one point, with native code where there is any. */
HX_API
hx_status hx_scatter_call(const struct hx_scatter *scatter,
                          const double *inputs,
                          size_t input_count,
                          const double *params,
                          size_t param_count,
                          double *array,
                          size_t length,
                          struct hx_error **error);

/** Another handle to the same code. */
HX_API
hx_status hx_scatter_clone(const struct hx_scatter *scatter,
                           struct hx_scatter **copy,
                           struct hx_error **error);

/** Frees the handle. */
HX_API void hx_scatter_free(struct hx_scatter *scatter);

/* ----------------------------------------------------------------------------------------------
 * Programs from several texts, or from none.
 * ---------------------------------------------------------------------------------------------- */

/** Makes programs without text. Threads that share one take turns. */
typedef struct hx_builder hx_builder;

/** A value in a builder, valid while that lives; it needs no freeing. It is 0 on failure. */
typedef uint64_t hx_expr;

/**
 * Compiles several texts into one program that shares their work, with an output for each. Each
 * keeps its definitions to itself. An error says which text it is in, counting from 1, and has its
 * place in that text.
 */
HX_API
hx_status hx_compile_each(const char *const *sources,
                          size_t source_count,
                          const char *signature,
                          const struct hx_options *options,
                          struct hx_program **program,
                          struct hx_error **error);

/**
 * The signature is that of `hx_compile`; its names for outputs label them in order. If it is NULL,
 * each name that is used becomes an input, and they are sorted. `options` may be NULL too.
 */
HX_API
hx_status hx_builder_new(const char *signature,
                         const struct hx_options *options,
                         struct hx_builder **builder,
                         struct hx_error **error);

/** A constant. */
HX_API
hx_status hx_builder_number(const struct hx_builder *builder,
                            double value,
                            hx_expr *expr,
                            struct hx_error **error);

/** An input or parameter, such as `"x"` or `"u[2]"`. */
HX_API
hx_status hx_builder_variable(const struct hx_builder *builder,
                              const char *name,
                              hx_expr *expr,
                              struct hx_error **error);

/** The one output of a text over the builder's variables. */
HX_API
hx_status hx_builder_parse(const struct hx_builder *builder,
                           const char *source,
                           hx_expr *expr,
                           struct hx_error **error);

/**
 * Calls a function by its name, such as "sin", "if" or "diff", or applies an operator by its sign,
 * such as "^" or "<=". "+", "*", "and" and "or" take any number of operands, from the left.
 */
HX_API
hx_status hx_builder_apply(const struct hx_builder *builder,
                           const char *name,
                           const hx_expr *operands,
                           size_t operand_count,
                           hx_expr *expr,
                           struct hx_error **error);

/** The program with these outputs. The builder can go on to make others. */
HX_API
hx_status hx_builder_program(const struct hx_builder *builder,
                             const hx_expr *outputs,
                             size_t output_count,
                             struct hx_program **program,
                             struct hx_error **error);

/** Another handle to the same builder, and no copy: what is added through one is in both. */
HX_API
hx_status hx_builder_clone(const struct hx_builder *builder,
                           struct hx_builder **copy,
                           struct hx_error **error);

/** Frees the handle. */
HX_API void hx_builder_free(struct hx_builder *builder);

/* ----------------------------------------------------------------------------------------------
 * States, which compute only what a change of value calls for.
 * ---------------------------------------------------------------------------------------------- */

/**
 * Values for a program's inputs and parameters, and what has been computed from them. That stays
 * until a value that it depends on changes. One thread at a time may use it.
 */
typedef struct hx_state hx_state;

/** A state in which only the parameters with a default have a value. */
HX_API
hx_status hx_state_new(const struct hx_program *program,
                       struct hx_state **state,
                       struct hx_error **error);

/** A copy with values of its own, for another thread. It shares the code. */
HX_API
hx_status hx_state_clone(const struct hx_state *state,
                         struct hx_state **copy,
                         struct hx_error **error);

/** Sets an input or a parameter. */
HX_API
hx_status hx_state_set(struct hx_state *state,
                       const char *name,
                       double value,
                       struct hx_error **error);

/** Finds the position of a name, for `hx_state_set_at`. */
HX_API
hx_status hx_state_find(const struct hx_state *state,
                        const char *name,
                        size_t *index,
                        struct hx_error **error);

/** `hx_state_set` by position among the inputs and then the parameters. */
HX_API
hx_status hx_state_set_at(struct hx_state *state,
                          size_t index,
                          double value,
                          struct hx_error **error);

/** The value of an output. It computes only what that needs and does not have. */
HX_API
hx_status hx_state_get(struct hx_state *state,
                       const char *name,
                       double *value,
                       struct hx_error **error);

/** `hx_state_get` by position. */
HX_API
hx_status hx_state_get_at(struct hx_state *state,
                          size_t index,
                          double *value,
                          struct hx_error **error);

/** Frees a state. */
HX_API void hx_state_free(struct hx_state *state);

/* ----------------------------------------------------------------------------------------------
 * Spaces: grids, samples and other sets of points.
 * ---------------------------------------------------------------------------------------------- */

/** Points in an order, each a pure function of its index. It stores no more than its axes. */
typedef struct hx_space hx_space;

/** A way to spread points over a box. */
typedef int32_t hx_sequence;

enum {
  /** Independent random points. */
  HX_UNIFORM = 0,
  /** Radical inverses, in a prime base for each axis. */
  HX_HALTON = 1,
  /** Sobol's points, in Gray-code order. */
  HX_SOBOL = 2,
  /** Random points, one in each of `count` equal slices of every axis. */
  HX_LATIN_HYPERCUBE = 3
};

/** An order for the points of a space. */
typedef int32_t hx_order;

enum {
  /** As they are. */
  HX_FORWARD = 0,
  /** The last first. */
  HX_REVERSE = 1,
  /** A product's points by the sum of their indices in its factors, and forward among equals. */
  HX_DIAGONAL = 2,
  /** At random. */
  HX_SHUFFLED = 3
};

/** An axis of `count` numbers, of which number `i` is `start + i*step`. */
HX_API
hx_status hx_space_range(double start,
                         double step,
                         size_t count,
                         struct hx_space **space,
                         struct hx_error **error);

/** An axis of these numbers, which it copies. */
HX_API
hx_status hx_space_values(const double *values,
                          size_t count,
                          struct hx_space **space,
                          struct hx_error **error);

/**
 * `count` points of a sequence, in the box between two corners of up to 1000 coordinates. A seed
 * other than 0 shifts Halton's and Sobol's points at random.
 */
HX_API
hx_status hx_space_samples(hx_sequence sequence,
                           const double *lower,
                           size_t lower_count,
                           const double *upper,
                           size_t upper_count,
                           size_t count,
                           uint64_t seed,
                           struct hx_space **space,
                           struct hx_error **error);

/** Every combination of a point from each space: a grid. The last changes fastest. */
HX_API
hx_status hx_space_product(const struct hx_space *const *spaces,
                           size_t count,
                           struct hx_space **space,
                           struct hx_error **error);

/** The points of equally large spaces, side by side. */
HX_API
hx_status hx_space_zip(const struct hx_space *const *spaces,
                       size_t count,
                       struct hx_space **space,
                       struct hx_error **error);

/** The points of spaces of one dimension, one space after another. Equal points all stay. */
HX_API
hx_status hx_space_union(const struct hx_space *const *spaces,
                         size_t count,
                         struct hx_space **space,
                         struct hx_error **error);

/** The points where the one output of `condition` is not 0. It tests them all now. */
HX_API
hx_status hx_space_filter(const struct hx_space *space,
                          const struct hx_program *condition,
                          const double *params,
                          size_t param_count,
                          struct hx_space **filtered,
                          struct hx_error **error);

/** The same points in another order. Only a shuffle uses the seed. */
HX_API
hx_status hx_space_ordered(const struct hx_space *space,
                           hx_order order,
                           uint64_t seed,
                           struct hx_space **ordered,
                           struct hx_error **error);

/**
 * Part `index`, from 0, of `count` runs of points whose sizes differ by at most 1.
 * `hx_program_part` splits the outputs instead.
 */
HX_API
hx_status hx_space_part(const struct hx_space *space,
                        size_t index,
                        size_t count,
                        struct hx_space **part,
                        struct hx_error **error);

/** The number of points. */
HX_API size_t hx_space_size(const struct hx_space *space);

/** The number of coordinates in a point. */
HX_API size_t hx_space_dimension(const struct hx_space *space);

/** The number of factors of a product; 1 for any other space. */
HX_API size_t hx_space_rank(const struct hx_space *space);

/** The size of a factor; 0 if there is none at `axis`. */
HX_API size_t hx_space_length(const struct hx_space *space, size_t axis);

/** Writes `point_count` points from index `first` on, one after another, as `number_count` numbers. */
HX_API
hx_status hx_space_points(const struct hx_space *space,
                          size_t first,
                          size_t point_count,
                          double *numbers,
                          size_t number_count,
                          struct hx_error **error);

/** Another handle to the same points. */
HX_API
hx_status hx_space_clone(const struct hx_space *space,
                         struct hx_space **copy,
                         struct hx_error **error);

/** Frees a space. */
HX_API void hx_space_free(struct hx_space *space);

/* ----------------------------------------------------------------------------------------------
 * Sweeps over spaces, reductions and streams.
 * ---------------------------------------------------------------------------------------------- */

/** What the values of one output come to. A NaN among them is the sum, minimum and maximum. */
typedef struct hx_summary {
  /** Added as if in twice the precision of a double, then rounded. */
  double sum;
  /** Infinity if there are no points. */
  double min;
  /** Minus infinity if there are no points. */
  double max;
  /** The first point with the minimum, from 0; SIZE_MAX if there are none. */
  size_t min_index;
  /** The same for the maximum. */
  size_t max_index;
  /** How many values are not 0. */
  size_t count;
} hx_summary;

/** Writes up to `capacity` rows of inputs, one after another, and returns how many: 0 at the end. */
typedef size_t (*hx_source)(double *rows, size_t capacity, void *data);

/** Takes rows of outputs, and returns how many: fewer than `count` to stop. */
typedef size_t (*hx_sink)(const double *rows, size_t count, void *data);

/**
 * Evaluates every point of a space. The outputs are columns of its size, or arrays with an axis for
 * each of its factors. Work that depends on only some factors is not repeated for the others.
 */
HX_API
hx_status hx_prepared_sweep(const struct hx_prepared *prepared,
                            const struct hx_space *space,
                            const struct hx_array *outputs,
                            size_t output_count,
                            struct hx_error **error);

/**
 * Summarises each output over a space, without storing it. The result has the same bits on any
 * instruction set and number of threads.
 */
HX_API
hx_status hx_prepared_reduce(const struct hx_prepared *prepared,
                             const struct hx_space *space,
                             struct hx_summary *summaries,
                             size_t output_count,
                             struct hx_error **error);

/**
 * `hx_prepared_reduce` over arrays, which are broadcast against each other. Indices count with the
 * last axis fastest.
 */
HX_API
hx_status hx_prepared_reduce_arrays(const struct hx_prepared *prepared,
                                    const struct hx_array *inputs,
                                    size_t input_count,
                                    struct hx_summary *summaries,
                                    size_t output_count,
                                    struct hx_error **error);

/**
 * Evaluates rows in constant memory until either callback stops. Both run on this thread, and get
 * `data`. If a row fails, the sink gets those before it. `rows_done`, unless it is NULL, gets the
 * number that the sink took, also on failure.
 */
HX_API
hx_status hx_prepared_stream(const struct hx_prepared *prepared,
                             hx_source source,
                             hx_sink sink,
                             void *data,
                             size_t *rows_done,
                             struct hx_error **error);

/**
 * Part `index`, from 0, of `count` programs that each give a run of the outputs for about equal
 * work, for the host's own threads. `first_output`, unless it is NULL, gets where its run starts.
 * `hx_space_part` splits the points instead.
 */
HX_API
hx_status hx_program_part(const struct hx_program *program,
                          size_t index,
                          size_t count,
                          size_t *first_output,
                          struct hx_program **part,
                          struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * Intervals.
 * ---------------------------------------------------------------------------------------------- */

/**
 * Gives intervals that hold every number that the outputs take while the inputs stay in theirs, in
 * real arithmetic and as the engines compute. An output that is certainly NaN in the whole box has
 * NaN bounds; `hx_eval_intervals` takes many boxes, and also tells of an output that may be NaN in
 * a part of one.
 */
HX_API
hx_status hx_eval_interval(const struct hx_program *program,
                           const struct hx_interval *inputs,
                           size_t input_count,
                           const double *params,
                           size_t param_count,
                           struct hx_interval *outputs,
                           size_t output_count,
                           struct hx_error **error);

/**
 * `hx_eval_interval` for `box_count` boxes, with SIMD. The inputs and outputs lie one box after
 * another, and the counts are those of one box. `maybe_nan` is NULL, or gets for each of the outputs
 * whether it may be NaN somewhere in its box, as it is where a `require` is broken.
 */
HX_API
hx_status hx_eval_intervals(const struct hx_program *program,
                            size_t box_count,
                            const struct hx_interval *inputs,
                            size_t input_count,
                            const double *params,
                            size_t param_count,
                            struct hx_interval *outputs,
                            size_t output_count,
                            bool *maybe_nan,
                            struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * Shapes: pruning, and signs over a grid.
 * ---------------------------------------------------------------------------------------------- */

/**
 * The program without the sides of `min`, `max` and branches that intervals rule out, for these
 * parameters and while the inputs stay between two corners. It takes the same arguments.
 */
HX_API
hx_status hx_program_prune(const struct hx_program *program,
                           const double *lower,
                           size_t lower_count,
                           const double *upper,
                           size_t upper_count,
                           const double *params,
                           size_t param_count,
                           struct hx_program **pruned,
                           struct hx_error **error);

/**
 * The sign of the one output at each point of a grid: -1, 1, or 0 for zero and NaN. It skips the
 * regions that intervals show to be wholly inside or outside.
 */
HX_API
hx_status hx_program_signs(const struct hx_program *program,
                           const struct hx_space *grid,
                           const double *params,
                           size_t param_count,
                           int8_t *signs,
                           size_t point_count,
                           struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * Complex numbers.
 * ---------------------------------------------------------------------------------------------- */

/**
 * `hx_compile` for a formula over complex numbers, which knows i, re, im, conj and arg.
 *
 * The program has two numbers for each input, parameter and output: z_re, then z_im. So `hx_eval`,
 * `hx_jit` and `hx_prepared` take arrays of `double complex` as arrays of twice as many doubles.
 */
HX_API
hx_status hx_compile_complex(const char *source,
                             const char *signature,
                             const struct hx_options *options,
                             struct hx_program **program,
                             struct hx_error **error);

/**
 * Whether the inputs, parameters and outputs all come in pairs such as z_re, z_im, as those of
 * `hx_compile_complex` do.
 */
HX_API bool hx_program_is_complex(const struct hx_program *program);

/**
 * `hx_batch_eval` for a complex program; any other is HX_ERROR_TYPE_MISMATCH. The columns and
 * `params` are arrays of `double complex`, and every count is of complex numbers.
 */
HX_API
hx_status hx_batch_eval_complex(const struct hx_batch *batch,
                                size_t point_count,
                                const double *const *inputs,
                                size_t input_count,
                                const double *params,
                                size_t param_count,
                                double *const *outputs,
                                size_t output_count,
                                struct hx_error **error);

/** `hx_batch_eval_complex` with the parameters that are set. The first call compiles the batch. */
HX_API
hx_status hx_prepared_eval_complex(const struct hx_prepared *prepared,
                                   size_t point_count,
                                   const double *const *inputs,
                                   size_t input_count,
                                   double *const *outputs,
                                   size_t output_count,
                                   struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * Double-double, dual and hyper-dual numbers.
 * ---------------------------------------------------------------------------------------------- */

/** The number `hi + lo`, of about 31 digits. */
typedef struct hx_double_double {
  /** In a result, the nearest double. */
  double hi;
  /** What `hi` leaves over. */
  double lo;
} hx_double_double;

/** A value with its derivative along a direction. */
typedef struct hx_dual {
  /** The value. */
  double value;
  /** The derivative. */
  double d1;
} hx_dual;

/** A value with its derivatives along two directions. */
typedef struct hx_hyper_dual {
  /** The value. */
  double value;
  /** Along the first direction. */
  double d1;
  /** Along the second direction. */
  double d2;
  /** The second derivative, along both. */
  double d12;
} hx_hyper_dual;

/** Evaluates one point to about 31 digits. Literals, pi and e keep that many. */
HX_API
hx_status hx_eval_double_double(const struct hx_program *program,
                                const struct hx_double_double *inputs,
                                size_t input_count,
                                const struct hx_double_double *params,
                                size_t param_count,
                                struct hx_double_double *outputs,
                                size_t output_count,
                                struct hx_error **error);

/** Evaluates one point with its derivative along a direction. Parameters are constant. */
HX_API
hx_status hx_eval_dual(const struct hx_program *program,
                       const struct hx_dual *inputs,
                       size_t input_count,
                       const double *params,
                       size_t param_count,
                       struct hx_dual *outputs,
                       size_t output_count,
                       struct hx_error **error);

/** Evaluates one point with its first and second derivatives along two directions. */
HX_API
hx_status hx_eval_hyper_dual(const struct hx_program *program,
                             const struct hx_hyper_dual *inputs,
                             size_t input_count,
                             const double *params,
                             size_t param_count,
                             struct hx_hyper_dual *outputs,
                             size_t output_count,
                             struct hx_error **error);

/**
 * The program that `hx_eval_dual` runs, for any engine. It has two numbers for each input and
 * output, in the order of `hx_dual`.
 */
HX_API
hx_status hx_program_dual(const struct hx_program *program,
                          struct hx_program **result,
                          struct hx_error **error);

/** The same with four numbers for each, in the order of `hx_hyper_dual`. */
HX_API
hx_status hx_program_hyper_dual(const struct hx_program *program,
                                struct hx_program **result,
                                struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * Exporting to other languages.
 * ---------------------------------------------------------------------------------------------- */

/** Settings for `hx_program_export_with`. Only the targets that are code read them. */
typedef struct hx_export_options hx_export_options;

/** Export options with every setting at its default. */
HX_API struct hx_export_options *hx_export_options_new(void);

/**
 * Sets one option; a NULL value leaves it as it is.
 * - "precision": "double" or "float". By default, GLSL is in float and the others in double.
 * - "form": "kernel" (the default), "ode" or "scalar".
 * - "math": "native" (the default) calls the target's own functions. "exact" prints ours, and gives
 *   the engines' bits; "c", "cuda", "hip" and "opencl" have it.
 * - "arguments": names for the inputs, parameters, outputs and time, as in "y, k, dydt, t".
 * - "time": the input or parameter that the form "ode" takes as time. By default "t", if any.
 */
HX_API
hx_status hx_export_options_set(struct hx_export_options *options,
                                const char *option,
                                const char *value,
                                struct hx_error **error);

/** Frees export options. */
HX_API void hx_export_options_free(struct hx_export_options *options);

/**
 * Gives the program as text, for `hx_string_free`. The target is "formula", "c", "cuda", "hip",
 * "opencl", "glsl", "fortran", "julia", "matlab", "stan", "latex", "dot" or "mermaid". Code defines a
 * function called `name` ("f" if NULL); in C, it has the arguments of `hx_kernel`. A formula compiles
 * again with the same signature.
 */
HX_API
hx_status hx_program_export(const struct hx_program *program,
                            const char *target,
                            const char *name,
                            char **text,
                            struct hx_error **error);

/** `hx_program_export` under `options`, which may be NULL. */
HX_API
hx_status hx_program_export_with(const struct hx_program *program,
                                 const char *target,
                                 const char *name,
                                 const struct hx_export_options *options,
                                 char **text,
                                 struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * Devices: batches on a GPU's own memory, and programs inside the host's own kernels.
 * ---------------------------------------------------------------------------------------------- */

/** A view of doubles or floats in a device's memory, along any number of axes. */
typedef struct hx_device_array {
  /** A CUDA pointer, or an OpenCL `cl_mem`. */
  void *memory;
  /** The bytes from there to the number whose indices are all 0. It must be aligned. */
  size_t offset;
  /** How many axes there are; 0 for one number. */
  size_t rank;
  /** The length of each axis. */
  const size_t *shape;
  /** For each axis, the bytes from one number to the next. */
  const ptrdiff_t *strides;
} hx_device_array;

/**
 * Evaluates a program that has the option `device` over arrays that lie there, with no copy. They
 * are broadcast as in `hx_batch_eval_arrays`. An output may be one of the inputs, and any other
 * overlap with it is an error. `arrays` are the signature's, such as `q[]`, in its order, and
 * `params` lie in the host's memory. `number_size` is `sizeof(double)` or `sizeof(float)`.
 *
 * `queue` is a `cudaStream_t` or a `cl_command_queue`. The call queues the work and returns. It
 * waits if a point can fail, or if `queue` is NULL, which stands for CUDA's default stream. The
 * first call in each context compiles. Free the program before you destroy a CUDA context.
 */
HX_API
hx_status hx_program_eval_on_device(const struct hx_program *program,
                                    void *queue,
                                    size_t number_size,
                                    const struct hx_device_array *inputs,
                                    size_t input_count,
                                    const double *params,
                                    size_t param_count,
                                    const struct hx_device_array *arrays,
                                    size_t array_count,
                                    const struct hx_device_array *outputs,
                                    size_t output_count,
                                    struct hx_error **error);

/**
 * Gives the program with these parameters as bytes that hold no pointer, for the evaluator of
 * <hotexpr/evaluator.hpp>. It sets `*size` to their count, and writes them if `capacity` is enough.
 * `number_size` is `sizeof(double)` or `sizeof(float)`. The bytes suit only this version's header,
 * so store the formula, and not them.
 */
HX_API
hx_status hx_program_flatten(const struct hx_program *program,
                             size_t number_size,
                             const double *params,
                             size_t param_count,
                             void *bytes,
                             size_t capacity,
                             size_t *size,
                             struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * Inspecting a program's tape and machine code.
 * ---------------------------------------------------------------------------------------------- */

/**
 * What a program computes in double, after folding constants and sharing equal work. Whatever
 * its accessors point to is valid while it lives.
 */
typedef struct hx_tape hx_tape;

/** One step of a tape. Its value goes by its position there. */
typedef struct hx_instruction {
  /** Such as "input", "constant", "add" or "sin". */
  const char *op;
  /** The name of an input, a parameter or a host's function; otherwise "". */
  const char *name;
  /** The positions of earlier instructions. */
  const size_t *operands;
  /** How many operands there are. */
  size_t operand_count;
  /** Which input, parameter, table, argument or result it is about; otherwise 0. */
  size_t index;
  /** The value of a "constant"; otherwise 0. */
  double value;
} hx_instruction;

/** How often an operation occurs on a tape. */
typedef struct hx_operation_count {
  /** As in `hx_instruction`. */
  const char *op;
  /** Those in branches all count. */
  size_t count;
} hx_operation_count;

/** The instructions that evaluate a program. */
HX_API
hx_status hx_tape_new(const struct hx_program *program,
                      struct hx_tape **tape,
                      struct hx_error **error);

/** The instructions, in the order of running, and their count. */
HX_API const struct hx_instruction *hx_tape_instructions(const struct hx_tape *tape, size_t *count);

/** The position of the instruction that gives each output, and the count of outputs. */
HX_API const size_t *hx_tape_outputs(const struct hx_tape *tape, size_t *count);

/** Each operation that occurs, in alphabetical order, and how many different ones there are. */
HX_API
const struct hx_operation_count *hx_tape_operation_counts(const struct hx_tape *tape,
                                                          size_t *count);

/** The numbers that a "lookup" with this index reads, and their count; NULL if there is no such table. */
HX_API
const double *hx_tape_table(const struct hx_tape *tape,
                            size_t index,
                            size_t *count);

/** The tape as text, an instruction a line, for `hx_string_free`. */
HX_API hx_status hx_tape_text(const struct hx_tape *tape, char **text, struct hx_error **error);

/** Frees the handle. */
HX_API void hx_tape_free(struct hx_tape *tape);

/** The machine code, for `hx_string_free`: as assembly on x86-64 and AArch64, elsewhere in hexadecimal. */
HX_API
hx_status hx_jit_disassemble(const struct hx_jit *jit,
                             char **text,
                             struct hx_error **error);

/** The same for a batch. The portable engine has no code: HX_ERROR_UNSUPPORTED_OPERATION. */
HX_API
hx_status hx_batch_disassemble(const struct hx_batch *batch,
                               char **text,
                               struct hx_error **error);

/* ----------------------------------------------------------------------------------------------
 * Strings that the caller owns.
 * ---------------------------------------------------------------------------------------------- */

/**
 * Frees a string that a call made for the caller, such as `hx_program_export`. Its length must
 * be as it was.
 */
HX_API void hx_string_free(char *text);

/* ----------------------------------------------------------------------------------------------
 * A lock, for the bindings of languages that have none.
 * ---------------------------------------------------------------------------------------------- */

/**
 * Takes the lock in `word`, which starts as 0. It is a full memory fence, and waits by yielding, so
 * hold it briefly. It is for bindings whose language has no lock, as Fortran has none.
 */
HX_API void hx_spin_lock(int32_t *word);

/** Gives back the lock that `hx_spin_lock` took. */
HX_API void hx_spin_unlock(int32_t *word);

/* ----------------------------------------------------------------------------------------------
 * The library's version.
 * ---------------------------------------------------------------------------------------------- */

/** The library's version, such as "0.1.0". */
HX_API const char *hx_version(void);

/* ----------------------------------------------------------------------------------------------
 * Float twins. Each is a call or type above, with `_f32` after the name of its handle
 * (hx_batch_f32_eval), after `hx_eval` in the interpreter's calls (hx_eval_f32_with_scratch), and
 * otherwise at the end. Work on parameters alone is done in double; a `_mixed` twin takes them as
 * doubles, so that none is rounded before that.
 * ---------------------------------------------------------------------------------------------- */

/** `hx_eval` in float. */
HX_API
hx_status hx_eval_f32(const struct hx_program *program,
                      const float *inputs,
                      size_t input_count,
                      const float *params,
                      size_t param_count,
                      float *outputs,
                      size_t output_count,
                      struct hx_error **error);

/** `hx_eval_scratch_count` in float. */
HX_API size_t hx_eval_f32_scratch_count(const struct hx_program *program);

/** `hx_eval_with_scratch` in float. */
HX_API
hx_status hx_eval_f32_with_scratch(const struct hx_program *program,
                                   const float *inputs,
                                   size_t input_count,
                                   const float *params,
                                   size_t param_count,
                                   float *outputs,
                                   size_t output_count,
                                   float *scratch,
                                   size_t scratch_count,
                                   struct hx_error **error);

/** `hx_prepared` in float. */
typedef struct hx_prepared_f32 hx_prepared_f32;

/** `hx_context` in float. */
typedef struct hx_context_f32 hx_context_f32;

/** `hx_context_kernel` in float. */
typedef void (*hx_context_kernel_f32)(const float *inputs,
                                      const struct hx_context_f32 *context,
                                      float *outputs);

/** `hx_prepared_new` in float. */
HX_API
hx_status hx_prepared_f32_new(const struct hx_program *program,
                              const float *params,
                              size_t param_count,
                              struct hx_prepared_f32 **prepared,
                              struct hx_error **error);

/** `hx_prepared_new_unbound` in float. */
HX_API
hx_status hx_prepared_f32_new_unbound(const struct hx_program *program,
                                      struct hx_prepared_f32 **prepared,
                                      struct hx_error **error);

/** `hx_prepared_is_bound` in float. */
HX_API bool hx_prepared_f32_is_bound(const struct hx_prepared_f32 *prepared);

/** `hx_prepared_clone` in float. */
HX_API
hx_status hx_prepared_f32_clone(const struct hx_prepared_f32 *prepared,
                                struct hx_prepared_f32 **copy,
                                struct hx_error **error);

/** `hx_prepared_params` in float. */
HX_API const float *hx_prepared_f32_params(const struct hx_prepared_f32 *prepared);

/** `hx_prepared_set_params` in float. */
HX_API
hx_status hx_prepared_f32_set_params(struct hx_prepared_f32 *prepared,
                                     const float *params,
                                     size_t param_count,
                                     struct hx_error **error);

/** `hx_prepared_set_params` in float, with the parameters in double. */
HX_API
hx_status hx_prepared_f32_set_params_mixed(struct hx_prepared_f32 *prepared,
                                           const double *params,
                                           size_t param_count,
                                           struct hx_error **error);

/** `hx_prepared_set_param` in float. */
HX_API
hx_status hx_prepared_f32_set_param(struct hx_prepared_f32 *prepared,
                                    const char *name,
                                    float value,
                                    struct hx_error **error);

/** `hx_prepared_kernel` in float. */
HX_API hx_context_kernel_f32 hx_prepared_f32_kernel(const struct hx_prepared_f32 *prepared);

/** `hx_prepared_direct_kernel` in float. */
HX_API
hx_status hx_prepared_f32_direct_kernel(const struct hx_prepared_f32 *prepared,
                                        size_t input_count,
                                        hx_direct_kernel *kernel,
                                        struct hx_error **error);

/** `hx_prepared_context` in float. */
HX_API const struct hx_context_f32 *hx_prepared_f32_context(const struct hx_prepared_f32 *prepared);

/** `hx_prepared_is_native` in float. */
HX_API bool hx_prepared_f32_is_native(const struct hx_prepared_f32 *prepared);

/** `hx_prepared_call` in float. */
HX_API
hx_status hx_prepared_f32_call(const struct hx_prepared_f32 *prepared,
                               const float *inputs,
                               size_t input_count,
                               float *outputs,
                               size_t output_count,
                               struct hx_error **error);

/** `hx_prepared_free` in float. */
HX_API void hx_prepared_f32_free(struct hx_prepared_f32 *prepared);

/** `hx_jit` in float. */
typedef struct hx_jit_f32 hx_jit_f32;

/** `hx_kernel` in float. */
typedef void (*hx_kernel_f32)(const float *inputs, const float *params, float *outputs);

/** `hx_jit_new` in float. */
HX_API
hx_status hx_jit_f32_new(const struct hx_program *program,
                         struct hx_jit_f32 **jit,
                         struct hx_error **error);

/** `hx_jit_kernel` in float. */
HX_API hx_kernel_f32 hx_jit_f32_kernel(const struct hx_jit_f32 *jit);

/** `hx_jit_direct_kernel` in float. */
HX_API
hx_status hx_jit_f32_direct_kernel(const struct hx_jit_f32 *jit,
                                   size_t input_count,
                                   hx_direct_kernel *kernel,
                                   struct hx_error **error);

/** `hx_jit_call` in float. */
HX_API
hx_status hx_jit_f32_call(const struct hx_jit_f32 *jit,
                          const float *inputs,
                          size_t input_count,
                          const float *params,
                          size_t param_count,
                          float *outputs,
                          size_t output_count,
                          struct hx_error **error);

/** `hx_jit_free` in float. */
HX_API void hx_jit_f32_free(struct hx_jit_f32 *jit);

/** `hx_batch` in float. */
typedef struct hx_batch_f32 hx_batch_f32;

/** `hx_batch_new` in float. */
HX_API
hx_status hx_batch_f32_new(const struct hx_program *program,
                           struct hx_batch_f32 **batch,
                           struct hx_error **error);

/** `hx_batch_eval` in float. */
HX_API
hx_status hx_batch_f32_eval(const struct hx_batch_f32 *batch,
                            size_t point_count,
                            const float *const *inputs,
                            size_t input_count,
                            const float *params,
                            size_t param_count,
                            float *const *outputs,
                            size_t output_count,
                            struct hx_error **error);

/** `hx_batch_eval_strided` in float. */
HX_API
hx_status hx_batch_f32_eval_strided(const struct hx_batch_f32 *batch,
                                    size_t point_count,
                                    const float *const *inputs,
                                    const ptrdiff_t *input_strides,
                                    size_t input_count,
                                    const float *params,
                                    size_t param_count,
                                    float *const *outputs,
                                    const ptrdiff_t *output_strides,
                                    size_t output_count,
                                    struct hx_error **error);

/** `hx_batch_engine` in float. */
HX_API const char *hx_batch_f32_engine(const struct hx_batch_f32 *batch);

/** `hx_batch_free` in float. */
HX_API void hx_batch_f32_free(struct hx_batch_f32 *batch);

/** `hx_batch_eval_arrays` in float. */
HX_API
hx_status hx_batch_f32_eval_arrays(const struct hx_batch_f32 *batch,
                                   const struct hx_array *inputs,
                                   size_t input_count,
                                   const float *params,
                                   size_t param_count,
                                   const struct hx_array *outputs,
                                   size_t output_count,
                                   struct hx_error **error);

/** `hx_batch_eval_arrays` in float, with the parameters in double. */
HX_API
hx_status hx_batch_f32_eval_arrays_mixed(const struct hx_batch_f32 *batch,
                                         const struct hx_array *inputs,
                                         size_t input_count,
                                         const double *params,
                                         size_t param_count,
                                         const struct hx_array *outputs,
                                         size_t output_count,
                                         struct hx_error **error);

/** `hx_prepared_eval_arrays` in float. */
HX_API
hx_status hx_prepared_f32_eval_arrays(const struct hx_prepared_f32 *prepared,
                                      const struct hx_array *inputs,
                                      size_t input_count,
                                      const struct hx_array *outputs,
                                      size_t output_count,
                                      struct hx_error **error);

/** `hx_eval_checked` in float. */
HX_API
hx_status hx_eval_checked_f32(const struct hx_program *program,
                              const float *inputs,
                              size_t input_count,
                              const float *params,
                              size_t param_count,
                              float *outputs,
                              size_t output_count,
                              struct hx_error **error);

/** `hx_eval_checked_batch` in float. */
HX_API
hx_status hx_eval_checked_batch_f32(const struct hx_program *program,
                                    size_t point_count,
                                    const float *const *inputs,
                                    size_t input_count,
                                    const float *params,
                                    size_t param_count,
                                    float *const *outputs,
                                    size_t output_count,
                                    struct hx_error **error);

/** `hx_eval_checked_batch` in float, with the parameters in double. */
HX_API
hx_status hx_eval_checked_batch_f32_mixed(const struct hx_program *program,
                                          size_t point_count,
                                          const float *const *inputs,
                                          size_t input_count,
                                          const double *params,
                                          size_t param_count,
                                          float *const *outputs,
                                          size_t output_count,
                                          struct hx_error **error);

/** `hx_scatter` in float. */
typedef struct hx_scatter_f32 hx_scatter_f32;

/** `hx_scatter_new` in float. */
HX_API
hx_status hx_scatter_f32_new(const struct hx_program *program,
                             const size_t *indices,
                             size_t index_count,
                             size_t length,
                             bool skip_zeros,
                             struct hx_scatter_f32 **scatter,
                             struct hx_error **error);

/** `hx_scatter_call` in float. */
HX_API
hx_status hx_scatter_f32_call(const struct hx_scatter_f32 *scatter,
                              const float *inputs,
                              size_t input_count,
                              const float *params,
                              size_t param_count,
                              float *array,
                              size_t length,
                              struct hx_error **error);

/** `hx_scatter_clone` in float. */
HX_API
hx_status hx_scatter_f32_clone(const struct hx_scatter_f32 *scatter,
                               struct hx_scatter_f32 **copy,
                               struct hx_error **error);

/** `hx_scatter_free` in float. */
HX_API void hx_scatter_f32_free(struct hx_scatter_f32 *scatter);

/** `hx_source` in float. */
typedef size_t (*hx_source_f32)(float *rows, size_t capacity, void *data);

/** `hx_sink` in float. */
typedef size_t (*hx_sink_f32)(const float *rows, size_t count, void *data);

/** `hx_prepared_sweep` in float. */
HX_API
hx_status hx_prepared_f32_sweep(const struct hx_prepared_f32 *prepared,
                                const struct hx_space *space,
                                const struct hx_array *outputs,
                                size_t output_count,
                                struct hx_error **error);

/** `hx_prepared_reduce` in float. */
HX_API
hx_status hx_prepared_f32_reduce(const struct hx_prepared_f32 *prepared,
                                 const struct hx_space *space,
                                 struct hx_summary *summaries,
                                 size_t output_count,
                                 struct hx_error **error);

/** `hx_prepared_reduce_arrays` in float. */
HX_API
hx_status hx_prepared_f32_reduce_arrays(const struct hx_prepared_f32 *prepared,
                                        const struct hx_array *inputs,
                                        size_t input_count,
                                        struct hx_summary *summaries,
                                        size_t output_count,
                                        struct hx_error **error);

/** `hx_prepared_stream` in float. */
HX_API
hx_status hx_prepared_f32_stream(const struct hx_prepared_f32 *prepared,
                                 hx_source_f32 source,
                                 hx_sink_f32 sink,
                                 void *data,
                                 size_t *rows_done,
                                 struct hx_error **error);

/** `hx_interval` in float. */
typedef struct hx_interval_f32 {
  /** The lower bound. */
  float lo;
  /** The upper bound. */
  float hi;
} hx_interval_f32;

/** `hx_eval_interval` in float. */
HX_API
hx_status hx_eval_interval_f32(const struct hx_program *program,
                               const struct hx_interval_f32 *inputs,
                               size_t input_count,
                               const float *params,
                               size_t param_count,
                               struct hx_interval_f32 *outputs,
                               size_t output_count,
                               struct hx_error **error);

/** `hx_eval_intervals` in float. */
HX_API
hx_status hx_eval_intervals_f32(const struct hx_program *program,
                                size_t box_count,
                                const struct hx_interval_f32 *inputs,
                                size_t input_count,
                                const float *params,
                                size_t param_count,
                                struct hx_interval_f32 *outputs,
                                size_t output_count,
                                bool *maybe_nan,
                                struct hx_error **error);

/** `hx_eval_intervals` in float, with the parameters in double. */
HX_API
hx_status hx_eval_intervals_f32_mixed(const struct hx_program *program,
                                      size_t box_count,
                                      const struct hx_interval_f32 *inputs,
                                      size_t input_count,
                                      const double *params,
                                      size_t param_count,
                                      struct hx_interval_f32 *outputs,
                                      size_t output_count,
                                      bool *maybe_nan,
                                      struct hx_error **error);

/** `hx_program_signs` in float. */
HX_API
hx_status hx_program_signs_f32(const struct hx_program *program,
                               const struct hx_space *grid,
                               const float *params,
                               size_t param_count,
                               int8_t *signs,
                               size_t point_count,
                               struct hx_error **error);

/** `hx_program_signs` in float, with the parameters in double. */
HX_API
hx_status hx_program_signs_f32_mixed(const struct hx_program *program,
                                     const struct hx_space *grid,
                                     const double *params,
                                     size_t param_count,
                                     int8_t *signs,
                                     size_t point_count,
                                     struct hx_error **error);

/** `hx_batch_eval_complex` in float. */
HX_API
hx_status hx_batch_f32_eval_complex(const struct hx_batch_f32 *batch,
                                    size_t point_count,
                                    const float *const *inputs,
                                    size_t input_count,
                                    const float *params,
                                    size_t param_count,
                                    float *const *outputs,
                                    size_t output_count,
                                    struct hx_error **error);

/** `hx_prepared_eval_complex` in float. */
HX_API
hx_status hx_prepared_f32_eval_complex(const struct hx_prepared_f32 *prepared,
                                       size_t point_count,
                                       const float *const *inputs,
                                       size_t input_count,
                                       float *const *outputs,
                                       size_t output_count,
                                       struct hx_error **error);

/** `hx_jit_disassemble` in float. */
HX_API
hx_status hx_jit_f32_disassemble(const struct hx_jit_f32 *jit,
                                 char **text,
                                 struct hx_error **error);

/** `hx_batch_disassemble` in float. */
HX_API
hx_status hx_batch_f32_disassemble(const struct hx_batch_f32 *batch,
                                   char **text,
                                   struct hx_error **error);

#ifdef __cplusplus
} /* extern "C" */

/* As in C, each constant is an int, for `auto`, `?:` and templates. */
#define HX_OK (+HX_OK)
#define HX_ERROR_UNDEFINED_VARIABLE (+HX_ERROR_UNDEFINED_VARIABLE)
#define HX_ERROR_TYPE_MISMATCH (+HX_ERROR_TYPE_MISMATCH)
#define HX_ERROR_DIVISION_BY_ZERO (+HX_ERROR_DIVISION_BY_ZERO)
#define HX_ERROR_FUNCTION_NOT_FOUND (+HX_ERROR_FUNCTION_NOT_FOUND)
#define HX_ERROR_WRONG_ARITY (+HX_ERROR_WRONG_ARITY)
#define HX_ERROR_JIT_COMPILATION (+HX_ERROR_JIT_COMPILATION)
#define HX_ERROR_UNSUPPORTED_OPERATION (+HX_ERROR_UNSUPPORTED_OPERATION)
#define HX_ERROR_SYNTAX (+HX_ERROR_SYNTAX)
#define HX_ERROR_DOMAIN (+HX_ERROR_DOMAIN)
#define HX_ERROR_LIMIT (+HX_ERROR_LIMIT)
#define HX_ERROR_INVALID_ARGUMENT (+HX_ERROR_INVALID_ARGUMENT)
#define HX_ERROR_INTERNAL (+HX_ERROR_INTERNAL)
#define HX_CSR (+HX_CSR)
#define HX_CSC (+HX_CSC)
#define HX_UNIFORM (+HX_UNIFORM)
#define HX_HALTON (+HX_HALTON)
#define HX_SOBOL (+HX_SOBOL)
#define HX_LATIN_HYPERCUBE (+HX_LATIN_HYPERCUBE)
#define HX_FORWARD (+HX_FORWARD)
#define HX_REVERSE (+HX_REVERSE)
#define HX_DIAGONAL (+HX_DIAGONAL)
#define HX_SHUFFLED (+HX_SHUFFLED)
#endif

#endif /* HOTEXPR_H */
