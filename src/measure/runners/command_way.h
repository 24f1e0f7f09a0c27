/* Which way two commands can rightly be measured, from what their rounds have shown so far. */
#ifndef MEASURE_RUNNERS_COMMAND_WAY_H
#define MEASURE_RUNNERS_COMMAND_WAY_H

#include "worker/stopwatch_protocol.h"

#include <glib.h>

/* A pair only ever moves down this list. A command that keeps one CPU busy takes, alone, as long as
 * its CPU time, which leaves out what the machine gave to others. */
typedef enum {
    WAY_TURNS, /* in turns on one CPU, by CPU time */
    WAY_APART, /* one after the other, by CPU time */
    WAY_WHOLE, /* one after the other, by the clock */
} Way;

/* One run of each side. The first of a pair's is whole, and may have found the caches cold. */
typedef struct {
    int turn_ticks; /* 0 for one after the other */
    bool unfair;    /* its output was captured, and was enough to slow it */
    Lap laps[2];    /* less the shell's start */
} Heat;

typedef struct {
    Way way;
    char cause[TEXT_SIZE]; /* why it is not in turns; or empty */
    double margin;
    double cache_bytes;
    GArray *heats; /* of Heat */
} Duel;

/* Moves down to that way, unless it is there already. */
void way_leave(Duel *duel, Way way, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds a heat, and moves down if that is called for. */
void way_add(Duel *duel, const Heat *heat);

/* The ticks of a turn in the next heat. Even in turns it may be 0, to check on them. */
int way_next_turn(const Duel *duel);

/* Whether the heat at this index is a sample, the way that the pair is measured now. */
bool way_counts(const Duel *duel, guint index);

/* What a side's run in that heat stands for, in seconds. */
double way_seconds(const Duel *duel, guint index, guint side);

#endif
