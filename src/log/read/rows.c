/* Offers a line to each reader of rows, and mends rows that were wrapped. */
#include "log/read/read.h"

enum { MAX_WRAPS = 3, MAX_WRAP_BYTES = 400 };

static bool has_digit(const char *text) {
    return strpbrk(text, "0123456789") != NULL;
}

/* For a line that no reader could take. */
static bool looks_like_row(const Table *table, const Words *words) {
    int symbol = words_symbol(words);
    const char *rest = words->line + words_length(words, symbol);
    if (has_benchmark_name(words) && !*rest)
        return table->in_table && table->layout.seen;
    if (has_benchmark_name(words))
        return strstr(rest, "ns/op") || has_digit(words->at[symbol]) ||
               (table->in_table && has_digit(rest)) ||
               (words_spaced(words, symbol) && table->layout.seen);
    Number number;
    int figures = 0;
    for (int i = 1; i < words->count; i++)
        figures += words_spaced(words, i) && words_number(words, i, &number);
    return table->in_table && table->layout.count && figures > 0 && words_spaced(words, symbol) &&
           !words_number(words, 0, &number) && !g_str_has_suffix(words->at[0], ":");
}

static Shape parse(const Table *table, Words *words, const char *line, Candidate *candidate) {
    static RowReader *const readers[] = {read_go_row, read_gbench_row, read_unitless_row};
    words_clear(words);
    words_split(words, line);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        *candidate =
            (Candidate){.words = words, .layout = &table->layout, .in_table = table->in_table};
        Shape shape = readers[i](candidate);
        if (shape != SHAPE_OTHER)
            return shape;
    }
    candidate->remark = "its columns cannot be read";
    return looks_like_row(table, words) ? SHAPE_BAD : SHAPE_OTHER;
}

/* The next line, if it could be the rest of this one: a unit, a rate, or figures that it lacks. */
static char *continuation(const Table *table, bool whole) {
    size_t length = strcspn(table->lines.rest, "\n");
    if (length > MAX_WRAP_BYTES)
        return NULL;
    g_autofree char *next = g_strndup(table->lines.rest, length);
    const char *body = undo_paste(next).body;
    g_auto(Words) words = {0};
    words_split(&words, body);
    Rates rates;
    Number number;
    gint64 calls = 0;
    const char *first = words.at[0];
    bool rate =
        words_rate(&words, 0, false, &rates) || (g_str_has_suffix(first, "/s") && words.count == 1);
    bool figures = words_number(&words, 0, &number) || parse_calls(first, &calls);
    return rate || time_unit_ns(first) > 0 || (figures && !whole) ? g_strdup(body) : NULL;
}

/* A template's arguments may be wrapped after any of their commas. */
static void mend_name(Table *table, GString *text) {
    for (int wraps = 0; wraps < MAX_WRAPS && g_str_has_suffix(text->str, ","); wraps++) {
        const char *open = strchr(text->str, '<'), *rest = table->lines.rest;
        size_t length = strcspn(rest, "\n");
        if (!open || memchr(text->str, ' ', (size_t)(open - text->str)) || length == 0 ||
            length > MAX_WRAP_BYTES || !table->layout.seen || strstr(text->str, "  "))
            return;
        g_string_append_printf(text, " %s", undo_paste(lines_next(&table->lines)).body);
    }
}

static Shape parse_wrapped(Table *table, GString *text, Words *words, Candidate *candidate) {
    mend_name(table, text);
    Shape shape = parse(table, words, text->str, candidate);
    bool named = has_benchmark_name(words) ||
                 (table->in_table && words->count == words_symbol(words) && table->layout.count &&
                  !table->layout.delimiter && !g_ascii_isdigit(*text->str) &&
                  heading_of(text->str).kind == HEADING_PROSE);
    for (int wraps = 0; wraps < MAX_WRAPS && (shape != SHAPE_OTHER || named); wraps++) {
        bool whole = shape != SHAPE_OTHER && shape != SHAPE_BAD && !candidate->row.partial;
        g_autofree char *rest = continuation(table, whole);
        if (!rest)
            break;
        lines_next(&table->lines);
        g_string_append_printf(text, "\t%s", rest);
        shape = parse(table, words, text->str, candidate);
    }
    return shape;
}

static void add_rows(Table *table, Candidate *candidate, const Pasted *line) {
    const Words *words = candidate->words;
    g_autofree char *name = g_strndup(words->line, words_length(words, candidate->name_words));
    Row *row = &candidate->row;
    row->name = name;
    row->tier = line->commented ? TIER_COMMENTED : TIER_PLAIN;
    row->role = line->sign;
    Draft *draft = table->draft;
    const Row *previous = draft->rows->len ? draft_row(draft, draft->rows->len - 1) : NULL;
    if (previous && (row->partial > previous->partial || candidate->open_ended > table->open_ended))
        table->doubtful_line = table->lines.number;
    table->open_ended = candidate->open_ended;
    if (candidate->remark && candidate->remark != table->guess)
        reader_warn(draft->reader, "columns", "%s", table->guess = candidate->remark);
    draft_add(draft, *row);
}

/* Restores the name of figures that stand alone, and opens up a Markdown row. */
static GString *row_text(const Table *table, const char *body) {
    GString *text = g_string_new(NULL);
    if (table->running && g_ascii_isdigit(*body) && strstr(body, "/op"))
        g_string_append_printf(text, "%s\t", table->running);
    if (*body != '|')
        return g_string_append(text, body);
    g_auto(GStrv) cells = split_cells(body, '|');
    for (char **cell = cells; *cell; cell++)
        g_string_append_printf(text, "%s%s", text->len ? "\t" : "", *cell);
    return text;
}

bool table_read_row(Table *table, const Pasted *line) {
    Reader *reader = table->draft->reader;
    guint unread = reader->record->rows_unread;
    Shape shape = SHAPE_ASIDE;
    if (!read_cells(table->draft, &table->layout, line->body,
                    line->commented ? TIER_COMMENTED : TIER_PLAIN, table->in_table)) {
        g_autoptr(GString) text = row_text(table, line->body);
        g_auto(Words) words = {0};
        Candidate candidate;
        if (text->len == 0)
            return false;
        shape = parse_wrapped(table, text, &words, &candidate);
        if (shape == SHAPE_ROW && *line->body == '|' && !table->layout.times &&
            !has_benchmark_name(&words))
            shape = bad_row(&candidate, "no header says what its columns are");
        if (shape == SHAPE_ROW)
            add_rows(table, &candidate, line);
        else if (shape == SHAPE_BAD)
            reader_reject(reader, text->str, candidate.remark);
    }
    if (reader->record->rows_unread > unread)
        table->doubtful_line = table->lines.number;
    return shape != SHAPE_OTHER;
}
