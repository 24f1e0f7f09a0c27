#include "judge/threads.h"

#include <math.h>

#define SUFFIX "/threads="

/* 0 unless the text is a count. */
static double count_in(const char *text) {
    guint64 count = 0;
    return text && g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &count, NULL) ? (double)count
                                                                                   : 0;
}

static int by_threads(const void *first, const void *second) {
    const SpeedupPoint *a = first, *b = second;
    return (a->threads > b->threads) - (a->threads < b->threads);
}

static guint curve_named(Speedups *speedups, GHashTable *curves, const char *name) {
    gpointer curve = NULL;
    if (g_hash_table_lookup_extended(curves, name, NULL, &curve))
        return GPOINTER_TO_UINT(curve);
    SpeedupPoint base = {speedups->names->len, speedups->base_threads, 1, NAN, NAN};
    g_array_append_val(speedups->points, base);
    g_ptr_array_add(speedups->names, g_strdup(name));
    g_hash_table_insert(curves, speedups->names->pdata[base.curve], GUINT_TO_POINTER(base.curve));
    return base.curve;
}

Speedups speedups_find(const Comparison *comparison) {
    Speedups speedups = {count_in(side_get(comparison->before, "threads")),
                         g_ptr_array_new_with_free_func(g_free),
                         g_array_new(FALSE, FALSE, sizeof(SpeedupPoint))};
    const char *after = side_get(comparison->after, "threads");
    bool listed = after && strchr(after, ',');
    g_autoptr(GHashTable) curves = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; speedups.base_threads > 0 && i < comparison->results->len; i++) {
        const Result *result = &g_array_index(comparison->results, Result, i);
        const char *suffix = listed ? g_strrstr(result->name, SUFFIX) : NULL;
        double threads = count_in(suffix ? suffix + strlen(SUFFIX) : after);
        if (threads == 0 || threads == speedups.base_threads || !isfinite(log(result->ratio)))
            continue;
        g_autofree char *name =
            suffix ? g_strndup(result->name, suffix - result->name) : g_strdup(result->name);
        SpeedupPoint point = {curve_named(&speedups, curves, name), threads, 1 / result->ratio,
                              1 / result->high, 1 / result->low};
        g_array_append_val(speedups.points, point);
    }
    g_array_sort(speedups.points, by_threads);
    return speedups;
}

void speedups_clear(Speedups *speedups) {
    g_ptr_array_unref(speedups->names);
    g_array_unref(speedups->points);
}
