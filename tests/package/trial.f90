program trial
  use hotexpr
  implicit none
  type(hx_function) :: f

  call f%compile('x*x + y', 'x, y')
  if (f%value(3d0, 1d0) /= 10) error stop 'wrong value'
end program
