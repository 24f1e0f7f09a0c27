/* What the figures of sweeps share: a panel for each, which plots/panels.gp frames. A place is in
 * pixels from the bottom left corner of a panel's plot. */
#ifndef REPORT_COMPARISON_PANELS_H
#define REPORT_COMPARISON_PANELS_H

#include "judge/sweep.h"
#include "report/write/gnuplot.h"

enum { SMALL_FONT = 11, TIC_GAP = 12, TIC_HEIGHT = 16 }; /* in pixels */

typedef struct {
    GPtrArray *all, *kind,
        *shown; /* of Sweep: the comparison's, the lines or grids, those with room */
    double caches[CACHE_LEVELS];
    Figure *figure;
    double plot_width, plot_height;
    bool marked; /* some panel has a cache's mark */
} Panels;

Panels panels_find(const Comparison *comparison, bool grids);
/* Chooses the sweeps, and makes their figure unless there are none. */
void panels_lay_out(Panels *panels, const char *template, double plot_height);
/* Frees the rest and returns the figure. */
Figure *panels_end(Panels *panels);

typedef enum { TEXT_ACROSS, TEXT_DOWN, TEXT_CACHE, TEXT_CELL } TextKind;
void panels_add_text(const Panels *panels, guint panel, TextKind kind, double x, double y,
                     const char *text);

/* Leaves it out if it would touch the one before, which ended at `taken`. */
void panels_add_tic(const Panels *panels, guint panel, Axis axis, double at, const char *label,
                    double *taken);

void panels_add_cache_edge(Panels *panels, guint panel, double x, double y, double width,
                           double height);

#endif
