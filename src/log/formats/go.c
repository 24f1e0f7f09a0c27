/* Go's benchmark format: a name, a count, and pairs of a value and its unit. */
#include "log/formats/formats.h"

enum { MAX_STACK_BYTES = 1 << 12 };

static bool is_unit(const char *word) {
    return *word && !g_ascii_isdigit(*word);
}

static int find_time(const Words *words, Number *time, int *end) {
    for (int i = 0; i < words->count; i++) {
        *end = words_number(words, i, time);
        if (*end && time->unit_ns > 0 && g_str_has_suffix(words->at[*end - 1], "/op"))
            return i;
    }
    return -1;
}

/* The count comes before the first pair, which need not be the time. */
static int find_count(const Words *words, int time, gint64 *calls) {
    Number number;
    int index = time - 1;
    while (index > 2 && is_unit(words->at[index]) && words_number(words, index - 1, &number))
        index -= 2;
    return index >= 0 && parse_calls(words->at[index], calls) ? index : -1;
}

static Shape read_untimed_row(Candidate *candidate) {
    const Words *words = candidate->words;
    Number number;
    if (!g_str_has_prefix(words->line, "Benchmark") || words->count < 4 ||
        !parse_calls(words->at[1], &candidate->row.calls) || words_number(words, 2, &number) != 3 ||
        !is_unit(words->at[3]) || candidate->layout->seen)
        return SHAPE_OTHER;
    return bad_row(candidate, "none of its units is a time");
}

Shape read_go_row(Candidate *candidate) {
    const Words *words = candidate->words;
    Row *row = &candidate->row;
    Number time;
    int end = 0, index = find_time(words, &time, &end);
    if (index < 0)
        return read_untimed_row(candidate);
    int count = find_count(words, index, &row->calls), symbol = words_symbol(words);
    row->partial = count < 0;
    row->statistic = STATISTIC_NONE;
    candidate->name_words = row->partial ? index : count;
    bool named = has_benchmark_name(words), tabular = words_spaced(words, candidate->name_words);
    if (candidate->name_words > 0 && !named && !tabular &&
        (row->partial || candidate->name_words != symbol))
        return SHAPE_OTHER;
    /* Output with no newline comes between the tab after the name and the count. */
    if (named && !row->partial &&
        strchr(words->line, '\t') < words->line + words_length(words, count) &&
        strchr(words->line, '\t') && words->line[words_length(words, count + 1)] == '\t' &&
        words_spaced(words, 1))
        candidate->name_words = symbol;
    /* Go's names have no blanks, so further words are the benchmark's own output. */
    if (candidate->name_words == 0 || (candidate->name_words != symbol && (named || row->partial)))
        return bad_row(candidate, "expected a name, a count and a time");
    row_set_time(row, &time, 0);
    row->format = "Go's benchmarks, by ns/op and no other unit";
    words_rates(words, candidate->name_words, false, &row->rates);
    return SHAPE_ROW;
}

static void close_package(Draft *draft, const char *package) {
    for (guint i = draft->unpackaged; i < draft->rows->len; i++)
        if (!draft_row(draft, i)->package)
            draft_row(draft, i)->package = draft_intern(draft, package);
    draft->unpackaged = draft->rows->len;
    draft->package = NULL;
}

bool read_go_status(Draft *draft, const Words *words, const char *running, const char *rest) {
    for (int i = 0; i + 1 < words->count; i++) {
        bool failed = g_str_equal(words->at[i], "FAIL:");
        if ((!failed && !g_str_equal(words->at[i], "SKIP:")) ||
            !g_str_has_prefix(words->at[i + 1], "Benchmark"))
            continue;
        draft_add(draft, (Row){.name = words->at[i + 1],
                               .statistic = STATISTIC_NONE,
                               .outcome = failed ? OUTCOME_FAILED : OUTCOME_SKIPPED,
                               .message = failed ? "go test reports FAIL" : "go test skipped it"});
        return true;
    }
    const char *first = words->at[0];
    bool panicked =
        g_str_equal(first, "panic:") || g_str_equal(words->at[1], "panic:") ||
        (strstr(words->line, "fatal error: ") &&
         (running || has_benchmark_name(words) || g_str_has_prefix(rest, "\ngoroutine ")));
    if (panicked) {
        /* A benchmark's first call comes before its name is printed, so only the stack has it. */
        static GRegex *frame;
        g_autofree char *stack = g_strndup(rest, strnlen(rest, MAX_STACK_BYTES));
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *name =
            pattern_matches(&frame, "\\.(Benchmark[A-Za-z0-9_]+)[.(]", stack, &match)
                ? g_match_info_fetch(match, 1)
                : NULL;
        draft_add(draft, (Row){.name = has_benchmark_name(words) ? first : running ?: name ?: "panic",
                               .outcome = OUTCOME_FAILED,
                               .message = "it panicked"});
    }
    bool closing = g_str_equal(first, "ok") || g_str_equal(first, "FAIL");
    if (closing && words->count > 2)
        close_package(draft, words->at[1]);
    return panicked || closing || g_str_equal(first, "PASS") || g_str_equal(first, "?") ||
           g_str_has_prefix(words->line, "--- BENCH:") || strstr(first, "_test.go:");
}

static const char *processor_suffix(const char *name) {
    const char *dash = strrchr(name, '-');
    return dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")] ? dash : NULL;
}

void complete_go_names(Draft *draft) {
    const char *suffix = NULL;
    for (guint i = 0; i < draft->rows->len; i++) {
        const Row *row = draft_row(draft, i);
        if (row->outcome != OUTCOME_TIMED)
            continue;
        const char *own = processor_suffix(row->name);
        if (!own || (suffix && !g_str_equal(own, suffix)))
            return;
        suffix = own;
    }
    for (guint i = 0; suffix && i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        if (g_str_has_prefix(row->name, "Benchmark") && !g_str_has_suffix(row->name, suffix)) {
            g_autofree char *name = g_strconcat(row->name, suffix, NULL);
            row->name = draft_intern(draft, name);
        }
    }
}
