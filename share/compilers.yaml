# The programs that prof-wrap looks out for in a build.
#
# A name also stands for its forms with a target triplet or a version, as gcc does for
# x86_64-linux-gnu-gcc-12. A name that ends in * is a prefix.

# Each is tried once on a small source, to learn which hooks it accepts. Without a `family`, the
# trial also tells whether it is gcc, clang or some other. Profiler definitions name the families.
compilers:
  - language: c
    names: cc gcc clang icx icx-cc craycc hipcc amdclang armclang ibm-clang fcc
  - language: c++
    names: c++ g++ clang++ CC icpx crayCC craycxx amdclang++ armclang++ ibm-clang++ FCC
  - language: fortran
    names: gfortran f77 f95 ftn
  - {language: fortran, family: flang, names: flang flang-new amdflang armflang}
  - {language: fortran, family: cray, names: crayftn}
  - {language: c, family: intel, names: icc}
  - {language: c++, family: intel, names: icpc}
  - {language: fortran, family: intel, names: ifort ifx}
  - {language: c, family: nvhpc, names: nvc pgcc}
  - {language: c++, family: nvhpc, names: nvc++ pgc++}
  - {language: fortran, family: nvhpc, names: nvfortran pgfortran pgf77 pgf90 pgf95}
  - {language: c++, family: nvcc, names: nvcc}
  - language: c
    mpi: true
    names: mpicc mpicc.* mpigcc mpiicc mpiicx mpiclang
  - language: c++
    mpi: true
    names: mpicxx mpicxx.* mpic++ mpic++.* mpiCC mpiCC.* mpigxx mpiicpc mpiicpx
  - language: fortran
    mpi: true
    names: mpifort mpifort.* mpif77 mpif77.* mpif90 mpif90.* mpif08 mpifc mpiifort mpiifx

# These take a compiler command as their arguments. It is rewritten before they see it.
launchers: ccache sccache distcc icecc buildcache

# A call of one of these, with no compiler around it, gets the built-in profiler's recorder.
linkers: ld ld.bfd ld.gold ld.lld ld.mold

# These would take the function names out of an instrumented file.
strippers: strip llvm-strip eu-strip objcopy llvm-objcopy

# These decide what to rebuild by the files' times.
build-tools: make gmake remake bmake ninja ninja-build samu

# These decide by the files' content, and so rebuild for us only after a clean.
content-tools: scons waf fpm

# These prepare a build, and are not expected to leave anything instrumented.
configurers: configure Configure autogen.sh autoreconf

# These choose the compiler behind a wrapper.
variables: >-
  PATH OMPI_CC OMPI_CXX OMPI_FC MPICH_CC MPICH_CXX MPICH_FC MPICH_F77 I_MPI_CC I_MPI_CXX I_MPI_FC
  I_MPI_F77 I_MPI_F90 PE_ENV HIP_PLATFORM CCACHE_COMPILER CCACHE_CC SPACK_CC SPACK_CXX SPACK_FC

# A command with such an input, output or working folder is a build system's test of the compiler.
probes: >-
  (^|/)(conftest(\.[^/]*)?|CompilerId\w*|CMake\w*(CompilerId|CompilerABI)\.\w+|CMakeScratch|CMakeTmp|cmTC_[^/]*|meson-private)(/|$)|^/dev/null$
