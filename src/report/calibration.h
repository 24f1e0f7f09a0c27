/* A calibration as text and as a power curve. */
#ifndef REPORT_CALIBRATION_H
#define REPORT_CALIBRATION_H

#include "judge/calibration.h"
#include "report/write/document.h"
#include "report/write/gnuplot.h"
#include "report/write/json.h"

typedef struct {
    const Calibration *calibration;
    const Side *setup; /* the machine and the build */
    const char *suite;
    guint cases;
    guint64 seed;
    double margin, limit;
    int every;
} CalibrationReport;

void calibration_document(Document *document, const void *subject);
void calibration_json(json_object *root, const void *subject);
Figure *power_figure(const void *subject);

#endif
