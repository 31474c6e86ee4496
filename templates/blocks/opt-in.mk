ifneq ($(filter-out 0 no off false,$(PROFWRAP))$(and $(wildcard .profwrap-built),$(shell @PATH@command -v prof-adapt 2>/dev/null)),)
@BODY@else ifeq ($(wildcard .profwrap-built)$(MAKELEVEL)$(MAKE_RESTARTS),.profwrap-built0)
$(warning prof-adapt is not installed, so what PROFWRAP=1 has built stays instrumented)
endif
