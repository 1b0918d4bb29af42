!> Built with -ffpe-trap=invalid,zero,overflow.
program traps
  use, intrinsic :: ieee_exceptions
  use hotexpr
  implicit none

  call guarded()
contains
  include 'check.inc'

  subroutine guarded()
    type(hx_function) :: f
    double precision :: x(37), y(37)
    logical :: halted, halts
    integer :: i

    ! Many Arm CPUs cannot trap, whatever ieee_support_halting says.
    call ieee_get_halting_mode(ieee_divide_by_zero, halted)
    x = [(i - 19d0, i = 1, size(x))]
    call f%compile('if(x > 0, log(x)/x + 1/a, if(x < -99, 1e300*1e300, exp(x*1e300)))', 'x; a')
    call f%set('a', 2d0)
    call f%evaluate(y, x)
    call check(all(y(:18) == 0) .and. y(19) == 1 .and. y(20) == 0.5d0, 'columns')
    call check(all([(f%value([x(i)]), i = 1, size(x))] == y), 'points')
    call f%set('a', 0d0)
    call check(f%value([0d0]) == 1, 'work on a parameter, in a branch not taken')
    call ieee_get_halting_mode(ieee_divide_by_zero, halts)
    call check(halts .eqv. halted, 'the traps are as they were')
  end subroutine
end program
