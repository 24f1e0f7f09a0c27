/* The one place that decides an exit status. */
#ifndef JUDGE_GATE_H
#define JUDGE_GATE_H

#include "judge/verdict.h"

enum { EXIT_SLOWER = 1, EXIT_USAGE = 2, EXIT_CASE_FAILED = 3, EXIT_NOT_COMPARABLE = 4 };
/* 128 + SIGINT, as a shell would give: an interrupted run must not pass a gate. */
enum { EXIT_INTERRUPTED = 130 };

/* What a run came to. Its texts are borrowed. */
typedef struct {
    bool strict;         /* --strict was given */
    const char *fault;   /* why it could not do its job, or NULL */
    const char *nothing; /* why it has nothing to compare, or NULL */
    bool failed, shard_missing, incomparable, slower, unproven, no_device, interrupted;
} Gate;

typedef struct {
    int status;
    const char *reason; /* NULL for status 0 */
    bool by_cases;      /* the cases or the configurations account for it */
} Ruling;

Ruling gate_ruling(const Gate *gate);

/* Whether this case fails the gate. */
bool gate_refuses(const Gate *gate, const Result *result);

/* Adds what a Comparison came to. */
void gate_comparison(Gate *gate, const void *subject);

#endif
