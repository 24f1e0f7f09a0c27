#include "report/comparison/chart.h"
#include "report/comparison/comparison.h"
#include "report/write/escape.h"

#include <math.h>

enum { LONGEST_SIDE = 32 };

/* The axis holds every estimate and the margin. One wild interval may not squeeze them, so it
 * runs off the end. */
static void set_axis(Chart *chart) {
    double margin = log1p(chart->comparison->margin);
    double low = -margin, high = margin, lowest = low, highest = high;
    for (guint i = 0; i < chart->results->len; i++) {
        const Result *result = chart->results->pdata[i];
        if (!isfinite(log(result->ratio)))
            continue;
        low = fmin(low, fmin(log(result->ratio), -log1p(result->margin)));
        high = fmax(high, fmax(log(result->ratio), log1p(result->margin)));
        lowest = fmin(lowest, log(result->low));
        highest = fmax(highest, log(result->high));
    }
    double reach = fmax(high - low, log(1.2));
    chart_axis(chart, fmin(low, fmax(lowest, low - reach)),
               fmax(high, fmin(highest, high + reach)));
}

/* "50.75 → 46.74 ms" */
static Text phrase_times(const Result *result) {
    Text before = format_time(result->before.median_ns),
         after = format_time(result->after.median_ns);
    char *unit = strchr(before.text, ' ');
    if (!*before.text || !*after.text)
        return *before.text ? format_text("%s before", before.text)
                            : format_text("%s%s", after.text, *after.text ? " after" : "");
    if (g_str_has_suffix(after.text, unit))
        *unit = 0;
    return format_text("%s → %s", before.text, after.text);
}

static void add_row(Chart *chart, guint row) {
    const Result *result = chart->results->pdata[row];
    Text rounds = result->after.samples ? format_text("%u", result->after.samples) : (Text){""};
    figure_push_figures(chart->figure, "times", phrase_times(result).text);
    figure_push_figures(chart->figure, "change", format_change(result->ratio).text);
    figure_push_figures(chart->figure, "interval", format_interval(result->low, result->high).text);
    figure_push_figures(chart->figure, "extra",
                        chart->comparison->paired ? rounds.text
                                                  : phrase_p(chart->comparison, result).text);
    figure_push_number(chart->figure, "estimate", log(result->ratio));
    figure_push_number(chart->figure, "margin", log1p(result->margin));
    figure_push_number(chart->figure, "low", log(result->low));
    figure_push_number(chart->figure, "high", log(result->high));
}

static char *side_name(const Side *side, const char *otherwise) {
    g_autofree char *name = phrase_side(side);
    return literal_clipped(name ? name : otherwise, LONGEST_SIDE);
}

static void add_words(Chart *chart) {
    const Comparison *comparison = chart->comparison;
    g_autofree char *before = side_name(comparison->before, "before");
    g_autofree char *after = side_name(comparison->after, "after");
    g_autofree char *counts = phrase_counts(comparison->counts);
    Text samples = phrase_samples(comparison);
    g_autofree char *subtitle = g_strdup_printf("%s vs %s  ·  %s%s%s", after, before, samples.text,
                                                *samples.text ? "  ·  " : "", counts);
    chart_titles(chart, NULL, subtitle);
    figure_number(chart->figure, "paired", comparison->paired);
    bool varies = false;
    for (guint row = 0; row < chart->results->len; row++)
        varies |= ((const Result *)chart->results->pdata[row])->margin != comparison->margin;
    figure_string(chart->figure, "band",
                  varies ? "margins" : format_text("±%g%%", 100 * comparison->margin).text);
}

Figure *forest_figure(const void *subject) {
    const Comparison *comparison = subject;
    if (!comparison->results->len)
        return NULL;
    ChartLayout layout = {.row_height = 48, .compact_row_height = 22, .left = 16, .right = 390};
    Chart chart = chart_begin(comparison, "forest", layout);
    set_axis(&chart);
    for (guint row = 0; row < chart.results->len; row++)
        add_row(&chart, row);
    add_words(&chart);
    return chart_end(&chart);
}
