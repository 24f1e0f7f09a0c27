/* Puts what a program printed into the record. */
#ifndef MEASURE_RUNNERS_PROGRAM_RECORD_H
#define MEASURE_RUNNERS_PROGRAM_RECORD_H

#include "measure/runner.h"
#include "measure/runners/program_output.h"

/* The kind of warning that says how a Google Benchmark case was measured, if not as usual. */
#define WARNING_TURNS "turns"

/* Gives a side of the record the printout's settings, and the run its warnings. */
void take_description(LiveRun *run, guint side, const Printout *printout);

/* Repetitions inside one process are not independent, so together they are one sample: their
 * median time, and the mean of each other value. */
void add_run(Benchmark *kept, const Benchmark *printed);

typedef struct {
    double median, total;
} Ratios;

/* After ÷ before. Repetitions that took turns are compared pair by pair. */
Ratios ratios_of(const Benchmark *const printed[2], bool in_turns);

/* Gives both sides a sample, or fails the case if its ratio is no number. */
void add_paired_run(Benchmark *const kept[2], const Benchmark *const printed[2], bool in_turns);

/* A coin makes every two rounds A B B A or B A A B. With a coin for each round, five could all
 * have one order, and a gain from running second would look like a change. */
static inline guint first_side(guint64 seed, guint round) {
    return (guint)((abba_random(seed, round / 2) ^ round) & 1);
}

#endif
