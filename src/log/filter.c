#include "log/filter.h"

static Globs globs_of(char **globs) {
    return (Globs){globs, globs ? g_new0(bool, g_strv_length(globs)) : NULL};
}

Filter *filter_new(char **wanted, char **excluded) {
    if (!wanted && !excluded)
        return NULL;
    g_autofree char *in = wanted ? g_strjoinv("' or '", wanted) : g_strdup("*");
    g_autofree char *out = excluded ? g_strjoinv("' or '", excluded) : NULL;
    Filter filter = {g_strconcat(in, out ? "' without --exclude '" : NULL, out, NULL),
                     globs_of(wanted), globs_of(excluded)};
    return g_memdup2(&filter, sizeof filter);
}

void filter_free(Filter *filter) {
    if (!filter)
        return;
    g_free(filter->text);
    g_free(filter->wanted.matched);
    g_free(filter->excluded.matched);
    g_free(filter);
}

bool glob_names(const char *glob, const char *name, const char *alias) {
    if (g_pattern_match_simple(glob, name) || (alias && g_pattern_match_simple(glob, alias)))
        return true;
    g_autofree char *bare = g_str_has_suffix(name, "/") ? g_strndup(name, strlen(name) - 1) : NULL;
    return bare && g_pattern_match_simple(glob, bare);
}

static bool any_matches(Globs set, const char *name, const char *alias) {
    bool found = false;
    for (guint i = 0; set.globs && set.globs[i]; i++)
        if (glob_names(set.globs[i], name, alias))
            found = set.matched[i] = true;
    return found;
}

bool filter_takes(const Filter *filter, const char *name, const char *alias) {
    if (!filter)
        return true;
    bool wanted = !filter->wanted.globs || any_matches(filter->wanted, name, alias);
    return !any_matches(filter->excluded, name, alias) && wanted;
}

bool benchmark_matches(const Benchmark *benchmark, const Filter *filter) {
    return benchmark && filter_takes(filter, benchmark->name, benchmark->alias);
}

bool pair_matches(const Benchmark *before, const Benchmark *after, const Filter *filter) {
    bool excluded = false;
    for (int i = 0; filter && i < 2; i++) {
        const Benchmark *side = i ? after : before;
        excluded |= side && any_matches(filter->excluded, side->name, side->alias);
    }
    return (benchmark_matches(before, filter) || benchmark_matches(after, filter)) && !excluded;
}
