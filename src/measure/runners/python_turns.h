/* The turns that one or two Python processes take in a round. */
#ifndef MEASURE_RUNNERS_PYTHON_TURNS_H
#define MEASURE_RUNNERS_PYTHON_TURNS_H

#include "judge/paired.h"
#include "measure/runners/python_side.h"

/* The sides that have a case, and what its rounds have taught. */
typedef struct {
    int count;
    PythonSide *sides[2];
    Benchmark *benchmarks[2];
    double cost_ns[2]; /* of a call, with any setup */
    bool long_turns;
} Players;

/* What a round gives. Ratios are after ÷ before. */
typedef struct {
    double ns[2];
    gint64 calls;
    double median_ratio, total_ratio;
    double long_ratio; /* after one long turn of each side; NAN if that was not tried */
} Turns;

/* Has sides that are set up take turns for about `seconds`. False if a reply was not REPLY_OK. */
bool take_turns(Players *players, guint64 seed, double seconds, double margin, Turns *turns);

/* Adds the round to the benchmarks. */
void add_turns(const Players *players, const Turns *turns);

/* Whether the stored rounds of a case were taken in long turns. */
bool had_long_turns(const Benchmark *after);

/* Where the rounds show that the ratio moves with a turn's length, drops them, sets `long_turns`,
 * and adds a warning. */
bool lengthen_turns(Players *players, Goal goal, GPtrArray *warnings);

#endif
