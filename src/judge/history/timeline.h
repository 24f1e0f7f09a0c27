/* Cases along a line of commits or logs, and where they changed: all that the reports of `history`
 * and `bisect` show. A timeline owns everything in it. What is unknown is NAN. */
#ifndef JUDGE_HISTORY_TIMELINE_H
#define JUDGE_HISTORY_TIMELINE_H

#include "judge/gate.h"
#include "stats/estimate.h"

/* A commit, or one log of a folder. Any text but the id and the label may be NULL. */
typedef struct {
    char *id, *label; /* in full, and as a table shows it */
    char *date, *subject;
    char **parents; /* of a commit after a line's start; the first is the one on that line */
    char *content;  /* equal for commits whose kernels are the same; NULL if it has none */
    char *fault;    /* why it does not build, or cannot be read */
} Revision;

static inline bool is_merge(const Revision *revision) {
    return revision->parents && g_strv_length(revision->parents) > 1;
}

typedef struct {
    Revision *revision;
    Estimate change; /* the log of its time ÷ the anchor's */
    double ns;       /* its median time */
    double level;    /* the fitted change */
    guint samples;
    Outcome outcome; /* OUTCOME_TIMED also where nothing was tried */
    char *reason;
} Point;

typedef enum {
    FINDING_STEP,      /* one revision made the change */
    FINDING_RANGE,     /* one of several did, and the evidence cannot say which */
    FINDING_CREEP,     /* several did, and none alone */
    FINDING_MERGE,     /* a merge brought it in, and another series has the culprit */
    FINDING_UNDECIDED, /* a step that is neither confirmed nor ruled out */
} FindingKind;

/* A change between two points. */
typedef struct {
    Verdict verdict;
    Estimate estimate;       /* of the log ratio */
    double ratio, low, high; /* with the plain 95% interval */
    guint rounds;            /* of the direct pairing behind it; 0 if there was none */
} Change;

typedef struct {
    FindingKind kind;
    guint from, to; /* the last point without the change, and the first with all of it */
    Change change;
} Finding;

/* One case, against one anchor. */
typedef struct {
    char *name;
    double margin; /* its own, or else the timeline's */
    Revision *anchor;
    Revision *merge;  /* on a merged branch, the merge that brought it in; otherwise NULL */
    GArray *points;   /* of Point, oldest first */
    GArray *findings; /* of Finding, oldest first */
    Change overall;   /* from its first measured point to its last */
} Series;

typedef enum { TIMELINE_HISTORY, TIMELINE_LOGS, TIMELINE_BISECTION } TimelineKind;

typedef struct {
    TimelineKind kind;
    char *name; /* of the suite or the folder */
    double margin;
    GPtrArray *revisions; /* of Revision: every one that anything here points to */
    GPtrArray *line;      /* of Revision, borrowed: the main line, oldest first */
    Revision *anchor;     /* NULL for logs */
    GPtrArray *series;    /* of Series */
    GPtrArray *warnings;  /* of Warning */
    Record *setup;        /* one side: the machine, the build, and the cases' own margins */
    bool by_date;         /* the logs are in the order of their dates, and not of their names */
    bool comparable, interrupted;
    guint pairs_measured, pairs_reused;
} Timeline;

Timeline *timeline_new(TimelineKind kind, const char *name, double margin);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

Revision *timeline_add_revision(Timeline *timeline, const char *id, const char *label);

/* Adds a series with an unmeasured point for each Revision of the line. */
Series *timeline_add_series(Timeline *timeline, const char *name, Revision *anchor,
                            const GPtrArray *line);

static inline Point *series_point(const Series *series, guint index) {
    return &g_array_index(series->points, Point, index);
}

static inline Finding *series_finding(const Series *series, guint index) {
    return &g_array_index(series->findings, Finding, index);
}

/* Adds what a Timeline came to. */
void gate_timeline(Gate *gate, const void *subject);

/* Whether it has times at two points or more. */
bool series_is_compared(const Series *series);

bool point_is_measured(const Point *point);
/* Marks it failed or skipped, as the benchmark is. */
void point_end(Point *point, const Benchmark *benchmark);

/* Inserts it in order. A step that spans several revisions becomes a range. */
void series_add_finding(Series *series, Finding finding);

/* The estimate with its plain interval. */
Change change_from(Estimate estimate, Verdict verdict);
Estimate estimate_sum(Estimate first, Estimate second);

/* "step", "range", "creep", "merge" or "undecided" */
const char *finding_name(FindingKind kind);

#endif
