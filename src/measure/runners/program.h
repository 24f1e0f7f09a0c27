/* Measures two benchmark programs that time themselves, in place of two sides' kernels. */
#ifndef MEASURE_RUNNERS_PROGRAM_H
#define MEASURE_RUNNERS_PROGRAM_H

#include "judge/judge.h"

typedef struct {
    const char *commands[2]; /* for the shell; before's first */
    JudgeOptions options;    /* the margin, the glob and the renames apply */
    guint64 seed;
    double budget;      /* seconds: no round starts that is likely to end after it... */
    guint least_rounds; /* ...once there have been this many */
    guint most_rounds;  /* 0: until every case is decided */
    double timeout;     /* seconds for one run of one program */
} CommandPlan;

/* A round runs each command once. The record is paired; a program that goes wrong fails its cases,
 * and an interrupt leaves the finished rounds. NULL if the first round shows a command to be
 * mistaken, or gives no case. */
Record *measure_commands(const CommandPlan *plan, GError **error);

#endif
