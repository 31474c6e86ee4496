# What Intel's C, C++ and Fortran compilers have in common, from their Developer Guides.
default-level: -O2
own-library: libimf.a
options:
  plain: >-
    -Xs+ -diag-disable+ -diag-enable+ -diag-error+ -diag-error-limit+ -diag-remark+ -diag-warning+
    -fp-model+ -fp-speculation+ -opt* -pc+ -pch-use+ -prof-dir+ -prof-file+ -qopenmp-lib+
    -qopenmp-link+ -qopt-report-file+ -qopt-report-phase+ -qopt-streaming-stores+
  query: -dryrun
  preprocess: -EP
  # Asking for debug information turns optimisation off.
  level: -O* -debug? -debug=* -fast -g -g0 -g1 -g2 -g3 -gdwarf* -ggdb* -gline-*
  lto: -ipo
  no-lto: -no-ipo
