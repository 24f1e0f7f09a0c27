/* What the forest plot and the distribution figure share: a row for each case, names on the left,
 * and a logarithmic axis of ratios. plots/chart.gp draws that frame. */
#ifndef REPORT_COMPARISON_CHART_H
#define REPORT_COMPARISON_CHART_H

#include "report/write/extremes.h"
#include "report/write/gnuplot.h"
#include "report/write/phrases.h"

typedef struct {
    const Comparison *comparison;
    GPtrArray *results; /* the ranked results that get a row */
    ShortNames names;
    bool compact; /* so many rows that each must be low */
    Figure *figure;
    double width, plot_pixels;
    double low, high; /* the axis, as log ratios */
} Chart;

/* In pixels. */
typedef struct {
    double row_height, compact_row_height;
    double left;       /* between the names and the plot */
    double right;      /* for the columns after the plot */
    bool always_timed; /* even a compact row gives its times */
} ChartLayout;

/* The comparison has at least one result. */
Chart chart_begin(const Comparison *comparison, const char *name, ChartLayout layout);
/* Frees the rest of the chart and returns its figure. */
Figure *chart_end(Chart *chart);

/* Sets an axis that covers these log ratios, with room to spare. */
void chart_axis(Chart *chart, double low, double high);

/* A NULL title gives the comparison's headline. The legend of names goes before the subtitle. */
void chart_titles(Chart *chart, const char *title, const char *subtitle);

/* Of double: round log ratios for an axis, at least this far apart. The caller frees it. */
GArray *change_tics(double low, double high, double least_gap);

/* Of a Result, for choose_extremes(). */
Weight weigh_result(const void *item, const void *context);

#endif
