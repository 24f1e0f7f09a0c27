#include "source/store.h"

#include "source/conf.h"
#include "source/git.h"
#include "source/links.h"
#include "source/project.h"

#include <errno.h>
#include <glib/gstdio.h>

#define NO_PROJECT \
    "there is no " CONF_FILE " here or above; `abba init NAME --project` writes an example"

/* Left out unless they are tracked. A stale object in a fresh copy would look up to date. */
#define PRODUCTS                                                                            \
    "*.o\n*.a\n*.so\n*.so.*\n*.d\n*.gch\nbuild/\nCMakeCache.txt\nCMakeFiles/\n**/.cache/\n" \
    "*.log\n*.log.partial\n*.out\n*.suite\n*.svg\n*.png\n"                                  \
    "report.md\nreport.json\nreport.html\njunit.xml\n"                                      \
    "overview.json\ncalibration.json\noverview.md\ncalibration.md\n"

static char *checkout_folders[] = {"kernels", "include", NULL};

typedef struct {
    bool whole; /* as in Trees */
    char *top;  /* the work tree */
    char *own;  /* the user's git directory, or NULL if there is none */
    char *path; /* the private one, which borrows the objects of that */
    char *empty_tree;
    char **sources; /* pathspecs */
    int lock;
} Store;

static void store_clear(Store *store) {
    g_free(store->top);
    g_free(store->own);
    g_free(store->path);
    g_free(store->empty_tree);
    g_strfreev(store->sources);
    if (store->lock > 0)
        g_close(store->lock, NULL);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Store, store_clear)

#define IN_STORE_ON(store, paths, error, ...) \
    GIT_ON((store)->top, paths, error, "--git-dir", (store)->path, "--work-tree", ".", __VA_ARGS__)
#define IN_STORE(store, error, ...) IN_STORE_ON(store, NULL, error, __VA_ARGS__)

char *store_top(const char *root) {
    char *top =
        project_kind(root) == PROJECT_OWN ? GIT(root, NULL, "rev-parse", "--show-toplevel") : NULL;
    return top ? top : g_strdup(root);
}

static void add_pathspec(GStrvBuilder *specs, const char *magic, const char *root,
                         const char *path) {
    g_autofree char *whole = g_canonicalize_filename(path, root);
    g_autofree char *spec = g_strconcat(":(literal", magic, ")", whole, NULL);
    g_strv_builder_add(specs, spec);
}

static char **conf_sources(const char *root, const char *top, GError **error) {
    g_autoptr(Conf) conf = conf_read(root, error);
    if (!conf)
        return NULL;
    g_autoptr(GStrvBuilder) specs = g_strv_builder_new();
    for (char **source = conf->sources; source && *source; source++) {
        g_autofree char *path = g_canonicalize_filename(*source, root);
        /* A sparse checkout may lack it. */
        if (!g_file_test(path, G_FILE_TEST_EXISTS) &&
            !succeeded(git_resolve(root, "HEAD:./", *source))) {
            fail(error, CONF_FILE ": the source '%s' is no file or directory%s", *source,
                 strpbrk(*source, "*?") ? "; name a directory, since patterns are not expanded"
                                        : "");
            return NULL;
        }
        add_pathspec(specs, "", root, *source);
    }
    add_pathspec(specs, "", root, conf->sources ? CONF_FILE : top);
    add_pathspec(specs, ",exclude", root, "baselines");
    return g_strv_builder_end(specs);
}

static bool write_in_store(const Store *store, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(store->path, name, NULL);
    g_autofree char *directory = g_path_get_dirname(path);
    g_mkdir_with_parents(directory, 0777);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool make_store(Store *store, GError **error) {
    g_autofree char *facts =
        GIT(store->top, NULL, "rev-parse", "--show-object-format", "--absolute-git-dir",
            "--path-format=absolute", "--git-path", "objects", "--git-path", "info/exclude");
    g_auto(GStrv) lines = g_strsplit(facts ? facts : "", "\n", -1);
    bool tracked = g_strv_length(lines) == 4;
    g_autofree char *excluded = NULL;
    if (tracked) {
        store->own = g_strdup(lines[1]);
        g_file_get_contents(lines[3], &excluded, NULL, NULL);
    }
    g_autofree char *patterns = g_strconcat(store->whole ? PRODUCTS : "", excluded, NULL);
    /* Whoever made these was killed, since the store's own lock is ours. */
    static const char *const locks[] = {"index.lock", "config.lock", "HEAD.lock"};
    for (size_t i = 0; i < G_N_ELEMENTS(locks); i++) {
        g_autofree char *stale = g_build_filename(store->path, locks[i], NULL);
        g_unlink(stale);
    }
    return succeeded(GIT(store->top, error, "init", "--quiet", "--bare", "--template=",
                         "--object-format", tracked ? lines[0] : "sha1", store->path)) &&
           write_in_store(store, "objects/info/alternates", tracked ? lines[2] : "", error) &&
           write_in_store(store, "../.gitignore", "*\n", error) &&
           write_in_store(store, "info/exclude", patterns, error);
}

static bool store_open(Store *store, const char *root, GError **error) {
    store->whole = project_kind(root) == PROJECT_OWN;
    store->top = store_top(root);
    store->path = project_scratch(root, "trees.git");
    store->sources =
        store->whole ? conf_sources(root, store->top, error) : g_strdupv(checkout_folders);
    store->lock = store->sources ? project_hold(root, "trees", error) : -1;
    if (store->lock < 0 || !make_store(store, error))
        return false;
    store->empty_tree = IN_STORE(store, error, "hash-object", "-t", "tree", "/dev/null");
    return store->empty_tree;
}

/* Frees what `git ls-tree` printed of the folders: "MODE tree ID\tNAME", in order of name. */
static bool name_folders(char *listing, Trees *trees) {
    g_auto(GStrv) words = g_strsplit_set(listing ? listing : "", " \t\n", -1);
    g_free(listing);
    return g_strv_length(words) == 8 && trees_set(trees, false, words[6], words[2]);
}

static bool name_tree(const Store *store, const char *tree, Trees *trees, GError **error) {
    if (!store->whole)
        return name_folders(IN_STORE_ON(store, store->sources, NULL, "ls-tree", "-d", tree),
                            trees) ||
               fail(error, "git cannot store %s/kernels", store->top);
    g_autofree char *files = IN_STORE_ON(store, store->sources, error, "diff-tree", "-r", "--raw",
                                         store->empty_tree, tree, "--");
    g_autofree char *digest =
        files ? g_compute_checksum_for_string(G_CHECKSUM_SHA1, files, -1) : NULL;
    return trees_set(trees, true, tree, digest);
}

/* A tree holds only a submodule's commit, so an edit inside one would go unmeasured. */
static bool check_submodules(const Store *store, GError **error) {
    g_autofree char *list = g_build_filename(store->top, ".gitmodules", NULL);
    if (!store->own || !g_file_test(list, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *edited =
        GIT(store->top, error, "submodule", "foreach", "--quiet", "--recursive",
            "test -z \"$(git status --porcelain -uno)\" || echo \"$displaypath\"");
    return edited && (!*edited || fail(error, "commit the changes inside submodule %s", edited));
}

/* A new file that the user has staged is tracked, even if it is ignored or looks like a product. */
static bool add_staged(const Store *store, const char *head, GError **error) {
    g_autofree char *list = g_build_filename(store->path, "staged", NULL);
    return !store->own ||
           (succeeded(GIT(store->top, error, "diff-index", "--relative", "--name-only",
                          "--diff-filter=A", "-z", "--output", list, head, "--")) &&
            succeeded(IN_STORE(store, error, "--literal-pathspecs", "add", "--force",
                               "--pathspec-file-nul", "--pathspec-from-file", list)));
}

/* A file that a sparse checkout leaves out is not deleted: it is as the user's index has it. A line
 * of the listing is "TAG MODE ID STAGE\tPATH", with any odd path quoted. */
static bool add_left_out(const Store *store, GError **error) {
    g_autofree char *listing =
        store->own && store->whole ? GIT(store->top, NULL, "ls-files", "-t", "--stage") : NULL;
    g_autoptr(GString) entries = g_string_new(NULL);
    for (char *rest = listing, *line; (line = strsep(&rest, "\n"));) {
        const char *name = g_str_has_prefix(line, "S ") ? strchr(line, '\t') : NULL;
        if (!name++)
            continue;
        g_autofree char *inner = g_strndup(name + 1, MAX(strlen(name), 2) - 2);
        g_autofree char *plain = *name == '"' ? g_strcompress(inner) : g_strdup(name);
        g_autofree char *path = g_build_filename(store->top, plain, NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            g_string_append_printf(entries, "%s\n", line + 2);
    }
    const char *const words[] = {"--git-dir", store->path, "update-index", "--index-info", NULL};
    return !entries->len || succeeded(git_feed(store->top, entries->str, words, error));
}

static char *store_working_tree(const Store *store, GError **error) {
    g_autofree char *head = git_resolve(store->top, "HEAD", ":./");
    bool added = (!store->whole || check_submodules(store, error)) &&
                 succeeded(IN_STORE(store, error, "read-tree", "--reset",
                                    head ? head : store->empty_tree)) &&
                 succeeded(IN_STORE_ON(store, store->whole ? NULL : store->sources, error, "add",
                                       "--all", "--")) &&
                 add_staged(store, head ? "HEAD" : store->empty_tree, error) &&
                 add_left_out(store, error);
    return added ? IN_STORE(store, error, "write-tree", "--missing-ok") : NULL;
}

bool trees_of_working_tree(const char *root, Trees *trees, GError **error) {
    g_auto(Store) store = {0};
    g_autofree char *tree =
        store_open(&store, root, error) ? store_working_tree(&store, error) : NULL;
    return tree && name_tree(&store, tree, trees, error);
}

char *overlay_digest(const char *root, GError **error) {
    g_autoptr(Conf) conf = project_kind(root) == PROJECT_OWN ? conf_read(root, NULL) : NULL;
    if (!conf || !conf->overlay)
        return g_strdup("");
    g_autoptr(GStrvBuilder) specs = g_strv_builder_new();
    add_pathspec(specs, "", root, CONF_FILE);
    for (char **path = conf->overlay; *path; path++)
        add_pathspec(specs, "", root, *path);
    g_auto(Store) store = {0};
    g_autofree char *tree =
        store_open(&store, root, error) ? store_working_tree(&store, error) : NULL;
    g_strfreev(store.sources);
    store.sources = g_strv_builder_end(specs);
    Trees trees = {0};
    return tree && name_tree(&store, tree, &trees, error) ? g_strdup(trees.ids[1]) : NULL;
}

/* A CI server's clone seldom has the branch that a user would name. */
static bool no_revision(const char *root, const char *revision, GError **error) {
    if (!git_check_access(root, error))
        return false;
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
    if (project_kind(root) == PROJECT_INSTALLED)
        return fail(error, "'%s' is not a file, and cannot be a revision: " NO_PROJECT, revision);
    g_autofree char *object = git_resolve(root, revision, "");
    if (!object)
        return no_revision(root, revision, error);
    if (project_kind(root) == PROJECT_CHECKOUT)
        return name_folders(GIT_ON(root, checkout_folders, NULL, "ls-tree", "-d", object), trees) ||
               fail(error, "revision '%s' has no kernels/ and include/", revision);
    g_auto(Store) store = {0};
    g_autofree char *tree = git_resolve(root, object, "^{tree}");
    return tree ? store_open(&store, root, error) && name_tree(&store, tree, trees, error)
                : fail(error, "%s is not a commit", object);
}

/* The sources in which the working tree differs from HEAD, a line each. */
static char *changed_sources(const char *root, GError **error) {
    if (project_kind(root) == PROJECT_CHECKOUT)
        return GIT_ON(root, checkout_folders, error, "status", "--porcelain",
                      "--untracked-files=all", "--");
    g_auto(Store) store = {0};
    g_autofree char *head = git_resolve(root, "HEAD", "^{tree}");
    if (!head && git_check_access(root, error))
        fail(error, "a baseline is replayed from git: commit the project first");
    g_autofree char *tree =
        head && store_open(&store, root, error) ? store_working_tree(&store, error) : NULL;
    return tree ? IN_STORE_ON(&store, store.sources, error, "diff-tree", "-r", "--name-status",
                              head, tree, "--")
                : NULL;
}

bool trees_of_head(const char *root, Trees *trees, GError **error) {
    if (project_kind(root) == PROJECT_INSTALLED)
        return fail(error, "a baseline belongs to a project, and " NO_PROJECT);
    g_autofree char *changes = changed_sources(root, error);
    if (changes && *changes)
        return fail(error, "commit these first, or the baseline could not be replayed:\n%s",
                    changes);
    return changes && trees_of_revision(root, "HEAD", trees, error);
}

/* Only the user's own git directory can fetch what a partial clone lacks. */
static const char *holder_of(const Store *store, const char *tree) {
    return git_holds(store->own, tree)    ? store->own
           : git_holds(store->path, tree) ? store->path
                                          : NULL;
}

/* The commit that brought a baseline in nearly always has the sources that it timed. */
static bool find_equal(const Store *store, const char *root, Trees *wanted, const char *lost) {
    g_autofree char *current = store_working_tree(store, NULL);
    g_autofree char *past = store->whole ? GIT(root, NULL, "log", "--all", "--no-show-signature",
                                               "--format=%T", "--", "baselines")
                                         : NULL;
    g_autofree char *both = g_strconcat(current ? current : "", "\n", past, NULL);
    for (char *rest = both, *tree; (tree = strsep(&rest, "\n"));) {
        Trees found = {0};
        if (*tree && name_tree(store, tree, &found, NULL) && trees_equal(&found, wanted)) {
            *wanted = found;
            return true;
        }
    }
    return holder_of(store, lost);
}

static bool explain_loss(const Store *store, const char *root, const char *tree, GError **error) {
    if (project_kind(root) == PROJECT_INSTALLED)
        return fail_as(error, ERROR_NO_HISTORY,
                       "it timed other kernels than the installed ones, and an installation has no "
                       "git history");
    if (!git_check_access(root, error))
        return false;
    const char *first =
        !store->own ? "git clone               work in a clone, since this is no git repository"
        : git_is_shallow(root)
            ? "git fetch --unshallow   fetch the history, since this clone is shallow"
            : "git fetch               fetch the commit that it timed, if that was pushed; no "
              "commit here holds this log";
    return fail_as(error, ERROR_LOST_SOURCE,
                   "git has no tree %.12s here, and the working tree is not that content. Ways "
                   "out:\n  %s\n  %s record a new baseline%s",
                   tree, first,
                   store->whole ? "abba run --baseline    " : "make baseline          ",
                   store->own ? "" : ", once the project is committed");
}

bool store_recover(const char *root, Trees *trees) {
    g_auto(Store) store = {0};
    bool held =
        trees->whole == (project_kind(root) == PROJECT_OWN) && store_open(&store, root, NULL);
    for (int i = 0; held && i < (store.whole ? 1 : 2); i++)
        held = holder_of(&store, trees->ids[i]) || find_equal(&store, root, trees, trees->ids[i]);
    return held;
}

char *store_query(const char *root, const char *const *words) {
    g_auto(Store) store = {0};
    if (!store_open(&store, root, NULL))
        return NULL;
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_add_many(all, "--git-dir", store.path, "--work-tree", ".", NULL);
    g_strv_builder_addv(all, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(all);
    return git_output(store.top, NULL, (const char **)argv, store.whole ? store.sources : NULL,
                      NULL);
}

bool store_extract(const char *root, const Trees *trees, const char *target, GError **error) {
    g_auto(Store) store = {0};
    if (trees->whole != (project_kind(root) == PROJECT_OWN))
        return fail(error,
                    trees->whole
                        ? "it was recorded in a project with an " CONF_FILE ", and this is not one"
                        : "it was recorded from abba's own kernels, and not in this project");
    Trees found = *trees;
    bool done = store_open(&store, root, error);
    for (int i = 0; done && i < (store.whole ? 1 : 2); i++) {
        const char *folder = store.whole ? NULL : checkout_folders[i];
        g_autofree char *top = g_build_filename(store.top, folder, NULL);
        g_autofree char *place = g_build_filename(target, folder, NULL);
        done =
            (holder_of(&store, found.ids[i]) || find_equal(&store, root, &found, trees->ids[i]) ||
             explain_loss(&store, root, trees->ids[i], error)) &&
            git_extract(holder_of(&store, found.ids[i]), top, found.ids[i], place, error);
    }
    return done && links_confine(target, store.top, store.whole, error);
}

char *store_snapshot(const char *root, const Trees *trees, GError **error) {
    g_autofree char *parent = project_scratch(root, "snapshots");
    g_autofree char *key = trees_key(trees);
    g_autofree char *place = g_build_filename(parent, key, NULL);
    if (g_file_test(place, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&place);
    g_autofree char *partial = g_strconcat(place, ".XXXXXX", NULL);
    bool begun = g_mkdir_with_parents(parent, 0777) == 0 && g_mkdtemp_full(partial, 0777);
    bool extracted = begun && store_extract(root, trees, partial, error);
    if (extracted && g_rename(partial, place) == 0)
        return g_steal_pointer(&place);
    if (extracted || !begun)
        fail(error, "cannot create %s: %s", place, g_strerror(errno));
    succeeded(TOOL(NULL, NULL, "rm", "-rf", partial));
    return NULL;
}
