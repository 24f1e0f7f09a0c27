#include "source/repository.h"

#include "source/conf.h"
#include "source/git.h"
#include "source/project.h"

#include <glib/gstdio.h>

/* Left out unless they are tracked. A stale object in a fresh copy would look up to date. */
#define PRODUCTS                                                                            \
    "*.o\n*.a\n*.so\n*.so.*\n*.d\n*.gch\nbuild/\nCMakeCache.txt\nCMakeFiles/\n**/.cache/\n" \
    "*.log\n*.log.partial\n*.out\n*.suite\n*.svg\n*.png\n"                                  \
    "report.md\nreport.json\nreport.html\njunit.xml\n"

typedef struct {
    char *top;
    char *own;   /* its git directory, or NULL if it has none */
    char *store; /* a private one, which borrows the objects of that */
    char *empty_tree;
    char **sources; /* pathspecs */
    int lock;
} Repository;

static void repository_clear(Repository *repository) {
    g_free(repository->top);
    g_free(repository->own);
    g_free(repository->store);
    g_free(repository->empty_tree);
    g_strfreev(repository->sources);
    if (repository->lock > 0)
        g_close(repository->lock, NULL);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Repository, repository_clear)

#define IN_STORE(repository, error, ...) \
    GIT((repository)->top, error, "--git-dir", (repository)->store, "--work-tree", ".", __VA_ARGS__)

char *repository_top(const char *root) {
    char *top = GIT(root, NULL, "rev-parse", "--show-toplevel");
    return top ? top : g_strdup(root);
}

static void add_pathspec(GStrvBuilder *specs, const char *magic, const char *root,
                         const char *path) {
    g_autofree char *whole = g_canonicalize_filename(path, root);
    g_autofree char *spec = g_strconcat(":(literal", magic, ")", whole, NULL);
    g_strv_builder_add(specs, spec);
}

static char **source_pathspecs(const char *root, const char *top, GError **error) {
    g_autoptr(Recipe) recipe = recipe_read(root, error);
    if (!recipe)
        return NULL;
    g_autoptr(GStrvBuilder) specs = g_strv_builder_new();
    for (char **source = recipe->sources; source && *source; source++) {
        g_autofree char *path = g_canonicalize_filename(*source, root);
        if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
            fail(error, RECIPE_FILE ": the source '%s' is no file or directory%s", *source,
                 strpbrk(*source, "*?") ? "; name a directory, since patterns are not expanded"
                                        : "");
            return NULL;
        }
        add_pathspec(specs, "", root, *source);
    }
    add_pathspec(specs, "", root, recipe->sources ? RECIPE_FILE : top);
    add_pathspec(specs, ",exclude", root, "baselines");
    return g_strv_builder_end(specs);
}

static bool write_in_store(const Repository *repository, const char *name, const char *text,
                           GError **error) {
    g_autofree char *path = g_build_filename(repository->store, name, NULL);
    g_autofree char *directory = g_path_get_dirname(path);
    g_mkdir_with_parents(directory, 0777);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool make_store(Repository *repository, GError **error) {
    g_autofree char *facts =
        GIT(repository->top, NULL, "rev-parse", "--show-object-format", "--absolute-git-dir",
            "--path-format=absolute", "--git-path", "objects", "--git-path", "info/exclude");
    g_auto(GStrv) lines = g_strsplit(facts ? facts : "", "\n", -1);
    bool tracked = g_strv_length(lines) == 4;
    g_autofree char *excluded = NULL;
    if (tracked) {
        repository->own = g_strdup(lines[1]);
        g_file_get_contents(lines[3], &excluded, NULL, NULL);
    }
    g_autofree char *patterns = g_strconcat(PRODUCTS, excluded, NULL);
    return succeeded(GIT(repository->top, error, "init", "--quiet", "--bare", "--template=",
                         "--object-format", tracked ? lines[0] : "sha1", repository->store)) &&
           write_in_store(repository, "objects/info/alternates", tracked ? lines[2] : "", error) &&
           write_in_store(repository, "../.gitignore", "*\n", error) &&
           write_in_store(repository, "info/exclude", patterns, error);
}

static bool repository_open(Repository *repository, const char *root, GError **error) {
    repository->top = repository_top(root);
    repository->store = project_scratch(root, "trees.git");
    repository->sources = source_pathspecs(root, repository->top, error);
    repository->lock = repository->sources ? project_hold(root, "trees", error) : -1;
    if (repository->lock < 0 || !make_store(repository, error))
        return false;
    repository->empty_tree = IN_STORE(repository, error, "hash-object", "-t", "tree", "/dev/null");
    return repository->empty_tree;
}

static char *differences(const Repository *repository, const char *format, const char *old,
                         const char *new, GError **error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "git", "-c", "core.quotePath=false", "--git-dir",
                            repository->store, "--work-tree", ".", "diff-tree", "-r", format, old,
                            new, "--", NULL);
    g_strv_builder_addv(words, (const char **)repository->sources);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    return program_output(repository->top, NULL, (const char **)argv, error);
}

static bool name_tree(const Repository *repository, const char *tree, Trees *trees,
                      GError **error) {
    g_autofree char *files = differences(repository, "--raw", repository->empty_tree, tree, error);
    g_autofree char *digest =
        files ? g_compute_checksum_for_string(G_CHECKSUM_SHA1, files, -1) : NULL;
    return trees_set(trees->source, tree, trees->digest, digest);
}

bool repository_name_revision(const char *root, const char *object, Trees *trees, GError **error) {
    g_auto(Repository) repository = {0};
    g_autofree char *tree = git_resolve(root, object, "^{tree}");
    if (!tree)
        return fail(error, "%s is not a commit", object);
    return repository_open(&repository, root, error) && name_tree(&repository, tree, trees, error);
}

/* A tree holds only a submodule's commit, so an edit inside one would go unmeasured. */
static bool check_submodules(const Repository *repository, GError **error) {
    g_autofree char *list = g_build_filename(repository->top, ".gitmodules", NULL);
    if (!repository->own || !g_file_test(list, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *edited =
        GIT(repository->top, error, "submodule", "foreach", "--quiet", "--recursive",
            "test -z \"$(git status --porcelain -uno)\" || echo \"$displaypath\"");
    return edited && (!*edited || fail(error, "commit the changes inside submodule %s", edited));
}

/* A new file that the user has staged is tracked, even if it is ignored or looks like a product. */
static bool add_staged(const Repository *repository, const char *head, GError **error) {
    if (!repository->own)
        return true;
    g_autofree char *list = g_build_filename(repository->store, "staged", NULL);
    return succeeded(GIT(repository->top, error, "diff-index", "--name-only", "--diff-filter=A",
                         "-z", "--output", list, head, "--")) &&
           succeeded(IN_STORE(repository, error, "--literal-pathspecs", "add", "--force",
                              "--pathspec-file-nul", "--pathspec-from-file", list));
}

static char *store_working_tree(const Repository *repository, GError **error) {
    g_autofree char *head = git_resolve(repository->top, "HEAD", "^{tree}");
    const char *start = head ? head : repository->empty_tree;
    bool added = check_submodules(repository, error) &&
                 succeeded(IN_STORE(repository, error, "read-tree", "--reset", start)) &&
                 succeeded(IN_STORE(repository, error, "add", "--all")) &&
                 add_staged(repository, start, error);
    return added ? IN_STORE(repository, error, "write-tree") : NULL;
}

bool repository_name_working_tree(const char *root, Trees *trees, GError **error) {
    g_auto(Repository) repository = {0};
    g_autofree char *tree =
        repository_open(&repository, root, error) ? store_working_tree(&repository, error) : NULL;
    return tree && name_tree(&repository, tree, trees, error);
}

char *repository_changes(const char *root, GError **error) {
    g_auto(Repository) repository = {0};
    g_autofree char *head = git_resolve(root, "HEAD", "^{tree}");
    if (!head) {
        fail(error, "a baseline is replayed from git: commit the project first");
        return NULL;
    }
    g_autofree char *tree =
        repository_open(&repository, root, error) ? store_working_tree(&repository, error) : NULL;
    return tree ? differences(&repository, "--name-status", head, tree, error) : NULL;
}

/* The commit that brought a baseline in nearly always has the sources that it timed. */
static char *find_equal_tree(const Repository *repository, const char *root, const Trees *wanted,
                             GError **error) {
    g_autofree char *current = store_working_tree(repository, NULL);
    g_autofree char *past =
        GIT(root, NULL, "log", "--all", "--no-show-signature", "--format=%T", "--", "baselines");
    g_autofree char *both = g_strconcat(current ? current : "", "\n", past, NULL);
    for (char *rest = both, *tree; (tree = strsep(&rest, "\n"));) {
        Trees found = {0};
        if (*tree && name_tree(repository, tree, &found, NULL) &&
            g_str_equal(found.digest, wanted->digest))
            return g_strdup(tree);
    }
    git_lacks(wanted->source, "abba run --baseline", error);
    return NULL;
}

bool repository_extract(const char *root, const Trees *trees, const char *target, GError **error) {
    g_auto(Repository) repository = {0};
    if (!*trees->source)
        return fail(error, "it was recorded from abba's own kernels, and not in this project");
    if (!repository_open(&repository, root, error))
        return false;
    g_autofree char *tree = git_holds(repository.store, trees->source)
                                ? g_strdup(trees->source)
                                : find_equal_tree(&repository, root, trees, error);
    /* Only the user's own git directory can fetch what a partial clone lacks. */
    return tree && git_extract(git_holds(repository.own, tree) ? repository.own : repository.store,
                               repository.top, tree, target, error);
}
