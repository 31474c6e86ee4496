# Recipes start through a script that adds the profiler's flags to each compile and link.
PROFWRAP_HOOK != @ADAPT@ --print-hook || echo '$$(error prof-adapt failed or is missing; PROFWRAP=0 builds without it)'
override PROFWRAP_SHELLFLAGS := $(.SHELLFLAGS)
override .SHELLFLAGS = $(PROFWRAP_HOOK) $(SHELL) $(PROFWRAP_SHELLFLAGS)
