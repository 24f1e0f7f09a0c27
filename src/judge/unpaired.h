/* The test for sides that were measured apart: Yuen's, on log times. */
#ifndef JUDGE_UNPAIRED_H
#define JUDGE_UNPAIRED_H

#include "judge/verdict.h"
#include "stats/estimate.h"

/* Fills in the verdict, the reason, the ratio and the intervals, from the result's two summaries.
 * `cases` is how many share the 5%. */
void judge_unpaired(guint cases, double margin, Result *result);

/* One side's log time. With a single sample, its error is NAN. */
Estimate log_time(const Summary *summary);

/* The standard error that printing a time with few digits puts in its log. */
double rounding_error(const Summary *summary);

#endif
