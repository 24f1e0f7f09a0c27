/* What judging gives: all that a report of a comparison shows. */
#ifndef JUDGE_VERDICT_H
#define JUDGE_VERDICT_H

#include "judge/summary.h"

#define DEFAULT_MARGIN 0.02

/* In the order in which reports list them. */
typedef enum {
    VERDICT_FAILED,
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_INCONCLUSIVE,
    VERDICT_SAME,
    VERDICT_REMOVED,
    VERDICT_ADDED,
    VERDICT_SKIPPED,
    VERDICT_COUNT
} Verdict;

const char *verdict_name(Verdict verdict);

static inline bool is_flag(Verdict verdict) {
    return verdict == VERDICT_SLOWER || verdict == VERDICT_FASTER;
}

typedef enum { USAGE_CPU, USAGE_MEMORY, USAGE_KINDS } UsageKind;

/* What a command used besides time, in nanoseconds or bytes. What is unknown is NAN. */
typedef struct {
    double before, after;    /* medians */
    double ratio, low, high; /* with the plain 95% interval */
} Usage;

/* Ratios are after ÷ before. What is unknown is NAN. */
typedef struct {
    const char *name;
    Verdict verdict;
    char *reason;            /* for inconclusive, failed, skipped and declined; else NULL */
    double ratio, low, high; /* with the plain 95% interval */
    double corrected_low, corrected_high; /* for the number of cases and of looks */
    double p_mann_whitney;
    double margin; /* its own, or else the comparison's */
    Summary before, after;
    Usage usage[USAGE_KINDS];
    bool excused;   /* it is within an accepted slowdown; `reason` then explains a slower one too */
    bool by_totals; /* its ratio follows the rounds' total times, and not their typical calls */
    bool disputed;  /* it is inconclusive because those two disagree */
    bool by_cpu;    /* its times are CPU times */
} Result;

typedef struct {
    const char *key, *before, *after; /* a value is NULL where the side lacks the key */
    bool moves_timings;
    bool intended; /* it is the experiment */
} Difference;

/* Whether it makes the sides not comparable. */
static inline bool is_blocking(const Difference *difference) {
    return difference->moves_timings && !difference->intended;
}

/* Borrows from the records that it was made from. */
typedef struct {
    const Side *before, *after;
    bool paired;
    double margin;
    GArray *results;     /* of Result, in the order of the input */
    GArray *differences; /* of Difference */
    GArray *agreements;  /* likewise: the settings of machine and build that are the same */
    GPtrArray *warnings; /* of Warning: the records' and the judge's */
    bool comparable;     /* no difference moves timings without being intended */
    guint counts[VERDICT_COUNT];
    double geometric_mean; /* of the ratios that there are */
    /* The geometric means of their bounds: an interval that holds even if the cases all err
     * together, as drift makes them. NAN if one has no interval. */
    double mean_low, mean_high;
    guint rows_used, rows_unread;
    const char *readings[2]; /* see Record; one for each log */
} Comparison;

#endif
