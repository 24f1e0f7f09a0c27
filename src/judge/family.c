#include "judge/family.h"

#include <math.h>

/* A name in pieces: text at the even indices and numbers at the odd ones. */
typedef struct {
    const Summary *summary;
    guint side;
    GStrv pieces;
} Entry;

static void entry_clear(void *entry) {
    g_strfreev(((Entry *)entry)->pieces);
}

static void family_free(void *data) {
    SizeFamily *family = data;
    g_free(family->name);
    g_array_unref(family->members);
    g_free(family);
}

double size_of(const char *number) {
    static const char prefixes[] = "KMGT";
    g_autoptr(GString) bare = g_string_new(NULL);
    for (; *number; number++)
        g_string_append_len(bare, number, !strchr("_ ", *number));
    char *unit = NULL;
    double size = g_ascii_strtod(bare->str, &unit);
    const char *prefix = *unit ? strchr(prefixes, g_ascii_toupper(*unit)) : NULL;
    return prefix ? size * pow(1024, (double)(prefix - prefixes + 1)) : size;
}

static const char *piece(const GArray *entries, guint entry, guint index) {
    return g_array_index(entries, Entry, entry).pieces[index];
}

/* The largest value of one of the names' numbers, or 0 if it never varies. */
static double reach_of(const GArray *entries, guint index) {
    double largest = 0;
    bool varies = false;
    for (guint i = 0; i < entries->len; i++) {
        largest = fmax(largest, size_of(piece(entries, i, index)));
        varies |= !g_str_equal(piece(entries, i, index), piece(entries, 0, index));
    }
    return varies ? largest : 0;
}

/* Whether one number varies, and the size alone tells its value. */
static bool follows_size(const GArray *entries, guint index, guint size_index) {
    g_autoptr(GHashTable) by_size = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++) {
        const char *size = piece(entries, i, size_index), *value = piece(entries, i, index);
        const char *earlier = g_hash_table_lookup(by_size, size);
        if (earlier && !g_str_equal(earlier, value))
            return false;
        g_hash_table_insert(by_size, (void *)size, (void *)value);
    }
    return reach_of(entries, index) > 0;
}

/* The name with N for the numbers that are hidden, or for all of them if `hidden` is NULL. */
static char *name_pattern(GStrv pieces, const bool *hidden) {
    GString *pattern = g_string_new(NULL);
    for (guint i = 0; pieces[i]; i++)
        g_string_append(pattern, i % 2 && (!hidden || hidden[i]) ? "N" : pieces[i]);
    return g_string_free(pattern, FALSE);
}

static void add_member(GPtrArray *families, GHashTable *by_name, const char *name, Member member) {
    SizeFamily *family = g_hash_table_lookup(by_name, name);
    if (!family) {
        family = g_new(SizeFamily, 1);
        *family = (SizeFamily){g_strdup(name), g_array_new(FALSE, FALSE, sizeof(Member))};
        g_ptr_array_add(families, family);
        g_hash_table_insert(by_name, family->name, family);
    }
    g_array_append_val(family->members, member);
}

/* The entries' names differ only in their numbers. */
static void split_into_families(const GArray *entries, GPtrArray *families) {
    guint count = g_strv_length(g_array_index(entries, Entry, 0).pieces), size_index = 0;
    double largest = 0;
    for (guint i = 1; i < count; i += 2) {
        double reach = reach_of(entries, i);
        size_index = reach > largest ? i : size_index;
        largest = fmax(largest, reach);
    }
    if (!size_index)
        return;
    bool *hidden = g_new0(bool, count);
    for (guint i = 1; i < count; i += 2)
        hidden[i] = follows_size(entries, i, size_index);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        Member member = {entry->summary, entry->side, size_of(entry->pieces[size_index]), ""};
        g_strlcpy(member.label, entry->pieces[size_index], sizeof member.label);
        g_autofree char *name = name_pattern(entry->pieces, hidden);
        if (member.size > 0 && isfinite(member.size))
            add_member(families, by_name, name, member);
    }
    g_free(hidden);
}

/* An alias is preferred: a published table names its families on purpose. */
static void add_entry(GPtrArray *groups, GHashTable *by_shape, const GRegex *numbers, Entry entry) {
    const Benchmark *benchmark = entry.summary->benchmark;
    entry.pieces = g_regex_split(numbers, benchmark->alias ? benchmark->alias : benchmark->name, 0);
    g_autofree char *pattern = name_pattern(entry.pieces, NULL);
    g_autofree char *shape = g_strdup_printf("%u %s", g_strv_length(entry.pieces), pattern);
    GArray *group = g_hash_table_lookup(by_shape, shape);
    if (!group) {
        group = g_array_new(FALSE, FALSE, sizeof(Entry));
        g_array_set_clear_func(group, entry_clear);
        g_ptr_array_add(groups, group);
        g_hash_table_insert(by_shape, g_steal_pointer(&shape), group);
    }
    g_array_append_val(group, entry);
}

static int by_size(const void *first, const void *second) {
    const Member *a = first, *b = second;
    return (a->size > b->size) - (a->size < b->size);
}

GPtrArray *find_families(const GPtrArray *sides) {
    g_autoptr(GRegex) numbers = g_regex_new("(" SIZE_PATTERN ")", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_shape = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint side = 0; side < sides->len; side++) {
        const GArray *summaries = sides->pdata[side];
        for (guint i = 0; i < summaries->len; i++) {
            const Summary *summary = &g_array_index(summaries, Summary, i);
            if (summary->benchmark->outcome == OUTCOME_TIMED && summary->median_ns > 0)
                add_entry(groups, by_shape, numbers, (Entry){summary, side, NULL});
        }
    }
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (guint i = 0; i < groups->len; i++)
        split_into_families(groups->pdata[i], candidates);

    GPtrArray *families = g_ptr_array_new_with_free_func(family_free);
    for (guint i = 0; i < candidates->len; i++) {
        GArray *members = ((SizeFamily *)candidates->pdata[i])->members;
        g_array_sort(members, by_size);
        if (g_array_index(members, Member, 0).size <
            g_array_index(members, Member, members->len - 1).size)
            g_ptr_array_add(families, candidates->pdata[i]);
        else
            family_free(candidates->pdata[i]);
    }
    return families;
}
