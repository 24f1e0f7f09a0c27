/* Verdicts and profiles in; an explanation out. */
#ifndef JUDGE_EXPLAIN_EXPLAIN_H
#define JUDGE_EXPLAIN_EXPLAIN_H

#include "judge/explain/explanation.h"
#include "judge/gate.h"

/* `profiles` is of Profile. */
Explanation *explain(const Comparison *comparison, const GPtrArray *profiles,
                     Disassembler *disassembler);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

/* Adds what an Explanation came to. A slower case is what it is for, and does not fail it. */
void gate_explanation(Gate *gate, const void *subject);

#endif
