! Generated from hotexpr.h by `./dev generate`: do not edit.
!> The functions and callbacks of the C API, each as c_NAME.
module hotexpr_c
  use, intrinsic :: iso_c_binding
  use hotexpr_types
  implicit none

  abstract interface
    subroutine c_hx_context_kernel(inputs, context, outputs) bind(c)
      import
      real(c_double), intent(in) :: inputs(*)
      type(c_ptr), value :: context
      real(c_double), intent(inout) :: outputs(*)
    end subroutine

    subroutine c_hx_direct_kernel() bind(c)
      import
    end subroutine

    subroutine c_hx_kernel(inputs, params, outputs) bind(c)
      import
      real(c_double), intent(in) :: inputs(*)
      real(c_double), intent(in) :: params(*)
      real(c_double), intent(inout) :: outputs(*)
    end subroutine

    function c_hx_callback(arguments, argument_count, results, result_count, data) bind(c)
      import
      real(c_double), intent(in) :: arguments(*)
      integer(c_size_t), value :: argument_count
      real(c_double), intent(inout) :: results(*)
      integer(c_size_t), value :: result_count
      type(c_ptr), value :: data
      integer(c_int32_t) :: c_hx_callback
    end function

    function c_hx_array_callback(point_count, arguments, argument_count, results, result_count, &
        data) bind(c)
      import
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: arguments(*)
      integer(c_size_t), value :: argument_count
      type(c_ptr), intent(in) :: results(*)
      integer(c_size_t), value :: result_count
      type(c_ptr), value :: data
      integer(c_int32_t) :: c_hx_array_callback
    end function

    function c_hx_interval_callback(arguments, argument_count, results, result_count, data) &
        bind(c)
      import
      type(hx_interval), intent(in) :: arguments(*)
      integer(c_size_t), value :: argument_count
      type(hx_interval), intent(inout) :: results(*)
      integer(c_size_t), value :: result_count
      type(c_ptr), value :: data
      integer(c_int32_t) :: c_hx_interval_callback
    end function

    subroutine c_hx_destructor(data) bind(c)
      import
      type(c_ptr), value :: data
    end subroutine

    function c_hx_source(rows, capacity, data) bind(c)
      import
      real(c_double), intent(inout) :: rows(*)
      integer(c_size_t), value :: capacity
      type(c_ptr), value :: data
      integer(c_size_t) :: c_hx_source
    end function

    function c_hx_sink(rows, count, data) bind(c)
      import
      real(c_double), intent(in) :: rows(*)
      integer(c_size_t), value :: count
      type(c_ptr), value :: data
      integer(c_size_t) :: c_hx_sink
    end function

    subroutine c_hx_context_kernel_f32(inputs, context, outputs) bind(c)
      import
      real(c_float), intent(in) :: inputs(*)
      type(c_ptr), value :: context
      real(c_float), intent(inout) :: outputs(*)
    end subroutine

    subroutine c_hx_kernel_f32(inputs, params, outputs) bind(c)
      import
      real(c_float), intent(in) :: inputs(*)
      real(c_float), intent(in) :: params(*)
      real(c_float), intent(inout) :: outputs(*)
    end subroutine

    function c_hx_source_f32(rows, capacity, data) bind(c)
      import
      real(c_float), intent(inout) :: rows(*)
      integer(c_size_t), value :: capacity
      type(c_ptr), value :: data
      integer(c_size_t) :: c_hx_source_f32
    end function

    function c_hx_sink_f32(rows, count, data) bind(c)
      import
      real(c_float), intent(in) :: rows(*)
      integer(c_size_t), value :: count
      type(c_ptr), value :: data
      integer(c_size_t) :: c_hx_sink_f32
    end function
  end interface

  interface
    function c_hx_compile(source, signature, options, program, error) bind(c,name='hx_compile')
      import
      type(c_ptr), value :: source
      type(c_ptr), value :: signature
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: program
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_compile
    end function

    function c_hx_program_clone(program, copy, error) bind(c,name='hx_program_clone')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: copy
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_clone
    end function

    function c_hx_constant(source, value, error) bind(c,name='hx_constant')
      import
      type(c_ptr), value :: source
      real(c_double), intent(inout) :: value(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_constant
    end function

    function c_hx_program_input_count(program) bind(c,name='hx_program_input_count')
      import
      type(c_ptr), value :: program
      integer(c_size_t) :: c_hx_program_input_count
    end function

    function c_hx_program_input_name(program, index) bind(c,name='hx_program_input_name')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: index
      type(c_ptr) :: c_hx_program_input_name
    end function

    function c_hx_program_param_count(program) bind(c,name='hx_program_param_count')
      import
      type(c_ptr), value :: program
      integer(c_size_t) :: c_hx_program_param_count
    end function

    function c_hx_program_param_name(program, index) bind(c,name='hx_program_param_name')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: index
      type(c_ptr) :: c_hx_program_param_name
    end function

    function c_hx_program_param_default(program, index, value) &
        bind(c,name='hx_program_param_default')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: index
      real(c_double), intent(inout) :: value(*)
      logical(c_bool) :: c_hx_program_param_default
    end function

    function c_hx_program_output_count(program) bind(c,name='hx_program_output_count')
      import
      type(c_ptr), value :: program
      integer(c_size_t) :: c_hx_program_output_count
    end function

    function c_hx_program_output_name(program, index) bind(c,name='hx_program_output_name')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: index
      type(c_ptr) :: c_hx_program_output_name
    end function

    function c_hx_eval(program, inputs, input_count, params, param_count, outputs, output_count, &
        error) bind(c,name='hx_eval')
      import
      type(c_ptr), value :: program
      real(c_double), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      real(c_double), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval
    end function

    function c_hx_eval_scratch_count(program) bind(c,name='hx_eval_scratch_count')
      import
      type(c_ptr), value :: program
      integer(c_size_t) :: c_hx_eval_scratch_count
    end function

    function c_hx_eval_with_scratch(program, inputs, input_count, params, param_count, outputs, &
        output_count, scratch, scratch_count, error) bind(c,name='hx_eval_with_scratch')
      import
      type(c_ptr), value :: program
      real(c_double), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      real(c_double), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      real(c_double), intent(inout) :: scratch(*)
      integer(c_size_t), value :: scratch_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_with_scratch
    end function

    function c_hx_program_can_fail(program) bind(c,name='hx_program_can_fail')
      import
      type(c_ptr), value :: program
      logical(c_bool) :: c_hx_program_can_fail
    end function

    subroutine c_hx_program_free(program) bind(c,name='hx_program_free')
      import
      type(c_ptr), value :: program
    end subroutine

    function c_hx_error_status(error) bind(c,name='hx_error_status')
      import
      type(c_ptr), value :: error
      integer(c_int32_t) :: c_hx_error_status
    end function

    function c_hx_error_message(error) bind(c,name='hx_error_message')
      import
      type(c_ptr), value :: error
      type(c_ptr) :: c_hx_error_message
    end function

    function c_hx_error_report(error) bind(c,name='hx_error_report')
      import
      type(c_ptr), value :: error
      type(c_ptr) :: c_hx_error_report
    end function

    function c_hx_error_line(error) bind(c,name='hx_error_line')
      import
      type(c_ptr), value :: error
      integer(c_size_t) :: c_hx_error_line
    end function

    function c_hx_error_column(error) bind(c,name='hx_error_column')
      import
      type(c_ptr), value :: error
      integer(c_size_t) :: c_hx_error_column
    end function

    function c_hx_error_offset(error) bind(c,name='hx_error_offset')
      import
      type(c_ptr), value :: error
      integer(c_size_t) :: c_hx_error_offset
    end function

    function c_hx_error_length(error) bind(c,name='hx_error_length')
      import
      type(c_ptr), value :: error
      integer(c_size_t) :: c_hx_error_length
    end function

    function c_hx_error_point(error) bind(c,name='hx_error_point')
      import
      type(c_ptr), value :: error
      integer(c_size_t) :: c_hx_error_point
    end function

    subroutine c_hx_error_free(error) bind(c,name='hx_error_free')
      import
      type(c_ptr), value :: error
    end subroutine

    function c_hx_prepared_new(program, params, param_count, prepared, error) &
        bind(c,name='hx_prepared_new')
      import
      type(c_ptr), value :: program
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(out) :: prepared
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_new
    end function

    function c_hx_prepared_new_unbound(program, prepared, error) &
        bind(c,name='hx_prepared_new_unbound')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: prepared
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_new_unbound
    end function

    function c_hx_prepared_is_bound(prepared) bind(c,name='hx_prepared_is_bound')
      import
      type(c_ptr), value :: prepared
      logical(c_bool) :: c_hx_prepared_is_bound
    end function

    function c_hx_prepared_clone(prepared, copy, error) bind(c,name='hx_prepared_clone')
      import
      type(c_ptr), value :: prepared
      type(c_ptr), intent(out) :: copy
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_clone
    end function

    function c_hx_prepared_params(prepared) bind(c,name='hx_prepared_params')
      import
      type(c_ptr), value :: prepared
      type(c_ptr) :: c_hx_prepared_params
    end function

    function c_hx_prepared_set_params(prepared, params, param_count, error) &
        bind(c,name='hx_prepared_set_params')
      import
      type(c_ptr), value :: prepared
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_set_params
    end function

    function c_hx_prepared_set_param(prepared, name, value, error) &
        bind(c,name='hx_prepared_set_param')
      import
      type(c_ptr), value :: prepared
      type(c_ptr), value :: name
      real(c_double), value :: value
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_set_param
    end function

    function c_hx_prepared_kernel(prepared) bind(c,name='hx_prepared_kernel')
      import
      type(c_ptr), value :: prepared
      type(c_funptr) :: c_hx_prepared_kernel
    end function

    function c_hx_prepared_direct_kernel(prepared, input_count, kernel, error) &
        bind(c,name='hx_prepared_direct_kernel')
      import
      type(c_ptr), value :: prepared
      integer(c_size_t), value :: input_count
      type(c_funptr), intent(out) :: kernel
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_direct_kernel
    end function

    function c_hx_prepared_context(prepared) bind(c,name='hx_prepared_context')
      import
      type(c_ptr), value :: prepared
      type(c_ptr) :: c_hx_prepared_context
    end function

    function c_hx_prepared_is_native(prepared) bind(c,name='hx_prepared_is_native')
      import
      type(c_ptr), value :: prepared
      logical(c_bool) :: c_hx_prepared_is_native
    end function

    function c_hx_prepared_call(prepared, inputs, input_count, outputs, output_count, error) &
        bind(c,name='hx_prepared_call')
      import
      type(c_ptr), value :: prepared
      real(c_double), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_call
    end function

    function c_hx_prepared_value(input_count, inputs, prepared) bind(c,name='hx_prepared_value')
      import
      integer(c_int), value :: input_count
      real(c_double), intent(in) :: inputs(*)
      type(c_ptr), value :: prepared
      real(c_double) :: c_hx_prepared_value
    end function

    subroutine c_hx_prepared_free(prepared) bind(c,name='hx_prepared_free')
      import
      type(c_ptr), value :: prepared
    end subroutine

    function c_hx_jit_new(program, jit, error) bind(c,name='hx_jit_new')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: jit
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_jit_new
    end function

    function c_hx_jit_kernel(jit) bind(c,name='hx_jit_kernel')
      import
      type(c_ptr), value :: jit
      type(c_funptr) :: c_hx_jit_kernel
    end function

    function c_hx_jit_direct_kernel(jit, input_count, kernel, error) &
        bind(c,name='hx_jit_direct_kernel')
      import
      type(c_ptr), value :: jit
      integer(c_size_t), value :: input_count
      type(c_funptr), intent(out) :: kernel
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_jit_direct_kernel
    end function

    function c_hx_jit_call(jit, inputs, input_count, params, param_count, outputs, output_count, &
        error) bind(c,name='hx_jit_call')
      import
      type(c_ptr), value :: jit
      real(c_double), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      real(c_double), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_jit_call
    end function

    subroutine c_hx_jit_free(jit) bind(c,name='hx_jit_free')
      import
      type(c_ptr), value :: jit
    end subroutine

    function c_hx_batch_new(program, batch, error) bind(c,name='hx_batch_new')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: batch
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_new
    end function

    function c_hx_batch_eval(batch, point_count, inputs, input_count, params, param_count, &
        outputs, output_count, error) bind(c,name='hx_batch_eval')
      import
      type(c_ptr), value :: batch
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_eval
    end function

    function c_hx_batch_eval_strided(batch, point_count, inputs, input_strides, input_count, &
        params, param_count, outputs, output_strides, output_count, error) &
        bind(c,name='hx_batch_eval_strided')
      import
      type(c_ptr), value :: batch
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_intptr_t), intent(in) :: input_strides(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(in) :: outputs(*)
      integer(c_intptr_t), intent(in) :: output_strides(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_eval_strided
    end function

    function c_hx_batch_engine(batch) bind(c,name='hx_batch_engine')
      import
      type(c_ptr), value :: batch
      type(c_ptr) :: c_hx_batch_engine
    end function

    subroutine c_hx_batch_free(batch) bind(c,name='hx_batch_free')
      import
      type(c_ptr), value :: batch
    end subroutine

    function c_hx_batch_eval_arrays(batch, inputs, input_count, params, param_count, outputs, &
        output_count, error) bind(c,name='hx_batch_eval_arrays')
      import
      type(c_ptr), value :: batch
      type(hx_array), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_array), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_eval_arrays
    end function

    function c_hx_prepared_eval_arrays(prepared, inputs, input_count, outputs, output_count, &
        error) bind(c,name='hx_prepared_eval_arrays')
      import
      type(c_ptr), value :: prepared
      type(hx_array), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      type(hx_array), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_eval_arrays
    end function

    function c_hx_program_array_count(program) bind(c,name='hx_program_array_count')
      import
      type(c_ptr), value :: program
      integer(c_size_t) :: c_hx_program_array_count
    end function

    function c_hx_program_array_name(program, index) bind(c,name='hx_program_array_name')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: index
      type(c_ptr) :: c_hx_program_array_name
    end function

    function c_hx_program_array_rank(program, index) bind(c,name='hx_program_array_rank')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: index
      integer(c_size_t) :: c_hx_program_array_rank
    end function

    function c_hx_program_array_length(program, index, axis) &
        bind(c,name='hx_program_array_length')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: index
      integer(c_size_t), value :: axis
      integer(c_size_t) :: c_hx_program_array_length
    end function

    function c_hx_program_bind_array(program, name, array, number_size, error) &
        bind(c,name='hx_program_bind_array')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: name
      type(hx_array), intent(in) :: array(*)
      integer(c_size_t), value :: number_size
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_bind_array
    end function

    function c_hx_program_with_own_arrays(program, copy, error) &
        bind(c,name='hx_program_with_own_arrays')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: copy
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_with_own_arrays
    end function

    function c_hx_eval_checked(program, inputs, input_count, params, param_count, outputs, &
        output_count, error) bind(c,name='hx_eval_checked')
      import
      type(c_ptr), value :: program
      real(c_double), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      real(c_double), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_checked
    end function

    function c_hx_eval_checked_batch(program, point_count, inputs, input_count, params, &
        param_count, outputs, output_count, error) bind(c,name='hx_eval_checked_batch')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_checked_batch
    end function

    function c_hx_options_new() bind(c,name='hx_options_new')
      import
      type(c_ptr) :: c_hx_options_new
    end function

    function c_hx_options_clone(options, copy, error) bind(c,name='hx_options_clone')
      import
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: copy
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_options_clone
    end function

    function c_hx_options_set_dialect(options, name, error) bind(c,name='hx_options_set_dialect')
      import
      type(c_ptr), value :: options
      type(c_ptr), value :: name
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_options_set_dialect
    end function

    subroutine c_hx_options_set_fast_math(options, enabled) &
        bind(c,name='hx_options_set_fast_math')
      import
      type(c_ptr), value :: options
      logical(c_bool), value :: enabled
    end subroutine

    function c_hx_options_set_max_isa(options, name, error) bind(c,name='hx_options_set_max_isa')
      import
      type(c_ptr), value :: options
      type(c_ptr), value :: name
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_options_set_max_isa
    end function

    function c_hx_options_set_device(options, name, error) bind(c,name='hx_options_set_device')
      import
      type(c_ptr), value :: options
      type(c_ptr), value :: name
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_options_set_device
    end function

    subroutine c_hx_options_set_max_text_bytes(options, limit) &
        bind(c,name='hx_options_set_max_text_bytes')
      import
      type(c_ptr), value :: options
      integer(c_size_t), value :: limit
    end subroutine

    subroutine c_hx_options_set_max_operations(options, limit) &
        bind(c,name='hx_options_set_max_operations')
      import
      type(c_ptr), value :: options
      integer(c_size_t), value :: limit
    end subroutine

    subroutine c_hx_options_set_max_iterations(options, limit) &
        bind(c,name='hx_options_set_max_iterations')
      import
      type(c_ptr), value :: options
      integer(c_int64_t), value :: limit
    end subroutine

    subroutine c_hx_options_set_threads(options, threads) bind(c,name='hx_options_set_threads')
      import
      type(c_ptr), value :: options
      integer(c_size_t), value :: threads
    end subroutine

    subroutine c_hx_options_free(options) bind(c,name='hx_options_free')
      import
      type(c_ptr), value :: options
    end subroutine

    function c_hx_options_set_constant(options, name, value, error) &
        bind(c,name='hx_options_set_constant')
      import
      type(c_ptr), value :: options
      type(c_ptr), value :: name
      real(c_double), value :: value
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_options_set_constant
    end function

    function c_hx_options_add_module(options, name, source, error) &
        bind(c,name='hx_options_add_module')
      import
      type(c_ptr), value :: options
      type(c_ptr), value :: name
      type(c_ptr), value :: source
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_options_add_module
    end function

    function c_hx_options_set_table(options, name, shape, argument_count, knots, knot_count, &
        values, value_count, interpolation, outside, error) bind(c,name='hx_options_set_table')
      import
      type(c_ptr), value :: options
      type(c_ptr), value :: name
      integer(c_size_t), intent(in) :: shape(*)
      integer(c_size_t), value :: argument_count
      real(c_double), intent(in) :: knots(*)
      integer(c_size_t), value :: knot_count
      real(c_double), intent(in) :: values(*)
      integer(c_size_t), value :: value_count
      type(c_ptr), value :: interpolation
      type(c_ptr), value :: outside
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_options_set_table
    end function

    function c_hx_outline_new(source, options, outline, error) bind(c,name='hx_outline_new')
      import
      type(c_ptr), value :: source
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: outline
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_outline_new
    end function

    function c_hx_outline_variable(outline, index) bind(c,name='hx_outline_variable')
      import
      type(c_ptr), value :: outline
      integer(c_size_t), value :: index
      type(c_ptr) :: c_hx_outline_variable
    end function

    function c_hx_outline_constant(outline, index) bind(c,name='hx_outline_constant')
      import
      type(c_ptr), value :: outline
      integer(c_size_t), value :: index
      type(c_ptr) :: c_hx_outline_constant
    end function

    function c_hx_outline_function(outline, index) bind(c,name='hx_outline_function')
      import
      type(c_ptr), value :: outline
      integer(c_size_t), value :: index
      type(c_ptr) :: c_hx_outline_function
    end function

    function c_hx_outline_unknown_function(outline, index) &
        bind(c,name='hx_outline_unknown_function')
      import
      type(c_ptr), value :: outline
      integer(c_size_t), value :: index
      type(c_ptr) :: c_hx_outline_unknown_function
    end function

    function c_hx_outline_uses(outline, count) bind(c,name='hx_outline_uses')
      import
      type(c_ptr), value :: outline
      integer(c_size_t), intent(inout) :: count(*)
      type(c_ptr) :: c_hx_outline_uses
    end function

    subroutine c_hx_outline_free(outline) bind(c,name='hx_outline_free')
      import
      type(c_ptr), value :: outline
    end subroutine

    function c_hx_token_list_new(source, options, list, error) bind(c,name='hx_token_list_new')
      import
      type(c_ptr), value :: source
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: list
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_token_list_new
    end function

    function c_hx_token_list_spans(list, count) bind(c,name='hx_token_list_spans')
      import
      type(c_ptr), value :: list
      integer(c_size_t), intent(inout) :: count(*)
      type(c_ptr) :: c_hx_token_list_spans
    end function

    subroutine c_hx_token_list_free(list) bind(c,name='hx_token_list_free')
      import
      type(c_ptr), value :: list
    end subroutine

    function c_hx_catalog_new(options, catalog, error) bind(c,name='hx_catalog_new')
      import
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: catalog
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_catalog_new
    end function

    function c_hx_catalog_entries(catalog, count) bind(c,name='hx_catalog_entries')
      import
      type(c_ptr), value :: catalog
      integer(c_size_t), intent(inout) :: count(*)
      type(c_ptr) :: c_hx_catalog_entries
    end function

    subroutine c_hx_catalog_free(catalog) bind(c,name='hx_catalog_free')
      import
      type(c_ptr), value :: catalog
    end subroutine

    function c_hx_options_add_function(options, function, error) &
        bind(c,name='hx_options_add_function')
      import
      type(c_ptr), value :: options
      type(hx_host_function), intent(in) :: function(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_options_add_function
    end function

    function c_hx_calling_thread() bind(c,name='hx_calling_thread')
      import
      integer(c_size_t) :: c_hx_calling_thread
    end function

    function c_hx_options_function_count(options) bind(c,name='hx_options_function_count')
      import
      type(c_ptr), value :: options
      integer(c_size_t) :: c_hx_options_function_count
    end function

    function c_hx_options_find_function(options, name, index, error) &
        bind(c,name='hx_options_find_function')
      import
      type(c_ptr), value :: options
      type(c_ptr), value :: name
      integer(c_size_t), intent(inout) :: index(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_options_find_function
    end function

    function c_hx_options_function(options, index, function, error) &
        bind(c,name='hx_options_function')
      import
      type(c_ptr), value :: options
      integer(c_size_t), value :: index
      type(hx_host_function), intent(inout) :: function(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_options_function
    end function

    function c_hx_program_jacobian(program, names, jacobian, error) &
        bind(c,name='hx_program_jacobian')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: names
      type(c_ptr), intent(out) :: jacobian
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_jacobian
    end function

    function c_hx_program_value_and_gradient(program, names, result, error) &
        bind(c,name='hx_program_value_and_gradient')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: names
      type(c_ptr), intent(out) :: result
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_value_and_gradient
    end function

    function c_hx_program_hessian(program, names, hessian, error) &
        bind(c,name='hx_program_hessian')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: names
      type(c_ptr), intent(out) :: hessian
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_hessian
    end function

    function c_hx_program_jvp(program, names, product, error) bind(c,name='hx_program_jvp')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: names
      type(c_ptr), intent(out) :: product
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_jvp
    end function

    function c_hx_program_vjp(program, names, product, error) bind(c,name='hx_program_vjp')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: names
      type(c_ptr), intent(out) :: product
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_vjp
    end function

    function c_hx_program_sparse_jacobian(program, names, layout, values, pattern, error) &
        bind(c,name='hx_program_sparse_jacobian')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: names
      integer(c_int32_t), value :: layout
      type(c_ptr), intent(out) :: values
      type(c_ptr), intent(out) :: pattern
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_sparse_jacobian
    end function

    function c_hx_program_sparse_hessian(program, names, layout, values, pattern, error) &
        bind(c,name='hx_program_sparse_hessian')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: names
      integer(c_int32_t), value :: layout
      type(c_ptr), intent(out) :: values
      type(c_ptr), intent(out) :: pattern
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_sparse_hessian
    end function

    function c_hx_program_dependencies(program, names, layout, pattern, error) &
        bind(c,name='hx_program_dependencies')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: names
      integer(c_int32_t), value :: layout
      type(c_ptr), intent(out) :: pattern
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_dependencies
    end function

    function c_hx_pattern_row_count(pattern) bind(c,name='hx_pattern_row_count')
      import
      type(c_ptr), value :: pattern
      integer(c_size_t) :: c_hx_pattern_row_count
    end function

    function c_hx_pattern_column_count(pattern) bind(c,name='hx_pattern_column_count')
      import
      type(c_ptr), value :: pattern
      integer(c_size_t) :: c_hx_pattern_column_count
    end function

    function c_hx_pattern_entry_count(pattern) bind(c,name='hx_pattern_entry_count')
      import
      type(c_ptr), value :: pattern
      integer(c_size_t) :: c_hx_pattern_entry_count
    end function

    function c_hx_pattern_starts(pattern) bind(c,name='hx_pattern_starts')
      import
      type(c_ptr), value :: pattern
      type(c_ptr) :: c_hx_pattern_starts
    end function

    function c_hx_pattern_indices(pattern) bind(c,name='hx_pattern_indices')
      import
      type(c_ptr), value :: pattern
      type(c_ptr) :: c_hx_pattern_indices
    end function

    subroutine c_hx_pattern_free(pattern) bind(c,name='hx_pattern_free')
      import
      type(c_ptr), value :: pattern
    end subroutine

    function c_hx_program_substitute(program, names, formulas, signature, result, error) &
        bind(c,name='hx_program_substitute')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: names
      type(c_ptr), value :: formulas
      type(c_ptr), value :: signature
      type(c_ptr), intent(out) :: result
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_substitute
    end function

    function c_hx_program_bind(program, names, values, value_count, result, error) &
        bind(c,name='hx_program_bind')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: names
      real(c_double), intent(in) :: values(*)
      integer(c_size_t), value :: value_count
      type(c_ptr), intent(out) :: result
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_bind
    end function

    function c_hx_program_select(program, names, result, error) bind(c,name='hx_program_select')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: names
      type(c_ptr), intent(out) :: result
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_select
    end function

    function c_hx_program_select_indices(program, indices, index_count, result, error) &
        bind(c,name='hx_program_select_indices')
      import
      type(c_ptr), value :: program
      integer(c_size_t), intent(in) :: indices(*)
      integer(c_size_t), value :: index_count
      type(c_ptr), intent(out) :: result
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_select_indices
    end function

    function c_hx_program_scatter(program, indices, index_count, length, result, error) &
        bind(c,name='hx_program_scatter')
      import
      type(c_ptr), value :: program
      integer(c_size_t), intent(in) :: indices(*)
      integer(c_size_t), value :: index_count
      integer(c_size_t), value :: length
      type(c_ptr), intent(out) :: result
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_scatter
    end function

    function c_hx_program_merge(programs, program_count, result, error) &
        bind(c,name='hx_program_merge')
      import
      type(c_ptr), intent(in) :: programs(*)
      integer(c_size_t), value :: program_count
      type(c_ptr), intent(out) :: result
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_merge
    end function

    function c_hx_scatter_new(program, indices, index_count, length, skip_zeros, scatter, error) &
        bind(c,name='hx_scatter_new')
      import
      type(c_ptr), value :: program
      integer(c_size_t), intent(in) :: indices(*)
      integer(c_size_t), value :: index_count
      integer(c_size_t), value :: length
      logical(c_bool), value :: skip_zeros
      type(c_ptr), intent(out) :: scatter
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_scatter_new
    end function

    function c_hx_scatter_call(scatter, inputs, input_count, params, param_count, array, length, &
        error) bind(c,name='hx_scatter_call')
      import
      type(c_ptr), value :: scatter
      real(c_double), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      real(c_double), intent(inout) :: array(*)
      integer(c_size_t), value :: length
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_scatter_call
    end function

    function c_hx_scatter_clone(scatter, copy, error) bind(c,name='hx_scatter_clone')
      import
      type(c_ptr), value :: scatter
      type(c_ptr), intent(out) :: copy
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_scatter_clone
    end function

    subroutine c_hx_scatter_free(scatter) bind(c,name='hx_scatter_free')
      import
      type(c_ptr), value :: scatter
    end subroutine

    function c_hx_compile_each(sources, source_count, signature, options, program, error) &
        bind(c,name='hx_compile_each')
      import
      type(c_ptr), intent(in) :: sources(*)
      integer(c_size_t), value :: source_count
      type(c_ptr), value :: signature
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: program
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_compile_each
    end function

    function c_hx_builder_new(signature, options, builder, error) bind(c,name='hx_builder_new')
      import
      type(c_ptr), value :: signature
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: builder
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_builder_new
    end function

    function c_hx_builder_number(builder, value, expr, error) bind(c,name='hx_builder_number')
      import
      type(c_ptr), value :: builder
      real(c_double), value :: value
      integer(c_int64_t), intent(inout) :: expr(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_builder_number
    end function

    function c_hx_builder_variable(builder, name, expr, error) bind(c,name='hx_builder_variable')
      import
      type(c_ptr), value :: builder
      type(c_ptr), value :: name
      integer(c_int64_t), intent(inout) :: expr(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_builder_variable
    end function

    function c_hx_builder_parse(builder, source, expr, error) bind(c,name='hx_builder_parse')
      import
      type(c_ptr), value :: builder
      type(c_ptr), value :: source
      integer(c_int64_t), intent(inout) :: expr(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_builder_parse
    end function

    function c_hx_builder_apply(builder, name, operands, operand_count, expr, error) &
        bind(c,name='hx_builder_apply')
      import
      type(c_ptr), value :: builder
      type(c_ptr), value :: name
      integer(c_int64_t), intent(in) :: operands(*)
      integer(c_size_t), value :: operand_count
      integer(c_int64_t), intent(inout) :: expr(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_builder_apply
    end function

    function c_hx_builder_program(builder, outputs, output_count, program, error) &
        bind(c,name='hx_builder_program')
      import
      type(c_ptr), value :: builder
      integer(c_int64_t), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: program
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_builder_program
    end function

    function c_hx_builder_clone(builder, copy, error) bind(c,name='hx_builder_clone')
      import
      type(c_ptr), value :: builder
      type(c_ptr), intent(out) :: copy
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_builder_clone
    end function

    subroutine c_hx_builder_free(builder) bind(c,name='hx_builder_free')
      import
      type(c_ptr), value :: builder
    end subroutine

    function c_hx_state_new(program, state, error) bind(c,name='hx_state_new')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: state
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_state_new
    end function

    function c_hx_state_clone(state, copy, error) bind(c,name='hx_state_clone')
      import
      type(c_ptr), value :: state
      type(c_ptr), intent(out) :: copy
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_state_clone
    end function

    function c_hx_state_set(state, name, value, error) bind(c,name='hx_state_set')
      import
      type(c_ptr), value :: state
      type(c_ptr), value :: name
      real(c_double), value :: value
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_state_set
    end function

    function c_hx_state_find(state, name, index, error) bind(c,name='hx_state_find')
      import
      type(c_ptr), value :: state
      type(c_ptr), value :: name
      integer(c_size_t), intent(inout) :: index(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_state_find
    end function

    function c_hx_state_set_at(state, index, value, error) bind(c,name='hx_state_set_at')
      import
      type(c_ptr), value :: state
      integer(c_size_t), value :: index
      real(c_double), value :: value
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_state_set_at
    end function

    function c_hx_state_get(state, name, value, error) bind(c,name='hx_state_get')
      import
      type(c_ptr), value :: state
      type(c_ptr), value :: name
      real(c_double), intent(inout) :: value(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_state_get
    end function

    function c_hx_state_get_at(state, index, value, error) bind(c,name='hx_state_get_at')
      import
      type(c_ptr), value :: state
      integer(c_size_t), value :: index
      real(c_double), intent(inout) :: value(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_state_get_at
    end function

    subroutine c_hx_state_free(state) bind(c,name='hx_state_free')
      import
      type(c_ptr), value :: state
    end subroutine

    function c_hx_space_range(start, step, count, space, error) bind(c,name='hx_space_range')
      import
      real(c_double), value :: start
      real(c_double), value :: step
      integer(c_size_t), value :: count
      type(c_ptr), intent(out) :: space
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_space_range
    end function

    function c_hx_space_values(values, count, space, error) bind(c,name='hx_space_values')
      import
      real(c_double), intent(in) :: values(*)
      integer(c_size_t), value :: count
      type(c_ptr), intent(out) :: space
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_space_values
    end function

    function c_hx_space_samples(sequence, lower, lower_count, upper, upper_count, count, seed, &
        space, error) bind(c,name='hx_space_samples')
      import
      integer(c_int32_t), value :: sequence
      real(c_double), intent(in) :: lower(*)
      integer(c_size_t), value :: lower_count
      real(c_double), intent(in) :: upper(*)
      integer(c_size_t), value :: upper_count
      integer(c_size_t), value :: count
      integer(c_int64_t), value :: seed
      type(c_ptr), intent(out) :: space
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_space_samples
    end function

    function c_hx_space_product(spaces, count, space, error) bind(c,name='hx_space_product')
      import
      type(c_ptr), intent(in) :: spaces(*)
      integer(c_size_t), value :: count
      type(c_ptr), intent(out) :: space
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_space_product
    end function

    function c_hx_space_zip(spaces, count, space, error) bind(c,name='hx_space_zip')
      import
      type(c_ptr), intent(in) :: spaces(*)
      integer(c_size_t), value :: count
      type(c_ptr), intent(out) :: space
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_space_zip
    end function

    function c_hx_space_union(spaces, count, space, error) bind(c,name='hx_space_union')
      import
      type(c_ptr), intent(in) :: spaces(*)
      integer(c_size_t), value :: count
      type(c_ptr), intent(out) :: space
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_space_union
    end function

    function c_hx_space_filter(space, condition, params, param_count, filtered, error) &
        bind(c,name='hx_space_filter')
      import
      type(c_ptr), value :: space
      type(c_ptr), value :: condition
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(out) :: filtered
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_space_filter
    end function

    function c_hx_space_ordered(space, order, seed, ordered, error) &
        bind(c,name='hx_space_ordered')
      import
      type(c_ptr), value :: space
      integer(c_int32_t), value :: order
      integer(c_int64_t), value :: seed
      type(c_ptr), intent(out) :: ordered
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_space_ordered
    end function

    function c_hx_space_part(space, index, count, part, error) bind(c,name='hx_space_part')
      import
      type(c_ptr), value :: space
      integer(c_size_t), value :: index
      integer(c_size_t), value :: count
      type(c_ptr), intent(out) :: part
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_space_part
    end function

    function c_hx_space_size(space) bind(c,name='hx_space_size')
      import
      type(c_ptr), value :: space
      integer(c_size_t) :: c_hx_space_size
    end function

    function c_hx_space_dimension(space) bind(c,name='hx_space_dimension')
      import
      type(c_ptr), value :: space
      integer(c_size_t) :: c_hx_space_dimension
    end function

    function c_hx_space_rank(space) bind(c,name='hx_space_rank')
      import
      type(c_ptr), value :: space
      integer(c_size_t) :: c_hx_space_rank
    end function

    function c_hx_space_length(space, axis) bind(c,name='hx_space_length')
      import
      type(c_ptr), value :: space
      integer(c_size_t), value :: axis
      integer(c_size_t) :: c_hx_space_length
    end function

    function c_hx_space_points(space, first, point_count, numbers, number_count, error) &
        bind(c,name='hx_space_points')
      import
      type(c_ptr), value :: space
      integer(c_size_t), value :: first
      integer(c_size_t), value :: point_count
      real(c_double), intent(inout) :: numbers(*)
      integer(c_size_t), value :: number_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_space_points
    end function

    function c_hx_space_clone(space, copy, error) bind(c,name='hx_space_clone')
      import
      type(c_ptr), value :: space
      type(c_ptr), intent(out) :: copy
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_space_clone
    end function

    subroutine c_hx_space_free(space) bind(c,name='hx_space_free')
      import
      type(c_ptr), value :: space
    end subroutine

    function c_hx_prepared_sweep(prepared, space, outputs, output_count, error) &
        bind(c,name='hx_prepared_sweep')
      import
      type(c_ptr), value :: prepared
      type(c_ptr), value :: space
      type(hx_array), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_sweep
    end function

    function c_hx_prepared_reduce(prepared, space, summaries, output_count, error) &
        bind(c,name='hx_prepared_reduce')
      import
      type(c_ptr), value :: prepared
      type(c_ptr), value :: space
      type(hx_summary), intent(inout) :: summaries(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_reduce
    end function

    function c_hx_prepared_reduce_arrays(prepared, inputs, input_count, summaries, output_count, &
        error) bind(c,name='hx_prepared_reduce_arrays')
      import
      type(c_ptr), value :: prepared
      type(hx_array), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      type(hx_summary), intent(inout) :: summaries(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_reduce_arrays
    end function

    function c_hx_prepared_stream(prepared, source, sink, data, rows_done, error) &
        bind(c,name='hx_prepared_stream')
      import
      type(c_ptr), value :: prepared
      type(c_funptr), value :: source
      type(c_funptr), value :: sink
      type(c_ptr), value :: data
      integer(c_size_t), intent(inout) :: rows_done(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_stream
    end function

    function c_hx_program_part(program, index, count, first_output, part, error) &
        bind(c,name='hx_program_part')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: index
      integer(c_size_t), value :: count
      integer(c_size_t), intent(inout) :: first_output(*)
      type(c_ptr), intent(out) :: part
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_part
    end function

    function c_hx_eval_interval(program, inputs, input_count, params, param_count, outputs, &
        output_count, error) bind(c,name='hx_eval_interval')
      import
      type(c_ptr), value :: program
      type(hx_interval), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_interval), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_interval
    end function

    function c_hx_eval_intervals(program, box_count, inputs, input_count, params, param_count, &
        outputs, output_count, maybe_nan, error) bind(c,name='hx_eval_intervals')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: box_count
      type(hx_interval), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_interval), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      logical(c_bool), intent(inout) :: maybe_nan(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_intervals
    end function

    function c_hx_program_prune(program, lower, lower_count, upper, upper_count, params, &
        param_count, pruned, error) bind(c,name='hx_program_prune')
      import
      type(c_ptr), value :: program
      real(c_double), intent(in) :: lower(*)
      integer(c_size_t), value :: lower_count
      real(c_double), intent(in) :: upper(*)
      integer(c_size_t), value :: upper_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(out) :: pruned
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_prune
    end function

    function c_hx_program_signs(program, grid, params, param_count, signs, point_count, error) &
        bind(c,name='hx_program_signs')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: grid
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      integer(c_int8_t), intent(inout) :: signs(*)
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_signs
    end function

    function c_hx_compile_complex(source, signature, options, program, error) &
        bind(c,name='hx_compile_complex')
      import
      type(c_ptr), value :: source
      type(c_ptr), value :: signature
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: program
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_compile_complex
    end function

    function c_hx_program_is_complex(program) bind(c,name='hx_program_is_complex')
      import
      type(c_ptr), value :: program
      logical(c_bool) :: c_hx_program_is_complex
    end function

    function c_hx_batch_eval_complex(batch, point_count, inputs, input_count, params, param_count, &
        outputs, output_count, error) bind(c,name='hx_batch_eval_complex')
      import
      type(c_ptr), value :: batch
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_eval_complex
    end function

    function c_hx_prepared_eval_complex(prepared, point_count, inputs, input_count, outputs, &
        output_count, error) bind(c,name='hx_prepared_eval_complex')
      import
      type(c_ptr), value :: prepared
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      type(c_ptr), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_eval_complex
    end function

    function c_hx_eval_double_double(program, inputs, input_count, params, param_count, outputs, &
        output_count, error) bind(c,name='hx_eval_double_double')
      import
      type(c_ptr), value :: program
      type(hx_double_double), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      type(hx_double_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_double_double), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_double_double
    end function

    function c_hx_eval_dual(program, inputs, input_count, params, param_count, outputs, &
        output_count, error) bind(c,name='hx_eval_dual')
      import
      type(c_ptr), value :: program
      type(hx_dual), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_dual), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_dual
    end function

    function c_hx_eval_hyper_dual(program, inputs, input_count, params, param_count, outputs, &
        output_count, error) bind(c,name='hx_eval_hyper_dual')
      import
      type(c_ptr), value :: program
      type(hx_hyper_dual), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_hyper_dual), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_hyper_dual
    end function

    function c_hx_program_dual(program, result, error) bind(c,name='hx_program_dual')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: result
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_dual
    end function

    function c_hx_program_hyper_dual(program, result, error) bind(c,name='hx_program_hyper_dual')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: result
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_hyper_dual
    end function

    function c_hx_export_options_new() bind(c,name='hx_export_options_new')
      import
      type(c_ptr) :: c_hx_export_options_new
    end function

    function c_hx_export_options_set(options, option, value, error) &
        bind(c,name='hx_export_options_set')
      import
      type(c_ptr), value :: options
      type(c_ptr), value :: option
      type(c_ptr), value :: value
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_export_options_set
    end function

    subroutine c_hx_export_options_free(options) bind(c,name='hx_export_options_free')
      import
      type(c_ptr), value :: options
    end subroutine

    function c_hx_program_export(program, target, name, text, error) &
        bind(c,name='hx_program_export')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: target
      type(c_ptr), value :: name
      type(c_ptr), intent(out) :: text
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_export
    end function

    function c_hx_program_export_with(program, target, name, options, text, error) &
        bind(c,name='hx_program_export_with')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: target
      type(c_ptr), value :: name
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: text
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_export_with
    end function

    function c_hx_program_eval_on_device(program, queue, number_size, inputs, input_count, params, &
        param_count, arrays, array_count, outputs, output_count, error) &
        bind(c,name='hx_program_eval_on_device')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: queue
      integer(c_size_t), value :: number_size
      type(hx_device_array), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_device_array), intent(in) :: arrays(*)
      integer(c_size_t), value :: array_count
      type(hx_device_array), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_eval_on_device
    end function

    function c_hx_program_flatten(program, number_size, params, param_count, bytes, capacity, &
        size, error) bind(c,name='hx_program_flatten')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: number_size
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), value :: bytes
      integer(c_size_t), value :: capacity
      integer(c_size_t), intent(inout) :: size(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_flatten
    end function

    function c_hx_tape_new(program, tape, error) bind(c,name='hx_tape_new')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: tape
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_tape_new
    end function

    function c_hx_tape_instructions(tape, count) bind(c,name='hx_tape_instructions')
      import
      type(c_ptr), value :: tape
      integer(c_size_t), intent(inout) :: count(*)
      type(c_ptr) :: c_hx_tape_instructions
    end function

    function c_hx_tape_outputs(tape, count) bind(c,name='hx_tape_outputs')
      import
      type(c_ptr), value :: tape
      integer(c_size_t), intent(inout) :: count(*)
      type(c_ptr) :: c_hx_tape_outputs
    end function

    function c_hx_tape_operation_counts(tape, count) bind(c,name='hx_tape_operation_counts')
      import
      type(c_ptr), value :: tape
      integer(c_size_t), intent(inout) :: count(*)
      type(c_ptr) :: c_hx_tape_operation_counts
    end function

    function c_hx_tape_table(tape, index, count) bind(c,name='hx_tape_table')
      import
      type(c_ptr), value :: tape
      integer(c_size_t), value :: index
      integer(c_size_t), intent(inout) :: count(*)
      type(c_ptr) :: c_hx_tape_table
    end function

    function c_hx_tape_text(tape, text, error) bind(c,name='hx_tape_text')
      import
      type(c_ptr), value :: tape
      type(c_ptr), intent(out) :: text
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_tape_text
    end function

    subroutine c_hx_tape_free(tape) bind(c,name='hx_tape_free')
      import
      type(c_ptr), value :: tape
    end subroutine

    function c_hx_jit_disassemble(jit, text, error) bind(c,name='hx_jit_disassemble')
      import
      type(c_ptr), value :: jit
      type(c_ptr), intent(out) :: text
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_jit_disassemble
    end function

    function c_hx_batch_disassemble(batch, text, error) bind(c,name='hx_batch_disassemble')
      import
      type(c_ptr), value :: batch
      type(c_ptr), intent(out) :: text
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_disassemble
    end function

    subroutine c_hx_string_free(text) bind(c,name='hx_string_free')
      import
      type(c_ptr), value :: text
    end subroutine

    subroutine c_hx_spin_lock(word) bind(c,name='hx_spin_lock')
      import
      integer(c_int32_t), intent(inout) :: word(*)
    end subroutine

    subroutine c_hx_spin_unlock(word) bind(c,name='hx_spin_unlock')
      import
      integer(c_int32_t), intent(inout) :: word(*)
    end subroutine

    function c_hx_version() bind(c,name='hx_version')
      import
      type(c_ptr) :: c_hx_version
    end function

    function c_hx_eval_f32(program, inputs, input_count, params, param_count, outputs, &
        output_count, error) bind(c,name='hx_eval_f32')
      import
      type(c_ptr), value :: program
      real(c_float), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      real(c_float), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_f32
    end function

    function c_hx_eval_f32_scratch_count(program) bind(c,name='hx_eval_f32_scratch_count')
      import
      type(c_ptr), value :: program
      integer(c_size_t) :: c_hx_eval_f32_scratch_count
    end function

    function c_hx_eval_f32_with_scratch(program, inputs, input_count, params, param_count, &
        outputs, output_count, scratch, scratch_count, error) &
        bind(c,name='hx_eval_f32_with_scratch')
      import
      type(c_ptr), value :: program
      real(c_float), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      real(c_float), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      real(c_float), intent(inout) :: scratch(*)
      integer(c_size_t), value :: scratch_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_f32_with_scratch
    end function

    function c_hx_prepared_f32_new(program, params, param_count, prepared, error) &
        bind(c,name='hx_prepared_f32_new')
      import
      type(c_ptr), value :: program
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(out) :: prepared
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_new
    end function

    function c_hx_prepared_f32_new_unbound(program, prepared, error) &
        bind(c,name='hx_prepared_f32_new_unbound')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: prepared
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_new_unbound
    end function

    function c_hx_prepared_f32_is_bound(prepared) bind(c,name='hx_prepared_f32_is_bound')
      import
      type(c_ptr), value :: prepared
      logical(c_bool) :: c_hx_prepared_f32_is_bound
    end function

    function c_hx_prepared_f32_clone(prepared, copy, error) bind(c,name='hx_prepared_f32_clone')
      import
      type(c_ptr), value :: prepared
      type(c_ptr), intent(out) :: copy
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_clone
    end function

    function c_hx_prepared_f32_params(prepared) bind(c,name='hx_prepared_f32_params')
      import
      type(c_ptr), value :: prepared
      type(c_ptr) :: c_hx_prepared_f32_params
    end function

    function c_hx_prepared_f32_set_params(prepared, params, param_count, error) &
        bind(c,name='hx_prepared_f32_set_params')
      import
      type(c_ptr), value :: prepared
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_set_params
    end function

    function c_hx_prepared_f32_set_params_mixed(prepared, params, param_count, error) &
        bind(c,name='hx_prepared_f32_set_params_mixed')
      import
      type(c_ptr), value :: prepared
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_set_params_mixed
    end function

    function c_hx_prepared_f32_set_param(prepared, name, value, error) &
        bind(c,name='hx_prepared_f32_set_param')
      import
      type(c_ptr), value :: prepared
      type(c_ptr), value :: name
      real(c_float), value :: value
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_set_param
    end function

    function c_hx_prepared_f32_kernel(prepared) bind(c,name='hx_prepared_f32_kernel')
      import
      type(c_ptr), value :: prepared
      type(c_funptr) :: c_hx_prepared_f32_kernel
    end function

    function c_hx_prepared_f32_direct_kernel(prepared, input_count, kernel, error) &
        bind(c,name='hx_prepared_f32_direct_kernel')
      import
      type(c_ptr), value :: prepared
      integer(c_size_t), value :: input_count
      type(c_funptr), intent(out) :: kernel
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_direct_kernel
    end function

    function c_hx_prepared_f32_context(prepared) bind(c,name='hx_prepared_f32_context')
      import
      type(c_ptr), value :: prepared
      type(c_ptr) :: c_hx_prepared_f32_context
    end function

    function c_hx_prepared_f32_is_native(prepared) bind(c,name='hx_prepared_f32_is_native')
      import
      type(c_ptr), value :: prepared
      logical(c_bool) :: c_hx_prepared_f32_is_native
    end function

    function c_hx_prepared_f32_call(prepared, inputs, input_count, outputs, output_count, error) &
        bind(c,name='hx_prepared_f32_call')
      import
      type(c_ptr), value :: prepared
      real(c_float), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_call
    end function

    subroutine c_hx_prepared_f32_free(prepared) bind(c,name='hx_prepared_f32_free')
      import
      type(c_ptr), value :: prepared
    end subroutine

    function c_hx_jit_f32_new(program, jit, error) bind(c,name='hx_jit_f32_new')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: jit
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_jit_f32_new
    end function

    function c_hx_jit_f32_kernel(jit) bind(c,name='hx_jit_f32_kernel')
      import
      type(c_ptr), value :: jit
      type(c_funptr) :: c_hx_jit_f32_kernel
    end function

    function c_hx_jit_f32_direct_kernel(jit, input_count, kernel, error) &
        bind(c,name='hx_jit_f32_direct_kernel')
      import
      type(c_ptr), value :: jit
      integer(c_size_t), value :: input_count
      type(c_funptr), intent(out) :: kernel
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_jit_f32_direct_kernel
    end function

    function c_hx_jit_f32_call(jit, inputs, input_count, params, param_count, outputs, &
        output_count, error) bind(c,name='hx_jit_f32_call')
      import
      type(c_ptr), value :: jit
      real(c_float), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      real(c_float), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_jit_f32_call
    end function

    subroutine c_hx_jit_f32_free(jit) bind(c,name='hx_jit_f32_free')
      import
      type(c_ptr), value :: jit
    end subroutine

    function c_hx_batch_f32_new(program, batch, error) bind(c,name='hx_batch_f32_new')
      import
      type(c_ptr), value :: program
      type(c_ptr), intent(out) :: batch
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_f32_new
    end function

    function c_hx_batch_f32_eval(batch, point_count, inputs, input_count, params, param_count, &
        outputs, output_count, error) bind(c,name='hx_batch_f32_eval')
      import
      type(c_ptr), value :: batch
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_f32_eval
    end function

    function c_hx_batch_f32_eval_strided(batch, point_count, inputs, input_strides, input_count, &
        params, param_count, outputs, output_strides, output_count, error) &
        bind(c,name='hx_batch_f32_eval_strided')
      import
      type(c_ptr), value :: batch
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_intptr_t), intent(in) :: input_strides(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(in) :: outputs(*)
      integer(c_intptr_t), intent(in) :: output_strides(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_f32_eval_strided
    end function

    function c_hx_batch_f32_engine(batch) bind(c,name='hx_batch_f32_engine')
      import
      type(c_ptr), value :: batch
      type(c_ptr) :: c_hx_batch_f32_engine
    end function

    subroutine c_hx_batch_f32_free(batch) bind(c,name='hx_batch_f32_free')
      import
      type(c_ptr), value :: batch
    end subroutine

    function c_hx_batch_f32_eval_arrays(batch, inputs, input_count, params, param_count, outputs, &
        output_count, error) bind(c,name='hx_batch_f32_eval_arrays')
      import
      type(c_ptr), value :: batch
      type(hx_array), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_array), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_f32_eval_arrays
    end function

    function c_hx_batch_f32_eval_arrays_mixed(batch, inputs, input_count, params, param_count, &
        outputs, output_count, error) bind(c,name='hx_batch_f32_eval_arrays_mixed')
      import
      type(c_ptr), value :: batch
      type(hx_array), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_array), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_f32_eval_arrays_mixed
    end function

    function c_hx_prepared_f32_eval_arrays(prepared, inputs, input_count, outputs, output_count, &
        error) bind(c,name='hx_prepared_f32_eval_arrays')
      import
      type(c_ptr), value :: prepared
      type(hx_array), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      type(hx_array), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_eval_arrays
    end function

    function c_hx_eval_checked_f32(program, inputs, input_count, params, param_count, outputs, &
        output_count, error) bind(c,name='hx_eval_checked_f32')
      import
      type(c_ptr), value :: program
      real(c_float), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      real(c_float), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_checked_f32
    end function

    function c_hx_eval_checked_batch_f32(program, point_count, inputs, input_count, params, &
        param_count, outputs, output_count, error) bind(c,name='hx_eval_checked_batch_f32')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_checked_batch_f32
    end function

    function c_hx_eval_checked_batch_f32_mixed(program, point_count, inputs, input_count, params, &
        param_count, outputs, output_count, error) bind(c,name='hx_eval_checked_batch_f32_mixed')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_checked_batch_f32_mixed
    end function

    function c_hx_scatter_f32_new(program, indices, index_count, length, skip_zeros, scatter, &
        error) bind(c,name='hx_scatter_f32_new')
      import
      type(c_ptr), value :: program
      integer(c_size_t), intent(in) :: indices(*)
      integer(c_size_t), value :: index_count
      integer(c_size_t), value :: length
      logical(c_bool), value :: skip_zeros
      type(c_ptr), intent(out) :: scatter
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_scatter_f32_new
    end function

    function c_hx_scatter_f32_call(scatter, inputs, input_count, params, param_count, array, &
        length, error) bind(c,name='hx_scatter_f32_call')
      import
      type(c_ptr), value :: scatter
      real(c_float), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      real(c_float), intent(inout) :: array(*)
      integer(c_size_t), value :: length
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_scatter_f32_call
    end function

    function c_hx_scatter_f32_clone(scatter, copy, error) bind(c,name='hx_scatter_f32_clone')
      import
      type(c_ptr), value :: scatter
      type(c_ptr), intent(out) :: copy
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_scatter_f32_clone
    end function

    subroutine c_hx_scatter_f32_free(scatter) bind(c,name='hx_scatter_f32_free')
      import
      type(c_ptr), value :: scatter
    end subroutine

    function c_hx_prepared_f32_sweep(prepared, space, outputs, output_count, error) &
        bind(c,name='hx_prepared_f32_sweep')
      import
      type(c_ptr), value :: prepared
      type(c_ptr), value :: space
      type(hx_array), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_sweep
    end function

    function c_hx_prepared_f32_reduce(prepared, space, summaries, output_count, error) &
        bind(c,name='hx_prepared_f32_reduce')
      import
      type(c_ptr), value :: prepared
      type(c_ptr), value :: space
      type(hx_summary), intent(inout) :: summaries(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_reduce
    end function

    function c_hx_prepared_f32_reduce_arrays(prepared, inputs, input_count, summaries, &
        output_count, error) bind(c,name='hx_prepared_f32_reduce_arrays')
      import
      type(c_ptr), value :: prepared
      type(hx_array), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      type(hx_summary), intent(inout) :: summaries(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_reduce_arrays
    end function

    function c_hx_prepared_f32_stream(prepared, source, sink, data, rows_done, error) &
        bind(c,name='hx_prepared_f32_stream')
      import
      type(c_ptr), value :: prepared
      type(c_funptr), value :: source
      type(c_funptr), value :: sink
      type(c_ptr), value :: data
      integer(c_size_t), intent(inout) :: rows_done(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_stream
    end function

    function c_hx_eval_interval_f32(program, inputs, input_count, params, param_count, outputs, &
        output_count, error) bind(c,name='hx_eval_interval_f32')
      import
      type(c_ptr), value :: program
      type(hx_interval_f32), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_interval_f32), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_interval_f32
    end function

    function c_hx_eval_intervals_f32(program, box_count, inputs, input_count, params, param_count, &
        outputs, output_count, maybe_nan, error) bind(c,name='hx_eval_intervals_f32')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: box_count
      type(hx_interval_f32), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_interval_f32), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      logical(c_bool), intent(inout) :: maybe_nan(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_intervals_f32
    end function

    function c_hx_eval_intervals_f32_mixed(program, box_count, inputs, input_count, params, &
        param_count, outputs, output_count, maybe_nan, error) &
        bind(c,name='hx_eval_intervals_f32_mixed')
      import
      type(c_ptr), value :: program
      integer(c_size_t), value :: box_count
      type(hx_interval_f32), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(hx_interval_f32), intent(inout) :: outputs(*)
      integer(c_size_t), value :: output_count
      logical(c_bool), intent(inout) :: maybe_nan(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_eval_intervals_f32_mixed
    end function

    function c_hx_program_signs_f32(program, grid, params, param_count, signs, point_count, error) &
        bind(c,name='hx_program_signs_f32')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: grid
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      integer(c_int8_t), intent(inout) :: signs(*)
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_signs_f32
    end function

    function c_hx_program_signs_f32_mixed(program, grid, params, param_count, signs, point_count, &
        error) bind(c,name='hx_program_signs_f32_mixed')
      import
      type(c_ptr), value :: program
      type(c_ptr), value :: grid
      real(c_double), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      integer(c_int8_t), intent(inout) :: signs(*)
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_program_signs_f32_mixed
    end function

    function c_hx_batch_f32_eval_complex(batch, point_count, inputs, input_count, params, &
        param_count, outputs, output_count, error) bind(c,name='hx_batch_f32_eval_complex')
      import
      type(c_ptr), value :: batch
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      real(c_float), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_f32_eval_complex
    end function

    function c_hx_prepared_f32_eval_complex(prepared, point_count, inputs, input_count, outputs, &
        output_count, error) bind(c,name='hx_prepared_f32_eval_complex')
      import
      type(c_ptr), value :: prepared
      integer(c_size_t), value :: point_count
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_size_t), value :: input_count
      type(c_ptr), intent(in) :: outputs(*)
      integer(c_size_t), value :: output_count
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_prepared_f32_eval_complex
    end function

    function c_hx_jit_f32_disassemble(jit, text, error) bind(c,name='hx_jit_f32_disassemble')
      import
      type(c_ptr), value :: jit
      type(c_ptr), intent(out) :: text
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_jit_f32_disassemble
    end function

    function c_hx_batch_f32_disassemble(batch, text, error) &
        bind(c,name='hx_batch_f32_disassemble')
      import
      type(c_ptr), value :: batch
      type(c_ptr), intent(out) :: text
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_batch_f32_disassemble
    end function
  end interface
end module
