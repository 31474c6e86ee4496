! build: gfortran -cpp -O2 -fno-inline
! finding: page-faults residual
real(8) function residual(n)
  integer :: n, i
#ifdef FIXED
  real(8), allocatable, save :: work(:)
#else
  real(8), allocatable :: work(:)
#endif
  if (.not. allocated(work)) allocate (work(n))
  do i = 1, n
    work(i) = i
  end do
  residual = sum(work)
end function

program solve
  real(8) :: residual, total
  integer :: step
  total = 0
  do step = 1, 60
    total = total + residual(4500000 + step / 100)
  end do
  print *, total
end program
