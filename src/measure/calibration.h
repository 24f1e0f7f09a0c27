/* Measures the tool itself: compares two copies of the same code, with and without planted work. */
#ifndef MEASURE_CALIBRATION_H
#define MEASURE_CALIBRATION_H

#include "judge/calibration.h"
#include "measure/measure.h"

typedef struct {
    Plan plan;             /* its budget is for the whole study */
    const GArray *planted; /* of double: the sizes to plant */
    int every;             /* planted work falls in one slice of this many */
    guint passes;
    double limit; /* seconds for one verdict */
    bool usual;   /* also try all of one side and then all of the other */
} Study;

/* Gives the CalibrationTrials, each judged as `abba perf` would judge it in the whole suite. A
 * case that cannot run here is left out, and `cases_run` counts the rest. One that fails is an
 * error, with `case_failed` set. Work is planted in `after`. */
GArray *calibrate(const Study *study, const LiveSide *before, LiveSide *after, guint *cases_run,
                  bool *case_failed, GError **error);

#endif
