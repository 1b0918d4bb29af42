module stream_ends
  implicit none
  double precision :: total = 0
contains
  integer function ones(rows)
    double precision, intent(out) :: rows(:, :)

    rows = 1
    ones = 2
  end function

  integer function add(rows)
    double precision, intent(in) :: rows(:, :)

    add = merge(size(rows, 2), 1, total < 40)
    total = total + sum(rows(1, :add))
  end function
end module

program sweeps
  use, intrinsic :: iso_fortran_env, only: int8, int64
  use hotexpr
  use stream_ends
  implicit none

  call run()
contains
  include 'check.inc'

  subroutine run()
    type(hx_options) :: options
    type(hx_function) :: f
    type(hx_function_f32) :: pair
    type(hx_program) :: program, part
    type(hx_space) :: axes(2), grid, samples
    type(hx_summary) :: summary(1)
    type(hx_state) :: state
    type(hx_error), allocatable :: error
    double precision :: values(2, 3), point(2)
    real :: table(6, 2)
    integer(int64) :: done
    integer(int8) :: signs(3)
    integer :: first

    call options%set(threads=2)
    call f%compile('10*x + y', 'x, y', options)
    call axes(1)%range(1d0, 1d0, 2)
    call axes(2)%values([5d0, 7d0, 6d0])
    call grid%product(axes)
    call hx_sweep(f, grid, values)
    call check(all(values == reshape([15, 25, 17, 27, 16, 26], [2, 3])), 'a grid')
    call hx_reduce(f, grid, summary)
    call grid%point(summary(1)%max_index, point)
    call check(summary(1)%sum == 126 .and. all(point == [2, 7]), 'a reduction')
    call hx_reduce(f, values(:, :2), summary)
    call check(summary(1)%sum == 444 .and. summary(1)%max_index == 2, 'a reduction of a table')
    call pair%compile('x; y', 'x, y')
    call hx_sweep_table(pair, grid, table)
    call check(all(table(:, 2) == [5, 7, 6, 5, 7, 6]), 'several outputs')
    call grid%zip(axes, error)
    call check(error%status == HX_ERROR_WRONG_ARITY, 'a refused zip')
    call check(grid%size() == 6, 'a refused zip')

    call samples%samples(HX_SOBOL, [0d0, 0d0], [4d0, 4d0], 4)
    call program%compile('x > a', 'x, y; a')
    call samples%filter(program, [0d0])
    call samples%reorder(HX_REVERSE)
    call samples%keep_part(0, 3)
    call samples%point(1, point)
    call check(samples%size() == 1 .and. all(point == [1, 3]), 'samples')

    call hx_stream(f, ones, add, done)
    call check(done == 5 .and. total == 55, 'a stream')

    call program%compile('min(x - a, 19 - x)', 'x; a')
    call hx_signs(program, axes(2), [6d0], signs)
    call check(all(signs == [-1, 1, 0]), 'signs')
    call hx_prune(program, [0d0], [2d0], [1d0], part)
    call f%compile(part)
    call f%set('a', 1d0)
    call check(f%value([20d0]) == 19, 'pruning')

    call program%compile('p = x*y; s = x + 1', 'x, y -> p, s')
    call hx_part(program, 1, 2, part, first)
    call check(first == 2, 'a part')
    call check(part%output_name(1) == 's', 'a part')
    call state%start(program)
    call state%set('x', 2d0)
    call check(state%get('s') == 3, 'a state by name')
    call state%set(2, 4d0)
    call check(state%get(1) == 8, 'a state by position')
  end subroutine
end program
