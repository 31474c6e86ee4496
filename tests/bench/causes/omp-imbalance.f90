! build: gfortran -cpp -O2 -fopenmp
! finding: omp-imbalance rays
subroutine rays()
  integer :: i, us
#ifdef FIXED
  !$omp parallel do num_threads(2) private(us) schedule(dynamic)
#else
  !$omp parallel do num_threads(2) private(us)
#endif
  do i = 1, 40
    us = merge(400, 20, i <= 20)
    include 'spin.inc'
  end do
end subroutine

program trace
  integer :: step
  do step = 1, 1000
    call rays()
  end do
end program
