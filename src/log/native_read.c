#include "log/native.h"

#include <math.h>

#define BLANKS " \t"

enum { CONFLICT_MARKER_LENGTH = 7 };

typedef struct {
    Reader *reader;
    Side *side;
    GHashTable *cleared; /* keys of the first side that do not hold for the second */
    bool go_names;       /* on this side, the row's prefix is part of the name */
    bool open;           /* between `# begin` and `# end` */
    bool converted;      /* from another log, of whose rows... */
    guint rows_used;     /* ...this many were used */
} Native;

static char *next_word(char **rest) {
    char *word = *rest + strspn(*rest, BLANKS);
    *rest = word + strcspn(word, BLANKS);
    if (**rest)
        *(*rest)++ = '\0';
    return word;
}

static bool parse_count(const char *word, gint64 most, gint64 *count) {
    return g_ascii_string_to_signed(word, 10, 0, most, count, NULL);
}

/* The values, other than the time, borrow their units from the text. */
static bool read_values(char *rest, double *ns, GArray *values) {
    bool timed = false;
    while (*rest) {
        Value value = {0};
        if (!parse_double(next_word(&rest), &value.number))
            return false;
        value.unit = next_word(&rest);
        if (g_str_has_suffix(value.unit, "-ratio") && !(value.number > 0 && isfinite(value.number)))
            return false;
        if (g_str_equal(value.unit, "ns/op"))
            *ns = value.number, timed = true;
        else if (*value.unit && isfinite(value.number))
            g_array_append_val(values, value);
    }
    return timed;
}

static void read_row(Native *native, const char *line) {
    g_autofree char *copy = g_strdup(line);
    char *rest = copy;
    char *name = next_word(&rest) + (native->go_names ? 0 : strlen(ROW_PREFIX));
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Value));
    gint64 calls = 0;
    double ns = NAN;
    if (!parse_count(next_word(&rest), G_MAXINT64, &calls) || !read_values(rest, &ns, values)) {
        reader_reject(native->reader, line, "expected a name, a count and a time in ns/op");
        return;
    }
    Benchmark *benchmark = side_benchmark(native->side, unescape(name));
    bool added = reader_add(native->reader, benchmark, ns, calls);
    for (guint i = 0; added && i < values->len; i++)
        benchmark_add_value(benchmark, g_array_index(values, Value, i).number,
                            g_array_index(values, Value, i).unit);
}

static bool read_field(Benchmark *benchmark, const char *key, char *text) {
    if (g_str_equal(key, "alias")) {
        g_free(benchmark->alias);
        benchmark->alias = g_strdup(unescape(text));
        return true;
    }
    if (g_str_equal(key, "accepted-for"))
        benchmark->accepted_for = g_intern_string(unescape(text));
    benchmark->lacking |= g_str_equal(key, "lacking") && g_str_equal(text, "1");
    benchmark->declined |= g_str_equal(key, "declined") && g_str_equal(text, "1");
    benchmark->alone |= g_str_equal(key, "alone") && g_str_equal(text, "1");
    for (Inputs inputs = 1; g_str_equal(key, "inputs") && inputs < INPUTS_COUNT; inputs++)
        if (g_str_equal(text, inputs_name(inputs)))
            benchmark->inputs = inputs;
    if (g_str_equal(key, "count"))
        return parse_count(text, G_MAXINT64, &benchmark->aggregate.count);
    double *field = g_str_equal(key, "resolution-ns") ? &benchmark->resolution_ns : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(case_fields); i++)
        if (g_str_equal(key, case_fields[i].key))
            field = G_STRUCT_MEMBER_P(benchmark, case_fields[i].offset);
    return !field || (parse_double(text, field) && *field >= 0 && isfinite(*field));
}

static bool read_case(Native *native, char *rest) {
    Benchmark *benchmark = side_benchmark(native->side, unescape(next_word(&rest)));
    while (*rest) {
        char *key = next_word(&rest), *value = strchr(key, '=');
        if (!value)
            continue;
        *value++ = '\0';
        if (!read_field(benchmark, key, value)) {
            g_autofree char *shown = excerpt(value);
            return reader_fail(native->reader, "%s cannot be '%s'", key, shown);
        }
    }
    return true;
}

static void read_warning(Record *record, char *rest, bool of_case) {
    const char *name = of_case ? unescape(next_word(&rest)) : NULL;
    const char *kind = unescape(next_word(&rest));
    warnings_add(record->warnings, kind, name, "%s", unescape(rest));
}

static void read_row_counts(Native *native, char *rest) {
    gint64 used = 0, unread = 0;
    if (parse_count(next_word(&rest), G_MAXINT, &used) && parse_count(rest, G_MAXINT, &unread)) {
        native->converted = true;
        native->rows_used += (guint)used;
        native->reader->record->rows_unread += (guint)unread;
    }
}

static bool read_placement(Native *native, char *rest) {
    gint64 shard = 0;
    if (!parse_count(next_word(&rest), G_MAXINT, &shard) || shard == 0 || !*rest)
        return reader_fail(native->reader, "expected a shard's number and a case's name");
    record_place(native->reader->record, unescape(next_word(&rest)), (guint)shard);
    return true;
}

/* Any other `#` line is a comment. */
static bool read_annotation(Native *native, char *rest) {
    const char *word = next_word(&rest);
    if (g_str_equal(word, "case") && *rest)
        return read_case(native, rest);
    if (g_str_equal(word, "in-shard"))
        return read_placement(native, rest);
    if ((g_str_equal(word, "failed") || g_str_equal(word, "skipped")) && *rest) {
        Benchmark *benchmark = side_benchmark(native->side, unescape(next_word(&rest)));
        benchmark_end(benchmark, *word == 'f' ? OUTCOME_FAILED : OUTCOME_SKIPPED,
                      *rest ? unescape(rest) : NULL);
    } else if (g_str_equal(word, "warning") || g_str_equal(word, "case-warning")) {
        read_warning(native->reader->record, rest, *word == 'c');
    } else if (g_str_equal(word, "label") && *rest) {
        g_free(native->side->label);
        native->side->label = g_strdup(unescape(rest));
    } else if (g_str_equal(word, "read") && *rest) {
        g_free(native->reader->record->reading);
        native->reader->record->reading = g_strdup(unescape(rest));
    } else if (g_str_equal(word, "rows")) {
        read_row_counts(native, rest);
    } else if (!*rest) {
        native->reader->record->paired |= g_str_equal(word, "paired");
        native->go_names |= g_str_equal(word, "go-names");
        native->open = g_str_equal(word, "begin") || (native->open && !g_str_equal(word, "end"));
    }
    return true;
}

static bool enter_side(Native *native, const char *label) {
    Record *record = native->reader->record;
    if (!g_str_equal(label, "before") && !g_str_equal(label, "after")) {
        g_autofree char *shown = excerpt(label);
        return reader_fail(native->reader, "a side is before or after, not '%s'", shown);
    }
    native->go_names = false;
    native->side = record_side(record, 0);
    if (!native->side->label && native->side->benchmarks->len == 0)
        native->side->label = g_strdup(label);
    if (g_strcmp0(native->side->label, label) == 0)
        return true;
    if (g_strcmp0(native->side->label, *label == 'b' ? "after" : "before") != 0)
        return reader_fail(native->reader, "the rows above this line belong to no side");
    native->side = record->sides->len > 1 ? record_side(record, 1) : record_add_side(record, label);
    return true;
}

static bool check_version(Reader *reader, const char *value) {
    gint64 version = 0;
    g_autofree char *shown = excerpt(value);
    if (!parse_count(value, G_MAXINT64, &version) || version == 0)
        return reader_fail(reader, NATIVE_KEY " '%s' is not a version number", shown);
    return version <= NATIVE_VERSION ||
           reader_fail(reader,
                       NATIVE_KEY " %s is newer than this abba, which reads %d; update abba", shown,
                       NATIVE_VERSION);
}

static bool read_setting(Native *native, char *line) {
    char *value = line + strcspn(line, ":" BLANKS);
    if (!g_ascii_islower(*line) || *value != ':')
        return true;
    *value++ = '\0';
    g_strchug(value);
    if (g_str_equal(line, NATIVE_KEY))
        return check_version(native->reader, value);
    if (g_str_equal(line, "side"))
        return enter_side(native, value);
    const char *key = unescape_key(line), *known = side_get(native->side, key);
    if (!*value) {
        g_hash_table_add(native->cleared, g_strdup(key));
        return true;
    }
    unescape(value);
    if (known && native->side->benchmarks->len && !g_str_equal(known, value))
        reader_warn(native->reader, "mixed", "%s changes within one side; its rows are pooled",
                    key);
    else if (known && native->open && !g_str_equal(known, value))
        reader_warn(native->reader, "mixed",
                    "%s is given twice, as a merge that kept both halves leaves it; the later "
                    "value is used",
                    key);
    side_set(native->side, key, value);
    return true;
}

static void join_sides(Native *native) {
    GPtrArray *sides = native->reader->record->sides;
    Side *first = sides->pdata[0], *second = sides->pdata[1];
    for (guint i = 0; i < first->config->len; i++) {
        const Setting *setting = g_ptr_array_index(first->config, i);
        if (!side_get(second, setting->key) &&
            !g_hash_table_contains(native->cleared, setting->key))
            side_set(second, setting->key, setting->value);
    }
    if (g_str_equal(first->label, "after")) {
        sides->pdata[0] = second;
        sides->pdata[1] = first;
    }
}

bool is_native(const char *text) {
    for (const char *at = text; (at = strstr(at, NATIVE_KEY ":")); at++) {
        const char *start = at;
        while (start > text && strchr(BLANKS, start[-1]))
            start--;
        if (start == text || start[-1] == '\n')
            return true;
    }
    return false;
}

/* Outside a log's own lines, a row of = may be somebody's underlining. */
static bool is_conflict_marker(const Native *native, const char *line) {
    size_t length = strspn(line, (char[]){*line, '\0'});
    return length >= CONFLICT_MARKER_LENGTH && (!line[length] || line[length] == ' ') &&
           strchr(native->open ? "<>|=" : "<", *line);
}

bool read_native(Reader *reader, char *text) {
    Record *record = reader->record;
    g_autoptr(GHashTable) cleared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Native native = {.reader = reader, .side = record_add_side(record, NULL), .cleared = cleared};
    Lines lines = {.rest = text};
    for (char *line; (line = lines_next(&lines));) {
        reader->line = lines.number;
        if (!reader_check_length(reader, line))
            return false;
        g_strstrip(line);
        if (is_conflict_marker(&native, line))
            return reader_fail(reader, "the log holds an unresolved merge conflict: take one half "
                                       "whole (`git checkout --ours FILE`), finish the merge, and "
                                       "record it again");
        if (g_str_has_prefix(line, ROW_PREFIX))
            read_row(&native, line);
        else if (!(*line == '#' ? read_annotation(&native, line + 1) : read_setting(&native, line)))
            return false;
    }
    if (native.open)
        return reader_fail(reader, "the log is truncated: it stops here, with no `# end` line");
    if (record->paired && record->sides->len < 2)
        return reader_fail(reader, "the log is paired, but has only one side");
    if (record->sides->len == 2)
        join_sides(&native);
    /* A saved log must give the report that its source gave. */
    if (native.converted || !record->rows_unread)
        record->rows_used = native.rows_used;
    return true;
}
