/* The report of an Explanation. */
#ifndef REPORT_EXPLAIN_EXPLAIN_H
#define REPORT_EXPLAIN_EXPLAIN_H

#include "judge/explain/explain.h"
#include "report/comparison/comparison.h"

void explanation_document(Document *document, const void *subject);
void explanation_json(json_object *root, const void *subject);
char *explanation_page(const Review *review, GError **error);

/* Folded stacks: each side's, and both in one file. */
void explanation_stacks(Bundle *bundle, const void *subject);

#endif
