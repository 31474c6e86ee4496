# Regions that the source marks by hand.

runtime_sources += src/runtime/regions/regions.c

include_HEADERS = share/include/profwrap.h share/include/profwrap.F90

fortran_shim_flags = $(AM_CFLAGS) -I$(srcdir)/share/include
private_LIBRARIES += lib/libprofwrap-fortran-builtin.a
lib_libprofwrap_fortran_builtin_a_SOURCES = src/runtime/regions/fortran.c
lib_libprofwrap_fortran_builtin_a_CFLAGS = $(fortran_shim_flags) -DPROFWRAP_WITH_BUILTIN
private_LIBRARIES += lib/libprofwrap-fortran-scorep.a
lib_libprofwrap_fortran_scorep_a_SOURCES = src/runtime/regions/fortran.c
lib_libprofwrap_fortran_scorep_a_CFLAGS = $(fortran_shim_flags) -DPROFWRAP_WITH_SCOREP
private_LIBRARIES += lib/libprofwrap-fortran-dlio.a
lib_libprofwrap_fortran_dlio_a_SOURCES = src/runtime/regions/fortran.c
lib_libprofwrap_fortran_dlio_a_CFLAGS = $(fortran_shim_flags) -DPROFWRAP_WITH_DLIO
private_LIBRARIES += lib/libprofwrap-fortran-tau.a
lib_libprofwrap_fortran_tau_a_SOURCES = src/runtime/regions/fortran.c
lib_libprofwrap_fortran_tau_a_CFLAGS = $(fortran_shim_flags) -DPROFWRAP_WITH_TAU
private_LIBRARIES += lib/libprofwrap-fortran-caliper.a
lib_libprofwrap_fortran_caliper_a_SOURCES = src/runtime/regions/fortran.c
lib_libprofwrap_fortran_caliper_a_CFLAGS = $(fortran_shim_flags) -DPROFWRAP_WITH_CALIPER
