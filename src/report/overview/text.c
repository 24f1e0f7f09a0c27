/* The summary of one log, for a terminal or as Markdown. */
#include "report/overview/overview.h"
#include "report/write/phrases.h"

enum { NAME_COLUMNS = 60 };

static void add_config(Document *document, const Side *side) {
    static const Column columns[] = {{"setting", COLUMN_NAME}, {"value", COLUMN_NAME}};
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < side->config->len; i++) {
        const Setting *setting = side->config->pdata[i];
        TABLE_ADD(table, setting->key, setting->value);
    }
    document_table(document, table);
}

Text phrase_sample_count(const Summary *summary) {
    gint64 count = summary->benchmark->aggregate.count;
    if (summary->samples || !count)
        return format_text("%u", summary->samples);
    return format_text("(%" G_GINT64_FORMAT ")", count);
}

static const char *phrase_note(const Summary *summary, GHashTable *implausible) {
    if (summary->benchmark->outcome != OUTCOME_TIMED)
        return phrase_outcome(summary->benchmark->outcome);
    if (g_hash_table_contains(implausible, summary->benchmark->name))
        return "implausible";
    return !summary->samples && summary->median_ns > 0 ? "aggregates only" : NULL;
}

static void add_benchmarks(Document *document, const GArray *summaries, GHashTable *implausible) {
    static const Column columns[] = {
        {"benchmark", COLUMN_NAME},    {"samples", COLUMN_NUMBER},       {"median", COLUMN_NUMBER},
        {"CV", COLUMN_NUMBER},         {"p90", COLUMN_NUMBER},           {"p99", COLUMN_NUMBER},
        {"throughput", COLUMN_NUMBER}, {"largest error", COLUMN_NUMBER}, {"note", COLUMN_WORDS},
    };
    g_autofree const char **full = g_new(const char *, summaries->len + 1);
    for (guint i = 0; i < summaries->len; i++)
        full[i] = g_array_index(summaries, Summary, i).benchmark->name;
    glong most = document->markdown ? 4 * NAME_COLUMNS : NAME_COLUMNS;
    g_auto(ShortNames) names = shorten_names(full, summaries->len, most, most);

    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < summaries->len; i++) {
        const Summary *summary = &g_array_index(summaries, Summary, i);
        TABLE_ADD(table, names.names->pdata[i], phrase_sample_count(summary).text,
                  format_time(summary->median_ns).text, format_percent(summary->cv).text,
                  format_time(summary->p90_ns).text, format_time(summary->p99_ns).text,
                  phrase_throughput(summary).text, format_error(summary->error).text,
                  phrase_note(summary, implausible));
    }
    document_table(document, table);
    if (names.legend)
        document_item(document, "names", names.legend, NULL);
    for (guint i = 0; i < summaries->len; i++) {
        const Benchmark *benchmark = g_array_index(summaries, Summary, i).benchmark;
        if (benchmark->outcome != OUTCOME_TIMED)
            document_item(document, phrase_outcome(benchmark->outcome), benchmark->name,
                          benchmark->reason);
    }
}

void overview_document(Document *document, const void *subject) {
    const Overview *overview = subject;
    const Record *record = overview->record;
    g_autoptr(GHashTable) implausible = implausible_names(overview->warnings);
    for (guint i = 0; i < overview->sides->len; i++) {
        const Side *side = record_side(record, i);
        if (overview->sides->len > 1)
            document_heading(document, side->label);
        add_config(document, side);
        add_benchmarks(document, overview->sides->pdata[i], implausible);
    }
    document_break(document);
    list_warnings(document, overview->warnings);
    if (record->rows_used || record->rows_unread)
        document_paragraph(document, "%s",
                           phrase_rows(record->rows_used, record->rows_unread).text);
    if (record->reading)
        document_paragraph(document, "Read as %s.", record->reading);
}
