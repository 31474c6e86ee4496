// Runs as one compressed file: a ZIP archive of an output folder with only those runs and the
// symbols that they use.
#pragma once

#include "profile/profile.h"

#define PACK_SUFFIX ".profwrap"

// By its name, or for a file that is there, by its first bytes.
bool pack_has_name(const char *path);
bool pack_is_file(const char *path);

// Packs the runs (folders or single files) that `profile` was read from. The file is replaced only
// by a complete one.
bool pack_write(const char *path, const char *const *runs, const Profile *profile, GError **error);

// Unpacks into a private, temporary output folder, which is removed when the process ends, however
// it ends. The caller frees its path.
char *pack_open(const char *path, GError **error);
