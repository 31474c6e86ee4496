# Profiler definitions: a YAML file and an install become flags, environment and signatures.
