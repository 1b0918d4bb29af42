!> Finds the temperature of each cell of a gas from its energy, by Newton's method in the formula.
!> The heat capacities are the program's own array, so it can change the gas with no compiling.
program eos
  use, intrinsic :: iso_fortran_env, only: real64
  use hotexpr
  implicit none
  integer, parameter :: cells = 10000
  !> Van der Waals's attraction, radiation, and a heat capacity that is a polynomial in T/1000.
  character(*), parameter :: energy(*) = [character(80) :: &
    'heat(T) = T*sum([c[k]*(T/1000)^k/(k + 1) for k in range(size(c))])', &
    'energy(rho, T) = heat(T) - a*rho + 7.5657e-16*T^4/rho']
  character(*), parameter :: newton(*) = [character(80) :: &
    '{', &
    '  T = 1000; step = inf', &
    '  while abs(step) > 1e-12*T {', &
    '    step = (energy(rho, T) - e)/diff(energy(rho, T), T)', &
    '    T -= step', &
    '  }', &
    '  T', &
    '}']
  real(real64), target :: argon(1) = [312.2_real64], air(2) = [660.0_real64, 190.0_real64]
  real(real64) :: rho(cells), temperature(cells)
  type(hx_options) :: options
  type(hx_function) :: energy_of, temperature_of
  integer :: i

  ! A cell that does not converge stops the program with a report.
  call options%set(max_iterations=1000)
  call energy_of%compile([energy, [character(80) :: 'energy(rho, T)']], 'rho, T; a, c[]', options)
  call temperature_of%compile([energy, newton], 'rho, e; a, c[]', options)
  rho = [(10**(-6 + 8*real(modulo(37*i, 101), real64)/100), i=1, cells)]
  temperature = [(200 + 0.25_real64*i, i=1, cells)]

  call invert('argon', 85.0_real64, argon)
  call invert('air', 162.0_real64, air)
contains

  subroutine invert(gas, attraction, capacity)
    character(*), intent(in) :: gas
    real(real64), intent(in) :: attraction
    real(real64), target, intent(in) :: capacity(:)
    real(real64), allocatable :: e(:), found(:)

    allocate (e(cells), found(cells))
    call energy_of%set('a', attraction)
    call energy_of%bind_array('c', capacity)
    call energy_of%evaluate(e, rho, temperature)
    call temperature_of%set('a', attraction)
    call temperature_of%bind_array('c', capacity)
    call temperature_of%evaluate(found, rho, e)
    print '(a, t7, a, f9.3, a, es8.1)', gas, 'at 1 kg/m3 and 1 MJ/kg:', &
      temperature_of%value(1.0_real64, 1e6_real64), ' K; worst error', maxval(abs(found/temperature - 1))
  end subroutine
end program
