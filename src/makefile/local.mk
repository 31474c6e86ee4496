# Makefiles: find, read, probe, propose, apply, revert; and prof-adapt.

private_PROGRAMS += lib/profwrap-dry.so
lib_profwrap_dry_so_SOURCES = src/makefile/dry_guard.c src/makefile/dry_guard.h
lib_profwrap_dry_so_LDFLAGS = $(AM_LDFLAGS) -shared
lib_profwrap_dry_so_LDADD = -ldl
# It is loaded into make and its children, so these must follow the user's CFLAGS.
%/dry_guard.$(OBJEXT) %/profwrap-dry.so$(EXEEXT): override CFLAGS += -fPIC -fno-sanitize=all \
	-DPROFWRAP_SKIP

libtools_a_SOURCES += \
	src/makefile/adapt.c src/makefile/adapt.h \
	src/makefile/answer.c src/makefile/answer.h \
	src/makefile/block.c src/makefile/block.h \
	src/makefile/choice.c src/makefile/choice.h \
	src/makefile/dry_run.c src/makefile/dry_run.h \
	src/makefile/edit.c src/makefile/edit.h \
	src/makefile/follow.c src/makefile/follow.h \
	src/makefile/guide.c src/makefile/guide.h \
	src/makefile/lines.c src/makefile/lines.h \
	src/makefile/origin.c src/makefile/origin.h \
	src/makefile/outdate.c src/makefile/outdate.h \
	src/makefile/plan.c src/makefile/plan.h \
	src/makefile/probe.c src/makefile/probe.h \
	src/makefile/project.c src/makefile/project.h \
	src/makefile/proof.c src/makefile/proof.h \
	src/makefile/propose.c src/makefile/propose.h \
	src/makefile/render.c src/makefile/render.h \
	src/makefile/review.c src/makefile/review.h \
	src/makefile/shell.c src/makefile/shell.h \
	src/makefile/steps.c src/makefile/steps.h \
	src/makefile/survey.c src/makefile/survey.h \
	src/makefile/transaction.c src/makefile/transaction.h

bin_PROGRAMS += bin/prof-adapt
bin_prof_adapt_SOURCES = src/cmd/prof-adapt.c
dist_man_MANS += man/prof-adapt.1

check_PROGRAMS += tests/unit/makefile.test
tests_unit_makefile_test_SOURCES = tests/unit/makefile.c
