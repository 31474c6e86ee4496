# Regions that the source marks by hand.

runtime_sources += src/runtime/sources/regions/regions.c

include_HEADERS = share/include/profwrap.h share/include/profwrap.F90

# Fortran's entry points, once for each profiler that <profwrap.h> can call.
fortran_backends = builtin caliper dlio scorep tau
fortran_objects = $(fortran_backends:%=src/runtime/sources/regions/fortran-%.$(OBJEXT))
fortran_archives = $(fortran_backends:%=lib/libprofwrap-fortran-%.a)
private_DATA += $(fortran_archives)
CLEANFILES += $(fortran_objects) $(fortran_archives)
EXTRA_DIST += src/runtime/sources/regions/fortran.c

$(fortran_objects): src/runtime/sources/regions/fortran-%.$(OBJEXT): src/runtime/sources/regions/fortran.c \
		share/include/profwrap.h
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(COMPILE) -I$(srcdir)/share/include \
		-DPROFWRAP_WITH_$$(echo $* | LC_ALL=C tr a-z A-Z) -c -o $@ $<

$(fortran_archives): lib/libprofwrap-fortran-%.a: src/runtime/sources/regions/fortran-%.$(OBJEXT)
	$(AM_V_GEN)$(MKDIR_P) lib && rm -f $@ && $(AR) $(ARFLAGS)s $@ $<
