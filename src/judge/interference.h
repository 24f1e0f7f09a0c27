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

bool seems_changed(const Benchmark *after, double margin);

/* Whether a long run of each side alone, with these ratios of its median and its total times, puts
 * the after side's cost well above what its rounds say (1), well below (-1) or neither (0). */
int weigh_stretch(const Benchmark *after, double median_ratio, double total_ratio);

#endif
