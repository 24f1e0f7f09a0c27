/* Several candidates in order, case by case: all that the report of `abba rank` shows. */
#ifndef JUDGE_RANKING_H
#define JUDGE_RANKING_H

#include "judge/contest.h"
#include "judge/gate.h"
#include "judge/judge.h"

/* A ranking's record is paired, and names its candidates in the settings candidate-1 and so on. */
#define CANDIDATE_KEY "candidate-%d"

/* In the order in which reports list them. */
typedef enum {
    PLACE_BEST,      /* the lowest estimate of the unbeaten */
    PLACE_TIED,      /* unbeaten too, and shown to be within the margin of the leader */
    PLACE_UNDECIDED, /* unbeaten, for want of rounds */
    PLACE_SLOWER,    /* another is shown to be faster */
    PLACE_UNRANKED,  /* there was nothing to set it against */
    PLACE_SKIPPED,
    PLACE_FAILED,
    PLACE_COUNT
} Place;

const char *place_name(Place place);

typedef struct {
    int candidate;
    Place place;
    char *reason;            /* or NULL */
    double ratio, low, high; /* to the best, with the corrected interval; or NAN */
    Summary summary;         /* from its pair with the most rounds */
} Entrant;

typedef struct {
    char *name;
    double margin;
    Entrant entrants[]; /* one for each candidate, the best first */
} RankedCase;

typedef struct {
    const char *name;
    guint places[PLACE_COUNT];
    double
        geometric_mean; /* of its ratios, over the cases that have a best; NAN if one is missing */
    double mean_low, mean_high; /* likewise, of its bounds */
} Candidate;

/* Borrows from its record. */
typedef struct {
    Comparison *pairs;
    int count;
    Candidate candidates[MOST_CANDIDATES];
    GPtrArray *cases;    /* of RankedCase */
    guint decided;       /* how many of them have a best */
    GPtrArray *warnings; /* of Warning, by the cases' own names */
} Ranking;

bool is_ranking(const Record *record);

Ranking *ranking_new(const Record *record, const JudgeOptions *options, GError **error);
void ranking_free(Ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_free)

/* Adds what a Ranking came to. To be slower than the best is no regression. */
void gate_ranking(Gate *gate, const void *subject);

#endif
