/* Where a case's time moved, and what changed there. Times are CPU time a call, over all threads.
 * Texts are interned, and arrays of two are before and after. */
#ifndef JUDGE_EXPLAIN_EXPLANATION_H
#define JUDGE_EXPLAIN_EXPLANATION_H

#include "judge/explain/profile.h"
#include "judge/verdict.h"

/* A part of a function's time. */
typedef struct {
    const char *name;
    double ns[2];
} Share;

/* Its time includes that of the language's runtime where it calls that, but no other callee's. */
typedef struct {
    const char *name;
    double ns[2];
    double low, high; /* the plain 95% interval of after − before */
    bool moved;
    const char *alias; /* its likely name on the other side, if it has none of this name there */
    /* Its change. Of two aliases, the one with more time has their sum, if that is clear of 0. */
    double net_ns;
    const char *inlined_in[2]; /* where most of its time is, unless that is in its own symbol */
    GArray *lines, *callees;   /* of Share, the greatest change first; callees are the runtime's */
} Function;

/* A stack of names, the outermost first. */
typedef struct {
    const char **names; /* up to a NULL */
    guint own_depth;    /* that many reach the function that has its time; the rest are runtime */
    double ns[2];
} Path;

typedef struct {
    const char *kind; /* a short lower-case word that scripts may match */
    const char *message;
} LoopFinding;

/* Two instructions side by side. Either may be NULL. */
typedef struct {
    const char *text[2];
    double ns[2];
} LoopRow;

/* The innermost loop in which a function's time moved. */
typedef struct {
    const char *function;
    const char *symbol[2]; /* that the loop is in; NULL where none was found */
    GArray *rows;          /* of LoopRow */
    GArray *findings;      /* of LoopFinding */
} HotLoop;

typedef struct {
    const Counter *counter;
    double values[2]; /* medians; NAN if it was not counted */
} Count;

typedef struct {
    const char *name;
    const Result *result; /* NULL for a whole program of several cases */
    const char *reason;   /* why it has no explanation; else NULL */
    bool failed;
    guint rounds, samples;
    double ns[2];            /* of all the functions */
    double idle_ns[2];       /* of OpenMP's threads, waiting for work */
    double team_ns[2];       /* the part of `ns` that is spent in OpenMP's runtime */
    GArray *functions;       /* of Function, the greatest change first */
    guint moved;             /* how many of them */
    const Function *culprit; /* the one that moved most the verdict's way, or NULL */
    bool unaccounted;        /* CPU time has under half of the verdict's change */
    GArray *paths;           /* of Path, in the order of their names */
    GArray *loops;           /* of HotLoop, for the functions that moved most */
    GArray *counts;          /* of Count */
} CaseExplanation;

/* Borrows from the comparison and the profiles. */
typedef struct {
    const Comparison *comparison;
    GArray *cases;       /* of CaseExplanation, the slower ones first */
    GPtrArray *warnings; /* of Warning: the comparison's, and its own */
} Explanation;

static inline double change_of(const double ns[2]) {
    return ns[1] - ns[0];
}

/* 1 for more time and -1 for less, even if that is not confirmed; 0 where the verdict has no sign.
 */
static inline int direction_of(const Result *result) {
    if (!result || result->verdict == VERDICT_SAME)
        return 0;
    return is_flag(result->verdict) ? (result->verdict == VERDICT_SLOWER ? 1 : -1)
                                    : (result->low > 1) - (result->high < 1);
}

/* Where nothing moved, their order is only noise. */
static inline bool names_functions(const CaseExplanation *item) {
    return item->moved || (item->result && is_flag(item->result->verdict));
}

#endif
