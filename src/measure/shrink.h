/* Makes a failed check as small and as plain as it can, and writes it down to be replayed. */
#ifndef MEASURE_SHRINK_H
#define MEASURE_SHRINK_H

#include "side/worker_process.h"

/* Takes a JOB_DRAW that should fail. If it does, in a process of its own, the job is left at the
 * least case and draw that were found to fail too, and `failure` is their answer. */
bool shrink_failure(Job *job, double timeout, Answer *failure);

/* "operator key=value ... draw=...", which the caller frees; and back. */
char *draw_format(const Job *job);
bool draw_parse(const char *text, Job *job, GError **error);

#endif
