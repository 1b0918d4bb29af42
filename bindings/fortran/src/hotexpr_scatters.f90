! Generated from templates/hotexpr_scatters.fypp by `./dev generate`: do not edit.
!> Evaluating a program into chosen places of an array, leaving the rest of it alone.
module hotexpr_scatters
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_handles
  use hotexpr_programs
  implicit none
  private
  public :: hx_scatter, hx_scatter_f32

  type :: hx_scatter
    type(owned_handle), private :: handle
  contains
    procedure :: compile => compile, values => values
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

  type :: hx_scatter_f32
    type(owned_handle), private :: handle
  contains
    procedure :: compile => compile_f32, values => values_f32
    procedure, private :: assign_f32
    generic :: assignment(=) => assign_f32
  end type

contains

  !> Output `i` will go to `indices(i)`, from 1, of an array of `length` numbers. With `skip_zeros`,
  !> an output that is zero whatever the inputs is not written.
  subroutine compile(self, program, indices, length, skip_zeros, error)
    class(hx_scatter), intent(inout) :: self
    type(hx_program), intent(in) :: program
    integer, intent(in) :: indices(:), length
    logical, intent(in) :: skip_zeros
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure

    if (c_hx_scatter_new(program_address(program), indices - 1_c_size_t, &
        size(indices, kind=c_size_t), int(max(length, 0), c_size_t), logical(skip_zeros, c_bool), &
        made, failure) == HX_OK) call self%handle%adopt(made, c_hx_scatter_free, &
        c_hx_scatter_clone)
    call pass_on(failure, error)
  end subroutine

  subroutine values(self, array, inputs, params, error)
    class(hx_scatter), intent(in) :: self
    real(c_double), intent(inout) :: array(:)
    real(c_double), intent(in) :: inputs(:), params(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: failure

    if (c_hx_scatter_call(self%handle%address, inputs, size(inputs, kind=c_size_t), &
        params, size(params, kind=c_size_t), array, size(array, kind=c_size_t), failure) /= HX_OK) &
      call pass_on(failure, error)
  end subroutine

  impure elemental subroutine assign(self, other)
    class(hx_scatter), intent(inout) :: self
    type(hx_scatter), intent(in) :: other

    call self%handle%copy(other%handle)
  end subroutine

  !> Output `i` will go to `indices(i)`, from 1, of an array of `length` numbers. With `skip_zeros`,
  !> an output that is zero whatever the inputs is not written.
  subroutine compile_f32(self, program, indices, length, skip_zeros, error)
    class(hx_scatter_f32), intent(inout) :: self
    type(hx_program), intent(in) :: program
    integer, intent(in) :: indices(:), length
    logical, intent(in) :: skip_zeros
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure

    if (c_hx_scatter_f32_new(program_address(program), indices - 1_c_size_t, &
        size(indices, kind=c_size_t), int(max(length, 0), c_size_t), logical(skip_zeros, c_bool), &
        made, failure) == HX_OK) call self%handle%adopt(made, c_hx_scatter_f32_free, &
        c_hx_scatter_f32_clone)
    call pass_on(failure, error)
  end subroutine

  subroutine values_f32(self, array, inputs, params, error)
    class(hx_scatter_f32), intent(in) :: self
    real(c_float), intent(inout) :: array(:)
    real(c_float), intent(in) :: inputs(:), params(:)
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: failure

    if (c_hx_scatter_f32_call(self%handle%address, inputs, size(inputs, kind=c_size_t), &
        params, size(params, kind=c_size_t), array, size(array, kind=c_size_t), failure) /= HX_OK) &
      call pass_on(failure, error)
  end subroutine

  impure elemental subroutine assign_f32(self, other)
    class(hx_scatter_f32), intent(inout) :: self
    type(hx_scatter_f32), intent(in) :: other

    call self%handle%copy(other%handle)
  end subroutine
end module
