/* The report of `history` or `bisect`. */
#ifndef REPORT_HISTORY_HISTORY_H
#define REPORT_HISTORY_HISTORY_H

#include "judge/history/timeline.h"
#include "report/write/document.h"
#include "report/write/gnuplot.h"
#include "report/write/json.h"

void timeline_document(Document *document, const void *subject);
void timeline_json(json_object *root, const void *subject);

/* A panel for each case. */
Figure *timeline_figure(const void *subject);

/* "history" or "bisect" */
static inline const char *timeline_command(const Timeline *timeline) {
    return timeline->kind == TIMELINE_BISECTION ? "bisect" : "history";
}

/* The findings in a line: "1 step, 1 creep". The caller frees it. */
char *timeline_headline(const Timeline *timeline);

#endif
