# Loops and statement counts, from the compiler's control-flow graph.
