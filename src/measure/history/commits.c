#include "measure/history/commits.h"

#include "source/conf.h"
#include "source/git.h"
#include "source/project.h"
#include "source/store.h"
#include "system/terminal.h"

/* A line for each commit. The subject comes last, since it alone can hold a tab. */
#define LIST_COMMITS \
    "rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H%x09%P%x09%h%x09%cs%x09%s"
enum { ID, PARENTS, LABEL, DATE, SUBJECT, FIELDS };

static Revision *add_commit(Timeline *timeline, const char *root, char **fields) {
    for (guint i = 0; i < timeline->revisions->len; i++) {
        Revision *known = timeline->revisions->pdata[i];
        if (g_str_equal(known->id, fields[ID]))
            return known;
    }
    Revision *revision = timeline_add_revision(timeline, fields[ID], fields[LABEL]);
    revision->date = g_strdup(fields[DATE]);
    revision->subject = g_strdup(fields[SUBJECT] ? fields[SUBJECT] : "");
    Trees trees;
    g_autoptr(GError) error = NULL;
    if (trees_of_revision(root, revision->id, &trees, &error))
        revision->content = trees_key(&trees);
    else
        revision->fault = g_strdup(error->message);
    return revision;
}

Revision *commit_named(Timeline *timeline, const char *root, const char *name, GError **error) {
    Trees trees;
    if (project_kind(root) == PROJECT_INSTALLED && !trees_of_revision(root, name, &trees, error))
        return NULL;
    /* In two steps, since a suffix would become part of a search such as ":/fix". */
    g_autofree char *object = git_resolve(root, name, "");
    g_autofree char *id = git_is_object_id(object) ? git_resolve(root, object, "^{commit}") : NULL;
    if (!id) {
        if (git_check_access(root, error))
            fail(error, "git knows no commit '%s' in %s", name, root);
        return NULL;
    }
    g_autofree char *line = GIT(root, error, LIST_COMMITS, "--max-count=1", id, "--");
    g_auto(GStrv) fields = line ? g_strsplit(line, "\t", FIELDS) : NULL;
    return fields ? add_commit(timeline, root, fields) : NULL;
}

/* The commits of the range that may have changed the kernels. Naming a commit's content takes
 * several runs of git, which this saves for all the others. */
static char *list_suspects(const char *root, const char *range, GError **error) {
    bool own = project_kind(root) == PROJECT_OWN;
    g_autoptr(Conf) conf = own ? conf_read(root, NULL) : NULL;
    char **sources = !own ? (char *[]){"kernels", "include", NULL} : conf ? conf->sources : NULL;
    return GIT_ON(root, sources, error, "--literal-pathspecs", "rev-list", "--full-history", range,
                  "--", own && sources ? CONF_FILE : NULL);
}

/* The fields of each line, by its first. */
static GHashTable *index_lines(char *text) {
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_strfreev);
    for (char *line; (line = strsep(&text, "\n")) && *line;) {
        char **fields = g_strsplit(line, "\t", FIELDS);
        g_hash_table_replace(index, fields[ID], fields);
    }
    return index;
}

/* Moves the parent through which the way goes on to the front. Gives its fields, or NULL at the
 * start. */
static char **step_back(GHashTable *commits, char **fields, const Revision *start) {
    g_auto(GStrv) parents = g_strsplit(fields[PARENTS], " ", -1);
    for (char **parent = parents; *parent; parent++) {
        char **next = g_hash_table_lookup(commits, *parent), *chosen = *parent;
        if (!next && !(start && g_str_equal(chosen, start->id)))
            continue;
        *parent = parents[0];
        parents[0] = chosen;
        g_free(fields[PARENTS]);
        fields[PARENTS] = g_strjoinv(" ", parents);
        return next;
    }
    return NULL;
}

static Revision *fork_of(Timeline *timeline, const char *root, Revision *start, Revision *end,
                         GError **error) {
    g_autofree char *base = GIT(root, NULL, "merge-base", start->id, end->id);
    if (!base)
        fail(error, "%s and %s share no history%s", start->label, end->label,
             git_is_shallow(root) ? " in this shallow clone: run `git fetch --unshallow`" : "");
    else if (start != end && g_str_equal(base, end->id))
        fail(error, "%s is older than %s: give the older commit first", end->label, start->label);
    else
        return commit_named(timeline, root, base, error);
    return NULL;
}

static GPtrArray *keep_changes(Timeline *timeline, const char *root, Revision *start,
                               const GPtrArray *newest_first) {
    GPtrArray *line = g_ptr_array_new();
    if (start && start->content)
        g_ptr_array_add(line, start);
    for (guint i = newest_first->len; i-- > 0;) {
        progress("reading commit %u of %u", newest_first->len - i, newest_first->len);
        char **fields = newest_first->pdata[i];
        Revision *revision = add_commit(timeline, root, fields);
        g_strfreev(revision->parents);
        revision->parents = g_strsplit(fields[PARENTS], " ", -1);
        const Revision *last = line->len ? line->pdata[line->len - 1] : NULL;
        if (g_strcmp0(revision->content, last ? last->content : NULL) != 0)
            g_ptr_array_add(line, revision);
    }
    progress_clear();
    return line;
}

GPtrArray *commits_between(Timeline *timeline, const char *root, Revision *start, Revision *end,
                           GError **error) {
    if (start && !(start = fork_of(timeline, root, start, end, error)))
        return NULL;
    g_autofree char *range =
        start ? g_strconcat(start->id, "..", end->id, NULL) : g_strdup(end->id);
    g_autofree char *listing =
        GIT(root, error, LIST_COMMITS, start ? "--ancestry-path" : "--first-parent", range, "--");
    g_autofree char *suspect_ids = listing ? list_suspects(root, range, error) : NULL;
    if (!suspect_ids)
        return NULL;
    g_autoptr(GHashTable) commits = index_lines(listing), suspects = index_lines(suspect_ids);
    g_autoptr(GPtrArray) way = g_ptr_array_new();
    for (char **fields = g_hash_table_lookup(commits, end->id); fields;) {
        if (g_hash_table_contains(suspects, fields[ID]))
            g_ptr_array_add(way, fields);
        fields = step_back(commits, fields, start);
    }
    return keep_changes(timeline, root, start, way);
}

bool commits_read_line(Timeline *timeline, const char *root, const char *start_name,
                       const char *end_name, GError **error) {
    Revision *start = start_name ? commit_named(timeline, root, start_name, error) : NULL;
    Revision *end = start || !start_name ? commit_named(timeline, root, end_name, error) : NULL;
    if (!end || end->fault)
        return end && fail(error, "%s", end->fault);
    g_autoptr(GPtrArray) line = commits_between(timeline, root, start, end, error);
    if (!line)
        return false;
    if (line->len < 2)
        return fail(error, "nothing to compare: no commit after %s, up to %s, changed the kernels",
                    start_name ? start_name : "the first", end_name);
    g_ptr_array_extend(timeline->line, line, NULL, NULL);
    if (start && start != line->pdata[0])
        warnings_add(timeline->warnings, "start", NULL, "the line starts at %s, since %s %s",
                     ((Revision *)line->pdata[0])->label, start_name,
                     start->content ? "is on another branch, which forked there"
                                    : "has no kernels");
    return true;
}
