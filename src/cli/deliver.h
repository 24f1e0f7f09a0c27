/* Writes a report's files. */
#ifndef CLI_DELIVER_H
#define CLI_DELIVER_H

#include "cli/cli.h"
#include "report/write/gnuplot.h"

enum {
    FIGURE_DISTRIBUTION,
    FIGURE_FOREST,
    FIGURE_SCALING,
    FIGURE_POWER,
    FIGURE_SPEEDUP,
    FIGURE_KINDS
};

typedef struct {
    char *markdown, *json;
    char *page, *junit;            /* if NULL, an earlier report's is removed */
    char *samples;                 /* a native log; if NULL, an earlier samples.log is left alone */
    Figure *figures[FIGURE_KINDS]; /* NULL where this report has none */
} ReportFiles;

/* Replaces the report in the directory, and frees the files. A figure that cannot be drawn is
 * only a note on standard error. */
bool save_report(ReportFiles files, const char *directory, GError **error);

/* Draws and frees the figures. A NULL one has the bundle remove any earlier figure of its name. */
void add_figures(Bundle *bundle, Figure *const *figures, const char *const *names, int count);

#endif
