/* Fills in a timeline: its points, from commits or from logs, and then where they changed. */
#ifndef JUDGE_HISTORY_HISTORY_H
#define JUDGE_HISTORY_HISTORY_H

#include "judge/history/probe.h"
#include "judge/judge.h"

/* Adds a series for each name, along the timeline's line. A case that the timeline's anchor cannot
 * run is anchored at the first revision that can. Where a revision runs a case but cannot be paired
 * with its anchor, as when the buffers changed, a new series starts. */
void survey_line(Timeline *timeline, const GPtrArray *names, const Prober *prober);

/* Gives an empty timeline a revision for each FolderLog and a series for each name that the
 * options' filter takes. Warns wherever the configuration changes in a way that is not in their
 * `vary`. False if that leaves nothing to compare. */
bool timeline_from_logs(Timeline *timeline, const GPtrArray *logs, const JudgeOptions *options,
                        GError **error);

/* Fills in each series' findings, levels and overall change. With a prober, the points only suggest
 * where to look, and a step is what pairing two neighbours directly confirms; its `sharing` is set
 * here. With NULL the points are unpaired, and are all the evidence. */
void judge_history(Timeline *timeline, const Prober *prober);

/* Pairs the series' ends, which gives its overall change. If the last is slower, halves the line
 * for as long as a half is slower, and adds a finding wherever that ends. Every finding rests on a
 * direct pairing of its own two points. A case that the first point lacks is searched from the
 * first that has it, which becomes the anchor. */
void bisect_series(Series *series, const Prober *prober, GPtrArray *warnings);

#endif
