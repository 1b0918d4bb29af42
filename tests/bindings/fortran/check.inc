  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what

    if (condition) return
    print '(2a)', 'failed: ', what
    error stop 2
  end subroutine
