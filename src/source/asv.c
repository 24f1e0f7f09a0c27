#include "source/asv.h"

#include "source/conf.h"
#include "source/project.h"

#include <glob.h>

bool check_no_asv_project(const char *root, GError **error) {
    glob_t found = {0};
    g_autofree char *path = glob("{,*/}asv.conf.json{,c}", GLOB_BRACE, NULL, &found) == 0
                                ? g_strdup(found.gl_pathv[0])
                                : NULL;
    globfree(&found);
    g_autofree char *text = NULL;
    if (!path || project_kind(root) == PROJECT_OWN || !g_file_get_contents(path, &text, NULL, NULL))
        return true;
    /* Most of the file is comments, which JSON does not have. */
    g_auto(GStrv) parts =
        g_regex_split_simple("^(?:(?!//).)*\"benchmark_dir\"\\s*:\\s*\"(?:\\./)?([^\"]+)\"", text,
                             G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    *(strrchr(path, '/') ? strrchr(path, '/') + 1 : path) = '\0';
    g_autofree char *folder =
        g_strconcat(path, parts[0] && parts[1] ? parts[1] : "benchmarks", NULL);
    return fail(
        error,
        "this project has benchmarks for asv; to run them, write an " CONF_FILE
        " at its top:\n  python = %s\n  overlay = %s\nIf the package has compiled or "
        "generated files, add:\n  build = python3 -m pip install --no-deps --target build/lib .",
        folder, folder);
}
