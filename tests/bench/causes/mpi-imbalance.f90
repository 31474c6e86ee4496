! build: mpif90 -cpp -O2 -fno-inline
! run: mpirun -np 2
! finding: mpi-imbalance chemistry
subroutine chemistry(us)
  integer :: us
  include 'spin.inc'
end subroutine

subroutine transport(us)
  integer :: us
  include 'spin.inc'
end subroutine

program burn
  use mpi
  integer :: rank, error, step, requests(2)
  real(8) :: edge, ghost
  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  edge = 0
  do step = 1, 400
    call mpi_irecv(ghost, 1, mpi_real8, 1 - rank, 0, mpi_comm_world, requests(1), error)
#ifdef FIXED
    call chemistry(2600)
#else
    call chemistry(5000 - 4800 * rank)
#endif
    call mpi_isend(edge, 1, mpi_real8, 1 - rank, 0, mpi_comm_world, requests(2), error)
    call mpi_waitall(2, requests, mpi_statuses_ignore, error)
    call transport(1000)
  end do
  call mpi_finalize(error)
end program
