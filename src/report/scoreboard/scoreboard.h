/* A scoreboard as text and as figures. */
#ifndef REPORT_SCOREBOARD_SCOREBOARD_H
#define REPORT_SCOREBOARD_SCOREBOARD_H

#include "judge/scoreboard.h"
#include "report/write/document.h"
#include "report/write/gnuplot.h"
#include "report/write/json.h"
#include "report/write/numbers.h"
#include "report/write/short_names.h"

void scoreboard_document(Document *document, const void *subject);
void scoreboard_json(json_object *root, const void *subject);

Figure *peers_figure(const void *subject);
Figure *roofline_figure(const void *subject);

/* The rounds against each yardstick, as against-NAME.log. */
void scoreboard_logs(Bundle *bundle, const void *subject);

Text format_speed_up(double speed_up);   /* 2.41× */
Text format_share(const Score *ceiling); /* 87%; empty for NULL */

/* "2.41× [2.30, 2.52] the best peer's speed, geometric mean of 98 cases" */
Text scoreboard_headline(const Scoreboard *board);

#endif
