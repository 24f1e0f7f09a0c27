#include "judge/threads.h"
#include "report/comparison/comparison.h"
#include "report/write/extremes.h"
#include "report/write/short_names.h"

#include <math.h>

enum { ACROSS = 3, LONGEST_NAME = 40 };
enum { WIDTH = 900, TOP = 76, PANEL_HEIGHT = 170, BOTTOM = 22 }; /* in pixels */

typedef struct {
    const char *name;
    double speedup; /* with its most threads */
    guint panel;    /* from 1; 0 if it is not shown */
} Curve;

static Weight weigh_curve(const void *item, const void *middle) {
    return (Weight){0, *(const double *)middle - log(((const Curve *)item)->speedup)};
}

/* Fills in the curves, and returns those that are shown. */
static GPtrArray *choose_curves(const Speedups *speedups, Curve *curves) {
    for (guint i = 0; i < speedups->points->len; i++) {
        const SpeedupPoint *point = &g_array_index(speedups->points, SpeedupPoint, i);
        if (point->threads != speedups->base_threads)
            curves[point->curve] = (Curve){speedups->names->pdata[point->curve], point->speedup, 0};
    }
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    double middle = 0;
    for (guint i = 0; i < speedups->names->len; i++) {
        g_ptr_array_add(all, &curves[i]);
        middle += log(curves[i].speedup) / speedups->names->len;
    }
    GPtrArray *chosen = choose_extremes(all, ACROSS * figure_room(TOP + BOTTOM, PANEL_HEIGHT),
                                        weigh_curve, &middle);
    for (guint i = 0; i < chosen->len; i++)
        ((Curve *)chosen->pdata[i])->panel = i + 1;
    return chosen;
}

static void add_points(Figure *figure, const Speedups *speedups, const Curve *curves) {
    double last_threads = 0, highest = 1;
    for (guint i = 0; i < speedups->points->len; i++) {
        const SpeedupPoint *point = &g_array_index(speedups->points, SpeedupPoint, i);
        if (!curves[point->curve].panel)
            continue;
        FIGURE_ROW(figure, "points", curves[point->curve].panel, point->threads, point->speedup,
                   fmin(point->low, point->speedup), fmax(point->high, point->speedup));
        if (point->threads > last_threads)
            figure_push_number(figure, "threads", point->threads);
        last_threads = point->threads;
        highest = fmax(highest, point->speedup);
    }
    figure_number(figure, "highest", fmax(highest, last_threads / speedups->base_threads));
}

Figure *threads_figure(const void *subject) {
    const Comparison *comparison = subject;
    g_auto(Speedups) speedups = speedups_find(comparison);
    if (!speedups.names->len)
        return NULL;
    g_autofree Curve *curves = g_new0(Curve, speedups.names->len);
    g_autoptr(GPtrArray) chosen = choose_curves(&speedups, curves);
    guint panels = chosen->len, rows = (panels + ACROSS - 1) / ACROSS;
    Figure *figure = figure_new("threads", WIDTH, TOP + (int)rows * PANEL_HEIGHT + BOTTOM);
    figure_number(figure, "all_cases", speedups.names->len);
    figure_number(figure, "base", speedups.base_threads);
    figure_number(figure, "across", MIN(panels, ACROSS));
    figure_number(figure, "top", TOP);
    figure_number(figure, "panel_height", PANEL_HEIGHT);
    g_auto(ShortNames) shown =
        shorten_items(chosen, offsetof(Curve, name), G_MAXLONG, LONGEST_NAME);
    for (guint i = 0; i < panels; i++)
        figure_push_string(figure, "name", shown.names->pdata[i]);
    add_points(figure, &speedups, curves);
    return figure;
}
