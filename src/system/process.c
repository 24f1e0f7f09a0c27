#include "system/process.h"

#include <signal.h>
#include <sys/prctl.h>

static void end_with_parent(void *unused) {
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

char *program_output(const char *directory, const char *index_file, const char *const *argv,
                     GError **error) {
    static const char *const withheld[] = {"MAKEFLAGS",     "MFLAGS",  "MAKELEVEL",
                                           "MAKEOVERRIDES", "GIT_DIR", "GIT_WORK_TREE",
                                           "GIT_INDEX_FILE"};
    g_auto(GStrv) environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(withheld); i++)
        environment = g_environ_unsetenv(environment, withheld[i]);
    environment = g_environ_setenv(environment, "GIT_OPTIONAL_LOCKS", "0", TRUE);
    if (index_file)
        environment = g_environ_setenv(environment, "GIT_INDEX_FILE", index_file, TRUE);

    g_autofree char *output = NULL;
    g_autofree char *errors = NULL;
    int status = 0;
    if (!g_spawn_sync(directory, (char **)argv, environment, G_SPAWN_SEARCH_PATH, end_with_parent,
                      NULL, &output, &errors, &status, error))
        return NULL;
    if (status != 0) {
        fail(error, "%s failed:\n%s", argv[0], g_strchomp(errors));
        return NULL;
    }
    return g_strchomp(g_steal_pointer(&output));
}

bool succeeded(char *output) {
    bool ran = output != NULL;
    g_free(output);
    return ran;
}

bool remove_directory(const char *path, GError **error) {
    return succeeded(program_output(NULL, NULL, (const char *[]){"rm", "-rf", path, NULL}, error));
}
