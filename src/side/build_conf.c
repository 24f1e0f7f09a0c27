#include "side/build_conf.h"

#include "source/conf.h"
#include "source/git.h"
#include "source/project.h"
#include "source/repository.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <utime.h>

enum { KEPT_BUILDS = 32 };

/* A build's directory has the copy, and a receipt that lists the shared libraries it made. */
#define COPY "copy"
#define RECEIPT "receipt"

static char *place_for(const Order *order, const Recipe *today) {
    g_autofree char *variables = order->variables ? g_strjoinv("\n", order->variables) : NULL;
    g_autoptr(GString) identity = g_string_new(NULL);
    g_string_printf(identity, "%s\n%s\n%s\n%d\n%s", order->trees->source, today->build, order->home,
                    order->separate, variables ? variables : "");
    /* One side must not be left over from another compiler or other flags. */
    static const char *const settings[] = {"PATH",     "CC",       "CXX",    "CFLAGS",
                                           "CXXFLAGS", "CPPFLAGS", "LDFLAGS"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_string_append_printf(identity, "\n%s", g_getenv(settings[i]) ?: "");
    g_autofree char *compiler = build_compiler();
    g_string_append(identity, compiler ? compiler : "");
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, identity->str, -1);
    g_autofree char *name = g_strdup_printf("builds/%.16s", hash);
    return project_scratch(order->root, name);
}

static Recipe *recipe_for(const Order *order, const char *directory, GError **error) {
    g_autofree char *own = g_build_filename(directory, RECIPE_FILE, NULL);
    return recipe_read(g_file_test(own, G_FILE_TEST_EXISTS) ? directory : order->root, error);
}

static bool run_command(const Order *order, const Recipe *recipe, const char *directory,
                        GError **error) {
    const char *inherited = g_getenv("CPATH");
    g_autofree char *headers =
        g_strconcat("CPATH=", order->home, "/include", inherited ? ":" : "", inherited, NULL);
    g_autofree char *script = g_strconcat("exec >&2; ", recipe->build, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "env", headers, NULL);
    if (order->variables)
        g_strv_builder_addv(words, (const char **)order->variables);
    g_strv_builder_add_many(words, "sh", "-ec", script, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autoptr(GError) cause = NULL;
    if (succeeded(program_output(directory, NULL, (const char **)argv, &cause)))
        return true;
    const char *printed = strchr(cause->message, '\n');
    return fail(error, "`%s` failed in %s:\n%s", recipe->build, directory,
                printed ? printed + 1 : cause->message);
}

/* Either would give both sides the working tree's code. */
static bool check_stays_inside(const Recipe *recipe, const char *top, const char *copy,
                               const char *directory, GError **error) {
    g_autofree char *escaped = g_regex_escape_string(top, -1);
    g_autofree char *mention = g_strdup_printf("(?<![\\w/.-]{3})%s(?![\\w.-])", escaped);
    if (strlen(top) > 1 && g_regex_match_simple(mention, recipe->build, G_REGEX_RAW, 0))
        return fail(error,
                    "the build command names %s: use relative paths, since each side is "
                    "built in its own copy",
                    top);
    for (char **module = recipe->modules; *module; module++) {
        g_autofree char *path = g_canonicalize_filename(*module, directory);
        if (!g_str_has_prefix(path, copy) || path[strlen(copy)] != '/')
            return fail(error, "the module %s lies outside the repository", *module);
    }
    return true;
}

static bool make_anew(const Order *order, const char *place, const char *directory,
                      GError **error) {
    g_autofree char *top = repository_top(order->root);
    g_autofree char *copy = g_build_filename(place, COPY, NULL);
    g_autofree char *start = g_build_filename(place, "started", NULL);
    g_autofree char *receipt = g_build_filename(place, RECEIPT, NULL);
    if (!remove_directory(place, error) ||
        !repository_extract(order->root, order->trees, copy, error))
        return false;
    g_mkdir_with_parents(directory, 0777);
    g_autoptr(Recipe) recipe = recipe_for(order, directory, error);
    if (!recipe || !recipe_check_variables(recipe, order->variables, error) ||
        !check_stays_inside(recipe, top, copy, directory, error))
        return false;
    /* One that was committed by mistake would look up to date. */
    for (char **module = recipe->modules; *module; module++) {
        g_autofree char *path = g_canonicalize_filename(*module, directory);
        g_unlink(path);
    }
    if (!g_file_set_contents(start, "", 0, error) || !run_command(order, recipe, directory, error))
        return false;
    g_autofree char *libraries =
        program_output(NULL, NULL,
                       (const char *[]){"find", copy, "-newer", start, "(", "-name", "*.so", "-o",
                                        "-name", "*.so.*", ")", NULL},
                       error);
    return libraries && g_file_set_contents(receipt, libraries, -1, error);
}

static bool collect(Build *build, const Order *order, const char *place, GError **error) {
    g_autofree char *receipt = g_build_filename(place, RECEIPT, NULL);
    g_autofree char *libraries = NULL;
    g_autoptr(Recipe) recipe = recipe_for(order, build->directory, error);
    if (!recipe || !g_file_get_contents(receipt, &libraries, NULL, error))
        return false;
    build->libraries = g_strsplit(libraries, "\n", -1);
    for (char **module = recipe->modules; *module; module++) {
        char *path = g_canonicalize_filename(*module, build->directory);
        g_ptr_array_add(build->modules, path);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return fail(error, "`%s` did not make %s in %s", recipe->build, *module,
                        build->directory);
    }
    g_utime(place, NULL);
    build->claim = open(receipt, O_RDWR | O_CLOEXEC);
    return flock(build->claim, LOCK_SH) == 0 ||
           fail(error, "cannot lock %s: %s", receipt, g_strerror(errno));
}

static void remove_old_builds(const char *place) {
    g_autofree char *parent = g_path_get_dirname(place);
    g_autofree char *newest_first =
        program_output(parent, NULL, (const char *[]){"ls", "-t", NULL}, NULL);
    int rank = 0;
    for (char *rest = newest_first, *name; (name = strsep(&rest, "\n"));) {
        if (++rank <= KEPT_BUILDS)
            continue;
        g_autofree char *old = g_build_filename(parent, name, NULL);
        g_autofree char *receipt = g_build_filename(old, RECEIPT, NULL);
        int claim = open(receipt, O_RDWR | O_CLOEXEC);
        if (claim < 0 || flock(claim, LOCK_EX | LOCK_NB) == 0) {
            g_unlink(receipt);
            remove_directory(old, NULL);
        }
        if (claim >= 0)
            g_close(claim, NULL);
    }
}

bool workshop_build(Build *build, const Order *order, GError **error) {
    g_autoptr(Recipe) today = recipe_read(order->root, error);
    if (!today)
        return false;
    g_autofree char *place = place_for(order, today);
    g_autofree char *receipt = g_build_filename(place, RECEIPT, NULL);
    g_autofree char *prefix = GIT(order->root, NULL, "rev-parse", "--show-prefix");
    build->directory = g_build_filename(place, COPY, prefix, NULL);
    bool built = (g_file_test(receipt, G_FILE_TEST_EXISTS) ||
                  make_anew(order, place, build->directory, error)) &&
                 collect(build, order, place, error);
    remove_old_builds(place);
    return built;
}
