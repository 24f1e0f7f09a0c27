/* Several candidates at one case, from the verdicts of their pairs. One is beaten once any other is
 * shown to be faster. Every pair shares the 5%, measured or not, so that holds whichever pairs the
 * rounds themselves picked out. */
#ifndef JUDGE_CONTEST_H
#define JUDGE_CONTEST_H

#include "judge/verdict.h"

enum { MOST_CANDIDATES = 32, NOBODY = -1 };

/* Pairs are numbered (0, 1), (0, 2), (1, 2), (0, 3) and so on. The lower is the before side. */
static inline int pair_count(int candidates) {
    return candidates * (candidates - 1) / 2;
}

static inline int pair_index(int one, int other) {
    return pair_count(MAX(one, other)) + MIN(one, other);
}

int pair_member(int pair, int side);

/* What a record calls that pair's case: NAME/pair=1,2. The caller frees it. */
char *pair_name(const char *name, int pair);

typedef struct {
    int count;
    const Result *pairs;
    const Benchmark *endings[MOST_CANDIDATES]; /* where it failed or was skipped; or NULL */
    int beaters[MOST_CANDIDATES];              /* who beat it by the most, or NOBODY */
    int leader;                                /* an unbeaten one, or NOBODY */
} Contest;

/* It borrows the results. */
Contest contest_of(const Result *pairs, int count);

static inline bool is_unbeaten(const Contest *contest, int candidate) {
    return !contest->endings[candidate] && contest->beaters[candidate] == NOBODY;
}

/* Rounds go only to the leader against each of the unbeaten. */
bool contest_wants(const Contest *contest, int pair);

/* A log ratio, and how far its corrected interval reaches either way. What is unknown is NAN. */
typedef struct {
    double value, reach;
} Gap;

/* Each candidate against one, along the chain of measured pairs that gives the narrowest interval.
 */
void contest_gaps(const Contest *contest, int from, Gap *gaps);

#endif
