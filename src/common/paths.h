// Where profwrap's own files are. They are found from the running command, so the build tree and
// a moved install both work. Each function returns an absolute path, which the caller frees.
#pragma once

#include <glib.h>

// For helpers that do not live in bin/: names that folder, before any other call.
void paths_set_bin_dir(const char *dir);

// The same for a helper that nobody tells: it finds that folder from its own.
void paths_set_bin_dir_from_helper(void);

// A command, such as "prof-report".
char *paths_command(const char *name);

// A helper program or a library that is linked into users' programs.
char *paths_private(const char *name);

// Such a library, by a path that LD_PRELOAD can hold. NULL if there is none.
char *paths_preloadable(const char *name, GError **error);

// A file or folder of share/, such as "profilers".
char *paths_data(const char *name);

// A file of templates/.
char *paths_template(const char *name);
