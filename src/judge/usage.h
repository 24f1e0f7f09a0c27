/* What a command used besides time. It is reported, and never gates. */
#ifndef JUDGE_USAGE_H
#define JUDGE_USAGE_H

#include "judge/verdict.h"

/* From the values of the two sides' samples. Either side may be NULL. */
Usage judge_usage(const Benchmark *before, const Benchmark *after, UsageKind kind, bool paired);

/* Whether it has samples, and the time of each is its CPU time. */
bool is_timed_by_cpu(const Benchmark *benchmark);

#endif
