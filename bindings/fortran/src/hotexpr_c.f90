! Generated from hotexpr.h by `./dev generate`: do not edit.
!> The functions and callbacks of the C API, each as c_NAME.
module hotexpr_c
  use, intrinsic :: iso_c_binding
  use hotexpr_types
  implicit none

  abstract interface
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

    subroutine c_hx_destructor(data) bind(c)
      import
      type(c_ptr), value :: data
    end subroutine

    subroutine c_hx_kernel(inputs, params, outputs) bind(c)
      import
      real(c_double), intent(in) :: inputs(*)
      real(c_double), intent(in) :: params(*)
      real(c_double), intent(inout) :: outputs(*)
    end subroutine

    subroutine c_hx_direct_kernel() bind(c)
      import
    end subroutine

    subroutine c_hx_kernel_f32(inputs, params, outputs) bind(c)
      import
      real(c_float), intent(in) :: inputs(*)
      real(c_float), intent(in) :: params(*)
      real(c_float), intent(inout) :: outputs(*)
    end subroutine
  end interface

  interface
    function c_hx_version() bind(c,name='hx_version')
      import
      type(c_ptr) :: c_hx_version
    end function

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

    function c_hx_options_add_function(options, function, error) &
        bind(c,name='hx_options_add_function')
      import
      type(c_ptr), value :: options
      type(hx_host_function), intent(in) :: function(*)
      type(c_ptr), intent(out) :: error
      integer(c_int32_t) :: c_hx_options_add_function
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

    subroutine c_hx_options_free(options) bind(c,name='hx_options_free')
      import
      type(c_ptr), value :: options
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

    subroutine c_hx_program_free(program) bind(c,name='hx_program_free')
      import
      type(c_ptr), value :: program
    end subroutine

    subroutine c_hx_string_free(text) bind(c,name='hx_string_free')
      import
      type(c_ptr), value :: text
    end subroutine
  end interface
end module
