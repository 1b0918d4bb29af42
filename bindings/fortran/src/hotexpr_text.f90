!> Fortran's text to C's, and back.
module hotexpr_text
  use, intrinsic :: iso_c_binding
  use hotexpr_c, only: c_hx_string_free
  implicit none
  private
  public :: c_text, copy_text, take_text, join_lines

  interface
    function strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
      integer(c_size_t) :: strlen
    end function
  end interface

contains

  !> The text without its padding, as a C string that lives in `room`; NULL if it is absent.
  type(c_ptr) function c_text(text, room)
    character(*), intent(in), optional :: text
    character(:, c_char), allocatable, target, intent(out) :: room

    c_text = c_null_ptr
    if (.not. present(text)) return
    room = text(:len_trim(text))//c_null_char
    c_text = c_loc(room)
  end function

  !> Copies a C string; NULL gives ''. A subroutine, because gfortran keeps the length of a
  !> function's result in a static variable, which threads would share.
  subroutine copy_text(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)

    text = ''
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [strlen(address)])
    text = transfer(letters, repeat(' ', size(letters)))
  end subroutine

  !> `copy_text` for a string that the library has handed over.
  subroutine take_text(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text

    call copy_text(address, text)
    call c_hx_string_free(address)
  end subroutine

  subroutine join_lines(lines, text)
    character(*), intent(in) :: lines(:)
    character(:), allocatable, intent(out) :: text
    integer :: i, used

    allocate (character(sum(len_trim(lines)) + size(lines)) :: text)
    used = 0
    do i = 1, size(lines)
      associate (length => len_trim(lines(i)))
        text(used + 1:used + length + 1) = lines(i) (:length)//c_new_line
        used = used + length + 1
      end associate
    end do
    ! So that an error at the end is shown on the last line that has text.
    text(verify(text, c_new_line, back=.true.) + 1:) = ''
  end subroutine
end module
