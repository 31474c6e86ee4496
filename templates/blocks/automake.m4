AC_ARG_ENABLE([profwrap], [AS_HELP_STRING([--enable-profwrap], [instrument the programs for profiling])])
AM_CONDITIONAL([PROFWRAP], [test "x$enable_profwrap" = xyes])
AM_COND_IF([PROFWRAP],
  [profwrap=`@PATH@prof-adapt --print-prefix@WORDS@` || AC_MSG_ERROR([--enable-profwrap needs prof-adapt])
@BODY@   INSTALL_PROGRAM="$INSTALL_PROGRAM"'$(warning installing an instrumented program)'],
  [test ! -d .profwrap-built || @PATH@prof-adapt --outdate])
