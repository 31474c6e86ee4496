# shellcheck shell=bash
# What prof-run adds to a command that does nothing.

ratio "prof-run true, with its report / 20 ms" "$(calc "$(best_seconds 50 "prof-run true") * 1000")" 20 ms 1
ratio "prof-run -q true / true" "$(calc "$(best_seconds 50 "prof-run -q true") * 1000")" \
    "$(calc "$(best_seconds 50 true) * 1000")" ms
