#include "cli/init_target.h"

#include "measure/measure.h"
#include "report/write/escape.h"
#include "report/write/numbers.h"
#include "side/build_products.h"
#include "system/host.h"
#include "system/process.h"
#include "system/terminal.h"

#include <glib/gstdio.h>
#include <stdio.h>

typedef struct {
    const char *file;
    const char *before, *after; /* an extended regular expression around a target's name */
    const char *build;          /* the name follows it */
} BuildSystem;

/* A Makefile comes last, since beside the others it is mostly their wrapper or their product. */
#define MAKE(file) \
    { file, "^([^#=:\t]* )?", "( [^=:]*)?:($|[^=])", "make -j$(nproc)" }
static const BuildSystem systems[] = {
    {"CMakeLists.txt", "add_executable *\\( *\"?", "\"?([[:space:])]|$)",
     "cmake -S . -B build-abba -DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE:-Release} && "
     "cmake --build build-abba --parallel $(nproc) --target"},
    {"meson.build", "executable *\\( *'", "'",
     "meson setup build-abba --buildtype=${BUILDTYPE:-release} && meson compile -C build-abba"},
    MAKE("GNUmakefile"),
    MAKE("makefile"),
    MAKE("Makefile"),
};

static bool declares(const BuildSystem *system, const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strconcat(system->before, escaped, system->after, NULL);
    return g_file_test(system->file, G_FILE_TEST_IS_REGULAR) &&
           succeeded(
               TOOL(NULL, NULL, "grep", "-rqiE", "--include", system->file, "-e", pattern, "."));
}

/* The one that declares the name, or with `any` the first that is here at all. */
static const BuildSystem *system_for(const char *name, bool any) {
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++)
        if (any ? g_file_test(systems[i].file, G_FILE_TEST_IS_REGULAR)
                : declares(&systems[i], name))
            return &systems[i];
    return NULL;
}

bool is_build_target(const char *name) {
    return system_for(name, false);
}

static bool write_conf(const char *build, const char *key, const char *command, GError **error) {
    g_autofree char *text = g_strdup_printf(
        "# Each side is built in a clean copy of the repository, and measured there.\n"
        "build = %s\n%s = %s\n\n"
        "# To measure commits that lack today's benchmark, list its files and their build rules:\n"
        "# overlay = PATHS\n",
        build, key, command);
    return g_file_set_contents(CONF_FILE, text, -1, error);
}

/* Of the programs that the build made, the one of the target's name, or else the only one. */
static char *find_program(const Build *build, const char *name, GError **error) {
    g_auto(GStrv) paths = build_products(build, false);
    g_autofree char *ending = g_strconcat("/", name, NULL), *all = g_strjoinv(" ", paths);
    for (char **path = paths; *path; path++)
        if (g_str_has_suffix(*path, ending) || !paths[1])
            return literal_shell(*path);
    fail(error, "building %s made no program of that name%s%s", name,
         *all ? "; name the target of one of these: " : "", all);
    return NULL;
}

static bool find_out(const char *build, const char *name, GError **error) {
    g_autofree char *root = g_get_current_dir();
    g_autoptr(LiveSide) side =
        live_side_open(&(SideRequest){.root = root, .home = home_directory()}, error);
    char *program = side ? find_program(&side->targets[0].build, name, error) : NULL;
    if (!program)
        return false;
    g_free(side->command);
    side->command = program;
    progress("running %s once", program);
    g_autoptr(GError) untimed = NULL;
    g_autoptr(Record) listed = measure(&(Plan){.budget = 1, .dry = true}, NULL, side, &untimed);
    progress_clear();
    if (is_interrupted())
        return fail(error, "interrupted");
    if (listed)
        printf("%s has %s.\n", program,
               format_count(stored_side(listed)->benchmarks->len, "benchmark").text);
    else
        notice("%s will be timed whole, since it gave no times of its own: %s", program,
               untimed->message);
    return write_conf(build, listed ? "run" : "time", program, error);
}

bool init_for_target(const char *name, GError **error) {
    const BuildSystem *system = system_for(name, false) ?: system_for(name, true);
    if (!system)
        return fail(error, "there is no CMakeLists.txt, meson.build or Makefile here");
    if (!g_regex_match_simple("\\A\\w[\\w./+-]*\\z", name, G_REGEX_RAW, 0))
        return fail(error, "'%s' is no target's name", name);
    if (g_file_test(CONF_FILE, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return fail(error, CONF_FILE " exists already, so nothing was written");
    g_autofree char *build = g_strconcat(system->build, " ", name, NULL);
    catch_interrupts();
    if (!write_conf(build, "run", name, error) || !find_out(build, name, error)) {
        g_unlink(CONF_FILE);
        return false;
    }
    puts("wrote " CONF_FILE ". Edit your code, and then:\n  abba perf --before HEAD");
    return true;
}
