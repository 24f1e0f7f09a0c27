/* An explanation for a terminal or as Markdown. */
#include "report/comparison/facts.h"
#include "report/explain/explain.h"
#include "report/explain/parts.h"
#include "report/write/phrases.h"

static void add_heading(void *document, const char *text) {
    document_heading(document, text);
}

static void add_paragraph(void *document, const char *text) {
    document_paragraph(document, "%s", text);
}

static void add_item(void *document, const char *label, const char *name, const char *text) {
    document_item(document, label, name, text);
}

static void add_table(void *document, const Table *table) {
    document_table(document, table);
}

void explanation_document(Document *document, const void *subject) {
    const Explanation *explanation = subject;
    g_autoptr(GPtrArray) facts = comparison_facts(explanation->comparison);
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = facts->pdata[i];
        document_item(document, fact->label, fact->name, fact->text);
    }
    if (!explanation->comparison->comparable)
        add_configurations(document, explanation->comparison);
    Canvas canvas = {document, add_heading, add_paragraph, add_item, add_table, NULL};
    for (guint i = 0; i < explanation->cases->len; i++)
        compose_case(&canvas, &g_array_index(explanation->cases, CaseExplanation, i));
    document_break(document);
    list_warnings(document, explanation->warnings);
    add_paragraph(document, explanation_method);
}
