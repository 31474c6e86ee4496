// Who may use what we write: nobody whom the umask at the start shuts out, or who cannot read the
// program that it tells of. The owner always may, whatever umask the program has set since.
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    mode_t mode; // for a folder; a file gets no execute bits
    gid_t group; // the only one that may have the group's bits; -1 if any may
} Rights;

// Notes those of the program's own file.
void rights_start(void);

Rights rights_of_program(void);

// For what tells of a library as well.
Rights rights_with_file(const struct stat *file);

// Opens a file for writing, and creates it if need be. Never follows a symbolic link at the end.
int rights_create_file(const char *path, int flags, Rights rights);

// Makes a folder and those above it. False with errno EEXIST if it was there already.
bool rights_make_folder(char *path);
