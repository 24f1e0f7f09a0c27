/* Runs commands under stopwatches, with all that goes before and after them. */
#ifndef MEASURE_RUNNERS_COMMAND_SESSION_H
#define MEASURE_RUNNERS_COMMAND_SESSION_H

#include "measure/runner.h"
#include "worker/stopwatch_protocol.h"

/* One side's command. */
typedef struct {
    TimedCommand command;
    const LiveSide *side;
    const LiveSide *sampled; /* stands for that in its runs but not in its hooks; or NULL */
    guint runs;              /* alone, its warm-up included */
    Lap first;               /* of those; only its output is captured */
    int ending; /* as a shell gives it: of the first run, or the latest that was not 0 */
    bool left_processes, needs_cleanup;
} Contender;

typedef struct Session Session;

/* No process starts until it is needed. */
Session *session_new(const Timing *timing, double timeout, guint64 seed);
/* Ends whatever a set-up or a preparation left running. */
void session_free(Session *session);

/* These give ERROR_CASE_FAILED for a command's own fault. */

/* One run, after the set-up, warm-up and preparation that are due. */
bool session_run(Session *session, Contender *contender, bool watched, Lap *lap, GError **error);
/* Runs two in turns, with nothing before them. Either's lap may end in any way. */
bool session_race(Session *session, Contender *const *contenders, int turn_ticks, Lap *laps,
                  GError **error);
/* Takes note of how a lap ended, and fails unless that is allowed. */
bool session_accept(const Session *session, Contender *contender, const Lap *lap, GError **error);
/* Its clean-up, if it has run since its last. */
bool session_clean(Session *session, Contender *contender, GError **error);

/* The wall, cpu and user times of the shell with nothing to do, from its latest starts; 0 without a
 * shell. They are measured anew where they matter to a command of that many seconds. */
bool session_shell_cost(Session *session, const Contender *contender, double seconds, Lap *cost,
                        GError **error);

/* As a shell gives it. */
static inline int lap_status(const Lap *lap) {
    return lap->finish == FINISH_CRASHED ? 128 + lap->code : lap->code;
}

/* Whether one's set-up can stand for the other's. */
static inline bool share_setup(const TimedCommand *one, const TimedCommand *other) {
    return !g_strcmp0(one->setup, other->setup);
}

#endif
