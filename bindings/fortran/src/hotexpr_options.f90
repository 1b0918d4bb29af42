! Generated from templates/hotexpr_options.fypp by `./dev generate`: do not edit.
!> Settings for compiling.
module hotexpr_options
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_handles
  use hotexpr_recipes
  use hotexpr_text
  implicit none
  private
  public :: hx_options, options_address, add_options, change_options

  !> An empty first argument, for a setting that the options have only one of.
  integer(word), parameter :: NO_NAME = 0

  !> Settings for a program and all that is made from it. It starts with the defaults.
  type :: hx_options
    type(handle), private :: handle
  contains
    procedure :: set, set_constant
    generic :: add_module => add_module_text, add_module_lines
    generic :: set_table => set_table_1, set_table_2, set_table_3
    procedure, private :: add_module_text, add_module_lines, set_table_1, set_table_2, set_table_3
  end type

contains

  !> Changes the settings that are given: `call options%set(fast_math=.true.)`.
  subroutine set(self, fast_math, max_isa, max_text_bytes, max_operations, threads, error, &
                 max_iterations, dialect, device)
    class(hx_options), intent(inout) :: self
    logical, intent(in), optional :: fast_math
    character(*), intent(in), optional :: max_isa, dialect, device
    integer, intent(in), optional :: max_text_bytes, max_operations, threads, max_iterations
    type(hx_error), allocatable, intent(out), optional :: error

    if (present(fast_math)) call change_options(self, fast_math_step, &
      [NO_NAME, integer_words([merge(1_word, 0_word, fast_math)])], .true.)
    if (present(max_text_bytes)) call change_options(self, max_text_bytes_step, &
      [NO_NAME, integer_words([int(max(max_text_bytes, 0), word)])], .true.)
    if (present(max_operations)) call change_options(self, max_operations_step, &
      [NO_NAME, integer_words([int(max(max_operations, 0), word)])], .true.)
    if (present(threads)) call change_options(self, threads_step, &
      [NO_NAME, integer_words([int(max(threads, 1), word)])], .true.)
    if (present(max_iterations)) call change_options(self, max_iterations_step, &
      [NO_NAME, integer_words([int(max(max_iterations, 0), word)])], .true.)
    if (present(dialect)) then
      call change_options(self, dialect_step, [NO_NAME, text_words(dialect)], .true., error)
      if (present(error)) then
        if (allocated(error)) return
      end if
    end if
    if (present(device)) then
      call change_options(self, device_step, [NO_NAME, text_words(device)], .true., error)
      if (present(error)) then
        if (allocated(error)) return
      end if
    end if
    if (present(max_isa)) call change_options(self, max_isa_step, &
      [NO_NAME, text_words(max_isa)], .true., error)
  end subroutine

  subroutine fast_math_step(this)
    type(step), intent(inout) :: this

    call c_hx_options_set_fast_math(this%parent(1), logical(this%integer(2) == 1, c_bool))
  end subroutine

  subroutine max_text_bytes_step(this)
    type(step), intent(inout) :: this

    call c_hx_options_set_max_text_bytes(this%parent(1), int(this%integer(2), c_size_t))
  end subroutine

  subroutine max_operations_step(this)
    type(step), intent(inout) :: this

    call c_hx_options_set_max_operations(this%parent(1), int(this%integer(2), c_size_t))
  end subroutine

  subroutine threads_step(this)
    type(step), intent(inout) :: this

    call c_hx_options_set_threads(this%parent(1), int(this%integer(2), c_size_t))
  end subroutine

  subroutine max_iterations_step(this)
    type(step), intent(inout) :: this

    call c_hx_options_set_max_iterations(this%parent(1), int(this%integer(2), c_int64_t))
  end subroutine

  subroutine dialect_step(this)
    type(step), intent(inout) :: this

    if (c_hx_options_set_dialect(this%parent(1), this%text(2), &
        this%failure) == HX_OK) this%failure = c_null_ptr
  end subroutine

  subroutine device_step(this)
    type(step), intent(inout) :: this

    if (c_hx_options_set_device(this%parent(1), this%text(2), &
        this%failure) == HX_OK) this%failure = c_null_ptr
  end subroutine

  subroutine max_isa_step(this)
    type(step), intent(inout) :: this

    if (c_hx_options_set_max_isa(this%parent(1), this%text(2), &
        this%failure) == HX_OK) this%failure = c_null_ptr
  end subroutine

  !> Gives `name` a value in every program.
  subroutine set_constant(self, name, value, error)
    class(hx_options), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    type(hx_error), allocatable, intent(out), optional :: error

    call change_options(self, constant_step, [text_words(adjustl(name)), real_words([value])], &
                        .true., error)
  end subroutine

  subroutine constant_step(this)
    type(step), intent(inout) :: this

    if (c_hx_options_set_constant(this%parent(1), this%text(1), this%real(2), &
        this%failure) == HX_OK) this%failure = c_null_ptr
  end subroutine

  !> Parses and checks a text of definitions, which every program may then use.
  subroutine add_module_text(self, name, text, error)
    class(hx_options), intent(inout) :: self
    character(*), intent(in) :: name, text
    type(hx_error), allocatable, intent(out), optional :: error

    call change_options(self, module_step, [text_words(adjustl(name)), text_words(text)], .false., &
                        error)
  end subroutine

  subroutine module_step(this)
    type(step), intent(inout) :: this

    if (c_hx_options_add_module(this%parent(1), this%text(1), this%text(2), &
        this%failure) == HX_OK) this%failure = c_null_ptr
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
  !> `interpolation` is 'previous', 'nearest', 'linear' (the default), 'cubic' or 'monotone', and
  !> `outside` is 'nan' (the default), 'clamp', 'extrapolate' or 'periodic'.
  subroutine set_table_1(self, name, x, values, interpolation, outside, error)
    class(hx_options), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: x(:), values(:)
    character(*), intent(in), optional :: interpolation, outside
    type(hx_error), allocatable, intent(out), optional :: error
    integer, parameter :: backward(1) = [1]
    integer(word) :: counts(1)

    counts = [size(x)]
    if (any(counts /= shape(values))) then
      call refuse('the values of a table must have an axis as long as each list of knots', error)
      return
    end if
    call change_options(self, table_step, [ &
      text_words(adjustl(name)), integer_words(counts), real_words([x]), &
      real_words([reshape(values, counts(backward), order=backward)]), &
      text_words(interpolation), text_words(outside)], .true., error)
  end subroutine

  !> Makes `name` a function that interpolates `values`, which has an axis for each list of knots.
  !> `interpolation` is 'previous', 'nearest', 'linear' (the default), 'cubic' or 'monotone', and
  !> `outside` is 'nan' (the default), 'clamp', 'extrapolate' or 'periodic'.
  subroutine set_table_2(self, name, x, y, values, interpolation, outside, error)
    class(hx_options), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: x(:), y(:), values(:, :)
    character(*), intent(in), optional :: interpolation, outside
    type(hx_error), allocatable, intent(out), optional :: error
    integer, parameter :: backward(2) = [2, 1]
    integer(word) :: counts(2)

    counts = [size(x), size(y)]
    if (any(counts /= shape(values))) then
      call refuse('the values of a table must have an axis as long as each list of knots', error)
      return
    end if
    call change_options(self, table_step, [ &
      text_words(adjustl(name)), integer_words(counts), real_words([x, y]), &
      real_words([reshape(values, counts(backward), order=backward)]), &
      text_words(interpolation), text_words(outside)], .true., error)
  end subroutine

  !> Makes `name` a function that interpolates `values`, which has an axis for each list of knots.
  !> `interpolation` is 'previous', 'nearest', 'linear' (the default), 'cubic' or 'monotone', and
  !> `outside` is 'nan' (the default), 'clamp', 'extrapolate' or 'periodic'.
  subroutine set_table_3(self, name, x, y, z, values, interpolation, outside, error)
    class(hx_options), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: x(:), y(:), z(:), values(:, :, :)
    character(*), intent(in), optional :: interpolation, outside
    type(hx_error), allocatable, intent(out), optional :: error
    integer, parameter :: backward(3) = [3, 2, 1]
    integer(word) :: counts(3)

    counts = [size(x), size(y), size(z)]
    if (any(counts /= shape(values))) then
      call refuse('the values of a table must have an axis as long as each list of knots', error)
      return
    end if
    call change_options(self, table_step, [ &
      text_words(adjustl(name)), integer_words(counts), real_words([x, y, z]), &
      real_words([reshape(values, counts(backward), order=backward)]), &
      text_words(interpolation), text_words(outside)], .true., error)
  end subroutine

  subroutine table_step(this)
    type(step), intent(inout) :: this

    if (c_hx_options_set_table(this%parent(1), this%text(1), int(this%integers(2), c_size_t), &
        this%length(2), this%reals(3), this%length(3), this%reals(4), this%length(4), &
        this%text(5), this%text(6), &
        this%failure) == HX_OK) this%failure = c_null_ptr
  end subroutine

  !> The handle for a C call that reads it; NULL stands for the defaults.
  type(c_ptr) function options_address(options)
    type(hx_options), intent(in), optional :: options

    options_address = c_null_ptr
    if (present(options)) options_address = address_of(options%handle)
  end function

  !> Adds the options as the last parent, unless they are the defaults.
  subroutine add_options(parents, options)
    type(parentage), intent(inout) :: parents
    type(hx_options), intent(in), optional :: options

    if (c_associated(options_address(options))) call parents%add(options%handle)
  end subroutine

  !> As `change_by`.
  subroutine change_options(options, make_it, arguments, replaces, error)
    class(hx_options), intent(inout) :: options
    procedure(maker) :: make_it
    integer(word), intent(in) :: arguments(:)
    logical, intent(in) :: replaces
    type(hx_error), allocatable, intent(out), optional :: error
    type(parentage) :: none

    if (.not. allocated(options%handle%ticket)) call make(options%handle, new_step, none, [NO_NAME])
    call change_by(options%handle, make_it, arguments, replaces, error)
  end subroutine

  subroutine new_step(this)
    type(step), intent(inout) :: this

    this%made%address = c_hx_options_new()
    call this%give(c_funloc(c_hx_options_free), c_null_funptr)
  end subroutine
end module
