!> With an argument, it makes that mistake without `error`, and must stop.
program errors
  use hotexpr
  implicit none

  call mistakes()
contains
  include 'check.inc'

  subroutine mistakes()
    type(hx_function) :: f
    type(hx_options) :: options
    type(hx_error), allocatable :: error
    character(20) :: misuse
    double precision :: x(3), y(4)

    call get_command_argument(1, misuse)
    if (misuse == 'text') call f%compile('xx', 'x')
    if (misuse == 'count') call f%compile('x', 'x')
    if (misuse == 'outputs') call f%compile('x; y', 'x, y')
    if (misuse == 'parameter') call f%compile('a*x*y', 'x, y; a')
    if (misuse /= '') then
      print *, f%value([1d0, 2d0])
      stop
    end if

    call f%compile('x + 1', 'x', error=error)
    call check(.not. allocated(error), 'no error')
    call f%compile([character(20) :: 'r = 2', 'r + yy', ''], 'y', error=error)
    call check(error%status == HX_ERROR_UNDEFINED_VARIABLE, 'status')
    call check(error%line == 2 .and. error%column == 5, 'place')
    call check(index(error%report, "did you mean 'y'?") > 0, 'report')
    call check(f%value([1d0]) == 2, 'a failure leaves the function as it was')

    call f%set('a', 1d0, error)
    call check(error%status == HX_ERROR_UNDEFINED_VARIABLE, 'unknown parameter')
    x = 0
    call f%evaluate(y, x, error=error)
    call check(error%status == HX_ERROR_WRONG_ARITY, 'shapes')
    call f%evaluate_table(y, x, dim=2, error=error)
    call check(error%status == HX_ERROR_INVALID_ARGUMENT, 'dim')
    call check(hx_constant('2^10', error) == 1024, 'constant')
    call check(.not. allocated(error), 'success clears the error')

    call options%set(max_text_bytes=3, fast_math=.true.)
    call f%compile('x + 1', 'x', options, error)
    call check(error%status == HX_ERROR_LIMIT, 'options')
    call options%set(max_isa='mmx', error=error)
    call check(allocated(error), 'unknown instruction set')
  end subroutine
end program
