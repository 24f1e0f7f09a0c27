#include "side/variables.h"

#include "system/name_set.h"

static void append_file(GString *rules, const char *folder, const char *subfolder) {
    g_autofree char *path = g_build_filename(folder, subfolder, "build.mk", NULL);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL))
        g_string_append_printf(rules, "%s\n", text);
}

static GString *read_rules(const char *directory) {
    g_autofree char *folder = g_build_filename(directory, "kernels", NULL);
    GString *rules = g_string_new(NULL);
    append_file(rules, folder, "");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        append_file(rules, folder, name);
    g_string_replace(rules, "\\\n", " ", 0);
    return rules;
}

/* Adds the words in the first group of each match. */
static void add_matches(GPtrArray *names, const char *pattern, const char *rules) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, rules, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_auto(GStrv) words = g_strsplit_set(group, " \t\r", -1);
        for (char **word = words; *word; word++)
            if (**word)
                names_add(names, *word);
    }
}

bool variables_check(const char *directory, char **variables, GError **error) {
    if (!variables)
        return true;
    g_autoptr(GString) rules = read_rules(directory);
    g_autoptr(GPtrArray) known = names_new();
    add_matches(known, "^VARIABLES *[+:]?=([^#\n]*)", rules->str);
    if (known->len == 0)
        add_matches(known, "\\$[({]([A-Za-z_]\\w*)[:)}]", rules->str);
    for (char **variable = variables; *variable; variable++) {
        g_autofree char *name = g_strndup(*variable, strcspn(*variable, "="));
        if (names_have(known, name))
            continue;
        g_autofree char *list = names_join(known);
        return fail(error, "unknown build variable '%s'; known: %s", name, list);
    }
    return true;
}
