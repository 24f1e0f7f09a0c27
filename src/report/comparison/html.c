/* The web page of a comparison: all of it but the table of cases. */
#include "report/comparison/html.h"
#include "report/comparison/comparison.h"
#include "report/comparison/facts.h"
#include "report/comparison/patterns.h"
#include "report/comparison/usage.h"
#include "report/write/escape.h"
#include "report/write/page.h"
#include "report/write/phrases.h"

enum { LONGEST_HEADLINE = 160 };

static char *headline_of(const Comparison *comparison, const GPtrArray *results) {
    if (!results->len)
        return g_strdup(phrase_agreement(comparison));
    const Result *first = results->pdata[0];
    g_autofree char *name = literal_clipped(first->name, LONGEST_HEADLINE);
    return phrase_headline(comparison, first, name);
}

static void add_facts(GString *out, const Review *review) {
    g_autoptr(GPtrArray) facts = comparison_facts(review->subject);
    markup(out, "<dl>\n");
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = facts->pdata[i];
        g_autofree char *text = fact_text(fact);
        markup(out, "<dt>%s</dt><dd>%s</dd>\n", fact->label, text);
    }
    if (review->follow_up)
        markup(out, "<dt>to see why</dt><dd><code>%s</code></dd>\n", review->follow_up);
    markup(out, "<dt>to reproduce</dt><dd><code id=\"command\">%s</code></dd>\n</dl>\n",
           review->command);
}

static void add_verdict(GString *out, const Review *review, const char *headline) {
    const Comparison *comparison = review->subject;
    Ruling ruling = gate_ruling(&review->gate);
    markup(out, "<header class=\"%s\">\n<h1>%s</h1>\n<p><b>%s</b> ",
           ruling.status ? "fails" : "passes", headline,
           ruling.status ? format_text("The gate fails: exit %d.", ruling.status).text
                         : "The gate passes.");
    g_autofree char *tally = phrase_tally(comparison);
    markup(out, "%s</p>\n", comparison->results->len ? tally : "");
    if (ruling.status && !ruling.by_cases)
        markup(out, "<p>%s</p>\n", ruling.reason);
    page_add_patterns(out, comparison);
    add_facts(out, review);
    markup(out, "</header>\n");
}

static void add_setting(GString *out, const Comparison *comparison, const char *key,
                        const Difference *difference) {
    markup(out,
           "<tr class=\"%s\"><th scope=\"row\"><code>%s</code></th><td><code>%s</code></td>"
           "<td><code>%s</code></td><td>%s</td></tr>\n",
           !difference               ? "agrees"
           : is_blocking(difference) ? "blocks"
                                     : "differs",
           key, phrase_value(side_get(comparison->before, key)),
           phrase_value(side_get(comparison->after, key)),
           difference ? phrase_difference(difference) : "");
}

/* Every setting of either side, those that differ first. */
static void add_settings(GString *out, const Comparison *comparison) {
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (int blocking = 1; blocking >= 0; blocking--)
        for (guint i = 0; i < comparison->differences->len; i++) {
            const Difference *difference = &g_array_index(comparison->differences, Difference, i);
            if (is_blocking(difference) == blocking &&
                g_hash_table_add(listed, (char *)difference->key))
                add_setting(out, comparison, difference->key, difference);
        }
    for (int after = 0; after < 2; after++) {
        const GPtrArray *config = (after ? comparison->after : comparison->before)->config;
        for (guint i = 0; i < config->len; i++) {
            const Setting *setting = config->pdata[i];
            if (g_hash_table_add(listed, setting->key))
                add_setting(out, comparison, setting->key, NULL);
        }
    }
}

static void add_both_configurations(GString *out, const Comparison *comparison) {
    markup(out, "<section id=\"configurations\">\n<h2>Configurations</h2>\n");
    if (!comparison->comparable)
        markup(out, "<p>If a difference is the experiment, name it with "
                    "<code>--vary KEY</code>.</p>\n");
    if (comparison->before->config->len + comparison->after->config->len) {
        markup(out, "<div class=\"wide\"><table>\n<thead><tr><th>setting</th><th>before</th>"
                    "<th>after</th><th>difference</th></tr></thead>\n<tbody>\n");
        add_settings(out, comparison);
        markup(out, "</tbody></table></div>\n");
    } else {
        markup(out, "<p>Neither side recorded its configuration.</p>\n");
    }
    markup(out, "</section>\n");
}

char *comparison_page(const Review *review, GError **error) {
    const Comparison *comparison = review->subject;
    g_autoptr(GPtrArray) results = ranked_results(comparison);
    g_autofree char *headline = headline_of(comparison, results);
    GString *out = page_begin(review->templates, headline, error);
    if (!out)
        return NULL;
    add_verdict(out, review, headline);
    markup(out, "<main>\n");
    page_add_warnings(out, comparison->warnings);
    /* Configurations that spoil the comparison are its finding. */
    if (!comparison->comparable)
        add_both_configurations(out, comparison);
    page_add_figure(out, heatmap_figure(comparison), review->templates, "Heat maps");
    page_add_figure(out, sweep_figure(comparison), review->templates, "Sweeps");
    if (results->len)
        page_add_cases(out, comparison, results);
    page_add_usage(out, comparison, results);
    if (comparison->comparable)
        add_both_configurations(out, comparison);
    return page_end(out);
}
