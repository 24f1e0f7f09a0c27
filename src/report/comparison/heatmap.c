/* A heat map for each grid of cases. */
#include "report/comparison/comparison.h"
#include "report/comparison/panels.h"
#include "report/write/numbers.h"

#include <math.h>

enum { CELL_HEIGHT = 30 }; /* in pixels */

static int by_value(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Of double, in rising order, each once. */
static GArray *values_along(const Sweep *grid, Axis axis) {
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < grid->points->len; i++)
        g_array_append_vals(values, &sweep_point(grid, i)->at[axis], 1);
    g_array_sort(values, by_value);
    guint kept = 1;
    for (guint i = 1; i < values->len; i++)
        if (values_of(values)[i] > values_of(values)[kept - 1])
            g_array_index(values, double, kept++) = values_of(values)[i];
    return g_array_set_size(values, kept);
}

typedef struct {
    guint across, down;
    double width, height;      /* of one */
    const SweepPoint **points; /* row by row from the bottom; NULL where there is no case */
} Cells;

static Cells cells_of(const Panels *panels, guint panel) {
    const Sweep *grid = panels->shown->pdata[panel];
    g_autoptr(GArray) xs = values_along(grid, AXIS_X), ys = values_along(grid, AXIS_Y);
    Cells cells = {xs->len, ys->len, panels->plot_width / xs->len, panels->plot_height / ys->len,
                   g_new0(const SweepPoint *, (gsize)xs->len * ys->len)};
    for (guint i = 0; i < grid->points->len; i++) {
        const SweepPoint *point = sweep_point(grid, i);
        guint column = 0, row = 0;
        g_array_binary_search(xs, &point->at[AXIS_X], by_value, &column);
        g_array_binary_search(ys, &point->at[AXIS_Y], by_value, &row);
        cells.points[row * cells.across + column] = point;
    }
    return cells;
}

static void add_grid_tics(const Panels *panels, guint panel, const Cells *cells, Axis axis) {
    guint count = axis == AXIS_X ? cells->across : cells->down, all = cells->across * cells->down;
    guint step = axis == AXIS_X ? 1 : cells->across, stride = axis == AXIS_X ? cells->across : 1;
    double taken = -INFINITY, size = axis == AXIS_X ? cells->width : cells->height;
    for (guint i = 0; i < count; i++) {
        guint at = i * step;
        while (!cells->points[at] && at + stride < all)
            at += stride;
        if (cells->points[at])
            panels_add_tic(panels, panel, axis, (i + 0.5) * size, cells->points[at]->label[axis],
                           &taken);
    }
}

static bool straddle(const SweepPoint *a, const SweepPoint *b, double size) {
    return a && b &&
           ((a->bytes <= size && size < b->bytes) || (b->bytes <= size && size < a->bytes));
}

/* A line between the cells that fit in a cache and those that do not, named where it starts. */
static void mark_grid(Panels *panels, guint panel, const Cells *cells, int level) {
    bool named = false;
    for (guint i = 0; i < 2 * cells->across * cells->down; i++) {
        guint at = i / 2, column = at % cells->across, row = at / cells->across;
        bool upright = i % 2 == 0;
        if (!(upright ? column : row) ||
            !straddle(cells->points[at], cells->points[at - (upright ? 1 : cells->across)],
                      panels->caches[level]))
            continue;
        double x = column * cells->width, y = row * cells->height;
        panels_add_cache_edge(panels, panel, x, y, upright ? 0 : cells->width,
                              upright ? cells->height : 0);
        if (!named)
            panels_add_text(panels, panel, TEXT_CACHE, x + (upright ? 0 : cells->width),
                            y + (upright ? cells->height : 0), format_text("L%d", level + 1).text);
        named = true;
    }
}

static void add_grid(Panels *panels, guint panel) {
    Cells cells = cells_of(panels, panel);
    for (guint at = 0; at < cells.across * cells.down; at++) {
        if (!cells.points[at])
            continue;
        const Result *result = cells.points[at]->result;
        guint column = at % cells.across, row = at / cells.across;
        double x = (column + 0.5) * cells.width, y = (row + 0.5) * cells.height;
        FIGURE_ROW(panels->figure, "cells", panel + 1, x, y, cells.width, cells.height,
                   result->verdict, isfinite(log(result->ratio)) ? fabs(log(result->ratio)) : 0);
        Text text = isfinite(result->ratio) ? format_change(result->ratio)
                                            : format_text("%s", verdict_name(result->verdict));
        if (cells.height >= TIC_HEIGHT &&
            fmax(text_pixels(text.text, SMALL_FONT, false),
                 text_pixels("+00.0%", SMALL_FONT, false)) <= cells.width)
            panels_add_text(panels, panel, TEXT_CELL, x, y, text.text);
    }
    add_grid_tics(panels, panel, &cells, AXIS_X);
    add_grid_tics(panels, panel, &cells, AXIS_Y);
    for (int level = 0; level < CACHE_LEVELS; level++)
        mark_grid(panels, panel, &cells, level);
    g_free((void *)cells.points);
}

Figure *heatmap_figure(const void *subject) {
    Panels panels = panels_find(subject, true);
    guint down = 0;
    for (guint i = 0; i < panels.kind->len; i++) {
        g_autoptr(GArray) values = values_along(panels.kind->pdata[i], AXIS_Y);
        down = MAX(down, values->len);
    }
    panels_lay_out(&panels, "heatmap", down * CELL_HEIGHT);
    double largest = log1p(((const Comparison *)subject)->margin);
    for (guint panel = 0; panel < panels.shown->len; panel++) {
        const Sweep *grid = panels.shown->pdata[panel];
        add_grid(&panels, panel);
        for (guint i = 0; i < grid->points->len; i++)
            if (is_flag(sweep_point(grid, i)->result->verdict))
                largest = fmax(largest, fabs(log(sweep_point(grid, i)->result->ratio)));
    }
    if (panels.figure)
        figure_number(panels.figure, "largest", largest);
    return panels_end(&panels);
}
