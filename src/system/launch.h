/* Runs a user's shell command once, and keeps what it prints. */
#ifndef SYSTEM_LAUNCH_H
#define SYSTEM_LAUNCH_H

#include "log/record.h"

typedef enum {
    LAUNCH_EXITED,
    LAUNCH_CRASHED,
    LAUNCH_TIMED_OUT,
    LAUNCH_FLOODED,
    LAUNCH_INTERRUPTED
} LaunchEnding;

typedef struct {
    LaunchEnding ending;
    int code; /* the exit status, or the signal of a crash */
    double timeout;
    GString *output, *errors;
} Launch;

/* Fills a zeroed Launch. The command gets no input and a process group of its own, which is killed
 * when the command ends, times out or floods, on an interrupt, and if the tool dies. False only if
 * no shell can be started. */
bool launch_run(Launch *launch, const char *command, double timeout, GError **error);
void launch_clear(Launch *launch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launch, launch_clear)

/* What went wrong, with the last line of its standard error; NULL if it exited with 0. The caller
 * frees it. */
char *launch_fault(const Launch *launch);

#endif
