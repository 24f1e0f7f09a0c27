/* The page's table of cases. plots/report.js sorts and filters it. */
#ifndef REPORT_COMPARISON_HTML_CASES_H
#define REPORT_COMPARISON_HTML_CASES_H

#include "judge/judge.h"

/* `results` are the comparison's, ranked. */
void page_add_cases(GString *out, const Comparison *comparison, const GPtrArray *results);

#endif
