! Fortran on CUDA: by copying, and on arrays whose addresses are the device's, as OpenMP's
! `use_device_addr` and OpenACC's `host_data` give them.
program in_place
  use, intrinsic :: iso_c_binding
  use hotexpr
  implicit none
  interface
    integer(c_int) function allocate_there(address, size) bind(c, name='cuMemAlloc_v2')
      import
      type(c_ptr), intent(out) :: address
      integer(c_size_t), value :: size
    end function
    integer(c_int) function retain(context, device) bind(c, name='cuDevicePrimaryCtxRetain')
      import
      type(c_ptr), intent(out) :: context
      integer(c_int), value :: device
    end function
    integer(c_int) function push(context) bind(c, name='cuCtxPushCurrent_v2')
      import
      type(c_ptr), value :: context
    end function
  end interface
  type(hx_options) :: options
  type(hx_function) :: f
  type(hx_program) :: g
  type(hx_error), allocatable :: error
  type(c_ptr) :: context, address
  real(c_double), pointer :: there(:, :)
  real(c_double) :: y(3)

  call options%set(device='quantum', error=error)
  if (.not. allocated(error)) error stop 1
  call options%set(device='cuda')
  call f%compile('x*x + 1', 'x', options)
  call f%evaluate(y, [1d0, 2d0, 3d0])
  if (any(y /= [2, 5, 10])) error stop 2

  ! Only the stand-in's memory can be read here.
  if (retain(context, 0) /= 0) error stop 3
  if (push(context) /= 0) error stop 3
  if (allocate_there(address, 8_c_size_t*3*5) /= 0) error stop 3
  call c_f_pointer(address, there, [3, 5])
  there(:, 1:3) = reshape([0, 1, 2, 4, 5, 6, 10, 20, 30], [3, 3])
  call g%compile('a*x + y; q[x]', 'x, y; a, q[]', options)
  call hx_evaluate_on_device(g, there(:, 4:5), there(:, 1:2), [2d0], array1=there(3:1:-1, 3))
  if (any(there(:, 4) /= [4, 7, 10]) .or. any(there(:, 5) /= [30, 20, 10])) error stop 4
  call hx_evaluate_on_device(g, there(:, 4:5), there(:, 1:2), [2d0], error=error)
  if (.not. allocated(error)) error stop 5
end program
