#include "report/write/page.h"

#include "log/record.h"
#include "report/write/escape.h"

enum { OPEN_WARNINGS = 5, SHA256_BYTES = 32, TALLEST_OPEN = 850 };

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

GString *page_begin(const char *templates, const char *headline, GError **error) {
    g_autofree char *style = read_template(templates, "report.css", error);
    g_autofree char *script = style ? read_template(templates, "report.js", error) : NULL;
    if (!script)
        return NULL;
    GString *out = g_string_new(NULL);
    add_head(out, headline, style, script);
    markup(out, "<body>\n");
    return out;
}

char *page_end(GString *out) {
    markup(out, "</main>\n</body>\n</html>\n");
    return g_string_free(out, FALSE);
}

static int whole_run_first(const void *first, const void *second) {
    const Warning *a = *(const Warning *const *)first, *b = *(const Warning *const *)second;
    return (a->benchmark != NULL) - (b->benchmark != NULL);
}

void page_add_warnings(GString *out, const GPtrArray *all) {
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

/* The controls are hidden until the script can make them work. */
void page_begin_cases(GString *out, const char *title) {
    markup(out,
           "<section id=\"cases\">\n<h2>%s</h2>\n<div id=\"controls\" hidden>\n<input "
           "id=\"filter\" type=\"search\" "
           "placeholder=\"Filter by name\" aria-label=\"Filter by name\">\n",
           title);
}

void page_add_chip(GString *out, const char *class, guint count) {
    if (count)
        markup(out, "<button class=\"%s\" value=\"%s\" aria-pressed=\"false\">%s %s</button>\n",
               class, class, format_text("%u", count).text, class);
}

void page_begin_table(GString *out) {
    markup(out, "<output id=\"count\"></output>\n</div>\n<div class=\"wide\"><table>\n");
}

void page_end_table(GString *out) {
    markup(out, "</tbody></table></div>\n<button id=\"more\" hidden></button>\n");
}

void page_add_heading(GString *out, const char *class, const char *text) {
    markup(out, "<th scope=\"col\" class=\"%s\" data-sorts>%s</th>", class, text);
}

void page_add_note(GString *out, const char *prefix, const char *text) {
    if (text && *text)
        markup(out, "<small>%s%s</small>", prefix, text);
}

void page_add_number(GString *out, double key, Text text, Text note) {
    markup(out, "<td class=\"number\" data-key=\"%s\">%s",
           *text.text ? format_text("%.9g", key).text : "", text.text);
    page_add_note(out, "", note.text);
    markup(out, "</td>");
}

void page_add_parts(GString *out, const char *name) {
    const char *separator = strchr(name, '/') ? "/" : "_";
    for (const char *end; (end = strstr(name, separator)); name = end + 1) {
        g_autofree char *part = g_strndup(name, end + 1 - name);
        markup(out, "%s<wbr>", part);
    }
    markup(out, "%s", name);
}

void page_add_figure(GString *out, Figure *figure, const char *templates, const char *words) {
    g_autoptr(Figure) owned = figure;
    g_autoptr(GBytes) image = owned ? figure_render(owned, "svg", templates, NULL) : NULL;
    if (!image)
        return;
    g_autofree char *data = g_base64_encode(g_bytes_get_data(image, NULL), g_bytes_get_size(image));
    markup(out, "<details class=\"figure\"%s><summary>%s</summary>\n",
           figure_height(owned) <= TALLEST_OPEN ? " open" : "", words);
    g_string_append_printf(out, "<img src=\"data:image/svg+xml;base64,%s\"", data);
    markup(out, " alt=\"%s\"></details>\n", words);
}
