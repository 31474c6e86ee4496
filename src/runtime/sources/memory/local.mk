# Counting allocations. A definition of malloc must not be linked into a program, where it would
# keep the linker from taking the allocator that the program asks for.

shared_runtime_sources += \
	src/runtime/sources/memory/allocator.c \
	src/runtime/sources/memory/blocks.c \
	src/runtime/sources/memory/sites.c
