/* Compares two configurations by key. */
#ifndef JUDGE_CONFIG_H
#define JUDGE_CONFIG_H

#include "judge/verdict.h"

/* Fills in comparison->differences, ->agreements and ->comparable from its two sides, and warns of
 * a debug build. The keys in `vary` (which may be NULL) are intended, as are those that a paired
 * run lists, comma-separated, in its after side's `vary` setting. */
void config_compare(Comparison *comparison, char **vary);

#endif
