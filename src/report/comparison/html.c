/* The web page of a comparison: all of it but the table of cases. */
#include "report/comparison/html.h"
#include "report/comparison/comparison.h"
#include "report/comparison/facts.h"
#include "report/comparison/usage.h"
#include "report/write/escape.h"
#include "report/write/phrases.h"

enum { OPEN_WARNINGS = 5, LONGEST_HEADLINE = 160, SHA256_BYTES = 32 };

static char *read_template(const char *templates, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(templates, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, error);
    return text;
}

static char *hash_of(const char *text) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[SHA256_BYTES];
    gsize length = sizeof digest;
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &length);
    return g_base64_encode(digest, length);
}

/* The policy has the browser refuse any request, and any style or script but these two. The empty
 * icon saves it from asking a server for one. */
static void add_head(GString *out, const char *headline, const char *style, const char *script) {
    g_autofree char *style_hash = hash_of(style), *script_hash = hash_of(script);
    markup(out,
           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
           "base-uri 'none'; img-src data:; style-src 'sha256-%s'; script-src 'sha256-%s'\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<link rel=\"icon\" href=\"data:,\">\n<title>abba: %s</title>\n",
           style_hash, script_hash, headline);
    g_string_append_printf(out, "<style>%s</style>\n<script>%s</script>\n</head>\n", style, script);
}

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
    add_facts(out, review);
    markup(out, "</header>\n");
}

static int whole_run_first(const void *first, const void *second) {
    const Warning *a = *(const Warning *const *)first, *b = *(const Warning *const *)second;
    return (a->benchmark != NULL) - (b->benchmark != NULL);
}

static void add_warnings(GString *out, const GPtrArray *all) {
    if (!all->len)
        return;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    g_ptr_array_extend(warnings, (GPtrArray *)all, NULL, NULL);
    g_ptr_array_sort(warnings, whole_run_first);
    markup(out, "<section id=\"warnings\">\n<h2>Warnings</h2>\n<ul>\n");
    for (guint i = 0; i < warnings->len; i++) {
        const Warning *warning = warnings->pdata[i];
        if (i == OPEN_WARNINGS)
            markup(out, "</ul>\n<details><summary>%s more</summary>\n<ul>\n",
                   format_text("%u", warnings->len - i).text);
        markup(out, "<li><b>%s</b> ", warning->kind);
        if (warning->benchmark)
            markup(out, "<code>%s</code>: ", warning->benchmark);
        markup(out, "%s</li>\n", warning->message);
    }
    markup(out, warnings->len > OPEN_WARNINGS ? "</ul></details>\n" : "</ul>\n");
    markup(out, "</section>\n");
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
    g_autofree char *style = read_template(review->templates, "report.css", error);
    g_autofree char *script = style ? read_template(review->templates, "report.js", error) : NULL;
    if (!script)
        return NULL;
    const Comparison *comparison = review->subject;
    g_autoptr(GPtrArray) results = ranked_results(comparison);
    g_autofree char *headline = headline_of(comparison, results);
    GString *out = g_string_new(NULL);
    add_head(out, headline, style, script);
    markup(out, "<body>\n");
    add_verdict(out, review, headline);
    markup(out, "<main>\n");
    add_warnings(out, comparison->warnings);
    /* Configurations that spoil the comparison are its finding. */
    if (!comparison->comparable)
        add_both_configurations(out, comparison);
    if (results->len)
        page_add_cases(out, comparison, results);
    page_add_usage(out, results);
    if (comparison->comparable)
        add_both_configurations(out, comparison);
    markup(out, "</main>\n</body>\n</html>\n");
    return g_string_free(out, FALSE);
}
