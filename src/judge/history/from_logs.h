/* Takes a history's points from separate logs. */
#ifndef JUDGE_HISTORY_FROM_LOGS_H
#define JUDGE_HISTORY_FROM_LOGS_H

#include "judge/history/timeline.h"
#include "judge/judge.h"

/* Gives an empty timeline a revision for each FolderLog and a series for each name that the
 * options' filter takes. Warns wherever the configuration changes in a way that is not in their
 * `vary`. False if that leaves nothing to compare. */
bool timeline_from_logs(Timeline *timeline, const GPtrArray *logs, const JudgeOptions *options,
                        GError **error);

#endif
