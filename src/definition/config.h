// Strict reading of YAML into C structs. A table of fields describes each mapping; an unknown or
// repeated key, a wrong type or a bad pattern is an error that starts "FILE:LINE:COLUMN: ".
//
//     static const ConfigField fields[] = {
//         {"name", config_text, offsetof(Row, name), true},
//         {"flags", config_words, offsetof(Row, flags), false},
//         {0},
//     };
//     g_autoptr(ConfigFile) file = config_load(path, error);
//     if (!file || !config_map(config_root(file), fields, &row, error))
//
// Everything read belongs to the file and lives until config_free().
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    CONFIG_MAX_BYTES = 1 << 20,
    CONFIG_MAX_DEPTH = 16,
    CONFIG_MAX_NODES = 50000, // an alias counts as all that it stands for
};

typedef struct ConfigFile ConfigFile;

typedef struct ConfigNode {
    enum { CONFIG_SCALAR, CONFIG_LIST, CONFIG_MAP } kind;
    unsigned line, column; // from 1
    unsigned height;       // the levels of nesting in it, while it is parsed
    ConfigFile *file;
    const char *text;          // of a scalar
    struct ConfigNode **items; // of a list; a map's are key, value, key, value...
    size_t count;
} ConfigNode;

ConfigFile *config_load(const char *path, GError **error);
// Reads text in memory; `path` is for messages.
ConfigFile *config_parse(const char *path, const char *text, size_t size, GError **error);
void config_free(ConfigFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ConfigFile, config_free)

const ConfigNode *config_root(const ConfigFile *file);

// Zeroed memory that lives as long as the file.
void *config_alloc(ConfigFile *file, size_t size);
// Makes the file the owner of `object`, and returns that.
void *config_keep(ConfigFile *file, void *object, GDestroyNotify destroy);

// Sets an error at the node's position and returns false.
bool config_fail(const ConfigNode *node, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Converts a node and stores it in *target. A field whose key is absent keeps its value.
typedef bool ConfigReader(const ConfigNode *node, void *target, GError **error);

ConfigReader config_text;    // const char *
ConfigReader config_boolean; // bool
ConfigReader config_pattern; // GRegex *, which matches bytes
// const char **, ending in NULL: a text split at blanks, or a list whose items may hold blanks.
ConfigReader config_words;

// The position of one of the node's words among `choices`, in any letter case. Otherwise -1, with
// an error that lists them.
int config_choose(const ConfigNode *node, const char *word, const char *const *choices,
                  GError **error);

typedef struct {
    const char *key;
    ConfigReader *read;
    size_t offset;
    bool required;
} ConfigField;

// Reads a mapping into *object. `fields` ends with {0}.
bool config_map(const ConfigNode *node, const ConfigField *fields, void *object, GError **error);

// Reads a list of mappings, each into a new object of `size` bytes. `target` points to a
// `struct T **`, which becomes an array ending in NULL.
bool config_list(const ConfigNode *node, const ConfigField *fields, size_t size, void *target,
                 GError **error);

// Loops over such an array, or over words, by pointer. An absent one (NULL) is empty.
#define CONFIG_EACH(item, array) for (__typeof__(*(array)) *item = (array); item && *item; item++)
