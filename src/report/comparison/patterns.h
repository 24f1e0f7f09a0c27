/* The patterns over a comparison's sweeps, in words. */
#ifndef REPORT_COMPARISON_PATTERNS_H
#define REPORT_COMPARISON_PATTERNS_H

#include "judge/sweep.h"
#include "report/comparison/comparison.h"

/* "slower for n ≥ 4096, by 8.1 to 12.0%; the same below". Without a pattern, it counts the
 * verdicts. The caller frees it. */
char *phrase_sweep(const Sweep *sweep);

/* "2 slower, 5 same" */
char *phrase_verdicts(const Sweep *sweep);

/* These give the patterns that hold a flag. */
void list_patterns(Document *document, const Comparison *comparison);
void page_add_patterns(GString *out, const Comparison *comparison);

void json_put_sweeps(json_object *root, const Comparison *comparison);

#endif
