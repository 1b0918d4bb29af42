!> Looks at memory that may have been freed. Linux does the reading, so that cannot fault. Where
!> the system offers no such file, nothing is ever seen.
module hotexpr_memory
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: open_memory, surely_differs, close_memory

  integer(c_int), parameter :: SEEK_SET = 0

  ! C's files, since the caller may be in the middle of a Fortran `write`.
  interface
    type(c_ptr) function fopen(path, mode) bind(c)
      import
      character(kind=c_char), intent(in) :: path(*), mode(*)
    end function

    integer(c_int) function fseek(file, offset, origin) bind(c)
      import
      type(c_ptr), value :: file
      integer(c_long), value :: offset
      integer(c_int), value :: origin
    end function

    integer(c_size_t) function fread(number, size, count, file) bind(c)
      import
      integer(c_int64_t), intent(out) :: number
      integer(c_size_t), value :: size, count
      type(c_ptr), value :: file
    end function

    integer(c_int) function fclose(file) bind(c)
      import
      type(c_ptr), value :: file
    end function
  end interface

contains

  !> NULL unless the number `known` is found at `address`, which an emulator may have moved.
  type(c_ptr) function open_memory(address, known) result(memory)
    type(c_ptr), intent(in) :: address
    integer(c_int64_t), intent(in) :: known
    integer(c_int64_t) :: found

    memory = c_null_ptr
    ! Wine shows the file to a Windows program too, whose `fseek` cannot reach every address.
    if (bit_size(0_c_long) < bit_size(0_c_intptr_t)) return
    memory = fopen('/proc/self/mem'//c_null_char, 'r'//c_null_char)
    if (can_read(memory, address, found)) then
      if (found == known) return
    end if
    call close_memory(memory)
  end function

  logical function surely_differs(memory, address, expected)
    type(c_ptr), intent(in) :: memory, address
    integer(c_int64_t), intent(in) :: expected
    integer(c_int64_t) :: found

    surely_differs = can_read(memory, address, found)
    if (surely_differs) surely_differs = found /= expected
  end function

  subroutine close_memory(memory)
    type(c_ptr), intent(inout) :: memory
    integer(c_int) :: status

    if (c_associated(memory)) status = fclose(memory)
    memory = c_null_ptr
  end subroutine

  logical function can_read(memory, address, found)
    type(c_ptr), intent(in) :: memory, address
    integer(c_int64_t), intent(out) :: found

    found = 0
    can_read = c_associated(memory)
    if (can_read) can_read = fseek(memory, int(transfer(address, 0_c_intptr_t), c_long), SEEK_SET) == 0
    if (can_read) can_read = fread(found, c_sizeof(found), 1_c_size_t, memory) == 1
  end function
end module
