# Evaluated by each make of a dry run, after it has read its Makefiles (src/makefile/probe/probe.c).
PROFWRAP_ID := $(subst $(value PROFWRAP_TOP)/,,$(CURDIR)/$(firstword $(MAKEFILE_LIST)))
$(info @BANNER@$(PROFWRAP_ID)	$(CURDIR)	$(SHELL)	$(MAKEFILE_LIST))
# A make that believes it has restarted does not apply -B to its included files.
override export MAKE_RESTARTS := 1
