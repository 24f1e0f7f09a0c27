/* Each function's time on each side, and whether it moved. */
#ifndef JUDGE_EXPLAIN_FUNCTIONS_H
#define JUDGE_EXPLAIN_FUNCTIONS_H

#include "judge/explain/blame.h"
#include "judge/explain/explanation.h"

/* The chance that any function of unchanged code is said to have moved, over a whole run. */
#define MOVED_ALPHA 0.01

/* Fills in the case's totals, functions and paths. `cases` is how many share that chance. */
void weigh_functions(CaseExplanation *item, const Profile *profile, const GArray *blames,
                     double margin, guint cases);

#endif
