#include "report/comparison/chart.h"
#include "report/comparison/comparison.h"
#include "report/comparison/swarm.h"

#include <math.h>

/* Beyond this many marks in all, a side with over LEAST_MARKS samples is thinned. */
enum { MOST_MARKS = 20000, LEAST_MARKS = 80, MARK_PIXELS = 7, CROWD = 24 };

/* In pixels. */
enum { COLUMNS = 140, PAIRS = 300, PAIRS_GAP = 26, PAIRS_TIC_SPACING = 54 };

static const Summary *side_of(const Result *result, int after) {
    return after ? &result->after : &result->before;
}

/* The log time that a row's marks are relative to. */
static double origin_of(const Result *result) {
    return log(isnan(result->before.median_ns) ? result->after.median_ns
                                               : result->before.median_ns);
}

static void set_axis(Chart *chart) {
    double low = -0.005, high = 0.005;
    for (guint i = 0; i < 2 * chart->results->len; i++) {
        const Result *result = chart->results->pdata[i / 2];
        const Summary *side = side_of(result, (int)i % 2);
        g_autoptr(GArray) times = log_times(side);
        double first = times->len ? values_of(times)[0] : log(side->median_ns);
        double last = times->len ? values_of(times)[times->len - 1] : first;
        low = fmin(low, first - origin_of(result));
        high = fmax(high, last - origin_of(result));
    }
    chart_axis(chart, low, high);
}

static guint marks_for(const Chart *chart, const GArray *samples) {
    return MIN(samples->len, MAX(LEAST_MARKS, MOST_MARKS / (2 * chart->results->len)));
}

/* Returns whether the marks were thinned. */
static bool add_marks(Chart *chart, guint row, int after) {
    const Result *result = chart->results->pdata[row];
    g_autoptr(GArray) times = log_times(side_of(result, after));
    guint marks = marks_for(chart, times);
    double size = marks > CROWD ? 0.55 : 1;
    Swarm swarm = swarm_begin(MARK_PIXELS * size);
    for (guint i = 0; i < marks; i++) {
        double at = values_of(times)[swarm_rank(i, marks, times->len)] - origin_of(result);
        int level = swarm_place(&swarm, at / (chart->high - chart->low) * chart->plot_pixels);
        FIGURE_ROW(chart->figure, after ? "after" : "before", row + 1, at, level, size);
    }
    return marks < times->len;
}

/* The axis of the rounds' own changes. It is even near no change and compressed beyond, so that one
 * huge change leaves the small ones visible. */
typedef struct {
    double knee, low, high;
} PairsAxis;

/* In pixels from its left end. What lies beyond is drawn at an end. */
static double pairs_x(PairsAxis axis, double change) {
    double share = (asinh(change / axis.knee) - axis.low) / (axis.high - axis.low);
    return isnan(change) ? NAN : PAIRS * fmin(fmax(share, 0), 1);
}

static PairsAxis pairs_axis(const Chart *chart) {
    double knee = 2 * log1p(chart->comparison->margin), low = -knee, high = knee;
    for (guint row = 0; row < chart->results->len; row++) {
        g_autoptr(GArray) changes = paired_changes(chart->results->pdata[row]);
        low = fmin(low, changes->len ? values_of(changes)[0] : 0);
        high = fmax(high, changes->len ? values_of(changes)[changes->len - 1] : 0);
    }
    double spare = 0.04 * (asinh(high / knee) - asinh(low / knee));
    return (PairsAxis){knee, asinh(low / knee) - spare, asinh(high / knee) + spare};
}

static void add_pairs_tics(Chart *chart, PairsAxis axis) {
    static const double ratios[][12] = {
        {1, 1.005, 1.01, 1.02, 1.05, 1.1, 1.2, 1.5, 2, 4, 11, 101},
        {1, 0.995, 0.99, 0.98, 0.95, 0.9, 0.8, 0.5, 0.25, 0.1, 0.01, 0.001}};
    for (size_t way = 0; way < G_N_ELEMENTS(ratios); way++) {
        double last = way ? pairs_x(axis, 0) : -INFINITY;
        for (size_t i = 0; i < G_N_ELEMENTS(*ratios); i++) {
            double x = pairs_x(axis, log(ratios[way][i]));
            if (fabs(x - last) < PAIRS_TIC_SPACING || x <= 0 || x >= PAIRS)
                continue;
            last = x;
            figure_push_number(chart->figure, "pairs_tic_at", x);
            figure_push_figures(chart->figure, "pairs_tic_label", format_tic(ratios[way][i]).text);
        }
    }
}

/* Each round's own change, which is what the verdict rests on. */
static void add_pairs(Chart *chart) {
    PairsAxis axis = pairs_axis(chart);
    add_pairs_tics(chart, axis);
    figure_number(chart->figure, "pairs_zero", pairs_x(axis, 0));
    for (guint row = 0; row < chart->results->len; row++) {
        const Result *result = chart->results->pdata[row];
        g_autoptr(GArray) changes = paired_changes(result);
        guint marks = marks_for(chart, changes);
        double size = marks > CROWD ? 0.55 : 0.8, margin = log1p(result->margin);
        Swarm swarm = swarm_begin(MARK_PIXELS * size);
        for (guint i = 0; i < marks; i++) {
            double x = pairs_x(axis, values_of(changes)[swarm_rank(i, marks, changes->len)]);
            FIGURE_ROW(chart->figure, "pairs", row + 1, x, swarm_place(&swarm, x), size);
        }
        double places[] = {-margin, margin, log(result->low), log(result->high),
                           log(result->ratio)};
        for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
            figure_push_number(chart->figure, "pairs_at", pairs_x(axis, places[i]));
    }
}

static void add_row(Chart *chart, guint row) {
    const Result *result = chart->results->pdata[row];
    const char *verdict = verdict_name(result->verdict);
    Text finding = format_text("%s", verdict);
    if (is_flag(result->verdict))
        finding = format_text("%s, %s", format_change(result->ratio).text, verdict);
    else if (result->verdict == VERDICT_SAME)
        finding = format_text("%s, within ±%g%%", verdict, 100 * result->margin);
    figure_push_figures(chart->figure, "finding", finding.text);
    for (int after = 0; after < 2; after++) {
        const Summary *side = side_of(result, after);
        figure_push_number(chart->figure, "median_at", log(side->median_ns) - origin_of(result));
        figure_push_figures(chart->figure, "median", format_time(side->median_ns).text);
        figure_push_figures(chart->figure, "cv", format_percent(side->cv).text);
    }
}

/* A title for the one flagged case, if its two sides do not overlap at all; otherwise NULL. */
static char *phrase_separation(const Chart *chart) {
    const Comparison *comparison = chart->comparison;
    const Result *first = chart->results->pdata[0];
    if (!is_flag(first->verdict) || comparison->counts[first->verdict] > 1 ||
        !comparison->comparable)
        return NULL;
    bool faster = first->verdict == VERDICT_FASTER;
    g_autoptr(GArray) winner = log_times(side_of(first, faster));
    g_autoptr(GArray) loser = log_times(side_of(first, !faster));
    if (!winner->len || !loser->len || values_of(winner)[winner->len - 1] >= values_of(loser)[0])
        return NULL;
    return g_strdup_printf("%s: all %u %s %s beat all %u %s", (char *)chart->names.names->pdata[0],
                           winner->len, comparison->paired ? "rounds" : "runs",
                           faster ? "after" : "before", loser->len, faster ? "before" : "after");
}

Figure *distribution_figure(const void *subject) {
    const Comparison *comparison = subject;
    if (!comparison->results->len)
        return NULL;
    ChartLayout layout = {.row_height = 80,
                          .compact_row_height = 46,
                          .left = 66,
                          .right = COLUMNS + (comparison->paired ? PAIRS_GAP + PAIRS : 0),
                          .always_timed = true};
    Chart chart = chart_begin(comparison, "distribution", layout);
    set_axis(&chart);
    /* gnuplot needs each block to exist, and ignores a row of NaN. */
    FIGURE_ROW(chart.figure, "before", 1, NAN, 0, 0);
    FIGURE_ROW(chart.figure, "after", 1, NAN, 0, 0);
    FIGURE_ROW(chart.figure, "pairs", 1, NAN, 0, 0);
    figure_number(chart.figure, "pairs_width", comparison->paired ? PAIRS : 0);
    if (comparison->paired)
        add_pairs(&chart);
    bool thinned = false;
    for (guint row = 0; row < chart.results->len; row++) {
        add_row(&chart, row);
        thinned |= add_marks(&chart, row, false);
        thinned |= add_marks(&chart, row, true);
    }
    Text samples = phrase_samples(comparison);
    Text marks = thinned ? (Text){"marks at evenly spaced ranks"}
                         : format_text("one mark per %s", comparison->paired ? "round" : "run");
    g_autofree char *subtitle = g_strdup_printf("%s%s%s  ·  the bar is the median", marks.text,
                                                *samples.text ? ", " : "", samples.text);
    g_autofree char *title = phrase_separation(&chart);
    chart_titles(&chart, title, subtitle);
    return chart_end(&chart);
}
