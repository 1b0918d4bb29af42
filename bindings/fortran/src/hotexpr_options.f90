!> Settings for compiling.
module hotexpr_options
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_handles
  use hotexpr_text
  implicit none
  private
  public :: hx_options, options_address, options_to_change

  !> Settings for a program and all that is made from it. It starts with the defaults.
  type :: hx_options
    type(owned_handle), private :: handle
  contains
    procedure :: set
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

contains

  !> Changes the settings that are given: `call options%set(fast_math=.true.)`.
  subroutine set(self, fast_math, max_isa, max_text_bytes, max_operations, error)
    class(hx_options), intent(inout) :: self
    logical, intent(in), optional :: fast_math
    character(*), intent(in), optional :: max_isa
    integer, intent(in), optional :: max_text_bytes, max_operations
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: room
    type(c_ptr) :: options, failure

    options = options_to_change(self)
    if (present(fast_math)) call c_hx_options_set_fast_math(options, logical(fast_math, c_bool))
    if (present(max_text_bytes)) &
      call c_hx_options_set_max_text_bytes(options, int(max(max_text_bytes, 0), c_size_t))
    if (present(max_operations)) &
      call c_hx_options_set_max_operations(options, int(max(max_operations, 0), c_size_t))
    if (.not. present(max_isa)) return
    if (c_hx_options_set_max_isa(options, c_text(max_isa, room), failure) /= HX_OK) &
      call pass_on(failure, error)
  end subroutine

  !> The handle for a C call that reads it; NULL stands for the defaults.
  type(c_ptr) function options_address(options)
    type(hx_options), intent(in), optional :: options

    options_address = c_null_ptr
    if (present(options)) options_address = options%handle%address
  end function

  !> The handle for a C call that changes it.
  type(c_ptr) function options_to_change(options)
    class(hx_options), intent(inout) :: options

    if (.not. c_associated(options%handle%address)) &
      call options%handle%adopt(c_hx_options_new(), c_hx_options_free, c_hx_options_clone)
    call options%handle%make_own()
    options_to_change = options%handle%address
  end function

  impure elemental subroutine assign(self, other)
    class(hx_options), intent(inout) :: self
    type(hx_options), intent(in) :: other

    call self%handle%copy(other%handle)
  end subroutine
end module
