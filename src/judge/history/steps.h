/* Finds the steps and the creep in a history whose points are measured. */
#ifndef JUDGE_HISTORY_STEPS_H
#define JUDGE_HISTORY_STEPS_H

#include "judge/history/probe.h"

/* Fills in each series' findings, levels and overall change. With a prober, the points only suggest
 * where to look, and a step is what pairing two neighbours directly confirms; its `sharing` is set
 * here. With NULL the points are unpaired, and are all the evidence. */
void judge_history(Timeline *timeline, const Prober *prober);

#endif
