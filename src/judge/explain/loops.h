/* Finds the hot loops of the functions that moved. */
#ifndef JUDGE_EXPLAIN_LOOPS_H
#define JUDGE_EXPLAIN_LOOPS_H

#include "judge/explain/blame.h"
#include "judge/explain/explanation.h"

/* Fills in the case's loops, from its functions. False if the code cannot be disassembled. */
bool find_hot_loops(CaseExplanation *item, const GArray *blames, Disassembler *disassembler,
                    GError **error);

#endif
