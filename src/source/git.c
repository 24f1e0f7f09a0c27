#include "source/git.h"

#include <glib/gstdio.h>

static char *run_git(Launch launch, const char *const *words, char **paths, GError **error) {
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_add_many(all, "git", "--no-optional-locks", "-c", "core.splitIndex=false", "-c",
                            "core.sparseCheckout=false", "-c", "core.quotePath=false", NULL);
    g_strv_builder_addv(all, (const char **)words);
    if (paths)
        g_strv_builder_addv(all, (const char **)paths);
    g_auto(GStrv) argv = g_strv_builder_end(all);
    launch.argv = (const char **)argv;
    return tool_output(launch, error);
}

char *git_output(const char *directory, const char *index, const char *const *words, char **paths,
                 GError **error) {
    return run_git((Launch){.directory = directory, .settings = (const char *[]){index, NULL}},
                   words, paths, error);
}

char *git_feed(const char *directory, const char *input, const char *const *words, GError **error) {
    return run_git((Launch){.directory = directory, .input = input}, words, NULL, error);
}

static bool has_git_above(const char *directory) {
    g_autofree char *path = g_canonicalize_filename(directory, NULL);
    for (char *slash = strchr(path, '\0'); slash; slash = strrchr(path, '/')) {
        *slash = '\0';
        g_autofree char *own = g_strconcat(path, "/.git", NULL);
        if (g_file_test(own, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

bool git_check_access(const char *directory, GError **error) {
    g_autoptr(GError) refusal = NULL;
    return succeeded(GIT(directory, &refusal, "rev-parse", "--git-dir")) ||
           !has_git_above(directory) ||
           fail(error, "cannot read the git repository of %s: %s", directory, refusal->message);
}

bool git_is_shallow(const char *directory) {
    g_autofree char *answer = GIT(directory, NULL, "rev-parse", "--is-shallow-repository");
    return g_strcmp0(answer, "true") == 0;
}

char *git_file_at(const char *commit, const char *directory, const char *path) {
    g_autofree char *name = g_strconcat(commit, ":./", path, NULL);
    return GIT(directory, NULL, "cat-file", "blob", name);
}

bool git_is_object_id(const char *text) {
    return text && g_regex_match_simple("\\A([0-9a-f]{40}|[0-9a-f]{64})\\z", text, G_REGEX_RAW, 0);
}

char *git_resolve(const char *directory, const char *revision, const char *suffix) {
    g_autofree char *name = g_strconcat(revision, suffix, NULL);
    return GIT(directory, NULL, "rev-parse", "--quiet", "--verify", "--end-of-options", name);
}

bool git_holds(const char *repository, const char *tree) {
    return repository && succeeded(GIT(NULL, NULL, "--git-dir", repository, "ls-tree", tree));
}

/* Through an index of its own, since `git archive` obeys export-ignore. Gives the index's lines. */
static char *check_out(const char *repository, const char *tree, const char *target,
                       GError **error) {
    g_autofree char *index = g_strconcat("GIT_INDEX_FILE=", target, ".abba-index", NULL);
    g_mkdir_with_parents(target, 0777);
#define IN_TARGET(...)                                                                           \
    git_output(target, index,                                                                    \
               (const char *[]){"--git-dir", repository, "--work-tree", ".", __VA_ARGS__, NULL}, \
               NULL, error)
    char *entries =
        succeeded(IN_TARGET("read-tree", tree)) && succeeded(IN_TARGET("checkout-index", "--all"))
            ? IN_TARGET("ls-files", "--stage")
            : NULL;
#undef IN_TARGET
    g_unlink(strchr(index, '=') + 1);
    return entries;
}

/* An index line is "MODE ID STAGE\tPATH", and a submodule's mode is 160000. */
static void queue_submodules(GPtrArray *queue, const char *parent, char *entries) {
    for (char *line; (line = strsep(&entries, "\n"));) {
        if (!g_str_has_prefix(strsep(&line, " "), "160000"))
            continue;
        g_ptr_array_add(queue, g_strdup(strsep(&line, " ")));
        strsep(&line, "\t");
        g_ptr_array_add(queue, g_build_filename(parent, line, NULL));
    }
}

bool git_extract(const char *repository, const char *top, const char *tree, const char *target,
                 GError **error) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free); /* commit, path, ... */
    g_autofree char *entries = check_out(repository, tree, target, error);
    if (!entries)
        return false;
    queue_submodules(queue, "", entries);
    for (guint i = 0; i < queue->len; i += 2) {
        const char *commit = queue->pdata[i], *path = queue->pdata[i + 1];
        g_autofree char *inner = g_build_filename(top, path, ".git", NULL);
        g_autofree char *place = g_build_filename(target, path, NULL);
        if (!g_file_test(inner, G_FILE_TEST_EXISTS))
            continue;
        g_autofree char *nested = check_out(inner, commit, place, error);
        if (!nested) {
            g_prefix_error(error, "submodule %s: ", path);
            return false;
        }
        queue_submodules(queue, path, nested);
    }
    return true;
}
