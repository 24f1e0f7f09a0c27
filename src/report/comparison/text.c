/* The report of a comparison, for a terminal or as Markdown. */
#include "report/comparison/comparison.h"
#include "report/comparison/facts.h"
#include "report/comparison/patterns.h"
#include "report/comparison/usage.h"
#include "report/write/notes.h"
#include "report/write/phrases.h"

enum { NAME_COLUMNS = 52, REASONS_OF_A_VERDICT = 8 };

static void add_sides(Document *document, const Comparison *comparison) {
    g_autoptr(GPtrArray) facts = comparison_facts(comparison);
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = facts->pdata[i];
        document_item(document, fact->label, fact->name, fact->text);
    }
}

/* Those from `first` on. */
static void count_left_out(Document *document, const GPtrArray *results, guint first) {
    guint counts[VERDICT_COUNT] = {0};
    for (guint i = first; i < results->len; i++)
        counts[((const Result *)results->pdata[i])->verdict]++;
    g_autofree char *verdicts = phrase_counts(counts);
    document_paragraph(document, "… and %s, which the JSON and HTML reports have: %s.",
                       format_count(results->len - first, "more case").text, verdicts);
}

static void add_table(Document *document, const Comparison *comparison, const GPtrArray *results,
                      const ShortNames *names) {
    static const Column columns[] = {
        {"case", COLUMN_NAME},         {"stored", COLUMN_NUMBER},
        {"before", COLUMN_NUMBER},     {"after", COLUMN_NUMBER},
        {"change", COLUMN_NUMBER},     {"95% interval", COLUMN_NUMBER},
        {"p", COLUMN_NUMBER},          {"verdict", COLUMN_WORDS},
        {"throughput", COLUMN_NUMBER}, {"largest error", COLUMN_NUMBER},
        {"note", COLUMN_WORDS},
    };
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(GHashTable) implausible = implausible_names(comparison->warnings);
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        TABLE_ADD(table, names->names->pdata[i], format_time(stored_ns(result)).text,
                  format_time(result->before.median_ns).text,
                  format_time(result->after.median_ns).text, format_change(result->ratio).text,
                  format_interval(result->low, result->high).text,
                  phrase_p(comparison, result).text, phrase_verdict(result, implausible).text,
                  result->verdict == VERDICT_FAILED ? "" : phrase_throughput(&result->after).text,
                  phrase_errors(result).text, note_result(comparison, result).text);
    }
    guint left_out = document_table_within(document, table, G_MAXSIZE);
    if (left_out)
        count_left_out(document, results, results->len - left_out);
}

/* Failed cases and accepted slowdowns with their causes, and the flagged ones whose names the table
 * shortened. */
static void list_findings(Document *document, const GPtrArray *results, const ShortNames *names) {
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        if (result->verdict == VERDICT_FAILED || (is_flag(result->verdict) && result->reason))
            document_item(document, verdict_name(result->verdict), result->name, result->reason);
        else if (is_flag(result->verdict) && !g_str_equal(result->name, names->names->pdata[i]))
            document_item(document, verdict_name(result->verdict), result->name,
                          format_change(result->ratio).text);
    }
}

/* Cases that share a reason share a line. */
static void list_reasons(Document *document, const GPtrArray *results, Verdict verdict) {
    g_autoptr(GHashTable) sharers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (guint i = 0; i < results->len; i++) {
        Result *result = results->pdata[i];
        if (result->verdict != verdict || !result->reason)
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(sharers, result->reason)) + 1;
        if (g_hash_table_insert(sharers, result->reason, GUINT_TO_POINTER(count)))
            g_ptr_array_add(firsts, result);
    }
    guint left_out = 0;
    for (guint i = 0; i < firsts->len; i++) {
        const Result *result = firsts->pdata[i];
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(sharers, result->reason));
        g_autofree char *shared = g_strdup_printf("(and %u more) %s", count - 1, result->reason);
        if (i < REASONS_OF_A_VERDICT)
            document_item(document, verdict_name(verdict), result->name,
                          count > 1 ? shared : result->reason);
        else
            left_out += count;
    }
    if (left_out)
        document_item(document, verdict_name(verdict), NULL,
                      format_text("%u more; the JSON report has their reasons", left_out).text);
}

static void add_results(Document *document, const Comparison *comparison) {
    g_autoptr(GPtrArray) results = ranked_results(comparison);
    glong columns = document->markdown ? 4 * NAME_COLUMNS : NAME_COLUMNS;
    g_auto(ShortNames) names = shorten_items(results, offsetof(Result, name), columns, columns);
    const Result *first = results->pdata[0];
    g_autofree char *headline = phrase_headline(comparison, first, first->name);
    if (document->markdown || !comparison->comparable)
        document_heading(document, headline);
    /* A comment is read from its top, and a terminal from its bottom. */
    if (document->markdown)
        list_patterns(document, comparison);
    add_sides(document, comparison);
    add_configurations(document, comparison);
    add_table(document, comparison, results, &names);
    add_usage_table(document, comparison, results, names.names);

    list_findings(document, results, &names);
    list_reasons(document, results, VERDICT_INCONCLUSIVE);
    list_reasons(document, results, VERDICT_REMOVED);
    list_reasons(document, results, VERDICT_SKIPPED);
    list_warnings(document, comparison->warnings);

    g_autofree char *method = phrase_method(comparison), *tally = phrase_tally(comparison);
    document_paragraph(document, "%s", method);
    if (names.legend)
        document_item(document, "names", names.legend, NULL);
    if (!document->markdown)
        list_patterns(document, comparison);
    document_paragraph(document, "%s", tally);
}

void comparison_document(Document *document, const void *subject) {
    const Comparison *comparison = subject;
    if (comparison->results->len) {
        add_results(document, comparison);
        return;
    }
    document_heading(document, phrase_agreement(comparison));
    add_configurations(document, comparison);
    list_warnings(document, comparison->warnings);
}
