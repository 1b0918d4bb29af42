! Generated from templates/hotexpr_spaces.fypp by `./dev generate`: do not edit.
!> Points in an order: grids, samples, and what is made of them.
module hotexpr_spaces
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_handles
  use hotexpr_programs
  implicit none
  private
  public :: hx_space, space_address

  !> Points, each a pure function of its index. On failure, a space stays as it was.
  type :: hx_space
    type(owned_handle), private :: handle
  contains
    generic :: range => make_range, make_range_long
    generic :: samples => make_samples, make_samples_long
    generic :: point => get_point, get_point_long
    generic :: assignment(=) => assign
    procedure :: values, filter, reorder, keep_part
    procedure :: product => make_product, zip => make_zip, union => make_union
    procedure :: size => point_count, dimension => coordinate_count
    procedure, private :: make_range, make_range_long, make_samples, make_samples_long
    procedure, private :: get_point, get_point_long, assign
  end type

contains

  !> The handle, for a C call.
  elemental type(c_ptr) function space_address(space)
    class(hx_space), intent(in) :: space

    space_address = space%handle%address
  end function

  !> Takes over what a C call made, or passes on its error.
  subroutine finish(self, status, space, failure, error)
    class(hx_space), intent(inout) :: self
    integer(c_int32_t), intent(in) :: status
    type(c_ptr), intent(in) :: space, failure
    type(hx_error), allocatable, intent(out), optional :: error

    if (status == HX_OK) call self%handle%adopt(space, c_hx_space_free, c_hx_space_clone)
    call pass_on(failure, error)
  end subroutine

  impure elemental subroutine assign(self, other)
    class(hx_space), intent(inout) :: self
    type(hx_space), intent(in) :: other

    call self%handle%copy(other%handle)
  end subroutine

  pure integer(c_int64_t) function seed_or_zero(seed)
    integer(c_int64_t), intent(in), optional :: seed

    seed_or_zero = 0
    if (present(seed)) seed_or_zero = seed
  end function

  !> An axis of `count` numbers, from `start` on.
  subroutine make_range(self, start, step, count, error)
    class(hx_space), intent(inout) :: self
    real(c_double), intent(in) :: start, step
    integer, intent(in) :: count
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: space, failure
    integer(c_int32_t) :: status

    status = c_hx_space_range(start, step, int(count, c_size_t), space, failure)
    call finish(self, status, space, failure, error)
  end subroutine

  !> Points of HX_UNIFORM, HX_HALTON, HX_SOBOL or HX_LATIN_HYPERCUBE, between two corners.
  subroutine make_samples(self, sequence, lower, upper, count, seed, error)
    class(hx_space), intent(inout) :: self
    integer(c_int32_t), intent(in) :: sequence
    real(c_double), intent(in) :: lower(:), upper(:)
    integer, intent(in) :: count
    integer(c_int64_t), intent(in), optional :: seed
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: space, failure
    integer(c_int32_t) :: status

    status = c_hx_space_samples(sequence, lower, size(lower, kind=c_size_t), upper, &
        size(upper, kind=c_size_t), int(count, c_size_t), seed_or_zero(seed), space, failure)
    call finish(self, status, space, failure, error)
  end subroutine

  !> The coordinates of the point at `index`, from 1.
  subroutine get_point(self, index, coordinates, error)
    class(hx_space), intent(in) :: self
    integer, intent(in) :: index
    real(c_double), intent(inout) :: coordinates(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: failure

    if (c_hx_space_points(self%handle%address, int(index - 1, c_size_t), 1_c_size_t, coordinates, &
                          size(coordinates, kind=c_size_t), failure) /= HX_OK) &
      call pass_on(failure, error)
  end subroutine

  !> An axis of `count` numbers, from `start` on.
  subroutine make_range_long(self, start, step, count, error)
    class(hx_space), intent(inout) :: self
    real(c_double), intent(in) :: start, step
    integer(c_int64_t), intent(in) :: count
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: space, failure
    integer(c_int32_t) :: status

    status = c_hx_space_range(start, step, int(count, c_size_t), space, failure)
    call finish(self, status, space, failure, error)
  end subroutine

  !> Points of HX_UNIFORM, HX_HALTON, HX_SOBOL or HX_LATIN_HYPERCUBE, between two corners.
  subroutine make_samples_long(self, sequence, lower, upper, count, seed, error)
    class(hx_space), intent(inout) :: self
    integer(c_int32_t), intent(in) :: sequence
    real(c_double), intent(in) :: lower(:), upper(:)
    integer(c_int64_t), intent(in) :: count
    integer(c_int64_t), intent(in), optional :: seed
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: space, failure
    integer(c_int32_t) :: status

    status = c_hx_space_samples(sequence, lower, size(lower, kind=c_size_t), upper, &
        size(upper, kind=c_size_t), int(count, c_size_t), seed_or_zero(seed), space, failure)
    call finish(self, status, space, failure, error)
  end subroutine

  !> The coordinates of the point at `index`, from 1.
  subroutine get_point_long(self, index, coordinates, error)
    class(hx_space), intent(in) :: self
    integer(c_int64_t), intent(in) :: index
    real(c_double), intent(inout) :: coordinates(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: failure

    if (c_hx_space_points(self%handle%address, int(index - 1, c_size_t), 1_c_size_t, coordinates, &
                          size(coordinates, kind=c_size_t), failure) /= HX_OK) &
      call pass_on(failure, error)
  end subroutine

  !> An axis of these numbers.
  subroutine values(self, numbers, error)
    class(hx_space), intent(inout) :: self
    real(c_double), intent(in) :: numbers(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: space, failure
    integer(c_int32_t) :: status

    status = c_hx_space_values(numbers, size(numbers, kind=c_size_t), space, failure)
    call finish(self, status, space, failure, error)
  end subroutine

  !> Every combination of a point from each: a grid. The last changes fastest.
  subroutine make_product(self, spaces, error)
    class(hx_space), intent(inout) :: self
    type(hx_space), intent(in) :: spaces(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: space, failure
    integer(c_int32_t) :: status

    status = c_hx_space_product(space_address(spaces), size(spaces, kind=c_size_t), space, failure)
    call finish(self, status, space, failure, error)
  end subroutine

  !> The points of equally large spaces, side by side.
  subroutine make_zip(self, spaces, error)
    class(hx_space), intent(inout) :: self
    type(hx_space), intent(in) :: spaces(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: space, failure
    integer(c_int32_t) :: status

    status = c_hx_space_zip(space_address(spaces), size(spaces, kind=c_size_t), space, failure)
    call finish(self, status, space, failure, error)
  end subroutine

  !> The points of one space after those of another.
  subroutine make_union(self, spaces, error)
    class(hx_space), intent(inout) :: self
    type(hx_space), intent(in) :: spaces(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: space, failure
    integer(c_int32_t) :: status

    status = c_hx_space_union(space_address(spaces), size(spaces, kind=c_size_t), space, failure)
    call finish(self, status, space, failure, error)
  end subroutine

  !> Keeps the points where `condition`, with these parameters, is not 0.
  subroutine filter(self, condition, params, error)
    class(hx_space), intent(inout) :: self
    type(hx_program), intent(in) :: condition
    real(c_double), intent(in) :: params(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: space, failure
    integer(c_int32_t) :: status

    status = c_hx_space_filter(self%handle%address, program_address(condition), params, &
        size(params, kind=c_size_t), space, failure)
    call finish(self, status, space, failure, error)
  end subroutine

  !> Puts the points in the order HX_FORWARD, HX_REVERSE, HX_DIAGONAL or HX_SHUFFLED.
  subroutine reorder(self, order, seed, error)
    class(hx_space), intent(inout) :: self
    integer(c_int32_t), intent(in) :: order
    integer(c_int64_t), intent(in), optional :: seed
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: space, failure
    integer(c_int32_t) :: status

    status = c_hx_space_ordered(self%handle%address, order, seed_or_zero(seed), space, failure)
    call finish(self, status, space, failure, error)
  end subroutine

  !> Keeps one of `count` parts that do not overlap. `rank` is from 0, as in MPI.
  subroutine keep_part(self, rank, count, error)
    class(hx_space), intent(inout) :: self
    integer, intent(in) :: rank, count
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: space, failure
    integer(c_int32_t) :: status

    status = c_hx_space_part(self%handle%address, int(rank, c_size_t), &
        int(max(count, 0), c_size_t), space, failure)
    call finish(self, status, space, failure, error)
  end subroutine

  integer(c_int64_t) function point_count(self)
    class(hx_space), intent(in) :: self

    point_count = c_hx_space_size(self%handle%address)
  end function

  integer function coordinate_count(self)
    class(hx_space), intent(in) :: self

    coordinate_count = int(c_hx_space_dimension(self%handle%address))
  end function
end module
