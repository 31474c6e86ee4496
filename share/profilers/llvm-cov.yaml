title: LLVM coverage
summary: clang's source-based coverage
recognise:
  signs:
    - section: __llvm_covmap
  silent:
    - when:
        in: program library
        unless:
          - defines: __llvm_profile_write_file
          - {stripped: true, text: "*LLVM_PROFILE_FILE"}
      reason: it was linked without the runtime that writes the counts
      cure: add -fprofile-instr-generate to the link
