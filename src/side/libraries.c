#include "side/libraries.h"

#include "system/name_set.h"
#include "system/process.h"

#include <stdlib.h>

/* A process has one of each, whatever the sides link. */
#define ALWAYS_SHARED "(^|/)(ld-|linux-|lib(gomp|omp|iomp5)\\.so)"

static char *search_path_for(const Build *build) {
    g_autoptr(GPtrArray) folders = names_new();
    for (char **library = build->libraries; library && *library; library++) {
        g_autofree char *folder = g_path_get_dirname(*library);
        names_add(folders, folder);
    }
    if (g_getenv("LD_LIBRARY_PATH"))
        g_ptr_array_add(folders, g_strdup(g_getenv("LD_LIBRARY_PATH")));
    g_ptr_array_add(folders, NULL);
    g_autofree char *joined = g_strjoinv(":", (char **)folders->pdata);
    return g_strconcat("LD_LIBRARY_PATH=", joined, NULL);
}

/* ldd prints "NAME => PATH (ADDRESS)", or "PATH (ADDRESS)" where the name is a path. */
static void add_listed(GString *list, const char *printed, const char *directory) {
    g_autoptr(GRegex) line = g_regex_new("^\t(.+?)(?: => (.+))? \\(0x[0-9a-f]+\\)$",
                                         G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, printed, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *found = g_match_info_fetch(match, 2);
        g_autofree char *path = g_canonicalize_filename(found && *found ? found : name, directory);
        g_autofree char *file = realpath(path, NULL);
        g_autofree char *start = g_strconcat("\n", name, "\t", NULL);
        if (file && !g_regex_match_simple(ALWAYS_SHARED, name, G_REGEX_RAW, 0) &&
            !strstr(list->str, start))
            g_string_append_printf(list, "%s\t%s\n", name, file);
    }
}

bool libraries_list(const Build *build, JobSide *side, GError **error) {
    g_autofree char *search_path = search_path_for(build);
    g_autoptr(GString) list = g_string_new("\n");
    for (guint i = 0; i < build->modules->len; i++) {
        /* Whatever is wrong with a module, loading it gives the better message. */
        g_autofree char *printed =
            TOOL(build->directory, NULL, "env", search_path, "ldd", build->modules->pdata[i]);
        add_listed(list, printed ? printed : "", build->directory);
    }
    return g_strlcpy(side->dependencies, list->str + 1, sizeof side->dependencies) <
               sizeof side->dependencies ||
           fail(error, "the names of a side's libraries exceed %zu bytes",
                sizeof side->dependencies);
}
