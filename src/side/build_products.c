#include "side/build_products.h"

#include "system/process.h"

/* Both build systems leave programs there from trying the compiler. */
static const char list_products[] =
    "find . \\( -name CMakeFiles -o -name meson-private \\) -prune -o -type f \\( \"$@\" \\) "
    "-exec sh -c 'for f; do [ \"$(head -c4 \"$f\")\" != \"$(printf \\\\177ELF)\" ] || "
    "printf \"%s\\n\" \"$f\"; done' sh {} + | LC_ALL=C sort";

/* What is loaded of each file, less the name of the folder that it was built in. */
#define DIGEST_IMAGES                                                                         \
    "folder=$1; shift; image=$(mktemp) || exit; for f; do objcopy -O binary -R "              \
    ".note.gnu.build-id "                                                                     \
    "\"$f\" \"$image\" && cat \"$image\" || echo $$; done | LC_ALL=C sed \"s/$folder//g\" | " \
    "sha1sum; rm \"$image\""

/* Others may be meant for the program as it runs. */
#define BUILD_VARIABLE "^(CC|CXX|FC|LDLIBS|(C|CXX|CPP|F|LD)FLAGS|CMAKE_\\w+|BUILDTYPE)="

char **build_products(const Build *build, bool libraries) {
    g_autofree char *found =
        libraries ? TOOL(build->directory, NULL, "sh", "-c", list_products, "sh", "-perm", "-u+x",
                         "-o", "-name", "*.so")
                  : TOOL(build->directory, NULL, "sh", "-c", list_products, "sh", "-perm", "-u+x",
                         "!", "-name", "*.so", "!", "-name", "*.so.*");
    return g_strsplit(found ?: "", "\n", -1);
}

/* NULL if it made nothing that can be compared. */
static char *digest_of(const Build *build) {
    g_auto(GStrv) products = build_products(build, true);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "sh", "-c", DIGEST_IMAGES, "sh", build->name, NULL);
    g_strv_builder_addv(words, (const char **)products);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    return *products
               ? tool_output((Launch){.argv = (const char **)argv, .directory = build->directory},
                             NULL)
               : NULL;
}

static bool makes(const Build *build, const char *digest) {
    g_autofree char *own = digest ? digest_of(build) : NULL;
    return own && g_str_equal(own, digest);
}

/* Whether every variable is for the build alone, and the command passes none of them on itself. */
static bool are_in_doubt(const Conf *conf, char **variables) {
    for (char **variable = variables; variable && *variable; variable++)
        if (conf_mentions(conf, *variable) ||
            (conf->kind != SIDE_MODULES &&
             !g_regex_match_simple(BUILD_VARIABLE, *variable, G_REGEX_RAW, 0)))
            return false;
    return variables && conf->build;
}

/* It is not refused, since the command may itself call a compiler. */
static void warn_if_unbuilt(Build *build, const Conf *conf, char **variables) {
    for (char **variable = variables; !conf->build && variable && *variable; variable++)
        if (g_regex_match_simple(BUILD_VARIABLE, *variable, G_REGEX_RAW, 0))
            warnings_add(build->warnings, "unbuilt", NULL,
                         CONF_FILE " has no `build`, so nothing was compiled with %s; it is only "
                                   "in the environment of what is measured",
                         *variable);
}

/* A makefile's own `CFLAGS =` beats the environment, and MAKEFLAGS beats that. */
static char **overriding(char **variables) {
    g_autoptr(GString) flags = g_string_new("--");
    for (char **variable = variables; *variable; variable++) {
        g_string_append_c(flags, ' ');
        for (const char *at = *variable; *at; at++)
            g_string_append_printf(flags, "%s%c",
                                   strchr(" \t\\", *at) ? "\\"
                                   : *at == '$'         ? "$"
                                                        : "",
                                   *at);
    }
    return g_environ_setenv(g_strdupv(variables), "MAKEFLAGS", flags->str, TRUE);
}

bool build_with_variables(Build *build, const BuildRequest *request, bool *idle, GError **error) {
    g_autoptr(Conf) conf = conf_read(request->root, error);
    if (!conf || !build_by_conf(build, request, error))
        return false;
    warn_if_unbuilt(build, conf, request->variables);
    if (!are_in_doubt(conf, request->variables))
        return true;
    BuildRequest other = *request;
    other.variables = NULL;
    Build plain;
    build_init(&plain);
    g_autofree char *usual = build_by_conf(&plain, &other, NULL) ? digest_of(&plain) : NULL;
    build_clear(&plain);
    if (!makes(build, usual))
        return true;
    /* Only now, since it also overrides a `CFLAGS +=` that the build may need. */
    g_auto(GStrv) forced = overriding(request->variables);
    other.variables = forced;
    build_clear(build);
    build_init(build);
    if (!build_by_conf(build, &other, error))
        return false;
    *idle = makes(build, usual);
    return true;
}
