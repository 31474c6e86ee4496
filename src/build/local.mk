# Running a build: interception, stale files, the check afterwards; and prof-wrap.

libtools_a_SOURCES += \
	src/build/additions.c src/build/additions.h \
	src/build/backdate.c src/build/backdate.h \
	src/build/build.c src/build/build.h \
	src/build/call.c src/build/call.h \
	src/build/dependencies.c src/build/dependencies.h \
	src/build/environment.c src/build/environment.h \
	src/build/goals.c src/build/goals.h \
	src/build/false_time.c src/build/false_time.h \
	src/build/identity.h \
	src/build/inventory.c src/build/inventory.h \
	src/build/launcher.c src/build/launcher.h \
	src/build/manifest.c src/build/manifest.h \
	src/build/message.c src/build/message.h \
	src/build/outcome.c src/build/outcome.h \
	src/build/outdate.c src/build/outdate.h \
	src/build/process.c src/build/process.h \
	src/build/recorder.c src/build/recorder.h \
	src/build/result.h \
	src/build/rules.c src/build/rules.h \
	src/build/session.c src/build/session.h \
	src/build/setup.c src/build/setup.h \
	src/build/shims.c src/build/shims.h \
	src/build/stale.c src/build/stale.h \
	src/build/strip.c src/build/strip.h \
	src/build/summary.c src/build/summary.h \
	src/build/toolchain.c src/build/toolchain.h \
	src/build/top_make.c src/build/top_make.h \
	src/build/variables.h

bin_PROGRAMS += bin/prof-wrap
bin_prof_wrap_SOURCES = src/cmd/prof-wrap.c
dist_man_MANS += man/prof-wrap.1
EXTRA_DIST += tests/wrap.bash

private_PROGRAMS += lib/prof-driver
lib_prof_driver_SOURCES = src/build/driver.c

# Linked into users' programs.
private_LIBRARIES += lib/libprofwrap-no-hooks.a
lib_libprofwrap_no_hooks_a_SOURCES = src/build/no_hooks.c
src/build/no_hooks.$(OBJEXT): override CFLAGS += -DPROFWRAP_SKIP -fPIC -fvisibility=hidden \
	-fno-sanitize=all -fno-lto -fno-stack-protector

# Loaded into every process of a build.
private_PROGRAMS += lib/libprofwrap-intercept.so
lib_libprofwrap_intercept_so_SOURCES = src/build/message.c src/compiler/names.c \
	src/build/hook/exec.c src/build/hook/hook.h src/build/hook/recipes.c \
	src/build/hook/replay.c src/build/hook/settings.c src/build/hook/times.c
lib_libprofwrap_intercept_so_CFLAGS = $(AM_CFLAGS) -fPIC -fvisibility=hidden -DPROFWRAP_SKIP
lib_libprofwrap_intercept_so_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-z,now
lib_libprofwrap_intercept_so_LDADD = -ldl
%/lib_libprofwrap_intercept_so-message.$(OBJEXT) %/lib_libprofwrap_intercept_so-names.$(OBJEXT) \
src/build/hook/%.$(OBJEXT) lib/libprofwrap-intercept.so$(EXEEXT): override CFLAGS += -fno-sanitize=all
