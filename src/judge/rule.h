/* The rule that turns an estimate of the log ratio into a verdict. Both methods share it. */
#ifndef JUDGE_RULE_H
#define JUDGE_RULE_H

#include "judge/verdict.h"
#include "stats/estimate.h"

#define ALPHA 0.05

typedef struct {
    double margin;
    double flag_alpha; /* of the interval that must lie beyond half the margin */
    double same_alpha; /* of the interval that must lie within the margin */
} Rule;

/* Slower, faster, same or inconclusive. */
Verdict rule_verdict(Rule rule, Estimate change);

/* Fills in the verdict, the ratio and the intervals. */
void rule_apply(Rule rule, Estimate change, Result *result);

/* Why an estimate from `count` rounds or runs is inconclusive, and about how many more would
 * decide. `unit` is "round" or "run". The caller frees it. */
char *rule_shortfall(Rule rule, Estimate change, double count, const char *unit);

#endif
