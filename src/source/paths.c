#include "source/paths.h"

#include <stdlib.h>

bool path_within(const char *path, const char *directory) {
    size_t length = strlen(directory);
    return g_str_has_prefix(path, directory) &&
           (length == 1 || !path[length] || path[length] == '/');
}

char *path_real(const char *path) {
    return realpath(path, NULL) ?: g_canonicalize_filename(path, NULL);
}

bool path_is_system(const char *path) {
    static const char *const places[] = {"/usr",  "/lib", "/lib64",    "/bin",
                                         "/sbin", "/etc", "/nix/store"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (path_within(path, places[i]))
            return !path_within(path, "/usr/src") && !path_within(path, "/usr/local/src");
    return false;
}

static bool ends_in(const char *path, const char *const *endings) {
    const char *dot = strrchr(path, '.');
    return dot && g_strv_contains(endings, dot + 1);
}

bool path_is_source(const char *path) {
    return ends_in(path,
                   (const char *[]){"c", "C", "cc", "cpp", "cxx", "c++", "cu", "s", "S", "asm", "f",
                                    "f90", "F90", "ispc", "pyx", "rs", "zig", NULL});
}

bool path_is_code(const char *path) {
    return path_is_source(path) ||
           ends_in(path, (const char *[]){"h", "hh", "hpp", "hxx", "cuh", "inc", "inl", "ipp",
                                          "tcc", "def", "o", "a", NULL});
}
