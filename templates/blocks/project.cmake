option(PROFWRAP "Instrument the programs for profiling" OFF)
if(PROFWRAP)
  find_program(PROF_WRAP prof-wrap REQUIRED)
  set_directory_properties(PROPERTIES RULE_LAUNCH_COMPILE "\"${PROF_WRAP}\" --launcher@WORDS@"
                                      RULE_LAUNCH_LINK "\"${PROF_WRAP}\" --launcher@WORDS@")
  add_definitions(-DPROFWRAP=@ID@) # so that switching recompiles
  install(CODE "message(STATUS \"PROFWRAP is on: installing instrumented programs\")")
endif()
