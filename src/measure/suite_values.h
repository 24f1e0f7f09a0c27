/* The parts of a suite's line that are no plain values: ranges, and the line's own flags. */
#ifndef MEASURE_SUITE_VALUES_H
#define MEASURE_SUITE_VALUES_H

#include "log/error.h"

enum { MOST_THREADS = 4096 };

/* Replaces each FIRST..LAST+STEP or FIRST..LAST*FACTOR of a list by its values. With no step it is
 * no range, since a choice may have such a name. */
bool expand_ranges(char ***values, const char *key, guint most, GError **error);

typedef struct {
    double margin;  /* 0.02 is 2%; 0: the run's */
    char **threads; /* counts, in their plain form; NULL: the run's */
} LineFlags;

/* Takes --NAME=VALUE or --NAME VALUE, and leaves `word` at the last word of it. */
bool take_line_flag(char ***word, LineFlags *flags, GError **error);

#endif
