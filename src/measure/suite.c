#include "measure/suite.h"

#include "measure/quoted.h"
#include "measure/suite_values.h"
#include "system/name_set.h"
#include "worker/protocol.h"

#include <glib/gstdio.h>
#include <math.h>

typedef struct {
    Suite *suite;
    GHashTable *by_name;
    guint line;
    LineFlags flags; /* of that line */
} Parser;

typedef struct {
    const char *key;
    char **values;
} Choice;

static void case_free(void *data) {
    Case *item = data;
    g_free(item->name);
    g_free(item->text);
    g_free(item->alias);
    g_free(item);
}

void suite_free(Suite *suite) {
    if (!suite)
        return;
    g_free(suite->path);
    g_free(suite->name);
    g_ptr_array_unref(suite->cases);
    g_free(suite);
}

static bool add_case(Parser *parser, const char *text, const char *threads, const char *alias,
                     GError **error) {
    if (parser->suite->cases->len == SUITE_MAX_CASES)
        return fail(error, "a suite holds at most %d cases", SUITE_MAX_CASES);
    /* Go's tools take a final -digits for a count of processors. */
    const char *minus = strrchr(text, '-');
    bool looks_counted = minus && minus[1] && !minus[1 + strspn(minus + 1, "0123456789")];
    const char *ending = threads ? "/threads=" : looks_counted ? "/" : "";
    g_autofree char *name = g_strdelimit(g_strconcat(text, ending, threads, NULL), " ", '/');
    Case *item = g_new(Case, 1);
    *item = (Case){quoted_unseal(name),
                   quoted_unseal(text),
                   g_strdup(alias),
                   parser->line,
                   threads ? (int)g_ascii_strtoll(threads, NULL, 10) : 0,
                   parser->flags.margin};
    g_ptr_array_add(parser->suite->cases, item);
    if (strlen(item->text) >= TEXT_SIZE)
        return fail(error, "a case is at most %d characters long", TEXT_SIZE - 1);
    const Case *earlier = g_hash_table_lookup(parser->by_name, item->name);
    if (earlier)
        return fail(error, "%s is already on line %u", item->name, earlier->line);
    return g_hash_table_insert(parser->by_name, item->name, item);
}

static bool add_at_each_count(Parser *parser, const char *text, const char *alias, GError **error) {
    char **threads = parser->flags.threads;
    if (!threads)
        return add_case(parser, text, NULL, alias, error);
    if (alias && threads[1])
        return fail(error, "an alias names one case, but --threads has a list");
    while (*threads && add_case(parser, text, *threads, alias, error))
        threads++;
    return !*threads;
}

/* Adds every combination of the choices, the last varying fastest. */
static bool expand(Parser *parser, const char *text, const Choice *choices, int count,
                   const char *alias, GError **error) {
    if (count == 0)
        return add_at_each_count(parser, text, alias, error);
    if (alias && choices->values[1])
        return fail(error, "an alias names one case, but %s has a list", choices->key);
    for (char **value = choices->values; *value; value++) {
        g_autofree char *longer = g_strdup_printf("%s %s=%s", text, choices->key, *value);
        if (!expand(parser, longer, choices + 1, count - 1, alias, error))
            return false;
    }
    return true;
}

static bool split_choice(char *word, Choice *choice, GError **error) {
    char *equals = strchr(word, '=');
    if (!equals || equals == word || !equals[1] || strchr(equals + 1, '='))
        return fail(error, "expected key=value, with spaces between them, not '%s'", word);
    *equals = '\0';
    *choice = (Choice){word, g_strsplit_set(equals + 1, ",;", -1)};
    for (char **value = choice->values; *value; value++) {
        if (!**value)
            return fail(error, "the list %s=%s has an empty value", word, equals + 1);
        if (**value == '0' && g_ascii_isdigit((*value)[1]))
            return fail(error,
                        "%s=%s: a comma separates values; write numbers with no thousands "
                        "separator or leading zero",
                        word, equals + 1);
    }
    return expand_ranges(&choice->values, word, SUITE_MAX_CASES, error);
}

static bool parse_cases(Parser *parser, char **words, GError **error) {
    if (strchr(words[0], '=') || g_str_has_prefix(words[0], "--"))
        return fail(error, "a line starts with an operator's name, not '%s'", words[0]);
    Choice choices[ABBA_MAX_PARAMETERS] = {0};
    const char *alias = NULL;
    int count = 0;
    bool fine = true;
    for (char **word = words; fine && *word; word++) {
        if (word != words && g_ascii_strncasecmp(*word, "alias=", 6) == 0 && (*word)[6]) {
            alias = *word + 6;
            continue;
        }
        if (g_str_has_prefix(*word, "--")) {
            fine = take_line_flag(&word, &parser->flags, error);
            continue;
        }
        for (char *c = *word; *c; c++)
            *c = g_ascii_tolower(*c);
        if (word == words)
            continue;
        if (count == ABBA_MAX_PARAMETERS) {
            fine = fail(error, "a case has at most %d parameters", ABBA_MAX_PARAMETERS);
            break;
        }
        fine = split_choice(*word, &choices[count++], error);
        for (int i = 0; fine && i < count - 1; i++)
            if (g_str_equal(choices[i].key, *word))
                fine = fail(error, "%s is given twice", *word);
    }
    fine = fine && expand(parser, words[0], choices, count, alias, error);
    for (int i = 0; i < count; i++)
        g_strfreev(choices[i].values);
    g_strfreev(parser->flags.threads);
    parser->flags = (LineFlags){0};
    return fine;
}

static bool parse_budget(Parser *parser, const char *text, GError **error) {
    char *end = NULL;
    parser->suite->budget = g_ascii_strtod(text, &end);
    return (!*end && parser->suite->budget > 0 && isfinite(parser->suite->budget)) ||
           fail(error, "budget takes a number of seconds, not '%s'", text);
}

/* Drops the comment, and leaves single spaces between words and none around = or a comma. */
static char *tidy(const char *line, GError **error) {
    g_autoptr(GString) words = g_string_new(NULL);
    bool gap = false;
    gsize word = 0; /* where the latest starts */
    for (const char *c = line; *c && *c != '#'; c = g_utf8_next_char(c)) {
        if (g_unichar_isspace(g_utf8_get_char(c)) || g_utf8_get_char(c) == 0xfeff) {
            gap = words->len > 0 && !strchr("=,;", words->str[words->len - 1]);
            continue;
        }
        if (gap && !strchr("=,;", *c))
            word = g_string_append_c(words, ' ')->len;
        gap = false;
        /* Only a value can be quoted, and an alias keeps its quotes as letters. */
        if (*c != '"' || !word || word == words->len ||
            !strchr("=,;", words->str[words->len - 1]) ||
            g_ascii_strncasecmp(words->str + word, "alias=", 6) == 0)
            g_string_append_unichar(words, g_utf8_get_char(c));
        else if (!quoted_seal(words, &c, error))
            return NULL;
    }
    return g_strdup(words->str);
}

static bool parse_line(Parser *parser, const char *line, gsize length, GError **error) {
    if (!g_utf8_validate_len(line, length, NULL))
        return fail(error, "a suite is UTF-8 text, and this line is not");
    g_autofree char *copy = g_strndup(line, length);
    g_autofree char *text = tidy(copy, error);
    if (!text || !*text)
        return text;
    if (g_ascii_strncasecmp(text, "budget=", 7) == 0)
        return parse_budget(parser, text + 7, error);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    return parse_cases(parser, words, error);
}

static bool parse_lines(Suite *suite, const char *text, gsize length, GError **error) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    Parser parser = {.suite = suite, .by_name = by_name, .line = 1};
    for (gsize start = 0, end = 0; start < length; start = end + 1, parser.line++) {
        for (end = start; end < length && text[end] != '\n' && text[end] != '\r';)
            end++;
        if (!parse_line(&parser, text + start, end - start, error)) {
            g_prefix_error(error, "%s:%u: ", suite->path, parser.line);
            return false;
        }
        end += end + 1 < length && text[end] == '\r' && text[end + 1] == '\n';
    }
    return suite->cases->len > 0 || fail(error, "%s: the suite has no cases", suite->path);
}

Suite *suite_parse(const char *text, gsize length, const char *path, GError **error) {
    Suite *suite = g_new(Suite, 1);
    *suite = (Suite){g_strdup(path), g_path_get_basename(path),
                     g_ptr_array_new_with_free_func(case_free), 0};
    if (g_str_has_suffix(suite->name, ".suite"))
        *strrchr(suite->name, '.') = '\0';
    if (!parse_lines(suite, text, length, error)) {
        suite_free(suite);
        return NULL;
    }
    if (suite->budget == 0)
        suite->budget = MAX(30, 3 * suite->cases->len);
    return suite;
}

static char *known_suites(const char *root) {
    g_autoptr(GPtrArray) names = names_new();
    g_autofree char *directory = g_build_filename(root, "suites", NULL);
    const char *const places[] = {directory, root, "."};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autoptr(GDir) listing = g_dir_open(places[i], 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing));)
            if (i == 0 || g_str_has_suffix(name, ".suite"))
                names_add(names, name);
    }
    return names_join(names);
}

static char *find_suite(const char *name, const char *root) {
    const char *const forms[][3] = {
        {"", "", ""},          {root, "/suites/", ""},
        {"", "", ".suite"},    {root, "/suites/", ".suite"},
        {root, "/", ".suite"},
    };
    g_autofree char *stem =
        g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".suite") ? strlen(".suite") : 0));
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        const char *ending = forms[i][2];
        g_autofree char *path =
            g_strconcat(forms[i][0], forms[i][1], *ending ? stem : name, ending, NULL);
        /* `blur` may well be the program that blur.c was built into. */
        g_autofree char *rival = g_strconcat(path, ".suite", NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            !(g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) &&
              g_file_test(rival, G_FILE_TEST_EXISTS)))
            return g_steal_pointer(&path);
    }
    return NULL;
}

Suite *suite_open(const char *name, const char *root, GError **error) {
    g_autofree char *path = find_suite(name, root);
    GStatBuf status;
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!path || g_stat(path, &status) != 0) {
        g_autofree char *known = known_suites(root);
        fail(error, "no suite or file '%s'; known: %s", name, known);
    } else if (status.st_size > SUITE_MAX_BYTES) {
        fail(error, "%s: a suite is at most 1 MiB", path);
    } else if (g_file_get_contents(path, &text, &length, error)) {
        return suite_parse(text, length, path, error);
    }
    return NULL;
}

GPtrArray *suite_select(const Suite *suite, const Filter *filter, GError **error) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; i < suite->cases->len; i++) {
        Case *item = suite->cases->pdata[i];
        if (filter_takes(filter, item->name, item->alias))
            g_ptr_array_add(chosen, item);
    }
    if (chosen->len > 0)
        return g_steal_pointer(&chosen);
    fail(error, "no case of %s matches '%s'; a glob must match a whole name, such as %s",
         suite->name, filter->text, ((const Case *)suite->cases->pdata[0])->name);
    return NULL;
}

char *case_name(const Case *item, const char *device) {
    return g_str_equal(device, "cpu") ? g_strdup(item->name)
                                      : g_strconcat(item->name, "/device=", device, NULL);
}
