! Generated from the other modules by `./dev generate`: do not edit.
!> Formulas typed at run time, as native and SIMD machine code.
module hotexpr
  use hotexpr_builders, only: hx_builder, hx_expr
  use hotexpr_devices, only: hx_evaluate_on_device
  use hotexpr_editors, only: hx_outline, hx_name, hx_token, hx_use, hx_function_help, &
      hx_list_tokens, hx_list_functions
  use hotexpr_errors, only: hx_error
  use hotexpr_exports, only: hx_export
  use hotexpr_functions, only: hx_function
  use hotexpr_functions_f32, only: hx_function_f32
  use hotexpr_hosts, only: hx_add_function, hx_function_count, hx_function_name, hx_find_function
  use hotexpr_numbers, only: hx_eval_checked, hx_eval_interval, hx_eval_double_double, &
      hx_eval_dual, hx_eval_hyper_dual, hx_dual_program, hx_hyper_dual_program, &
      hx_compile_complex, hx_eval_complex
  use hotexpr_options, only: hx_options
  use hotexpr_programs, only: hx_program, hx_constant, hx_version
  use hotexpr_scatters, only: hx_scatter, hx_scatter_f32
  use hotexpr_shapes, only: hx_prune, hx_signs
  use hotexpr_spaces, only: hx_space
  use hotexpr_states, only: hx_state
  use hotexpr_sweeps, only: hx_sweep, hx_sweep_table, hx_reduce, hx_stream, hx_part
  use hotexpr_symbolic, only: hx_jacobian, hx_value_and_gradient, hx_hessian, hx_jvp, hx_vjp, &
      hx_pattern, hx_sparse_jacobian, hx_sparse_hessian, hx_dependencies, hx_substitute, hx_bind, &
      hx_select, hx_select_indices, hx_scatter_outputs, hx_merge, hx_compile_each
  use hotexpr_tapes, only: hx_step, hx_tape, hx_read_tape, hx_disassemble
  use hotexpr_types, only: HX_OK, HX_ERROR_UNDEFINED_VARIABLE, HX_ERROR_TYPE_MISMATCH, &
      HX_ERROR_DIVISION_BY_ZERO, HX_ERROR_FUNCTION_NOT_FOUND, HX_ERROR_WRONG_ARITY, &
      HX_ERROR_JIT_COMPILATION, HX_ERROR_UNSUPPORTED_OPERATION, HX_ERROR_SYNTAX, HX_ERROR_DOMAIN, &
      HX_ERROR_LIMIT, HX_ERROR_INVALID_ARGUMENT, HX_ERROR_INTERNAL, HX_CSR, HX_CSC, HX_UNIFORM, &
      HX_HALTON, HX_SOBOL, HX_LATIN_HYPERCUBE, HX_FORWARD, HX_REVERSE, HX_DIAGONAL, HX_SHUFFLED, &
      hx_array, hx_text_span, hx_name_use, hx_catalog_entry, hx_interval, hx_host_function, &
      hx_summary, hx_double_double, hx_dual, hx_hyper_dual, hx_device_array, hx_instruction, &
      hx_operation_count, hx_interval_f32
  implicit none
end module
