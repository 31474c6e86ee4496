! build: mpif90 -cpp -O2 -fno-inline
! run: mpirun -np 2
! finding: small-messages total
subroutine total(n, sums)
  use mpi
  integer :: n, i, error
  real(8) :: sums(n)
#ifdef FIXED
  call mpi_allreduce(mpi_in_place, sums, n, mpi_real8, mpi_max, mpi_comm_world, error)
#else
  do i = 1, n
    call mpi_allreduce(mpi_in_place, sums(i), 1, mpi_real8, mpi_max, mpi_comm_world, error)
  end do
#endif
end subroutine

subroutine bin(us)
  integer :: us
  include 'spin.inc'
end subroutine

program histogram
  use mpi
  integer :: error, step
  real(8) :: sums(4000) = 0
  call mpi_init(error)
  do step = 1, 500
    call bin(2000)
    call total(size(sums), sums)
  end do
  call mpi_finalize(error)
end program
