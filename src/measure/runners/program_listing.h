/* Recognises a Google Benchmark program, and asks it for its cases. */
#ifndef MEASURE_RUNNERS_PROGRAM_LISTING_H
#define MEASURE_RUNNERS_PROGRAM_LISTING_H

#include "side/side.h"

/* Whether flags put after the side's command would reach an executable that holds or links the
 * library. It runs nothing. */
bool is_google_benchmark(const LiveSide *side);

/* Adds the cases of such a program, as its own filter leaves them, to `listed`. Returns why they
 * cannot be run one by one, or NULL. The caller frees it. A name that several share is skipped. */
char *list_cases(const LiveSide *side, double timeout, Side *listed);

/* The flag, quoted for the shell, that chooses just this case. The caller frees it. */
char *filter_flag(const char *name);

#endif
