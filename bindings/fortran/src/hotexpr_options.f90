! Generated from templates/hotexpr_options.fypp by `./dev generate`: do not edit.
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
    procedure :: set, set_constant
    generic :: add_module => add_module_text, add_module_lines
    generic :: set_table => set_table_1, set_table_2, set_table_3
    procedure, private :: add_module_text, add_module_lines, set_table_1, set_table_2, set_table_3
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

contains

  !> Changes the settings that are given: `call options%set(fast_math=.true.)`.
  subroutine set(self, fast_math, max_isa, max_text_bytes, max_operations, threads, error)
    class(hx_options), intent(inout) :: self
    logical, intent(in), optional :: fast_math
    character(*), intent(in), optional :: max_isa
    integer, intent(in), optional :: max_text_bytes, max_operations, threads
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: room
    type(c_ptr) :: options, failure

    options = options_to_change(self)
    if (present(fast_math)) call c_hx_options_set_fast_math(options, logical(fast_math, c_bool))
    if (present(max_text_bytes)) &
      call c_hx_options_set_max_text_bytes(options, int(max(max_text_bytes, 0), c_size_t))
    if (present(max_operations)) &
      call c_hx_options_set_max_operations(options, int(max(max_operations, 0), c_size_t))
    if (present(threads)) call c_hx_options_set_threads(options, int(max(threads, 1), c_size_t))
    if (.not. present(max_isa)) return
    if (c_hx_options_set_max_isa(options, c_text(max_isa, room), failure) /= HX_OK) &
      call pass_on(failure, error)
  end subroutine

  !> Gives `name` a value in every program.
  subroutine set_constant(self, name, value, error)
    class(hx_options), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: room
    type(c_ptr) :: failure

    if (c_hx_options_set_constant(options_to_change(self), c_text(adjustl(name), room), value, &
                                  failure) /= HX_OK) call pass_on(failure, error)
  end subroutine

  !> Parses and checks a text of definitions, which every program may then use.
  subroutine add_module_text(self, name, text, error)
    class(hx_options), intent(inout) :: self
    character(*), intent(in) :: name, text
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: name_room, text_room
    type(c_ptr) :: failure

    if (c_hx_options_add_module(options_to_change(self), c_text(adjustl(name), name_room), &
                                c_text(text, text_room), failure) /= HX_OK) &
      call pass_on(failure, error)
  end subroutine

  subroutine add_module_lines(self, name, text, error)
    class(hx_options), intent(inout) :: self
    character(*), intent(in) :: name, text(:)
    type(hx_error), allocatable, intent(out), optional :: error
    character(:), allocatable :: joined

    call join_lines(text, joined)
    call self%add_module_text(name, joined, error)
  end subroutine

  !> Makes `name` a function that interpolates `values`, which has an axis for each list of knots.
  !> `interpolation` is 'nearest', 'linear' (the default) or 'cubic', and `outside` is 'nan' (the
  !> default), 'clamp', 'extrapolate' or 'periodic'.
  subroutine set_table_1(self, name, x, values, interpolation, outside, error)
    class(hx_options), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: x(:), values(:)
    character(*), intent(in), optional :: interpolation, outside
    type(hx_error), allocatable, intent(out), optional :: error
    integer, parameter :: backward(1) = [1]
    character(:, c_char), allocatable, target :: name_room, interpolation_room, outside_room
    integer(c_size_t) :: counts(1)
    type(c_ptr) :: failure

    counts = [size(x)]
    if (any(counts /= shape(values))) then
      call refuse('the values of a table must have an axis as long as each list of knots', error)
    else if (c_hx_options_set_table( &
             options_to_change(self), c_text(adjustl(name), name_room), counts, 1_c_size_t, &
             [x], sum(counts), reshape(values, counts(backward), order=backward), &
             product(counts), c_text(interpolation, interpolation_room), &
             c_text(outside, outside_room), failure) /= HX_OK) then
      call pass_on(failure, error)
    end if
  end subroutine

  !> Makes `name` a function that interpolates `values`, which has an axis for each list of knots.
  !> `interpolation` is 'nearest', 'linear' (the default) or 'cubic', and `outside` is 'nan' (the
  !> default), 'clamp', 'extrapolate' or 'periodic'.
  subroutine set_table_2(self, name, x, y, values, interpolation, outside, error)
    class(hx_options), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: x(:), y(:), values(:, :)
    character(*), intent(in), optional :: interpolation, outside
    type(hx_error), allocatable, intent(out), optional :: error
    integer, parameter :: backward(2) = [2, 1]
    character(:, c_char), allocatable, target :: name_room, interpolation_room, outside_room
    integer(c_size_t) :: counts(2)
    type(c_ptr) :: failure

    counts = [size(x), size(y)]
    if (any(counts /= shape(values))) then
      call refuse('the values of a table must have an axis as long as each list of knots', error)
    else if (c_hx_options_set_table( &
             options_to_change(self), c_text(adjustl(name), name_room), counts, 2_c_size_t, &
             [x, y], sum(counts), reshape(values, counts(backward), order=backward), &
             product(counts), c_text(interpolation, interpolation_room), &
             c_text(outside, outside_room), failure) /= HX_OK) then
      call pass_on(failure, error)
    end if
  end subroutine

  !> Makes `name` a function that interpolates `values`, which has an axis for each list of knots.
  !> `interpolation` is 'nearest', 'linear' (the default) or 'cubic', and `outside` is 'nan' (the
  !> default), 'clamp', 'extrapolate' or 'periodic'.
  subroutine set_table_3(self, name, x, y, z, values, interpolation, outside, error)
    class(hx_options), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: x(:), y(:), z(:), values(:, :, :)
    character(*), intent(in), optional :: interpolation, outside
    type(hx_error), allocatable, intent(out), optional :: error
    integer, parameter :: backward(3) = [3, 2, 1]
    character(:, c_char), allocatable, target :: name_room, interpolation_room, outside_room
    integer(c_size_t) :: counts(3)
    type(c_ptr) :: failure

    counts = [size(x), size(y), size(z)]
    if (any(counts /= shape(values))) then
      call refuse('the values of a table must have an axis as long as each list of knots', error)
    else if (c_hx_options_set_table( &
             options_to_change(self), c_text(adjustl(name), name_room), counts, 3_c_size_t, &
             [x, y, z], sum(counts), reshape(values, counts(backward), order=backward), &
             product(counts), c_text(interpolation, interpolation_room), &
             c_text(outside, outside_room), failure) /= HX_OK) then
      call pass_on(failure, error)
    end if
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
