#include "cli/acceptance.h"

#include "source/git.h"
#include "system/terminal.h"

#define SETTING "accepted"

static bool is_of_project(const LiveSide *side) {
    return !side->prebuilt && (!*side->source || *side->trees.ids[0]);
}

/* "" where there is no file. */
static char *read_working_file(const char *root, GError **error) {
    g_autofree char *path = g_build_filename(root, ACCEPTED_FILE, NULL);
    char *text = NULL;
    gsize length = 0;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup("");
    if (g_file_get_contents(path, &text, &length, error) && strlen(text) < length) {
        g_clear_pointer(&text, g_free);
        fail(error, ACCEPTED_FILE " is not UTF-8 text");
    }
    return text;
}

/* A log keeps the lines that there were when it was recorded. One that was committed later, with
 * the same sources, is about a slowdown that the log already has. */
static GArray *lines_of_log(const char *root, const Side *stored, const Trees *trees,
                            const Origin *origin, GError **error) {
    g_autofree char *path = g_build_filename(root, ACCEPTED_FILE, NULL);
    g_autofree char *text = !g_file_test(path, G_FILE_TEST_EXISTS) ? NULL
                            : origin->stand_in ? git_file_at(origin->commit, root, ACCEPTED_FILE)
                                               : origin_file_beside(root, trees, ACCEPTED_FILE);
    g_autoptr(GArray) kept = accepted_parse(side_get(stored, SETTING), error);
    g_autoptr(GArray) committed = accepted_parse(text, NULL);
    return kept && committed && committed->len >= kept->len ? g_steal_pointer(&committed)
                                                            : g_steal_pointer(&kept);
}

GArray *acceptance_of_side(const LiveSide *side, GError **error) {
    if (!is_of_project(side))
        return accepted_parse(NULL, error);
    if (side->stored)
        return lines_of_log(side->root, stored_side(side->stored), &side->trees, &side->origin,
                            error);
    g_autofree char *text = !*side->source ? read_working_file(side->root, error)
                            : *side->origin.commit
                                ? git_file_at(side->origin.commit, side->root, ACCEPTED_FILE)
                                : NULL;
    GArray *lines = text || *side->source ? accepted_parse(text, error) : NULL;
    if (!lines && *side->source)
        g_prefix_error(error, "%s: ", side->source);
    return lines;
}

GArray *acceptance_spent(const char *root, const LiveSide *before, const Record *stored,
                         GArray *lines, GError **error) {
    Trees trees = {0};
    if (!before && trees_from_side(stored_side(stored), &trees))
        return lines_of_log(root, stored_side(stored), &trees, &(Origin){0}, error);
    /* A file that the before side broke must not keep the change that mends it from passing. */
    GArray *spent = before && is_of_project(before) ? acceptance_of_side(before, NULL) : NULL;
    return spent ?: g_array_ref(lines);
}

void acceptance_to_side(const GArray *lines, Side *side) {
    g_autofree char *text = accepted_format(lines);
    if (*text)
        side_set(side, SETTING, text);
}

bool acceptance_add(const char *root, const Comparison *comparison, const char *reason,
                    GError **error) {
    if (comparison->counts[VERDICT_FAILED] || !comparison->comparable || is_interrupted()) {
        notice("nothing is accepted from a run that went wrong");
        return true;
    }
    g_autofree char *old = read_working_file(root, error);
    if (!old)
        return false;
    g_autoptr(GString) text = g_string_new(old);
    for (guint i = 0; i < comparison->results->len; i++) {
        const Result *result = &g_array_index(comparison->results, Result, i);
        if (result->verdict == VERDICT_SLOWER && !result->excused)
            accepted_append(text, result, result->margin, reason);
    }
    if (text->len == strlen(old)) {
        notice("no case is slower than is accepted already, so " ACCEPTED_FILE
               " is left as it was");
        return true;
    }
    g_autofree char *path = g_build_filename(root, ACCEPTED_FILE, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GArray) readable = accepted_parse(text->str, error);
    g_mkdir_with_parents(folder, 0777);
    if (!readable || !g_file_set_contents(path, text->str, -1, error))
        return false;
    notice("added to " ACCEPTED_FILE "; commit it with the change:\n%s",
           g_strstrip(text->str + strlen(old)));
    return true;
}
