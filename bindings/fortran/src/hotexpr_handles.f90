!> Ownership of a C handle, for the types that wrap one.
module hotexpr_handles
  use, intrinsic :: iso_c_binding
  use hotexpr_errors
  implicit none
  private
  public :: owned_handle

  abstract interface
    subroutine free_interface(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine

    integer(c_int32_t) function clone_interface(handle, copy, error) bind(c)
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: copy, error
    end function
  end interface

  !> Fortran also copies objects without calling their assignment: `source=`, `firstprivate`. Such
  !> a copy gets a token at another address, so it knows that it only borrows the handle.
  type :: owned_handle
    type(c_ptr) :: address = c_null_ptr
    procedure(free_interface), pointer, nopass, private :: free => null()
    procedure(clone_interface), pointer, nopass, private :: clone => null()
    integer, allocatable, private :: token
    type(c_ptr), private :: token_address = c_null_ptr
  contains
    procedure, non_overridable :: adopt, copy, make_own
    final :: release
  end type

contains

  !> Takes over `address`, which may be NULL, in place of what it held.
  subroutine adopt(self, address, free, clone)
    class(owned_handle), target, intent(inout) :: self
    type(c_ptr), intent(in) :: address
    procedure(free_interface) :: free
    procedure(clone_interface) :: clone

    call release(self)
    if (.not. allocated(self%token)) allocate (self%token)
    self%token_address = c_loc(self%token)
    self%address = address
    self%free => free
    self%clone => clone
  end subroutine

  !> Takes a clone of `other`, which may be this very object.
  subroutine copy(self, other)
    class(owned_handle), target, intent(inout) :: self
    type(owned_handle), target, intent(in) :: other
    type(c_ptr) :: address, failure

    if (.not. c_associated(other%address)) then
      call release(self)
    else if (other%clone(other%address, address, failure) == 0) then
      call self%adopt(address, other%free, other%clone)
    else
      call pass_on(failure)
    end if
  end subroutine

  !> To be called before a change, so that a borrower leaves its lender as it is.
  subroutine make_own(self)
    class(owned_handle), target, intent(inout) :: self

    if (.not. is_owner(self)) call self%copy(self)
  end subroutine

  logical function is_owner(self)
    type(owned_handle), target, intent(in) :: self

    is_owner = allocated(self%token)
    if (is_owner) is_owner = c_associated(self%token_address, c_loc(self%token))
  end function

  impure elemental subroutine release(self)
    type(owned_handle), intent(inout) :: self

    if (is_owner(self)) call self%free(self%address)
    self%address = c_null_ptr
  end subroutine
end module
