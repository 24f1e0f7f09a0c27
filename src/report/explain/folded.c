/* Stacks in the folded format of flamegraph.pl: frames with semicolons between, and then whole
 * numbers. The case is the outermost frame, and the unit a picosecond a call. */
#include "report/explain/explain.h"
#include "report/write/escape.h"

static void append_frame(GString *out, const char *separator, const char *name) {
    g_autofree char *plain = literal_plain(name);
    g_string_append_printf(out, "%s%s", separator, g_strdelimit(plain, ";", ','));
}

static char *fold(const Explanation *explanation, int first_side, int last_side) {
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < explanation->cases->len; i++) {
        const CaseExplanation *item = &g_array_index(explanation->cases, CaseExplanation, i);
        for (guint k = 0; k < item->paths->len; k++) {
            const Path *path = &g_array_index(item->paths, Path, k);
            if (!(path->ns[first_side] + path->ns[last_side] > 0))
                continue;
            append_frame(out, "", item->name);
            for (const char **name = path->names; *name; name++)
                append_frame(out, ";", *name);
            for (int s = first_side; s <= last_side; s++)
                g_string_append_printf(out, " %.0f", 1e3 * path->ns[s]);
            g_string_append_c(out, '\n');
        }
    }
    return g_string_free(out, FALSE);
}

void explanation_stacks(Bundle *bundle, const void *subject) {
    bundle_add_text(bundle, "before.folded", fold(subject, 0, 0));
    bundle_add_text(bundle, "after.folded", fold(subject, 1, 1));
    bundle_add_text(bundle, "diff.folded", fold(subject, 0, 1));
}
