! Generated from templates/hotexpr_builders.fypp by `./dev generate`: do not edit.
!> Programs from calls in place of text.
module hotexpr_builders
  use hotexpr_c
  use hotexpr_errors
  use hotexpr_handles
  use hotexpr_options
  use hotexpr_programs
  use hotexpr_text
  implicit none
  private
  public :: hx_builder, hx_expr

  !> A value in a builder, valid while that lives.
  type :: hx_expr
    integer(c_int64_t), private :: handle = 0
  end type

  !> Its copies are the same builder.
  type :: hx_builder
    type(owned_handle), private :: handle
  contains
    procedure :: start, number, variable, parse, apply, program => make_program
    procedure, private :: assign
    generic :: assignment(=) => assign
  end type

contains

  !> Without a signature, each name that is used becomes an input, and they are sorted.
  subroutine start(self, signature, options, error)
    class(hx_builder), intent(inout) :: self
    character(*), intent(in), optional :: signature
    type(hx_options), intent(in), optional :: options
    type(hx_error), allocatable, intent(out), optional :: error
    character(:, c_char), allocatable, target :: room
    type(c_ptr) :: made, failure

    if (c_hx_builder_new(c_text(signature, room), options_address(options), made, failure) &
        == HX_OK) call self%handle%adopt(made, c_hx_builder_free, c_hx_builder_clone)
    call pass_on(failure, error)
  end subroutine

  type(hx_expr) function number(self, value, error) result(expr)
    class(hx_builder), intent(in) :: self
    real(c_double), intent(in) :: value
    type(hx_error), allocatable, intent(out), optional :: error
    integer(c_int64_t) :: made(1)
    type(c_ptr) :: failure

    if (c_hx_builder_number(self%handle%address, value, &
        made, failure) /= HX_OK) call pass_on(failure, error)
    expr%handle = made(1)
  end function

  !> An input or parameter, such as 'x' or 'u[0]'.
  type(hx_expr) function variable(self, text, error) result(expr)
    class(hx_builder), intent(in) :: self
    character(*), intent(in) :: text
    character(:, c_char), allocatable, target :: room
    type(hx_error), allocatable, intent(out), optional :: error
    integer(c_int64_t) :: made(1)
    type(c_ptr) :: failure

    if (c_hx_builder_variable(self%handle%address, c_text(text, room), &
        made, failure) /= HX_OK) call pass_on(failure, error)
    expr%handle = made(1)
  end function

  !> The one output of a text over the builder's variables.
  type(hx_expr) function parse(self, text, error) result(expr)
    class(hx_builder), intent(in) :: self
    character(*), intent(in) :: text
    character(:, c_char), allocatable, target :: room
    type(hx_error), allocatable, intent(out), optional :: error
    integer(c_int64_t) :: made(1)
    type(c_ptr) :: failure

    if (c_hx_builder_parse(self%handle%address, c_text(text, room), &
        made, failure) /= HX_OK) call pass_on(failure, error)
    expr%handle = made(1)
  end function

  !> A function by its name, or an operator by its sign. '+' and '*' take any number of operands.
  type(hx_expr) function apply(self, text, operands, error) result(expr)
    class(hx_builder), intent(in) :: self
    character(*), intent(in) :: text
    character(:, c_char), allocatable, target :: room
    type(hx_expr), intent(in) :: operands(:)
    type(hx_error), allocatable, intent(out), optional :: error
    integer(c_int64_t) :: made(1)
    type(c_ptr) :: failure

    if (c_hx_builder_apply(self%handle%address, c_text(text, room), &
        [operands%handle], size(operands, kind=c_size_t), &
        made, failure) /= HX_OK) call pass_on(failure, error)
    expr%handle = made(1)
  end function

  subroutine make_program(self, outputs, result, error)
    class(hx_builder), intent(in) :: self
    type(hx_expr), intent(in) :: outputs(:)
    type(hx_program), intent(inout) :: result
    type(hx_error), allocatable, intent(out), optional :: error
    type(c_ptr) :: made, failure

    if (c_hx_builder_program(self%handle%address, [outputs%handle], size(outputs, kind=c_size_t), &
        made, failure) == HX_OK) call adopt_program(result, made)
    call pass_on(failure, error)
  end subroutine

  impure elemental subroutine assign(self, other)
    class(hx_builder), intent(inout) :: self
    type(hx_builder), intent(in) :: other

    call self%handle%copy(other%handle)
  end subroutine
end module
