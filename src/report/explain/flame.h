/* The differential flame graph. */
#ifndef REPORT_EXPLAIN_FLAME_H
#define REPORT_EXPLAIN_FLAME_H

#include "judge/explain/explanation.h"

/* Appends HTML: each side's stacks on one scale, with the functions that moved in colour. */
void flame_graph(GString *out, const CaseExplanation *item);

#endif
