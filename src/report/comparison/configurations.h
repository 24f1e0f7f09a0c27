/* The two sides' configurations, side by side. */
#ifndef REPORT_COMPARISON_CONFIGURATIONS_H
#define REPORT_COMPARISON_CONFIGURATIONS_H

#include "judge/judge.h"
#include "report/write/document.h"

/* Adds nothing where the sides differ only in their code: the JSON has every setting. */
void add_configurations(Document *document, const Comparison *comparison);

#endif
