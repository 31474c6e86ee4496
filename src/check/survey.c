#include "check/survey.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

#include "common/error.h"

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

// Returns whether there was anything to tell.
static bool search(Checker *checker, const char *dir, SurveyListener *listen, void *data)
{
    char *roots[] = {(char *)dir, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_entries);
    if (!tree)
        return false;
    bool told = false;
    for (FTSENT *entry; (entry = fts_read(tree));) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Verdict) verdict = NULL;
        if (entry->fts_info == FTS_F) {
            verdict = checker_judge_if_code(checker, entry->fts_path, &error);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS ||
                   entry->fts_info == FTS_ERR) {
            errno = entry->fts_errno;
            error_set_errno(&error, "cannot read %s", entry->fts_path);
        }
        if (verdict || error) {
            listen(entry->fts_path, verdict, error, data);
            told = true;
        }
    }
    fts_close(tree);
    return told;
}

void survey(Checker *checker, const char *path, SurveyListener *listen, void *data)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Verdict) verdict = checker_judge(checker, path, &error);
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_ISDIR)) {
        if (search(checker, path, listen, data))
            return;
        g_clear_error(&error);
        error_set(&error, "%s is a directory with no program, library, object or archive in it",
                  path);
    }
    listen(path, verdict, error, data);
}
