/* One run of a benchmark program, read as a log. */
#ifndef MEASURE_RUNNERS_PROGRAM_OUTPUT_H
#define MEASURE_RUNNERS_PROGRAM_OUTPUT_H

#include "side/side.h"
#include "system/process.h"

typedef struct {
    Record *record; /* one side; with no benchmarks if none could be read */
    char *fault;    /* why the program failed, or why its output cannot be read; else NULL */
    bool mistaken;  /* the fault lies in the command: no such program, or it prints no results */
    bool contained; /* the fault is only a status, which errored rows of the output account for */
} Printout;

/* Runs the command, and fills a zeroed Printout. The results are those on standard output, or
 * failing that on standard error; the settings come from both. False if no shell can be started,
 * and on an interrupt. */
bool printout_take(Printout *printout, const LiveSide *side, double timeout, GError **error);
void printout_clear(Printout *printout);

/* The two halves of that. The flags follow the command; they, the settings and the descriptors may
 * be NULL. So may `results`, the text of a file that is read in preference to the streams. */
bool program_start(Process *shell, const LiveSide *side, const char *flags, char **settings,
                   const int *passed, GError **error);
bool printout_read(Printout *printout, Process *shell, const GString *results, double timeout,
                   GError **error);

static inline Side *printout_side(const Printout *printout) {
    return record_side(printout->record, 0);
}

#endif
