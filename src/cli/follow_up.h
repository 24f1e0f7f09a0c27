/* The `abba explain` command that a report with a slower case offers. */
#ifndef CLI_FOLLOW_UP_H
#define CLI_FOLLOW_UP_H

#include "cli/flags.h"
#include "judge/history/timeline.h"
#include "measure/timing.h"

/* Sets the call's, for the case that slowed the most. `timing` is that of `abba time`, or NULL. */
void follow_up(Invocation *call, const Comparison *comparison, const Timing *timing);

/* Likewise, for the commits around the greatest slowdown. `suite` may be NULL. */
void follow_up_commits(Invocation *call, const Timeline *timeline, const char *suite);

#endif
