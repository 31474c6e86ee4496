title: gcov
summary: how often each line ran
recognise:
  # A build with --counts has the same counters, for the built-in profiler.
  signs:
    - {calls: __gcov_init llvm_gcov_init, unless: &ours [section: .profwrap.graphs]}
    - {defines: __gcov0.* __llvm_gcov_ctr*, unless: *ours}
    - {option: -fprofile-arcs, unless: *ours}
    # Both runtimes call fdopen; asking for that first spares most files the search for a text.
    - {stripped: true, calls: fdopen, text: &counts "/*.gcda", unless: *ours}
    - {stripped: true, static: true, text: *counts, unless: *ours}
build:
  - compile: --coverage
    link: --coverage
  # So that gcov finds the sources of a recursive build.
  - family: gcc
    compile: -fprofile-abs-path
  - argument: ^-(l?pthread$|fopenmp)
    compile: -fprofile-update=prefer-atomic
measure:
  - read: find . -name '*.gcda' -exec gcov {} +
    note: The counts add up over runs, until the .gcda files are deleted.
  - family: clang
    read: find . -name '*.gcda' -exec llvm-cov gcov {} +
result:
  files: "*.gcda"
  read: gcov ${result}
