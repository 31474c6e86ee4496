#include "build/goals.h"

#include <getopt.h>
#include <stdlib.h>

#include "compiler/names.h"

typedef struct {
    GString *dir;
    bool only_asks;
    unsigned goals, idle_goals;
} Request;

static void add_dir(Request *request, const char *dir)
{
    if (g_path_is_absolute(dir))
        g_string_assign(request->dir, dir);
    else
        g_string_append_printf(request->dir, "/%s", dir);
}

static void add_goal(Request *request, const char *goal)
{
    // Not just any word that ends in "clean", which may be a program's name.
    static const char idle[] =
        "^(.*[-_/.])?("
        "(all|deep|dist|full|mostly|real|super|very)?clean([-_].*|all|up|(bin|exe|lib|obj|test)s?)?"
        "|clobber|mrproper|purge|wipe|uninstall|help|[ce]?tags|depend|configure)$";
    // A variable, or the number after -j.
    if (strchr(goal, '=') || !goal[strspn(goal, "0123456789.")])
        return;
    request->goals++;
    request->idle_goals += g_regex_match_simple(idle, goal, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

// make and ninja differ in a few letters: ninja's -v is verbose, and its -k and -d take values.
static void read_tool(Request *request, char *const *argv)
{
    static const struct option long_options[] = {
        {"directory", required_argument, NULL, 'C'},
        {"file", required_argument, NULL, 'f'},
        {"makefile", required_argument, NULL, 'f'},
        {"dry-run", no_argument, NULL, 'n'},
        {"just-print", no_argument, NULL, 'n'},
        {"recon", no_argument, NULL, 'n'},
        {"question", no_argument, NULL, 'n'},
        {"touch", no_argument, NULL, 'n'},
        {"version", no_argument, NULL, 'n'},
        {"help", no_argument, NULL, 'n'},
        {0},
    };
    g_autofree char *name = g_path_get_basename(argv[0]);
    bool is_make = strstr(name, "make");
    const char *letters = is_make ? "-C:E:f:I:o:W:j::l::O::hnqtv" : "-C:d:f:j:k:l:t:w:hn";
    optind = opterr = 0;
    for (int letter; (letter = getopt_long(g_strv_length((GStrv)argv), argv, letters, long_options,
                                           NULL)) != -1;) {
        if (letter == 'C')
            add_dir(request, optarg);
        else if (letter == 1)
            add_goal(request, optarg);
        else if (strchr("hnqtv", letter))
            request->only_asks = true;
    }
}

static void read_cmake(Request *request, char *const *argv)
{
    bool builds = false, in_targets = false;
    for (argv++; *argv; argv++) {
        if (**argv == '-')
            in_targets = g_str_equal(*argv, "--target") || g_str_equal(*argv, "-t");
        else if (in_targets)
            add_goal(request, *argv);
        if (g_str_equal(*argv, "--build") && argv[1] && argv[1][0] != '-')
            add_dir(request, argv[1]);
        builds |= g_str_equal(*argv, "--build") || g_str_equal(*argv, "--workflow") ||
                  g_str_equal(*argv, "-E") || g_str_equal(*argv, "-P");
    }
    request->only_asks = !builds;
}

static void read_meson(Request *request, char *const *argv)
{
    static const char *const building[] = {"compile", "install", "test", NULL};
    request->only_asks = !argv[1] || !g_strv_contains(building, argv[1]) ||
                         g_strv_contains((const char **)argv, "--clean");
    for (; *argv; argv++)
        if (g_str_has_prefix(*argv, "-C") && ((*argv)[2] || argv[1]))
            add_dir(request, (*argv)[2] ? *argv + 2 : argv[1]);
}

static void read_content_tool(Request *request, char *const *argv)
{
    static const char *const idle[] = {"-c", "--clean", "-h", "--help", "-n", "--dry-run", NULL};
    for (argv++; *argv; argv++)
        if (**argv == '-')
            request->only_asks |= g_strv_contains(idle, *argv);
        else
            add_goal(request, *argv);
}

static Request read_request(const Compilers *compilers, char *const *argv)
{
    Request request = {.dir = g_string_new(".")};
    if (names_match(compilers->build_tools, argv[0]))
        read_tool(&request, argv);
    else if (names_match("cmake cmake3", argv[0]))
        read_cmake(&request, argv);
    else if (names_match("meson meson.py", argv[0]))
        read_meson(&request, argv);
    else if (names_match(compilers->content_tools, argv[0]))
        read_content_tool(&request, argv);
    else
        request.only_asks = names_match(compilers->configurers, argv[0]);
    return request;
}

Goals goals_read(const Compilers *compilers, char *const *argv)
{
    Request request = read_request(compilers, argv);
    g_autoptr(GString) dir = request.dir;
    char *real = realpath(dir->str, NULL);
    return (Goals){
        .folder = real ? real : g_get_current_dir(),
        .idle = request.only_asks || (request.goals && request.goals == request.idle_goals),
        .by_content = names_match(compilers->content_tools, argv[0]),
    };
}

void goals_clear(Goals *goals)
{
    g_clear_pointer(&goals->folder, g_free);
}
