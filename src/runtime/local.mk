# What runs inside the user's program.

runtime_sources = \
	src/runtime/calls.h src/runtime/counters.h src/runtime/extension.h src/runtime/hash.h \
	src/runtime/interpose.c src/runtime/interpose.h \
	src/runtime/old_libc.h src/runtime/sanitizer.h src/runtime/unaligned.h \
	src/runtime/output/alarm.c src/runtime/output/alarm.h \
	src/runtime/output/chunks.c src/runtime/output/chunks.h \
	src/runtime/output/files.h \
	src/runtime/output/output.c src/runtime/output/output.h \
	src/runtime/output/run.c src/runtime/output/run.h \
	src/runtime/output/shares.c src/runtime/output/shares.h \
	src/runtime/output/snapshots.c src/runtime/output/snapshots.h \
	src/runtime/output/symbols.c src/runtime/output/symbols.h \
	src/runtime/output/writer.c src/runtime/output/writer.h \
	src/runtime/process/exits.c \
	src/runtime/process/messages.c src/runtime/process/messages.h \
	src/runtime/process/modules.c src/runtime/process/modules.h \
	src/runtime/process/own_signal.c src/runtime/process/own_signal.h \
	src/runtime/process/process.c src/runtime/process/process.h \
	src/runtime/process/signal_stack.c src/runtime/process/signal_stack.h \
	src/runtime/process/signals.c src/runtime/process/signals.h \
	src/runtime/process/static_start.c \
	src/runtime/record/calls.c \
	src/runtime/record/arena.c src/runtime/record/arena.h \
	src/runtime/record/clock.h \
	src/runtime/record/counter_readings.c src/runtime/record/counter_readings.h \
	src/runtime/record/frames.c src/runtime/record/frames.h \
	src/runtime/record/recorder.c src/runtime/record/recorder.h \
	src/runtime/record/system_call.c src/runtime/record/system_call.h \
	src/runtime/record/tail_calls.c src/runtime/record/tail_calls.h \
	src/runtime/record/trace.c src/runtime/record/trace.h \
	src/runtime/record/tree.c src/runtime/record/tree.h \
	src/runtime/record/vectors.c src/runtime/record/vectors.h \
	src/runtime/record/jumps.c \
	src/runtime/record/thread.c src/runtime/record/thread.h \
	src/runtime/sample/frame_rules.c src/runtime/sample/frame_rules.h \
	src/runtime/sample/hook_calls.c src/runtime/sample/hook_calls.h \
	src/runtime/sample/light.c src/runtime/sample/light.h \
	src/runtime/sample/placement.c src/runtime/sample/placement.h \
	src/runtime/sample/sampler.c src/runtime/sample/sampler.h \
	src/runtime/sample/samples.c src/runtime/sample/samples.h \
	src/runtime/sample/unwind.c src/runtime/sample/unwind.h

dist_man_MANS += man/profwrap.7

include src/runtime/io/local.mk
include src/runtime/job/local.mk
include src/runtime/papi/local.mk
include src/runtime/counts/local.mk
include src/runtime/regions/local.mk

# These come after the user's CFLAGS, because the runtime is wrong or slow without them.
src/runtime/%.$(OBJEXT) lib/libprofwrap.so$(EXEEXT) lib/libprofwrap-link.so$(EXEEXT): \
	override CFLAGS += -DPROFWRAP_SKIP -O2 -fPIC \
	-U_FORTIFY_SOURCE -fvisibility=hidden -ftls-model=initial-exec -fasynchronous-unwind-tables \
	-fno-sanitize=all -fno-lto -fno-stack-protector -include $(srcdir)/src/format/own_code.h
if X86_64
# See record/vectors.h. The compiler must not bring in memset or memcpy either.
src/runtime/record/%.$(OBJEXT): override CFLAGS += -mgeneral-regs-only -fno-builtin
endif

# In every instrumented program and library.
private_LIBRARIES += lib/libprofwrap-hooks.a
lib_libprofwrap_hooks_a_SOURCES = src/runtime/hooks/layout.h src/runtime/hooks/module.c
lib_libprofwrap_hooks_a_CCASFLAGS = -DPROFWRAP_SKIP
if X86_64
lib_libprofwrap_hooks_a_SOURCES += src/runtime/hooks/x86_64.S
else
lib_libprofwrap_hooks_a_SOURCES += src/runtime/hooks/portable.c
endif

# The recorder, three ways: shared, built into a dynamic program, and for static programs.
private_PROGRAMS += lib/libprofwrap.so
lib_libprofwrap_so_SOURCES = $(runtime_sources)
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
CLEANFILES += lib/libprofwrap-embedded.a lib/libprofwrap-static.a
lib/libprofwrap-embedded.a lib/libprofwrap-static.a: lib/libprofwrap-%.a: src/runtime/lib%.a
	$(AM_V_GEN)$(MKDIR_P) lib && rm -f $@ && \
		$(CC) -DPROFWRAP_SKIP -r -nostdlib -Wl,--whole-archive,$<,--no-whole-archive -lgcc \
			-o src/runtime/profwrap-$*.o && \
		$(OBJCOPY) --localize-hidden src/runtime/profwrap-$*.o && \
		$(AR) $(ARFLAGS)s $@ src/runtime/profwrap-$*.o

# The linker's options for a static program. Without --undefined, lld leaves out the functions that
# only we call. The table is for walking the stack.
private_DATA += lib/libprofwrap-static.wrap
CLEANFILES += lib/libprofwrap-static.wrap
lib/libprofwrap-static.wrap: lib/libprofwrap-static.a
	$(AM_V_GEN)$(NM) $< | sed -n 's/.* [TWi] __wrap_\(.*\)/--wrap=\1 --undefined=\1/p' >$@.new && \
		echo --eh-frame-hdr >>$@.new && mv $@.new $@
