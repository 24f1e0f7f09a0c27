/* Whether the ratio of two sides that share a process is also that of each side alone. */
#ifndef JUDGE_INTERFERENCE_H
#define JUDGE_INTERFERENCE_H

#include "log/record.h"

typedef enum {
    INTERFERENCE_NONE,
    INTERFERENCE_UNLIKELY, /* another probe is wanted, though the rounds show no change */
    INTERFERENCE_OPEN,     /* another is wanted, to confirm a change */
    INTERFERENCE_FOUND
} Interference;

/* `after` holds the paired rounds, and `probes` the log ratios, of double, of the sides run alone.
 * `dear` ones are asked for more sparingly. Sorts them. */
Interference weigh_interference(const Benchmark *after, GArray *probes, double margin, bool dear);

#endif
