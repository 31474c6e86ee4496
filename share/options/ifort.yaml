# What ifort and ifx have beyond intel.yaml, from the Intel Fortran Developer Guide.
options:
  plain: >-
    -align? -allow+ -assume+ -ccdefault+ -check? -convert+ -double-size+ -extend-source?
    -fpscomp? -gen-interfaces? -heap-arrays? -integer-size+ -list -list=* -list-line-len=*
    -list-page-len=* -logo -module+ -names+ -onetrip -real-size+ -reentrancy+ -stand? -warn?
  query: -what
  preprocess: -P -preprocess-only
  syntax: -syntax -syntax-only
