# What nvc, nvc++ and nvfortran have beyond GCC's options, from the NVIDIA HPC Compilers Reference
# Guide. Not tried with the compilers.
default-level: -O1
options:
  plain: -module+ -ta+ -tp+
  query: -dryrun -flags
  preprocess: -F -P
  # -g turns optimisation off, and -gopt does not.
  level: -O* -fast -fastsse -g
  target: -V*
