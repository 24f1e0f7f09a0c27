#include "log/filter.h"

Filter *filter_new(char **globs) {
    if (!globs)
        return NULL;
    Filter filter = {g_strjoinv("' or '", globs), globs, g_new0(bool, g_strv_length(globs))};
    return g_memdup2(&filter, sizeof filter);
}

void filter_free(Filter *filter) {
    if (!filter)
        return;
    g_free(filter->text);
    g_free(filter->matched);
    g_free(filter);
}

bool filter_takes(const Filter *filter, const char *name, const char *alias) {
    bool taken = !filter;
    for (guint i = 0; filter && filter->globs[i]; i++)
        if (g_pattern_match_simple(filter->globs[i], name) ||
            (alias && g_pattern_match_simple(filter->globs[i], alias)))
            taken = filter->matched[i] = true;
    return taken;
}

bool benchmark_matches(const Benchmark *benchmark, const Filter *filter) {
    return benchmark && filter_takes(filter, benchmark->name, benchmark->alias);
}
