! Generated from templates/hotexpr_functions.fypp by `./dev generate`: do not edit.
!> A program with its parameters, evaluated in real(c_double) on points and on arrays.
module hotexpr_functions
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_handles
  use hotexpr_layouts
  use hotexpr_leases
  use hotexpr_options
  use hotexpr_programs
  use hotexpr_recipes
  use hotexpr_text
  implicit none
  private
  public :: hx_function, prepared_address, is_complex
  public :: instance, instance_address

  integer, parameter :: wp = c_double

  interface
    ! Fortran 2008 lets no pure procedure stop, so this one is called pure here, though it is not.
    pure subroutine call_or_stop(instance, inputs, input_count, outputs, output_count, details) &
      bind(c, name='hotexpr_call_or_stop')
      import
      real(wp), intent(in) :: inputs(*)
      type(c_ptr), value :: instance, details
      integer(c_size_t), value :: input_count, output_count
      real(wp), intent(out) :: outputs(*)
    end subroutine
  end interface

  !> A function without its program.
  type :: instance
    !> The code without parameters, which never changes, and this object's clone of it.
    type(handle), private :: blank, own
    !> Once an array has been bound, the program that `own` is made of in place of `blank`.
    type(hx_program), private :: bound
    !> The parameters, once all have values. Until then, the recipe of `own` has those that do.
    real(wp), allocatable, private :: params(:)
    integer, private :: input_count = 0, param_count = 0, output_count = 0
    logical, private :: can_fail = .false., has_arrays = .false., is_complex = .false.
  end type

  !> Native code for a program, or the interpreter where the host allows none. Threads may share one
  !> while none changes it. A copy shares the code, and has parameters of its own.
  type :: hx_function
    !> What it was compiled from, for the names and counts.
    type(hx_program) :: program
    type(instance), private :: instance
  contains
    generic :: compile => compile_text, compile_lines, compile_program
    generic :: set => set_one, set_all, set_vector, set_matrix
    generic :: bind_array => bind_array_1, bind_array_2
    procedure :: unbind_array
    generic :: value => value_of_array
    procedure, non_overridable :: values, is_native
    procedure, non_overridable, private :: value_of_array
    generic :: value => value_1
    procedure, non_overridable, private :: value_1
    generic :: value => value_2
    procedure, non_overridable, private :: value_2
    generic :: value => value_3
    procedure, non_overridable, private :: value_3
    generic :: value => value_4
    procedure, non_overridable, private :: value_4
    generic :: value => value_5
    procedure, non_overridable, private :: value_5
    generic :: value => value_6
    procedure, non_overridable, private :: value_6
    generic :: value => value_7
    procedure, non_overridable, private :: value_7
    generic :: value => value_8
    procedure, non_overridable, private :: value_8
    procedure, private :: compile_text, compile_lines, compile_program, set_one, set_all
    procedure, private :: set_vector, set_matrix, bind_array_1, bind_array_2, checked_values
    generic :: evaluate => evaluate_1
    procedure, private :: evaluate_1
    generic :: evaluate => evaluate_2
    procedure, private :: evaluate_2
    generic :: evaluate => evaluate_3
    procedure, private :: evaluate_3
    generic :: evaluate => evaluate_4
    procedure, private :: evaluate_4
    generic :: evaluate => evaluate_5
    procedure, private :: evaluate_5
    generic :: evaluate => evaluate_6
    procedure, private :: evaluate_6
    generic :: evaluate => evaluate_7
    procedure, private :: evaluate_7
    generic :: evaluate_table => evaluate_table_1
    procedure, private :: evaluate_table_1
    generic :: evaluate_table => evaluate_table_2
    procedure, private :: evaluate_table_2
    generic :: evaluate_table => evaluate_table_3
    procedure, private :: evaluate_table_3
    generic :: evaluate_table => evaluate_table_4
    procedure, private :: evaluate_table_4
    generic :: evaluate_table => evaluate_table_5
    procedure, private :: evaluate_table_5
    generic :: evaluate_table => evaluate_table_6
    procedure, private :: evaluate_table_6
    generic :: evaluate_table => evaluate_table_7
    procedure, private :: evaluate_table_7
  end type

contains

  !> As a program's `compile`. On failure, the function stays as it was.
  subroutine compile_text(self, text, signature, options, error)
    class(hx_function), intent(inout) :: self
    character(*), intent(in) :: text
    character(*), intent(in), optional :: signature
    type(hx_options), intent(in), optional :: options
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_program) :: program

    call program%compile(text, signature, options, error)
    if (c_associated(program_address(program))) call self%compile_program(program, error)
  end subroutine

  !> As a program's `compile`. On failure, the function stays as it was.
  subroutine compile_lines(self, text, signature, options, error)
    class(hx_function), intent(inout) :: self
    character(*), intent(in) :: text(:)
    character(*), intent(in), optional :: signature
    type(hx_options), intent(in), optional :: options
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_program) :: program

    call program%compile(text, signature, options, error)
    if (c_associated(program_address(program))) call self%compile_program(program, error)
  end subroutine

  subroutine compile_program(self, program, error)
    class(hx_function), intent(inout) :: self
    type(hx_program), intent(in) :: program
    type(hx_error), allocatable, intent(out), optional :: error
    type(parentage) :: parents
    type(handle) :: blank
    type(native) :: made
    type(hx_program) :: none

    call add_program(parents, program)
    call make(blank, prepare_step, parents, [integer(word) ::], error)
    if (.not. allocated(blank%ticket)) return
    associate (it => self%instance)
      it%input_count = program%input_count()
      it%param_count = program%param_count()
      it%output_count = program%output_count()
      it%can_fail = c_hx_program_can_fail(program_address(program))
      it%has_arrays = program%array_count() > 0
      it%is_complex = c_hx_program_is_complex(program_address(program))
      if (allocated(it%params)) deallocate (it%params)
      call clone_of(blank, made)
      call make_held(it%own, made, code_of(it, made%address))
      call take_over(it%blank, blank)
      it%bound = none
    end associate
    call copy_program(self%program, program)
  end subroutine

  subroutine prepare_step(this)
    type(step), intent(inout) :: this

    if (c_hx_prepared_new_unbound(this%parent(1), &
        this%made%address, this%failure) == HX_OK) &
      call this%give(c_funloc(c_hx_prepared_free), c_funloc(c_hx_prepared_clone))
  end subroutine

  type(point_code) function code_of(self, prepared) result(code)
    type(instance), intent(in) :: self
    type(c_ptr), intent(in) :: prepared
    procedure(kernel_interface), pointer :: kernel
    procedure(direct_interface_1), pointer :: direct_1
    procedure(direct_interface_2), pointer :: direct_2
    procedure(direct_interface_3), pointer :: direct_3
    procedure(direct_interface_4), pointer :: direct_4
    procedure(direct_interface_5), pointer :: direct_5
    procedure(direct_interface_6), pointer :: direct_6
    procedure(direct_interface_7), pointer :: direct_7
    procedure(direct_interface_8), pointer :: direct_8
    type(c_funptr) :: address
    type(c_ptr) :: failure

    ! A raw kernel would not say that an array is not bound.
    if (self%has_arrays) return
    if (.not. c_hx_prepared_is_bound(prepared)) return
    call c_f_procpointer(c_hx_prepared_kernel(prepared), kernel)
    code%kernel => kernel
    code%context = c_hx_prepared_context(prepared)
    code%input_count = self%input_count
    code%output_count = self%output_count
    if (self%output_count /= 1) return
    code%value_count = self%input_count
    if (self%input_count > 8) return
    if (c_hx_prepared_direct_kernel(prepared, int(self%input_count, c_size_t), address, &
                                    failure) /= HX_OK) then
      call discard(failure)
      return
    end if
    code%direct_count = self%input_count
    call c_f_procpointer(address, direct_1)
    code%direct_1 => direct_1
    call c_f_procpointer(address, direct_2)
    code%direct_2 => direct_2
    call c_f_procpointer(address, direct_3)
    code%direct_3 => direct_3
    call c_f_procpointer(address, direct_4)
    code%direct_4 => direct_4
    call c_f_procpointer(address, direct_5)
    code%direct_5 => direct_5
    call c_f_procpointer(address, direct_6)
    code%direct_6 => direct_6
    call c_f_procpointer(address, direct_7)
    code%direct_7 => direct_7
    call c_f_procpointer(address, direct_8)
    code%direct_8 => direct_8
  end function

  !> The handle, for a C call. A copy gets one of its own here, with its parameters set again.
  recursive type(c_ptr) function instance_address(self) result(address)
    type(instance), target, intent(in) :: self
    type(ticket), pointer :: own
    type(native) :: blank, made
    type(step) :: fresh
    type(c_ptr) :: failure

    if (.not. is_held(self%own)) then
      own => ticket_of(self%own)
      if (has_own_arrays(self%bound)) then
        call run(fresh, prepare_step, [program_address(self%bound)], [integer(word) ::])
        call pass_on(fresh%failure)
        blank = fresh%made
        blank%can_lend = .false.
      else
        call clone_of(self%blank, blank)
      end if
      made = blank
      if (.not. allocated(self%params)) then
        call replay(own%recipe, made, blank)
      else if (c_hx_prepared_set_params(made%address, self%params, &
               size(self%params, kind=c_size_t), failure) /= HX_OK) then
        call pass_on(failure)
      end if
      call take_lease(own, made, code_of(self, made%address))
    end if
    address = address_of(self%own)
  end function

  !> Keeps the parameters that have just been set, if all now have values.
  subroutine keep_params(self, prepared)
    type(instance), intent(inout) :: self
    type(c_ptr), intent(in) :: prepared
    real(wp), pointer :: params(:)

    if (.not. allocated(self%params)) then
      if (.not. c_hx_prepared_is_bound(prepared)) return
      allocate (self%params(self%param_count))
      self%own%ticket%lease%code = code_of(self, prepared)
    end if
    call c_f_pointer(c_hx_prepared_params(prepared), params, [self%param_count])
    self%params(:) = params
    call mark_changed(self%own%ticket)
  end subroutine

  subroutine param_step(this)
    type(step), intent(inout) :: this

    if (c_hx_prepared_set_param(this%parent(1), this%text(1), &
        transfer(this%integer(2), 0.0_wp), &
        this%failure) == HX_OK) this%failure = c_null_ptr
  end subroutine

  !> Sets a parameter. Evaluation fails until each has a value.
  subroutine set_one(self, name, value, error)
    class(hx_function), intent(inout) :: self
    character(*), intent(in) :: name
    real(wp), intent(in) :: value
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: room
    type(c_ptr) :: prepared, failure

    prepared = prepared_address(self)
    if (.not. allocated(self%instance%params)) then
      if (refuses_array(self, name, error)) return
      call change_by(self%instance%own, param_step, [text_words(adjustl(name)), &
                     integer_words([transfer([value, 0.0_wp], 0_word)])], .true., error)
    else if (c_hx_prepared_set_param(prepared, c_text(adjustl(name), room), value, &
                                     failure) /= HX_OK) then
      if (refuses_array(self, name, error)) then
        call discard(failure)
      else
        call pass_on(failure, error)
      end if
    end if
    call keep_params(self%instance, prepared)
  end subroutine

  !> Fails if `name` is an array of the host, which is bound and not set.
  logical function refuses_array(self, name, error) result(is_array)
    class(hx_function), intent(in) :: self
    character(*), intent(in) :: name
    type(hx_error), allocatable, intent(out), optional :: error
    character(:), allocatable :: array
    integer(c_size_t) :: at

    is_array = .false.
    if (.not. self%instance%has_arrays) return
    do at = 0, self%program%array_count() - 1
      call copy_text(c_hx_program_array_name(program_address(self%program), at), array)
      is_array = array == adjustl(name)
      if (is_array) exit
    end do
    if (is_array) call refuse("'"//array//"' is an array of any length: use bind_array", error)
  end function

  !> Sets all the parameters, in the signature's order.
  subroutine set_all(self, values, error)
    class(hx_function), intent(inout) :: self
    real(wp), intent(in) :: values(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: prepared, failure

    prepared = prepared_address(self)
    if (c_hx_prepared_set_params(prepared, values, size(values, kind=c_size_t), failure) /= HX_OK) &
      call pass_on(failure, error)
    call keep_params(self%instance, prepared)
  end subroutine

  !> Sets the parameter `name[...]`, whose first element is `values(1)`.
  subroutine set_vector(self, name, values, error)
    class(hx_function), intent(inout) :: self
    character(*), intent(in) :: name
    real(wp), intent(in) :: values(:)
    type(hx_error), allocatable, intent(out), optional :: error

    call set_elements(self, name, shape(values), values, error)
  end subroutine

  !> Sets the parameter `name[...][...]`, whose first element is `values(1, 1)`.
  subroutine set_matrix(self, name, values, error)
    class(hx_function), intent(inout) :: self
    character(*), intent(in) :: name
    real(wp), intent(in) :: values(:, :)
    type(hx_error), allocatable, intent(out), optional :: error

    call set_elements(self, name, shape(values), [transpose(values)], error)
  end subroutine

  subroutine set_elements(self, name, lengths, rows, error)
    class(hx_function), intent(inout) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: lengths(:)
    real(wp), intent(in) :: rows(:)
    type(hx_error), allocatable, intent(out), optional :: error
    character(len(name) + 32) :: stem, last
    integer :: at, found(self%instance%param_count), count

    if (refuses_array(self, name, error)) return
    stem = trim(adjustl(name))//'['
    write (last, '(a, i0, :, "][", i0)') trim(stem), lengths - 1
    count = 0
    do at = 1, size(found)
      if (index(self%program%param_name(at), trim(stem)) /= 1) cycle
      count = count + 1
      found(count) = at
    end do
    at = 0
    if (count > 0 .and. count == size(rows)) at = found(count)
    if (self%program%param_name(at) /= trim(last)//']') then
      call refuse("there is no parameter '"//trim(adjustl(name))//"' of this shape", error)
      return
    end if
    do at = 1, count
      call set_one(self, self%program%param_name(found(at)), rows(at))
    end do
  end subroutine

  !> As a program's `bind_array`, for the function and its `program`.
  subroutine bind_array_1(self, name, array, error)
    class(hx_function), intent(inout) :: self
    character(*), intent(in) :: name
    real(wp), pointer, intent(in) :: array(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_error), allocatable :: ignored

    call own_arrays(self, name)
    call self%program%bind_array(name, array, ignored)
    call self%instance%bound%bind_array(name, array, error)
  end subroutine

  !> As a program's `bind_array`, for the function and its `program`.
  subroutine bind_array_2(self, name, array, transposed, error)
    class(hx_function), intent(inout) :: self
    character(*), intent(in) :: name
    real(wp), pointer, intent(in) :: array(:, :)
    logical, intent(in), optional :: transposed
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_error), allocatable :: ignored

    call own_arrays(self, name)
    call self%program%bind_array(name, array, transposed, ignored)
    call self%instance%bound%bind_array(name, array, transposed, error)
  end subroutine

  !> As a program's `unbind_array`, for the function and its `program`.
  subroutine unbind_array(self, name, error)
    class(hx_function), intent(inout) :: self
    character(*), intent(in) :: name
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_error), allocatable :: ignored

    call own_arrays(self, name)
    call self%program%unbind_array(name, ignored)
    call self%instance%bound%unbind_array(name, error)
  end subroutine

  !> Gives the function code whose bindings no other object shares, before `name` is bound.
  subroutine own_arrays(self, name)
    class(hx_function), intent(inout) :: self
    character(*), intent(in) :: name
    type(hx_error), allocatable :: ignored
    type(handle) :: without_lease

    if (.not. allocated(self%instance%own%ticket)) return
    if (.not. has_own_arrays(self%instance%bound)) then
      call copy_program(self%instance%bound, self%program)
      call self%instance%bound%unbind_array(name, ignored)
      without_lease = self%instance%own
      call take_over(self%instance%own, without_lease)
    end if
    if (c_associated(prepared_address(self))) call mark_changed(self%instance%own%ticket)
  end subroutine

  !> The one output at a point, or NaN if the point fails. It stops if the counts are wrong, a
  !> parameter has no value, or an array is not bound.
  pure real(wp) function value_of_array(self, inputs)
    class(hx_function), target, intent(in) :: self
    real(wp), contiguous, intent(in) :: inputs(:)
    real(wp) :: outputs(1)

    if (allocated(self%instance%own%ticket)) then
      associate (own => self%instance%own%ticket)
        if (own%lease%holder == transfer(c_loc(own), 0_c_intptr_t) &
            .and. own%lease%serial == own%serial) then
          if (size(inputs) == own%lease%code%value_count) then
            call own%lease%code%kernel(inputs, own%lease%code%context, outputs)
            value_of_array = outputs(1)
            return
          end if
        end if
      end associate
    end if
    call call_or_stop(c_loc(self%instance), inputs, size(inputs, kind=c_size_t), outputs, &
                      1_c_size_t, c_null_ptr)
    value_of_array = outputs(1)
  end function

  pure real(wp) function value_1(self, x1)
    class(hx_function), target, intent(in) :: self
    real(wp), value :: x1

    if (allocated(self%instance%own%ticket)) then
      associate (own => self%instance%own%ticket)
        if (own%lease%holder == transfer(c_loc(own), 0_c_intptr_t) &
            .and. own%lease%serial == own%serial) then
          if (own%lease%code%direct_count == 1) then
            value_1 = own%lease%code%direct_1(x1, own%lease%code%context)
            return
          end if
        end if
      end associate
    end if
    value_1 = value_of_array(self, [x1])
  end function

  pure real(wp) function value_2(self, x1, x2)
    class(hx_function), target, intent(in) :: self
    real(wp), value :: x1, x2

    if (allocated(self%instance%own%ticket)) then
      associate (own => self%instance%own%ticket)
        if (own%lease%holder == transfer(c_loc(own), 0_c_intptr_t) &
            .and. own%lease%serial == own%serial) then
          if (own%lease%code%direct_count == 2) then
            value_2 = own%lease%code%direct_2(x1, x2, own%lease%code%context)
            return
          end if
        end if
      end associate
    end if
    value_2 = value_of_array(self, [x1, x2])
  end function

  pure real(wp) function value_3(self, x1, x2, x3)
    class(hx_function), target, intent(in) :: self
    real(wp), value :: x1, x2, x3

    if (allocated(self%instance%own%ticket)) then
      associate (own => self%instance%own%ticket)
        if (own%lease%holder == transfer(c_loc(own), 0_c_intptr_t) &
            .and. own%lease%serial == own%serial) then
          if (own%lease%code%direct_count == 3) then
            value_3 = own%lease%code%direct_3(x1, x2, x3, own%lease%code%context)
            return
          end if
        end if
      end associate
    end if
    value_3 = value_of_array(self, [x1, x2, x3])
  end function

  pure real(wp) function value_4(self, x1, x2, x3, x4)
    class(hx_function), target, intent(in) :: self
    real(wp), value :: x1, x2, x3, x4

    if (allocated(self%instance%own%ticket)) then
      associate (own => self%instance%own%ticket)
        if (own%lease%holder == transfer(c_loc(own), 0_c_intptr_t) &
            .and. own%lease%serial == own%serial) then
          if (own%lease%code%direct_count == 4) then
            value_4 = own%lease%code%direct_4(x1, x2, x3, x4, own%lease%code%context)
            return
          end if
        end if
      end associate
    end if
    value_4 = value_of_array(self, [x1, x2, x3, x4])
  end function

  pure real(wp) function value_5(self, x1, x2, x3, x4, x5)
    class(hx_function), target, intent(in) :: self
    real(wp), value :: x1, x2, x3, x4, x5

    if (allocated(self%instance%own%ticket)) then
      associate (own => self%instance%own%ticket)
        if (own%lease%holder == transfer(c_loc(own), 0_c_intptr_t) &
            .and. own%lease%serial == own%serial) then
          if (own%lease%code%direct_count == 5) then
            value_5 = own%lease%code%direct_5(x1, x2, x3, x4, x5, own%lease%code%context)
            return
          end if
        end if
      end associate
    end if
    value_5 = value_of_array(self, [x1, x2, x3, x4, x5])
  end function

  pure real(wp) function value_6(self, x1, x2, x3, x4, x5, x6)
    class(hx_function), target, intent(in) :: self
    real(wp), value :: x1, x2, x3, x4, x5, x6

    if (allocated(self%instance%own%ticket)) then
      associate (own => self%instance%own%ticket)
        if (own%lease%holder == transfer(c_loc(own), 0_c_intptr_t) &
            .and. own%lease%serial == own%serial) then
          if (own%lease%code%direct_count == 6) then
            value_6 = own%lease%code%direct_6(x1, x2, x3, x4, x5, x6, own%lease%code%context)
            return
          end if
        end if
      end associate
    end if
    value_6 = value_of_array(self, [x1, x2, x3, x4, x5, x6])
  end function

  pure real(wp) function value_7(self, x1, x2, x3, x4, x5, x6, x7)
    class(hx_function), target, intent(in) :: self
    real(wp), value :: x1, x2, x3, x4, x5, x6, x7

    if (allocated(self%instance%own%ticket)) then
      associate (own => self%instance%own%ticket)
        if (own%lease%holder == transfer(c_loc(own), 0_c_intptr_t) &
            .and. own%lease%serial == own%serial) then
          if (own%lease%code%direct_count == 7) then
            value_7 = own%lease%code%direct_7(x1, x2, x3, x4, x5, x6, x7, own%lease%code%context)
            return
          end if
        end if
      end associate
    end if
    value_7 = value_of_array(self, [x1, x2, x3, x4, x5, x6, x7])
  end function

  pure real(wp) function value_8(self, x1, x2, x3, x4, x5, x6, x7, x8)
    class(hx_function), target, intent(in) :: self
    real(wp), value :: x1, x2, x3, x4, x5, x6, x7, x8

    if (allocated(self%instance%own%ticket)) then
      associate (own => self%instance%own%ticket)
        if (own%lease%holder == transfer(c_loc(own), 0_c_intptr_t) &
            .and. own%lease%serial == own%serial) then
          if (own%lease%code%direct_count == 8) then
            value_8 = own%lease%code%direct_8(x1, x2, x3, x4, x5, x6, x7, x8, own%lease%code%context)
            return
          end if
        end if
      end associate
    end if
    value_8 = value_of_array(self, [x1, x2, x3, x4, x5, x6, x7, x8])
  end function

  !> All the outputs at a point. Without `error`, it gives NaN or stops as `value` does.
  pure subroutine values(self, outputs, inputs, error)
    class(hx_function), target, intent(in) :: self
    real(wp), contiguous, intent(out) :: outputs(:)
    real(wp), contiguous, intent(in) :: inputs(:)
    type(hx_error), allocatable, intent(out), optional :: error

    if (allocated(self%instance%own%ticket)) then
      associate (own => self%instance%own%ticket)
        if (own%lease%holder == transfer(c_loc(own), 0_c_intptr_t) &
            .and. own%lease%serial == own%serial) then
          if (size(inputs) == own%lease%code%input_count .and. size(outputs) == own%lease%code%output_count &
              .and. .not. (present(error) .and. self%instance%can_fail)) then
            call own%lease%code%kernel(inputs, own%lease%code%context, outputs)
            return
          end if
        end if
      end associate
    end if
    call self%checked_values(outputs, inputs, error)
  end subroutine

  !> Called through the type, so that it is not inlined, which would slow the usual call.
  pure subroutine checked_values(self, outputs, inputs, error)
    class(hx_function), target, intent(in) :: self
    real(wp), contiguous, intent(out) :: outputs(:)
    real(wp), contiguous, intent(in) :: inputs(:)
    type(hx_error), allocatable, intent(inout), optional :: error
    type(hx_error), target :: details

    call call_or_stop(c_loc(self%instance), inputs, size(inputs, kind=c_size_t), outputs, &
                      size(outputs, kind=c_size_t), merge(c_loc(details), c_null_ptr, present(error)))
    if (details%status /= HX_OK) error = details
  end subroutine

  !> Whether points run as native code.
  logical function is_native(self)
    class(hx_function), intent(in) :: self

    is_native = c_hx_prepared_is_native(prepared_address(self))
  end function

  pure logical function is_complex(self)
    class(hx_function), intent(in) :: self

    is_complex = self%instance%is_complex
  end function

  !> The handle, for a C call.
  type(c_ptr) function prepared_address(self)
    class(hx_function), intent(in) :: self

    prepared_address = instance_address(self%instance)
  end function

  subroutine run_arrays(self, inputs, input_count, outputs, output_count, error)
    class(hx_function), intent(in) :: self
    type(hx_array), intent(in) :: inputs(*), outputs(*)
    integer, intent(in) :: input_count, output_count
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: failure

    if (c_hx_prepared_eval_arrays(prepared_address(self), inputs, int(input_count, c_size_t), &
                                  outputs, int(output_count, c_size_t), failure) /= HX_OK) &
      call pass_on(failure, error)
  end subroutine

  !> Runs on the inputs' and the outputs' table.
  subroutine run_tables(self, tables, axes, dim, error)
    class(hx_function), intent(in) :: self
    type(hx_array), intent(in) :: tables(2)
    type(layout), target, intent(inout) :: axes(2)
    integer, intent(in), optional :: dim
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_array), allocatable :: inputs(:), outputs(:)
    integer :: axis

    axis = int(tables(1)%rank)
    if (present(dim)) axis = dim
    if (axis < 1 .or. axis > tables(1)%rank) then
      call refuse('dim is not an axis of the arrays', error)
      return
    end if
    call split(tables(1), axes(1), axis, inputs)
    call split(tables(2), axes(2), axis, outputs)
    call run_arrays(self, inputs, size(inputs), outputs, size(outputs), error)
  end subroutine

  !> output = f(x1, x2, ...), with SIMD code. An input's axis of extent 1 is repeated.
  subroutine evaluate_1(self, output, x1, x2, x3, x4, x5, x6, x7, x8, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: output(:)
    real(wp), dimension(:), target, intent(in), optional :: x1, x2, x3, x4, x5, x6, x7, x8
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(0:8)
    type(hx_array) :: arrays(0:8)
    integer :: n

    call describe(output, axes(0), arrays(0))
    n = 0
    if (present(x1)) n = n + 1
    if (present(x1)) call describe(x1, axes(n), arrays(n))
    if (present(x2)) n = n + 1
    if (present(x2)) call describe(x2, axes(n), arrays(n))
    if (present(x3)) n = n + 1
    if (present(x3)) call describe(x3, axes(n), arrays(n))
    if (present(x4)) n = n + 1
    if (present(x4)) call describe(x4, axes(n), arrays(n))
    if (present(x5)) n = n + 1
    if (present(x5)) call describe(x5, axes(n), arrays(n))
    if (present(x6)) n = n + 1
    if (present(x6)) call describe(x6, axes(n), arrays(n))
    if (present(x7)) n = n + 1
    if (present(x7)) call describe(x7, axes(n), arrays(n))
    if (present(x8)) n = n + 1
    if (present(x8)) call describe(x8, axes(n), arrays(n))
    call run_arrays(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_1(self, outputs, inputs, dim, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: outputs(:)
    real(wp), target, intent(in) :: inputs(:)
    integer, intent(in), optional :: dim
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(2)
    type(hx_array) :: tables(2)

    call describe(inputs, axes(1), tables(1))
    call describe(outputs, axes(2), tables(2))
    call run_tables(self, tables, axes, dim, error)
  end subroutine

  !> output = f(x1, x2, ...), with SIMD code. An input's axis of extent 1 is repeated.
  subroutine evaluate_2(self, output, x1, x2, x3, x4, x5, x6, x7, x8, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: output(:, :)
    real(wp), dimension(:, :), target, intent(in), optional :: x1, x2, x3, x4, x5, x6, x7, x8
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(0:8)
    type(hx_array) :: arrays(0:8)
    integer :: n

    call describe(output, axes(0), arrays(0))
    n = 0
    if (present(x1)) n = n + 1
    if (present(x1)) call describe(x1, axes(n), arrays(n))
    if (present(x2)) n = n + 1
    if (present(x2)) call describe(x2, axes(n), arrays(n))
    if (present(x3)) n = n + 1
    if (present(x3)) call describe(x3, axes(n), arrays(n))
    if (present(x4)) n = n + 1
    if (present(x4)) call describe(x4, axes(n), arrays(n))
    if (present(x5)) n = n + 1
    if (present(x5)) call describe(x5, axes(n), arrays(n))
    if (present(x6)) n = n + 1
    if (present(x6)) call describe(x6, axes(n), arrays(n))
    if (present(x7)) n = n + 1
    if (present(x7)) call describe(x7, axes(n), arrays(n))
    if (present(x8)) n = n + 1
    if (present(x8)) call describe(x8, axes(n), arrays(n))
    call run_arrays(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_2(self, outputs, inputs, dim, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: outputs(:, :)
    real(wp), target, intent(in) :: inputs(:, :)
    integer, intent(in), optional :: dim
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(2)
    type(hx_array) :: tables(2)

    call describe(inputs, axes(1), tables(1))
    call describe(outputs, axes(2), tables(2))
    call run_tables(self, tables, axes, dim, error)
  end subroutine

  !> output = f(x1, x2, ...), with SIMD code. An input's axis of extent 1 is repeated.
  subroutine evaluate_3(self, output, x1, x2, x3, x4, x5, x6, x7, x8, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: output(:, :, :)
    real(wp), dimension(:, :, :), target, intent(in), optional :: x1, x2, x3, x4, x5, x6, x7, x8
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(0:8)
    type(hx_array) :: arrays(0:8)
    integer :: n

    call describe(output, axes(0), arrays(0))
    n = 0
    if (present(x1)) n = n + 1
    if (present(x1)) call describe(x1, axes(n), arrays(n))
    if (present(x2)) n = n + 1
    if (present(x2)) call describe(x2, axes(n), arrays(n))
    if (present(x3)) n = n + 1
    if (present(x3)) call describe(x3, axes(n), arrays(n))
    if (present(x4)) n = n + 1
    if (present(x4)) call describe(x4, axes(n), arrays(n))
    if (present(x5)) n = n + 1
    if (present(x5)) call describe(x5, axes(n), arrays(n))
    if (present(x6)) n = n + 1
    if (present(x6)) call describe(x6, axes(n), arrays(n))
    if (present(x7)) n = n + 1
    if (present(x7)) call describe(x7, axes(n), arrays(n))
    if (present(x8)) n = n + 1
    if (present(x8)) call describe(x8, axes(n), arrays(n))
    call run_arrays(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_3(self, outputs, inputs, dim, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: outputs(:, :, :)
    real(wp), target, intent(in) :: inputs(:, :, :)
    integer, intent(in), optional :: dim
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(2)
    type(hx_array) :: tables(2)

    call describe(inputs, axes(1), tables(1))
    call describe(outputs, axes(2), tables(2))
    call run_tables(self, tables, axes, dim, error)
  end subroutine

  !> output = f(x1, x2, ...), with SIMD code. An input's axis of extent 1 is repeated.
  subroutine evaluate_4(self, output, x1, x2, x3, x4, x5, x6, x7, x8, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: output(:, :, :, :)
    real(wp), dimension(:, :, :, :), target, intent(in), optional :: x1, x2, x3, x4, x5, x6, x7, x8
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(0:8)
    type(hx_array) :: arrays(0:8)
    integer :: n

    call describe(output, axes(0), arrays(0))
    n = 0
    if (present(x1)) n = n + 1
    if (present(x1)) call describe(x1, axes(n), arrays(n))
    if (present(x2)) n = n + 1
    if (present(x2)) call describe(x2, axes(n), arrays(n))
    if (present(x3)) n = n + 1
    if (present(x3)) call describe(x3, axes(n), arrays(n))
    if (present(x4)) n = n + 1
    if (present(x4)) call describe(x4, axes(n), arrays(n))
    if (present(x5)) n = n + 1
    if (present(x5)) call describe(x5, axes(n), arrays(n))
    if (present(x6)) n = n + 1
    if (present(x6)) call describe(x6, axes(n), arrays(n))
    if (present(x7)) n = n + 1
    if (present(x7)) call describe(x7, axes(n), arrays(n))
    if (present(x8)) n = n + 1
    if (present(x8)) call describe(x8, axes(n), arrays(n))
    call run_arrays(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_4(self, outputs, inputs, dim, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: outputs(:, :, :, :)
    real(wp), target, intent(in) :: inputs(:, :, :, :)
    integer, intent(in), optional :: dim
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(2)
    type(hx_array) :: tables(2)

    call describe(inputs, axes(1), tables(1))
    call describe(outputs, axes(2), tables(2))
    call run_tables(self, tables, axes, dim, error)
  end subroutine

  !> output = f(x1, x2, ...), with SIMD code. An input's axis of extent 1 is repeated.
  subroutine evaluate_5(self, output, x1, x2, x3, x4, x5, x6, x7, x8, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: output(:, :, :, :, :)
    real(wp), dimension(:, :, :, :, :), target, intent(in), optional :: x1, x2, x3, x4, x5, x6, x7, x8
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(0:8)
    type(hx_array) :: arrays(0:8)
    integer :: n

    call describe(output, axes(0), arrays(0))
    n = 0
    if (present(x1)) n = n + 1
    if (present(x1)) call describe(x1, axes(n), arrays(n))
    if (present(x2)) n = n + 1
    if (present(x2)) call describe(x2, axes(n), arrays(n))
    if (present(x3)) n = n + 1
    if (present(x3)) call describe(x3, axes(n), arrays(n))
    if (present(x4)) n = n + 1
    if (present(x4)) call describe(x4, axes(n), arrays(n))
    if (present(x5)) n = n + 1
    if (present(x5)) call describe(x5, axes(n), arrays(n))
    if (present(x6)) n = n + 1
    if (present(x6)) call describe(x6, axes(n), arrays(n))
    if (present(x7)) n = n + 1
    if (present(x7)) call describe(x7, axes(n), arrays(n))
    if (present(x8)) n = n + 1
    if (present(x8)) call describe(x8, axes(n), arrays(n))
    call run_arrays(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_5(self, outputs, inputs, dim, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: outputs(:, :, :, :, :)
    real(wp), target, intent(in) :: inputs(:, :, :, :, :)
    integer, intent(in), optional :: dim
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(2)
    type(hx_array) :: tables(2)

    call describe(inputs, axes(1), tables(1))
    call describe(outputs, axes(2), tables(2))
    call run_tables(self, tables, axes, dim, error)
  end subroutine

  !> output = f(x1, x2, ...), with SIMD code. An input's axis of extent 1 is repeated.
  subroutine evaluate_6(self, output, x1, x2, x3, x4, x5, x6, x7, x8, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: output(:, :, :, :, :, :)
    real(wp), dimension(:, :, :, :, :, :), target, intent(in), optional :: x1, x2, x3, x4, x5, x6, x7, x8
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(0:8)
    type(hx_array) :: arrays(0:8)
    integer :: n

    call describe(output, axes(0), arrays(0))
    n = 0
    if (present(x1)) n = n + 1
    if (present(x1)) call describe(x1, axes(n), arrays(n))
    if (present(x2)) n = n + 1
    if (present(x2)) call describe(x2, axes(n), arrays(n))
    if (present(x3)) n = n + 1
    if (present(x3)) call describe(x3, axes(n), arrays(n))
    if (present(x4)) n = n + 1
    if (present(x4)) call describe(x4, axes(n), arrays(n))
    if (present(x5)) n = n + 1
    if (present(x5)) call describe(x5, axes(n), arrays(n))
    if (present(x6)) n = n + 1
    if (present(x6)) call describe(x6, axes(n), arrays(n))
    if (present(x7)) n = n + 1
    if (present(x7)) call describe(x7, axes(n), arrays(n))
    if (present(x8)) n = n + 1
    if (present(x8)) call describe(x8, axes(n), arrays(n))
    call run_arrays(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_6(self, outputs, inputs, dim, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: outputs(:, :, :, :, :, :)
    real(wp), target, intent(in) :: inputs(:, :, :, :, :, :)
    integer, intent(in), optional :: dim
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(2)
    type(hx_array) :: tables(2)

    call describe(inputs, axes(1), tables(1))
    call describe(outputs, axes(2), tables(2))
    call run_tables(self, tables, axes, dim, error)
  end subroutine

  !> output = f(x1, x2, ...), with SIMD code. An input's axis of extent 1 is repeated.
  subroutine evaluate_7(self, output, x1, x2, x3, x4, x5, x6, x7, x8, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: output(:, :, :, :, :, :, :)
    real(wp), dimension(:, :, :, :, :, :, :), target, intent(in), optional :: x1, x2, x3, x4, x5, x6, x7, x8
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(0:8)
    type(hx_array) :: arrays(0:8)
    integer :: n

    call describe(output, axes(0), arrays(0))
    n = 0
    if (present(x1)) n = n + 1
    if (present(x1)) call describe(x1, axes(n), arrays(n))
    if (present(x2)) n = n + 1
    if (present(x2)) call describe(x2, axes(n), arrays(n))
    if (present(x3)) n = n + 1
    if (present(x3)) call describe(x3, axes(n), arrays(n))
    if (present(x4)) n = n + 1
    if (present(x4)) call describe(x4, axes(n), arrays(n))
    if (present(x5)) n = n + 1
    if (present(x5)) call describe(x5, axes(n), arrays(n))
    if (present(x6)) n = n + 1
    if (present(x6)) call describe(x6, axes(n), arrays(n))
    if (present(x7)) n = n + 1
    if (present(x7)) call describe(x7, axes(n), arrays(n))
    if (present(x8)) n = n + 1
    if (present(x8)) call describe(x8, axes(n), arrays(n))
    call run_arrays(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_7(self, outputs, inputs, dim, error)
    class(hx_function), intent(in) :: self
    real(wp), target, intent(inout) :: outputs(:, :, :, :, :, :, :)
    real(wp), target, intent(in) :: inputs(:, :, :, :, :, :, :)
    integer, intent(in), optional :: dim
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(2)
    type(hx_array) :: tables(2)

    call describe(inputs, axes(1), tables(1))
    call describe(outputs, axes(2), tables(2))
    call run_tables(self, tables, axes, dim, error)
  end subroutine
end module
