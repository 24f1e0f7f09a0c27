#include "cli/baseline.h"

#include "log/log.h"
#include "report/write/escape.h"
#include "system/terminal.h"

#include <math.h>
#include <stdio.h>

/* Stored times drift by tens of percent on a shared machine. */
#define STORED_MARGIN 0.5

char *baseline_path(const Live *live) {
    g_autofree char *here = g_get_current_dir();
    g_autofree char *name = g_strconcat(live->name, ".log", NULL);
    return g_build_filename(g_str_equal(here, live->root) ? "" : live->root, "baselines", name,
                            NULL);
}

void set_against_stored(Record *record, Record *stored, const char *path, double margin) {
    margin = isnan(margin) ? STORED_MARGIN : margin;
    g_ptr_array_insert(record->sides, 0,
                       g_ptr_array_steal_index(stored->sides, stored->sides->len - 1));
    side_set(record_side(record, 0), "source", path);
    for (guint i = 0; i < 2; i++) {
        Side *side = record_side(record, i);
        g_free(side->label);
        side->label = g_strdup(i ? "after" : "before");
        side_format(side, "margin", "%.15g", margin);
    }
    warnings_add(
        record->warnings, "no-replay", NULL,
        "the before side is stored times, not a replay: the margin of %g%% must also cover "
        "the machine's drift since then",
        margin * 100);
}

static void print_preface(const char *path, const Side *old) {
    const char *date = side_get(old, "date"), *note = side_get(old, "note");
    g_autofree char *text =
        g_strdup_printf("Since %s%s%.10s%s%s%s:", path, date ? " of " : "", date ? date : "",
                        note ? " (" : "", note ? note : "", note ? ")" : "");
    g_autofree char *plain = literal_plain(text);
    puts(plain);
}

static bool print_comparison(const Record *first, const Record *second, double margin,
                             GError **error) {
    JudgeOptions options = {.margin = margin};
    g_autoptr(Comparison) comparison = judge(first, second, &options, error);
    if (!comparison)
        return false;
    g_autofree char *report =
        report_render(REPORT_COMPARISON, &(Review){.subject = comparison}, FORMAT_TEXT, NULL);
    printf("\n%s", report);
    return true;
}

static bool has_same_kernels(const Side *old, const Side *new, const LiveSide *side) {
    Trees trees = {0};
    return trees_from_side(old, &trees) && trees_equal(&trees, &side->trees) &&
           g_strcmp0(side_get(old, "version"), side_get(new, "version")) == 0;
}

static bool replay(const Live *live, const char *path, const LiveSide *side, GError **error) {
    g_autoptr(LiveSide) old = live_open(live, path, live->request.variables, error);
    g_autoptr(Record) paired = old ? measure(&live->plan, old, side, error) : NULL;
    return paired && print_comparison(paired, NULL, NAN, error);
}

static bool compare_stored(Record *old, const Record *record, const char *why, GError **error) {
    g_autofree char *plain = literal_plain(why);
    printf("Stored times only, unpaired, with a margin of %g%% for the machine's drift: %s.\n",
           100 * STORED_MARGIN, plain);
    g_ptr_array_remove_range(old->sides, 0, old->sides->len - 1);
    return print_comparison(old, record, STORED_MARGIN, error);
}

static bool compare_with(const Live *live, const char *path, const LiveSide *side,
                         const Record *record, GError **error) {
    g_autoptr(Record) old = log_read(path, error);
    if (!old)
        return false;
    print_preface(path, stored_side(old));
    if (has_same_kernels(stored_side(old), record_side(record, 0), side))
        return compare_stored(old, record, "the kernels are the same, so no code moved", error);
    g_autoptr(GError) obstacle = NULL;
    if (replay(live, path, side, &obstacle) || is_interrupted())
        return true;
    g_autofree char *cause = g_strndup(obstacle->message, strcspn(obstacle->message, "\n"));
    return compare_stored(old, record, cause, error);
}

void show_what_moved(const Live *live, const char *path, const LiveSide *side,
                     const Record *record) {
    g_autoptr(GError) error = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        notice("there is no earlier %s to compare with", path);
    else if (!compare_with(live, path, side, record, &error))
        notice("cannot show what moved: %s", error->message);
}
