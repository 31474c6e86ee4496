# Timed I/O and waiting calls.
