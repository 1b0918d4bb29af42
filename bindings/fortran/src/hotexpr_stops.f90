! Generated from templates/hotexpr_stops.fypp by `./dev generate`: do not edit.
!> The checked point call. The pure procedures reach it by its C name. `details` is the address of
!> an hx_error for any failure. If it is NULL, a misuse stops with the library's report.
module hotexpr_stops
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_functions
  use hotexpr_functions_f32
  implicit none
  private :: keep, report

contains

  recursive subroutine call_or_stop(address, inputs, input_count, outputs, output_count, &
                                    details) bind(c, name='hotexpr_call_or_stop')
    real(c_double), intent(in) :: inputs(*)
    type(c_ptr), value :: address, details
    integer(c_size_t), value :: input_count, output_count
    real(c_double), intent(out) :: outputs(*)
    type(instance), pointer :: self
    type(c_ptr) :: prepared, failure

    call c_f_pointer(address, self)
    prepared = instance_address(self)
    failure = c_null_ptr
    if (c_associated(prepared)) then
      if (c_hx_prepared_call(prepared, inputs, input_count, outputs, output_count, &
                             failure) == HX_OK) return
    end if
    if (c_associated(details)) then
      call keep(failure, details)
    else
      call report(failure)
    end if
  end subroutine

  recursive subroutine call_or_stop_f32(address, inputs, input_count, outputs, output_count, &
                                    details) bind(c, name='hotexpr_call_or_stop_f32')
    real(c_float), intent(in) :: inputs(*)
    type(c_ptr), value :: address, details
    integer(c_size_t), value :: input_count, output_count
    real(c_float), intent(out) :: outputs(*)
    type(instance_f32), pointer :: self
    type(c_ptr) :: prepared, failure

    call c_f_pointer(address, self)
    prepared = instance_address_f32(self)
    failure = c_null_ptr
    if (c_associated(prepared)) then
      if (c_hx_prepared_f32_call(prepared, inputs, input_count, outputs, output_count, &
                             failure) == HX_OK) return
    end if
    if (c_associated(details)) then
      call keep(failure, details)
    else
      call report(failure)
    end if
  end subroutine

  subroutine keep(failure, address)
    type(c_ptr), intent(in) :: failure, address
    type(hx_error), allocatable :: error
    type(hx_error), pointer :: details

    call report(failure, error)
    call c_f_pointer(address, details)
    details = error
  end subroutine

  !> `failure` is NULL if there was no function to call.
  subroutine report(failure, error)
    type(c_ptr), intent(in) :: failure
    type(hx_error), allocatable, intent(out), optional :: error

    if (.not. c_associated(failure)) then
      call refuse('the function is not compiled', error)
    else if (present(error)) then
      call pass_on(failure, error)
    else if (any(c_hx_error_status(failure) == [HX_ERROR_DOMAIN, HX_ERROR_LIMIT])) then
      ! Only this point has failed, and its outputs are NaN.
      call discard(failure)
    else
      call pass_on(failure)
    end if
  end subroutine
end module
