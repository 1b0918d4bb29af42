!> The loops of loops.cpp, through the Fortran binding.
module loops
  use, intrinsic :: iso_c_binding
  use hotexpr
  implicit none
  type(hx_function), save :: f
contains
  subroutine fortran_compile(source, length) bind(c)
    integer(c_int), value :: length
    character(kind=c_char), intent(in) :: source(length)

    call f%compile(transfer(source, repeat(' ', length)), 'x, y, z -> 1')
  end subroutine

  subroutine fortran_batch(repeats, n, table) bind(c)
    integer(c_size_t), value :: repeats, n
    real(c_double), intent(inout) :: table(n, 4)
    integer(c_size_t) :: pass

    do pass = 1, repeats
      call f%evaluate(table(:, 4), table(:, 1), table(:, 2), table(:, 3))
    end do
  end subroutine

  subroutine fortran_point(repeats, n, table) bind(c)
    integer(c_size_t), value :: repeats, n
    real(c_double), intent(inout) :: table(n, 4)
    integer(c_size_t) :: pass, i

    do pass = 1, repeats
      do i = 1, n
        table(i, 4) = f%value(table(i, 1), table(i, 2), table(i, 3))
      end do
    end do
  end subroutine
end module
