/* The report of `history` or `bisect`. The caller frees each result. */
#ifndef REPORT_HISTORY_HISTORY_H
#define REPORT_HISTORY_HISTORY_H

#include "judge/history/timeline.h"
#include "report/write/gnuplot.h"

char *timeline_document(const Timeline *timeline, bool markdown);
char *timeline_json(const Timeline *timeline);

/* A panel for each case, named as timeline_command() says. NULL where nothing was measured. */
Figure *timeline_figure(const Timeline *timeline);

/* "history" or "bisect" */
static inline const char *timeline_command(const Timeline *timeline) {
    return timeline->kind == TIMELINE_BISECTION ? "bisect" : "history";
}

/* The findings in a line: "1 step, 1 creep". */
char *timeline_headline(const Timeline *timeline);

#endif
