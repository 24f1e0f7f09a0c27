/* The parts of a comparison's web page. */
#ifndef REPORT_COMPARISON_HTML_H
#define REPORT_COMPARISON_HTML_H

#include "judge/verdict.h"

/* The table of cases. `results` are the comparison's, ranked. */
void page_add_cases(GString *out, const Comparison *comparison, const GPtrArray *results);

/* A side with more samples is thinned to evenly spaced ranks. */
enum { SKETCH_MARKS = 60 };

/* The axis of changes that all rows share, in log ratios. It is even near no change and compressed
 * beyond, so that one huge change leaves the margin visible. */
typedef struct {
    double margin, reach;
} ChangeAxis;

ChangeAxis change_axis(const Comparison *comparison);
void sketch_axis(GString *out, ChangeAxis axis);

/* The change and its interval over the margin, with each round's own change where paired. */
void sketch_change(GString *out, ChangeAxis axis, const Result *result);

/* Both sides' times, on an axis of the row's own. Each adds nothing if there is nothing to draw. */
void sketch_times(GString *out, const Result *result);

/* Likewise, of one benchmark that was timed. */
void sketch_samples(GString *out, const Summary *summary);

#endif
