! Generated from templates/hotexpr_stops.fypp by `./dev generate`: do not edit.
!> Stops with the library's report, for the pure procedures, which reach these by their C names.
module hotexpr_stops
  use hotexpr_c
  use hotexpr_errors
  implicit none

contains

  recursive subroutine call_or_stop(prepared, inputs, input_count, outputs, &
                                    output_count) bind(c, name='hotexpr_call_or_stop')
    real(c_double), intent(in) :: inputs(*)
    type(c_ptr), value :: prepared
    integer(c_size_t), value :: input_count, output_count
    real(c_double), intent(out) :: outputs(*)
    type(c_ptr) :: failure

    if (.not. c_associated(prepared)) call refuse('the function is not compiled')
    if (c_hx_prepared_call(prepared, inputs, input_count, outputs, output_count, &
                           failure) /= HX_OK) call pass_on(failure)
  end subroutine

  recursive subroutine call_or_stop_f32(prepared, inputs, input_count, outputs, &
                                    output_count) bind(c, name='hotexpr_call_or_stop_f32')
    real(c_float), intent(in) :: inputs(*)
    type(c_ptr), value :: prepared
    integer(c_size_t), value :: input_count, output_count
    real(c_float), intent(out) :: outputs(*)
    type(c_ptr) :: failure

    if (.not. c_associated(prepared)) call refuse('the function is not compiled')
    if (c_hx_prepared_f32_call(prepared, inputs, input_count, outputs, output_count, &
                           failure) /= HX_OK) call pass_on(failure)
  end subroutine
end module
