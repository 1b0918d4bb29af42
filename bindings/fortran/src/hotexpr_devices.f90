! Generated from templates/hotexpr_devices.fypp by `./dev generate`: do not edit.
!> Evaluating over arrays that lie on a CUDA device.
module hotexpr_devices
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_layouts
  use hotexpr_programs
  implicit none
  private
  public :: hx_evaluate_on_device

  !> `call hx_evaluate_on_device(program, outputs, inputs, params)`, for a program with the option
  !> `device`. Each column of `inputs` and `outputs` is one of the program's. They and `array1` to
  !> `array4`, which are the signature's vectors such as `q[]`, have the device's addresses, as within
  !> OpenMP's `use_device_addr`. Without a `stream`, the call waits for the default one.
  interface hx_evaluate_on_device
    module procedure evaluate
    module procedure evaluate_f32
  end interface

contains

  elemental type(hx_device_array) function on_device(array)
    type(hx_array), intent(in) :: array

    on_device = hx_device_array(array%data, 0, array%rank, array%shape, array%strides)
  end function

  subroutine evaluate(program, outputs, inputs, params, stream, &
                      array1, array2, array3, array4, error)
    class(hx_program), intent(in) :: program
    real(c_double), target, intent(inout) :: outputs(:, :)
    real(c_double), target, intent(in) :: inputs(:, :)
    real(c_double), intent(in) :: params(:)
    type(c_ptr), intent(in), optional :: stream
    real(c_double), dimension(:), target, intent(in), optional :: array1, array2, array3, array4
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(-1:4)
    type(hx_array) :: whole(-1:4)
    type(hx_array), allocatable :: sources(:), targets(:)
    type(c_ptr) :: queue, failure
    integer(c_size_t) :: n

    queue = c_null_ptr
    if (present(stream)) queue = stream
    call describe(inputs, axes(-1), whole(-1))
    call split(whole(-1), axes(-1), 2, sources)
    call describe(outputs, axes(0), whole(0))
    call split(whole(0), axes(0), 2, targets)
    n = 0
    if (present(array1)) n = n + 1
    if (present(array1)) call describe(array1, axes(n), whole(n))
    if (present(array2)) n = n + 1
    if (present(array2)) call describe(array2, axes(n), whole(n))
    if (present(array3)) n = n + 1
    if (present(array3)) call describe(array3, axes(n), whole(n))
    if (present(array4)) n = n + 1
    if (present(array4)) call describe(array4, axes(n), whole(n))
    if (c_hx_program_eval_on_device(program_address(program), queue, c_sizeof(0.0_c_double), &
        on_device(sources), size(sources, kind=c_size_t), params, size(params, kind=c_size_t), &
        on_device(whole(1:n)), n, on_device(targets), size(targets, kind=c_size_t), failure) &
        /= HX_OK) call pass_on(failure, error)
  end subroutine

  subroutine evaluate_f32(program, outputs, inputs, params, stream, &
                      array1, array2, array3, array4, error)
    class(hx_program), intent(in) :: program
    real(c_float), target, intent(inout) :: outputs(:, :)
    real(c_float), target, intent(in) :: inputs(:, :)
    real(c_double), intent(in) :: params(:)
    type(c_ptr), intent(in), optional :: stream
    real(c_float), dimension(:), target, intent(in), optional :: array1, array2, array3, array4
    type(hx_error), allocatable, intent(out), optional :: error
    type(layout), target :: axes(-1:4)
    type(hx_array) :: whole(-1:4)
    type(hx_array), allocatable :: sources(:), targets(:)
    type(c_ptr) :: queue, failure
    integer(c_size_t) :: n

    queue = c_null_ptr
    if (present(stream)) queue = stream
    call describe(inputs, axes(-1), whole(-1))
    call split(whole(-1), axes(-1), 2, sources)
    call describe(outputs, axes(0), whole(0))
    call split(whole(0), axes(0), 2, targets)
    n = 0
    if (present(array1)) n = n + 1
    if (present(array1)) call describe(array1, axes(n), whole(n))
    if (present(array2)) n = n + 1
    if (present(array2)) call describe(array2, axes(n), whole(n))
    if (present(array3)) n = n + 1
    if (present(array3)) call describe(array3, axes(n), whole(n))
    if (present(array4)) n = n + 1
    if (present(array4)) call describe(array4, axes(n), whole(n))
    if (c_hx_program_eval_on_device(program_address(program), queue, c_sizeof(0.0_c_float), &
        on_device(sources), size(sources, kind=c_size_t), params, size(params, kind=c_size_t), &
        on_device(whole(1:n)), n, on_device(targets), size(targets, kind=c_size_t), failure) &
        /= HX_OK) call pass_on(failure, error)
  end subroutine
end module
