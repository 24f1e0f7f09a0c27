#include "cli/flags.h"
#include "cli/init_target.h"
#include "source/conf.h"
#include "system/host.h"

#include <stdio.h>

enum { FILE_KINDS = 3 };

static bool write_from_template(const char *template, const char *path, const char *name,
                                const char *source, GError **error) {
    g_autofree char *from = g_build_filename(home_directory(), "scripts", "init", template, NULL);
    g_autofree char *content = NULL;
    if (!g_file_get_contents(from, &content, NULL, error))
        return false;
    g_autoptr(GString) text = g_string_new(content);
    g_string_replace(text, "example", name, 0);
    if (!g_str_has_suffix(source, ".c") && g_str_equal(template, CONF_FILE)) {
        g_autofree char *in_c = g_strconcat(name, ".c", NULL);
        g_string_replace(text, in_c, source, 0);
        g_string_replace(text, "${CC:-cc}", "${CXX:-c++}", 0);
    }
    return g_file_set_contents(path, text->str, -1, error);
}

static void print_next_steps(const char *source, const char *suite, bool project) {
    const char *ending = strchr(source, '.');
    if (project)
        printf("wrote %s, %s and " CONF_FILE ". Commit them, edit kernel() in %s, and then:\n"
               "  abba perf %s --before HEAD%s\n",
               source, suite, source, suite, g_str_equal(ending, ".cu") ? " --device gpu" : "");
    else
        printf("wrote %s and %s. Next:\n"
               "  cp %s old%s    # and then edit kernel() in %s\n"
               "  abba perf %s --before old%s --after %s\n",
               source, suite, source, ending, source, suite, ending, source);
}

static bool init_main(Invocation *call, GError **error) {
    const char *given = call->operands[0];
    bool project = flag_text(call, "project");
    if (flag_text(call, "target") || (!project && !strchr(given, '.') && is_build_target(given))) {
        ignore_flags(call, "project", "--target writes an " CONF_FILE " anyway");
        return init_for_target(given, error);
    }
    if (!g_regex_match_simple("\\A[a-z][a-z0-9_]{0,47}(\\.(c|cc|cpp|cxx|cu))?\\z", given,
                              G_REGEX_RAW, 0))
        return fail(error,
                    "a name has up to 48 lower-case letters, digits and underscores, and starts "
                    "with a letter: not '%s'",
                    given);
    g_autofree char *name = g_strndup(given, strcspn(given, "."));
    g_autofree char *source = g_strconcat(given, strchr(given, '.') ? "" : ".c", NULL);
    g_autofree char *suite = g_strconcat(name, ".suite", NULL);
    const char *paths[FILE_KINDS] = {source, suite, CONF_FILE};
    bool cuda = g_str_has_suffix(source, ".cu");
    const char *templates[FILE_KINDS] = {cuda ? "example.cu" : "example.c", "example.suite",
                                         cuda ? "cuda.conf" : CONF_FILE};
    int count = project ? FILE_KINDS : FILE_KINDS - 1;
    for (int i = 0; i < count; i++)
        if (g_file_test(paths[i], G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return fail(error, "%s exists already, so nothing was written", paths[i]);
    for (int i = 0; i < count; i++)
        if (!write_from_template(templates[i], paths[i], name, source, error))
            return false;
    print_next_steps(source, suite, project);
    return true;
}

COMMAND(
    init, "write an example kernel, or an abba.conf for your benchmark", "NAME", 1, 1,
    "project target",
    .summary =
        "Write a small working kernel, NAME.c, and NAME.suite. NAME.cc gives C++, NAME.cu CUDA.\n"
        "If NAME is a target of the CMake, Meson or Make project here, write an abba.conf for it.",
    "abba init blur\n  abba init my_benchmarks --target");
