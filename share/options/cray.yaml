# Where Cray Fortran differs from GCC, from crayftn(1). Not tried with the compiler.
default-level: -O2
options:
  plain: -F -K+ -M+* -N+ -Q+ -R+ -Y+ -d+ -f+ -m+ -p+ -r+ -s+ -x+*
  query: -T
  preprocess: -eP
  output: -b+
  # Asking for debug information turns optimisation off.
  level: -G+* -O+* -g
