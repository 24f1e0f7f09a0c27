/* A calibration as text and as a power curve. The caller frees each result. */
#ifndef REPORT_CALIBRATION_H
#define REPORT_CALIBRATION_H

#include "judge/calibration.h"
#include "report/write/gnuplot.h"

typedef struct {
    const Calibration *calibration;
    const Side *setup; /* the machine and the build */
    const char *suite;
    guint cases;
    guint64 seed;
    double margin, limit;
    int every;
} CalibrationReport;

char *calibration_document(const CalibrationReport *report, bool markdown);
char *calibration_json(const CalibrationReport *report);
Figure *power_figure(const CalibrationReport *report);

#endif
