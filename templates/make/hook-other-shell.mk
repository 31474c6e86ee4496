# Recipes start through a script that adds the profiler's flags to each compile and link.
PROFWRAP_HOOK != @ADAPT@ --print-hook || echo '$$(error install profwrap, or build with PROFWRAP=0)'
override SHELL := /bin/sh $(PROFWRAP_HOOK) $(SHELL)
