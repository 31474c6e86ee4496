title: gcov
summary: how often each line ran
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
