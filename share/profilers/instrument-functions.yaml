title: -finstrument-functions
summary: function hooks that name no profiler
recognise:
  signs:
    - calls: &enter __cyg_profile_func_enter
    - {defines: *enter, in: program}
    - option: -finstrument-functions
  silent:
    - when: {in: program, stub: *enter}
      reason: its hooks reach only empty functions, such as the C library's
      cure: link a profiler that defines the hooks, or build it with prof-wrap instead
