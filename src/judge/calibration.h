/* Turns trials whose truth is known into error rates. */
#ifndef JUDGE_CALIBRATION_H
#define JUDGE_CALIBRATION_H

#include "judge/verdict.h"

typedef enum { METHOD_PAIRED, METHOD_USUAL, METHOD_COUNT } Method;

/* One case, compared once. */
typedef struct {
    Method method;
    double planted; /* 0.02 is 2%; 0 is unchanged code */
    guint pass;     /* over the suite */
    Verdict verdict;
    double ratio, seconds;
} CalibrationTrial;

/* With its exact 95% interval; NANs if there were no trials. */
typedef struct {
    guint count, of;
    double rate, low, high;
} Rate;

/* One method at one planted size. */
typedef struct {
    Method method;
    double planted;
    Rate flagged; /* as slower; or, on unchanged code, either way */
    Rate same;
    double median_ratio;
    double median_seconds, p90_seconds;
} PlantedSize;

/* The share of trials in which a change must be found to count as detectable. */
#define DETECTABLE 0.8

typedef struct {
    GArray *levels; /* of PlantedSize, by method and then in the order of `planted` */
    Rate false_passes[METHOD_COUNT]; /* whole passes over unchanged code with any flag */
    double
        smallest[METHOD_COUNT]; /* the least planted size from which all are detectable, or NAN */
} Calibration;

/* `planted` holds rising sizes. A whole pass has `cases` trials at each. */
Calibration *calibration_new(const GArray *trials, const GArray *planted, guint cases);
void calibration_free(Calibration *calibration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calibration, calibration_free)

/* What the usual tools would say of an unpaired result: different if p < 0.05, with no margin. */
Verdict usual_verdict(const Result *result);

#endif
