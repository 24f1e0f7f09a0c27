/* Shows what a new baseline accepts. */
#ifndef CLI_BASELINE_H
#define CLI_BASELINE_H

#include "cli/plan.h"

/* Prints how `subject`, whose times are in `record`, differs from the baseline at `path`: by a
 * paired replay, or else by the stored times. A baseline that is missing or unreadable is only a
 * line on standard error, since recording a new one is the cure for that. */
void show_what_moved(const Live *live, const char *path, const LiveSide *subject,
                     const Record *record);

#endif
