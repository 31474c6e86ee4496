# GCC's options, which the other compilers mostly share. ../compilers.yaml explains the notation.
options:
  plain: >-
    --entry+ --library-directory+ --param+ --specs+ --std+ --sysroot+ -A+ -B+ -F+ -J+ -L+ -MF+ -MQ+
    -MT+ -T+ -Tbss+ -Tdata+ -Ttext+ -Xassembler+ -Xpreprocessor+ -aux-info+ -dumpbase+
    -dumpbase-ext+ -dumpdir+ -e+ -fintrinsic-modules-path+ -h+ -imultiarch+ -imultilib+ -iprefix+
    -isysroot+ -iwithprefix+ -iwithprefixbefore+ -openmp* -specs+ -u+ -wrapper+ -z+
    --assert+ --dump+ --dumpbase+ --dumpbase-ext+ --dumpdir+ --include-prefix+
    --include-with-prefix+ --include-with-prefix-after+ --include-with-prefix-before+
  # The last line of each of these two has the options of MPI's wrappers.
  query: >-
    --help* --print-* --target-help --version -dumpfullversion -dumpmachine -dumpspecs -dumpversion
    -help -print-*
    --showme* -compile-info -compile_info -link-info -link_info -show -show-* -show_* -showme*
  target: >-
    -m16 -m32 -m64 -masm=* -mx32
    -cc=* -cxx=* -f77=* -f90=* -fc=*
  preprocess: --dependencies --preprocess --user-dependencies -E -M -MM
  syntax: -fsyntax-only
  assembly: --assemble -S
  object: --compile -c
  output: --output+ --output=* -o+*
  language: --language+ --language=* -x+*
  preprocessor: >-
    --define-macro+ --include+ --include-directory+ --undefine-macro+ -D+* -I+* -U+* -idirafter+*
    -imacros+ -include+ -iquote+* -isystem+* --imacros+ --include-directory-after+
  library: -l+*
  linker: --for-linker+ --for-linker=* -Xlinker+
  linker-list: -Wl,*
  shared: --shared -shared
  static: --static --static-pie -static -static-pie
  partial: -r
  strip: -s
  no-libc: --no-standard-libraries -nodefaultlibs -nolibc -nostdlib
  freestanding: -ffreestanding
  lto: -flto -flto=*
  no-lto: -fno-lto
  end: --
