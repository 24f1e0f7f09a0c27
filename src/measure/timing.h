/* The commands of `abba time`, and how they are to be run. It owns nothing. */
#ifndef MEASURE_TIMING_H
#define MEASURE_TIMING_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name; /* no two after the first are alike */
    const char *text;
    const char *setup, *prepare, *cleanup; /* or NULL */
} TimedCommand;

typedef struct {
    const TimedCommand *commands; /* the first is paired with each of the others */
    guint count;
    const char *const *shell; /* its words before -c; NULL splits a command into words itself */
    const char *input;        /* a file, or NULL */
    const char *output;       /* likewise */
    guint warmup;
    bool pipes_output, ignore_failure, same_output;
} Timing;

#define DEFAULT_SHELL "/bin/sh"

/* Where no budget is given: the seconds, and the rounds that an open case gets even past them. */
enum { COMMANDS_BUDGET = 30, COMMANDS_SURE_ROUNDS = 10 };

#endif
