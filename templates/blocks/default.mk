ifneq ($(filter-out 0 no off false,$(PROFWRAP))$(shell @PATH@command -v prof-adapt 2>/dev/null),)
@BODY@else ifeq ($(PROFWRAP)$(MAKELEVEL)$(MAKE_RESTARTS),0)
$(warning prof-adapt is not installed, so what is compiled now is not instrumented)
endif
