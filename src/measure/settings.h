/* What a record of modules says of how it was measured. */
#ifndef MEASURE_SETTINGS_H
#define MEASURE_SETTINGS_H

#include "measure/runner.h"

/* Sets the machine, each side's build, and which of their differences are the experiment. Lists as
 * removed the cases that a replayed baseline holds and the suite no longer does. */
void describe_modules(const Run *run);

#endif
