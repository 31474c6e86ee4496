! Keeps the procedure that includes it busy for about `us` microseconds.
block
  integer(8) :: left
  integer(8), volatile :: kept
  integer(8) :: x
  x = 3
  do left = 1, us * 500_8
    x = ieor(iand(x, 1048575_8) * 1021_8, left)
  end do
  kept = x
end block
