/* The words and tables of an explanation, which text, Markdown and the page share. */
#ifndef REPORT_EXPLAIN_PARTS_H
#define REPORT_EXPLAIN_PARTS_H

#include "judge/explain/explanation.h"
#include "report/write/numbers.h"
#include "report/write/table.h"

/* Where the parts go. All that goes in is literal text. */
typedef struct {
    void *out;
    void (*heading)(void *out, const char *text);
    void (*paragraph)(void *out, const char *text);
    void (*item)(void *out, const char *label, const char *name, const char *text);
    void (*table)(void *out, const Table *table);
    void (*figure)(void *out, const CaseExplanation *item); /* or NULL */
} Canvas;

void compose_case(const Canvas *canvas, const CaseExplanation *item);

/* How the figures were come by. */
extern const char explanation_method[];

/* "+1.250 µs" */
Text format_shift(double ns);

/* The finding in a sentence. The caller frees it. */
char *phrase_culprit(const CaseExplanation *item);

#endif
