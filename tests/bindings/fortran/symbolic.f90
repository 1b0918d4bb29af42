program symbolic
  use hotexpr
  implicit none

  call all_checks()
contains
  include 'check.inc'

  subroutine expect(made, inputs, wanted, what)
    type(hx_program), intent(in) :: made
    integer, intent(in) :: inputs(:), wanted(:)
    character(*), intent(in) :: what
    type(hx_function) :: f
    double precision :: outputs(size(wanted))

    call f%compile(made)
    call f%values(outputs, dble(inputs))
    call check(all(outputs == wanted), what)
  end subroutine

  subroutine all_checks()
    type(hx_program) :: p, made, parts(2)
    type(hx_pattern) :: pattern
    type(hx_scatter) :: scatter
    type(hx_builder) :: builder
    type(hx_expr) :: x, two, square
    type(hx_tape) :: tape
    type(hx_error), allocatable :: error
    character(:), allocatable :: text
    double precision :: array(5)

    call p%compile('f = x*y; g = y^2')
    call hx_jacobian(p, made)
    call expect(made, [3, 5], [5, 3, 0, 10], 'jacobian')
    array = -1
    call scatter%compile(made, [1, 2, 3, 5], 5, skip_zeros=.true.)
    call scatter%values(array, [3d0, 5d0], array(:0))
    call check(all(array == [5, 3, -1, -1, 10]), 'scatter')
    call hx_value_and_gradient(p, made, 'y')
    call expect(made, [3, 5], [15, 25, 3, 10], 'value and gradient')
    call hx_hessian(p, made, 'y')
    call expect(made, [3, 5], [0, 2], 'hessian')
    call hx_jvp(p, made)
    call expect(made, [3, 5, 1, 10], [35, 100], 'jvp')
    call hx_vjp(p, made)
    call hx_jacobian(p, made, 'z', error)
    call check(error%status == HX_ERROR_UNDEFINED_VARIABLE, 'error')
    call expect(made, [3, 5, 1, 10], [5, 103], 'vjp')

    call hx_sparse_jacobian(p, made, pattern, HX_CSC)
    call expect(made, [3, 5], [5, 3, 10], 'sparse')
    call check(all(pattern%starts == [1, 2, 4]) .and. all(pattern%indices == [1, 1, 2]), 'pattern')
    call hx_sparse_hessian(p, made, pattern, HX_CSR)
    call check(all(pattern%starts == [1, 2, 3, 3, 4]), 'sparse hessian')
    call hx_dependencies(p, pattern, HX_CSR, 'x')
    call check(all(pattern%starts == [1, 2, 2]), 'dependencies')

    call hx_substitute(p, made, 'y', 't + 1')
    call expect(made, [3, 5], [18, 36], 'substitute')
    call hx_bind(p, made, 'x', [2d0])
    call expect(made, [5], [10, 25], 'bind')
    call hx_select(p, parts(1), 'g')
    call hx_select_indices(p, parts(2), [1])
    call hx_merge(parts, made)
    call expect(made, [3, 5], [25, 15], 'merge')
    call hx_scatter_outputs(p, made, [3, 1], 3)
    call expect(made, [3, 5], [25, 0, 15], 'scatter outputs')
    call hx_compile_each([character(9) :: 'x + 1', '2*x'], made)
    call expect(made, [3], [4, 6], 'each')

    call builder%start('x')
    x = builder%variable('x')
    two = builder%number(2d0)
    square = builder%apply('^', [x, two])
    x = builder%parse('x + 1')
    call builder%program([square, x], made)
    call expect(made, [3], [9, 4], 'builder')

    call hx_read_tape(p, tape)
    associate (step => tape%steps(tape%outputs(2)))
      call check(step%op == 'mul' .and. tape%steps(step%operands(1))%name == 'y', 'steps')
    end associate
    call check(all(tape%operations == 'mul') .and. all(tape%counts == 2), 'counts')
    call check(index(tape%text, 'input y') > 0, 'text')
    call hx_disassemble(p, text, batch=.false.)
    call check(len(text) > 0, 'disassembly')
  end subroutine
end program
