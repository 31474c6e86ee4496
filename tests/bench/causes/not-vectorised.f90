! build: --loops gfortran -cpp -O2
! fixed: --loops gfortran -cpp -O3 -march=native
! finding: not-vectorised smooth
! gain: unknown
module filters
contains
  subroutine smooth(n, a, b)
    integer :: n, i
    real :: a(n), b(n)
    do i = 2, n - 1
      b(i) = 0.25 * (a(i - 1) + a(i + 1)) + 0.5 * a(i)
    end do
  end subroutine
end module

program blur
  use filters
  real, allocatable :: a(:), b(:)
  integer :: n, step
  n = 2001 + command_argument_count()
  allocate (a(n), b(n), source=1.0)
  do step = 1, 500000
    call smooth(n, a, b)
    call smooth(n, b, a)
  end do
  print *, a(9)
end program
