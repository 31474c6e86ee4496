# The programs that prof-wrap looks out for in a build.
#
# A name also stands for its forms with a target triplet or a version, as gcc does for
# x86_64-linux-gnu-gcc-12. A name that ends in * is a prefix.

# A compiler without a `dialect` may be any, and is known by what its --version prints. With
# `offloads`, it compiles every source for a device too.
compilers:
  - {language: c, dialect: gcc, names: gcc}
  - {language: c++, dialect: gcc, names: g++}
  - {language: fortran, dialect: gcc, names: gfortran}
  - {language: c, names: cc craycc fcc}
  - {language: c++, names: c++ CC crayCC craycxx FCC}
  - {language: fortran, names: f77 f95 ftn}
  - {language: c, dialect: clang, names: clang amdclang armclang ibm-clang}
  - {language: c++, dialect: clang, names: clang++ amdclang++ armclang++ ibm-clang++}
  - {language: c++, dialect: clang, offloads: true, names: hipcc}
  - {language: fortran, dialect: flang, names: flang flang-new amdflang armflang}
  - {language: fortran, dialect: cray, names: crayftn}
  - {language: c, dialect: icx, names: icx icx-cc}
  - {language: c++, dialect: icx, names: icpx}
  - {language: c++, dialect: icx, offloads: true, names: dpcpp}
  - {language: c, dialect: icc, names: icc}
  - {language: c++, dialect: icc, names: icpc}
  - {language: fortran, dialect: ifort, names: ifort ifx}
  - {language: c, dialect: nvhpc, names: nvc pgcc}
  - {language: c++, dialect: nvhpc, names: nvc++ pgc++}
  - {language: fortran, dialect: nvhpc, names: nvfortran pgfortran pgf77 pgf90 pgf95}
  - {language: c++, dialect: nvcc, names: nvcc}
  - language: c
    mpi: true
    names: mpicc mpicc.* mpicc_abi mpigcc mpiicc mpiicx mpiclang
  - language: c++
    mpi: true
    names: mpicxx mpicxx.* mpicxx_abi mpic++ mpic++.* mpiCC mpiCC.* mpigxx mpiicpc mpiicpx
  - language: fortran
    mpi: true
    names: >-
      mpifort mpifort.* mpifort_abi mpif77 mpif77.* mpif90 mpif90.* mpif08 mpifc mpiifort mpiifx

# How each compiler's command line is read. The first `banner` that matches the output of --version
# wins. Profiler definitions name the `family`; without one, a trial compile tells whether that is
# gcc, clang or other.
#
# `options` names files in options/, of which a later one overrides an earlier. They have:
#   options        Names by meaning (src/compiler/options.h). Any other option is one word, and of
#                  no concern. After a name, + says that the next word is its value, ? that it may
#                  be, * that the value may be joined to it, and *! that both follow.
#   default-level  The optimisation that holds without -O, and that a -g of ours would turn off.
#   own-library    One of the archives that it links in, if they name their sources.
#   host           How a flag reaches only the compiler for the host, when there is a device too.
dialects:
  - {name: icx, options: gcc clang intel, banner: 'Intel\(R\) oneAPI'}
  - {name: icc, options: gcc intel, family: intel, banner: '\(ICC\)'}
  - {name: ifort, options: gcc intel ifort, family: intel, banner: '\((IFORT|IFX)\)'}
  - {name: nvhpc, options: gcc nvhpc, family: nvhpc, banner: (NVIDIA|PGI) Compilers}
  - {name: nvcc, options: gcc nvcc, banner: Cuda compiler driver}
  - {name: cray, options: gcc cray, family: cray, banner: 'Cray (Fortran|C|C\+\+) :'}
  - {name: flang, options: gcc clang, family: flang, banner: flang}
  - {name: clang, options: gcc clang, banner: clang}
  - {name: gcc, options: gcc, banner: ^}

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
  I_MPI_F77 I_MPI_F90 PE_ENV HIP_PLATFORM NVCC_CCBIN CCACHE_COMPILER CCACHE_CC
  SPACK_CC SPACK_CXX SPACK_FC

# A command with such an input, output or working folder is a build system's test of the compiler.
probes: >-
  (^|/)(conftest(\.[^/]*)?|CompilerId\w*|CMake\w*(CompilerId|CompilerABI)\.\w+|CMakeScratch|CMakeTmp|cmTC_[^/]*|meson-private)(/|$)|^/dev/null$
