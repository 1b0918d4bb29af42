!> What a text asks of its host, before it is compiled.
module hotexpr_outlines
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_options
  use hotexpr_text
  implicit none
  private
  public :: hx_outline, hx_name

  type :: hx_name
    character(:), allocatable :: text
  end type

  !> The names that a text uses and does not define.
  type :: hx_outline
    !> The free names, as they would be the inputs without a signature. Constants are left out.
    type(hx_name), allocatable :: variables(:)
    !> The functions that it calls, in lower case.
    type(hx_name), allocatable :: functions(:)
    !> Those of them that are neither built in nor in the options.
    type(hx_name), allocatable :: unknown_functions(:)
  contains
    procedure :: read => read_text
  end type

contains

  !> It fails for bad syntax, but not for an unknown name. On failure the lists are empty.
  subroutine read_text(self, text, options, error)
    class(hx_outline), intent(inout) :: self
    character(*), intent(in) :: text
    type(hx_options), intent(in), optional :: options
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: room
    type(c_ptr) :: outline, failure

    if (c_hx_outline_new(c_text(text, room), options_address(options), outline, failure) /= HX_OK) &
      call pass_on(failure, error)
    call copy_names(c_hx_outline_variable, outline, self%variables)
    call copy_names(c_hx_outline_function, outline, self%functions)
    call copy_names(c_hx_outline_unknown_function, outline, self%unknown_functions)
    call c_hx_outline_free(outline)
  end subroutine

  subroutine copy_names(name_at, outline, names)
    procedure(c_hx_outline_variable) :: name_at
    type(c_ptr), intent(in) :: outline
    type(hx_name), allocatable, intent(out) :: names(:)
    integer(c_size_t) :: n, i

    n = 0
    do while (c_associated(name_at(outline, n)))
      n = n + 1
    end do
    allocate (names(n))
    do i = 1, n
      call copy_text(name_at(outline, i - 1), names(i)%text)
    end do
  end subroutine
end module
