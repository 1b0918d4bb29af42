!> The optional `error` argument of every procedure that can fail.
module hotexpr_errors
  use, intrinsic :: iso_fortran_env, only: error_unit
  use hotexpr_c
  use hotexpr_text
  implicit none
  private
  public :: hx_error, pass_on, discard, refuse

  !> Why a call failed. Pass an allocatable one: it is allocated only on failure.
  type :: hx_error
    !> One of the HX_ERROR_ values.
    integer :: status = HX_OK
    !> The place in the formula, from 1; 0 if the fault has none.
    integer :: line = 0, column = 0
    !> The first point of a batch that failed, from 1; 0 for any other error.
    integer(c_size_t) :: point = 0
    !> One line that says what is wrong.
    character(:), allocatable :: message
    !> The message, the source line, a caret and a hint.
    character(:), allocatable :: report
  end type

contains

  !> Frees the error of a C call, and gives it to the caller, or else stops with its report.
  subroutine pass_on(failure, error)
    type(c_ptr), intent(in) :: failure
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_error) :: details

    if (.not. c_associated(failure)) return
    details%status = c_hx_error_status(failure)
    details%line = int(c_hx_error_line(failure))
    details%column = int(c_hx_error_column(failure))
    details%point = c_hx_error_point(failure) + 1
    call copy_text(c_hx_error_message(failure), details%message)
    call copy_text(c_hx_error_report(failure), details%report)
    call c_hx_error_free(failure)
    if (details%point > 0) call count_from_one(details)
    call deliver(details, error)
  end subroutine

  !> The library's text has the point's index from 0.
  subroutine count_from_one(details)
    type(hx_error), intent(inout) :: details
    character(48) :: words

    write (words, '(a, i0, a)') 'point ', details%point, ', counted from 1'
    details%message = details%message//' ('//trim(words)//')'
    details%report = details%report//c_new_line//'note: that is '//trim(words)
  end subroutine

  subroutine discard(failure)
    type(c_ptr), intent(in) :: failure

    call c_hx_error_free(failure)
  end subroutine

  !> `pass_on` for a misuse that only the binding can see.
  subroutine refuse(message, error)
    character(*), intent(in) :: message
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_error) :: details

    details%status = HX_ERROR_INVALID_ARGUMENT
    details%message = 'invalid argument: '//message
    details%report = details%message
    call deliver(details, error)
  end subroutine

  subroutine deliver(details, error)
    type(hx_error), intent(in) :: details
    type(hx_error), allocatable, intent(out), optional :: error

    if (.not. present(error)) then
      write (error_unit, '(2a)') 'hotexpr: ', details%report
      flush (error_unit)
      error stop 1
    end if
    error = details
  end subroutine
end module
