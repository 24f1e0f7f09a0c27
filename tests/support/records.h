/* Small records for the tests of judging and reporting. */
#ifndef TESTS_SUPPORT_RECORDS_H
#define TESTS_SUPPORT_RECORDS_H

#include "judge/judge.h"
#include "report/report.h"

enum { BEFORE, AFTER };

/* An empty record with a before and an after side. */
Record *two_sides(bool paired);

/* Adds `count` times that lie within 0.2% of `ns`. */
Benchmark *add_times(Record *record, guint side, const char *name, double ns, guint count);

/* Adds one round to the after side of a paired record. */
void add_round(Benchmark *after, double ns, gint64 calls, double typical, double total);

/* Adds `count` paired rounds whose ratios lie within 0.2% of these. Returns the after side's. */
Benchmark *add_rounds(Record *record, const char *name, double typical, double total, guint count);

/* Judges with the default options; fails the test on an error. */
Comparison *judged(const Record *record);

/* Fails the test if there is none of that name. */
const Result *result_named(const Comparison *comparison, const char *name);

guint count_warnings(const Comparison *comparison, const char *kind);

/* A filter of one glob. It lasts until exit. */
const Filter *only(const char *glob);

/* The report as a command would print it. The caller frees it. */
char *rendered(ReportKind kind, const void *subject, Format format);

#endif
