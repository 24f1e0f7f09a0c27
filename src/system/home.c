#include "system/home.h"

#include <glib.h>
#include <stdbool.h>

static bool has_templates(const char *directory) {
    g_autofree char *templates = g_build_filename(directory, "plots", NULL);
    return g_file_test(templates, G_FILE_TEST_IS_DIR);
}

/* The executable lies in PREFIX/bin, or somewhere under a checkout's build/. Nothing is compiled
 * in, so an installation can be moved. */
const char *home_directory(void) {
    static char *home;
    if (home)
        return home;
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_path_get_dirname(executable ? executable : ".");
    home = g_canonicalize_filename("../share/abba", beside);
    if (has_templates(home))
        return home;
    g_free(home);
    home = g_steal_pointer(&beside);
    while (strlen(home) > 1 && !has_templates(home)) {
        char *parent = g_path_get_dirname(home);
        g_free(home);
        home = parent;
    }
    return home;
}
