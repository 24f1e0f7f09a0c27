#include "source/links.h"

#include "source/git.h"
#include "source/paths.h"

#include <errno.h>
#include <glib/gstdio.h>

/* Where the target enters the work tree, the rest of it; or NULL. Links before that point are
 * followed, and those after it are the revision's own business. The caller frees it. */
static char *part_within(const char *target, const char *top) {
    for (const char *end = target; *end;) {
        end = strchrnul(end + 1, '/');
        g_autofree char *start = g_strndup(target, end - target), *real = path_real(start);
        if (path_within(real, top))
            return g_strconcat(real + strlen(top), end, NULL);
    }
    return NULL;
}

/* Relative, since the copy may yet be renamed. */
static bool point(const char *link, const char *name, const char *part, GError **error) {
    g_autoptr(GString) target = g_string_new(NULL);
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        g_string_append(target, "../");
    g_string_append_printf(target, ".%s", part);
    return (g_unlink(link) == 0 && symlink(target->str, link) == 0) ||
           fail(error, "cannot create %s: %s", link, g_strerror(errno));
}

static bool confine(const char *copy, const char *top, const char *name, GError **error) {
    g_autofree char *link = g_build_filename(copy, name, NULL);
    g_autofree char *text = g_file_read_link(link, NULL);
    g_autofree char *original = g_build_filename(top, name, NULL);
    g_autofree char *folder = g_path_get_dirname(original);
    g_autofree char *target = g_canonicalize_filename(text ?: ".", folder);
    g_autofree char *part = part_within(target, top);
    g_autofree char *own = g_strconcat(copy, part, NULL);
    /* What git ignores, such as a large data file, is in no revision. */
    bool shared = !part || (!g_file_test(own, G_FILE_TEST_EXISTS) &&
                            succeeded(GIT(top, NULL, "check-ignore", "--quiet", "--", target)));
    g_autofree char *beside = g_path_get_dirname(link);
    g_autofree char *in_copy = g_canonicalize_filename(text ?: ".", beside);
    return shared || path_within(in_copy, copy) || point(link, name, part, error);
}

static bool check_reach(const char *copy, const char *top, const char *name, GError **error) {
    g_autofree char *link = g_build_filename(copy, name, NULL), *reached = path_real(link);
    g_autofree char *original = g_build_filename(top, name, NULL);
    bool exists = g_file_test(link, G_FILE_TEST_EXISTS);
    bool holds_code = path_is_code(name) || g_file_test(link, G_FILE_TEST_IS_DIR) ||
                      g_file_test(original, G_FILE_TEST_IS_DIR);
    return !holds_code || (exists && (path_within(reached, copy) || path_is_system(reached))) ||
           fail(error,
                "%s is a link to what lies outside kernels/ and include/, so this revision's own "
                "code is unknown: put the files themselves there",
                name);
}

bool links_confine(const char *copy, const char *top, bool whole, GError **error) {
    g_autofree char *real_copy = path_real(copy), *real_top = path_real(top);
    g_autofree char *found = TOOL(copy, error, "find", ".", "-type", "l", "-printf", "%P\\n");
    g_auto(GStrv) names = g_strsplit(found ?: "", "\n", -1);
    for (char **name = names; *name; name++)
        if (!confine(real_copy, real_top, *name, error))
            return false;
    for (char **name = names; *name && !whole; name++)
        if (!check_reach(real_copy, real_top, *name, error))
            return false;
    return found;
}
