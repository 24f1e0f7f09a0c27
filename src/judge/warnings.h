/* Gathers the warnings that go with a comparison or a summary. */
#ifndef JUDGE_WARNINGS_H
#define JUDGE_WARNINGS_H

#include "judge/verdict.h"
#include "log/filter.h"

/* Adds the record's own warnings and the audit of each side. Those about a benchmark that the
 * filter leaves out are dropped. `label` says which of two logs this is, or is NULL. */
void gather_warnings(const Record *record, const char *label, const Filter *filter,
                     GPtrArray *warnings);

/* Adds a `noisy` warning if cases stayed inconclusive because their times vary too much. */
void warn_of_noise(Comparison *comparison);

/* Checks a log's own credibility: adds an `implausible` warning for each impossible figure. */
void audit_side(const Side *side, GPtrArray *warnings);

/* The ratio that a paired case's rounds suggest so far, if that is a large loss; otherwise 0.
 * `margin` is the run's. */
double large_loss(const Benchmark *after, double margin);

/* Adds an `unconfirmed` warning for each paired case that stayed inconclusive with such a ratio. */
void warn_of_unconfirmed(Comparison *comparison);

/* The set of names that have an `implausible` warning. The caller frees it. */
GHashTable *implausible_names(const GPtrArray *warnings);

/* Adds an `accuracy` warning for each case whose error has grown several times over. */
void warn_of_accuracy(Comparison *comparison);

#endif
