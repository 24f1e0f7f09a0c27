#include "judge/overview.h"

#include "judge/warnings.h"

void overview_free(Overview *overview) {
    g_ptr_array_unref(overview->sides);
    g_ptr_array_unref(overview->warnings);
    g_ptr_array_unref(overview->audits);
    g_free(overview);
}

Overview *overview_new(const Record *record, const Filter *filter, GError **error) {
    Overview *overview = g_new(Overview, 1);
    *overview = (Overview){record, g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                           warnings_new(),
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    guint taken = 0;
    for (guint i = 0; i < record->sides->len; i++) {
        const GPtrArray *benchmarks = record_side(record, i)->benchmarks;
        GArray *summaries = g_array_new(FALSE, FALSE, sizeof(Summary));
        g_ptr_array_add(overview->sides, summaries);
        for (guint k = 0; k < benchmarks->len; k++) {
            if (!benchmark_matches(benchmarks->pdata[k], filter))
                continue;
            Summary summary = summarize(benchmarks->pdata[k]);
            g_array_append_val(summaries, summary);
        }
        taken += summaries->len;
        g_ptr_array_add(overview->audits, warnings_new());
        audit_side(record_side(record, i), overview->audits->pdata[i]);
    }
    if (filter && !taken) {
        fail(error, "no name matches --filter '%s'", filter->text);
        overview_free(overview);
        return NULL;
    }
    gather_warnings(record, NULL, filter, overview->warnings);
    return overview;
}
