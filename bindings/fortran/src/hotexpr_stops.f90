! Generated from templates/hotexpr_stops.fypp by `./dev generate`: do not edit.
!> Stops with the library's report, for the pure procedures, which reach these by their C names.
module hotexpr_stops
  use hotexpr_c
  use hotexpr_errors
  implicit none

contains

  subroutine stop_point(prepared, input_count, output_count, outputs) &
    bind(c, name='hotexpr_stop_point')
    type(c_ptr), value :: prepared
    integer(c_size_t), value :: input_count, output_count
    real(c_double), intent(out) :: outputs(*)
    type(c_ptr) :: failure

    if (.not. c_associated(prepared)) call refuse('the function is not compiled')
    ! The call is known to fail before it reads an input.
    if (c_hx_prepared_call(prepared, [0.0_c_double], input_count, outputs, output_count, &
                           failure) /= HX_OK) call pass_on(failure)
  end subroutine

  subroutine stop_point_f32(prepared, input_count, output_count, outputs) &
    bind(c, name='hotexpr_stop_point_f32')
    type(c_ptr), value :: prepared
    integer(c_size_t), value :: input_count, output_count
    real(c_float), intent(out) :: outputs(*)
    type(c_ptr) :: failure

    if (.not. c_associated(prepared)) call refuse('the function is not compiled')
    ! The call is known to fail before it reads an input.
    if (c_hx_prepared_f32_call(prepared, [0.0_c_float], input_count, outputs, output_count, &
                           failure) /= HX_OK) call pass_on(failure)
  end subroutine
end module
