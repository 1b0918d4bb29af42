!> With an argument, it makes that mistake without `error`, and must stop.
program errors
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan
  use hotexpr
  implicit none

  call mistakes()
  call failed_points()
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
    if (misuse == 'array') call f%compile('q[x + y]', 'x, y; q[]')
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

  subroutine failed_points()
    type(hx_function) :: f
    type(hx_function_f32) :: narrow
    type(hx_options) :: options
    type(hx_error), allocatable :: error
    double precision, target :: q(2) = [5, 6]
    double precision :: y(2)
    real :: z(1)

    call f%values(y, [1d0], error)
    call check(index(error%message, 'not compiled') > 0, 'no function')
    call f%compile('require(x > 0, x, "negative"); 7', 'x')
    call f%values(y, [-1d0])
    call check(all(ieee_is_nan(y)), 'a broken requirement')
    call f%values(y, [-1d0], error)
    call check(error%status == HX_ERROR_DOMAIN .and. index(error%message, 'negative') > 0, 'its cause')
    call check(all(ieee_is_nan(y)) .and. status_at(f, -1d0) == HX_ERROR_DOMAIN, 'in a pure procedure')
    call f%values(y, [2d0], error)
    call check(.not. allocated(error) .and. all(y == [2, 7]), 'the next point')
    call f%values(y, [1d0, 2d0], error)
    call check(error%status == HX_ERROR_WRONG_ARITY, 'a wrong count')

    call options%set(max_iterations=50)
    call f%compile('{ t = x; while t > 0 { t += 1 }; t }', 'x', options)
    call check(ieee_is_nan(f%value(1d0)) .and. ieee_is_nan(f%value([1d0])), 'an endless loop')
    call check(f%value(-1d0) == -1, 'a loop that ends')
    call f%values(y(:1), [1d0], error)
    call check(error%status == HX_ERROR_LIMIT, 'the limit')
    call narrow%compile(f%program)
    call narrow%values(z, [1.0], error)
    call check(error%status == HX_ERROR_LIMIT .and. ieee_is_nan(narrow%value(1.0)), 'in float')

    call f%compile('{ t = require(x > -9, x, "low"); while t > 0 { t += 1 }; t + q[1] }', 'x; q[]', options)
    call f%values(y(:1), [0d0], error)
    call check(index(error%message, 'not bound') > 0, 'an array that is not bound')
    call f%set('q', q, error)
    call check(index(error%message, 'use bind_array') > 0, 'set for an array of the host')
    call f%set('q', 1d0, error)
    call check(index(error%message, 'use bind_array') > 0, 'the same with a number')
    call f%bind_array('q', q)
    call f%set([double precision ::])
    call f%set('q', 1d0, error)
    call check(index(error%message, 'use bind_array') > 0, 'and once the parameters have values')
    call check(ieee_is_nan(f%value(1d0)) .and. ieee_is_nan(f%value(-10d0)), 'beside an array')
    call check(f%value(0d0) == 6, 'a good point beside an array')

    call f%compile('require(x > 0, x, "low")', 'x')
    call f%evaluate(y, [1d0, -1d0], error=error)
    call check(error%point == 2 .and. index(error%message, 'point 2, counted from 1') > 0, 'which')
    call check(index(error%report, 'point 2, counted from 1') > 0, 'which point, in the report')
  end subroutine

  pure integer function status_at(f, x)
    type(hx_function), intent(in) :: f
    double precision, intent(in) :: x
    type(hx_error), allocatable :: error
    double precision :: y(2)

    call f%values(y, [x], error)
    status_at = HX_OK
    if (allocated(error)) status_at = error%status
  end function
end program
