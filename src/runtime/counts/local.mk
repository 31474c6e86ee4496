# Edge counters of programs built with --counts.
