#include "report/registry.h"

#include "common/error.h"
#include "report/views.h"

const View report_views[] = {
#define VIEW(name, tab, summary) {#name, tab, summary, view_##name},
#include "report/views.def"
    {0},
};

const View *view_find(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const View *view = report_views; view->name; view++) {
        if (g_ascii_strcasecmp(view->name, name) == 0)
            return view;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", view->name);
    }
    error_set(error, "there is no view \"%s\"; choose from: %s", name, names->str);
    return NULL;
}

bool view_shows_path_calls(const View *view)
{
    return view->build == view_tree || view->build == view_callers;
}

bool view_shows_time_axis(const View *view)
{
    return view->build == view_timeline;
}
