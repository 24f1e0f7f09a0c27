#include "log/reader.h"

#include <math.h>

enum { MAX_LINE_BYTES = 1 << 20, EXCERPT_CHARACTERS = 120, REJECTIONS_SHOWN = 100 };

char *lines_next(Lines *lines) {
    char *line = lines->rest;
    if (!*line)
        return NULL;
    lines->rest = strchrnul(line, '\n');
    if (*lines->rest)
        *lines->rest++ = '\0';
    lines->number++;
    return line;
}

bool reader_check_length(Reader *reader, const char *line) {
    return strchrnul(line, '\n') - line <= MAX_LINE_BYTES ||
           reader_fail(reader, "the line is over the limit of 1 MiB");
}

G_GNUC_PRINTF(2, 0)
static char *locate(const Reader *reader, const char *format, va_list arguments) {
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    return g_strdup_printf("%s:%u: %s", reader->source, reader->line, message);
}

bool reader_fail(Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = locate(reader, format, arguments);
    va_end(arguments);
    return fail(reader->error, "%s", message);
}

void reader_warn(Reader *reader, const char *kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = locate(reader, format, arguments);
    va_end(arguments);
    warnings_add(reader->record->warnings, kind, NULL, "%s", message);
}

void reader_set(Reader *reader, Side *side, const char *key, const char *value) {
    const char *known = side_get(side, key);
    if (known && !g_str_equal(known, value))
        reader_warn(reader, "mixed", "%s has two values on one side; the later one is kept", key);
    side_set(side, key, value);
}

void reader_reject(Reader *reader, const char *row, const char *why) {
    guint count = ++reader->record->rows_unread;
    if (count <= REJECTIONS_SHOWN) {
        g_autofree char *text = excerpt(row);
        reader_warn(reader, "unread", "row not used (%s): %s", why, text);
    } else if (count == REJECTIONS_SHOWN + 1) {
        reader_warn(reader, "unread", "from here on, rows that are not used are only counted");
    }
}

void reader_errored(Reader *reader, Benchmark *benchmark, const char *message) {
    g_autofree char *reason = g_strdup_printf("%s:%u: %s", reader->source, reader->line, message);
    benchmark_end(benchmark, OUTCOME_FAILED, reason);
    reader->record->rows_used++;
}

bool reader_check_time(Reader *reader, Benchmark *benchmark, double ns) {
    const char *fault = isnan(ns)   ? "the time is not a number"
                        : isinf(ns) ? "the time is infinite"
                        : ns < 0    ? "the time is negative"
                        : ns == 0   ? "the time is zero"
                                    : NULL;
    if (fault)
        reader_errored(reader, benchmark, fault);
    return !fault;
}

bool reader_add(Reader *reader, Benchmark *benchmark, double ns, gint64 calls) {
    if (!reader_check_time(reader, benchmark, ns))
        return false;
    reader->record->rows_used++;
    benchmark_add(benchmark, ns, calls);
    return true;
}

char *excerpt(const char *text) {
    GString *shown = g_string_new(NULL);
    for (int count = 0; *text && count < EXCERPT_CHARACTERS; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        bool blank = !g_unichar_isgraph(character);
        if (blank && (shown->len == 0 || shown->str[shown->len - 1] == ' '))
            continue;
        g_string_append_unichar(shown, blank ? ' ' : character);
        count++;
    }
    if (*text)
        g_string_append(shown, "...");
    return g_strchomp(g_string_free(shown, FALSE));
}

bool parse_double(const char *word, double *value) {
    char *end = NULL;
    *value = g_ascii_strtod(word, &end);
    return end != word && !*end && !strpbrk(word, "xX");
}

bool pattern_matches(GRegex **cache, const char *pattern, const char *text, GMatchInfo **match) {
    if (!*cache)
        *cache = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    g_assert(*cache);
    return g_regex_match(*cache, text, 0, match);
}

char *pattern_replace(GRegex **cache, const char *pattern, const char *text, const char *with) {
    char *replaced = pattern_matches(cache, pattern, text, NULL)
                         ? g_regex_replace(*cache, text, -1, 0, with, 0, NULL)
                         : NULL;
    return replaced ?: g_strdup(text);
}

char *pattern_group(const GMatchInfo *match, const char *name) {
    return g_match_info_fetch_named(match, name) ?: g_strdup("");
}
