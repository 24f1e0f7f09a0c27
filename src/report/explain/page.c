/* The web page of an explanation. */
#include "report/write/page.h"
#include "report/comparison/facts.h"
#include "report/explain/explain.h"
#include "report/explain/flame.h"
#include "report/explain/parts.h"
#include "report/write/escape.h"

static void add_heading(void *out, const char *text) {
    markup(out, "<h2>%s</h2>\n", text);
}

static void add_paragraph(void *out, const char *text) {
    markup(out, "<p>%s</p>\n", text);
}

static void add_item(void *out, const char *label, const char *name, const char *text) {
    markup(out, "<p><b>%s</b> ", label);
    if (name)
        markup(out, "<code>%s</code>: ", name);
    markup(out, "%s</p>\n", text);
}

static void add_table(void *out, const Table *table) {
    table_write_html(table, out);
}

static void add_figure(void *out, const CaseExplanation *item) {
    flame_graph(out, item);
}

static void add_header(GString *out, const Review *review, const char *headline, bool moved) {
    const Explanation *explanation = review->subject;
    Ruling ruling = gate_ruling(&review->gate);
    markup(out, "<header class=\"%s\">\n<h1>%s</h1>\n",
           ruling.status ? "failed"
           : moved       ? "slower"
                         : "same",
           headline);
    if (ruling.status)
        markup(out, "<p><b>%s</b> %s.</p>\n", format_text("Exit %d:", ruling.status).text,
               ruling.reason);
    markup(out, "<dl>\n");
    g_autoptr(GPtrArray) facts = comparison_facts(explanation->comparison);
    for (guint i = 0; i < facts->len; i++) {
        g_autofree char *text = fact_text(facts->pdata[i]);
        markup(out, "<dt>%s</dt><dd>%s</dd>\n", ((const Fact *)facts->pdata[i])->label, text);
    }
    markup(out, "<dt>to reproduce</dt><dd><code id=\"command\">%s</code></dd>\n</dl>\n</header>\n",
           review->command);
}

/* The first case in which something moved, or failing that the first that was explained. */
static const CaseExplanation *leading_case(const Explanation *explanation) {
    const CaseExplanation *leading = NULL;
    for (guint i = 0; i < explanation->cases->len && !(leading && leading->moved); i++) {
        const CaseExplanation *item = &g_array_index(explanation->cases, CaseExplanation, i);
        leading = !leading || item->moved || (leading->reason && !item->reason) ? item : leading;
    }
    return leading;
}

char *explanation_page(const Review *review, GError **error) {
    const Explanation *explanation = review->subject;
    const CaseExplanation *leading = leading_case(explanation);
    g_autofree char *headline = leading ? phrase_culprit(leading) : g_strdup("No case was run.");
    GString *out = page_begin(review->templates, headline, error);
    if (!out)
        return NULL;
    add_header(out, review, headline, leading && leading->moved);
    markup(out, "<main>\n");
    Canvas canvas = {out, add_heading, add_paragraph, add_item, add_table, add_figure};
    for (guint i = 0; i < explanation->cases->len; i++) {
        markup(out, "<section class=\"case\">\n");
        compose_case(&canvas, &g_array_index(explanation->cases, CaseExplanation, i));
        markup(out, "</section>\n");
    }
    page_add_warnings(out, explanation->warnings);
    markup(out, "<p class=\"note\">%s</p>\n", explanation_method);
    return page_end(out);
}
