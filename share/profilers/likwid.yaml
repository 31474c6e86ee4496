title: LIKWID
summary: hardware counters for marked regions
recognise:
  signs:
    - calls: likwid_marker*
    - {defines: likwid_markerStartRegion, in: program}
    - {text: "*LIKWID_FILEPATH", static: true, stripped: true}
    - {needs: liblikwid.so*, in: program, unless: [calls: likwid_* perfmon_* topology_* timer_*]}
  silent:
    - when: {in: program, needs: liblikwid.so*, unless: [calls: likwid_marker*]}
      reason: it is linked with LIKWID, but its markers were compiled away
      cure: compile with -DLIKWID_PERFMON
