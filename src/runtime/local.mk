# What runs inside the user's program.

# From the lowest layer to the highest, which is also the order of base/source.h's callbacks.
runtime_sources =
shared_runtime_sources =
EXTRA_DIST += $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/src/runtime/*/*.h $(srcdir)/src/runtime/*/*/*.h))

include src/runtime/base/local.mk
include src/runtime/code/local.mk
include src/runtime/record/local.mk
include src/runtime/output/local.mk
include src/runtime/sources/local.mk
include src/runtime/lifecycle/local.mk

dist_man_MANS += man/profwrap.7

# These come after the user's CFLAGS, because the runtime is wrong or slow without them.
src/runtime/%.$(OBJEXT) lib/libprofwrap.so$(EXEEXT) lib/libprofwrap-link.so$(EXEEXT): \
	override CFLAGS += -DPROFWRAP_SKIP -O2 -fPIC \
	-U_FORTIFY_SOURCE -fvisibility=hidden -ftls-model=initial-exec -fasynchronous-unwind-tables \
	-fno-sanitize=all -fno-lto -fno-stack-protector -include $(srcdir)/src/format/own_code.h
if X86_64
# See base/vectors.h. The compiler must not bring in memset or memcpy either. A % matches at
# least one character: here the slash, and any prefix that Automake gives an object.
src/runtime/record/%.$(OBJEXT) $(addprefix src/runtime/base%,arena.$(OBJEXT) system_call.$(OBJEXT) \
	vectors.$(OBJEXT)): override CFLAGS += -mgeneral-regs-only -fno-builtin
endif

# In every instrumented program and library.
private_LIBRARIES += lib/libprofwrap-hooks.a
lib_libprofwrap_hooks_a_SOURCES = src/runtime/hooks/layout.h src/runtime/hooks/module.c
lib_libprofwrap_hooks_a_CCASFLAGS = -DPROFWRAP_SKIP
if X86_64
lib_libprofwrap_hooks_a_SOURCES += src/runtime/hooks/x86_64.S
endif
private_LIBRARIES += lib/libprofwrap-portable.a
lib_libprofwrap_portable_a_SOURCES = src/runtime/hooks/portable.c

# The recorder, three ways: shared, built into a dynamic program, and for static programs.
private_PROGRAMS += lib/libprofwrap.so
lib_libprofwrap_so_SOURCES = $(runtime_sources) $(shared_runtime_sources)
lib_libprofwrap_so_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-soname,libprofwrap.so \
	-Wl,-z,now,-z,nodelete,-z,defs,-z,noseparate-code
lib_libprofwrap_so_LDADD = -ldl -lpthread

# What the linker is shown in its place. Without the names of libc's functions, it leaves the linker
# to choose the same libraries and archive members as for the plain program, wherever it comes.
private_PROGRAMS += lib/libprofwrap-link.so
EXTRA_DIST += src/runtime/link.map
lib_libprofwrap_link_so_SOURCES = $(runtime_sources)
lib_libprofwrap_link_so_LDFLAGS = $(lib_libprofwrap_so_LDFLAGS) -s \
	-Wl,--version-script=$(srcdir)/src/runtime/link.map
lib_libprofwrap_link_so_LDADD = $(lib_libprofwrap_so_LDADD)

noinst_LIBRARIES += src/runtime/libembedded.a src/runtime/libstatic.a
src_runtime_libembedded_a_SOURCES = $(runtime_sources)
src_runtime_libstatic_a_SOURCES = $(runtime_sources)
src_runtime_libstatic_a_CPPFLAGS = $(AM_CPPFLAGS) -DRUNTIME_STATIC

# Each becomes one object with its internal names made local, or they would clash with a program's.
# It takes in its part of libgcc, which a direct call of ld may not name.
private_DATA += lib/libprofwrap-embedded.a lib/libprofwrap-static.a
CLEANFILES += lib/libprofwrap-embedded.a lib/libprofwrap-static.a src/runtime/profwrap-*.$(OBJEXT)
lib/libprofwrap-embedded.a lib/libprofwrap-static.a: lib/libprofwrap-%.a: src/runtime/lib%.a
	$(AM_V_GEN)$(MKDIR_P) lib && rm -f $@ && \
		$(CC) -DPROFWRAP_SKIP -r -nostdlib -Wl,--whole-archive,$<,--no-whole-archive -lgcc \
			-o src/runtime/profwrap-$*.o && \
		$(OBJCOPY) --localize-hidden src/runtime/profwrap-$*.o && \
		$(AR) $(ARFLAGS)s $@ src/runtime/profwrap-$*.o

# The linker's options for a static program, and a script that gives our stubs the names that --wrap
# looks for, unless the project has wrappers of its own. Without --undefined, lld leaves out the
# functions that only we call, and the wrappers in an archive. The table is for walking the stack.
private_DATA += lib/libprofwrap-static.wrap lib/libprofwrap-static.ld
CLEANFILES += lib/libprofwrap-static.wrap lib/libprofwrap-static.ld
list_wrapped = $(NM) $< | sed -n 's/.* [TW] profwrap_wrap_\(.*\)/$(1)/p'
lib/libprofwrap-static.wrap: lib/libprofwrap-static.a
	$(AM_V_GEN){ echo --eh-frame-hdr --undefined=__libc_init_first && \
		$(call list_wrapped,--wrap=\1 --undefined=\1 --undefined=__wrap_\1); } >$@.new && mv $@.new $@
lib/libprofwrap-static.ld: lib/libprofwrap-static.a
	$(AM_V_GEN)$(call list_wrapped,PROVIDE(__wrap_\1 = profwrap_wrap_\1);) >$@.new && mv $@.new $@
