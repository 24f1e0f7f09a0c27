#include "judge/threads.h"
#include "report/comparison/comparison.h"
#include "report/write/short_names.h"

#include <math.h>

enum { MOST_PANELS = 99, ACROSS = 3, LONGEST_NAME = 40 };
enum { WIDTH = 900, TOP = 76, PANEL_HEIGHT = 170, BOTTOM = 22 }; /* in pixels */

static void add_points(Figure *figure, const Speedups *speedups, guint panels) {
    double last_threads = 0, highest = 1;
    for (guint i = 0; i < speedups->points->len; i++) {
        const SpeedupPoint *point = &g_array_index(speedups->points, SpeedupPoint, i);
        if (point->curve >= panels)
            continue;
        FIGURE_ROW(figure, "points", point->curve + 1, point->threads, point->speedup,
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
    guint panels = MIN(speedups.names->len, MOST_PANELS), rows = (panels + ACROSS - 1) / ACROSS;
    if (!panels)
        return NULL;
    Figure *figure = figure_new("threads", WIDTH, TOP + (int)rows * PANEL_HEIGHT + BOTTOM);
    figure_number(figure, "all_cases", speedups.names->len);
    figure_number(figure, "base", speedups.base_threads);
    figure_number(figure, "across", MIN(panels, ACROSS));
    figure_number(figure, "top", TOP);
    figure_number(figure, "panel_height", PANEL_HEIGHT);
    g_auto(ShortNames) shown =
        shorten_names((const char **)speedups.names->pdata, panels, G_MAXLONG, LONGEST_NAME);
    for (guint i = 0; i < panels; i++)
        figure_push_string(figure, "name", shown.names->pdata[i]);
    add_points(figure, &speedups, panels);
    return figure;
}
