! Marks regions once, for whichever profiler prof-wrap or prof-adapt builds with. Copy this file
! into the project and compile it with the other sources. See profwrap(3).
!
!     use profwrap
!     call profwrap_begin("name")
!     call profwrap_end("name")
module profwrap
  implicit none
  interface
    subroutine profwrap_begin(name)
      character(len=*), intent(in) :: name
    end subroutine
    subroutine profwrap_end(name)
      character(len=*), intent(in) :: name
    end subroutine
  end interface
end module

! These do nothing. In an instrumented build the linker sends the calls to the profiler instead.
#ifndef PROFWRAP_NO_STUBS
subroutine profwrap_begin(name)
  character(len=*), intent(in) :: name
  if (len(name) < 0) return
end subroutine

subroutine profwrap_end(name)
  character(len=*), intent(in) :: name
  if (len(name) < 0) return
end subroutine
#endif
