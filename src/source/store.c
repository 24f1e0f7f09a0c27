#include "source/store.h"

#include "source/conf.h"
#include "source/git.h"
#include "source/project.h"
#include "source/repository.h"

#include <errno.h>
#include <glib/gstdio.h>

#define NO_PROJECT \
    "there is no " RECIPE_FILE " here or above; `abba init NAME --project` writes an example"

/* A CI server's clone seldom has the branch that a user would name. */
static bool no_revision(const char *root, const char *revision, GError **error) {
    g_autofree char *remote = g_strconcat("origin/", revision, NULL);
    g_autofree char *shallow = GIT(root, NULL, "rev-parse", "--is-shallow-repository");
    g_autofree char *hint = NULL;
    if (!succeeded(git_resolve(root, "HEAD", "")))
        hint = g_strdup(shallow ? ": nothing is committed yet" : ": this is no git repository");
    else if (succeeded(git_resolve(root, remote, "")))
        hint = g_strdup_printf("; '%s' is a revision", remote);
    else if (g_strcmp0(shallow, "true") == 0)
        hint = g_strdup("; this clone is shallow, so it may need a `git fetch`");
    return fail(error, "'%s' is neither a file nor a git revision%s", revision, hint ? hint : "");
}

bool trees_of_revision(const char *root, const char *revision, Trees *trees, GError **error) {
    *trees = (Trees){0};
    if (project_kind(root) == PROJECT_INSTALLED)
        return fail(error, "'%s' is not a file, and cannot be a revision: " NO_PROJECT, revision);
    g_autofree char *object = git_resolve(root, revision, "");
    if (!object)
        return no_revision(root, revision, error);
    if (project_kind(root) == PROJECT_OWN)
        return repository_name_revision(root, object, trees, error);
    g_autofree char *kernels = git_resolve(root, object, ":./kernels");
    g_autofree char *include = git_resolve(root, object, ":./include");
    return trees_set(trees->kernels, kernels, trees->include, include) ||
           fail(error, "revision '%s' has no kernels/ and include/", revision);
}

bool trees_of_head(const char *root, Trees *trees, GError **error) {
    if (project_kind(root) == PROJECT_INSTALLED)
        return fail(error, "a baseline belongs to a project, and " NO_PROJECT);
    g_autofree char *changes = project_kind(root) == PROJECT_OWN
                                   ? repository_changes(root, error)
                                   : GIT(root, error, "status", "--porcelain",
                                         "--untracked-files=all", "--", "kernels", "include");
    if (changes && *changes)
        return fail(error, "commit these first, or the baseline could not be replayed:\n%s",
                    changes);
    return changes && trees_of_revision(root, "HEAD", trees, error);
}

static bool store_kernels(const char *root, Trees *trees, GError **error) {
    g_autofree char *store = project_scratch(root, "trees.git");
    if (!succeeded(GIT(root, error, "init", "--quiet", "--bare", "--template=", store)) ||
        !succeeded(GIT(root, error, "--git-dir", store, "--work-tree", root, "add", "--all", "--",
                       "kernels", "include")))
        return false;
    g_autofree char *kernels =
        GIT(root, NULL, "--git-dir", store, "write-tree", "--prefix=kernels/");
    g_autofree char *include =
        GIT(root, NULL, "--git-dir", store, "write-tree", "--prefix=include/");
    return trees_set(trees->kernels, kernels, trees->include, include) ||
           fail(error, "git cannot store %s/kernels", root);
}

bool trees_of_working_tree(const char *root, Trees *trees, GError **error) {
    *trees = (Trees){0};
    if (project_kind(root) == PROJECT_OWN)
        return repository_name_working_tree(root, trees, error);
    int lock = project_hold(root, "trees", error);
    if (lock < 0)
        return false;
    bool stored = store_kernels(root, trees, error);
    g_close(lock, NULL);
    return stored;
}

static bool lacks_kernels(const char *root, const char *tree, GError **error) {
    if (project_kind(root) != PROJECT_INSTALLED)
        return git_lacks(tree, "make baseline", error);
    return fail(error,
                "it timed other kernels than the installed ones, and an installation has no "
                "git history. Replay it in a clone of abba, or compare with its stored times: "
                "--no-replay");
}

static char *find_repository(const char *root, const char *tree, GError **error) {
    g_autofree char *own = GIT(root, NULL, "rev-parse", "--absolute-git-dir");
    if (git_holds(own, tree))
        return g_steal_pointer(&own);
    Trees current;
    g_autofree char *store = project_scratch(root, "trees.git");
    if (trees_of_working_tree(root, &current, error) &&
        (git_holds(store, tree) || lacks_kernels(root, tree, error)))
        return g_steal_pointer(&store);
    return NULL;
}

static bool extract(const char *root, const char *tree, const char *parent, const char *name,
                    GError **error) {
    g_autofree char *repository = find_repository(root, tree, error);
    g_autofree char *top = g_build_filename(root, name, NULL);
    g_autofree char *target = g_build_filename(parent, name, NULL);
    return repository && git_extract(repository, top, tree, target, error);
}

char *snapshot_extract(const char *root, const Trees *trees, GError **error) {
    if (!*trees->kernels) {
        fail(error, "it was recorded in a project with an " RECIPE_FILE ", and this is not one");
        return NULL;
    }
    g_autofree char *parent = project_scratch(root, "snapshots");
    g_autofree char *key = trees_key(trees);
    g_autofree char *place = g_build_filename(parent, key, NULL);
    if (g_file_test(place, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&place);
    g_autofree char *partial = g_strconcat(place, ".XXXXXX", NULL);
    if (g_mkdir_with_parents(parent, 0777) != 0 || !g_mkdtemp_full(partial, 0777)) {
        fail(error, "cannot create %s: %s", place, g_strerror(errno));
        return NULL;
    }
    if (extract(root, trees->kernels, partial, "kernels", error) &&
        extract(root, trees->include, partial, "include", error) &&
        (g_rename(partial, place) == 0 ||
         fail(error, "cannot create %s: %s", place, g_strerror(errno))))
        return g_steal_pointer(&place);
    remove_directory(partial, NULL);
    return NULL;
}
