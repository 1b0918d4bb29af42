!> Every way in which Fortran copies an object, with the original gone before the copy is used.
module copy_cases
  use, intrinsic :: iso_c_binding
  use hotexpr
  implicit none

  type :: boundary
    integer :: side = 0
    type(hx_function) :: profile
  end type

  type, extends(boundary) :: inflow
    type(hx_function_f32), allocatable :: extras(:)
  end type

  type :: slot
    class(boundary), allocatable :: item
  end type

  type :: everything
    type(hx_options) :: options
    type(hx_program) :: programs(12)
    type(hx_function) :: f, half_set, complex
    type(hx_space) :: space
    type(hx_state) :: state
    type(hx_scatter) :: scatter
    type(hx_scatter_f32) :: scatter_f32
    type(hx_builder) :: builder
    type(hx_expr) :: x
  end type

  interface
    !> These tests are built with AddressSanitizer.
    integer(c_size_t) function heap_bytes() bind(c, name='__sanitizer_get_current_allocated_bytes')
      import
    end function
  end interface
contains
  include 'check.inc'

  !> Pushes out the handles that are kept for a while, so that a copy must be made from its recipe.
  subroutine forget()
    type(hx_program) :: program
    integer :: i

    do i = 1, 40
      call program%compile('1')
    end do
  end subroutine

  !> 1000*n + a*x, with a = n.
  subroutine number(f, n)
    type(hx_function), intent(inout) :: f
    integer, intent(in) :: n
    character(30) :: text

    write (text, '(i0, a)') 1000*n, ' + sqrt(a^2)*x'
    call f%compile(text, 'x; a')
    call f%set('a', dble(n))
  end subroutine

  function numbered(n) result(made)
    integer, intent(in) :: n
    type(boundary) :: made

    made%side = n
    call number(made%profile, n)
  end function

  pure logical function is_number(f, n)
    type(hx_function), intent(in) :: f
    integer, intent(in) :: n

    is_number = f%value(2d0) == 1002*n .and. f%value([3d0]) == 1003*n
  end function

  subroutine lists()
    type(hx_function), allocatable :: list(:)
    type(boundary), allocatable :: sides(:), others(:)
    type(hx_function) :: one
    type(boundary) :: side
    integer :: i, k

    allocate (list(0), sides(0))
    do i = 1, 40
      call number(one, i)
      list = [list, one]
      side = numbered(i)
      sides = [sides, side]
      call check(is_number(list(1), 1) .and. is_number(list(i), i), 'while a list grows')
    end do
    call forget()
    call check(all([(is_number(list(k), k), k=1, 40)]), 'a list')
    call check(all([(is_number(sides(k)%profile, k), k=1, 40)]), 'a list of components')
    others = sides(40:1:-1)
    sides = [sides(:9), sides(11:)]
    call check(is_number(sides(10)%profile, 11), 'without an item')
    call move_alloc(others, sides)
    call forget()
    call check(is_number(sides(1)%profile, 40), 'reversed and moved')
    list = list(3:4)
    list(1) = list(2)
    list(2) = list(2)
    call list(1)%set('a', 0d0)
    call check(list(1)%value(2d0) == 4000 .and. is_number(list(2), 4), 'parameters of its own')
  end subroutine

  subroutine sources()
    type(hx_function), allocatable :: original, copy, many(:)
    type(inflow), allocatable :: first
    type(slot), allocatable :: slots(:), grown(:)
    double precision :: y(2)
    integer :: i

    allocate (original)
    call number(original, 1)
    allocate (copy, source=original)
    allocate (many(3), source=original)
    call original%set('a', 5d0)
    call check(is_number(many(1), 1), 'the original has changed')
    call number(original, 2)
    call check(is_number(many(2), 1), 'the original is compiled again')
    deallocate (original)
    call forget()
    call many(3)%evaluate(y, [2d0, 3d0])
    call check(all(y == [1002, 1003]), 'the original is gone')
    ! An old copy may come to lie where its original lay.
    do i = 1, 5
      allocate (original)
      call number(original, i)
      deallocate (copy)
      allocate (copy, source=original)
      call original%set('a', 0d0)
      deallocate (original)
      allocate (original, source=copy)
      call check(is_number(original, i), 'a copy of a copy')
      deallocate (original)
    end do

    allocate (first, slots(2))
    allocate (first%extras(2))
    call number(first%profile, 7)
    call first%extras(2)%compile('x/a', 'x; a')
    call first%extras(2)%set('a', 4.0)
    allocate (slots(2)%item, source=first)
    deallocate (first)
    allocate (grown, source=slots)
    deallocate (slots)
    call forget()
    select type (item => grown(2)%item)
    type is (inflow)
      call check(is_number(item%profile, 7) .and. item%extras(2)%value(1.0) == 0.25, 'polymorphic')
    class default
      call check(.false., 'the dynamic type')
    end select
  end subroutine

  subroutine threads(rounds)
    integer, intent(in) :: rounds
    type(hx_function), allocatable :: shared(:)
    type(hx_function) :: f
    integer :: round, i, wrong

    wrong = 0
    do round = 1, rounds
      call number(f, round)
      allocate (shared(20), source=f)
      call number(f, round + 1)
      if (mod(round, 4) == 0) call forget()
      !$omp parallel do firstprivate(f) reduction(+:wrong) schedule(static, 1)
      do i = 0, 79
        if (.not. is_number(shared(1 + ishft(i, -2)), round)) wrong = wrong + 1
        call f%set('a', dble(i))
        if (f%value(1d0) /= 1000*(round + 1) + i) wrong = wrong + 1
      end do
      call check(wrong == 0 .and. is_number(f, round + 1), 'threads that are first to use copies')
      deallocate (shared)
    end do
  end subroutine

  subroutine tripled(arguments, results, failed)
    double precision, intent(in) :: arguments(:)
    double precision, intent(out) :: results(:)
    logical, intent(inout) :: failed

    results = 3*arguments
    failed = .false.
  end subroutine

  subroutine make_everything(it)
    type(everything), intent(inout) :: it
    type(hx_error), allocatable :: error
    type(hx_program) :: base, condition
    type(hx_pattern) :: pattern
    type(hx_space) :: axes(2)
    type(hx_expr) :: bad
    integer :: first

    call it%options%set(max_operations=100000, max_isa='avx2')
    call it%options%set_constant('k', 1d0)
    call it%options%add_module('m', 'twice(t) = 2*k*t')
    call it%options%set_table('T', [0d0, 1d0], [0d0, 1d0])
    call it%options%set_table('t', [0d0, 1d0], [0d0, 2d0])
    call it%options%set_table('T', [0d0, 10d0], [0d0, 50d0])
    call it%options%set_constant('c', 1d0)
    call it%options%set_constant('c', 4d0)
    call it%options%set_constant('not a name', 4d0, error)
    call hx_add_function(it%options, 'tripled', tripled, 1, is_pure=.true.)
    call it%f%compile('twice(x) + t(x) + tripled(x) + c*a', 'x; a', it%options)
    call it%f%set([2d0])
    call it%half_set%compile('a*x + b + c', 'x; a, b, c = 100')
    call it%half_set%set('a', 1d0)
    call it%half_set%set('a', 3d0)

    call base%compile('p = x*y; q = max(x, y)^2', 'x, y -> p, q')
    associate (p => it%programs)
      call hx_jacobian(base, p(1), 'x')
      call hx_sparse_hessian(base, p(2), pattern, HX_CSR)
      call hx_substitute(base, p(3), 'x', 'x + 1')
      call hx_select(base, p(4), 'q')
      call hx_select_indices(base, p(5), [2, 1])
      call hx_scatter_outputs(base, p(6), [3, 1], 3)
      call hx_merge(p(3:4), p(7))
      call hx_compile_each(['c*x', 'x+y'], p(8), 'x, y', it%options)
      call hx_prune(base, [0d0, 2d0], [1d0, 9d0], [double precision ::], p(9))
      call hx_part(base, 1, 2, p(10), first)
      call hx_dual_program(base, p(11))
      call hx_bind(p(11), p(12), p(11)%input_name(2)//', '//p(11)%input_name(4), [1d0, 0d0])
    end associate
    call it%scatter%compile(base, [3, 1], 3, .false.)
    call it%scatter_f32%compile(base, [1, 2], 2, .true.)
    call it%state%start(base)
    call it%state%set('x', 1d0)
    call it%state%set(1, 2d0)
    call it%state%set('y', 5d0)

    call axes(1)%range(0d0, 1d0, 4)
    call axes(2)%samples(HX_SOBOL, [0d0], [1d0], 4, seed=3_c_int64_t)
    call it%space%zip(axes)
    call axes(1)%values([1d0, 2d0, 3d0])
    axes(2) = axes(1)
    call axes(1)%product(axes)
    axes(2) = it%space
    call it%space%union(axes)
    call condition%compile('x + y > a', 'x, y; a')
    call it%space%filter(condition, [2d0])
    call it%space%reorder(HX_SHUFFLED, 5_c_int64_t)
    call it%space%keep_part(1, 2)

    call it%builder%start(options=it%options)
    bad = it%builder%parse('w + nothing(1)', error)
    call check(allocated(error), 'a builder that has failed')
    it%x = it%builder%apply('*', [it%builder%variable('x'), it%builder%number(7d0)])
    call hx_compile_complex(base, 'z*z')
    call it%complex%compile(base)
  end subroutine

  !> Numbers that show each object at work.
  subroutine use_everything(it, seen)
    type(everything), intent(inout) :: it
    double precision, allocatable, intent(out) :: seen(:)
    type(hx_error), allocatable :: error
    type(hx_program) :: program
    type(hx_function) :: f
    double precision :: numbers(8)
    complex(c_double) :: w(1)
    real :: singles(2)
    integer :: i

    call f%compile('twice(x) + t(x) + tripled(x) + c', 'x', it%options)
    call check(f%value(1d0) == 14 .and. it%f%value(1d0) == 18, 'options, and what was made with them')
    call it%half_set%evaluate(numbers(1:1), [1d0], error=error)
    call check(allocated(error), 'a parameter that has no value')
    call it%half_set%set('b', 10d0)
    call check(it%half_set%value(2d0) == 116, 'the parameters that had values')
    call check(it%state%get('p') == 10, 'a state')
    call hx_eval_complex(it%complex, [(0d0, 2d0)], w)
    call check(w(1) == -4, 'a complex function')
    numbers = 0
    singles = 0
    call it%scatter%values(numbers(:3), [2d0, 3d0], numbers(:0))
    call it%scatter_f32%values(singles, [2.0, 3.0], singles(:0))
    call check(all(numbers(:3) == [9, 0, 6]) .and. all(singles == [6, 9]), 'scatters')
    call it%builder%program([it%builder%apply('twice', [it%x])], program)
    call f%compile(program)
    call check(f%value(spread(1d0, 1, program%input_count())) == 14, 'a builder')
    seen = [dble(program%input_count())]
    do i = 1, size(it%programs)
      associate (inputs => [0.5d0, 3d0, 2d0, 1d0], count => it%programs(i)%output_count())
        call f%compile(it%programs(i))
        call f%values(numbers(:count), inputs(:it%programs(i)%input_count()))
        seen = [seen, numbers(:count)]
      end associate
    end do
    do i = 1, int(it%space%size())
      call it%space%point(i, numbers(:2))
      seen = [seen, numbers(:2)]
    end do
  end subroutine

  subroutine every_type()
    type(everything), allocatable :: original, copy
    double precision, allocatable :: expected(:), seen(:)
    type(hx_error), allocatable :: error
    type(hx_builder) :: twin
    type(hx_expr) :: own, foreign

    allocate (original)
    call make_everything(original)
    allocate (copy, source=original)
    call use_everything(original, expected)
    call original%state%set('x', 0d0)
    call original%options%set_constant('c', 0d0)
    deallocate (original)
    call forget()
    call use_everything(copy, seen)
    call check(size(seen) == size(expected) .and. size(seen) > 30, 'as many numbers')
    call check(all(seen == expected), 'the same numbers')

    twin = copy%builder
    own = twin%number(1d0)
    foreign = copy%builder%number(2d0)
    own = twin%apply('+', [own, copy%x])
    own = twin%apply('+', [own, foreign], error)
    call check(allocated(error), "a value that a builder's original made after the copy")
  end subroutine

  subroutine prompt_release()
    type(hx_options), allocatable :: options(:)
    integer(c_size_t) :: before
    integer :: i, k

    before = heap_bytes()
    allocate (options(4))
    do i = 1, size(options)
      call options(i)%set_table('t', [(dble(k), k=1, size(options)*10000)], spread(1d0, 1, 40000))
    end do
    call check(heap_bytes() > before + 4000000, 'tables take memory')
    deallocate (options)
    call check(heap_bytes() < before + 100000, 'objects free themselves')
  end subroutine

  !> The heap stays flat over stretches of work in which no formula is repeated.
  subroutine long_run()
    type(boundary), allocatable :: sides(:)
    type(boundary) :: side
    type(hx_options) :: options
    type(hx_function) :: f
    integer(c_size_t) :: peaks(6)
    integer :: stretch, i, n

    allocate (sides(0))
    n = 0
    peaks = 0
    do stretch = 1, size(peaks)
      do i = 1, 500
        n = n + 1
        side = numbered(n)
        sides = [sides(max(1, size(sides) - 6):), side]
        call check(is_number(sides(1)%profile, sides(1)%side), 'in a long run')
        call options%set_constant('t', dble(n))
        call options%set_table('u', [0d0, 1d0], [0d0, dble(n)])
        call f%compile('t + a*u(x)', 'x; a', options)
        !$omp parallel firstprivate(f) num_threads(2)
        call f%set('a', 2d0)
        call check(f%value(1d0) == 3*n, 'private in a long run')
        !$omp end parallel
        peaks(stretch) = max(peaks(stretch), heap_bytes())
      end do
      call every_type()
    end do
    ! The peaks wander by 300 kB. A leak of one handle a round would add megabytes.
    call check(peaks(6) < peaks(2) + 500000, 'flat memory')
  end subroutine
end module

program copies
  use copy_cases
  implicit none

  call lists()
  call sources()
  call threads(20)
  call every_type()
  call prompt_release()
  ! Only on Linux itself are the private copies that OpenMP abandons found and freed.
  if (command_argument_count() == 0) call long_run()
end program
