/* Checks of a log's own credibility, before any comparison. */
#ifndef JUDGE_AUDIT_H
#define JUDGE_AUDIT_H

#include "judge/verdict.h"

/* Adds an `implausible` warning for each impossible figure. */
void audit_side(const Side *side, GPtrArray *warnings);

#endif
