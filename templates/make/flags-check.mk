$(if $(filter-out 0,$(.SHELLSTATUS)),$(error prof-adapt failed or is missing; PROFWRAP=0 builds without it))
