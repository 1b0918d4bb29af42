! Generated from hotexpr.h by `./dev generate`: do not edit.
!> The constants and structs of the C API.
module hotexpr_types
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: HX_OK, HX_ERROR_UNDEFINED_VARIABLE, HX_ERROR_TYPE_MISMATCH, HX_ERROR_DIVISION_BY_ZERO, &
      HX_ERROR_FUNCTION_NOT_FOUND, HX_ERROR_WRONG_ARITY, HX_ERROR_JIT_COMPILATION, &
      HX_ERROR_UNSUPPORTED_OPERATION, HX_ERROR_SYNTAX, HX_ERROR_DOMAIN, HX_ERROR_LIMIT, &
      HX_ERROR_INVALID_ARGUMENT, HX_ERROR_INTERNAL, HX_CSR, HX_CSC, HX_UNIFORM, HX_HALTON, &
      HX_SOBOL, HX_LATIN_HYPERCUBE, HX_FORWARD, HX_REVERSE, HX_DIAGONAL, HX_SHUFFLED, hx_array, &
      hx_text_span, hx_name_use, hx_catalog_entry, hx_interval, hx_host_function, hx_summary, &
      hx_double_double, hx_dual, hx_hyper_dual, hx_device_array, hx_instruction, &
      hx_operation_count, hx_interval_f32

  integer(c_int32_t), parameter :: HX_OK = 0
  integer(c_int32_t), parameter :: HX_ERROR_UNDEFINED_VARIABLE = 1
  integer(c_int32_t), parameter :: HX_ERROR_TYPE_MISMATCH = 2
  integer(c_int32_t), parameter :: HX_ERROR_DIVISION_BY_ZERO = 3
  integer(c_int32_t), parameter :: HX_ERROR_FUNCTION_NOT_FOUND = 4
  integer(c_int32_t), parameter :: HX_ERROR_WRONG_ARITY = 5
  integer(c_int32_t), parameter :: HX_ERROR_JIT_COMPILATION = 6
  integer(c_int32_t), parameter :: HX_ERROR_UNSUPPORTED_OPERATION = 7
  integer(c_int32_t), parameter :: HX_ERROR_SYNTAX = 8
  integer(c_int32_t), parameter :: HX_ERROR_DOMAIN = 9
  integer(c_int32_t), parameter :: HX_ERROR_LIMIT = 10
  integer(c_int32_t), parameter :: HX_ERROR_INVALID_ARGUMENT = 11
  integer(c_int32_t), parameter :: HX_ERROR_INTERNAL = 12
  integer(c_int32_t), parameter :: HX_CSR = 0
  integer(c_int32_t), parameter :: HX_CSC = 1
  integer(c_int32_t), parameter :: HX_UNIFORM = 0
  integer(c_int32_t), parameter :: HX_HALTON = 1
  integer(c_int32_t), parameter :: HX_SOBOL = 2
  integer(c_int32_t), parameter :: HX_LATIN_HYPERCUBE = 3
  integer(c_int32_t), parameter :: HX_FORWARD = 0
  integer(c_int32_t), parameter :: HX_REVERSE = 1
  integer(c_int32_t), parameter :: HX_DIAGONAL = 2
  integer(c_int32_t), parameter :: HX_SHUFFLED = 3

  type, bind(c) :: hx_array
    type(c_ptr) :: data
    integer(c_size_t) :: rank
    type(c_ptr) :: shape
    type(c_ptr) :: strides
  end type

  type, bind(c) :: hx_text_span
    type(c_ptr) :: kind
    integer(c_size_t) :: line
    integer(c_size_t) :: column
    integer(c_size_t) :: offset
    integer(c_size_t) :: length
  end type

  type, bind(c) :: hx_name_use
    type(c_ptr) :: name
    type(hx_text_span) :: span
    type(c_ptr) :: shape
    integer(c_size_t) :: rank
  end type

  type, bind(c) :: hx_catalog_entry
    type(c_ptr) :: name
    type(c_ptr) :: arguments
    type(c_ptr) :: help
  end type

  type, bind(c) :: hx_interval
    real(c_double) :: lo
    real(c_double) :: hi
  end type

  type, bind(c) :: hx_host_function
    type(c_ptr) :: name
    type(c_ptr) :: aliases
    integer(c_size_t) :: arity
    integer(c_size_t) :: max_arity
    integer(c_size_t) :: result_count
    logical(c_bool) :: is_pure
    type(c_funptr) :: callback
    type(c_funptr) :: array_callback
    type(c_funptr) :: derivative
    type(c_ptr) :: data
    type(c_funptr) :: destructor
    type(c_funptr) :: interval_callback
    type(c_funptr) :: complex_callback
  end type

  type, bind(c) :: hx_summary
    real(c_double) :: sum
    real(c_double) :: min
    real(c_double) :: max
    integer(c_size_t) :: min_index
    integer(c_size_t) :: max_index
    integer(c_size_t) :: count
  end type

  type, bind(c) :: hx_double_double
    real(c_double) :: hi
    real(c_double) :: lo
  end type

  type, bind(c) :: hx_dual
    real(c_double) :: value
    real(c_double) :: d1
  end type

  type, bind(c) :: hx_hyper_dual
    real(c_double) :: value
    real(c_double) :: d1
    real(c_double) :: d2
    real(c_double) :: d12
  end type

  type, bind(c) :: hx_device_array
    type(c_ptr) :: memory
    integer(c_size_t) :: offset
    integer(c_size_t) :: rank
    type(c_ptr) :: shape
    type(c_ptr) :: strides
  end type

  type, bind(c) :: hx_instruction
    type(c_ptr) :: op
    type(c_ptr) :: name
    type(c_ptr) :: operands
    integer(c_size_t) :: operand_count
    integer(c_size_t) :: index
    real(c_double) :: value
  end type

  type, bind(c) :: hx_operation_count
    type(c_ptr) :: op
    integer(c_size_t) :: count
  end type

  type, bind(c) :: hx_interval_f32
    real(c_float) :: lo
    real(c_float) :: hi
  end type
end module
