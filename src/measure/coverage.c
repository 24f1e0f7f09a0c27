#include "measure/coverage.h"

#include "source/git.h"
#include "source/paths.h"
#include "source/touched.h"
#include "system/name_set.h"

#include <math.h>

/* The suite as a side's commit has it; NULL if the side is no revision, or that has none. */
static Suite *suite_at(const Suite *today, const LiveSide *side) {
    if (!*side->source || side->stored || !*side->origin.commit)
        return NULL;
    g_autofree char *path = path_real(today->path);
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *text = git_file_at(side->origin.commit, folder, name);
    return text ? suite_parse(text, strlen(text), today->path, NULL) : NULL;
}

static void add_names(GHashTable *names, const Suite *suite) {
    for (guint i = 0; suite && i < suite->cases->len; i++)
        g_hash_table_add(names, ((Case *)suite->cases->pdata[i])->name);
}

static void add_dropped(const Plan *plan, Side *side, const char *name, const char *alias,
                        double stored_ns) {
    for (int step = 1; step <= step_count(plan) && filter_takes(plan->filter, name, alias);
         step++) {
        g_autofree char *full = name_at_step(plan, name, step);
        side_benchmark(side, full)->stored_ns = stored_ns;
    }
}

void add_dropped_cases(const Plan *plan, const LiveSide *before, const LiveSide *after,
                       Record *record) {
    if (plan->shard.index > 1)
        return;
    Side *side = record_side(record, 0);
    g_autoptr(Suite) old = suite_at(plan->suite, before), new = suite_at(plan->suite, after);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    add_names(listed, plan->suite);
    add_names(listed, new);
    for (guint i = 0; old && i < old->cases->len; i++) {
        const Case *item = old->cases->pdata[i];
        for (int t = 0; t < before->target_count && !g_hash_table_contains(listed, item->name);
             t++) {
            g_autofree char *name = case_name(item, before->targets[t].device);
            add_dropped(plan, side, name, item->alias, NAN);
        }
    }
    const Side *stored = before->stored ? stored_side(before->stored) : NULL;
    if (!stored || g_strcmp0(side_get(stored, "suite"), plan->suite->name) != 0)
        return;
    for (guint i = 0; i < stored->benchmarks->len; i++) {
        const Benchmark *benchmark = stored->benchmarks->pdata[i];
        const char *name = benchmark->name, *device = g_strrstr(name, "/device=");
        g_autofree char *plain = device ? g_strndup(name, device - name) : g_strdup(name);
        if (!g_hash_table_contains(listed, plain))
            add_dropped(plan, side, name, benchmark->alias, summarize(benchmark).median_ns);
    }
}

static GPtrArray *operators_without_case(const Suite *suite, const Catalog *catalog) {
    g_autoptr(GPtrArray) covered = names_new();
    for (guint i = 0; i < suite->cases->len; i++) {
        const char *text = ((const Case *)suite->cases->pdata[i])->text;
        g_autofree char *name = g_strndup(text, strcspn(text, " "));
        names_add(covered, name);
    }
    GPtrArray *names = names_new();
    for (guint i = 0; i < catalog->operators->len; i++) {
        const char *name = g_array_index(catalog->operators, CatalogOperator, i).name;
        g_autofree char *lower = g_ascii_strdown(name, -1);
        if (!names_have(covered, lower))
            names_add(names, name);
    }
    return names;
}

static void warn_of_operators(const Suite *suite, const LiveSide *before, const LiveSide *after,
                              GPtrArray *warnings) {
    g_autoptr(GPtrArray) names = operators_without_case(suite, after->targets[0].catalog);
    if (!names->len || g_str_equal(before->source, after->source))
        return;
    Trees old = live_side_trees(before), new = live_side_trees(after);
    bool by_trees = *old.ids[0] && *new.ids[0];
    /* Of two files, only whether they differ is known. */
    g_autofree char *old_code = by_trees ? NULL : live_side_code(before);
    g_autofree char *new_code = by_trees ? NULL : live_side_code(after);
    g_autoptr(GPtrArray) touched =
        by_trees ? operators_touched(after->root, &old, &new, names) : g_ptr_array_ref(names);
    g_autofree char *list = names_join(touched);
    if (touched->len && (by_trees || g_strcmp0(old_code, new_code) != 0))
        warnings_add(
            warnings, "uncovered", NULL,
            "the code of %s %s, but %s has no case of %s, so nothing checked or timed that", list,
            by_trees ? "changed" : "may have changed", suite->name,
            touched->len > 1 ? "them" : "it");
}

/* With `name` NULL, the current one. */
static const CatalogVersion *find_version(const Catalog *catalog, const CatalogVersion *like,
                                          const char *name) {
    for (guint i = 0; i < catalog->versions->len; i++) {
        const CatalogVersion *version = &g_array_index(catalog->versions, CatalogVersion, i);
        if (g_str_equal(version->op, like->op) && g_str_equal(version->device, like->device) &&
            (name ? g_str_equal(version->name, name) : version->current))
            return version;
    }
    return NULL;
}

static void warn_of_versions(const Target *before, const Target *after, GPtrArray *warnings) {
    for (guint i = 0; i < after->catalog->versions->len; i++) {
        const CatalogVersion *version = &g_array_index(after->catalog->versions, CatalogVersion, i);
        const CatalogVersion *current = find_version(after->catalog, version, NULL);
        /* A version has an entry for each instruction set, and the first speaks for all. */
        if (current && !version->current && !(version->flags & ABBA_YARDSTICK) &&
            g_str_equal(version->device, after->device) &&
            version == find_version(after->catalog, version, version->name) &&
            find_version(before->catalog, version, NULL) &&
            !find_version(before->catalog, version, version->name))
            warnings_add(warnings, "not-current", NULL,
                         "%s has a new version, %s, that did not run: %s sorts after it, and so is "
                         "current. Rename it, or run it by name as @%s",
                         version->op, version->name, current->name, version->name);
    }
}

void warn_of_unmeasured(const Plan *plan, const LiveSide *before, const LiveSide *after,
                        GPtrArray *warnings) {
    warn_of_operators(plan->suite, before, after, warnings);
    for (int t = 0; t < after->target_count && !*after->version; t++)
        warn_of_versions(&before->targets[t], &after->targets[t], warnings);
}
