/* Lays each stack's time on one function, by rules that are the same for both sides. */
#ifndef JUDGE_EXPLAIN_BLAME_H
#define JUDGE_EXPLAIN_BLAME_H

#include "judge/explain/profile.h"

typedef struct {
    const Stack *stack;
    double ns[2];         /* over all the rounds, a call */
    const char *function; /* NULL for an idle thread of OpenMP's */
    const char *line, *inlined_in;
    const char *callee; /* the function of the runtime that it was in, or NULL */
    bool in_openmp;     /* that is OpenMP's */
    guint site;         /* the function's, in the stack */
    GPtrArray *names;   /* of the whole stack, the outermost first */
} Blame;

/* Of Blame, one for each of the profile's stacks. Warns of missing symbols and lines. */
GArray *blame_stacks(const Profile *profile, GPtrArray *warnings);

#endif
