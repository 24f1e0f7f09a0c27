/* What a row says where its figures would seem to contradict each other. Each is empty otherwise.
 */
#ifndef REPORT_WRITE_NOTES_H
#define REPORT_WRITE_NOTES_H

#include "judge/verdict.h"
#include "report/write/numbers.h"

/* Whether two medians, as printed, point the other way than the ratio, or to quite another size. */
bool medians_disagree(double before, double after, double ratio, double margin);

/* "paired by round; medians alone -0.4%" */
Text note_medians(double before, double after, double ratio, double margin, bool paired);

/* The same of a result's times; why an interval that looks decisive is inconclusive; and both. */
Text note_times(const Comparison *comparison, const Result *result);
Text note_interval(const Result *result);
Text note_result(const Comparison *comparison, const Result *result);

#endif
