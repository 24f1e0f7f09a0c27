/* Reads everything but the native format: tables and JSON, among whatever prose surrounds them. */
#include "log/read/read.h"

#include "log/formats/json.h"

typedef struct {
    Table table;
    GString *caches;
    bool below_header; /* with only blank lines between */
    bool in_comment;   /* an HTML one, where a pull request's template speaks */
} Scan;

/* Rules and code fences. */
static bool is_decoration(const char *raw, const char *body) {
    raw += strspn(raw, " \t>");
    bool fence = (g_str_has_prefix(raw, "```") || g_str_has_prefix(raw, "~~~")) &&
                 !strpbrk(g_strchomp((char *)raw), " \t");
    return fence || !body[strspn(body, "-=_+|:*~ \t─━│")];
}

/* A row may carry its own marker, as in "Before: BM_copy 12 ns". */
static void take_inline_marker(Draft *draft, Pasted *line) {
    size_t length = strcspn(line->body, ": \t");
    const char *rest = line->body + length;
    if (*rest != ':' || !strchr(" \t", rest[1]) || !strpbrk(rest, "0123456789"))
        return;
    g_autofree char *word = g_strndup(line->body, length);
    rest += 1 + strspn(rest + 1, " \t");
    g_auto(Words) words = {0};
    words_split(&words, rest);
    if (role_of_word(word) == ROLE_NONE || !(has_benchmark_name(&words) || words_spaced(&words, 1)))
        return;
    draft_prose(draft, (Heading){HEADING_MARKER, role_of_word(word)}, word);
    line->body = rest;
}

static void take_prose(Scan *scan, const Pasted *line, const Words *words) {
    Table *table = &scan->table;
    if (has_benchmark_name(words) && g_str_has_prefix(line->body, "Benchmark") &&
        (words->count == 1 || words_spaced(words, 1))) {
        table->running = draft_intern(table->draft, words->at[0]);
        return;
    }
    Heading heading = heading_of(line->whole);
    /* What a Go benchmark prints as it runs belongs to its row. */
    if (scan->in_comment || (table->running && heading.kind < HEADING_MENTION))
        return;
    draft_prose(table->draft, heading, line->whole);
    table->in_table = heading.role != ROLE_NONE || heading.kind == HEADING_REPEAT;
}

static void scan_line(Scan *scan, char *raw) {
    Table *table = &scan->table;
    Draft *draft = table->draft;
    Pasted line = undo_paste(raw);
    bool below_header = scan->below_header;
    scan->below_header &= !*line.body;
    if (is_decoration(raw, line.body)) {
        /* A Markdown table starts whose header is not one of ours. */
        if (strchr(line.body, '|') && strchr(line.body, '-') && !below_header)
            table->layout = (Layout){0};
        return;
    }
    take_inline_marker(draft, &line);
    g_auto(Words) words = {0};
    words_split(&words, line.body);
    if (read_gbench_context(draft, line.body, scan->caches))
        return;
    if (read_go_status(draft, &words, table->running)) {
        table->running = strstr(words.at[0], ".go:") ? table->running : NULL;
    } else if (!has_benchmark_name(&words) && read_header(&words, &table->layout)) {
        scan->below_header = table->in_table = true;
    } else if (table_read_row(table, &line)) {
        table->in_table = true;
        table->running = NULL;
    } else if (!read_features(draft, line.body) &&
               (table->running || scan->in_comment || !read_setting_line(draft, line.body))) {
        scan->in_comment |= g_str_has_prefix(line.whole, "<!--");
        take_prose(scan, &line, &words);
    }
    scan->in_comment &= !strstr(line.whole, "-->");
}

static bool scan_text(Draft *draft, char *text) {
    Reader *reader = draft->reader;
    g_autoptr(GString) caches = g_string_new(NULL);
    Scan scan = {.table = {.draft = draft, .lines = {.rest = text}}, .caches = caches};
    Lines *lines = &scan.table.lines;
    bool ends_in_newline = g_str_has_suffix(text, "\n");
    while (*lines->rest) {
        if (opens_json(lines->rest)) {
            if (!read_json(draft, lines))
                return false;
            continue;
        }
        char *line = lines_next(lines);
        reader->line = lines->number;
        if (!reader_check_length(reader, line))
            return false;
        scan.in_comment &= !g_str_equal(line, "-->");
        scan_line(&scan, line);
    }
    complete_go_names(draft);
    if (!ends_in_newline && scan.table.doubtful_line == lines->number && lines->number > 1)
        return reader_fail(reader, "the file is truncated: it ends in the middle of a row");
    return true;
}

static bool has_results(const Record *record) {
    for (guint i = 0; i < record->sides->len; i++)
        if (record_side(record, i)->benchmarks->len)
            return true;
    return false;
}

static bool explain_nothing(const Draft *draft) {
    const Reader *reader = draft->reader;
    const GPtrArray *warnings = reader->record->warnings;
    for (guint i = 0; i < warnings->len; i++) {
        const Warning *warning = g_ptr_array_index(warnings, i);
        if (g_str_equal(warning->kind, "unread"))
            return fail(reader->error, "%s; no other row can be read either", warning->message);
    }
    if (draft->cause)
        return fail(reader->error, "%s", draft->cause);
    return fail(reader->error,
                "%s:%u: the file ends with no benchmark results in a known format; docs/logs.md "
                "lists the formats",
                reader->source, reader->line);
}

bool read_text(Reader *reader, char *text) {
    g_auto(Draft) draft = {0};
    draft_init(&draft, reader);
    bool featured = has_features(text);
    g_autofree char *marked = strchr(text, '\xe2') ? g_strdup(text) : NULL;
    if (!(is_number_list(text) && !featured ? read_number_list : scan_text)(&draft, text))
        return false;
    bool succeeded = false;
    if (draft.rows->len == 0 && marked && read_sheet(reader, marked, &succeeded))
        return succeeded;
    draft_finish(&draft);
    return has_results(reader->record) || (featured && !reader->record->rows_unread) ||
           explain_nothing(&draft);
}
