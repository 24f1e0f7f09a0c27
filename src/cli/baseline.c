#include "cli/baseline.h"

#include "log/log.h"
#include "report/report.h"
#include "report/write/escape.h"
#include "system/terminal.h"

#include <math.h>
#include <stdio.h>

/* Stored times drift by tens of percent on a shared machine. */
#define STORED_MARGIN 0.5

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
    g_autofree char *report = comparison_document(comparison, false);
    printf("\n%s", report);
    return true;
}

static bool has_same_kernels(const Side *old, const Side *new, const LiveSide *subject) {
    Trees trees = {0};
    if (!trees_from_side(old, &trees))
        return false;
    g_autofree char *old_key = trees_key(&trees);
    g_autofree char *new_key = trees_key(&subject->trees);
    return g_str_equal(old_key, new_key) &&
           g_strcmp0(side_get(old, "version"), side_get(new, "version")) == 0;
}

static bool replay(const Live *live, const char *path, const LiveSide *subject, GError **error) {
    g_autoptr(LiveSide) old = live_open(live, path, live->variables, error);
    g_autoptr(Record) paired = old ? measure(&live->plan, old, subject, error) : NULL;
    return paired && print_comparison(paired, NULL, NAN, error);
}

static bool compare_stored(Record *old, const Record *record, const char *why, GError **error) {
    g_autofree char *plain = literal_plain(why);
    printf("Stored times only, unpaired, with a margin of %g%% for the machine's drift: %s.\n",
           100 * STORED_MARGIN, plain);
    g_ptr_array_remove_range(old->sides, 0, old->sides->len - 1);
    return print_comparison(old, record, STORED_MARGIN, error);
}

static bool compare_with(const Live *live, const char *path, const LiveSide *subject,
                         const Record *record, GError **error) {
    g_autoptr(Record) old = log_read(path, error);
    if (!old)
        return false;
    print_preface(path, stored_side(old));
    if (has_same_kernels(stored_side(old), record_side(record, 0), subject))
        return compare_stored(old, record, "the kernels are the same, so no code moved", error);
    g_autoptr(GError) obstacle = NULL;
    if (replay(live, path, subject, &obstacle) || is_interrupted())
        return true;
    g_autofree char *cause = g_strndup(obstacle->message, strcspn(obstacle->message, "\n"));
    return compare_stored(old, record, cause, error);
}

void show_what_moved(const Live *live, const char *path, const LiveSide *subject,
                     const Record *record) {
    g_autoptr(GError) error = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        notice("there is no earlier %s to compare with", path);
    else if (!compare_with(live, path, subject, record, &error))
        notice("cannot show what moved: %s", error->message);
}
