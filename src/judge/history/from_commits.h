/* Takes a history's points: each case at each revision, paired with an anchor. */
#ifndef JUDGE_HISTORY_FROM_COMMITS_H
#define JUDGE_HISTORY_FROM_COMMITS_H

#include "judge/history/probe.h"

/* Adds a series for each name, along the timeline's line. A case that the timeline's anchor cannot
 * run is anchored at the first revision that can. Where a revision runs a case but cannot be paired
 * with its anchor, as when the buffers changed, a new series starts. */
void survey_line(Timeline *timeline, const GPtrArray *names, const Prober *prober);

#endif
