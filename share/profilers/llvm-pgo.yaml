title: LLVM PGO
summary: counts for clang's profile-guided optimisation
recognise:
  signs:
    - {section: __llvm_prf_names, unless: [section: __llvm_covmap]}
  silent:
    - when:
        in: program library
        unless:
          - defines: __llvm_profile_write_file
          - {stripped: true, text: "*LLVM_PROFILE_FILE"}
      reason: it was linked without the runtime that writes the counts
      cure: add -fprofile-generate to the link
result:
  files: "*.profraw"
  read: llvm-profdata show --all-functions ${result}
