#include "report/comparison/panels.h"

#include "report/comparison/chart.h"
#include "report/comparison/patterns.h"

#include <math.h>

/* In pixels. The margins lie around each panel's plot. */
enum { WIDTH = 900, COLUMN_WIDTH = 680, TOP = 76, BOTTOM = 30, FONT = 13, EDGE = 22 };
enum { MARGIN_LEFT = 92, MARGIN_TOP = 62, MARGIN_BOTTOM = 46 };

/* A sweep counts by its gravest case, unless it holds one of the two extreme ratios of all. */
static Weight weigh_sweep(const void *item, const void *extremes) {
    const Sweep *sweep = item;
    const double *ends = extremes;
    for (guint i = 0; i < sweep->points->len; i++) {
        const Result *result = sweep_point(sweep, i)->result;
        if (result->ratio == ends[0] || result->ratio == ends[1])
            return weigh_result(result, NULL);
    }
    return weigh_result(sweep->worst, NULL);
}

static GPtrArray *choose_sweeps(const GPtrArray *sweeps, guint most) {
    double ends[] = {NAN, NAN};
    for (guint i = 0; i < sweeps->len; i++) {
        const Sweep *sweep = sweeps->pdata[i];
        for (guint k = 0; k < sweep->points->len; k++) {
            ends[0] = fmin(ends[0], sweep_point(sweep, k)->result->ratio);
            ends[1] = fmax(ends[1], sweep_point(sweep, k)->result->ratio);
        }
    }
    return choose_extremes(sweeps, most, weigh_sweep, ends);
}

Panels panels_find(const Comparison *comparison, bool grids) {
    Panels panels = {.all = find_sweeps(comparison), .kind = g_ptr_array_new()};
    for (guint i = 0; i < panels.all->len; i++)
        if ((((const Sweep *)panels.all->pdata[i])->parameters[AXIS_Y] != NULL) == grids)
            g_ptr_array_add(panels.kind, panels.all->pdata[i]);
    find_caches(comparison, panels.caches);
    return panels;
}

static void push_fitted(Figure *figure, const char *array, const char *text, double room,
                        bool bold) {
    g_autofree char *fitted = text_fitted(text, room, FONT, bold);
    figure_push_string(figure, array, fitted);
}

void panels_lay_out(Panels *panels, const char *template, double plot_height) {
    enum { MARGINS = MARGIN_TOP + MARGIN_BOTTOM };
    panels->plot_height = fmin(plot_height, FIGURE_TALLEST - TOP - BOTTOM - MARGINS);
    guint down = figure_room(TOP + BOTTOM, panels->plot_height + MARGINS);
    guint across = panels->kind->len > down ? 2 : 1;
    panels->shown = choose_sweeps(panels->kind, down * across);
    guint rows = (panels->shown->len + across - 1) / across;
    if (!rows)
        return;
    int column = across > 1 ? COLUMN_WIDTH : WIDTH;
    panels->plot_width = column - MARGIN_LEFT - EDGE;
    Figure *figure = panels->figure =
        figure_new(template, (int)across * column,
                   (int)(TOP + rows * (panels->plot_height + MARGINS) + BOTTOM));
    figure_number(figure, "all_panels", panels->kind->len);
    figure_number(figure, "plot_width", panels->plot_width);
    figure_number(figure, "plot_height", panels->plot_height);
    for (guint i = 0; i < panels->shown->len; i++) {
        const Sweep *sweep = panels->shown->pdata[i];
        guint row = i / across, place = i % across;
        g_autofree char *finding = phrase_sweep(sweep), *counts = phrase_verdicts(sweep);
        /* With its middle cut out, a sentence could say something else. */
        bool fits = text_pixels(finding, FONT, false) <= column - 2 * EDGE;
        push_fitted(figure, "name", sweep->name, column - 2 * EDGE, true);
        push_fitted(figure, "finding", fits ? finding : counts, column - 2 * EDGE, false);
        push_fitted(figure, "across_name", sweep->parameters[AXIS_X], panels->plot_width, false);
        push_fitted(figure, "down_name", sweep->parameters[AXIS_Y] ?: "", MARGIN_LEFT - EDGE,
                    false);
        figure_push_number(figure, "title_left", place * column + EDGE);
        figure_push_number(figure, "plot_left", place * column + MARGIN_LEFT);
        figure_push_number(figure, "plot_top",
                           TOP + row * (panels->plot_height + MARGINS) + MARGIN_TOP);
    }
}

Figure *panels_end(Panels *panels) {
    if (panels->figure)
        figure_number(panels->figure, "marked", panels->marked);
    g_ptr_array_unref(panels->shown);
    g_ptr_array_unref(panels->kind);
    g_ptr_array_unref(panels->all);
    return panels->figure;
}

void panels_add_text(const Panels *panels, guint panel, TextKind kind, double x, double y,
                     const char *text) {
    double values[] = {panel + 1, kind, x, y};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        figure_push_number(panels->figure, "caption_at", values[i]);
    figure_push_figures(panels->figure, "caption", text);
}

void panels_add_tic(const Panels *panels, guint panel, Axis axis, double at, const char *label,
                    double *taken) {
    double half =
        axis == AXIS_X ? (text_pixels(label, SMALL_FONT, false) + TIC_GAP) / 2 : TIC_HEIGHT / 2.0;
    if (at - half < *taken)
        return;
    *taken = at + half;
    panels_add_text(panels, panel, axis == AXIS_X ? TEXT_ACROSS : TEXT_DOWN,
                    axis == AXIS_X ? at : 0, axis == AXIS_X ? 0 : at, label);
}

void panels_add_cache_edge(Panels *panels, guint panel, double x, double y, double width,
                           double height) {
    FIGURE_ROW(panels->figure, "caches", panel + 1, x, y, width, height);
    panels->marked = true;
}
