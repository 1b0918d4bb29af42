program arrays
  use hotexpr
  implicit none
  type :: particle
    double precision :: x, energy
  end type
  type(hx_function) :: f, pair
  type(hx_function_f32) :: single
  type(particle) :: particles(5)
  double precision :: x(6, 5, 40), y(6, 5, 40), out(6, 5, 40), expected(6, 5, 40)
  double precision :: table(6, 5, 2), rows(2, 5), deep(2, 1, 2, 1, 2, 1, 2), deeper(2, 1, 2, 1, 2, 1, 2)
  real :: narrow(3)
  integer :: i

  x = reshape([(i, i=1, size(x))], shape(x))
  y = 1/x
  call f%compile('a*x + y', 'x, y; a')
  call f%set('a', 2d0)
  call f%evaluate(out, x, y)
  call check(all(out == 2*x + y), 'whole arrays')

  out = 0
  expected = 0
  expected(2:5, ::2, :20) = 2*x(6:3:-1, 1:3, ::2) + y(1:4, 3:, 21:)
  call f%evaluate(out(2:5, ::2, :20), x(6:3:-1, 1:3, ::2), y(1:4, 3:, 21:))
  call check(all(out == expected), 'sections')
  call f%evaluate(out(:, :, 1), x(:, 1:1, 1), y(1:1, :, 1))
  call check(out(4, 3, 1) == 2*x(4, 1, 1) + y(1, 3, 1), 'axes of extent 1')
  call f%evaluate(out(:0, :, :), x(:0, :, :), y(:0, :, :))

  particles = [(particle(i, 0), i=1, 5)]
  call f%evaluate(particles%energy, particles%x, [1d0])
  call check(all(particles%energy == [3, 5, 7, 9, 11]), 'components')
  deep = reshape([(i, i=1, 16)], shape(deep))
  call f%evaluate(deeper, deep, deep)
  call check(all(deeper == 3*deep), 'seven axes')

  call pair%compile('x + y; x - y', 'x, y')
  call pair%evaluate_table(table, x(:, :, 3:4))
  call check(all(table(:, :, 1) == x(:, :, 3) + x(:, :, 4)) .and. all(table(:, :, 2) == -30), 'table')
  call pair%evaluate_table(rows, x(1:2, :, 1), dim=1)
  call check(all(rows(1, :) == 2*x(1, :, 1) + 1) .and. all(rows(2, :) == -1), 'dim')

  call single%compile('x/3')
  call single%evaluate(narrow, [1.0, 2.0, 3.0])
  call check(all(narrow == [1.0, 2.0, 3.0]/3), 'real32')
contains
  include 'check.inc'
end program
