# Makefiles: find, read, probe, propose, apply, revert; and prof-adapt.
