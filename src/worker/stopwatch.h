/* The parts of the stopwatch. See stopwatch_protocol.h. */
#ifndef WORKER_STOPWATCH_H
#define WORKER_STOPWATCH_H

#include "worker/stopwatch_protocol.h"

#include <sys/types.h>
#include <time.h>

static inline double clock_seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Runs races until the tool has gone, and gives the worker's exit status. */
int stopwatch_main(void);

/* A command that was started. A descriptor that it lacks is -1. */
typedef struct {
    pid_t id; /* and its process group's; 0 once it has ended */
    int output, errors, guard, lifeline;
    Lap *lap;
    bool drains; /* its output is neither hashed nor counted */
} Child;

/* Starts an entrant, with its lap's `wall` and `cpu` at minus those clocks' readings. One that
 * takes turns is left stopped before its exec. If it cannot start, its lap says why. */
Child child_start(Race *race, int index, int cpu);
void child_close(Child *child);

/* From now on this process and its offspring ask before they change a file, talk to a server, or
 * leave their process group or CPU. Gives the descriptor that hears them, or -1. */
int guard_install(void);
/* Lets a harmless request go ahead. For any other, gives false, and says in `deed` what it was. */
bool guard_answer(int guard, char deed[TEXT_SIZE]);

/* How many threads of a process and its offspring want a CPU now: 0, 1, or 2 for more. A parent
 * that is only on its way to wait never makes it 2: one that has done no work to speak of, or any
 * one with `in_turns`, where each stop of a child wakes it. */
int offspring_runnable(pid_t root, bool in_turns);
/* Kills and reaps all that descends from this process. Says whether any of it was running. */
bool offspring_end(void);

#endif
