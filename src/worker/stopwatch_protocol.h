/* How the tool talks to a stopwatch: a worker that runs whole commands and times them. They share
 * one Race in memory, on the descriptors of protocol.h, and a byte each way frames it.
 *
 * It is a process apart for three reasons. A child's peak memory starts from its parent's, and this
 * one has almost none. It goes on timing while the tool is stopped. And it outlives a killed tool
 * for long enough to end all that the commands started. */
#ifndef WORKER_STOPWATCH_PROTOCOL_H
#define WORKER_STOPWATCH_PROTOCOL_H

#include "worker/protocol.h"

#define STOPWATCH_ARGUMENT "stopwatch"

/* A watched command is looked at once a tick. */
#define TICK_SECONDS 1e-3

enum { WORDS_SIZE = 1 << 18 };

/* Each list is of strings that follow one another. */
typedef struct {
    int argument_count, setting_count;
    char words[WORDS_SIZE];    /* its arguments, and then K=V for its environment */
    char directory[PATH_SIZE]; /* empty: the tool's */
    char input[PATH_SIZE];
} Entrant;

typedef enum {
    FINISH_CUT_SHORT, /* because of the other one */
    FINISH_EXITED,
    FINISH_CRASHED,
    FINISH_TIMED_OUT,
    FINISH_UNSTARTED,  /* `code` is the errno */
    FINISH_TERMINAL,   /* it stopped to wait for the terminal */
    FINISH_UNGUARDED,  /* this system cannot watch what a command writes */
    FINISH_INTERFERES, /* it was ended just before the deed in `text` */
} Finish;

typedef struct {
    Finish finish;
    int code; /* the exit status, or the signal of a crash */
    /* In seconds, from its exec. The others count the children that it waited for. */
    double wall, cpu, user;
    double peak_bytes; /* of its largest process */
    uint64_t faults, switches;
    /* How often it was looked at, and had then nothing to run, or more than one thing. */
    int looks, idle_looks, parallel_looks;
    bool left_processes;
    uint64_t output_bytes, output_hash;
    char text[TEXT_SIZE]; /* the end of its standard error, if that was captured */
} Lap;

typedef struct {
    /* With 0, one entrant runs as it likes. Otherwise two take turns of so many ticks on one CPU,
     * the first going first, and neither may do anything that the other could notice. */
    int turn_ticks;
    uint64_t seed;
    double timeout; /* seconds for each */
    bool watched;
    bool captures_output, captures_errors; /* if not, they go to /dev/null */
    bool drains_output;                    /* captured output is only read */
    char output[PATH_SIZE]; /* a file in place of /dev/null for the output, or empty */
    bool lingers;           /* what it leaves running ends only with the stopwatch */
    Entrant entrants[2];
    Lap laps[2];
    bool suspended; /* the stopwatch itself was stopped meanwhile, so the times are wrong */
} Race;

#endif
