# ELF files: marks, symbols, source lines; and prof-check.
