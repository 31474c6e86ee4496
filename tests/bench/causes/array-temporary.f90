! build: --loops gfortran -cpp -O3 -fno-inline
! finding: array-temporary boundary
module grid
contains
  subroutine boundary(u)
    real(8), contiguous :: u(:, :, :)
    external :: clamp
#ifdef FIXED
    call clamp(u)
#else
    call clamp( &
      u(1:size(u, 1):2, :, :))
#endif
  end subroutine
  subroutine advance(us)
    integer, value :: us
    include 'spin.inc'
  end subroutine
end module

subroutine clamp(v)
  real(8) :: v(*)
  v(1) = min(v(1), 1d0)
end subroutine

program flow
  use grid
  real(8), allocatable :: u(:, :, :)
  integer :: step
  allocate (u(32 + command_argument_count(), 32, 16), source=2d0)
  do step = 1, 100000
    call boundary(u)
    call advance(5)
  end do
  print *, sum(u)
end program
