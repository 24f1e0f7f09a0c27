#include "judge/match.h"

/* Names hold `=` too, so the separator is the middle one of those without a backslash. */
static const char *find_separator(const char *rename) {
    g_autoptr(GPtrArray) signs = g_ptr_array_new();
    for (const char *at = rename; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '=')
            g_ptr_array_add(signs, (void *)at);
    }
    return signs->len % 2 ? g_ptr_array_index(signs, signs->len / 2) : NULL;
}

static bool apply_rename(const char *rename, GPtrArray *names, GPtrArray *warnings,
                         GError **error) {
    const char *separator = find_separator(rename);
    if (!separator || separator == rename || !g_utf8_validate(rename, -1, NULL))
        return fail(error, "it takes OLD=NEW, with \\= for an = inside either");
    g_autofree char *pattern = g_strndup(rename, separator - rename);
    g_autoptr(GString) replacement = g_string_new(separator + 1);
    g_string_replace(replacement, "\\=", "=", 0);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, error);
    if (!regex || !g_regex_check_replacement(replacement->str, NULL, error))
        return false;
    bool changed = false;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *old = names->pdata[i];
        names->pdata[i] = g_regex_replace(regex, old, -1, 0, replacement->str, 0, error);
        if (!names->pdata[i])
            return false;
        changed |= !g_str_equal(old, names->pdata[i]);
    }
    if (!changed)
        warnings_add(warnings, "rename", NULL, "--rename '%s' changes no name on the before side",
                     rename);
    return true;
}

static GPtrArray *renamed(const Side *side, char **renames, GPtrArray *warnings, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < side->benchmarks->len; i++)
        g_ptr_array_add(names, g_strdup(((Benchmark *)side->benchmarks->pdata[i])->name));
    for (char **rename = renames; rename && *rename; rename++) {
        if (!apply_rename(*rename, names, warnings, error)) {
            g_prefix_error(error, "--rename '%s': ", *rename);
            return NULL;
        }
    }
    return g_steal_pointer(&names);
}

/* `partners` maps each of after's benchmarks to before's, once they are paired. */
static bool pair_by_name(GArray *matches, const GPtrArray *names, const Side *after,
                         GHashTable *partners, GError **error) {
    for (guint i = 0; i < matches->len; i++) {
        Match *match = &g_array_index(matches, Match, i);
        match->after = side_find(after, names->pdata[i]);
        if (!match->after)
            continue;
        const Benchmark *rival = g_hash_table_lookup(partners, match->after);
        if (rival)
            return fail(error, "--rename gives both '%s' and '%s' the name '%s'", rival->name,
                        match->before->name, match->after->name);
        g_hash_table_insert(partners, (void *)match->after, (void *)match->before);
    }
    return true;
}

/* The unpaired benchmarks by name and by alias. A word that two of them share finds neither. */
static GHashTable *index_unpaired(const Side *side, GHashTable *partners) {
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < side->benchmarks->len; i++) {
        Benchmark *benchmark = side->benchmarks->pdata[i];
        char *words[] = {benchmark->name, benchmark->alias};
        for (int k = 0; k < 2 && words[k] && !g_hash_table_contains(partners, benchmark); k++)
            g_hash_table_insert(index, words[k],
                                g_hash_table_contains(index, words[k]) ? NULL : benchmark);
    }
    return index;
}

static void pair_by_alias(GArray *matches, const GPtrArray *names, const Side *after,
                          GHashTable *partners) {
    g_autoptr(GHashTable) index = index_unpaired(after, partners);
    for (guint i = 0; i < matches->len; i++) {
        Match *match = &g_array_index(matches, Match, i);
        const char *words[] = {names->pdata[i], match->before->name, match->before->alias};
        for (int k = 0; k < 3 && words[k] && !match->after; k++) {
            Benchmark *found = g_hash_table_lookup(index, words[k]);
            if (!found || g_hash_table_contains(partners, found))
                continue;
            match->after = found;
            g_hash_table_insert(partners, found, (void *)match->before);
        }
    }
}

GArray *match_sides(const Side *before, const Side *after, char **renames, GPtrArray *warnings,
                    GError **error) {
    g_autoptr(GPtrArray) names = renamed(before, renames, warnings, error);
    if (!names)
        return NULL;
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(Match));
    for (guint i = 0; i < before->benchmarks->len; i++)
        g_array_append_vals(matches, &(Match){.before = before->benchmarks->pdata[i]}, 1);
    g_autoptr(GHashTable) partners = g_hash_table_new(NULL, NULL);
    if (!pair_by_name(matches, names, after, partners, error))
        return NULL;
    pair_by_alias(matches, names, after, partners);
    for (guint i = 0; i < after->benchmarks->len; i++)
        if (!g_hash_table_contains(partners, after->benchmarks->pdata[i]))
            g_array_append_vals(matches, &(Match){.after = after->benchmarks->pdata[i]}, 1);
    return g_steal_pointer(&matches);
}
