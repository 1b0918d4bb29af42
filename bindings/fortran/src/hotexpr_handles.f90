!> A C handle as a Fortran value: any copy of it, however made, works and may outlive its original.
module hotexpr_handles
  use, intrinsic :: iso_c_binding
  use hotexpr_errors
  use hotexpr_leases
  use hotexpr_recipes
  implicit none
  private
  public :: handle, parentage, address_of, ticket_of, is_held, make, make_held, change_by
  public :: clone_of, take_over, may_change

  !> It has no defined assignment, which would keep `list = [list, one]` from reallocating.
  type :: handle
    type(ticket), allocatable :: ticket
  end type

  !> The handles that a new one is made from.
  type :: parentage
    type(c_ptr), allocatable, private :: addresses(:)
    type(recipe), private :: recipes
    !> Those of them that were made only for this.
    type(native), allocatable, private :: temporaries(:)
    integer, private :: count = 0
    integer(word), private :: cost = 0
  contains
    procedure, non_overridable :: add, change_last
  end type

contains

  !> The ticket, to be changed: a copy takes out its lease in calls that only read it.
  function ticket_of(self)
    type(handle), target, intent(in) :: self
    type(ticket), pointer :: ticket_of

    call c_f_pointer(c_loc(self%ticket), ticket_of)
  end function

  !> Whether it needs no lease: it has one, or is empty.
  logical function is_held(self)
    type(handle), intent(in) :: self

    is_held = .true.
    if (allocated(self%ticket)) is_held = holds(self%ticket)
  end function

  !> The handle for a C call; NULL if it is empty.
  recursive type(c_ptr) function address_of(self)
    type(handle), target, intent(in) :: self
    type(ticket), pointer :: own
    type(native) :: made

    address_of = c_null_ptr
    if (.not. allocated(self%ticket)) return
    own => ticket_of(self)
    if (.not. holds(own)) then
      call borrow(own, made)
      if (c_associated(made%address)) then
        call take_lease(own, made)
      else
        call replay(own%recipe, made)
        call take_lease(own, made, is_wanted=.true.)
      end if
    end if
    address_of = own%lease%held%handle%address
  end function

  logical function may_change(self)
    type(handle), intent(in) :: self

    may_change = c_associated(address_of(self))
    if (may_change) may_change = .not. self%ticket%lease%held%handle%can_lend
  end function

  !> A clone of a handle that never changes, for its new holder to change.
  subroutine clone_of(self, made)
    type(handle), target, intent(in) :: self
    type(native), intent(out) :: made
    type(ticket), pointer :: own

    if (.not. c_associated(address_of(self))) return
    own => ticket_of(self)
    made = clone_native(own%lease%held%handle)
    made%can_lend = .false.
  end subroutine

  subroutine add(self, parent)
    class(parentage), intent(inout) :: self
    type(handle), target, intent(in) :: parent

    if (.not. allocated(self%addresses)) allocate (self%addresses(1))
    if (self%count == size(self%addresses)) self%addresses = [self%addresses, self%addresses]
    self%count = self%count + 1
    self%addresses(self%count) = address_of(parent)
    if (.not. allocated(parent%ticket)) return
    call self%recipes%add_recipe(parent%ticket%recipe)
    self%cost = self%cost + parent%ticket%cost
  end subroutine

  !> Puts what `make_it` makes of the last parent in its place.
  subroutine change_last(self, make_it)
    class(parentage), intent(inout) :: self
    procedure(maker) :: make_it
    type(step) :: this

    call run(this, make_it, self%addresses(self%count:self%count), [integer(word) ::])
    call pass_on(this%failure)
    call self%recipes%add_step(make_it, 1, [integer(word) ::])
    self%addresses(self%count) = this%made%address
    if (.not. allocated(self%temporaries)) allocate (self%temporaries(0))
    self%temporaries = [self%temporaries, this%made]
  end subroutine

  !> Holds `made`, which has no recipe, in place of what it held.
  subroutine make_held(self, made, code)
    type(handle), intent(inout) :: self
    type(native), intent(in) :: made
    type(point_code), intent(in), optional :: code

    if (allocated(self%ticket)) deallocate (self%ticket)
    allocate (self%ticket)
    self%ticket%identity = new_identity()
    call take_lease(self%ticket, made, code)
  end subroutine

  !> Holds what `make_it` makes of `parents`, which are used up. On failure, it stays as it was.
  recursive subroutine make(self, make_it, parents, arguments, error, extras)
    type(handle), intent(inout) :: self
    procedure(maker) :: make_it
    type(parentage), intent(inout) :: parents
    integer(word), intent(in) :: arguments(:)
    type(hx_error), allocatable, intent(out), optional :: error
    integer(word), allocatable, intent(out), optional :: extras(:)
    type(handle) :: fresh
    type(step) :: this
    integer(word) :: start, finish
    integer :: i

    if (.not. allocated(parents%addresses)) allocate (parents%addresses(0))
    call system_clock(start)
    call run(this, make_it, parents%addresses(:parents%count), arguments)
    call system_clock(finish)
    if (allocated(parents%temporaries)) then
      do i = 1, size(parents%temporaries)
        call free_native(parents%temporaries(i))
      end do
    end if
    if (present(extras)) call move_alloc(this%extras, extras)
    call pass_on(this%failure, error)
    if (c_associated(this%failure)) return
    allocate (fresh%ticket)
    fresh%ticket%identity = new_identity()
    fresh%ticket%cost = parents%cost + max(finish - start, 0_word)
    call parents%recipes%add_step(make_it, parents%count, arguments)
    call parents%recipes%move_to(fresh%ticket%recipe)
    call take_lease(fresh%ticket, this%made)
    call take_over(self, fresh)
  end subroutine

  !> Moves `other` here, with its lease.
  subroutine take_over(self, other)
    type(handle), intent(inout) :: self, other

    ! gfortran's `move_alloc` does not finalise what it replaces.
    if (allocated(self%ticket)) deallocate (self%ticket)
    call move_alloc(other%ticket, self%ticket)
  end subroutine

  !> Changes a handle that is never lent. With `replaces`, the change undoes any earlier one with the
  !> same maker and first argument. Without it, the change depends on all before it.
  recursive subroutine change_by(self, make_it, arguments, replaces, error)
    type(handle), target, intent(in) :: self
    procedure(maker) :: make_it
    integer(word), intent(in) :: arguments(:)
    logical, intent(in) :: replaces
    type(hx_error), allocatable, intent(out), optional :: error
    type(ticket), pointer :: own
    type(step) :: this

    call run(this, make_it, [address_of(self)], arguments)
    call pass_on(this%failure, error)
    if (c_associated(this%failure) .and. .not. this%counts_if_failed) return
    own => ticket_of(self)
    if (replaces) call own%recipe%drop_step(make_it, arguments)
    call own%recipe%add_step(make_it, CHANGE, arguments)
    if (.not. replaces) call own%recipe%settle()
    call mark_changed(own)
  end subroutine
end module
