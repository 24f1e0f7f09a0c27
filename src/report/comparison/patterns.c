#include "report/comparison/patterns.h"

#include "report/write/escape.h"
#include "report/write/phrases.h"

enum { MOST_LISTED = 8, LONGEST_NAME = 160 };

/* Returns "below" or "above" if that is where all the other cases are, and otherwise NULL. */
static const char *append_bounds(GString *text, const Sweep *sweep, const Region *region) {
    char *const *parameters = sweep->parameters;
    const char *others = NULL;
    guint bounded = 0;
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        const SweepPoint *from = region->from[axis], *to = region->to[axis];
        if (!from && !to)
            continue;
        g_autofree char *name = axis == AXIS_PRODUCT
                                    ? g_strjoin(" × ", parameters[0], parameters[1], NULL)
                                    : g_strdup(parameters[axis]);
        g_string_append(text, bounded++ ? " and " : " for ");
        if (from && to && from->at[axis] == to->at[axis])
            g_string_append_printf(text, "%s = %s", name, from->label[axis]);
        else if (from && to)
            g_string_append_printf(text, "%s ≤ %s ≤ %s", from->label[axis], name, to->label[axis]);
        else
            g_string_append_printf(text, "%s %s %s", name, from ? "≥" : "≤",
                                   (from ?: to)->label[axis]);
        others = bounded > 1 || (from && to) ? NULL : from ? "below" : "above";
    }
    if (!bounded)
        g_string_append_printf(text, " in all %u cases", sweep->points->len);
    return others;
}

static void append_sizes(GString *text, const Region *region) {
    bool slower = region->verdict == VERDICT_SLOWER;
    Text least = phrase_size(slower ? region->least : region->most);
    Text most = phrase_size(slower ? region->most : region->least);
    g_string_append(text, ", by ");
    if (!g_str_equal(least.text, most.text))
        g_string_append_printf(text, "%.*s to ", (int)strcspn(least.text, "%"), least.text);
    g_string_append(text, most.text);
}

char *phrase_verdicts(const Sweep *sweep) {
    guint counts[VERDICT_COUNT] = {0};
    for (guint i = 0; i < sweep->points->len; i++)
        counts[sweep_point(sweep, i)->result->verdict]++;
    return phrase_counts(counts);
}

static bool has_finding(const Sweep *sweep) {
    return sweep->regular && sweep->pattern.region_count;
}

char *phrase_sweep(const Sweep *sweep) {
    if (!has_finding(sweep))
        return phrase_verdicts(sweep);
    const Pattern *pattern = &sweep->pattern;
    GString *text = g_string_new(NULL);
    const char *others = NULL;
    for (guint i = 0; i < pattern->region_count; i++) {
        const Region *region = &pattern->regions[i];
        g_string_append_printf(text, "%s%s", i ? "; " : "", verdict_name(region->verdict));
        others = append_bounds(text, sweep, region);
        append_sizes(text, region);
    }
    others = others && pattern->region_count == 1 ? others : "elsewhere";
    guint rest = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        rest += pattern->rest[verdict];
    g_autofree char *counts = phrase_counts(pattern->rest);
    if (rest > pattern->rest[VERDICT_SAME])
        g_string_append_printf(text, "; %s, %s", others, counts);
    else if (rest)
        g_string_append_printf(text, "; the same %s", others);
    return g_string_free(text, FALSE);
}

/* Calls `add` with each name and sentence, and then with no name, to count those left out. */
static void each_pattern(const Comparison *comparison,
                         void (*add)(void *to, const char *name, const char *text), void *to) {
    g_autoptr(GPtrArray) sweeps = find_sweeps(comparison);
    guint count = 0;
    for (guint i = 0; i < sweeps->len; i++) {
        const Sweep *sweep = sweeps->pdata[i];
        if (!has_finding(sweep) || sweep->implied || ++count > MOST_LISTED)
            continue;
        g_autofree char *name = literal_clipped(sweep->name, LONGEST_NAME),
                        *text = phrase_sweep(sweep);
        add(to, name, text);
    }
    if (count > MOST_LISTED)
        add(to, NULL, format_text("%u more, which the JSON report has", count - MOST_LISTED).text);
}

static void add_item(void *document, const char *name, const char *text) {
    document_item(document, "pattern", name, text);
}

void list_patterns(Document *document, const Comparison *comparison) {
    document_break(document);
    each_pattern(comparison, add_item, document);
    document_break(document);
}

static void add_paragraph(void *out, const char *name, const char *text) {
    markup(out, "<p class=\"pattern\"><code>%s</code>%s%s</p>\n", name ?: "",
           name ? ": " : "… and ", text);
}

void page_add_patterns(GString *out, const Comparison *comparison) {
    each_pattern(comparison, add_paragraph, out);
}

void json_put_sweeps(json_object *root, const Comparison *comparison) {
    g_autoptr(GPtrArray) sweeps = find_sweeps(comparison);
    json_object *list = json_put_array(root, "sweeps");
    for (guint i = 0; i < sweeps->len; i++) {
        const Sweep *sweep = sweeps->pdata[i];
        g_autofree char *text = has_finding(sweep) ? phrase_sweep(sweep) : NULL;
        json_object *object = json_append_object(list);
        json_put_string(object, "name", sweep->name);
        json_put_string(object, "parameter", sweep->parameters[AXIS_X]);
        json_put_string(object, "second_parameter", sweep->parameters[AXIS_Y]);
        json_put_number(object, "cases", sweep->points->len);
        json_put_string(object, "pattern", text);
    }
}
