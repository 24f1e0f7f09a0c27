/* A scoreboard as text and as figures. The caller frees each result. */
#ifndef REPORT_SCOREBOARD_SCOREBOARD_H
#define REPORT_SCOREBOARD_SCOREBOARD_H

#include "judge/scoreboard.h"
#include "report/write/gnuplot.h"
#include "report/write/numbers.h"
#include "report/write/short_names.h"

/* For a terminal, or as Markdown that is ready to paste. */
char *scoreboard_document(const Scoreboard *board, bool markdown);
char *scoreboard_json(const Scoreboard *board);

/* Each is NULL where there is nothing to draw. */
Figure *speed_up_figure(const Scoreboard *board);
Figure *roofline_figure(const Scoreboard *board);

Text format_speed_up(double speed_up);     /* 2.41× */
Text format_share(const Pairing *ceiling); /* 87%; empty for NULL */

/* The names of the cases, in their order. */
ShortNames shorten_standings(const Scoreboard *board, glong columns);

/* "2.41× the best peer's speed, geometric mean of 98 cases" */
Text scoreboard_headline(const Scoreboard *board);

#endif
