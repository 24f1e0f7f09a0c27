/* Accepted slowdowns: a committed file whose lines each give cases, a size and a reason. A line
 * excuses only the change that brings it, so what the before side's copy holds is spent.
 * docs/ci.md has the format. */
#ifndef JUDGE_ACCEPTED_H
#define JUDGE_ACCEPTED_H

#include "judge/verdict.h"

#define ACCEPTED_FILE "baselines/accepted"

typedef struct {
    char *glob, *reason;
    double ratio;
} Acceptance;

/* Of Acceptance; a NULL text has none. NULL on an error, which names the line. */
GArray *accepted_parse(const char *text, GError **error);

/* The lines, without comments or padding. The caller frees it. */
char *accepted_format(const GArray *lines);

/* Appends a line that accepts the result, with room for the next measurement's noise. */
void accepted_append(GString *text, const Result *result, double margin, const char *reason);

/* Sets `accepted` on the record's after side from what `lines` adds to `spent`. */
void accepted_apply(Record *record, const GArray *lines, const GArray *spent);

/* Sets the result's `excused`, and the reason of one that is slower. Warns of an acceptance that is
 * much larger than the loss. */
void accepted_judge(Result *result, double margin, GPtrArray *warnings);

#endif
