# What every command needs: its own files, and how it reports errors.

libtools_a_SOURCES += \
	src/common/cli.c src/common/cli.h \
	src/common/error.c src/common/error.h \
	src/common/files.c src/common/files.h \
	src/common/paths.c src/common/paths.h \
	src/common/words.c src/common/words.h

src/common/paths.$(OBJEXT): Makefile
src/common/paths.$(OBJEXT): AM_CPPFLAGS += \
	-DBINDIR_FROM_PRIVATE='"$(call relative_path,$(privatedir),$(bindir))"' \
	-DPRIVATE_FROM_BINDIR='"$(call relative_path,$(bindir),$(privatedir))"' \
	-DDATA_FROM_BINDIR='"$(call relative_path,$(bindir),$(pkgdatadir))"'

# This link tells a command that it runs from the build tree, and where the sources are.
noinst_DATA += bin/.source
CLEANFILES += bin/.source
bin/.source:
	$(AM_V_GEN)$(MKDIR_P) bin && $(LN_S) -fn '$(abs_srcdir)' $@
