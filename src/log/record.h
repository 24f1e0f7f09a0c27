/* The one record: what a live run produces, every reader yields, and the judge consumes.
 * A record owns everything in it. Times are in nanoseconds; an unknown number is NAN. */
#ifndef LOG_RECORD_H
#define LOG_RECORD_H

#include "log/error.h"

/* One round of a live run, or one row of a log. */
typedef struct {
    double ns;    /* for one call; positive and finite */
    gint64 calls; /* how many calls it stands for; 0 if unknown */
    /* On the after side of a paired record, after ÷ before within this round: the median over
     * its pairs of slices, and the ratio of its total times. NAN elsewhere. */
    double median_ratio, total_ratio;
} Sample;

/* What a log gave in place of samples. Used only where a benchmark has none. */
typedef struct {
    gint64 count; /* 0 if unknown */
    double mean_ns, median_ns, stddev_ns;
} Aggregate;

typedef enum { OUTCOME_TIMED, OUTCOME_FAILED, OUTCOME_SKIPPED } Outcome;

typedef struct {
    char *name;  /* as written in the input */
    char *alias; /* its name in somebody else's table, or NULL */
    Outcome outcome;
    char *reason;    /* why it failed or was skipped */
    GArray *samples; /* of Sample; in a paired record, index i is the same round on both sides */
    Aggregate aggregate;
    double resolution_ns;       /* the step of the last printed digit; 0 if times are exact */
    double items, bytes, flops; /* the work of one call */
    double stored_ns;           /* on a replayed side, the median that the baseline holds */
    /* On the after side of a paired record, the standard error that printing the times with few
     * digits puts in a log ratio. */
    double ratio_rounding;
} Benchmark;

typedef struct {
    char *key, *value;
} Setting;

typedef struct {
    char *label;           /* "before", "after", or what a log with one side calls itself */
    GPtrArray *config;     /* of Setting, in order, each key once */
    GPtrArray *benchmarks; /* of Benchmark, in order, each name once */
    GHashTable *settings_by_key, *benchmarks_by_name;
} Side;

typedef struct {
    char *kind;      /* a short lower-case word that scripts may match */
    char *benchmark; /* NULL if it concerns the whole record */
    char *message;
} Warning;

/* Which shard of a run, from 1, measures a case. */
typedef struct {
    char *name;
    guint shard;
} Placement;

typedef struct {
    GPtrArray *sides;    /* of Side: one, or before and then after */
    GPtrArray *warnings; /* of Warning */
    GPtrArray *roster;   /* of Placement: every case of a sharded run, in the suite's order */
    bool paired;         /* the sides were measured together, round by round */
    guint rows_used;     /* result rows that a reader took; 0 in a live run */
    guint rows_unread;   /* rows that looked like results and could not be read */
} Record;

Record *record_new(void);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)

Side *record_add_side(Record *record, const char *label);
Side *record_side(const Record *record, guint index);
/* The side that stands for a stored log, in a replay or a history: its last. */
Side *stored_side(const Record *stored);

void record_place(Record *record, const char *name, guint shard);
const Placement *record_placement(const Record *record, guint index);

/* Sets a key, in place if it is there already. */
void side_set(Side *side, const char *key, const char *value);
/* NULL if the key is not set. */
const char *side_get(const Side *side, const char *key);
/* Finds the benchmark, or appends it with no samples. */
Benchmark *side_benchmark(Side *side, const char *name);
/* NULL if there is none of that name. */
Benchmark *side_find(const Side *side, const char *name);
/* Appends a copy of another side's benchmark, whose name must be new here. */
void side_add_copy(Side *side, const Benchmark *original);

/* Appends an unpaired sample, and returns it until the next is added. */
Sample *benchmark_add(Benchmark *benchmark, double ns, gint64 calls);
/* Marks it failed or skipped. The first failure stands, and outranks a skip. */
void benchmark_end(Benchmark *benchmark, Outcome outcome, const char *reason);

GPtrArray *warnings_new(void);
void warnings_add(GPtrArray *warnings, const char *kind, const char *benchmark, const char *format,
                  ...) G_GNUC_PRINTF(4, 5);
bool warnings_have(const GPtrArray *warnings, const char *kind);
/* The first of this kind about this benchmark, which may be NULL; or NULL if there is none. */
const Warning *warnings_find(const GPtrArray *warnings, const char *kind, const char *benchmark);

#endif
