/* Google Benchmark marks an aggregate by a suffix alone, in its console, its CSV and its older
 * JSON. But BM_reduce_mean may be a benchmark in its own right, so a suffix needs support. */
#include "log/import/draft.h"
#include "log/import/words.h"

typedef struct {
    guint count;
    gint64 calls; /* of the first row */
} Occurrences;

static const Occurrences *find(GHashTable *names, const char *base, const char *suffix) {
    g_autofree char *name = g_strconcat(base, suffix, NULL);
    return g_hash_table_lookup(names, name);
}

Statistic statistic_named(const char *name) {
    if (g_str_equal(name, "mean"))
        return STATISTIC_MEAN;
    if (g_str_equal(name, "median"))
        return STATISTIC_MEDIAN;
    return g_str_equal(name, "stddev") ? STATISTIC_STDDEV : STATISTIC_OTHER;
}

/* Whether a benchmark of this name was run with repetitions. */
static bool was_repeated(GHashTable *names, const char *base) {
    static GRegex *arguments;
    const Occurrences *plain = find(names, base, ""), *mean = find(names, base, "_mean");
    const Occurrences *stddev = find(names, base, "_stddev");
    if (mean && stddev && (plain || mean->calls == stddev->calls || stddev->calls == 0))
        return true;
    if (!mean && !stddev && !find(names, base, "_median"))
        return false;
    return (plain && plain->count > (mean ? mean->count : 1)) ||
           pattern_matches(&arguments, "[/:]\\d[\\d.]*[kKMG]?$|/(real|manual|process)_time$", base,
                           NULL);
}

/* Only the releases that print a _cv row are known to put the number of runs under Iterations. */
static gint64 count_runs(GHashTable *names, const char *base, const Row *row) {
    const char *stated = strstr(base, "/repeats:");
    if (stated)
        return MAX(g_ascii_strtoll(stated + strlen("/repeats:"), NULL, 10), 0);
    return find(names, base, "_cv") ? row->calls : 0;
}

/* A statistic of the user's own, such as _max, follows the standard ones. */
static bool continues(const Row *previous, const Row *row, GHashTable *names) {
    return previous && previous->calls == row->calls &&
           g_str_has_prefix(row->name, previous->name) &&
           row->name[strlen(previous->name)] == '_' && !find(names, row->name, "_mean");
}

/* `previous` is the aggregate just above the row, or NULL. */
static void classify(Draft *draft, Row *row, const Row *previous, GHashTable *names,
                     bool only_averages) {
    const char *suffix = strrchr(row->name, '_');
    row->statistic = STATISTIC_NONE;
    if (!suffix || suffix == row->name || row->outcome != OUTCOME_TIMED)
        return;
    if (statistic_named(suffix + 1) == STATISTIC_OTHER && !g_str_equal(suffix, "_cv")) {
        if (continues(previous, row, names)) {
            row->statistic = STATISTIC_OTHER;
            row->name = previous->name;
        }
        return;
    }
    g_autofree char *base = g_strndup(row->name, (gsize)(suffix - row->name));
    if (find(names, row->name, "_mean") || !(only_averages || was_repeated(names, base)))
        return;
    row->statistic = statistic_named(suffix + 1);
    row->runs = count_runs(names, base, row);
    row->name = draft_intern(draft, base);
}

void find_aggregates(Draft *draft) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    bool only_means = true, only_medians = true;
    for (guint i = 0; i < draft->rows->len; i++) {
        const Row *row = draft_row(draft, i);
        if (row->dropped)
            continue;
        Occurrences *seen = g_hash_table_lookup(names, row->name);
        if (!seen) {
            seen = g_memdup2(&(Occurrences){.calls = row->calls}, sizeof *seen);
            g_hash_table_insert(names, (void *)row->name, seen);
        }
        seen->count++;
        only_means &= g_str_has_suffix(row->name, "_mean");
        only_medians &= g_str_has_suffix(row->name, "_median");
    }
    bool only_averages = (only_means || only_medians) && g_hash_table_size(names) > 1;
    const Row *aggregate = NULL;
    for (guint i = 0; i < draft->rows->len; i++) {
        Row *row = draft_row(draft, i);
        if (row->statistic != STATISTIC_UNSTATED || row->dropped)
            continue;
        classify(draft, row, aggregate, names, only_averages);
        aggregate = row->statistic == STATISTIC_NONE ? NULL : row;
    }
}
