!> Reads a density and a weight from a namelist, and integrates them over a square under OpenMP.
!> Usage: plume plume.nml
program plume_moments
  use, intrinsic :: iso_fortran_env, only: real64
  use hotexpr
  implicit none
  character(200) :: path, density(20) = '', weight = '1', half_width = '1'
  integer :: points = 101, unit, i, j
  real(real64) :: width = 1, edge, step, mass, moment
  real(real64), allocatable :: x(:), rho(:, :)
  type(hx_function) :: density_of, weight_of
  namelist /plume/ points, half_width, width, density, weight

  call get_command_argument(1, path)
  open (newunit=unit, file=path, status='old', action='read')
  read (unit, nml=plume)
  close (unit)

  ! Without an `error` argument, a mistake in a formula stops the program with its report.
  call density_of%compile(density, 'x, y; w -> 1')
  call density_of%set('w', width)
  call weight_of%compile(weight, 'x, y -> 1')
  edge = hx_constant(half_width)
  step = 2*edge/points
  x = [((i - 0.5_real64)*step - edge, i=1, points)]
  allocate (rho(points, points))

  mass = 0
  moment = 0
  !$omp parallel do private(i) reduction(+:mass, moment)
  do j = 1, points
    call density_of%evaluate(rho(:, j), x, x(j:j))
    do i = 1, points
      mass = mass + rho(i, j)*step**2
      moment = moment + rho(i, j)*weight_of%value(x(i), x(j))*step**2
    end do
  end do
  print '(a, f9.6)', 'mass  ', mass, 'moment', moment
end program
