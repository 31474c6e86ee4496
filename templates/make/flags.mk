@DEFINITIONS@$(if $(filter-out 0,$(.SHELLSTATUS)),$(error prof-adapt failed or is missing; PROFWRAP=0 builds without it))
@APPENDS@# Only an override adds to a value from make's command line.
@OVERRIDES@