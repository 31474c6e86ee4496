// From what the runtime noted of an event, a stack and an address, to the user's function and line.
#pragma once

#include "profile/chunks.h"

// A place in the user's sources.
typedef struct {
    const char *name;         // of its function; NULL if nothing is known
    const Function *function; // NULL if that has no row, having had neither calls nor samples
    const char *file;         // NULL if unknown
    unsigned line;
} UserPlace;

// Whether the user wrote it. The templates of the C++ library are in the user's program too.
bool function_is_users(const Function *function);

// The nearest path at or above `path` whose function the user wrote, or NULL.
const CallPath *path_of_user(const CallPath *path);

// Whether `path` or one above it is of this function. True for any path if `function` is NULL.
bool path_is_within(const CallPath *path, const Function *function);

// Whether `path` is `ancestor` or lies beneath it.
bool path_leads_to(const CallPath *ancestor, const CallPath *path);

// A helper that many functions call says little as the cause of a wait. This gives its nearest
// caller that is no such helper, short of those that lead to `waiting`.
const CallPath *path_beyond_helpers(const CallPath *cause, const CallPath *waiting);

// The path of a stack of the chunk's thread; NULL if there is none.
const CallPath *place_path(const Chunk *chunk, uint32_t stack);

// Remembers what it has looked up.
typedef struct PlaceFinder PlaceFinder;
PlaceFinder *place_finder_new(const Profile *profile);
void place_finder_free(PlaceFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlaceFinder, place_finder_free)

// The innermost function of the user's at an address, which may have been inlined, and the line in
// it. There is none in a function from the system's headers, or if `module` is NULL.
UserPlace place_at_address(PlaceFinder *finder, const Module *module, uint64_t address);

// The function whose code holds an address, not one that was inlined there, and its first line.
UserPlace place_of_function_at(PlaceFinder *finder, const Module *module, uint64_t address);

// The row of the function that has this name and is defined in this file, or NULL.
const Function *place_finder_function(PlaceFinder *finder, const Module *module, const char *name,
                                      const char *file);

// The user's function on a path, and its first line. `path` may be NULL.
UserPlace place_of_path(const CallPath *path);

// The same as place_at_address, or else as place_of_path. Sets `is_by_path` in that case.
UserPlace place_of_event(PlaceFinder *finder, const Module *module, uint64_t address,
                         const CallPath *path, bool *is_by_path);

// For hash tables whose keys begin with a UserPlace: the same function, or the same line of it.
guint place_hash(gconstpointer place);
gboolean place_same_function(gconstpointer a, gconstpointer b);
gboolean place_same_line(gconstpointer a, gconstpointer b);
