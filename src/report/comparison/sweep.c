/* The change against the parameter, for each line of cases. */
#include "report/comparison/chart.h"
#include "report/comparison/comparison.h"
#include "report/comparison/panels.h"

#include <math.h>

enum { LINE_HEIGHT = 114, CHANGE_TIC_SPACING = 20 }; /* in pixels */

/* A parameter that spans less than this factor gets an even axis. */
#define LOGARITHMIC_SPAN 8.0

static double line_x(const Panels *panels, const Sweep *line, guint index) {
    double first = sweep_point(line, 0)->at[AXIS_X], at = sweep_point(line, index)->at[AXIS_X];
    double last = sweep_point(line, line->points->len - 1)->at[AXIS_X];
    double share = first > 0 && last >= LOGARITHMIC_SPAN * first
                       ? log(at / first) / log(last / first)
                       : (at - first) / (last - first);
    return (0.04 + 0.92 * share) * panels->plot_width;
}

/* Where the bytes of a call first outgrow each cache, between the cases on either side. */
static void mark_line(Panels *panels, guint panel, const Sweep *line) {
    double taken = -INFINITY;
    for (int level = 0; level < CACHE_LEVELS; level++) {
        double size = panels->caches[level];
        for (guint i = 1, last = 0; i < line->points->len; i++) {
            last = sweep_point(line, i - 1)->bytes > 0 ? i - 1 : last;
            double from = sweep_point(line, last)->bytes, to = sweep_point(line, i)->bytes;
            if (!(from > 0 && from <= size && size <= to && from < to))
                continue;
            double left = line_x(panels, line, last);
            double x = left + log(size / from) / log(to / from) * (line_x(panels, line, i) - left);
            Text label = size >= 1 << 20 ? format_text("L%d %g MiB", level + 1, size / (1 << 20))
                                         : format_text("L%d %g KiB", level + 1, size / 1024);
            double half = (text_pixels(label.text, SMALL_FONT, false) + TIC_GAP) / 2;
            panels_add_cache_edge(panels, panel, x, 0, 0, panels->plot_height);
            panels_add_text(panels, panel, TEXT_CACHE, fmax(x, taken + half),
                            panels->plot_height + 9, label.text);
            taken = fmax(x, taken + half) + half;
            break;
        }
    }
}

/* The axis holds every estimate and margin. One wild interval is cut at its end. */
static void add_line(Panels *panels, guint panel) {
    const Sweep *line = panels->shown->pdata[panel];
    double low = 0, high = 0, taken = -INFINITY;
    for (guint i = 0; i < line->points->len; i++) {
        const Result *result = sweep_point(line, i)->result;
        double change = isfinite(log(result->ratio)) ? log(result->ratio) : 0;
        low = fmin(low, fmin(change, -log1p(result->margin)));
        high = fmax(high, fmax(change, log1p(result->margin)));
    }
    double spare = 0.15 * (high - low), scale = panels->plot_height / (high - low + 2 * spare);
    low -= spare;
    for (guint i = 0; i < line->points->len; i++) {
        const Result *result = sweep_point(line, i)->result;
        double x = line_x(panels, line, i), margin = log1p(result->margin);
        FIGURE_ROW(panels->figure, "points", panel + 1, x, (log(result->ratio) - low) * scale,
                   (log(result->low) - low) * scale, (log(result->high) - low) * scale,
                   result->verdict, (-margin - low) * scale, (margin - low) * scale);
        panels_add_tic(panels, panel, AXIS_X, x, sweep_point(line, i)->label[AXIS_X], &taken);
    }
    g_autoptr(GArray) tics = change_tics(low, high + spare, CHANGE_TIC_SPACING / scale);
    for (guint i = 0; i < tics->len; i++)
        panels_add_text(panels, panel, TEXT_DOWN, 0, (values_of(tics)[i] - low) * scale,
                        format_tic(exp(values_of(tics)[i])).text);
    figure_push_number(panels->figure, "zero", -low * scale);
    mark_line(panels, panel, line);
}

Figure *sweep_figure(const void *subject) {
    Panels panels = panels_find(subject, false);
    panels_lay_out(&panels, "sweep", LINE_HEIGHT * (panels.kind->len > 2 ? 1 : 2));
    for (guint panel = 0; panel < panels.shown->len; panel++)
        add_line(&panels, panel);
    return panels_end(&panels);
}
