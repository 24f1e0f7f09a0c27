/* CPU time and peak memory, in each format. Nothing is shown of results that have neither. */
#ifndef REPORT_COMPARISON_USAGE_H
#define REPORT_COMPARISON_USAGE_H

#include "judge/verdict.h"
#include "report/write/document.h"
#include "report/write/json.h"

/* `results` are ranked, and `names` has what to call each. */
void add_usage_table(Document *document, const Comparison *comparison, const GPtrArray *results,
                     const GPtrArray *names);
void page_add_usage(GString *out, const Comparison *comparison, const GPtrArray *results);
void json_put_usage(json_object *object, const Result *result);

#endif
