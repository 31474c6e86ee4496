AC_PREREQ([2.69])
AC_INIT([profwrap], [0.2.0])
AC_CONFIG_SRCDIR([src/format/profile_format.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AS
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_TOOL([NM], [nm])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AC_PROG_LN_S
AC_SYS_LARGEFILE

AS_CASE([$host_os], [linux*], [], [AC_MSG_ERROR([profwrap runs on Linux only, not on $host_os])])
AC_CHECK_SIZEOF([void *])
AS_IF([test "$ac_cv_sizeof_void_p" != 8], [AC_MSG_ERROR([profwrap needs a 64-bit system])])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
AC_MSG_CHECKING([for glibc 2.28 or later])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include <features.h>
#if !__GLIBC_PREREQ(2, 28)
#error too old
#endif
]])], [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([profwrap needs glibc 2.28 or later, as in RHEL 8, Debian 10 or Ubuntu 20.04])])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

m4_ifndef([PKG_PROG_PKG_CONFIG],
  [m4_fatal([pkg-config's macros are missing: install pkg-config and run autoreconf again])])
PKG_PROG_PKG_CONFIG

dnl Every missing library is named in one go, with its package.
missing=
AC_DEFUN([PROFWRAP_MISSING], [missing="$missing
  $1 (Debian: $2; Fedora: $3)"])
PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.68], [],
  [PROFWRAP_MISSING([GLib 2.68], [libglib2.0-dev], [glib2-devel])])
PKG_CHECK_MODULES([YAML], [yaml-0.1], [],
  [PROFWRAP_MISSING([libyaml], [libyaml-dev], [libyaml-devel])])
PKG_CHECK_MODULES([ELF], [libelf], [],
  [PROFWRAP_MISSING([libelf], [libelf-dev], [elfutils-libelf-devel])])
PKG_CHECK_MODULES([DW], [libdw], [],
  [PROFWRAP_MISSING([libdw], [libdw-dev], [elfutils-devel])])
PKG_CHECK_MODULES([JANSSON], [jansson], [],
  [PROFWRAP_MISSING([Jansson], [libjansson-dev], [jansson-devel])])
PKG_CHECK_MODULES([ZIP], [libzip zlib], [],
  [PROFWRAP_MISSING([libzip and zlib], [libzip-dev], [libzip-devel zlib-devel])])
AC_CHECK_LIB([iberty], [cplus_demangle], [AC_SUBST([IBERTY_LIBS], [-liberty])],
  [PROFWRAP_MISSING([libiberty], [libiberty-dev], [binutils-devel])])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these libraries are missing:$missing])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
