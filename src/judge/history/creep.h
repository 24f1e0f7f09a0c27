/* Finds slow change that no step explains. */
#ifndef JUDGE_HISTORY_CREEP_H
#define JUDGE_HISTORY_CREEP_H

#include "judge/history/levels.h"
#include "judge/history/probe.h"

/* Adds a finding for the greatest rise of the levels, and for the greatest fall, that is as large
 * as the margin once the jumps at the cuts are left out. With a prober it must hold when its ends
 * are paired directly. `cases` share the 5%. */
void find_creep(const Levels *levels, const Prober *prober, double margin, guint cases);

#endif
