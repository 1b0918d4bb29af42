! Generated from templates/hotexpr_functions_f32.fypp by `./dev generate`: do not edit.
!> A program with its parameters, evaluated in real(c_float) on points and on arrays.
module hotexpr_functions_f32
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_handles
  use hotexpr_layouts
  use hotexpr_options
  use hotexpr_programs
  use hotexpr_text
  implicit none
  private
  public :: hx_function_f32, prepared_address_f32

  integer, parameter :: wp = c_float

  abstract interface
    pure subroutine kernel_interface(inputs, context, outputs) bind(c)
      import
      real(wp), intent(in) :: inputs(*)
      type(c_ptr), value :: context
      real(wp), intent(out) :: outputs(*)
    end subroutine

    pure real(wp) function direct_interface_1(x1, context) bind(c)
      import
      real(wp), value :: x1
      type(c_ptr), value :: context
    end function

    pure real(wp) function direct_interface_2(x1, x2, context) bind(c)
      import
      real(wp), value :: x1, x2
      type(c_ptr), value :: context
    end function

    pure real(wp) function direct_interface_3(x1, x2, x3, context) bind(c)
      import
      real(wp), value :: x1, x2, x3
      type(c_ptr), value :: context
    end function

    pure real(wp) function direct_interface_4(x1, x2, x3, x4, context) bind(c)
      import
      real(wp), value :: x1, x2, x3, x4
      type(c_ptr), value :: context
    end function

    pure real(wp) function direct_interface_5(x1, x2, x3, x4, x5, context) bind(c)
      import
      real(wp), value :: x1, x2, x3, x4, x5
      type(c_ptr), value :: context
    end function

    pure real(wp) function direct_interface_6(x1, x2, x3, x4, x5, x6, context) bind(c)
      import
      real(wp), value :: x1, x2, x3, x4, x5, x6
      type(c_ptr), value :: context
    end function

    pure real(wp) function direct_interface_7(x1, x2, x3, x4, x5, x6, x7, context) bind(c)
      import
      real(wp), value :: x1, x2, x3, x4, x5, x6, x7
      type(c_ptr), value :: context
    end function

    pure real(wp) function direct_interface_8(x1, x2, x3, x4, x5, x6, x7, x8, context) bind(c)
      import
      real(wp), value :: x1, x2, x3, x4, x5, x6, x7, x8
      type(c_ptr), value :: context
    end function
  end interface

  interface
    ! Fortran 2008 lets no pure procedure stop, so this one is called pure here, though it is not.
    pure subroutine call_or_stop(prepared, inputs, input_count, outputs, output_count) &
      bind(c, name='hotexpr_call_or_stop_f32')
      import
      real(wp), intent(in) :: inputs(*)
      type(c_ptr), value :: prepared
      integer(c_size_t), value :: input_count, output_count
      real(wp), intent(out) :: outputs(*)
    end subroutine
  end interface

  !> Native code for a program, or the interpreter where the host allows none. Threads may share one
  !> while none changes it. A copy shares the code, and has parameters of its own.
  type :: hx_function_f32
    !> What it was compiled from, for the names and counts.
    type(hx_program) :: program
    type(owned_handle), private :: handle
    procedure(kernel_interface), pointer, nopass, private :: kernel => null()
    ! The kernel that takes `direct_count` inputs in registers, if the program has one.
    procedure(direct_interface_1), pointer, nopass, private :: direct_1 => null()
    procedure(direct_interface_2), pointer, nopass, private :: direct_2 => null()
    procedure(direct_interface_3), pointer, nopass, private :: direct_3 => null()
    procedure(direct_interface_4), pointer, nopass, private :: direct_4 => null()
    procedure(direct_interface_5), pointer, nopass, private :: direct_5 => null()
    procedure(direct_interface_6), pointer, nopass, private :: direct_6 => null()
    procedure(direct_interface_7), pointer, nopass, private :: direct_7 => null()
    procedure(direct_interface_8), pointer, nopass, private :: direct_8 => null()
    integer, private :: direct_count = -1
    type(c_ptr), private :: context = c_null_ptr
    ! Negative where a call must be checked: a parameter has no value, or a point can fail.
    integer, private :: input_count = -1
    integer, private :: output_count = 0
  contains
    generic :: compile => compile_text, compile_lines, compile_program
    generic :: set => set_one, set_all
    generic :: assignment(=) => assign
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
    procedure, private :: compile_text, compile_lines, compile_program, set_one, set_all, assign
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
    class(hx_function_f32), intent(inout) :: self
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
    class(hx_function_f32), intent(inout) :: self
    character(*), intent(in) :: text(:)
    character(*), intent(in), optional :: signature
    type(hx_options), intent(in), optional :: options
    type(hx_error), allocatable, intent(out), optional :: error
    type(hx_program) :: program

    call program%compile(text, signature, options, error)
    if (c_associated(program_address(program))) call self%compile_program(program, error)
  end subroutine

  subroutine compile_program(self, program, error)
    class(hx_function_f32), intent(inout) :: self
    type(hx_program), intent(in) :: program
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: prepared, failure

    if (c_hx_prepared_f32_new_unbound(program_address(program), prepared, failure) == HX_OK) then
      call self%handle%adopt(prepared, c_hx_prepared_f32_free, c_hx_prepared_f32_clone)
      self%program = program
      call refresh(self)
    end if
    call pass_on(failure, error)
  end subroutine

  impure elemental subroutine assign(self, other)
    class(hx_function_f32), intent(inout) :: self
    type(hx_function_f32), intent(in) :: other

    self%program = other%program
    call self%handle%copy(other%handle)
    call refresh(self)
  end subroutine

  !> Keeps what a point call needs, so that it goes straight to the kernel.
  subroutine refresh(self)
    class(hx_function_f32), intent(inout) :: self
    procedure(kernel_interface), pointer :: kernel

    self%input_count = -1
    self%direct_count = -1
    if (.not. c_hx_prepared_f32_is_bound(self%handle%address)) return
    if (c_hx_program_can_fail(program_address(self%program))) return
    call c_f_procpointer(c_hx_prepared_f32_kernel(self%handle%address), kernel)
    self%kernel => kernel
    self%context = c_hx_prepared_f32_context(self%handle%address)
    self%input_count = self%program%input_count()
    self%output_count = self%program%output_count()
    if (self%output_count == 1 .and. self%input_count <= 8) call find_direct(self)
  end subroutine

  subroutine find_direct(self)
    class(hx_function_f32), intent(inout) :: self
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

    if (c_hx_prepared_f32_direct_kernel(self%handle%address, int(self%input_count, c_size_t), address, &
                                    failure) /= HX_OK) then
      call c_hx_error_free(failure)
      return
    end if
    self%direct_count = self%input_count
    call c_f_procpointer(address, direct_1)
    self%direct_1 => direct_1
    call c_f_procpointer(address, direct_2)
    self%direct_2 => direct_2
    call c_f_procpointer(address, direct_3)
    self%direct_3 => direct_3
    call c_f_procpointer(address, direct_4)
    self%direct_4 => direct_4
    call c_f_procpointer(address, direct_5)
    self%direct_5 => direct_5
    call c_f_procpointer(address, direct_6)
    self%direct_6 => direct_6
    call c_f_procpointer(address, direct_7)
    self%direct_7 => direct_7
    call c_f_procpointer(address, direct_8)
    self%direct_8 => direct_8
  end subroutine

  !> Sets a parameter. Evaluation fails until each has a value.
  subroutine set_one(self, name, value, error)
    class(hx_function_f32), intent(inout) :: self
    character(*), intent(in) :: name
    real(wp), intent(in) :: value
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: room
    type(c_ptr) :: failure

    call self%handle%make_own()
    if (c_hx_prepared_f32_set_param(self%handle%address, c_text(adjustl(name), room), value, &
                                failure) /= HX_OK) call pass_on(failure, error)
    call refresh(self)
  end subroutine

  !> Sets all the parameters, in the signature's order.
  subroutine set_all(self, values, error)
    class(hx_function_f32), intent(inout) :: self
    real(wp), intent(in) :: values(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: failure

    call self%handle%make_own()
    if (c_hx_prepared_f32_set_params(self%handle%address, values, size(values, kind=c_size_t), &
                                 failure) /= HX_OK) call pass_on(failure, error)
    call refresh(self)
  end subroutine

  !> The one output at a point. It stops if the counts are wrong, a parameter has no value, or the
  !> point fails.
  pure real(wp) function value_of_array(self, inputs)
    class(hx_function_f32), intent(in) :: self
    real(wp), contiguous, intent(in) :: inputs(:)
    real(wp) :: outputs(1)

    if (size(inputs) == self%input_count .and. self%output_count == 1) then
      call self%kernel(inputs, self%context, outputs)
    else
      call call_or_stop(self%handle%address, inputs, size(inputs, kind=c_size_t), outputs, &
                        1_c_size_t)
    end if
    value_of_array = outputs(1)
  end function

  pure real(wp) function value_1(self, x1)
    class(hx_function_f32), intent(in) :: self
    real(wp), value :: x1

    if (self%direct_count == 1) then
      value_1 = self%direct_1(x1, self%context)
    else
      value_1 = value_of_array(self, [x1])
    end if
  end function

  pure real(wp) function value_2(self, x1, x2)
    class(hx_function_f32), intent(in) :: self
    real(wp), value :: x1, x2

    if (self%direct_count == 2) then
      value_2 = self%direct_2(x1, x2, self%context)
    else
      value_2 = value_of_array(self, [x1, x2])
    end if
  end function

  pure real(wp) function value_3(self, x1, x2, x3)
    class(hx_function_f32), intent(in) :: self
    real(wp), value :: x1, x2, x3

    if (self%direct_count == 3) then
      value_3 = self%direct_3(x1, x2, x3, self%context)
    else
      value_3 = value_of_array(self, [x1, x2, x3])
    end if
  end function

  pure real(wp) function value_4(self, x1, x2, x3, x4)
    class(hx_function_f32), intent(in) :: self
    real(wp), value :: x1, x2, x3, x4

    if (self%direct_count == 4) then
      value_4 = self%direct_4(x1, x2, x3, x4, self%context)
    else
      value_4 = value_of_array(self, [x1, x2, x3, x4])
    end if
  end function

  pure real(wp) function value_5(self, x1, x2, x3, x4, x5)
    class(hx_function_f32), intent(in) :: self
    real(wp), value :: x1, x2, x3, x4, x5

    if (self%direct_count == 5) then
      value_5 = self%direct_5(x1, x2, x3, x4, x5, self%context)
    else
      value_5 = value_of_array(self, [x1, x2, x3, x4, x5])
    end if
  end function

  pure real(wp) function value_6(self, x1, x2, x3, x4, x5, x6)
    class(hx_function_f32), intent(in) :: self
    real(wp), value :: x1, x2, x3, x4, x5, x6

    if (self%direct_count == 6) then
      value_6 = self%direct_6(x1, x2, x3, x4, x5, x6, self%context)
    else
      value_6 = value_of_array(self, [x1, x2, x3, x4, x5, x6])
    end if
  end function

  pure real(wp) function value_7(self, x1, x2, x3, x4, x5, x6, x7)
    class(hx_function_f32), intent(in) :: self
    real(wp), value :: x1, x2, x3, x4, x5, x6, x7

    if (self%direct_count == 7) then
      value_7 = self%direct_7(x1, x2, x3, x4, x5, x6, x7, self%context)
    else
      value_7 = value_of_array(self, [x1, x2, x3, x4, x5, x6, x7])
    end if
  end function

  pure real(wp) function value_8(self, x1, x2, x3, x4, x5, x6, x7, x8)
    class(hx_function_f32), intent(in) :: self
    real(wp), value :: x1, x2, x3, x4, x5, x6, x7, x8

    if (self%direct_count == 8) then
      value_8 = self%direct_8(x1, x2, x3, x4, x5, x6, x7, x8, self%context)
    else
      value_8 = value_of_array(self, [x1, x2, x3, x4, x5, x6, x7, x8])
    end if
  end function

  !> All the outputs at a point. It stops as `value` does.
  pure subroutine values(self, outputs, inputs)
    class(hx_function_f32), intent(in) :: self
    real(wp), contiguous, intent(out) :: outputs(:)
    real(wp), contiguous, intent(in) :: inputs(:)

    if (size(inputs) == self%input_count .and. size(outputs) == self%output_count) then
      call self%kernel(inputs, self%context, outputs)
    else
      call call_or_stop(self%handle%address, inputs, size(inputs, kind=c_size_t), outputs, &
                        size(outputs, kind=c_size_t))
    end if
  end subroutine

  !> Whether points run as native code.
  logical function is_native(self)
    class(hx_function_f32), intent(in) :: self

    is_native = c_hx_prepared_f32_is_native(self%handle%address)
  end function

  !> The handle, for a C call.
  pure type(c_ptr) function prepared_address_f32(self)
    class(hx_function_f32), intent(in) :: self

    prepared_address_f32 = self%handle%address
  end function

  subroutine run(self, inputs, input_count, outputs, output_count, error)
    class(hx_function_f32), intent(in) :: self
    type(hx_array), intent(in) :: inputs(*), outputs(*)
    integer, intent(in) :: input_count, output_count
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: failure

    if (c_hx_prepared_f32_eval_arrays(self%handle%address, inputs, int(input_count, c_size_t), &
                                  outputs, int(output_count, c_size_t), failure) /= HX_OK) &
      call pass_on(failure, error)
  end subroutine

  !> Runs on the inputs' and the outputs' table.
  subroutine run_tables(self, tables, axes, dim, error)
    class(hx_function_f32), intent(in) :: self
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
    call run(self, inputs, size(inputs), outputs, size(outputs), error)
  end subroutine

  !> output = f(x1, x2, ...), with SIMD code. An input's axis of extent 1 is repeated.
  subroutine evaluate_1(self, output, x1, x2, x3, x4, x5, x6, x7, x8, error)
    class(hx_function_f32), intent(in) :: self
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
    call run(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_1(self, outputs, inputs, dim, error)
    class(hx_function_f32), intent(in) :: self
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
    class(hx_function_f32), intent(in) :: self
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
    call run(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_2(self, outputs, inputs, dim, error)
    class(hx_function_f32), intent(in) :: self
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
    class(hx_function_f32), intent(in) :: self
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
    call run(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_3(self, outputs, inputs, dim, error)
    class(hx_function_f32), intent(in) :: self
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
    class(hx_function_f32), intent(in) :: self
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
    call run(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_4(self, outputs, inputs, dim, error)
    class(hx_function_f32), intent(in) :: self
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
    class(hx_function_f32), intent(in) :: self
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
    call run(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_5(self, outputs, inputs, dim, error)
    class(hx_function_f32), intent(in) :: self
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
    class(hx_function_f32), intent(in) :: self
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
    call run(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_6(self, outputs, inputs, dim, error)
    class(hx_function_f32), intent(in) :: self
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
    class(hx_function_f32), intent(in) :: self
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
    call run(self, arrays(1:), n, arrays(0:), 1, error)
  end subroutine

  !> The same for any number of inputs and outputs, which lie along axis `dim`: by default the last.
  subroutine evaluate_table_7(self, outputs, inputs, dim, error)
    class(hx_function_f32), intent(in) :: self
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
