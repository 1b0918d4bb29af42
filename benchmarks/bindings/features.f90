!> The loops of features.cpp, through the Fortran binding.
module features
  use, intrinsic :: iso_c_binding
  use hotexpr
  implicit none
  enum, bind(c)
    enumerator :: gradient, table, callback, complex_numbers, intervals, grid, export
  end enum
  integer, save :: feature
  type(hx_program), save :: program
  type(hx_function), save :: f
  type(hx_space), save :: space
contains
  subroutine square(x, y, failed)
    real(c_double), intent(in) :: x(:)
    real(c_double), intent(out) :: y(:)
    logical, intent(inout) :: failed

    y(1) = x(1)*x(1)
    failed = .false.
  end subroutine

  subroutine fortran_prepare(which, source, length, n) bind(c)
    integer(c_int), value :: which, length, n
    character(kind=c_char), intent(in) :: source(length)
    type(hx_options) :: options
    type(hx_program) :: plain
    type(hx_space) :: axis

    feature = which
    call options%set_table('t', [-2d0, -1d0, 0.5d0, 2d0], [3d0, 1d0, 4d0, 1d0])
    call hx_add_function(options, 'g', square, 1)
    if (feature == complex_numbers) then
      call hx_compile_complex(plain, transfer(source, repeat(' ', length)))
    else
      call plain%compile(transfer(source, repeat(' ', length)), 'x, y, z', options)
    end if
    program = plain
    if (feature == gradient) call hx_value_and_gradient(plain, program)
    if (feature /= export) call f%compile(program)
    call axis%range(0d0, 0.25d0, nint(n**(1/3d0)))
    call space%product([axis, axis, axis])
  end subroutine

  subroutine fortran_feature(repeats, n, in, out) bind(c)
    integer(c_size_t), value :: repeats, n
    real(c_double), target, intent(inout) :: in(n, 3), out(n, 4)
    complex(c_double), pointer, contiguous :: z(:, :), w(:, :)
    type(hx_interval), pointer, contiguous :: boxes(:, :), ranges(:, :)
    character(:), allocatable :: text
    integer(c_size_t) :: pass

    call c_f_pointer(c_loc(in), z, [int(n), 1])
    call c_f_pointer(c_loc(out), w, [int(n), 1])
    call c_f_pointer(c_loc(in), boxes, [3, int(n)])
    call c_f_pointer(c_loc(out), ranges, [1, int(n)])
    do pass = 1, repeats
      select case (feature)
      case (gradient)
        call f%evaluate_table(out, in)
      case (complex_numbers)
        call hx_eval_complex(f, z, w)
      case (intervals)
        call hx_eval_interval(program, boxes, ranges)
      case (grid)
        call hx_sweep_table(f, space, out(:, :1))
      case (export)
        call hx_export(program, 'c', text)
        out(1, 1) = len(text)
      case default
        call f%evaluate(out(:, 1), in(:, 1), in(:, 2), in(:, 3))
      end select
    end do
  end subroutine
end module
