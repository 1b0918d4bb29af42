!> For editors: what a text asks of its host, its tokens, and the functions that there are.
module hotexpr_editors
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_options
  use hotexpr_text
  implicit none
  private
  public :: hx_outline, hx_name, hx_token, hx_use, hx_function_help
  public :: hx_list_tokens, hx_list_functions

  type :: hx_name
    character(:), allocatable :: text
  end type

  !> A piece of a text, which is `text(first:last)`. Its `kind` is such as 'number' or 'variable'.
  type :: hx_token
    character(:), allocatable :: kind
    integer :: first = 1, last = 0, line = 0, column = 0
  end type

  !> A place where a text uses a name that it does not define.
  type, extends(hx_token) :: hx_use
    character(:), allocatable :: name
    !> For a variable that the text treats as an array, the least length of each axis, or 0.
    integer(c_size_t), allocatable :: shape(:)
  end type

  !> One way to call a function.
  type :: hx_function_help
    character(:), allocatable :: name, arguments, help
  end type

  !> The names that a text uses and does not define.
  type :: hx_outline
    !> The free names, as they would be the inputs without a signature. Constants are left out.
    type(hx_name), allocatable :: variables(:)
    !> The built-in constants that it uses, such as 'e'.
    type(hx_name), allocatable :: constants(:)
    !> The functions that it calls, in lower case.
    type(hx_name), allocatable :: functions(:)
    !> Those of them that are neither built in nor in the options.
    type(hx_name), allocatable :: unknown_functions(:)
    !> Each place where such a name stands, in the order of the text.
    type(hx_use), allocatable :: uses(:)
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
    call copy_names(c_hx_outline_constant, outline, self%constants)
    call copy_uses(outline, self%uses)
    call c_hx_outline_free(outline)
  end subroutine

  !> The tokens of any text, also an unfinished one.
  subroutine hx_list_tokens(text, tokens, options, error)
    character(*), intent(in) :: text
    type(hx_token), allocatable, intent(out) :: tokens(:)
    type(hx_options), intent(in), optional :: options
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: room
    type(hx_text_span), pointer :: spans(:)
    type(c_ptr) :: list, address, failure
    integer(c_size_t) :: count(1), i

    if (c_hx_token_list_new(c_text(text, room), options_address(options), list, failure) /= HX_OK) &
      call pass_on(failure, error)
    address = c_hx_token_list_spans(list, count)
    call c_f_pointer(address, spans, count)
    allocate (tokens(count(1)))
    do i = 1, count(1)
      call copy_span(spans(i), tokens(i))
    end do
    call c_hx_token_list_free(list)
  end subroutine

  !> The built-in functions and those of the options, in alphabetical order.
  subroutine hx_list_functions(functions, options, error)
    type(hx_function_help), allocatable, intent(out) :: functions(:)
    type(hx_options), intent(in), optional :: options
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_catalog_entry), pointer :: entries(:)
    type(c_ptr) :: catalog, address, failure
    integer(c_size_t) :: count(1), i

    if (c_hx_catalog_new(options_address(options), catalog, failure) /= HX_OK) &
      call pass_on(failure, error)
    address = c_hx_catalog_entries(catalog, count)
    call c_f_pointer(address, entries, count)
    allocate (functions(count(1)))
    do i = 1, count(1)
      call copy_text(entries(i)%name, functions(i)%name)
      call copy_text(entries(i)%arguments, functions(i)%arguments)
      call copy_text(entries(i)%help, functions(i)%help)
    end do
    call c_hx_catalog_free(catalog)
  end subroutine

  subroutine copy_span(span, token)
    type(hx_text_span), intent(in) :: span
    type(hx_token), intent(inout) :: token

    call copy_text(span%kind, token%kind)
    token%first = int(span%offset) + 1
    token%last = int(span%offset + span%length)
    token%line = int(span%line)
    token%column = int(span%column)
  end subroutine

  subroutine copy_uses(outline, uses)
    type(c_ptr), intent(in) :: outline
    type(hx_use), allocatable, intent(out) :: uses(:)
    type(hx_name_use), pointer :: found(:)
    integer(c_size_t), pointer :: lengths(:)
    type(c_ptr) :: address
    integer(c_size_t) :: count(1), i

    address = c_hx_outline_uses(outline, count)
    call c_f_pointer(address, found, count)
    allocate (uses(count(1)))
    do i = 1, count(1)
      call copy_span(found(i)%span, uses(i)%hx_token)
      call copy_text(found(i)%name, uses(i)%name)
      call c_f_pointer(found(i)%shape, lengths, [found(i)%rank])
      uses(i)%shape = lengths
    end do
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
