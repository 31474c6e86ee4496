# Stored runs: reading and merging.
