!> Fortran procedures that formulas may call.
module hotexpr_hosts
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_options
  use hotexpr_recipes
  use hotexpr_text
  implicit none
  private
  public :: hx_add_function, hx_function_count, hx_function_name, hx_find_function

  abstract interface
    !> `failed` starts false. Setting it fails the point, as a broken `require` does.
    subroutine point_procedure(arguments, results, failed)
      import
      real(c_double), intent(in) :: arguments(:)
      real(c_double), intent(out) :: results(:)
      logical, intent(inout) :: failed
    end subroutine

    !> The first index is the point's.
    subroutine array_procedure(arguments, results, failed)
      import
      real(c_double), intent(in) :: arguments(:, :)
      real(c_double), intent(out) :: results(:, :)
      logical, intent(inout) :: failed
    end subroutine

    !> The results must hold every value that the function takes.
    subroutine interval_procedure(arguments, results, failed)
      import
      type(hx_interval), intent(in) :: arguments(:)
      type(hx_interval), intent(out) :: results(:)
      logical, intent(inout) :: failed
    end subroutine

    !> For complex programs.
    subroutine complex_procedure(arguments, results, failed)
      import
      complex(c_double), intent(in) :: arguments(:)
      complex(c_double), intent(out) :: results(:)
      logical, intent(inout) :: failed
    end subroutine
  end interface

  type :: procedures
    procedure(point_procedure), pointer, nopass :: point => null(), derivative => null()
    procedure(array_procedure), pointer, nopass :: array => null()
    procedure(interval_procedure), pointer, nopass :: interval => null()
    procedure(complex_procedure), pointer, nopass :: complex => null()
  end type

contains

  !> Registers `procedure` under `name`. The optional arguments are the fields of C's
  !> `hx_host_function`. The procedures must outlive every program that calls them.
  subroutine hx_add_function(options, name, procedure, arity, max_arity, result_count, aliases, &
                             is_pure, derivative, array_form, interval_form, complex_form, error)
    type(hx_options), intent(inout) :: options
    character(*), intent(in) :: name
    procedure(point_procedure) :: procedure
    integer, intent(in) :: arity
    integer, intent(in), optional :: max_arity, result_count
    character(*), intent(in), optional :: aliases
    logical, intent(in), optional :: is_pure
    procedure(point_procedure), optional :: derivative
    procedure(array_procedure), optional :: array_form
    procedure(interval_procedure), optional :: interval_form
    procedure(complex_procedure), optional :: complex_form
    type(hx_error), allocatable, intent(out), optional :: error
    type(procedures) :: given
    integer(word) :: numbers(4)

    given%point => procedure
    if (present(derivative)) given%derivative => derivative
    if (present(array_form)) given%array => array_form
    if (present(interval_form)) given%interval => interval_form
    if (present(complex_form)) given%complex => complex_form
    numbers = [max(arity, 0), 0, 0, 0]
    if (present(max_arity)) numbers(2) = max(max_arity, 0)
    if (present(result_count)) numbers(3) = max(result_count, 0)
    if (present(is_pure)) numbers(4) = merge(1, 0, is_pure)
    call change_options(options, function_step, [ &
                        text_words(adjustl(name)), text_words(aliases), integer_words(numbers), &
                        integer_words(transfer(given, [0_word]))], .false., error)
  end subroutine

  subroutine function_step(this)
    type(step), intent(inout) :: this
    type(procedures), pointer :: given
    type(hx_host_function) :: info(1)
    integer(c_size_t) :: numbers(4)

    allocate (given)
    given = transfer(this%integers(4), given)
    numbers = int(this%integers(3), c_size_t)
    info = transfer(spread(0_c_int8_t, 1, int(c_sizeof(info))), info)
    associate (f => info(1))
      f%name = this%text(1)
      f%aliases = this%text(2)
      f%arity = numbers(1)
      f%max_arity = numbers(2)
      f%result_count = numbers(3)
      f%is_pure = numbers(4) == 1
      f%callback = c_funloc(call_point)
      if (associated(given%derivative)) f%derivative = c_funloc(call_derivative)
      if (associated(given%array)) f%array_callback = c_funloc(call_array)
      if (associated(given%interval)) f%interval_callback = c_funloc(call_interval)
      if (associated(given%complex)) f%complex_callback = c_funloc(call_complex)
      f%data = c_loc(given)
      f%destructor = c_funloc(release)
    end associate
    if (c_hx_options_add_function(this%parent(1), info, this%failure) == HX_OK) &
      this%failure = c_null_ptr
  end subroutine

  integer function hx_function_count(options)
    type(hx_options), intent(in) :: options

    hx_function_count = int(c_hx_options_function_count(options_address(options)))
  end function

  !> The name of the function that was added at this position, from 1.
  function hx_function_name(options, position) result(name)
    type(hx_options), intent(in) :: options
    integer, intent(in) :: position
    character(:), allocatable :: name
    type(hx_host_function) :: info(1)
    type(c_ptr) :: failure

    if (c_hx_options_function(options_address(options), int(position - 1, c_size_t), info, &
                              failure) /= HX_OK) call pass_on(failure)
    call copy_text(info(1)%name, name)
  end function

  !> The position of the function with this name or alias, in any case; 0 if there is none.
  integer function hx_find_function(options, name)
    type(hx_options), intent(in) :: options
    character(*), intent(in) :: name
    character(:, c_char), allocatable, target :: room
    integer(c_size_t) :: found(1)
    type(c_ptr) :: failure

    hx_find_function = 0
    if (c_hx_options_find_function(options_address(options), c_text(adjustl(name), room), found, &
                                   failure) == HX_OK) hx_find_function = int(found(1)) + 1
    call discard(failure)
  end function

  recursive integer(c_int32_t) function call_point(arguments, count, results, result_count, data) &
    bind(c, name='')
    integer(c_size_t), value :: count, result_count
    real(c_double), intent(in) :: arguments(count)
    real(c_double), intent(out) :: results(result_count)
    type(c_ptr), value :: data
    type(procedures), pointer :: given

    call c_f_pointer(data, given)
    call_point = status_of(given%point, arguments, results)
  end function

  recursive integer(c_int32_t) function call_derivative(arguments, count, results, result_count, &
                                                        data) bind(c, name='')
    integer(c_size_t), value :: count, result_count
    real(c_double), intent(in) :: arguments(count)
    real(c_double), intent(out) :: results(result_count)
    type(c_ptr), value :: data
    type(procedures), pointer :: given

    call c_f_pointer(data, given)
    call_derivative = status_of(given%derivative, arguments, results)
  end function

  recursive integer(c_int32_t) function status_of(procedure, arguments, results)
    procedure(point_procedure) :: procedure
    real(c_double), intent(in) :: arguments(:)
    real(c_double), intent(out) :: results(:)
    logical :: failed

    failed = .false.
    call procedure(arguments, results, failed)
    status_of = merge(1, 0, failed)
  end function

  recursive integer(c_int32_t) function call_array(points, arguments, count, results, &
                                                   result_count, data) bind(c, name='')
    integer(c_size_t), value :: points, count, result_count
    type(c_ptr), intent(in) :: arguments(count), results(result_count)
    type(c_ptr), value :: data
    type(procedures), pointer :: given
    real(c_double), allocatable :: from(:, :), to(:, :)
    real(c_double), pointer :: column(:)
    logical :: failed
    integer(c_size_t) :: i

    call c_f_pointer(data, given)
    allocate (from(points, count), to(points, result_count))
    do i = 1, count
      call c_f_pointer(arguments(i), column, [points])
      from(:, i) = column
    end do
    failed = .false.
    call given%array(from, to, failed)
    do i = 1, result_count
      call c_f_pointer(results(i), column, [points])
      column = to(:, i)
    end do
    call_array = merge(1, 0, failed)
  end function

  recursive integer(c_int32_t) function call_interval(arguments, count, results, result_count, &
      data) bind(c, name='')
    integer(c_size_t), value :: count, result_count
    type(hx_interval), intent(in) :: arguments(count)
    type(hx_interval), intent(out) :: results(result_count)
    type(c_ptr), value :: data
    type(procedures), pointer :: given
    logical :: failed

    call c_f_pointer(data, given)
    failed = .false.
    call given%interval(arguments, results, failed)
    call_interval = merge(1, 0, failed)
  end function

  recursive integer(c_int32_t) function call_complex(arguments, count, results, result_count, &
      data) bind(c, name='')
    integer(c_size_t), value :: count, result_count
    complex(c_double), intent(in) :: arguments(count)
    complex(c_double), intent(out) :: results(result_count)
    type(c_ptr), value :: data
    type(procedures), pointer :: given
    logical :: failed

    call c_f_pointer(data, given)
    failed = .false.
    call given%complex(arguments, results, failed)
    call_complex = merge(1, 0, failed)
  end function

  subroutine release(data) bind(c, name='')
    type(c_ptr), value :: data
    type(procedures), pointer :: given

    call c_f_pointer(data, given)
    deallocate (given)
  end subroutine
end module
