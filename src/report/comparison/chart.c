#include "report/comparison/chart.h"

#include "report/write/escape.h"

#include <math.h>

enum { MOST_ROWS = 128, ROOMY_ROWS = 16, SHORT_NAME = 28, LONGEST_NAME = 52 };

/* In pixels; the font sizes are those of plots/style.gp. */
enum { LEAST_WIDTH = 900, LEAST_PLOT = 340, LEAST_NAMES = 130, EDGE = 22, TOP = 102, BOTTOM = 90 };
enum { TITLE_FONT = 18, BODY_FONT = 13, TIC_SPACING = 52 };

static double names_pixels(const Chart *chart) {
    double widest = LEAST_NAMES;
    for (guint i = 0; i < chart->results->len; i++) {
        const Result *result = chart->results->pdata[i];
        bool bold = result->verdict <= VERDICT_FASTER;
        widest = fmax(widest, text_pixels(chart->names.names->pdata[i], BODY_FONT, bold));
    }
    return ceil(widest);
}

Chart chart_begin(const Comparison *comparison, const char *name, ChartLayout layout) {
    Chart chart = {.comparison = comparison, .results = ranked_results(comparison)};
    chart.names = shorten_items(chart.results, offsetof(Result, name), SHORT_NAME, LONGEST_NAME);
    g_ptr_array_set_size(chart.results, (int)MIN(chart.results->len, MOST_ROWS));
    guint rows = chart.results->len;
    chart.compact = rows > ROOMY_ROWS;
    double row_height = chart.compact ? layout.compact_row_height : layout.row_height;
    double left = EDGE + names_pixels(&chart) + layout.left;
    chart.width = fmax(LEAST_WIDTH, left + LEAST_PLOT + layout.right + EDGE);
    chart.plot_pixels = chart.width - EDGE - layout.right - left;

    chart.figure = figure_new(name, (int)chart.width, (int)(TOP + rows * row_height + BOTTOM));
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

void chart_push_figures(Chart *chart, const char *array, const char *text) {
    g_autoptr(GString) figures = g_string_new(text);
    g_string_replace(figures, "-", "−", 0);
    figure_push_string(chart->figure, array, figures->str);
}

static void add_tic(Chart *chart, double at) {
    figure_push_number(chart->figure, "tic_at", at);
    chart_push_figures(chart, "tic_label", format_tic(exp(at)).text);
}

/* Round percentages. They crowd together towards the slow end, which therefore sets the step. */
static void add_percent_tics(Chart *chart, double least_gap) {
    double least = 100 * (exp(chart->high) - exp(chart->high - least_gap));
    double step = pow(10, floor(log10(least)));
    step *= least <= step ? 1 : least <= 2 * step ? 2 : least <= 5 * step ? 5 : 10;
    step = step == 50 && least <= 25 ? 25 : step;
    int first = (int)ceil(100 * expm1(chart->low) / step);
    for (int i = first; i * step <= 100 * expm1(chart->high); i++)
        add_tic(chart, log1p(i * step / 100));
}

/* Factors: powers of two, or of ten where those would crowd. */
static void add_factor_tics(Chart *chart, double least_gap) {
    /* Powers of ten have longer labels. */
    double step = least_gap <= log(4) ? M_LN2 * ceil(least_gap / M_LN2)
                                      : M_LN10 * ceil(1.4 * least_gap / M_LN10);
    for (int i = (int)ceil(chart->low / step); i * step <= chart->high; i++)
        add_tic(chart, i * step);
}

void chart_axis(Chart *chart, double low, double high) {
    double spare = 0.06 * fmax(high - low, 0.01);
    chart->low = fmin(low, 0) - spare;
    chart->high = fmax(high, 0) + spare;
    figure_number(chart->figure, "axis_low", chart->low);
    figure_number(chart->figure, "axis_high", chart->high);
    double span = chart->high - chart->low, least_gap = span * TIC_SPACING / chart->plot_pixels;
    if (span < log(5))
        add_percent_tics(chart, least_gap);
    else
        add_factor_tics(chart, least_gap);
}

static void set_fitted(Chart *chart, const char *variable, const char *text, int font, bool bold) {
    double room = chart->width - 2 * EDGE;
    for (glong most = (glong)(room / (font * 0.36));; most--) {
        g_autofree char *clipped = literal_clipped(text, most);
        if (text_pixels(clipped, font, bold) <= room) {
            figure_string(chart->figure, variable, clipped);
            return;
        }
    }
}

void chart_titles(Chart *chart, const char *title, const char *subtitle) {
    const Comparison *comparison = chart->comparison;
    g_autofree char *headline =
        phrase_headline(comparison, chart->results->pdata[0], chart->names.names->pdata[0]);
    set_fitted(chart, "heading", title ? title : headline, TITLE_FONT, true);

    g_autoptr(GString) line = g_string_new(subtitle);
    if (chart->results->len < comparison->results->len)
        g_string_append_printf(line, "  ·  the first %u of %u cases", chart->results->len,
                               comparison->results->len);
    /* A legend that would crowd the subtitle gets a line of its own, at the foot. */
    const char *legend = chart->names.legend;
    g_autofree char *joined = g_strconcat(legend ? legend : "", "  ·  ", line->str, NULL);
    bool inline_legend = legend && text_pixels(joined, BODY_FONT, false) < chart->width - 2 * EDGE;
    g_autofree char *foot = legend && !inline_legend ? g_strconcat("Names: ", legend, NULL) : NULL;
    set_fitted(chart, "subheading", inline_legend ? joined : line->str, BODY_FONT, false);
    set_fitted(chart, "legend", foot ? foot : "", BODY_FONT - 2, false);
}
