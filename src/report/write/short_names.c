#include "report/write/short_names.h"

#include "report/write/escape.h"

#include <stdbool.h>

enum { MOST_PATTERNS = 4, LEAST_SAVING = 8, HEAD = 12, CONTEXT = 8 };

void short_names_clear(ShortNames *names) {
    g_clear_pointer(&names->names, g_ptr_array_unref);
    g_clear_pointer(&names->legend, g_free);
}

static void replace(GPtrArray *names, guint index, char *name) {
    g_free(names->pdata[index]);
    names->pdata[index] = name;
}

static glong longest(const GPtrArray *names) {
    glong length = 0;
    for (guint i = 0; i < names->len; i++)
        length = MAX(length, g_utf8_strlen(names->pdata[i], -1));
    return length;
}

/* copy/rows=8/cols=4 has the values copy/8/4 and the keys copy/rows/cols. */
static char *half_of_parts(const char *name, bool values) {
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    for (char **part = parts; *part; part++) {
        char *sign = part == parts ? NULL : strchr(*part, '=');
        if (sign && values)
            memmove(*part, sign + 1, strlen(sign));
        else if (sign)
            *sign = 0;
    }
    return g_strjoinv("/", parts);
}

/* Lists of indices, one for each name that occurs more than once. */
static GPtrArray *find_clashes(const GPtrArray *names) {
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    GPtrArray *clashes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < names->len; i++) {
        GArray *group = g_hash_table_lookup(groups, names->pdata[i]);
        if (!group) {
            group = g_array_new(FALSE, FALSE, sizeof(guint));
            g_hash_table_insert(groups, names->pdata[i], group);
        }
        g_array_append_val(group, i);
        if (group->len == 2)
            g_ptr_array_add(clashes, g_array_ref(group));
    }
    return clashes;
}

/* Names with the same keys are treated alike: all lose them if one is too long. */
static char *drop_keys(GPtrArray **names, glong most) {
    g_autoptr(GHashTable) patterns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) legend = g_string_new(NULL);
    for (guint i = 0; i < (*names)->len; i++) {
        const char *name = (*names)->pdata[i];
        g_autofree char *keys = half_of_parts(name, false);
        if (g_utf8_strlen(name, -1) <= most || g_str_equal(keys, name) ||
            !g_hash_table_add(patterns, g_strdup(keys)))
            continue;
        if (g_hash_table_size(patterns) <= MOST_PATTERNS)
            g_string_append_printf(legend, "%s%s", legend->len ? ", " : "", keys);
    }
    if (g_hash_table_size(patterns) > MOST_PATTERNS)
        g_string_append(legend, " and so on");

    g_autoptr(GPtrArray) shorter = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < (*names)->len; i++) {
        const char *name = (*names)->pdata[i];
        g_autofree char *keys = half_of_parts(name, false);
        bool drops = g_hash_table_contains(patterns, keys);
        g_ptr_array_add(shorter, drops ? half_of_parts(name, true) : g_strdup(name));
    }
    g_autoptr(GPtrArray) clashes = find_clashes(shorter);
    if (!legend->len || clashes->len)
        return NULL;
    g_ptr_array_unref(*names);
    *names = g_steal_pointer(&shorter);
    return g_strdup(legend->str);
}

static size_t common_prefix(const char *a, const char *b, size_t most) {
    size_t length = 0;
    while (length < most && a[length] && a[length] == b[length])
        length++;
    return length;
}

static size_t common_suffix(const char *a, const char *b, size_t most) {
    size_t a_length = strlen(a), b_length = strlen(b), length = 0;
    while (length < MIN(most, MIN(a_length, b_length)) &&
           a[a_length - 1 - length] == b[b_length - 1 - length])
        length++;
    return length;
}

static bool is_separator(char character) {
    return character && strchr("_/ :", character);
}

/* Whether a word begins at this offset in every name, with something in it. */
static bool begins_word(const GPtrArray *names, size_t offset) {
    for (guint i = 0; i < names->len; i++) {
        const char *at = (const char *)names->pdata[i] + offset;
        if (!(*at && is_separator(at[-1])) && !(g_ascii_islower(at[-1]) && g_ascii_isupper(*at)))
            return false;
    }
    return true;
}

static char *drop_common_ends(GPtrArray *names) {
    g_autofree char *first = g_strdup(names->pdata[0]);
    size_t length = strlen(first), prefix = length, suffix = length;
    for (guint i = 1; i < names->len; i++)
        prefix = common_prefix(first, names->pdata[i], prefix);
    while (prefix && !begins_word(names, prefix))
        prefix--;
    for (guint i = 0; i < names->len; i++) {
        size_t rest = strlen(names->pdata[i]) - prefix;
        suffix = common_suffix(first, names->pdata[i], MIN(suffix, rest ? rest - 1 : 0));
    }
    while (suffix && !is_separator(first[length - suffix]))
        suffix--;
    if (prefix + suffix < LEAST_SAVING)
        return NULL;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        replace(names, i, g_strndup(name + prefix, strlen(name) - prefix - suffix));
    }
    return g_strdup_printf("%.*s…%s", (int)prefix, first, first + length - suffix);
}

/* Keeps the beginning, and the part from a little before the byte at `offset`. */
static char *clip_around(const char *name, size_t offset, glong most) {
    glong from = g_utf8_strlen(name, (gssize)offset) - CONTEXT;
    if (from <= HEAD + 1 || g_utf8_strlen(name, -1) <= most)
        from = HEAD;
    g_autofree char *head = g_utf8_substring(name, 0, MIN(HEAD, g_utf8_strlen(name, -1)));
    const char *rest = from > HEAD ? g_utf8_offset_to_pointer(name, from) : name + strlen(head);
    g_autofree char *joined = g_strconcat(head, from > HEAD ? "…" : "", rest, NULL);
    if (g_utf8_strlen(joined, -1) <= most)
        return g_steal_pointer(&joined);
    g_autofree char *kept = g_utf8_substring(joined, 0, most - 1);
    return g_strconcat(kept, "…", NULL);
}

/* Names that clash without their middles show where they first differ instead. */
static GPtrArray *clip_names(const GPtrArray *names, glong most) {
    GPtrArray *clipped = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(clipped, clip_middle(names->pdata[i], most));
    g_autoptr(GPtrArray) clashes = find_clashes(clipped);
    for (guint i = 0; i < clashes->len; i++) {
        const GArray *group = clashes->pdata[i];
        const guint *members = (const guint *)(const void *)group->data;
        size_t offset = G_MAXSIZE;
        for (guint k = 1; k < group->len; k++)
            offset = common_prefix(names->pdata[members[0]], names->pdata[members[k]], offset);
        for (guint k = 0; k < group->len; k++)
            replace(clipped, members[k], clip_around(names->pdata[members[k]], offset, most));
    }
    return clipped;
}

static void number_clashes(GPtrArray *names) {
    g_autoptr(GPtrArray) clashes = find_clashes(names);
    for (guint i = 0; i < clashes->len; i++) {
        const GArray *group = clashes->pdata[i];
        for (guint k = 0; k < group->len; k++) {
            guint index = g_array_index(group, guint, k);
            replace(names, index,
                    g_strdup_printf("%s #%u", (char *)names->pdata[index], index + 1));
        }
    }
}

ShortNames shorten_names(const char *const *names, guint count, glong wish, glong most) {
    g_autoptr(GPtrArray) plain = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(plain, literal_plain(names[i]));
    ShortNames result = {.legend = drop_keys(&plain, most)};
    if (!result.legend && count > 1 && longest(plain) > wish)
        result.legend = drop_common_ends(plain);
    result.names = clip_names(plain, most);
    number_clashes(result.names);
    return result;
}

ShortNames shorten_items(const GPtrArray *items, size_t name_offset, glong wish, glong most) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < items->len; i++)
        g_ptr_array_add(names, G_STRUCT_MEMBER(char *, items->pdata[i], name_offset));
    return shorten_names((const char **)names->pdata, names->len, wish, most);
}
