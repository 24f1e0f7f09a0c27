#include "side/build_conf.h"

#include "side/build_inputs.h"
#include "source/conf.h"
#include "source/git.h"
#include "source/project.h"
#include "source/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sys/file.h>
#include <utime.h>

enum { KEPT_BUILDS = 32 };

/* A build's directory has the copy, and a receipt that lists the shared libraries it made. */
#define COPY "copy"
#define RECEIPT "receipt"
/* It may also have the name of a file that holds the working tree's path. */
#define STRAY "stray"

static char *place_for(const BuildRequest *request, const Conf *today, const char *overlay) {
    g_autofree char *variables = request->variables ? g_strjoinv("\n", request->variables) : NULL;
    g_autoptr(GString) identity = g_string_new(NULL);
    g_string_printf(identity, "%s\n%s\n%s\n%d\n%s", request->trees->ids[0], today->build ?: "",
                    request->home, request->separate, variables ? variables : "");
    /* One side must not be left over from another compiler or other flags. */
    static const char *const settings[] = {"PATH",     "CC",       "CXX",     "CFLAGS",
                                           "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CMAKE_BUILD_TYPE",
                                           "BUILDTYPE"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_string_append_printf(identity, "\n%s", g_getenv(settings[i]) ?: "");
    g_string_append(identity, overlay);
    g_autofree char *compiler = build_compiler();
    g_string_append(identity, compiler ? compiler : "");
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, identity->str, -1);
    g_autofree char *name = g_strdup_printf("builds/%.16s", hash);
    return project_scratch(request->root, name);
}

/* An overlay brings today's benchmark, which only today's file knows how to build. */
static Conf *conf_for(const BuildRequest *request, const char *directory, GError **error) {
    g_autofree char *path = g_build_filename(directory, CONF_FILE, NULL);
    g_autoptr(Conf) today = conf_read(request->root, error);
    if (!today || today->overlay || !g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&today);
    return conf_read(directory, error);
}

/* From a copy of the working tree, which has no stale products in it. */
static bool lay_overlay(const BuildRequest *request, const Conf *conf, const char *place,
                        const char *directory, GError **error) {
    g_autofree char *copy = g_canonicalize_filename(COPY, place),
                    *today = g_build_filename(place, "today", NULL);
    Trees trees = {0};
    if (!trees_of_working_tree(request->root, &trees, error) ||
        !store_extract(request->root, &trees, today, error))
        return false;
    for (char **path = conf->overlay; *path; path++) {
        g_autofree char *to = g_canonicalize_filename(*path, directory),
                        *parent = g_path_get_dirname(to);
        bool inside = g_str_has_prefix(to, copy) && to[strlen(copy)] == '/';
        g_autofree char *from = g_strconcat(today, inside ? to + strlen(copy) : "", NULL);
        if (!inside || !g_file_test(from, G_FILE_TEST_EXISTS))
            return fail(error,
                        CONF_FILE
                        ": the overlay '%s' is not a part of the repository's working tree",
                        *path);
        g_mkdir_with_parents(parent, 0777);
        g_autofree char *real = realpath(parent, NULL), *real_copy = realpath(copy, NULL);
        if (!real || !real_copy || !g_str_has_prefix(real, real_copy))
            return fail(error, "the overlay '%s' would be laid outside the copy, through a link",
                        *path);
        if (!succeeded(TOOL(NULL, error, "rm", "-rf", to)) ||
            !succeeded(TOOL(NULL, error, "cp", "-RP", from, to)))
            return false;
    }
    return succeeded(TOOL(NULL, error, "rm", "-rf", today));
}

static bool run_command(const BuildRequest *request, const Conf *conf, const char *place,
                        const char *directory, GError **error) {
    const char *inherited = g_getenv("CPATH");
    g_autofree char *headers =
        g_strconcat("CPATH=", request->home, "/include", inherited ? ":" : "", inherited, NULL);
    g_autofree char *script = g_strconcat("exec >&2; ", conf->build ?: "", NULL);
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_add(all, headers);
    inputs_watch(place, all);
    if (request->variables)
        g_strv_builder_addv(all, (const char **)request->variables);
    g_auto(GStrv) settings = g_strv_builder_end(all);
    Launch launch = {.argv = (const char *[]){"sh", "-ec", script, NULL},
                     .directory = directory,
                     .settings = (const char **)settings};
    g_auto(Process) shell = {0};
    return process_run(&shell, launch, INFINITY, error) &&
           (process_succeeded(&shell) || fail(error, "`%s` failed in %s:\n%s", conf->build,
                                              directory, g_strchomp(shell.errors->str)));
}

/* Either would give both sides the working tree's code. */
static bool check_stays_inside(const Conf *conf, const char *top, const char *copy,
                               const char *directory, GError **error) {
    g_autofree char *escaped = g_regex_escape_string(top, -1);
    g_autofree char *mention = g_strdup_printf("(?<![\\w/.-]{3})%s(?![\\w.-])", escaped);
    g_autofree char *commands = g_strconcat(conf->build ?: "", "\n", conf->command, NULL);
    if (strlen(top) > 1 && g_regex_match_simple(mention, commands, G_REGEX_RAW, 0))
        return fail(error,
                    "a command in " CONF_FILE " names %s: use relative paths, since each side is "
                    "built in its own copy",
                    top);
    for (char **module = conf->modules; module && *module; module++) {
        g_autofree char *path = g_canonicalize_filename(*module, directory);
        if (!g_str_has_prefix(path, copy) || path[strlen(copy)] != '/')
            return fail(error, "the module %s lies outside the repository", *module);
    }
    return true;
}

/* What a build reads is watched, but not what a benchmark does, which would slow it. */
static bool note_stray_file(const char *top, const char *place, const char *copy, GError **error) {
    g_autofree char *escaped = g_regex_escape_string(top, -1);
    g_autofree char *mention =
        g_strdup_printf("(^|[^[:alnum:]_/.-])%s($|[^[:alnum:]_.-])", escaped);
    g_autofree char *files = TOOL(copy, NULL, "grep", "-rlsIE", "--exclude=*.log", "--exclude=*.md",
                                  "--exclude=*.rst", "--exclude", CONF_FILE, "-e", mention);
    g_autofree char *path = g_build_filename(place, STRAY, NULL);
    return !files || g_file_set_contents(path, files, (gssize)strcspn(files, "\n"), error);
}

static void warn_of_stray_file(Build *build, const char *top, const char *place) {
    g_autofree char *path = g_build_filename(place, STRAY, NULL), *file = NULL;
    if (g_file_get_contents(path, &file, NULL, NULL))
        warnings_add(build->warnings, "outside", NULL,
                     "%s names the working tree, %s. What a benchmark reads or runs by that path "
                     "is today's on both sides; use a relative one",
                     file, top);
}

static bool make_anew(const BuildRequest *request, const char *place, const char *directory,
                      GError **error) {
    g_autofree char *top = store_top(request->root);
    g_autofree char *copy = g_canonicalize_filename(COPY, place);
    g_autofree char *start = g_build_filename(place, "started", NULL);
    g_autofree char *receipt = g_build_filename(place, RECEIPT, NULL);
    /* First, so that half of an old build is never taken for a whole one. */
    g_unlink(receipt);
    if (!succeeded(TOOL(NULL, error, "rm", "-rf", place)) ||
        !store_extract(request->root, request->trees, copy, error))
        return false;
    g_mkdir_with_parents(directory, 0777);
    g_autoptr(Conf) conf = conf_for(request, directory, error);
    if (!conf || !check_stays_inside(conf, top, copy, directory, error) ||
        (conf->overlay && !lay_overlay(request, conf, place, directory, error)))
        return false;
    if (conf->kind != SIDE_MODULES && !note_stray_file(top, place, copy, error))
        return false;
    /* One that was committed by mistake would look up to date. */
    for (char **module = conf->modules; module && *module; module++) {
        g_autofree char *path = g_canonicalize_filename(*module, directory);
        g_unlink(path);
    }
    if (!g_file_set_contents(start, "", 0, error) ||
        !run_command(request, conf, place, directory, error) ||
        !inputs_keep(place, top, request->home, error))
        return false;
    g_autofree char *libraries = TOOL(NULL, error, "find", copy, "-newer", start, "(", "-name",
                                      "*.so", "-o", "-name", "*.so.*", ")");
    return libraries && g_file_set_contents(receipt, libraries, -1, error);
}

static bool collect(Build *build, const BuildRequest *request, const char *place, GError **error) {
    g_autofree char *receipt = g_build_filename(place, RECEIPT, NULL);
    g_autofree char *libraries = NULL;
    g_autoptr(Conf) conf = conf_for(request, build->directory, error);
    if (!conf || !g_file_get_contents(receipt, &libraries, NULL, error))
        return false;
    g_autofree char *top = store_top(request->root);
    if (request->is_revision && !inputs_check_revision(place, top, error))
        return false;
    if (request->is_revision)
        warn_of_stray_file(build, top, place);
    build->outside = inputs_outside(place);
    build->kind = conf->kind;
    build->command = g_strdup(conf->command);
    build->libraries = g_strsplit(libraries, "\n", -1);
    for (char **module = conf->modules; module && *module; module++) {
        char *path = g_canonicalize_filename(*module, build->directory);
        g_ptr_array_add(build->modules, path);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return fail(error, "`%s` did not make %s in %s", conf->build, *module,
                        build->directory);
    }
    g_utime(place, NULL);
    build->claim = open(receipt, O_RDWR | O_CLOEXEC);
    return flock(build->claim, LOCK_SH) == 0 ||
           fail(error, "cannot lock %s: %s", receipt, g_strerror(errno));
}

static void remove_old_builds(const char *place) {
    g_autofree char *parent = g_path_get_dirname(place);
    g_autofree char *newest_first = TOOL(parent, NULL, "ls", "-t");
    int rank = 0;
    for (char *rest = newest_first, *name; (name = strsep(&rest, "\n"));) {
        if (++rank <= KEPT_BUILDS)
            continue;
        g_autofree char *old = g_build_filename(parent, name, NULL);
        g_autofree char *receipt = g_build_filename(old, RECEIPT, NULL);
        int claim = open(receipt, O_RDWR | O_CLOEXEC);
        if (claim < 0 || flock(claim, LOCK_EX | LOCK_NB) == 0) {
            g_unlink(receipt);
            succeeded(TOOL(NULL, NULL, "rm", "-rf", old));
        }
        if (claim >= 0)
            g_close(claim, NULL);
    }
}

static bool is_in_use(const char *receipt) {
    int claim = open(receipt, O_RDWR | O_CLOEXEC);
    bool used = claim >= 0 && flock(claim, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (claim >= 0)
        g_close(claim, NULL);
    return used;
}

/* A build that is out of date may still be running, and then its successor goes beside it. */
static char *choose_place(const char *first, bool *is_built) {
    for (guint turn = 0;; turn++) {
        g_autofree char *place = g_strdup_printf("%s-%u", first, turn);
        g_autofree char *receipt = g_build_filename(place, RECEIPT, NULL);
        *is_built = g_file_test(receipt, G_FILE_TEST_EXISTS) && inputs_unchanged(place);
        if (*is_built || !is_in_use(receipt))
            return g_steal_pointer(&place);
    }
}

bool build_by_conf(Build *build, const BuildRequest *request, GError **error) {
    g_autoptr(Conf) today = conf_read(request->root, error);
    g_autofree char *overlay = today ? overlay_digest(request->root, error) : NULL;
    if (!overlay)
        return false;
    bool is_built = false;
    g_autofree char *first = place_for(request, today, overlay);
    g_autofree char *place = choose_place(first, &is_built);
    g_autofree char *prefix = GIT(request->root, NULL, "rev-parse", "--show-prefix");
    build->name = g_path_get_basename(place);
    build->directory = g_build_filename(place, COPY, prefix, NULL);
    bool built = (is_built || make_anew(request, place, build->directory, error)) &&
                 collect(build, request, place, error);
    remove_old_builds(place);
    return built;
}
