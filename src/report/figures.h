/* The figures of a report. Each is NULL where there is nothing to draw. */
#ifndef REPORT_FIGURES_H
#define REPORT_FIGURES_H

#include "judge/overview.h"
#include "report/write/gnuplot.h"

/* Each case's change and interval, against the margin. */
Figure *forest_figure(const Comparison *comparison);

/* Each case's times before and after, a mark a sample. */
Figure *distribution_figure(const Comparison *comparison);

/* Each case's speed-up against threads, where the sides differ in them. */
Figure *speedup_figure(const Comparison *comparison);

/* Time and throughput against size, for each family. */
Figure *scaling_figure(const Overview *overview);

#endif
