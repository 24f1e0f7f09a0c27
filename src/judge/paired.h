/* The sequential test for paired rounds. Its verdict depends only on the rounds and the number
 * of cases, so a saved log gives the verdict that its run gave. */
#ifndef JUDGE_PAIRED_H
#define JUDGE_PAIRED_H

#include "judge/verdict.h"

/* Looks come after 5, 10, 20 ... 1280 rounds, and once more wherever the budget ends. */
enum { PAIRED_FIRST_LOOK = 5, PAIRED_LAST_LOOK = 1280, PAIRED_LOOKS = 10 };

/* One interruption can double a round's total, and a rare unlucky layout moves its median. */
#define MEDIANS_TRIM 0.1
#define TOTALS_TRIM 0.2

/* Fills in the verdict, the reason, the ratio and the intervals, from the after side's samples.
 * `cases` is how many share the suite's 5%. Adds a `tail` warning where only the totals flag. */
void judge_paired(const Benchmark *after, guint cases, double margin, Result *result,
                  GPtrArray *warnings);

/* Whether a case may stop now: it stands at a look, and its verdict is settled, or its times have
 * too few digits for one. */
bool paired_is_decided(const Benchmark *after, guint cases, double margin);

/* When a case has had enough paired rounds. */
typedef struct {
    double margin;     /* unless the case has its own */
    guint sharing;     /* how many cases share the 5% chance of a false flag */
    guint least, most; /* between these, it stops at the first look at which it is decided... */
    double seconds;    /* ...or, unless this is 0, at which its rounds have taken this long */
} Goal;

static inline Goal goal_of_rounds(guint rounds) {
    return (Goal){.least = rounds, .most = rounds};
}

/* It depends on the rounds alone, so a run that takes up stored ones stops where the first did. */
bool goal_is_met(Goal goal, const Benchmark *before, const Benchmark *after);

#endif
