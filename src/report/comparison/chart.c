#include "report/comparison/chart.h"

#include "report/write/notes.h"

#include <math.h>

enum { SHORT_NAME = 28, LONGEST_NAME = 52 };

/* In pixels; the font sizes are those of plots/style.gp. */
enum { LEAST_WIDTH = 900, LEAST_PLOT = 340, LEAST_NAMES = 130, EDGE = 22, TOP = 110, BOTTOM = 90 };
enum { TITLE_FONT = 18, BODY_FONT = 13, SMALL_FONT = 11, NOTE_GAP = 14, TIC_SPACING = 52 };

static double names_pixels(const Chart *chart) {
    double widest = LEAST_NAMES;
    for (guint i = 0; i < chart->results->len; i++) {
        const Result *result = chart->results->pdata[i];
        bool bold = result->verdict <= VERDICT_FASTER;
        widest = fmax(widest, text_pixels(chart->names.names->pdata[i], BODY_FONT, bold));
    }
    return ceil(widest);
}

Weight weigh_result(const void *item, const void *context) {
    (void)context;
    const Result *result = item;
    int tier = result->verdict <= VERDICT_FASTER ? 0 : (int)result->verdict;
    return (Weight){tier, log(result->ratio)};
}

/* Returns how wide the notes are. A row too low for its times needs no note on them. */
static double add_notes(const Chart *chart, bool timed, Figure *figure) {
    double widest = 0;
    for (guint i = 0; i < 2 * chart->results->len; i++) {
        const Result *result = chart->results->pdata[i / 2];
        Text note = i % 2 == 0 ? note_interval(result)
                    : timed    ? note_times(chart->comparison, result)
                               : (Text){""};
        widest = fmax(widest, text_pixels(note.text, SMALL_FONT, false));
        if (figure)
            figure_push_figures(figure, "note", note.text);
    }
    return widest > 0 ? ceil(widest) + NOTE_GAP : 0;
}

Chart chart_begin(const Comparison *comparison, const char *name, ChartLayout layout) {
    g_autoptr(GPtrArray) ranked = ranked_results(comparison);
    guint most = figure_room(TOP + BOTTOM, layout.compact_row_height);
    Chart chart = {.comparison = comparison,
                   .results = choose_extremes(ranked, most, weigh_result, NULL)};
    chart.names = shorten_items(chart.results, offsetof(Result, name), SHORT_NAME, LONGEST_NAME);
    guint rows = chart.results->len;
    chart.compact = rows > figure_room(TOP + BOTTOM, layout.row_height);
    double row_height = chart.compact ? layout.compact_row_height : layout.row_height;
    bool timed = !chart.compact || layout.always_timed;
    double left = EDGE + names_pixels(&chart) + layout.left, notes = add_notes(&chart, timed, NULL);
    chart.width = fmax(LEAST_WIDTH, left + LEAST_PLOT + layout.right + EDGE) + notes;
    chart.plot_pixels = chart.width - EDGE - notes - layout.right - left;

    chart.figure = figure_new(name, (int)chart.width, (int)(TOP + rows * row_height + BOTTOM));
    add_notes(&chart, timed, chart.figure);
    figure_number(chart.figure, "columns_right", chart.width - EDGE - notes);
    figure_number(chart.figure, "rows", rows);
    figure_number(chart.figure, "compact", chart.compact);
    figure_number(chart.figure, "row_height", row_height);
    figure_number(chart.figure, "plot_top", TOP);
    figure_number(chart.figure, "plot_left", left);
    figure_number(chart.figure, "plot_right", left + chart.plot_pixels);
    for (guint i = 0; i < rows; i++) {
        const Result *result = chart.results->pdata[i];
        figure_push_string(chart.figure, "name", chart.names.names->pdata[i]);
        figure_push_string(chart.figure, "verdict", verdict_name(result->verdict));
    }
    return chart;
}

Figure *chart_end(Chart *chart) {
    g_ptr_array_unref(chart->results);
    short_names_clear(&chart->names);
    return chart->figure;
}

/* Round percentages. They crowd together towards the slow end, which therefore sets the step. */
static void add_percent_tics(GArray *tics, double low, double high, double least_gap) {
    double least = 100 * (exp(high) - exp(high - least_gap));
    double step = pow(10, floor(log10(least)));
    step *= least <= step ? 1 : least <= 2 * step ? 2 : least <= 5 * step ? 5 : 10;
    step = step == 50 && least <= 25 ? 25 : step;
    for (int i = (int)ceil(100 * expm1(low) / step); i * step <= 100 * expm1(high); i++)
        g_array_append_vals(tics, &(double){log1p(i * step / 100)}, 1);
}

/* Powers of two, or of ten where those would crowd. */
static void add_factor_tics(GArray *tics, double low, double high, double least_gap) {
    /* Their labels are longer than a round percentage's. */
    double gap = 1.3 * least_gap, base = gap <= log(4) && low > -log(64) ? M_LN2 : M_LN10;
    double step = base * ceil(gap / base);
    for (int i = (int)ceil(low / step); i * step <= high; i++)
        g_array_append_vals(tics, &(double){i * step}, 1);
}

GArray *change_tics(double low, double high, double least_gap) {
    GArray *tics = g_array_new(FALSE, FALSE, sizeof(double));
    (high - low < log(5) ? add_percent_tics : add_factor_tics)(tics, low, high, least_gap);
    return tics;
}

void chart_axis(Chart *chart, double low, double high) {
    double spare = 0.06 * fmax(high - low, 0.01);
    chart->low = fmin(low, 0) - spare;
    chart->high = fmax(high, 0) + spare;
    figure_number(chart->figure, "axis_low", chart->low);
    figure_number(chart->figure, "axis_high", chart->high);
    g_autoptr(GArray) tics = change_tics(
        chart->low, chart->high, (chart->high - chart->low) * TIC_SPACING / chart->plot_pixels);
    for (guint i = 0; i < tics->len; i++) {
        figure_push_number(chart->figure, "tic_at", values_of(tics)[i]);
        figure_push_figures(chart->figure, "tic_label", format_tic(exp(values_of(tics)[i])).text);
    }
}

static void set_fitted(Chart *chart, const char *variable, const char *text, int font, bool bold) {
    g_autofree char *fitted = text_fitted(text, chart->width - 2 * EDGE, font, bold);
    figure_string(chart->figure, variable, fitted);
}

static void count_the_rest(Chart *chart) {
    guint rest[VERDICT_COUNT], shown = chart->results->len, all = chart->comparison->results->len;
    memcpy(rest, chart->comparison->counts, sizeof rest);
    for (guint i = 0; i < shown; i++)
        rest[((const Result *)chart->results->pdata[i])->verdict]--;
    g_autofree char *counts = phrase_counts(rest);
    g_autofree char *line =
        g_strdup_printf("The %u worst and best of %u cases. Not shown: %s.", shown, all, counts);
    set_fitted(chart, "rest", shown < all ? line : "", BODY_FONT, false);
}

void chart_titles(Chart *chart, const char *title, const char *subtitle) {
    const Comparison *comparison = chart->comparison;
    g_autofree char *headline =
        phrase_headline(comparison, chart->results->pdata[0], chart->names.names->pdata[0]);
    set_fitted(chart, "heading", title ? title : headline, TITLE_FONT, true);

    count_the_rest(chart);
    /* A legend that would crowd the subtitle gets a line of its own, at the foot. */
    const char *legend = chart->names.legend;
    g_autofree char *joined = g_strconcat(legend ? legend : "", "  ·  ", subtitle, NULL);
    bool inline_legend = legend && text_pixels(joined, BODY_FONT, false) < chart->width - 2 * EDGE;
    g_autofree char *foot = legend && !inline_legend ? g_strconcat("Names: ", legend, NULL) : NULL;
    set_fitted(chart, "subheading", inline_legend ? joined : subtitle, BODY_FONT, false);
    set_fitted(chart, "legend", foot ? foot : "", SMALL_FONT, false);
}
