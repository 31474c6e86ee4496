# Makefiles: find, read, probe, propose, apply, revert; and prof-adapt.

private_PROGRAMS += lib/profwrap-dry.so
lib_profwrap_dry_so_SOURCES = src/makefile/probe/dry_guard.c src/makefile/probe/dry_guard.h
lib_profwrap_dry_so_LDFLAGS = $(AM_LDFLAGS) -shared
lib_profwrap_dry_so_LDADD = -ldl
# It is loaded into make and its children, so these must follow the user's CFLAGS.
%/dry_guard.$(OBJEXT) %/profwrap-dry.so$(EXEEXT): override CFLAGS += -fPIC -fno-sanitize=all \
	-DPROFWRAP_SKIP

libtools_a_SOURCES += \
	src/makefile/adapt.c src/makefile/adapt.h \
	src/makefile/answer/answer.c src/makefile/answer/answer.h \
	src/makefile/answer/define.c src/makefile/answer/define.h \
	src/makefile/answer/flags.c src/makefile/answer/flags.h \
	src/makefile/answer/switch.c src/makefile/answer/switch.h \
	src/makefile/apply/configure.c src/makefile/apply/configure.h \
	src/makefile/apply/review.c src/makefile/apply/review.h \
	src/makefile/apply/save.c src/makefile/apply/save.h \
	src/makefile/apply/transaction.c src/makefile/apply/transaction.h \
	src/makefile/find/generator.c src/makefile/find/generator.h \
	src/makefile/find/origin.c src/makefile/find/origin.h \
	src/makefile/find/project.c src/makefile/find/project.h \
	src/makefile/flag_kinds.c src/makefile/flag_kinds.h \
	src/makefile/guide/guide.c src/makefile/guide/guide.h \
	src/makefile/guide/measure.c src/makefile/guide/measure.h \
	src/makefile/guide/prompt.c src/makefile/guide/prompt.h \
	src/makefile/options.c src/makefile/options.h \
	src/makefile/probe/calls.c src/makefile/probe/calls.h \
	src/makefile/probe/dry_run.c src/makefile/probe/dry_run.h \
	src/makefile/probe/probe.c src/makefile/probe/probe.h \
	src/makefile/probe/submakes.c src/makefile/probe/submakes.h \
	src/makefile/propose/changes.c src/makefile/propose/changes.h \
	src/makefile/propose/choice.c src/makefile/propose/choice.h \
	src/makefile/propose/plain.c src/makefile/propose/plain.h \
	src/makefile/propose/plan.c src/makefile/propose/plan.h \
	src/makefile/propose/prefix.c src/makefile/propose/prefix.h \
	src/makefile/propose/proof.c src/makefile/propose/proof.h \
	src/makefile/propose/propose.c src/makefile/propose/propose.h \
	src/makefile/propose/render.c src/makefile/propose/render.h \
	src/makefile/read/block.c src/makefile/read/block.h \
	src/makefile/read/lines.c src/makefile/read/lines.h \
	src/makefile/read/place.c src/makefile/read/place.h \
	src/makefile/read/scan.c src/makefile/read/scan.h \
	src/makefile/read/shell.c src/makefile/read/shell.h

bin_PROGRAMS += bin/prof-adapt
bin_prof_adapt_SOURCES = src/cmd/prof-adapt.c
dist_man_MANS += man/prof-adapt.1

check_PROGRAMS += tests/unit/makefile.test
tests_unit_makefile_test_SOURCES = tests/unit/makefile.c
