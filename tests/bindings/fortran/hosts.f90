! Procedures as host functions.
module host_procedures
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine cubed(x, y, failed)
    real(real64), intent(in) :: x(:)
    real(real64), intent(out) :: y(:)
    logical, intent(inout) :: failed

    y = x**3
    failed = x(1) < 0
  end subroutine

  subroutine slope(x, y, failed)
    real(real64), intent(in) :: x(:)
    real(real64), intent(out) :: y(:)
    logical, intent(inout) :: failed

    y = 3*x**2
    failed = .false.
  end subroutine

  ! It differs from `cubed`, so that the test can tell which ran.
  subroutine columns(x, y, failed)
    real(real64), intent(in) :: x(:, :)
    real(real64), intent(out) :: y(:, :)
    logical, intent(inout) :: failed

    y = x**3 + size(x, 1)
    failed = any(x < 0)
  end subroutine
end module

program hosts
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan
  use hotexpr
  use host_procedures
  implicit none

  ! A block, since a main program's own variables are never finalised.
  block
    type(hx_options) :: options
    type(hx_function) :: f
    type(hx_error), allocatable :: error
    real(real64) :: y(2)

    call hx_add_function(options, 'cubed', cubed, 1, aliases='third', is_pure=.true., &
                         derivative=slope, array_form=columns)
    call hx_add_function(options, 'THIRD', cubed, 1, error=error)
    call check(allocated(error), 'a name that is taken')
    call check(hx_function_count(options) == 1, 'the count')
    call check(hx_function_name(options, 1) == 'cubed', 'the name')
    call check(hx_find_function(options, 'Third') == 1, 'an alias')
    call check(hx_find_function(options, 'f') == 0, 'a missing name')

    call f%compile('third(x) + diff(cubed(x), x)', 'x', options)
    call check(nint(f%value([2d0])) == 20, 'a point')
    call check(ieee_is_nan(f%value(-2d0)), 'a point that fails')
    call f%values(y(:1), [-2d0], error)
    call check(index(error%message, 'cubed') > 0, 'its cause')
    call f%evaluate(y, [1d0, 2d0])
    call check(all(nint(y) == [6, 22]), 'the array form')
    call f%evaluate(y, [1d0, -2d0], error=error)
    call check(error%status == HX_ERROR_DOMAIN, 'a failure')
  end block

contains
  include 'check.inc'
end program
