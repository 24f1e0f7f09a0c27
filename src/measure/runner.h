/* A runner lists the cases of one kind of side, and gives one round. The loop does all the rest. */
#ifndef MEASURE_RUNNER_H
#define MEASURE_RUNNER_H

#include "measure/explain/sampling.h"
#include "measure/plan.h"
#include "side/side.h"

typedef struct {
    Benchmark *sides[2]; /* in the record; NULL on a side that lacks the case */
    bool done;           /* the loop wants no more rounds of it */
} CaseRun;

/* What one round runs: a case, or all the cases of a program that cannot run them apart. */
typedef struct {
    const char *name;
    GPtrArray *cases;    /* of CaseRun, which the runner owns */
    bool in_turn;        /* it keeps taking turns, however little time it has had */
    bool resting;        /* the loop's: a ranking has no use for its rounds just now */
    double seconds;      /* the runner adds what each round cost: the loop has no clock */
    double next_seconds; /* and says what the next is likely to */
    guint rounds, open;  /* the loop's: rounds in this run, and cases that want more */
    double loss; /* the loop's: the greatest large loss that an open case seems to have, or 0 */
} Task;

typedef struct {
    Plan plan;         /* with the runner's defaults filled in; `open` may set the goal's sharing */
    guint sure_rounds; /* a task gets this many whatever the budget */
    const LiveSide *sides[2]; /* one for each of the record's */
    Record *record;
    GPtrArray *warnings;
    GPtrArray *tasks; /* of Task, which the runner owns */
    void *state;      /* the runner's */
} LiveRun;

typedef struct {
    double timeout; /* where the plan has none */
    double budget;  /* likewise, with the rounds that are run even past it */
    guint sure_rounds;
    /* Adds the tasks, their cases where it knows them yet, and the sides' settings. */
    bool (*open)(LiveRun *run, GError **error);
    /* Gives each case that is not done a sample on its sides, or ends it. */
    bool (*round)(LiveRun *run, Task *task, GError **error);
    /* Completes the record, and frees the state and the tasks. It follows even a failed `open`. */
    void (*close)(LiveRun *run);
    /* Runs both sides of a task that was timed once more, under the sampler. It may be NULL. */
    bool (*sample)(LiveRun *run, Task *task, Sampling *sampling, GError **error);
} Runner;

/* The log holds what was judged, to the digit. Six digits are far finer than any noise. */
static inline double to_six_digits(double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.6g", value), NULL);
}

/* Every runner serves one side or two, and a record that has rounds already. In a dry run `open` is
 * all that happens, so there it must have listed the cases. */
extern const Runner module_runner, program_runner, command_runner, python_runner;

#endif
