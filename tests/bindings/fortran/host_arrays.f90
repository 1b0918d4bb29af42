program host_arrays
  use, intrinsic :: ieee_arithmetic
  use hotexpr
  implicit none

  call sections()
  call matrices()
  call copies()
  call programs()
  call threads()
  call budget()
contains
  include 'check.inc'

  subroutine sections()
    type :: particle
      double precision :: mass, charge
    end type
    type(hx_function) :: f
    type(hx_function_f32) :: single
    type(hx_error), allocatable :: error
    type(particle), target :: particles(3)
    double precision, target :: q(-2:7)
    double precision, pointer :: none(:), charges(:)
    real, target :: narrow(3)
    double precision :: odd(7), out(7)
    integer :: i

    call f%bind_array('q', q, error)
    call check(allocated(error), 'not compiled')
    call f%compile('q[i] + 100*size(q)', 'i; q[]')
    call f%evaluate(out(:1), [0d0], error=error)
    call check(index(error%message, "'q' is not bound") > 0, 'unbound')
    q = [(i, i=1, 10)]
    call f%bind_array('q', q)
    call check(f%value(0d0) == 1001, 'the first element')
    call f%bind_array('q', q(7:-2:-3))
    q(4) = 70
    call check(f%value(1d0) == 470, 'a section is not copied')
    odd = [3d0, -1d0, 4d0, 0.5d0, ieee_value(1d0, ieee_quiet_nan), ieee_value(1d0, ieee_positive_inf), &
           -huge(1d0)]
    call f%evaluate(out, odd)
    call check(out(1) == 401 .and. all(ieee_is_nan(out(2:))), 'no index reads outside')
    call f%bind_array('q', q(1:0))
    call check(ieee_is_nan(f%value(0d0)), 'an empty section')

    particles = [(particle(i, -i), i=1, 3)]
    call f%bind_array('q', particles%charge, error)
    if (allocated(error)) then
      call check(index(error%message, 'bind a pointer') > 0, 'what to do about a component')
      charges => particles%charge
      call f%bind_array('q', charges)
    end if
    particles(3)%charge = 5
    call check(f%value(1d0) == 298 .and. f%value(2d0) == 305, 'a component is not copied')

    call f%bind_array('p', q, error)
    call check(error%status == HX_ERROR_UNDEFINED_VARIABLE, 'an unknown name')
    none => null()
    call f%bind_array('q', none)
    call f%evaluate(out, odd, error=error)
    call check(allocated(error), 'a null pointer unbinds')

    narrow = [1, 2, 3]
    call single%compile('sum(q)*x', 'x; q[]')
    call single%bind_array('q', narrow(::2))
    call check(single%value(2.0) == 8, 'real32')
  end subroutine

  subroutine matrices()
    type(hx_function) :: f
    type(hx_error), allocatable :: error
    double precision, target :: p(3, 4)
    double precision :: a(2, 3)
    integer :: i

    p = reshape([(i, i=1, 12)], shape(p))
    a = reshape([1, 0, 10, 0, 100, 0], shape(a))
    call f%compile('(A @ p[i] + b)[0]', 'i; A[2][3], p[][3], b[2]')
    call check(f%program%array_count() == 1, 'the count')
    call check(f%program%array_name(1) == 'p', 'names')
    call check(all(f%program%array_shape(1) == [0, 3]), 'shapes')
    call f%set('A', a)
    call f%bind_array('p', p, transposed=.true.)
    call f%set('b', [0.5d0, 0d0])
    call check(f%value(1d0) == 654.5d0, 'columns as rows')
    call f%bind_array('p', p(2:, 2:))
    call check(f%value(1d0) == 1296.5d0, 'indices in their order')
    call f%bind_array('p', p, error=error)
    call check(index(error%message, 'p[][3]') > 0, 'a wrong shape')
    call f%set('A', transpose(a), error)
    call check(allocated(error), 'a matrix of the wrong shape')
    call f%set('b', [1d0], error)
    call check(allocated(error), 'a vector of the wrong length')
  end subroutine

  subroutine copies()
    type(hx_function) :: f, other
    type(hx_function), allocatable :: list(:)
    double precision, target :: q(3)
    integer :: i

    q = [1, 2, 4]
    call f%compile('a*sum(q) + size(r)', '; a, q[], r[]')
    call f%set('a', 10d0)
    allocate (list(1), source=f)
    call f%bind_array('r', q)
    call f%bind_array('q', q(:1))
    list = [list, f, f]
    call list(1)%bind_array('q', q(2:))
    call list(1)%bind_array('r', q(:0))
    call list(3)%bind_array('q', q)
    call f%bind_array('q', q(3:))
    call check(f%value(q(:0)) == 43, 'the original')
    do i = 1, 40
      call f%compile('1')
      call other%compile('2')
    end do
    call check(all([(list(i)%value(q(:0)), i=1, 3)] == [60, 13, 73]), 'copies have their own bindings')
  end subroutine

  subroutine programs()
    type(hx_program) :: program, slope, copy
    type(hx_function) :: f
    type(hx_state) :: state
    double precision, target :: q(3)
    double precision :: value(1)

    q = [1, 2, 4]
    call program%compile('y = x*sum(q)', 'x; q[] -> y')
    call program%bind_array('q', q)
    call hx_jacobian(program, slope)
    call f%compile(program)
    call state%start(program)
    call program%bind_array('q', q(:1))
    call hx_eval_checked(program, [2d0], value)
    call check(value(1) == 2, 'a program')
    copy = slope
    call hx_eval_checked(copy, [2d0], value)
    call state%set('x', 2d0)
    call check(value(1) == 7 .and. f%value(2d0) == 14, 'what is made of it keeps the old binding')
    call check(state%get('y') == 14, 'a state')
    call f%bind_array('q', q(2:))
    call hx_eval_checked(f%program, [2d0], value)
    call check(value(1) == 12 .and. f%value(2d0) == 12, "a function's program")
  end subroutine

  subroutine threads()
    type(hx_function) :: f
    double precision, target :: q(5, 64)
    double precision :: sums(64)
    integer :: i

    q = reshape([(i, i=1, size(q))], shape(q))
    call f%compile('x*sum(q)', 'x; q[]')
    !$omp parallel do
    do i = 1, size(sums)
      sums(i) = sum_by(f, q(:, i))
    end do
    call check(all(sums == sum(q, 1)), 'threads')
  end subroutine

  double precision function sum_by(f, column)
    type(hx_function), intent(in) :: f
    double precision, target, intent(in) :: column(:)
    type(hx_function) :: own

    own = f
    call own%bind_array('q', column)
    sum_by = own%value(1d0)
  end function

  subroutine budget()
    type(hx_options) :: options
    type(hx_function) :: f
    type(hx_error), allocatable :: error
    double precision :: out(1)

    call options%set(max_iterations=10)
    call f%compile('{ n = 0; while n < x { n += 1 }; n }', 'x', options)
    call f%evaluate(out, [11d0], error=error)
    call check(f%value(10d0) == 10 .and. error%status == HX_ERROR_LIMIT, 'max_iterations')
  end subroutine
end program
