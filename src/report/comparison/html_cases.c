/* The page's table of cases. plots/report.js sorts and filters it. */
#include "report/comparison/html.h"

#include "report/write/escape.h"
#include "report/write/notes.h"
#include "report/write/page.h"
#include "report/write/phrases.h"

#include <math.h>

typedef struct {
    GString *out;
    const Comparison *comparison;
    ChangeAxis axis;
    GHashTable *implausible;
    bool stored, ranked, rated; /* whether any case has a stored time, a p, a throughput */
} Cases;

static void find_columns(Cases *cases, const GPtrArray *results) {
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        cases->stored |= isfinite(stored_ns(result));
        cases->ranked |= *phrase_p(cases->comparison, result).text != 0;
        cases->rated |= *phrase_throughput(&result->after).text != 0;
    }
}

static void add_controls(GString *out, const Comparison *comparison) {
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        page_add_chip(out, verdict_name(verdict), comparison->counts[verdict]);
}

static void add_headings(const Cases *cases) {
    GString *out = cases->out;
    markup(out, "<thead><tr>");
    page_add_heading(out, "name", "case");
    page_add_heading(out, "verdict", "verdict");
    page_add_heading(out, "number change", "change");
    markup(out, "<th scope=\"col\" class=\"sketch\">");
    sketch_axis(out, cases->axis);
    markup(out, "</th>");
    if (cases->stored)
        page_add_heading(out, "number", "stored");
    page_add_heading(out, "number", "before");
    page_add_heading(out, "number", "after");
    markup(out, "<th scope=\"col\" class=\"sketch\"><span class=\"before\">● before</span> "
                "<span class=\"after\">● after</span></th>");
    page_add_heading(out, "number count", cases->comparison->paired ? "rounds" : "runs");
    if (cases->ranked)
        page_add_heading(out, "number count", "p");
    if (cases->rated)
        page_add_heading(out, "number rate", "throughput");
    markup(out, "</tr></thead>\n");
}

static void add_time(GString *out, const Summary *summary) {
    Text cv = format_percent(summary->cv), error = format_error(summary->error);
    page_add_number(out, summary->median_ns, format_time(summary->median_ns),
                    format_text("%s%s%s%s", *cv.text ? "CV " : "", cv.text,
                                !*error.text ? ""
                                : *cv.text   ? ", error "
                                             : "error ",
                                error.text));
}

static Text phrase_sample_counts(const Result *result) {
    guint before = result->before.samples, after = result->after.samples;
    if (before && after && before != after)
        return format_text("%u, %u", before, after);
    return before || after ? format_text("%u", MAX(before, after)) : (Text){""};
}

static void add_name(GString *out, const Comparison *comparison, const Result *result) {
    const Benchmark *before = result->before.benchmark;
    markup(out, "<th scope=\"row\"><code>");
    page_add_parts(out, result->name);
    markup(out, "</code>");
    if (before && !g_str_equal(before->name, result->name))
        page_add_note(out, "before: ", before->name);
    page_add_note(out, "", note_result(comparison, result).text);
    page_add_note(out, "", result->reason);
    markup(out, "</th>");
}

static void add_row(const Cases *cases, const Result *result) {
    GString *out = cases->out;
    const Text none = {""};
    markup(out, "<tr class=\"%s\">", verdict_name(result->verdict));
    add_name(out, cases->comparison, result);
    markup(out, "<td data-key=\"%s\"><b>%s</b></td>", format_text("%d", result->verdict).text,
           phrase_verdict(result, cases->implausible).text);
    page_add_number(out, result->ratio, format_change(result->ratio),
                    format_interval(result->low, result->high));
    markup(out, "<td>");
    sketch_change(out, cases->axis, result);
    markup(out, "</td>");
    if (cases->stored)
        page_add_number(out, stored_ns(result), format_time(stored_ns(result)), none);
    add_time(out, &result->before);
    add_time(out, &result->after);
    markup(out, "<td>");
    sketch_times(out, result);
    markup(out, "</td>");
    page_add_number(out, MAX(result->before.samples, result->after.samples),
                    phrase_sample_counts(result), none);
    if (cases->ranked)
        page_add_number(out, result->p_mann_whitney, phrase_p(cases->comparison, result), none);
    if (cases->rated)
        page_add_number(
            out, throughput_of(&result->after).per_second,
            result->verdict == VERDICT_FAILED ? none : phrase_throughput(&result->after), none);
    markup(out, "</tr>\n");
}

static void add_legend(GString *out, const Comparison *comparison) {
    g_autofree char *method = phrase_method(comparison);
    markup(out, "<p class=\"note\">%s</p>\n", method);
    markup(out,
           "<p class=\"note\">A change is in time, so negative is faster. It is drawn with its %s "
           "interval%s, over the margin (shaded), on one axis that is compressed away from 0. "
           "Times are drawn on each case's own axis: a dot for each %s (at most %s, at evenly "
           "spaced ranks) and a bar at the median.</p>\n",
           "95%", comparison->paired ? " and each round's own change" : "",
           comparison->paired ? "round" : "run", format_text("%d", SKETCH_MARKS).text);
}

void page_add_cases(GString *out, const Comparison *comparison, const GPtrArray *results) {
    g_autoptr(GHashTable) implausible = implausible_names(comparison->warnings);
    Cases cases = {out, comparison, change_axis(comparison), .implausible = implausible};
    find_columns(&cases, results);
    page_begin_cases(out, "Cases");
    add_controls(out, comparison);
    page_begin_table(out);
    add_headings(&cases);
    markup(out, "<tbody>\n");
    for (guint i = 0; i < results->len; i++)
        add_row(&cases, results->pdata[i]);
    page_end_table(out);
    add_legend(out, comparison);
    markup(out, "</section>\n");
}
