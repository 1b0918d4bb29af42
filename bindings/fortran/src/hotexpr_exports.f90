!> A program as a formula, as code in another language, or as a picture.
module hotexpr_exports
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_programs
  use hotexpr_text
  implicit none
  private
  public :: hx_export

contains

  !> The target is 'formula', 'c', 'cuda', 'hip', 'opencl', 'glsl', 'fortran', 'julia', 'matlab',
  !> 'stan', 'latex', 'dot' or 'mermaid'. Code defines a function called `name`, in 'double' or
  !> 'float', of the form 'kernel', 'ode' or 'scalar'. `arguments` names its inputs, parameters,
  !> outputs and time, and `time` is the variable that the form 'ode' takes as time. With
  !> `math='exact'` it gives the engines' bits. On failure, the text is ''.
  subroutine hx_export(program, target, text, name, precision, form, arguments, time, error, math)
    class(hx_program), intent(in) :: program
    character(*), intent(in) :: target
    character(:), allocatable, intent(out) :: text
    character(*), intent(in), optional :: name, precision, form, arguments, time, math
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: target_room, name_room
    type(c_ptr) :: options, exported, failure
    integer :: status

    options = c_hx_export_options_new()
    exported = c_null_ptr
    status = HX_OK
    call set(options, 'precision', precision, status, failure)
    call set(options, 'form', form, status, failure)
    call set(options, 'arguments', arguments, status, failure)
    call set(options, 'math', math, status, failure)
    call set(options, 'time', time, status, failure)
    if (status == HX_OK) &
      status = c_hx_program_export_with(program_address(program), c_text(target, target_room), &
                                        c_text(name, name_room), options, exported, failure)
    call take_text(exported, text)
    call c_hx_export_options_free(options)
    if (status /= HX_OK) call pass_on(failure, error)
  end subroutine

  !> Sets an option, unless an earlier one has failed.
  subroutine set(options, option, value, status, failure)
    type(c_ptr), intent(in) :: options
    character(*), intent(in) :: option
    character(*), intent(in), optional :: value
    integer, intent(inout) :: status
    type(c_ptr), intent(inout) :: failure
    character(:, c_char), allocatable, target :: option_room, value_room

    if (status == HX_OK) status = c_hx_export_options_set(options, c_text(option, option_room), &
                                                          c_text(value, value_room), failure)
  end subroutine
end module
