#include "report/history/history.h"
#include "report/write/escape.h"
#include "report/write/extremes.h"
#include "report/write/phrases.h"

#include <math.h>

enum { LONGEST_NAME = 72, LONGEST_LABEL = 18, TICS_ACROSS = 7 };
enum { WIDTH = 900, TOP = 76, PANEL_HEIGHT = 182, BOTTOM = 8 }; /* in pixels */

static double percent(double ratio) {
    return 100 * (ratio - 1);
}

static char *label_at(const Series *series, guint index) {
    return literal_clipped(series_point(series, index)->revision->label, LONGEST_LABEL);
}

/* The axis holds every estimate and the margin. One wild interval runs off the end. */
static void add_points(Figure *figure, const Series *series, guint panel, double margin) {
    double low = -100 * margin, high = 100 * margin;
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        Change change = change_from(point->change, VERDICT_INCONCLUSIVE);
        bool ended = point->outcome != OUTCOME_TIMED || point->revision->fault;
        FIGURE_ROW(figure, "points", panel, i, percent(change.ratio),
                   percent(fmin(change.low, change.ratio)),
                   percent(fmax(change.high, change.ratio)), percent(exp(point->level)), ended);
        low = fmin(low, percent(change.ratio));
        high = fmax(high, percent(change.ratio));
    }
    figure_push_number(figure, "lowest", low);
    figure_push_number(figure, "highest", high);
    figure_push_number(figure, "count", series->points->len);
}

static void add_tics(Figure *figure, const Series *series, guint panel) {
    guint last = series->points->len - 1, gaps = MAX(MIN(last, TICS_ACROSS - 1), 1);
    for (guint tic = 0; tic <= gaps; tic++) {
        guint at = tic * last / gaps;
        g_autofree char *label = label_at(series, at);
        figure_push_number(figure, "tic_panel", panel);
        figure_push_number(figure, "tic_at", at);
        figure_push_string(figure, "tic_label", label);
    }
}

static guint add_marks(Figure *figure, const Series *series, guint panel) {
    for (guint i = 0; i < series->findings->len; i++) {
        const Finding *finding = series_finding(series, i);
        g_autofree char *label = label_at(series, finding->to);
        bool single = finding->to - finding->from == 1 && finding->kind != FINDING_UNDECIDED;
        g_autofree char *text = g_strconcat(single ? label : finding_name(finding->kind), " ",
                                            format_change(finding->change.ratio).text, NULL);
        figure_push_number(figure, "mark_panel", panel);
        figure_push_number(figure, "mark_from", finding->from);
        figure_push_number(figure, "mark_to", finding->to);
        figure_push_number(figure, "mark_row", i % 2);
        figure_push_string(figure, "mark_verdict", verdict_name(finding->change.verdict));
        figure_push_string(figure, "mark_text", text);
    }
    return series->findings->len;
}

/* Those with findings come first. */
static GPtrArray *measured_series(const Timeline *timeline) {
    GPtrArray *chosen = g_ptr_array_new();
    for (int quiet = 0; quiet < 2; quiet++) {
        for (guint i = 0; i < timeline->series->len; i++) {
            Series *series = timeline->series->pdata[i];
            if (series_is_compared(series) && (series->findings->len == 0) == quiet)
                g_ptr_array_add(chosen, series);
        }
    }
    return chosen;
}

static Weight weigh_series(const void *item, const void *context) {
    (void)context;
    const Series *series = item;
    return (Weight){series->findings->len == 0, log(series->overall.ratio)};
}

Figure *timeline_figure(const void *subject) {
    const Timeline *timeline = subject;
    g_autoptr(GPtrArray) all = measured_series(timeline);
    g_autoptr(GPtrArray) chosen =
        choose_extremes(all, figure_room(TOP + BOTTOM, PANEL_HEIGHT), weigh_series, NULL);
    guint panels = chosen->len, marks = 0;
    if (!panels)
        return NULL;
    Figure *figure = figure_new("history", WIDTH, TOP + (int)panels * PANEL_HEIGHT + BOTTOM);
    figure_number(figure, "all_panels", all->len);
    g_auto(ShortNames) shown =
        shorten_items(chosen, offsetof(Series, name), G_MAXLONG, LONGEST_NAME);
    for (guint i = 0; i < panels; i++) {
        const Series *series = chosen->pdata[i];
        g_autofree char *name =
            g_strconcat(shown.names->pdata[i], series->merge ? ", inside merge " : NULL,
                        series->merge ? series->merge->label : NULL, NULL);
        figure_push_string(figure, "name", name);
        add_points(figure, series, i + 1, series->margin);
        add_tics(figure, series, i + 1);
        marks += add_marks(figure, series, i + 1);
    }
    g_autofree char *headline = timeline_headline(timeline);
    figure_string(figure, "heading", headline);
    figure_string(figure, "against",
                  timeline->kind == TIMELINE_LOGS      ? "the first log, unpaired"
                  : timeline->kind == TIMELINE_HISTORY ? "the anchor"
                                                       : "the good end");
    figure_number(figure, "marks", marks);
    figure_number(figure, "top", TOP);
    figure_number(figure, "panel_height", PANEL_HEIGHT);
    return figure;
}
