! Generated from the other modules by `./dev generate`: do not edit.
!> Formulas typed at run time, as native and SIMD machine code.
module hotexpr
  use hotexpr_errors, only: hx_error
  use hotexpr_exports, only: hx_export
  use hotexpr_functions, only: hx_function
  use hotexpr_functions_f32, only: hx_function_f32
  use hotexpr_options, only: hx_options
  use hotexpr_programs, only: hx_program, hx_constant, hx_version
  use hotexpr_types, only: HX_CSR, HX_CSC, HX_OK, HX_ERROR_UNDEFINED_VARIABLE, &
      HX_ERROR_TYPE_MISMATCH, HX_ERROR_DIVISION_BY_ZERO, HX_ERROR_FUNCTION_NOT_FOUND, &
      HX_ERROR_WRONG_ARITY, HX_ERROR_JIT_COMPILATION, HX_ERROR_UNSUPPORTED_OPERATION, &
      HX_ERROR_SYNTAX, HX_ERROR_DOMAIN, HX_ERROR_LIMIT, HX_ERROR_INVALID_ARGUMENT, &
      HX_ERROR_INTERNAL, hx_array, hx_host_function, hx_instruction, hx_operation_count
  implicit none
end module
