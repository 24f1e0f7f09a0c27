/* Finds the commits that made a case slower. */
#ifndef JUDGE_HISTORY_BISECT_H
#define JUDGE_HISTORY_BISECT_H

#include "judge/history/probe.h"

/* Pairs the series' ends, which gives its overall change. If the last is slower, halves the line
 * for as long as a half is slower, and adds a finding wherever that ends. Every finding rests on a
 * direct pairing of its own two points. A case that the first point lacks is searched from the
 * first that has it, which becomes the anchor. */
void bisect_series(Series *series, const Prober *prober, GPtrArray *warnings);

#endif
