/* A sweep is a set of cases whose names differ in one numeric parameter (a line) or two (a grid).
 */
#ifndef JUDGE_SWEEP_H
#define JUDGE_SWEEP_H

#include "judge/verdict.h"

/* The parameters, and for a grid their product. */
typedef enum { AXIS_X, AXIS_Y, AXIS_PRODUCT, AXIS_COUNT } Axis;

typedef struct {
    const Result *result;
    double at[AXIS_COUNT];
    char label[AXIS_COUNT][24]; /* as the name writes it */
    double bytes;               /* that a call moves; NAN if unknown */
} SweepPoint;

/* All the cases within some bounds have this verdict, and no other case has it. */
typedef struct {
    Verdict verdict;
    const SweepPoint *from[AXIS_COUNT], *to[AXIS_COUNT]; /* inclusive; NULL where it is open */
    double least, most;                                  /* of their ratios */
} Region;

typedef struct {
    Region regions[2]; /* the slower and the faster cases, as far as there are any */
    guint region_count;
    guint rest[VERDICT_COUNT];
} Pattern;

typedef struct {
    char *name;          /* with * for what varies, or a letter for a parameter that has no key */
    char *parameters[2]; /* a line has no second */
    GArray *points;      /* of SweepPoint, by y and then x */
    bool regular;        /* its verdicts support a pattern */
    Pattern pattern;
    bool implied;        /* it is a line of a grid whose pattern covers it */
    const Result *worst; /* the case that says most of it */
} Sweep;

static inline const SweepPoint *sweep_point(const Sweep *sweep, guint index) {
    return &g_array_index(sweep->points, SweepPoint, index);
}

/* Of Sweep, the worst first; they borrow from the comparison. The caller frees it. */
GPtrArray *find_sweeps(const Comparison *comparison);

/* In judge/pattern.c. False unless the slower cases fill a region, or there are none and the faster
 * do; and few cases are undecided. */
bool find_pattern(const Sweep *sweep, Pattern *pattern);

/* The sizes in bytes of the data caches on which both sides ran, from L1; NAN where unknown. */
enum { CACHE_LEVELS = 3 };
void find_caches(const Comparison *comparison, double sizes[CACHE_LEVELS]);

#endif
