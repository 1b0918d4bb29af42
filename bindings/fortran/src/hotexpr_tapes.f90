!> What a program has become: its tape, and its machine code.
module hotexpr_tapes
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_programs
  use hotexpr_text
  implicit none
  private
  public :: hx_step, hx_tape, hx_read_tape, hx_disassemble

  !> One instruction. Its operands are earlier steps; they and `index` start at 1.
  type :: hx_step
    character(:), allocatable :: op, name
    integer, allocatable :: operands(:)
    integer :: index = 1
    real(c_double) :: value = 0
    !> For a 'lookup', the numbers that it reads.
    real(c_double), allocatable :: table(:)
  end type

  !> What a program computes, after folding and sharing.
  type :: hx_tape
    type(hx_step), allocatable :: steps(:)
    !> The step that gives each output.
    integer, allocatable :: outputs(:)
    !> Each operation that occurs, and how often.
    character(16), allocatable :: operations(:)
    integer, allocatable :: counts(:)
    character(:), allocatable :: text
  end type

contains

  subroutine hx_read_tape(program, tape, error)
    type(hx_program), intent(in) :: program
    type(hx_tape), intent(out) :: tape
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_instruction), pointer :: instructions(:)
    type(hx_operation_count), pointer :: counts(:)
    integer(c_size_t), pointer :: outputs(:)
    character(:), allocatable :: op
    type(c_ptr) :: handle, address, failure
    integer(c_size_t) :: count(1), i

    if (c_hx_tape_new(program_address(program), handle, failure) == HX_OK) then
      address = c_hx_tape_instructions(handle, count)
      call c_f_pointer(address, instructions, count)
      allocate (tape%steps(count(1)))
      do i = 1, count(1)
        call read_step(handle, instructions(i), tape%steps(i))
      end do
      address = c_hx_tape_outputs(handle, count)
      call c_f_pointer(address, outputs, count)
      tape%outputs = int(outputs) + 1
      address = c_hx_tape_operation_counts(handle, count)
      call c_f_pointer(address, counts, count)
      allocate (tape%operations(count(1)), tape%counts(count(1)))
      do i = 1, count(1)
        call copy_text(counts(i)%op, op)
        tape%operations(i) = op
        tape%counts(i) = int(counts(i)%count)
      end do
      if (c_hx_tape_text(handle, address, failure) == HX_OK) call take_text(address, tape%text)
      call c_hx_tape_free(handle)
    end if
    call pass_on(failure, error)
  end subroutine

  subroutine read_step(tape, instruction, step)
    type(c_ptr), intent(in) :: tape
    type(hx_instruction), intent(in) :: instruction
    type(hx_step), intent(out) :: step
    integer(c_size_t), pointer :: operands(:)
    real(c_double), pointer :: table(:)
    integer(c_size_t) :: count(1)
    type(c_ptr) :: address

    call copy_text(instruction%op, step%op)
    call copy_text(instruction%name, step%name)
    call c_f_pointer(instruction%operands, operands, [instruction%operand_count])
    step%operands = int(operands) + 1
    step%index = int(instruction%index) + 1
    step%value = instruction%value
    if (step%op /= 'lookup') return
    address = c_hx_tape_table(tape, instruction%index, count)
    call c_f_pointer(address, table, count)
    step%table = table
  end subroutine

  !> The machine code in double: for arrays with `batch`, else for one point.
  subroutine hx_disassemble(program, text, batch, error)
    type(hx_program), intent(in) :: program
    character(:), allocatable, intent(out) :: text
    logical, intent(in) :: batch
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: engine, address, failure

    text = ''
    if (batch) then
      if (c_hx_batch_new(program_address(program), engine, failure) == HX_OK) then
        if (c_hx_batch_disassemble(engine, address, failure) == HX_OK) call take_text(address, text)
      end if
      call c_hx_batch_free(engine)
    else
      if (c_hx_jit_new(program_address(program), engine, failure) == HX_OK) then
        if (c_hx_jit_disassemble(engine, address, failure) == HX_OK) call take_text(address, text)
      end if
      call c_hx_jit_free(engine)
    end if
    call pass_on(failure, error)
  end subroutine
end module
