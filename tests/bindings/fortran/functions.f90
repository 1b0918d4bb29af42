program functions
  use hotexpr
  implicit none
  type :: boundary
    type(hx_function) :: profile
  end type

  call points()
  call copies()
  call loops()
  call dialects()
contains
  include 'check.inc'

  subroutine dialects()
    type(hx_options) :: options, copied
    type(hx_function) :: f, list(2)

    call options%set(dialect='muparser  ')
    copied = options
    call options%set(dialect='hotexpr')
    call f%compile('rint(x)', 'x', copied)
    list(1) = f
    call f%compile('rint(x)', 'x', options)
    list(2) = f
    call check(list(1)%value(2.5d0) == 3, 'a copy keeps its dialect')
    call check(list(2)%value(2.5d0) == 2, 'the same text in another dialect')
  end subroutine

  subroutine points()
    type(hx_function) :: f
    type(hx_function_f32) :: single
    type(hx_program) :: program
    character(80) :: text, lines(3)
    double precision :: both(2), table(2, 2)

    text = 'x*x + y'
    call f%compile(text, 'x, y   ')
    call check(f%value([3d0, 1d0]) == 10, 'value')
    call check(f%value(3d0, 1d0) == 10, 'value of scalars')
    table = reshape([3, 0, 1, 0], [2, 2])
    call check(f%value(table(1, :)) == 10, 'a row as the point')
    lines = [character(80) :: 's = x + y  # the sum', '', 'd = x - y']
    call f%compile(lines)
    call f%values(both, [5d0, 3d0])
    call check(all(both == [8, 2]), 'values')
    call check(f%program%output_name(2) == 'd', 'names')
    call check(f%program%input_name(0) == '', 'no such name')

    call program%compile('x/a', 'x; a')
    call single%compile(program)
    call single%set('a   ', 3.0)
    call check(single%value([1.0]) == 1.0/3, 'real32')
    call single%set([2.0])
    call check(single%value([1.0]) == 0.5, 'all parameters')
    call check(single%value(1.0) == 0.5, 'a scalar, with the new parameter')
    call f%compile('a + 2*b + 3*c + 4*d + 5*f + 6*g + 7*h - 8*i')
    call check(f%value(1d0, 2d0, 3d0, 4d0, 5d0, 6d0, 7d0, 8d0) == 76, 'eight scalars')
    call f%compile('require(x > 0, x - y, "positive")')
    call check(f%value(5d0, 3d0) == 2, 'scalars through the checked call')
  end subroutine

  subroutine copies()
    type(hx_function), allocatable :: original, sourced, many(:), grown(:)
    type(hx_function) :: copy, empty
    type(boundary), allocatable :: first
    type(boundary) :: second

    allocate (original, many(3), grown(4), first)
    call original%compile('a*x', 'x; a')
    call original%set('a', 2d0)
    allocate (sourced, source=original)
    call sourced%set('a', 7d0)
    call check(sourced%value([1d0]) == 7 .and. original%value([1d0]) == 2, 'source=')
    deallocate (sourced)
    allocate (sourced, source=original)
    deallocate (sourced)

    copy = original
    many = original
    first%profile = original
    deallocate (original)
    call copy%set('a', 5d0)
    copy = copy
    call check(copy%value([1d0]) == 5 .and. many(3)%value([1d0]) == 2, 'assignment')
    grown(:3) = many
    call move_alloc(grown, many)
    call check(many(2)%value([1d0]) == 2, 'growing an array')
    second = first
    deallocate (first)
    call check(second%profile%value([1d0]) == 2, 'as a component')
    copy = empty
    call check(copy%program%input_count() == 0, 'emptied')
  end subroutine

  subroutine loops()
    type(hx_function) :: f
    double precision :: y(100)
    integer :: i

    call f%compile('x^2', 'x')
    do concurrent(i=1:100)
      y(i) = f%value([dble(i)])
    end do
    call check(all(y == [(i**2, i=1, 100)]), 'do concurrent')
    !$omp parallel do
    do i = 1, 100
      call own_function(i, y(i))
    end do
    call check(all(y == [(2*i, i=1, 100)]), 'compiling in threads')
  end subroutine

  subroutine own_function(i, y)
    integer, intent(in) :: i
    double precision, intent(out) :: y
    type(hx_function) :: f
    character(20) :: text

    write (text, '(i0, a)') i, '*x'
    call f%compile(text, 'x')
    y = f%value([2d0])
  end subroutine
end program
