! Generated from templates/hotexpr_symbolic.fypp by `./dev generate`: do not edit.
!> New programs from old. On failure, the result stays as it was. Indices start at 1.
!> `names` lists inputs and parameters, as in 'x, y'; without it, all the inputs.
module hotexpr_symbolic
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_options
  use hotexpr_programs
  use hotexpr_text
  implicit none
  private
  public :: hx_jacobian, hx_value_and_gradient, hx_hessian, hx_jvp, hx_vjp
  public :: hx_pattern, hx_sparse_jacobian, hx_sparse_hessian, hx_dependencies
  public :: hx_substitute, hx_bind, hx_select, hx_select_indices, hx_scatter_outputs
  public :: hx_merge, hx_compile_each

  !> The places of a sparse matrix's entries.
  type :: hx_pattern
    integer :: rows = 0, columns = 0
    !> The first entry of each row (column, for HX_CSC), and then one past the last entry.
    integer, allocatable :: starts(:)
    !> The column (row, for HX_CSC) of each entry.
    integer, allocatable :: indices(:)
  end type

contains

  !> d output(i) / d name(j), with j running fastest.
  subroutine hx_jacobian(program, result, names, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    character(*), intent(in), optional :: names
    character(:, c_char), allocatable, target :: room

    if (c_hx_program_jacobian(program_address(program), c_text(names, room), &
        made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  !> The outputs and then their Jacobian, sharing their work.
  subroutine hx_value_and_gradient(program, result, names, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    character(*), intent(in), optional :: names
    character(:, c_char), allocatable, target :: room

    if (c_hx_program_value_and_gradient(program_address(program), c_text(names, room), &
        made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  !> For each output a symmetric matrix of second derivatives.
  subroutine hx_hessian(program, result, names, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    character(*), intent(in), optional :: names
    character(:, c_char), allocatable, target :: room

    if (c_hx_program_hessian(program_address(program), c_text(names, room), &
        made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  !> The Jacobian times a vector, which follows the inputs: one more for each name.
  subroutine hx_jvp(program, result, names, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    character(*), intent(in), optional :: names
    character(:, c_char), allocatable, target :: room

    if (c_hx_program_jvp(program_address(program), c_text(names, room), &
        made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  !> A vector times the Jacobian. It follows the inputs: one more for each output.
  subroutine hx_vjp(program, result, names, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    character(*), intent(in), optional :: names
    character(:, c_char), allocatable, target :: room

    if (c_hx_program_vjp(program_address(program), c_text(names, room), &
        made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  !> The pattern of the Jacobian, in HX_CSR or HX_CSC, and a program for its entries.
  subroutine hx_sparse_jacobian(program, result, pattern, layout, names, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    type(hx_pattern), intent(inout) :: pattern
    integer, intent(in) :: layout
    character(*), intent(in), optional :: names
    character(:, c_char), allocatable, target :: room
    type(c_ptr) :: places

    if (c_hx_program_sparse_jacobian(program_address(program), c_text(names, room), &
        int(layout, c_int32_t), made, places, failure) == HX_OK) then
      call adopt_program(result, made)
      call take_pattern(places, layout, pattern)
    end if
    call pass_on(failure, error)
  end subroutine

  !> The pattern of the Hessian, in HX_CSR or HX_CSC, and a program for its entries.
  subroutine hx_sparse_hessian(program, result, pattern, layout, names, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    type(hx_pattern), intent(inout) :: pattern
    integer, intent(in) :: layout
    character(*), intent(in), optional :: names
    character(:, c_char), allocatable, target :: room
    type(c_ptr) :: places

    if (c_hx_program_sparse_hessian(program_address(program), c_text(names, room), &
        int(layout, c_int32_t), made, places, failure) == HX_OK) then
      call adopt_program(result, made)
      call take_pattern(places, layout, pattern)
    end if
    call pass_on(failure, error)
  end subroutine

  !> For each output, which of the names it reads, in conditions too.
  subroutine hx_dependencies(program, result, layout, names, error)
    type(hx_program), intent(in) :: program
    type(hx_pattern), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    integer, intent(in) :: layout
    character(*), intent(in), optional :: names
    character(:, c_char), allocatable, target :: room

    if (c_hx_program_dependencies(program_address(program), c_text(names, room), &
        int(layout, c_int32_t), made, failure) == HX_OK) call take_pattern(made, layout, result)
    call pass_on(failure, error)
  end subroutine

  subroutine take_pattern(address, layout, pattern)
    type(c_ptr), intent(in) :: address
    integer, intent(in) :: layout
    type(hx_pattern), intent(out) :: pattern
    integer(c_size_t), pointer :: list(:)

    pattern%rows = int(c_hx_pattern_row_count(address))
    pattern%columns = int(c_hx_pattern_column_count(address))
    call c_f_pointer(c_hx_pattern_starts(address), list, &
                     [merge(pattern%rows, pattern%columns, layout == HX_CSR) + 1])
    pattern%starts = int(list) + 1
    call c_f_pointer(c_hx_pattern_indices(address), list, [c_hx_pattern_entry_count(address)])
    pattern%indices = int(list) + 1
    call c_hx_pattern_free(address)
  end subroutine

  !> Replaces the names by the outputs of `formulas`, all at once.
  subroutine hx_substitute(program, result, names, formulas, signature, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    character(*), intent(in) :: names, formulas
    character(*), intent(in), optional :: signature
    character(:, c_char), allocatable, target :: a, b, c

    if (c_hx_program_substitute(program_address(program), c_text(names, a), &
        c_text(formulas, b), c_text(signature, c), &
        made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  !> Fixes parameters or inputs, so that work on them is folded.
  subroutine hx_bind(program, result, names, values, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    character(*), intent(in) :: names
    real(c_double), intent(in) :: values(:)
    character(:, c_char), allocatable, target :: room

    if (c_hx_program_bind(program_address(program), c_text(names, room), &
        values, size(values, kind=c_size_t), &
        made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  !> Keeps these outputs, in this order.
  subroutine hx_select(program, result, names, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    character(*), intent(in) :: names
    character(:, c_char), allocatable, target :: room

    if (c_hx_program_select(program_address(program), c_text(names, room), &
        made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  subroutine hx_select_indices(program, result, indices, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    integer, intent(in) :: indices(:)

    if (c_hx_program_select_indices(program_address(program), &
        indices - 1_c_size_t, size(indices, kind=c_size_t), &
        made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  !> `length` outputs, of which number `indices(i)` is output `i`, and the rest are 0.
  subroutine hx_scatter_outputs(program, result, indices, length, error)
    type(hx_program), intent(in) :: program
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    integer, intent(in) :: indices(:), length

    if (c_hx_program_scatter(program_address(program), &
        indices - 1_c_size_t, size(indices, kind=c_size_t), int(max(length, 0), c_size_t), &
        made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  !> The outputs of all, with variables matched by name, and common work done once.
  subroutine hx_merge(programs, result, error)
    type(hx_program), intent(in) :: programs(:)
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure
    integer :: i

    if (c_hx_program_merge([(program_address(programs(i)), i=1, size(programs))], &
        size(programs, kind=c_size_t), made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  !> Several texts as one program, with an output for each. An error says which text it is in.
  subroutine hx_compile_each(texts, result, signature, options, error)
    character(*), intent(in) :: texts(:)
    type(hx_program), intent(inout) :: result
    character(*), intent(in), optional :: signature
    type(hx_options), intent(in), optional :: options
    type(hx_error), allocatable, intent(out), optional :: error
    type :: text_room
      character(:, c_char), allocatable :: text
    end type
    type(text_room), allocatable, target :: rooms(:)
    character(:, c_char), allocatable, target :: room
    type(c_ptr) :: addresses(size(texts)), made, failure
    integer :: i

    allocate (rooms(size(texts)))
    do i = 1, size(texts)
      addresses(i) = c_text(texts(i), rooms(i)%text)
    end do
    if (c_hx_compile_each(addresses, size(texts, kind=c_size_t), c_text(signature, room), &
        options_address(options), made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine
end module
