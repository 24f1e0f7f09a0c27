/* The web page of one log, headed by what its audit found. */
#include "report/comparison/html.h"
#include "report/overview/overview.h"
#include "report/write/escape.h"
#include "report/write/page.h"
#include "report/write/phrases.h"

/* In the order of the table. */
typedef enum { STATE_IMPLAUSIBLE, STATE_FAILED, STATE_TIMED, STATE_SKIPPED, STATE_COUNT } State;
static const char *const state_names[STATE_COUNT] = {"implausible", "failed", "timed", "skipped"};

typedef struct {
    const Summary *summary;
    const char *side; /* NULL if the log has only one */
    State state;
} Row;

typedef struct {
    GArray *rows;
    guint counts[STATE_COUNT];
    bool rated; /* some row has a throughput */
} Audit;

static int by_state(const void *first, const void *second) {
    return (int)((const Row *)first)->state - (int)((const Row *)second)->state;
}

static Audit audit_of(const Overview *overview) {
    Audit audit = {.rows = g_array_new(FALSE, FALSE, sizeof(Row))};
    for (guint side = 0; side < overview->sides->len; side++) {
        const GArray *summaries = overview->sides->pdata[side];
        g_autoptr(GHashTable) implausible = implausible_names(overview->audits->pdata[side]);
        const char *label =
            overview->sides->len > 1 ? record_side(overview->record, side)->label : NULL;
        for (guint i = 0; i < summaries->len; i++) {
            const Summary *summary = &g_array_index(summaries, Summary, i);
            Outcome outcome = summary->benchmark->outcome;
            Row row = {summary, label, outcome == OUTCOME_FAILED ? STATE_FAILED : STATE_SKIPPED};
            if (outcome == OUTCOME_TIMED)
                row.state = g_hash_table_contains(implausible, summary->benchmark->name)
                                ? STATE_IMPLAUSIBLE
                                : STATE_TIMED;
            audit.counts[row.state]++;
            audit.rated |= *phrase_throughput(summary).text != 0;
            g_array_append_val(audit.rows, row);
        }
    }
    g_array_sort(audit.rows, by_state);
    return audit;
}

static char *headline_of(const Overview *overview, const Audit *audit) {
    guint doubted = audit->counts[STATE_IMPLAUSIBLE], failed = audit->counts[STATE_FAILED];
    Text all = format_count(audit->rows->len, overview->sides->len > 1 ? "result" : "benchmark");
    if (doubted)
        return g_strdup_printf("%u of %s %s an implausible time%s", doubted, all.text,
                               doubted > 1 ? "have" : "has",
                               failed ? format_text(", and %u failed", failed).text : "");
    if (failed)
        return g_strdup_printf("%u of %s failed", failed, all.text);
    if (!audit->counts[STATE_TIMED])
        return g_strdup("The log holds no timings");
    guint warnings = overview->warnings->len;
    return g_strdup_printf("No implausible time in %s%s%s", all.text, warnings ? ", but " : "",
                           warnings ? format_count(warnings, "warning").text : "");
}

static void add_header(GString *out, const Review *review, const Audit *audit,
                       const char *headline) {
    const Overview *overview = review->subject;
    const Record *record = overview->record;
    bool bad = audit->counts[STATE_IMPLAUSIBLE] || audit->counts[STATE_FAILED];
    markup(out, "<header class=\"%s\">\n<h1>%s</h1>\n<p>",
           bad                       ? "fails"
           : overview->warnings->len ? "inconclusive"
                                     : "passes",
           headline);
    markup(out, "The audit looks for times under a clock cycle, and for families whose work grows "
                "while their time does not.");
    if (record->rows_used || record->rows_unread)
        markup(out, " %s", phrase_rows(record->rows_used, record->rows_unread).text);
    if (record->reading)
        markup(out, " Read as %s.", record->reading);
    markup(out,
           "</p>\n<dl><dt>to reproduce</dt><dd><code id=\"command\">%s</code></dd></dl>\n"
           "</header>\n<main>\n",
           review->command);
}

static void add_row(GString *out, const Row *row, bool rated) {
    const Summary *summary = row->summary;
    const Text none = {""};
    markup(out, "<tr class=\"%s\"><th scope=\"row\"><code>", state_names[row->state]);
    page_add_parts(out, summary->benchmark->name);
    markup(out, "</code>");
    page_add_note(out, "", row->side);
    page_add_note(out, "", summary->benchmark->reason);
    markup(out, "</th><td data-key=\"%s\"><b>%s</b></td>", format_text("%d", row->state).text,
           state_names[row->state]);
    page_add_number(out, summary->samples, phrase_sample_count(summary), none);
    page_add_number(out, summary->median_ns, format_time(summary->median_ns), none);
    page_add_number(out, summary->cv, format_percent(summary->cv), none);
    page_add_number(out, summary->p90_ns, format_time(summary->p90_ns), none);
    page_add_number(out, summary->p99_ns, format_time(summary->p99_ns), none);
    markup(out, "<td>");
    if (summary->samples > 1)
        sketch_samples(out, summary);
    markup(out, "</td>");
    if (rated)
        page_add_number(out, throughput_of(summary).per_second, phrase_throughput(summary), none);
    markup(out, "</tr>\n");
}

static void add_benchmarks(GString *out, const Audit *audit) {
    static const char *const numbers[][2] = {{"number", "samples"},
                                             {"number time", "median"},
                                             {"number", "CV"},
                                             {"number time", "p90"},
                                             {"number time", "p99"}};
    page_begin_cases(out, "Benchmarks");
    for (State state = 0; state < STATE_COUNT; state++)
        page_add_chip(out, state_names[state], audit->counts[state]);
    page_begin_table(out);
    markup(out, "<thead><tr>");
    page_add_heading(out, "name", "benchmark");
    page_add_heading(out, "verdict", "audit");
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        page_add_heading(out, numbers[i][0], numbers[i][1]);
    markup(out, "<th scope=\"col\" class=\"sketch\">times</th>");
    if (audit->rated)
        page_add_heading(out, "number rate", "throughput");
    markup(out, "</tr></thead>\n<tbody>\n");
    for (guint i = 0; i < audit->rows->len; i++)
        add_row(out, &g_array_index(audit->rows, Row, i), audit->rated);
    page_end_table(out);
    markup(out, "</section>\n");
}

static void add_configuration(GString *out, const Side *side, bool labelled) {
    if (!side->config->len)
        return;
    markup(out, "<section>\n<h2>Configuration%s%s</h2>\n<dl>\n", labelled ? ": " : "",
           labelled ? side->label : "");
    for (guint i = 0; i < side->config->len; i++) {
        const Setting *setting = side->config->pdata[i];
        markup(out, "<dt>%s</dt><dd><code>%s</code></dd>\n", setting->key, setting->value);
    }
    markup(out, "</dl>\n</section>\n");
}

char *overview_page(const Review *review, GError **error) {
    const Overview *overview = review->subject;
    Audit audit = audit_of(overview);
    g_autoptr(GArray) rows = audit.rows;
    g_autofree char *headline = headline_of(overview, &audit);
    GString *out = page_begin(review->templates, headline, error);
    if (!out)
        return NULL;
    add_header(out, review, &audit, headline);
    page_add_warnings(out, overview->warnings);
    page_add_figure(out, scaling_figure(overview), review->templates, "Families against size");
    if (rows->len)
        add_benchmarks(out, &audit);
    for (guint i = 0; i < overview->sides->len; i++)
        add_configuration(out, record_side(overview->record, i), overview->sides->len > 1);
    return page_end(out);
}
