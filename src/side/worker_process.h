/* The tool's handle on a worker process. */
#ifndef SIDE_WORKER_PROCESS_H
#define SIDE_WORKER_PROCESS_H

#include "log/record.h"
#include "worker/protocol.h"

enum { DEFAULT_TIMEOUT = 120 };

typedef struct Worker Worker;

/* Where the worker's executable is. The caller frees it. */
char *worker_program(void);

/* No process starts until there is a job. A kernel may take `timeout` seconds to return; 0 is the
 * default. */
Worker *worker_new(double timeout);
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

/* K=V for the environment of the processes that it starts from now on. It borrows the list. */
void worker_add_settings(Worker *worker, char **settings);

/* Runs the job, in the living process if there is one: all its jobs must name the same modules.
 * A crash, an exit or a hang is a failed answer that gives the cause, and after any failure the
 * next job gets a new process. The result lasts until the next job. NULL if no process could be
 * started, or on an interrupt. */
const Exchange *worker_run(Worker *worker, const Job *job, GError **error);

/* Whether the last job failed by a crash, an exit or a hang, and not by an answer. */
bool worker_died(const Worker *worker);
bool worker_timed_out(const Worker *worker);

/* Ends the process at once, so that the next job gets a fresh one. */
void worker_kill(Worker *worker);

/* Lets the process exit by itself. Gives NULL, or what went wrong then (a sanitizer's findings),
 * which lasts until the next job. */
const char *worker_finish(Worker *worker);

/* Where the worker, or a file that lies beside it, is built or installed. The caller frees it. */
char *helper_path(const char *name);

#endif
