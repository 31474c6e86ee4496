# One non-recursive build. Each module lists its own files in a local.mk.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(GLIB_CFLAGS) $(YAML_CFLAGS) \
	$(ELF_CFLAGS) $(DW_CFLAGS) $(JANSSON_CFLAGS) $(ZIP_CFLAGS)
# CI sets WERROR=-Werror; a user's build never does.
AM_CFLAGS = -std=gnu11 -Wall -Wextra $(WERROR)
# A command starts sooner when it loads only the libraries that it calls.
AM_LDFLAGS = -Wl,--as-needed
LDADD = libtools.a $(GLIB_LIBS) $(YAML_LIBS) $(DW_LIBS) $(ELF_LIBS) $(JANSSON_LIBS) $(ZIP_LIBS) \
	$(IBERTY_LIBS) -lm
ARFLAGS = cr

# Everything that the commands share.
noinst_LIBRARIES = libtools.a
libtools_a_SOURCES =

# The commands are built in bin/, and what they run or link into programs in lib/.
privatedir = $(pkglibdir)
bin_PROGRAMS =
private_PROGRAMS =
private_LIBRARIES =
private_DATA =

# share/ and templates/ are installed whole, under $(pkgdatadir).
data_trees = share templates

check_PROGRAMS =
noinst_DATA =
dist_man_MANS =
dist_doc_DATA = README.md NEWS
# In a folder of the same name as here, so that the links between them hold.
pagesdir = $(docdir)/docs
dist_pages_DATA = docs/architecture.md docs/cluster.md docs/formats.md docs/guide.md docs/loops.md \
	docs/performance.md docs/report.png
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE scripts $(data_trees) debian profwrap.pc.in

include src/common/local.mk
include src/format/local.mk
include src/definition/local.mk
include src/compiler/local.mk
include src/binary/local.mk
include src/check/local.mk
include src/build/local.mk
include src/makefile/local.mk
include src/profile/local.mk
include src/loops/local.mk
include src/analysis/local.mk
include src/analysis/findings/local.mk
include src/report/local.mk
include src/run/local.mk
include src/runtime/local.mk
include src/mpi/local.mk
include tests/local.mk

# $(call relative_path,FROM,TO): an install refers to its own parts this way, so it can be moved.
relative_path = $(shell realpath -ms --relative-to='$(1)' '$(2)')

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = profwrap.pc
CLEANFILES += profwrap.pc
profwrap.pc: profwrap.pc.in Makefile
	$(AM_V_GEN)sed -e 's|@VERSION[@]|$(VERSION)|' \
		$(foreach dir,prefix includedir pkgdatadir, \
			-e 's|@$(dir)[@]|$(call relative_path,$(pkgconfigdir),$($(dir)))|') \
		'$(srcdir)/profwrap.pc.in' >$@

# bash-completion loads the file that is named after the command.
completionsdir = $(datadir)/bash-completion/completions
completion_script = $(call relative_path,$(completionsdir),$(pkgdatadir)/completions/profwrap.bash)

install-data-local:
	(cd '$(srcdir)' && find $(data_trees) -type f) | while read -r file; do \
		target='$(DESTDIR)$(pkgdatadir)'/$${file#share/}; \
		$(MKDIR_P) "$${target%/*}" && $(INSTALL_DATA) '$(srcdir)'/"$$file" "$$target" || exit; \
	done
	$(MKDIR_P) '$(DESTDIR)$(completionsdir)'
	for command in $(notdir $(bin_PROGRAMS)); do \
		$(LN_S) -f '$(completion_script)' '$(DESTDIR)$(completionsdir)'/$$command || exit; \
	done

uninstall-local:
	rm -rf '$(DESTDIR)$(pkgdatadir)'
	for command in $(notdir $(bin_PROGRAMS)); do rm -f '$(DESTDIR)$(completionsdir)'/$$command; done
