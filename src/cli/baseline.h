/* A suite's stored baseline. */
#ifndef CLI_BASELINE_H
#define CLI_BASELINE_H

#include "cli/plan.h"

/* Relative where it can be. The caller frees it. */
char *baseline_path(const Live *live);

/* Puts the stored log's side, which it takes, before the one side of `record`. A margin of NAN is
 * wide enough for a shared machine's drift. */
void set_against_stored(Record *record, Record *stored, const char *path, double margin);

/* Prints how the side, whose times are in `record`, differs from the baseline at `path`: by a
 * paired replay, or else by the stored times. A baseline that is missing or unreadable is only a
 * line on standard error, since recording a new one is the cure for that.
 *
 * Then makes the record differ from that baseline in few places, so that two branches' recordings
 * merge: unless `fresh`, a case that did not move takes its stored times back. */
void renew_baseline(const Live *live, const char *path, const LiveSide *side, Record *record,
                    bool fresh);

#endif
