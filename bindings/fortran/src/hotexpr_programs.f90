! Generated from templates/hotexpr_programs.fypp by `./dev generate`: do not edit.
!> A checked formula, from which functions are made.
module hotexpr_programs
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_handles
  use hotexpr_options
  use hotexpr_recipes
  use hotexpr_text
  implicit none
  private
  public :: hx_program, hx_constant, hx_version, program_address, add_program, make_program
  public :: compile_with, derive_program, copy_program, has_own_arrays

  type :: hx_program
    type(handle), private :: handle
  contains
    generic :: compile => compile_text, compile_lines
    procedure :: input_count, param_count, output_count
    procedure :: input_name, param_name, output_name, has_default, param_default
    procedure :: array_count, array_name, array_shape, unbind_array
    procedure, private :: compile_text, compile_lines
    generic :: bind_array => bind_array_1, bind_array_2
    procedure, private :: bind_array_1, bind_array_2
    generic :: bind_array => bind_array_f32_1, bind_array_f32_2
    procedure, private :: bind_array_f32_1, bind_array_f32_2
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

    call compile_with(self, compile_step, [text_words(text), text_words(signature)], options, error)
  end subroutine

  subroutine compile_step(this)
    type(step), intent(inout) :: this

    if (c_hx_compile(this%text(1), this%text(2), this%parent(1), &
        this%made%address, this%failure) == HX_OK) &
      call this%give(c_funloc(c_hx_program_free), c_funloc(c_hx_program_clone))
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
  type(c_ptr) function program_address(program)
    class(hx_program), intent(in) :: program

    program_address = address_of(program%handle)
  end function

  subroutine add_program(parents, program)
    type(parentage), intent(inout) :: parents
    type(hx_program), intent(in) :: program

    call parents%add(program%handle)
    ! What is made of it must not see its later bindings, since a copy of that could not.
    if (has_own_arrays(program)) call parents%change_last(own_arrays_step)
  end subroutine

  !> Whether it has ever been bound. From then on its handle is shared with no other object.
  logical function has_own_arrays(program)
    type(hx_program), intent(in) :: program

    has_own_arrays = may_change(program%handle)
  end function

  subroutine own_arrays_step(this)
    type(step), intent(inout) :: this

    if (c_hx_program_with_own_arrays(this%parent(1), this%made%address, this%failure) == HX_OK) &
      call this%give(c_funloc(c_hx_program_free), c_null_funptr)
  end subroutine

  !> `view` is the address, the size of a number, the shape and the strides; or nothing, to unbind.
  subroutine bind_view(self, name, view, error)
    class(hx_program), intent(inout) :: self
    character(*), intent(in) :: name
    integer(word), intent(in) :: view(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_error), allocatable :: ignored
    type(parentage) :: parents

    if (.not. allocated(self%handle%ticket)) then
      call refuse('the program is not compiled', error)
      return
    end if
    if (.not. has_own_arrays(self)) then
      call add_program(parents, self)
      call make_program(self, own_arrays_step, parents, [integer(word) ::])
      call self%handle%ticket%recipe%settle()
    end if
    ! A binding that fails is not recorded, and leaves the array unbound.
    call change_by(self%handle, bind_step, [text_words(adjustl(name)), 0_word], .true., ignored)
    call change_by(self%handle, bind_step, [text_words(adjustl(name)), integer_words(view)], .true., &
                   error)
  end subroutine

  subroutine bind_step(this)
    type(step), intent(inout) :: this
    integer(word) :: view(6)
    integer(c_size_t), target :: lengths(2)
    integer(c_intptr_t), target :: strides(2)
    type(hx_array) :: array(1)
    integer :: rank

    view = 0
    view(:this%length(2)) = this%integers(2)
    rank = max(int(this%length(2))/2 - 1, 0)
    lengths = int(view(3:4), c_size_t)
    strides = int(view(3 + rank:4 + rank), c_intptr_t)
    array = hx_array(transfer(int(view(1), c_intptr_t), c_null_ptr), rank, c_loc(lengths), c_loc(strides))
    if (c_hx_program_bind_array(this%parent(1), this%text(1), array, int(view(2), c_size_t), &
                                this%failure) == HX_OK) this%failure = c_null_ptr
  end subroutine

  !> Makes calls in the kind of `array` read it where it lies, as the parameter `name`. Its first
  !> element is `name[0]`.
  subroutine bind_array_1(self, name, array, error)
    class(hx_program), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), pointer, intent(in) :: array(:)
    type(hx_error), allocatable, intent(out), optional :: error
    integer(word) :: start, first(1), lengths(1), strides(1)
    real(c_double), pointer :: same(:)
    type(hx_error), allocatable :: ignored

    if (.not. associated(array)) then
      call self%unbind_array(name, error)
      return
    end if
    first = lbound(array, kind=word)
    lengths = shape(array, word)
    start = 0
    strides = 0
    if (all(lengths > 0)) then
      ! For `particles%x`, gfortran 12 passes the particles, which only this shows.
      same => array(:)
      if (.not. associated(same, array)) then
        call self%unbind_array(name, ignored)
        call refuse('this compiler cannot pass a component of an array: bind a pointer to it', error)
        return
      end if
      start = transfer(c_loc(array(first(1))), 0_c_intptr_t)
      if (lengths(1) > 1) &
        strides(1) = transfer(c_loc(array(first(1) + 1)), 0_c_intptr_t) - start
    end if
    call bind_view(self, name, [start, storage_size(array, word)/8, lengths, strides], error)
  end subroutine

  !> Makes calls in the kind of `array` read it where it lies, as the parameter `name`. Its first
  !> element is `name[0][0]`. With `transposed`, its columns are the rows of that.
  subroutine bind_array_2(self, name, array, transposed, error)
    class(hx_program), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), pointer, intent(in) :: array(:, :)
    logical, intent(in), optional :: transposed
    type(hx_error), allocatable, intent(out), optional :: error
    integer(word) :: start, first(2), lengths(2), strides(2)
    real(c_double), pointer :: same(:, :)
    type(hx_error), allocatable :: ignored

    if (.not. associated(array)) then
      call self%unbind_array(name, error)
      return
    end if
    first = lbound(array, kind=word)
    lengths = shape(array, word)
    start = 0
    strides = 0
    if (all(lengths > 0)) then
      ! For `particles%x`, gfortran 12 passes the particles, which only this shows.
      same => array(:, :)
      if (.not. associated(same, array)) then
        call self%unbind_array(name, ignored)
        call refuse('this compiler cannot pass a component of an array: bind a pointer to it', error)
        return
      end if
      start = transfer(c_loc(array(first(1), first(2))), 0_c_intptr_t)
      if (lengths(1) > 1) &
        strides(1) = transfer(c_loc(array(first(1) + 1, first(2))), 0_c_intptr_t) - start
      if (lengths(2) > 1) &
        strides(2) = transfer(c_loc(array(first(1), first(2) + 1)), 0_c_intptr_t) - start
    end if
    if (present(transposed)) then
      if (transposed) lengths = lengths(2:1:-1)
      if (transposed) strides = strides(2:1:-1)
    end if
    call bind_view(self, name, [start, storage_size(array, word)/8, lengths, strides], error)
  end subroutine

  !> Makes calls in the kind of `array` read it where it lies, as the parameter `name`. Its first
  !> element is `name[0]`.
  subroutine bind_array_f32_1(self, name, array, error)
    class(hx_program), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_float), pointer, intent(in) :: array(:)
    type(hx_error), allocatable, intent(out), optional :: error
    integer(word) :: start, first(1), lengths(1), strides(1)
    real(c_float), pointer :: same(:)
    type(hx_error), allocatable :: ignored

    if (.not. associated(array)) then
      call self%unbind_array(name, error)
      return
    end if
    first = lbound(array, kind=word)
    lengths = shape(array, word)
    start = 0
    strides = 0
    if (all(lengths > 0)) then
      ! For `particles%x`, gfortran 12 passes the particles, which only this shows.
      same => array(:)
      if (.not. associated(same, array)) then
        call self%unbind_array(name, ignored)
        call refuse('this compiler cannot pass a component of an array: bind a pointer to it', error)
        return
      end if
      start = transfer(c_loc(array(first(1))), 0_c_intptr_t)
      if (lengths(1) > 1) &
        strides(1) = transfer(c_loc(array(first(1) + 1)), 0_c_intptr_t) - start
    end if
    call bind_view(self, name, [start, storage_size(array, word)/8, lengths, strides], error)
  end subroutine

  !> Makes calls in the kind of `array` read it where it lies, as the parameter `name`. Its first
  !> element is `name[0][0]`. With `transposed`, its columns are the rows of that.
  subroutine bind_array_f32_2(self, name, array, transposed, error)
    class(hx_program), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_float), pointer, intent(in) :: array(:, :)
    logical, intent(in), optional :: transposed
    type(hx_error), allocatable, intent(out), optional :: error
    integer(word) :: start, first(2), lengths(2), strides(2)
    real(c_float), pointer :: same(:, :)
    type(hx_error), allocatable :: ignored

    if (.not. associated(array)) then
      call self%unbind_array(name, error)
      return
    end if
    first = lbound(array, kind=word)
    lengths = shape(array, word)
    start = 0
    strides = 0
    if (all(lengths > 0)) then
      ! For `particles%x`, gfortran 12 passes the particles, which only this shows.
      same => array(:, :)
      if (.not. associated(same, array)) then
        call self%unbind_array(name, ignored)
        call refuse('this compiler cannot pass a component of an array: bind a pointer to it', error)
        return
      end if
      start = transfer(c_loc(array(first(1), first(2))), 0_c_intptr_t)
      if (lengths(1) > 1) &
        strides(1) = transfer(c_loc(array(first(1) + 1, first(2))), 0_c_intptr_t) - start
      if (lengths(2) > 1) &
        strides(2) = transfer(c_loc(array(first(1), first(2) + 1)), 0_c_intptr_t) - start
    end if
    if (present(transposed)) then
      if (transposed) lengths = lengths(2:1:-1)
      if (transposed) strides = strides(2:1:-1)
    end if
    call bind_view(self, name, [start, storage_size(array, word)/8, lengths, strides], error)
  end subroutine

  subroutine unbind_array(self, name, error)
    class(hx_program), intent(inout) :: self
    character(*), intent(in) :: name
    type(hx_error), allocatable, intent(out), optional :: error

    call bind_view(self, name, [integer(word) ::], error)
  end subroutine

  !> For each axis of the host's array at `index`, from 1, its length in the signature, or else 0.
  function array_shape(self, index) result(lengths)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    integer, allocatable :: lengths(:)
    type(c_ptr) :: address
    integer(c_size_t) :: axis

    address = address_of(self%handle)
    allocate (lengths(c_hx_program_array_rank(address, index - 1_c_size_t)))
    do axis = 1, size(lengths)
      lengths(axis) = int(c_hx_program_array_length(address, index - 1_c_size_t, axis - 1))
    end do
  end function

  !> Assignment, for a copy that takes its lease at once, and so is never compiled again. The two may
  !> be one object.
  subroutine copy_program(copy, program)
    type(hx_program), intent(inout) :: copy
    type(hx_program), intent(in) :: program
    type(handle) :: fresh

    fresh = program%handle
    if (c_associated(address_of(fresh))) call take_over(copy%handle, fresh)
  end subroutine

  !> As `make`.
  subroutine make_program(result, make_it, parents, arguments, error, extras)
    class(hx_program), intent(inout) :: result
    procedure(maker) :: make_it
    type(parentage), intent(inout) :: parents
    integer(word), intent(in) :: arguments(:)
    type(hx_error), allocatable, intent(out), optional :: error
    integer(word), allocatable, intent(out), optional :: extras(:)

    call make(result%handle, make_it, parents, arguments, error, extras)
  end subroutine

  !> `make_program`, with the options as the one parent.
  subroutine compile_with(result, make_it, arguments, options, error)
    class(hx_program), intent(inout) :: result
    procedure(maker) :: make_it
    integer(word), intent(in) :: arguments(:)
    type(hx_options), intent(in), optional :: options
    type(hx_error), allocatable, intent(out), optional :: error
    type(parentage) :: parents

    call add_options(parents, options)
    call make_program(result, make_it, parents, arguments, error)
  end subroutine

  !> `make_program`, with the program as the one parent.
  subroutine derive_program(result, make_it, arguments, program, error)
    class(hx_program), intent(inout) :: result
    procedure(maker) :: make_it
    integer(word), intent(in) :: arguments(:)
    type(hx_program), intent(in) :: program
    type(hx_error), allocatable, intent(out), optional :: error
    type(parentage) :: parents

    call add_program(parents, program)
    call make_program(result, make_it, parents, arguments, error)
  end subroutine

  integer function input_count(self)
    class(hx_program), intent(in) :: self

    input_count = int(c_hx_program_input_count(address_of(self%handle)))
  end function

  !> The name at `index`, from 1; '' if there is none.
  function input_name(self, index) result(name)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    character(:), allocatable :: name

    call copy_text(c_hx_program_input_name(address_of(self%handle), index - 1_c_size_t), name)
  end function

  integer function param_count(self)
    class(hx_program), intent(in) :: self

    param_count = int(c_hx_program_param_count(address_of(self%handle)))
  end function

  !> The name at `index`, from 1; '' if there is none.
  function param_name(self, index) result(name)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    character(:), allocatable :: name

    call copy_text(c_hx_program_param_name(address_of(self%handle), index - 1_c_size_t), name)
  end function

  integer function output_count(self)
    class(hx_program), intent(in) :: self

    output_count = int(c_hx_program_output_count(address_of(self%handle)))
  end function

  !> The name at `index`, from 1; '' if there is none.
  function output_name(self, index) result(name)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    character(:), allocatable :: name

    call copy_text(c_hx_program_output_name(address_of(self%handle), index - 1_c_size_t), name)
  end function

  integer function array_count(self)
    class(hx_program), intent(in) :: self

    array_count = int(c_hx_program_array_count(address_of(self%handle)))
  end function

  !> The name at `index`, from 1; '' if there is none.
  function array_name(self, index) result(name)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    character(:), allocatable :: name

    call copy_text(c_hx_program_array_name(address_of(self%handle), index - 1_c_size_t), name)
  end function

  !> Whether the signature gives the parameter at `index`, from 1, a default: 'x; a = 1.5'.
  logical function has_default(self, index)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    real(c_double) :: value(1)

    has_default = c_hx_program_param_default(address_of(self%handle), index - 1_c_size_t, value)
  end function

  !> That default, which a function starts with; 0 if there is none.
  real(c_double) function param_default(self, index)
    class(hx_program), intent(in) :: self
    integer, intent(in) :: index
    real(c_double) :: value(1)

    param_default = 0
    if (c_hx_program_param_default(address_of(self%handle), index - 1_c_size_t, value)) &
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
