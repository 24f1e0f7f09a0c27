/* Reads everything but the native format: tables and JSON, among whatever prose surrounds them. */
#include "log/read/read.h"

#include "log/formats/json.h"

typedef struct {
    Table table;
    GString *caches;
    Benchstat benchstat;
    guint64 patterns; /* see patterns_wanted */
    bool in_grid;     /* the last line had cells, or was a rule */
    bool in_comment;  /* an HTML one, where a pull request's template speaks */
} Scan;

static bool is_fence(const char *raw) {
    raw += strspn(raw, " \t>");
    return (g_str_has_prefix(raw, "```") || g_str_has_prefix(raw, "~~~")) &&
           !strpbrk(g_strchomp((char *)raw), " \t");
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

/* Or it may end in one, as in "12 ms per loop  # <- main". */
static void take_closing_marker(Draft *draft, const Pasted *line) {
    char *mark = strstr(line->body, " #");
    if (!mark || !g_ascii_isdigit(*line->body) || heading_of(mark + 2).kind != HEADING_MARKER)
        return;
    draft_prose(draft, heading_of(mark + 2), mark + 2);
    *mark = '\0';
}

/* Go prints a name and a tab, then whatever the benchmark prints, and then the figures. */
static bool is_printing(const Words *words) {
    const char *gap = words->line + strlen(words->at[0]);
    Number number;
    return g_str_has_prefix(words->line, "Benchmark") && has_benchmark_name(words) &&
           gap[strspn(gap, " ")] == '\t' && !strstr(gap, "/op") && !words_number(words, 1, &number);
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
    static GRegex *figures, *time;
    Draft *draft = table->draft;
    if (!draft->cause && pattern_matches(&figures, "\\d\\S*(?: \\S+)?(?:\\s{2,}|\\t| *\\| *)\\d",
                                         line->body, NULL)) {
        g_autofree char *text = excerpt(line->body);
        draft->cause = g_strdup_printf("%s:%u: no header says which figure is a time, or whose: %s",
                                       draft->reader->source, draft->reader->line, text);
    }
    bool timed = pattern_matches(&time, "\\d ?([nµμum]?s|\\w+/s)(ec\\w*)?\\b", line->body, NULL);
    /* It may be one more of the stray times just above. */
    draft->ambiguous |= timed && draft->strays && draft->rows->len && !heading.role &&
                        draft_row(draft, draft->rows->len - 1)->line + 1 == draft->reader->line;
    if (timed && !draft->timed_line)
        draft->timed_line = draft->reader->line, draft->timed = draft_intern(draft, line->body);
    if (heading.role && table->layout.paired)
        table->layout = (Layout){0};
    draft_prose(draft, heading, line->whole);
    table->in_table = heading.role != ROLE_NONE || heading.kind == HEADING_REPEAT;
}

static void scan_line(Scan *scan, char *raw) {
    Table *table = &scan->table;
    Draft *draft = table->draft;
    bool fence = is_fence(raw);
    draft->fenced ^= fence;
    Pasted line = undo_paste(raw);
    bool rule = !line.body[strspn(line.body, "-=_+|:*~. \t─━│┌┬┐├┼┤└┴┘═╞╪╡")];
    /* A Markdown table starts, whether or not its header is one of ours. */
    if (!rule && opens_rule(table->lines.rest) &&
        (!scan->in_grid || !strpbrk(line.body, "0123456789")))
        table->layout = (Layout){0};
    scan->in_grid = strchr(line.body, '|') || (rule && *line.body);
    if (fence || rule)
        return;
    take_inline_marker(draft, &line);
    take_closing_marker(draft, &line);
    /* critcmp puts a ratio before each time and a rate after it. */
    static GRegex *critcmp;
    if (g_str_has_suffix(line.body, "/sec") && strstr(line.body, "±")) {
        g_autofree char *times = pattern_replace(
            &critcmp, "\\d+\\.\\d\\d(?= +[\\d.]+±)|(?<=s) +[\\d.?]+ \\S+/sec", line.body, "");
        line.body = draft_intern(draft, times);
    }
    g_autofree char *header = benchstat_header(draft, &scan->benchstat, raw, line.body);
    if (!header && table->layout.confidence > 0 && table->layout.times &&
        !(line.body = benchstat_row(draft, &scan->benchstat, raw, line.body)))
        return;
    g_auto(Words) words = {0};
    words_split(&words, header ?: line.body);
    if (read_gbench_context(draft, line.body, scan->caches) ||
        read_pattern(draft, scan->patterns, line.body, line.sign, &table->lines))
        return;
    if (read_go_status(draft, &words, table->running, table->lines.rest)) {
        table->running = strstr(words.at[0], ".go:") ? table->running : NULL;
    } else if (is_printing(&words)) {
        table->running = draft_intern(draft, words.at[0]);
    } else if (!has_benchmark_name(&words) &&
               read_header(draft, &words, table->lines.rest, &table->layout)) {
        table->in_table = true;
        table->layout.confidence = header ? 0.95 : 0;
    } else if (table_read_row(table, &line)) {
        table->in_table = true;
        table->running = NULL;
    } else if (!read_features(draft, line.body) &&
               (table->running || scan->in_comment || !read_setting_line(draft, line.body))) {
        scan->in_comment |= g_str_has_prefix(line.whole, "<!--");
        take_prose(scan, &line, &words);
    }
    scan->in_comment &= !strstr(line.whole, "-->");
    draft->above_line = line.body;
}

static bool scan_text(Draft *draft, char *text) {
    Reader *reader = draft->reader;
    g_autoptr(GString) caches = g_string_new(NULL);
    Scan scan = {.table = {.draft = draft, .lines = {.rest = text}},
                 .caches = caches,
                 .patterns = patterns_wanted(draft, text)};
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
    g_autofree char *text = excerpt(draft->timed ?: "");
    if (*text)
        return fail(reader->error,
                    "%s:%u: nothing says whose time this is; docs/logs.md lists the formats: %s",
                    reader->source, draft->timed_line, text);
    return fail(reader->error,
                "%s:%u: the file ends with no benchmark results in a known format; docs/logs.md "
                "lists the formats",
                reader->source, reader->line);
}

static bool explain_one_side(const Draft *draft) {
    const Block *last = draft_block(draft, draft->blocks->len - 1);
    const Row *row = draft_row(draft, last->first_row);
    bool headed = last->heading.kind >= HEADING_TITLE;
    g_autofree char *text = excerpt(headed ? last->text : row->name);
    draft->reader->line = headed ? last->line : row->line;
    return reader_fail(
        draft->reader,
        "the log holds one side only: give two logs, or one with a `Before` and an `After` "
        "heading: %s",
        text);
}

static bool has_time(const char *text, const char *digits) {
    g_autofree char *pattern = g_strdup_printf("[ \\t|m](?:%s) ?(?:[num]|µ|μ)?s\\b", digits);
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0);
}

bool read_text(Reader *reader, char *text) {
    g_auto(Draft) draft = {0};
    draft_init(&draft, reader);
    if (strstr(text, "\"Action\""))
        unwrap_go_json(text);
    draft.comma = has_time(text, "0,\\d+|\\d+,(?:\\d\\d?|\\d{4,})") &&
                  !has_time(text, "0\\.\\d+|[\\d,]+\\.(?:\\d\\d?|\\d{4,})");
    bool featured = has_features(text);
    g_autofree char *marked = strchr(text, '\xe2') ? g_strdup(text) : NULL;
    if (!(is_number_list(text) && !featured ? read_number_list : scan_text)(&draft, text))
        return false;
    bool succeeded = false;
    if (draft.rows->len == 0 && marked && read_sheet(reader, marked, &succeeded))
        return succeeded;
    offer_titles(&draft);
    /* Beside figures that were not understood, a stray time is likelier the harness's own. */
    if (reader->loose &&
        (draft.ambiguous || (draft.strays && (draft.cause || reader->record->rows_unread))))
        return explain_nothing(&draft);
    draft_finish(&draft);
    if (reader->hints->both && !reader->hints->sides && reader->record->sides->len == 1 &&
        has_results(reader->record))
        return explain_one_side(&draft);
    return has_results(reader->record) || (featured && !reader->record->rows_unread) ||
           explain_nothing(&draft);
}
