#include "source/origin.h"

#include "source/git.h"
#include "source/paths.h"
#include "source/project.h"
#include "source/store.h"

/* In two steps, since a suffix would become part of a search such as ":/fix". */
Origin origin_of_revision(const char *root, const char *revision) {
    Origin origin = {0};
    g_autofree char *object =
        project_kind(root) == PROJECT_INSTALLED ? NULL : git_resolve(root, revision, "");
    g_autofree char *commit =
        git_is_object_id(object) ? git_resolve(root, object, "^{commit}") : NULL;
    g_strlcpy(origin.commit, commit ?: "", sizeof origin.commit);
    return origin;
}

Origin origin_of_working_tree(const char *root) {
    Origin origin = origin_of_revision(root, "HEAD");
    if (*origin.commit)
        origin.uncommitted = trees_of_head(root, &(Trees){0}, NULL) ? "no" : "yes";
    return origin;
}

/* NULL unless a commit holds the log as it is now. The oldest commit of a shallow clone only seems
 * to have written it. */
static char *last_change(const char *root, const char *path) {
    g_autofree char *file = path_real(path);
    g_autofree char *edits =
        GIT(root, NULL, "--literal-pathspecs", "status", "--porcelain", "--", file);
    g_autofree char *line = edits && !*edits ? GIT(root, NULL, "--literal-pathspecs", "rev-list",
                                                   "--parents", "--max-count=1", "HEAD", "--", file)
                                             : NULL;
    if (!line || !*line || (!strchr(line, ' ') && git_is_shallow(root)))
        return NULL;
    return g_strndup(line, strcspn(line, " "));
}

Origin origin_of_log(const char *root, const char *path, const Side *stored, Trees *trees) {
    Origin origin = {0};
    const char *named = side_get(stored, "commit");
    if (git_is_object_id(named))
        g_strlcpy(origin.commit, named, sizeof origin.commit);
    if (g_strcmp0(side_get(stored, "uncommitted"), "yes") == 0)
        origin.uncommitted = "yes";
    bool held = store_recover(root, trees);
    g_autofree char *last = held && *origin.commit ? NULL : last_change(root, path);
    Trees its = {0};
    if (!last || !trees_of_revision(root, last, &its, NULL) || its.whole != trees->whole ||
        (held && !trees_equal(&its, trees)))
        return origin;
    origin = (Origin){.stand_in = !held};
    g_strlcpy(origin.commit, last, sizeof origin.commit);
    *trees = its;
    return origin;
}

void origin_to_side(const Origin *origin, Side *side) {
    if (*origin->commit)
        side_set(side, "commit", origin->commit);
    if (origin->uncommitted)
        side_set(side, "uncommitted", origin->uncommitted);
    if (origin->stand_in)
        side_set(side, "stand-in", "yes");
}

char *origin_file_beside(const char *root, const Trees *trees, const char *path) {
    g_autofree char *commits = GIT(root, NULL, "rev-list", "--max-count=20", "HEAD", "--", path);
    for (char *rest = commits, *commit; (commit = strsep(&rest, "\n")) && *commit;) {
        Trees its = {0};
        if (trees_of_revision(root, commit, &its, NULL) && trees_equal(&its, trees))
            return git_file_at(commit, root, path);
    }
    return NULL;
}
