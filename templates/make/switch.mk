ifneq ($(PROFWRAP),0)
@BODY@else
PROFWRAP_OUTDATE != @PATH@command -v prof-adapt >/dev/null && prof-adapt --outdate || echo 'PROFWRAP=0: any files that were built instrumented need a make clean' >&2
endif
