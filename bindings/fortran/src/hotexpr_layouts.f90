! Generated from templates/hotexpr_layouts.fypp by `./dev generate`: do not edit.
!> Describes an array or a section to the C API, where it lies.
module hotexpr_layouts
  use, intrinsic :: iso_c_binding
  use hotexpr_types
  implicit none
  private
  public :: layout, describe, split

  !> What an hx_array points to.
  type :: layout
    integer(c_size_t) :: shape(7)
    integer(c_intptr_t) :: strides(7)
  end type

  !> `call describe(x, axes, array)`. The result is valid while the targets `x` and `axes` are.
  interface describe
    module procedure describe_1
    module procedure describe_2
    module procedure describe_3
    module procedure describe_4
    module procedure describe_5
    module procedure describe_6
    module procedure describe_7
    module procedure describe_f32_1
    module procedure describe_f32_2
    module procedure describe_f32_3
    module procedure describe_f32_4
    module procedure describe_f32_5
    module procedure describe_f32_6
    module procedure describe_f32_7
  end interface

contains

  !> Parts a table along its axis `dim`, into an array for each index there. They all use `axes`.
  subroutine split(table, axes, dim, arrays)
    type(hx_array), intent(in) :: table
    type(layout), intent(inout) :: axes
    integer, intent(in) :: dim
    type(hx_array), allocatable, intent(out) :: arrays(:)
    integer :: i

    allocate (arrays(axes%shape(dim)), source=table)
    do i = 1, size(arrays)
      arrays(i)%data = transfer(bytes(table%data) + (i - 1)*axes%strides(dim), table%data)
    end do
    axes%shape(dim) = 1
  end subroutine

  pure integer(c_intptr_t) function bytes(address)
    type(c_ptr), intent(in) :: address

    bytes = transfer(address, bytes)
  end function

  subroutine describe_1(x, axes, array)
    real(c_double), target, intent(in) :: x(:)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 1, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:1) = shape(x, c_size_t)
    axes%strides(:1) = 0
    if (any(axes%shape(:1) == 0)) return
    array%data = c_loc(x(1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2))) - bytes(array%data)
  end subroutine

  subroutine describe_2(x, axes, array)
    real(c_double), target, intent(in) :: x(:, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 2, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:2) = shape(x, c_size_t)
    axes%strides(:2) = 0
    if (any(axes%shape(:2) == 0)) return
    array%data = c_loc(x(1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2))) - bytes(array%data)
  end subroutine

  subroutine describe_3(x, axes, array)
    real(c_double), target, intent(in) :: x(:, :, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 3, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:3) = shape(x, c_size_t)
    axes%strides(:3) = 0
    if (any(axes%shape(:3) == 0)) return
    array%data = c_loc(x(1, 1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2, 1))) - bytes(array%data)
    if (axes%shape(3) > 1) axes%strides(3) = bytes(c_loc(x(1, 1, 2))) - bytes(array%data)
  end subroutine

  subroutine describe_4(x, axes, array)
    real(c_double), target, intent(in) :: x(:, :, :, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 4, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:4) = shape(x, c_size_t)
    axes%strides(:4) = 0
    if (any(axes%shape(:4) == 0)) return
    array%data = c_loc(x(1, 1, 1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2, 1, 1))) - bytes(array%data)
    if (axes%shape(3) > 1) axes%strides(3) = bytes(c_loc(x(1, 1, 2, 1))) - bytes(array%data)
    if (axes%shape(4) > 1) axes%strides(4) = bytes(c_loc(x(1, 1, 1, 2))) - bytes(array%data)
  end subroutine

  subroutine describe_5(x, axes, array)
    real(c_double), target, intent(in) :: x(:, :, :, :, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 5, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:5) = shape(x, c_size_t)
    axes%strides(:5) = 0
    if (any(axes%shape(:5) == 0)) return
    array%data = c_loc(x(1, 1, 1, 1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(3) > 1) axes%strides(3) = bytes(c_loc(x(1, 1, 2, 1, 1))) - bytes(array%data)
    if (axes%shape(4) > 1) axes%strides(4) = bytes(c_loc(x(1, 1, 1, 2, 1))) - bytes(array%data)
    if (axes%shape(5) > 1) axes%strides(5) = bytes(c_loc(x(1, 1, 1, 1, 2))) - bytes(array%data)
  end subroutine

  subroutine describe_6(x, axes, array)
    real(c_double), target, intent(in) :: x(:, :, :, :, :, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 6, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:6) = shape(x, c_size_t)
    axes%strides(:6) = 0
    if (any(axes%shape(:6) == 0)) return
    array%data = c_loc(x(1, 1, 1, 1, 1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(3) > 1) axes%strides(3) = bytes(c_loc(x(1, 1, 2, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(4) > 1) axes%strides(4) = bytes(c_loc(x(1, 1, 1, 2, 1, 1))) - bytes(array%data)
    if (axes%shape(5) > 1) axes%strides(5) = bytes(c_loc(x(1, 1, 1, 1, 2, 1))) - bytes(array%data)
    if (axes%shape(6) > 1) axes%strides(6) = bytes(c_loc(x(1, 1, 1, 1, 1, 2))) - bytes(array%data)
  end subroutine

  subroutine describe_7(x, axes, array)
    real(c_double), target, intent(in) :: x(:, :, :, :, :, :, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 7, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:7) = shape(x, c_size_t)
    axes%strides(:7) = 0
    if (any(axes%shape(:7) == 0)) return
    array%data = c_loc(x(1, 1, 1, 1, 1, 1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1, 1, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2, 1, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(3) > 1) axes%strides(3) = bytes(c_loc(x(1, 1, 2, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(4) > 1) axes%strides(4) = bytes(c_loc(x(1, 1, 1, 2, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(5) > 1) axes%strides(5) = bytes(c_loc(x(1, 1, 1, 1, 2, 1, 1))) - bytes(array%data)
    if (axes%shape(6) > 1) axes%strides(6) = bytes(c_loc(x(1, 1, 1, 1, 1, 2, 1))) - bytes(array%data)
    if (axes%shape(7) > 1) axes%strides(7) = bytes(c_loc(x(1, 1, 1, 1, 1, 1, 2))) - bytes(array%data)
  end subroutine

  subroutine describe_f32_1(x, axes, array)
    real(c_float), target, intent(in) :: x(:)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 1, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:1) = shape(x, c_size_t)
    axes%strides(:1) = 0
    if (any(axes%shape(:1) == 0)) return
    array%data = c_loc(x(1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2))) - bytes(array%data)
  end subroutine

  subroutine describe_f32_2(x, axes, array)
    real(c_float), target, intent(in) :: x(:, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 2, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:2) = shape(x, c_size_t)
    axes%strides(:2) = 0
    if (any(axes%shape(:2) == 0)) return
    array%data = c_loc(x(1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2))) - bytes(array%data)
  end subroutine

  subroutine describe_f32_3(x, axes, array)
    real(c_float), target, intent(in) :: x(:, :, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 3, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:3) = shape(x, c_size_t)
    axes%strides(:3) = 0
    if (any(axes%shape(:3) == 0)) return
    array%data = c_loc(x(1, 1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2, 1))) - bytes(array%data)
    if (axes%shape(3) > 1) axes%strides(3) = bytes(c_loc(x(1, 1, 2))) - bytes(array%data)
  end subroutine

  subroutine describe_f32_4(x, axes, array)
    real(c_float), target, intent(in) :: x(:, :, :, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 4, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:4) = shape(x, c_size_t)
    axes%strides(:4) = 0
    if (any(axes%shape(:4) == 0)) return
    array%data = c_loc(x(1, 1, 1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2, 1, 1))) - bytes(array%data)
    if (axes%shape(3) > 1) axes%strides(3) = bytes(c_loc(x(1, 1, 2, 1))) - bytes(array%data)
    if (axes%shape(4) > 1) axes%strides(4) = bytes(c_loc(x(1, 1, 1, 2))) - bytes(array%data)
  end subroutine

  subroutine describe_f32_5(x, axes, array)
    real(c_float), target, intent(in) :: x(:, :, :, :, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 5, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:5) = shape(x, c_size_t)
    axes%strides(:5) = 0
    if (any(axes%shape(:5) == 0)) return
    array%data = c_loc(x(1, 1, 1, 1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(3) > 1) axes%strides(3) = bytes(c_loc(x(1, 1, 2, 1, 1))) - bytes(array%data)
    if (axes%shape(4) > 1) axes%strides(4) = bytes(c_loc(x(1, 1, 1, 2, 1))) - bytes(array%data)
    if (axes%shape(5) > 1) axes%strides(5) = bytes(c_loc(x(1, 1, 1, 1, 2))) - bytes(array%data)
  end subroutine

  subroutine describe_f32_6(x, axes, array)
    real(c_float), target, intent(in) :: x(:, :, :, :, :, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 6, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:6) = shape(x, c_size_t)
    axes%strides(:6) = 0
    if (any(axes%shape(:6) == 0)) return
    array%data = c_loc(x(1, 1, 1, 1, 1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(3) > 1) axes%strides(3) = bytes(c_loc(x(1, 1, 2, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(4) > 1) axes%strides(4) = bytes(c_loc(x(1, 1, 1, 2, 1, 1))) - bytes(array%data)
    if (axes%shape(5) > 1) axes%strides(5) = bytes(c_loc(x(1, 1, 1, 1, 2, 1))) - bytes(array%data)
    if (axes%shape(6) > 1) axes%strides(6) = bytes(c_loc(x(1, 1, 1, 1, 1, 2))) - bytes(array%data)
  end subroutine

  subroutine describe_f32_7(x, axes, array)
    real(c_float), target, intent(in) :: x(:, :, :, :, :, :, :)
    type(layout), target, intent(out) :: axes
    type(hx_array), intent(out) :: array

    array = hx_array(c_null_ptr, 7, c_loc(axes%shape), c_loc(axes%strides))
    axes%shape(:7) = shape(x, c_size_t)
    axes%strides(:7) = 0
    if (any(axes%shape(:7) == 0)) return
    array%data = c_loc(x(1, 1, 1, 1, 1, 1, 1))
    if (axes%shape(1) > 1) axes%strides(1) = bytes(c_loc(x(2, 1, 1, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(2) > 1) axes%strides(2) = bytes(c_loc(x(1, 2, 1, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(3) > 1) axes%strides(3) = bytes(c_loc(x(1, 1, 2, 1, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(4) > 1) axes%strides(4) = bytes(c_loc(x(1, 1, 1, 2, 1, 1, 1))) - bytes(array%data)
    if (axes%shape(5) > 1) axes%strides(5) = bytes(c_loc(x(1, 1, 1, 1, 2, 1, 1))) - bytes(array%data)
    if (axes%shape(6) > 1) axes%strides(6) = bytes(c_loc(x(1, 1, 1, 1, 1, 2, 1))) - bytes(array%data)
    if (axes%shape(7) > 1) axes%strides(7) = bytes(c_loc(x(1, 1, 1, 1, 1, 1, 2))) - bytes(array%data)
  end subroutine
end module
