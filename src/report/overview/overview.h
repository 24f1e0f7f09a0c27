/* The report of an Overview. */
#ifndef REPORT_OVERVIEW_OVERVIEW_H
#define REPORT_OVERVIEW_OVERVIEW_H

#include "judge/overview.h"
#include "report/write/document.h"
#include "report/write/gnuplot.h"
#include "report/write/json.h"

void overview_document(Document *document, const void *subject);
void overview_json(json_object *root, const void *subject);

/* Time and throughput against size, for each family. */
Figure *scaling_figure(const void *subject);

#endif
