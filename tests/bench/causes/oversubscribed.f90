! The threads inherit a binding to one core, as from an MPI launcher.
! build: gfortran -cpp -O2 -fopenmp
! finding: oversubscribed
program bound
  use iso_c_binding
  interface
    subroutine set_affinity(pid, size, mask) bind(c, name='sched_setaffinity')
      import
      integer(c_int), value :: pid
      integer(c_size_t), value :: size
      integer(c_long) :: mask
    end subroutine
  end interface
  integer :: step, us
#ifndef FIXED
  call set_affinity(0, 8_c_size_t, 1_c_long)
#endif
  us = 400000
  do step = 1, 8
    !$omp parallel num_threads(2)
    include 'spin.inc'
    !$omp end parallel
  end do
end program
