! Export, with each option and its errors.
program export
  use hotexpr
  implicit none

  call run()

contains

  subroutine run()
    type(hx_program) :: rates
    type(hx_error), allocatable :: error
    character(:), allocatable :: text

    call rates%compile('-(k)*x*s', 'x, s; k')
    call hx_export(rates, 'formula   ', text)
    call check(text == '-k*x*s', 'a formula')
    call hx_export(rates, 'fortran', text, 'rhs', 'float', 'ode', 'y, q, dy, now', 's')
    call check(index(text, 'subroutine rhs(dy, y, q, now)') == 1, 'the head')
    call check(index(text, 'c_float') > 0 .and. index(text, 'dy(1) = -k*x*now') > 0, 'the body')

    call hx_export(rates, 'c', text, precision='half', form='pde', error=error)
    call check(index(error%message, 'half') > 0 .and. text == '', 'the first bad option')
    call hx_export(rates, 'stan', text, precision='float', error=error)
    call check(error%status == HX_ERROR_UNSUPPORTED_OPERATION, 'what a target lacks')
  end subroutine

  include 'check.inc'
end program
