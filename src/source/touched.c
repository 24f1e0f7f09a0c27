#include "source/touched.h"

#include "source/paths.h"
#include "source/store.h"

#define QUERY(root, ...) store_query(root, (const char *[]){__VA_ARGS__, "--", NULL})

/* A line of code with a quoted word in it. */
typedef struct {
    char *file; /* from a leading slash, like every path here */
    const char *word;
    bool is_include;
} Mention;

/* `git grep` gives "TREE:PATH:MATCH". The mentions borrow from the text. */
static GArray *find_mentions(char *text) {
    GArray *mentions = g_array_new(FALSE, FALSE, sizeof(Mention));
    for (char *line; (line = strsep(&text, "\n"));) {
        char *file = strchr(line, ':'), *match = file ? strchr(file + 1, ':') : NULL;
        if (!match)
            continue;
        *file = '/';
        *match++ = '\0';
        char *word = match + strcspn(match, "\"<");
        word += *word != '\0';
        word[strcspn(word, "\">")] = '\0';
        if (path_is_code(file))
            g_array_append_vals(mentions, &(Mention){file, word, *match == '#'}, 1);
    }
    return mentions;
}

/* A source counts as a change of the header beside it, through which others call it. */
static void add_changed(GHashTable *changed, const char *file) {
    g_hash_table_add(changed, g_strdup(file));
    const char *name = strrchr(file, '/');
    g_autofree char *stem = g_strndup(file, name - file + strcspn(name, "."));
    for (const char *const *ending = (const char *[]){".h", ".hh", ".hpp", NULL};
         *ending && path_is_source(file); ending++)
        g_hash_table_add(changed, g_strconcat(stem, *ending, NULL));
}

/* The include path is unknown, so a name that is not beside its includer may be in any folder. */
static bool includes_changed(const Mention *mention, GHashTable *files, GHashTable *changed) {
    g_autofree char *folder = g_path_get_dirname(mention->file);
    g_autofree char *beside = g_canonicalize_filename(mention->word, folder);
    if (g_hash_table_contains(files, beside))
        return g_hash_table_contains(changed, beside);
    g_autofree char *ending = g_strconcat("/", mention->word, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, changed);
    for (void *file; g_hash_table_iter_next(&each, &file, NULL);)
        if (g_str_has_suffix(file, ending))
            return true;
    return false;
}

static void spread(GHashTable *changed, GHashTable *files, const GArray *mentions) {
    for (guint known = 0; known < g_hash_table_size(changed);) {
        known = g_hash_table_size(changed);
        for (guint i = 0; i < mentions->len; i++) {
            const Mention *mention = &g_array_index(mentions, Mention, i);
            if (mention->is_include && !g_hash_table_contains(changed, mention->file) &&
                includes_changed(mention, files, changed))
                add_changed(changed, mention->file);
        }
    }
}

static bool any_in_folder(GHashTable *files, const char *name) {
    g_autofree char *folder = g_strconcat("/", name, "/", NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (void *file; g_hash_table_iter_next(&each, &file, NULL);)
        if (strstr(file, folder))
            return true;
    return false;
}

static bool is_touched(const char *name, GHashTable *files, GHashTable *changed,
                       const GArray *mentions) {
    if (any_in_folder(files, name))
        return any_in_folder(changed, name);
    for (guint i = 0; i < mentions->len; i++) {
        const Mention *mention = &g_array_index(mentions, Mention, i);
        if (g_str_equal(mention->word, name) && g_hash_table_contains(changed, mention->file))
            return true;
    }
    return false;
}

GPtrArray *operators_touched(const char *root, const Trees *before, const Trees *after,
                             const GPtrArray *names) {
    GPtrArray *touched = g_ptr_array_new();
    g_autofree char *differing =
        QUERY(root, "diff-tree", "-r", "--name-only", before->ids[0], after->ids[0]);
    g_autoptr(GHashTable) changed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char *rest = differing, *line; (line = strsep(&rest, "\n"));) {
        g_autofree char *file = g_strconcat("/", line, NULL);
        if (path_is_code(file))
            add_changed(changed, file);
    }
    if (!g_hash_table_size(changed))
        return touched;
    g_autofree char *text = QUERY(
        root, "grep", "--no-color", "--no-line-number", "--no-column", "-IoE",
        "#[[:space:]]*include[[:space:]]*[\"<][^\">]+[\">]|\"[[:alnum:]_.+-]+\"", after->ids[0]);
    g_autoptr(GArray) mentions = find_mentions(text);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < mentions->len; i++)
        g_hash_table_add(files, g_array_index(mentions, Mention, i).file);
    spread(changed, files, mentions);
    for (guint i = 0; i < names->len; i++)
        if (is_touched(names->pdata[i], files, changed, mentions))
            g_ptr_array_add(touched, names->pdata[i]);
    return touched;
}
