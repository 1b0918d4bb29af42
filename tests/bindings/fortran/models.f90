! Defaults, constants, modules, tables and outlines.
program models
  use hotexpr
  implicit none

  call defaults()
  call library()

contains
  include 'check.inc'

  subroutine defaults()
    type(hx_function) :: f

    call f%compile('a*x + b', 'x; a = 2, b')
    call check(f%program%has_default(1), 'which have defaults')
    call check(.not. f%program%has_default(2), 'which have defaults')
    call check(f%program%param_default(1) == 2, 'the default')
    call f%set('b', 1d0)
    call check(f%value([3d0]) == 7, 'the default is used')
  end subroutine

  subroutine library()
    real(kind(1d0)), parameter :: x(2) = [0, 1], y(3) = [0, 1, 2], z(4) = [0, 1, 2, 3]
    real(kind(1d0)) :: cube(2, 3, 4), outputs(3)
    type(hx_options) :: options
    type(hx_function) :: f
    type(hx_outline) :: outline
    type(hx_token), allocatable :: tokens(:)
    type(hx_function_help), allocatable :: functions(:)
    type(hx_error), allocatable :: error
    integer :: i, j, k

    cube = reshape([(((x(i) + 10*y(j) + 100*z(k), i=1, 2), j=1, 3), k=1, 4)], shape(cube))
    call options%set_constant('c', 2d0)
    call options%set_table('one', z, cube(1, 1, :), 'cubic', outside='extrapolate')
    call options%set_table('two', x, y, cube(:, :, 1))
    call options%set_table('three', x, y, z, cube)
    call options%add_module('m', [character(20) :: 'g(a) = c*h(a)', 'h(a) = one(a)'])
    call f%compile('g(z + 2); two(x, y); three(x, y, z)', 'x, y, z', options)
    call f%values(outputs, [0.5d0, 1.5d0, 2.5d0])
    call check(all(outputs == [900d0, 15.5d0, 265.5d0]), 'tables and modules')

    call options%set_table('two', y, x, cube(:, :, 1), error=error)
    call check(error%status == HX_ERROR_INVALID_ARGUMENT, 'a transposed table')
    call options%add_module('n', 'g(a) = b', error)
    call check(index(error%message, "module 'n'") > 0, 'a bad module')

    call outline%read('c*rho(y) + g(x)', options)
    call check(size(outline%variables) == 2 .and. outline%variables(2)%text == 'y', 'variables')
    call check(size(outline%functions) == 2 .and. size(outline%unknown_functions) == 1, 'functions')
    call outline%read('e*A[1][2]')
    call check(outline%constants(1)%text == 'e' .and. outline%uses(2)%name == 'A', 'constants')
    call check(all(outline%uses(2)%shape == [2, 3]) .and. size(outline%uses(1)%shape) == 0, 'shapes')
    call hx_list_tokens('2*sin(', tokens, options)
    call check(size(tokens) == 4 .and. tokens(3)%kind == 'function', 'tokens')
    call check(tokens(3)%first == 3 .and. tokens(3)%last == 5, 'places')
    call hx_list_functions(functions)
    call check(functions(1)%name == 'abs' .and. functions(1)%arguments == 'x', 'the catalog')
    call outline%read('2x', error=error)
    call check(error%status == HX_ERROR_SYNTAX .and. size(outline%variables) == 0, 'bad syntax')
  end subroutine
end program
