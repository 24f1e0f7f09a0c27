/* How each kind of side is run under the sampler. A side's own fault is ERROR_CASE_FAILED. */
#ifndef MEASURE_RUNNERS_SAMPLED_H
#define MEASURE_RUNNERS_SAMPLED_H

#include "measure/runners/command_session.h"
#include "measure/runners/program_duet.h"

/* Each gives one round, as a runner's `sample` does. */
bool sample_module(LiveRun *run, Task *task, Sampling *sampling, GError **error);
bool sample_duet(DuetRequest request, Sampling *sampling, GError **error);
bool sample_commands(Session *session, Contender *const *contenders, Sampling *sampling,
                     GError **error);
bool sample_whole_programs(LiveRun *run, const Task *task, Sampling *sampling, GError **error);

#endif
