/* What was compared: the lines that head a comparison's report, in every format. */
#ifndef REPORT_COMPARISON_FACTS_H
#define REPORT_COMPARISON_FACTS_H

#include "judge/verdict.h"

/* The name or the text may be NULL. */
typedef struct {
    const char *label;
    char *name, *text;
} Fact;

/* Of Fact. The caller frees it. */
GPtrArray *comparison_facts(const Comparison *comparison);

/* "name: text". The caller frees it. */
char *fact_text(const Fact *fact);

#endif
