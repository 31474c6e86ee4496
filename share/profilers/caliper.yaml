title: Caliper
summary: times of annotated regions
get: spack install caliper, or https://github.com/LLNL/Caliper
recognise:
  signs:
    - needs: libcaliper.so*
    - calls: &marks cali_begin* cali_init cali_set* cali_ConfigManager* _ZN4cali*
    - {defines: cali_begin_region, in: program}
    - {text: "*CALI_CONFIG: error:*", static: true, stripped: true}
  silent:
    - when: {in: program, needs: libcaliper.so*, unless: [calls: *marks]}
      reason: it is linked with Caliper, but nothing in it is annotated
      cure: mark regions with CALI_MARK_BEGIN and CALI_MARK_END, or with <profwrap.h>
annotations:
  calls: caliper
  headers: caliper/cali.h caliper/cali_macros.h caliper/cali-manager.h
install:
  library: caliper
  header: caliper/cali.h
  variables: CALIPER_ROOT CALIPER_DIR caliper_DIR CALIPER_HOME
  pkg-config: caliper
build:
  - unless: fortran
    compile: -I${includedir}
  - libraries: >-
      -L${libdir} -Wl,-rpath,${libdir}
      -Wl,--push-state,--no-as-needed -l${library} -Wl,--pop-state
measure:
  - environment: CALI_CONFIG=runtime-report(output="caliper-${name}.txt")
    read: cat caliper-${name}.txt
    note: Caliper measures only the regions that the source marks, as with <profwrap.h>.
result:
  files: caliper-*.txt
  read: cat ${result}
