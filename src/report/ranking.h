/* The report of a Ranking. */
#ifndef REPORT_RANKING_H
#define REPORT_RANKING_H

#include "judge/ranking.h"
#include "report/write/document.h"
#include "report/write/json.h"

void ranking_document(Document *document, const void *subject);
void ranking_json(json_object *root, const void *subject);

#endif
