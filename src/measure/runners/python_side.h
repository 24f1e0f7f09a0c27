/* One side's Python interpreter, which runs the driver in scripts/python/.
 *
 * A request is a line of words between tabs. Its reply is "ok" and further words; or "failed",
 * "skipped" or "refused" and a reason. Lines of news may come before the reply.
 *
 *   list                         news of each "case", "broken" module, "setting" and "warning"
 *                                -> the interpreter's own file
 *   load MODULE                  imports it
 *   compare MODULE CASE FILE...  -> "agree", "differ" or "unchecked", and why
 *   begin MODULE CASE            -> a process for that case, and whether it is a fork. It takes:
 *     cache                      runs any setup_cache that has not been run
 *     probe FILE                 saves a call's value -> whether each call needs a setup; its cost;
 *                                the log of a setup's first call over its second; that one's error
 *     value FILE                 only saves the value
 *     start FRESH                sets the case up; with FRESH, anew for each call
 *     turn LEAD_IN CALLS CPU     -> a call's time; its cost with any setup; the process's threads
 *     finish                     tears down, with news of each further "value"
 *
 * When a fork ends, its interpreter says "ended", whether by a signal, and the signal or status. */
#ifndef MEASURE_RUNNERS_PYTHON_SIDE_H
#define MEASURE_RUNNERS_PYTHON_SIDE_H

#include "side/side.h"
#include "system/process.h"

typedef enum { REPLY_OK, REPLY_SKIPPED, REPLY_FAILED, REPLY_REFUSED } Reply;

typedef struct {
    const LiveSide *live;
    char *driver, *place; /* the driver's directory, and the side's own for scratch */
    char *executable;     /* what to start, if not what the variable PYTHON names */
    double timeout;       /* for each reply */
    Reply reply;          /* the last; anything but REPLY_OK has ended the interpreter */
    char **words;         /* of that reply; after the first comes its reason, if it has one */
    GPtrArray *news;      /* of GStrv; the caller empties it */
    /* The rest is its own. */
    Process process;
    int channel;
    GString *heard;
    GPid worker; /* the case's process, or 0 */
    bool forked, paused;
} PythonSide;

void python_side_init(PythonSide *side, const LiveSide *live, const char *scratch, int index);
void python_side_clear(PythonSide *side);

/* Replaces any interpreter that it has. The hash seed applies unless the user has set one. */
bool python_start(PythonSide *side, guint32 hash_seed, GError **error);
/* After a listing: a version manager's shim takes longer to start than a round to run. */
void python_skip_shim(PythonSide *side);
void python_stop(PythonSide *side);
static inline bool python_runs(const PythonSide *side) {
    return side->process.id != 0;
}

void python_tell(PythonSide *side, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Waits for the reply, and says whether it is REPLY_OK. */
bool python_hear(PythonSide *side);
#define PYTHON_ASK(side, ...) (python_tell(side, __VA_ARGS__), python_hear(side))
/* The reply's word at this index, as a number. */
double python_number(const PythonSide *side, guint index);

/* These begin and end a case's process. Where that could not be a fork, the interpreter ends too.
 */
bool python_begin(PythonSide *side, const char *module, const char *name);
bool python_finish(PythonSide *side);

/* Stops the case's process until it is next told something, so that its threads cannot spin. */
void python_pause(PythonSide *side);

#endif
