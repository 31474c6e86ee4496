$(if $(filter-out 0,$(.SHELLSTATUS)),$(error install profwrap, or build with PROFWRAP=0))
