! Generated from templates/hotexpr_programs.fypp by `./dev generate`: do not edit.
!> A checked formula, from which functions are made.
module hotexpr_programs
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_handles
  use hotexpr_options
  use hotexpr_text
  implicit none
  private
  public :: hx_program, hx_constant, hx_version, program_address, adopt_program

  type :: hx_program
    type(owned_handle), private :: handle
  contains
    generic :: compile => compile_text, compile_lines
    generic :: assignment(=) => assign
    procedure :: input_count, param_count, output_count
    procedure :: input_name, param_name, output_name, has_default, param_default
    procedure, private :: compile_text, compile_lines, assign
  end type

contains

  !> The signature is 'x, y; a -> d'. Without one, the free names are the inputs, sorted.
  !> On failure, the program stays as it was.
  subroutine compile_text(self, text, signature, options, error)
    class(hx_program), intent(inout) :: self
    character(*), intent(in) :: text
    character(*), intent(in), optional :: signature
    type(hx_options), intent(in), optional :: options
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: text_room, signature_room
    type(c_ptr) :: program, failure

    if (c_hx_compile(c_text(text, text_room), c_text(signature, signature_room), &
                     options_address(options), program, failure) == HX_OK) &
      call adopt_program(self, program)
    call pass_on(failure, error)
  end subroutine

  subroutine compile_lines(self, text, signature, options, error)
    class(hx_program), intent(inout) :: self
    character(*), intent(in) :: text(:)
    character(*), intent(in), optional :: signature
    type(hx_options), intent(in), optional :: options
    type(hx_error), allocatable, intent(out), optional :: error
    character(:), allocatable :: joined

    call join_lines(text, joined)
    call self%compile_text(joined, signature, options, error)
  end subroutine

  !> The handle, for a C call.
  pure type(c_ptr) function program_address(program)
    class(hx_program), intent(in) :: program

    program_address = program%handle%address
  end function

  !> Takes over a handle from a C call.
  subroutine adopt_program(program, address)
    class(hx_program), intent(inout) :: program
    type(c_ptr), intent(in) :: address

    call program%handle%adopt(address, c_hx_program_free, c_hx_program_clone)
  end subroutine

  impure elemental subroutine assign(self, other)
    class(hx_program), intent(inout) :: self
    type(hx_program), intent(in) :: other

    call self%handle%copy(other%handle)
  end subroutine

  integer function input_count(self)
    class(hx_program), intent(in) :: self

    input_count = int(c_hx_program_input_count(self%handle%address))
  end function

  !> The name at `index`, from 1; '' if there is none.
  function input_name(self, index) result(name)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    character(:), allocatable :: name

    call copy_text(c_hx_program_input_name(self%handle%address, index - 1_c_size_t), name)
  end function

  integer function param_count(self)
    class(hx_program), intent(in) :: self

    param_count = int(c_hx_program_param_count(self%handle%address))
  end function

  !> The name at `index`, from 1; '' if there is none.
  function param_name(self, index) result(name)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    character(:), allocatable :: name

    call copy_text(c_hx_program_param_name(self%handle%address, index - 1_c_size_t), name)
  end function

  integer function output_count(self)
    class(hx_program), intent(in) :: self

    output_count = int(c_hx_program_output_count(self%handle%address))
  end function

  !> The name at `index`, from 1; '' if there is none.
  function output_name(self, index) result(name)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    character(:), allocatable :: name

    call copy_text(c_hx_program_output_name(self%handle%address, index - 1_c_size_t), name)
  end function

  !> Whether the signature gives the parameter at `index`, from 1, a default: 'x; a = 1.5'.
  logical function has_default(self, index)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    real(c_double) :: value(1)

    has_default = c_hx_program_param_default(self%handle%address, index - 1_c_size_t, value)
  end function

  !> That default, which a function starts with; 0 if there is none.
  real(c_double) function param_default(self, index)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    real(c_double) :: value(1)

    param_default = 0
    if (c_hx_program_param_default(self%handle%address, index - 1_c_size_t, value)) &
      param_default = value(1)
  end function

  !> The value of a formula without variables, such as '2*pi/3'; 0 on failure.
  real(c_double) function hx_constant(text, error)
    character(*), intent(in) :: text
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: room
    real(c_double) :: value(1)
    type(c_ptr) :: failure

    value = 0
    if (c_hx_constant(c_text(text, room), value, failure) /= HX_OK) call pass_on(failure, error)
    hx_constant = value(1)
  end function

  !> The library's version, such as '0.1.0'.
  function hx_version() result(version)
    character(:), allocatable :: version

    call copy_text(c_hx_version(), version)
  end function
end module
