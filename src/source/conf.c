#include "source/conf.h"

#include <glib/gstdio.h>

enum { CONF_MAX_BYTES = 1 << 16 };

#define QUOTED "(?:\"[^\"]*\"|'[^']*')"
#define NO_BREAK_SPACE "\xc2\xa0"

static const struct {
    const char *key, *name;
} kinds[SIDE_KINDS] = {{"module", "a module"},
                       {"run", "a benchmark program"},
                       {"time", "a command"},
                       {"python", "Python"}};

const char *side_kind_name(SideKind kind) {
    return kinds[kind].name;
}

void conf_free(Conf *conf) {
    if (!conf)
        return;
    g_free(conf->build);
    g_free(conf->command);
    g_strfreev(conf->overlay);
    g_strfreev(conf->modules);
    g_strfreev(conf->sources);
    g_free(conf);
}

/* Spaces or commas separate the paths, and a shell's quotes keep one together. A list may stand in
 * brackets, and a comment may follow it. */
static bool parse_paths(const char *value, char ***paths, GError **error) {
    g_autoptr(GRegex) gaps =
        g_regex_new(QUOTED "(*SKIP)(*FAIL)|,|^\\[|]?;?(\\s+[#;].*)?$", 0, 0, NULL);
    g_autofree char *words = g_regex_replace_literal(gaps, value, -1, 0, " ", 0, NULL);
    if (!g_shell_parse_argv(words, NULL, paths, NULL))
        return fail(error, "expected paths, with any quotes closed, not '%.80s'", value);
    for (char **path = *paths; *path; path++) {
        if (!**path)
            return fail(error, "a path is empty");
        if (g_path_is_absolute(*path) || **path == '~')
            return fail(error, "%s must be relative, since each side is built in its own copy",
                        *path);
    }
    return true;
}

static bool parse_setting(Conf *conf, const char *key, const char *value, GError **error) {
    char ***paths = g_regex_match_simple("^modules?$", key, 0, 0)    ? &conf->modules
                    : g_regex_match_simple("^sources?$", key, 0, 0)  ? &conf->sources
                    : g_regex_match_simple("^overlays?$", key, 0, 0) ? &conf->overlay
                                                                     : NULL;
    SideKind kind = SIDE_KINDS;
    for (SideKind each = 0; each < SIDE_KINDS; each++)
        kind = g_str_equal(paths == &conf->modules ? "module" : key, kinds[each].key) ? each : kind;
    char **text = kind < SIDE_KINDS ? &conf->command : &conf->build;
    if (!paths && kind == SIDE_KINDS && !g_str_equal(key, "build"))
        return fail(error,
                    "unknown key '%s'; known: build, module, run, time, python, sources, overlay",
                    key);
    if (kind < SIDE_KINDS && kind != conf->kind && (conf->modules || conf->command))
        return fail(error, "`%s` and `%s` both say what to measure: keep one",
                    kinds[conf->kind].key, key);
    if (paths ? *paths != NULL : *text != NULL)
        return fail(error, "`%s` is given twice", key);
    conf->kind = kind < SIDE_KINDS ? kind : conf->kind;
    if (!*value || *value == '#')
        return fail(error, "`%s` has no value", key);
    if (paths)
        return parse_paths(value, paths, error);
    if (strchr(value, ' ') && g_regex_match_simple("^" QUOTED "$", value, 0, 0))
        return fail(error, "drop the quotes around the command: a shell would take it all for a "
                           "program's name");
    *text = g_strdup(value);
    return true;
}

static bool parse_line(Conf *conf, char *line, GError **error) {
    if (g_regex_match_simple("^(\\[[\\w ]*\\]$|[#;]|$)", g_strstrip(line), 0, 0))
        return true;
    if (!g_regex_match_simple("^\\w+\\s*[=:]", line, 0, 0))
        return fail(error, "expected `key = value`, not '%.80s'", line);
    char *value = line;
    g_autofree char *key = g_ascii_strdown(g_strchomp(strsep(&value, "=:")), -1);
    /* The rest of Make's := */
    return parse_setting(conf, key, g_strchug(value + (*value == '=')), error);
}

static bool parse_text(Conf *conf, const char *text, GError **error) {
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, NO_BREAK_SPACE, " ", 0);
    g_auto(GStrv) lines = g_regex_split_simple("\r\n?|\n", plain->str, 0, 0);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (guint i = 0; lines[i]; i++) {
        g_string_append(joined, joined->len ? g_strchomp(lines[i]) : g_strstrip(lines[i]));
        if (g_str_has_suffix(joined->str, "\\") && !strchr("#;", *joined->str) && lines[i + 1]) {
            g_string_truncate(joined, joined->len - 1);
            continue;
        }
        if (!parse_line(conf, joined->str, error)) {
            g_prefix_error(error, CONF_FILE ":%u: ", i + 1);
            return false;
        }
        g_string_truncate(joined, 0);
    }
    if (!conf->build && !conf->command)
        return fail(error, CONF_FILE " needs a line `build = COMMAND`");
    return conf->modules || conf->command ||
           fail(error,
                CONF_FILE " needs a line `module = PATH`, or one for `run`, `time` or `python`");
}

static bool read_into(Conf *conf, const char *path, GError **error) {
    g_autofree char *text = NULL;
    gsize length = 0;
    GStatBuf status;
    if (g_stat(path, &status) == 0 && status.st_size > CONF_MAX_BYTES)
        return fail(error, CONF_FILE " is at most 64 KiB");
    if (!g_file_get_contents(path, &text, &length, error))
        return false;
    if (!g_utf8_validate_len(text, length, NULL))
        return fail(error, CONF_FILE " is not UTF-8 text");
    return parse_text(conf, text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), error);
}

Conf *conf_read(const char *directory, GError **error) {
    g_autofree char *path = g_build_filename(directory, CONF_FILE, NULL);
    Conf *conf = g_new0(Conf, 1);
    if (read_into(conf, path, error))
        return conf;
    conf_free(conf);
    return NULL;
}

bool conf_mentions(const Conf *conf, const char *variable) {
    g_autofree char *use = g_strdup_printf("\\$\\{?%.*s\\b", (int)strcspn(variable, "="), variable);
    return conf->build && g_regex_match_simple(use, conf->build, 0, 0);
}
