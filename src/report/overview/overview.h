/* The report of an Overview. */
#ifndef REPORT_OVERVIEW_OVERVIEW_H
#define REPORT_OVERVIEW_OVERVIEW_H

#include "judge/overview.h"
#include "report/comparison/comparison.h"
#include "report/write/numbers.h"

void overview_document(Document *document, const void *subject);
void overview_json(json_object *root, const void *subject);

/* A page that needs no other file; NULL if its templates cannot be read. The caller frees it. */
char *overview_page(const Review *review, GError **error);

/* Its samples, or in brackets the runs that its aggregates stand for. */
Text phrase_sample_count(const Summary *summary);

/* Time and throughput against size, for each family. */
Figure *scaling_figure(const void *subject);

#endif
