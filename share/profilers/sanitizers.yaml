title: a sanitizer
summary: checks that slow a program down and so distort its profile
recognise:
  as: mentioned
  # GCC links the runtimes as libraries, and clang into the program.
  signs:
    - {calls: __asan_init, means: AddressSanitizer}
    - {defines: __asan_init, in: program, means: AddressSanitizer}
    - {calls: __tsan_init, means: ThreadSanitizer}
    - {defines: __tsan_init, in: program, means: ThreadSanitizer}
    - {calls: __msan_init, means: MemorySanitizer}
    - {defines: __msan_init, in: program, means: MemorySanitizer}
    - {calls: __ubsan_handle_*, means: UndefinedBehaviorSanitizer}
    - {needs: liblsan.so*, means: LeakSanitizer}
    # clang's larger runtimes contain these two.
    - defines: __ubsan_handle_*
      in: program
      unless: &larger [defines: __asan_init __tsan_init __msan_init]
      means: UndefinedBehaviorSanitizer
    - {defines: __lsan_init, in: program, unless: *larger, means: LeakSanitizer}
