! Generated from templates/hotexpr_states.fypp by `./dev generate`: do not edit.
!> One point that changes a little at a time.
module hotexpr_states
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_handles
  use hotexpr_programs
  use hotexpr_text
  implicit none
  private
  public :: hx_state

  !> Values for a program's inputs and parameters, and what has been computed from them. Give each
  !> thread a copy. A key is a name, or a position from 1.
  type :: hx_state
    type(owned_handle), private :: handle
  contains
    procedure :: start
    generic :: set => set_key, set_key_at
    generic :: get => get_key, get_key_at
    generic :: assignment(=) => assign
    procedure, private :: set_key, set_key_at, get_key, get_key_at, assign
  end type

contains

  !> Only the parameters with a default then have a value.
  subroutine start(self, program, error)
    class(hx_state), intent(inout) :: self
    type(hx_program), intent(in) :: program
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: state, failure

    if (c_hx_state_new(program_address(program), state, failure) == HX_OK) &
      call self%handle%adopt(state, c_hx_state_free, c_hx_state_clone)
    call pass_on(failure, error)
  end subroutine

  impure elemental subroutine assign(self, other)
    class(hx_state), intent(inout) :: self
    type(hx_state), intent(in) :: other

    call self%handle%copy(other%handle)
  end subroutine

  !> Sets an input or a parameter.
  subroutine set_key(self, key, value, error)
    class(hx_state), intent(inout) :: self
    character(*), intent(in) :: key
    real(c_double), intent(in) :: value
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: room
    type(c_ptr) :: failure

    call self%handle%make_own()
    if (c_hx_state_set(self%handle%address, c_text(adjustl(key), room), value, failure) /= HX_OK) &
      call pass_on(failure, error)
  end subroutine

  !> The value of an output; 0 on failure. It computes only what that needs and does not have.
  real(c_double) function get_key(self, key, error)
    class(hx_state), intent(inout) :: self
    character(*), intent(in) :: key
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: room
    real(c_double) :: value(1)
    type(c_ptr) :: failure

    value = 0
    call self%handle%make_own()
    if (c_hx_state_get(self%handle%address, c_text(adjustl(key), room), value, failure) /= HX_OK) &
      call pass_on(failure, error)
    get_key = value(1)
  end function

  !> Sets an input or a parameter.
  subroutine set_key_at(self, key, value, error)
    class(hx_state), intent(inout) :: self
    integer, intent(in) :: key
    real(c_double), intent(in) :: value
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: failure

    call self%handle%make_own()
    if (c_hx_state_set_at(self%handle%address, key - 1_c_size_t, value, failure) /= HX_OK) &
      call pass_on(failure, error)
  end subroutine

  !> The value of an output; 0 on failure. It computes only what that needs and does not have.
  real(c_double) function get_key_at(self, key, error)
    class(hx_state), intent(inout) :: self
    integer, intent(in) :: key
    type(hx_error), allocatable, intent(out), optional :: error
    real(c_double) :: value(1)
    type(c_ptr) :: failure

    value = 0
    call self%handle%make_own()
    if (c_hx_state_get_at(self%handle%address, key - 1_c_size_t, value, failure) /= HX_OK) &
      call pass_on(failure, error)
    get_key_at = value(1)
  end function
end module
