#include "cli/deliver.h"

#include "cli/plan.h"
#include "log/log.h"
#include "report/figures.h"
#include "report/report.h"
#include "report/review.h"
#include "system/terminal.h"

#include <stdio.h>

/* Every figure that a report may have. Those that a new report lacks are removed. */
static const char *const figure_names[FIGURE_KINDS] = {
    [FIGURE_DISTRIBUTION] = "distribution", [FIGURE_FOREST] = "forest",
    [FIGURE_SCALING] = "scaling",           [FIGURE_POWER] = "power",
    [FIGURE_SPEEDUP] = "speedup",
};

void add_figures(Bundle *bundle, Figure *const *figures, const char *const *names, int count) {
    g_autofree char *templates = g_build_filename(home_directory(), "plots", NULL);
    g_autoptr(GError) error = NULL;
    for (int i = 0; i < count; i++) {
        if (figures[i] && !error)
            figure_draw(figures[i], templates, bundle, &error);
        else
            figure_remove(names[i], bundle);
        figure_free(figures[i]);
    }
    if (error)
        fprintf(stderr, "abba: note: figures are missing: %s\n", error->message);
}

bool save_report(ReportFiles files, const char *directory, GError **error) {
    g_autoptr(Bundle) bundle = bundle_new();
    if (files.samples)
        bundle_add_text(bundle, "samples.log", files.samples);
    add_figures(bundle, files.figures, figure_names, FIGURE_KINDS);
    bundle_add_text(bundle, "report.json", files.json);
    bundle_add_text(bundle, "junit.xml", files.junit);
    bundle_add_text(bundle, "report.html", files.page);
    bundle_add_text(bundle, "report.md", files.markdown);
    return bundle_save(bundle, directory, error);
}

static char *page_of(const Review *review, GError **error) {
    g_autofree char *templates = g_build_filename(home_directory(), "plots", NULL);
    return review_page(review, templates, error);
}

static ReportFiles files_of(const Review *review, const Record *samples) {
    const Comparison *comparison = review->comparison;
    g_autoptr(GError) error = NULL;
    char *page = page_of(review, &error);
    if (!page)
        fprintf(stderr, "abba: note: report.html is missing: %s\n", error->message);
    return (ReportFiles){
        .markdown = comparison_document(comparison, true),
        .json = comparison_json(comparison),
        .page = page,
        .junit = review_junit(review),
        .samples = samples ? log_format(samples) : NULL,
        .figures = {[FIGURE_DISTRIBUTION] = distribution_figure(comparison),
                    [FIGURE_FOREST] = forest_figure(comparison),
                    [FIGURE_SPEEDUP] = speedup_figure(comparison)},
    };
}

/* NULL if something was compared. */
static const char *why_nothing_compared(const Comparison *comparison) {
    const guint *counts = comparison->counts;
    guint total = comparison->results->len;
    if (!total || counts[VERDICT_SKIPPED] + counts[VERDICT_ADDED] + counts[VERDICT_REMOVED] < total)
        return NULL;
    return counts[VERDICT_SKIPPED] < total
               ? "nothing to compare: every case was skipped or is on one side only"
               : "nothing to compare: every case was skipped";
}

static int exit_status(const Review *review) {
    const Comparison *comparison = review->comparison;
    if (review->fault)
        return EXIT_USAGE;
    if (comparison->counts[VERDICT_FAILED])
        return EXIT_CASE_FAILED;
    if (!comparison->comparable)
        return EXIT_NOT_COMPARABLE;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (review->failing[verdict] && comparison->counts[verdict])
            return EXIT_SLOWER;
    return 0;
}

static Review review_of(const Comparison *comparison, const char *command, bool strict) {
    Review review = {
        .comparison = comparison,
        .command = command,
        .failing = {[VERDICT_FAILED] = true,
                    [VERDICT_SLOWER] = true,
                    [VERDICT_INCONCLUSIVE] = strict,
                    [VERDICT_REMOVED] = strict},
        .fault = why_nothing_compared(comparison),
    };
    review.status = exit_status(&review);
    if (!review.status && is_interrupted()) {
        review.status = EXIT_INTERRUPTED;
        review.fault = "the run was interrupted";
    }
    return review;
}

static char *report_of(const Review *review, const char *format, GError **error) {
    if (g_str_equal(format, "html"))
        return page_of(review, error);
    if (g_str_equal(format, "junit"))
        return review_junit(review);
    if (g_str_equal(format, "json"))
        return comparison_json(review->comparison);
    return comparison_document(review->comparison, g_str_equal(format, "markdown"));
}

int deliver_comparison(const Comparison *comparison, const Record *samples,
                       const Options *options) {
    g_autofree char *command = options_command(options, side_get(comparison->after, "seed"));
    Review review = review_of(comparison, command, options->strict);
    /* The files come first: a reader that closes the pipe early must not cost a run its samples. */
    g_autoptr(GError) unsaved = NULL, error = NULL;
    if (options->out && !save_report(files_of(&review, samples), options->out, &unsaved)) {
        review.status = EXIT_USAGE;
        review.fault = unsaved->message;
    }
    g_autofree char *report = report_of(&review, options->format, &error);
    fputs(report ? report : "", stdout);
    fflush(stdout);
    if (review.status == EXIT_USAGE)
        fprintf(stderr, "abba: %s\n", review.fault);
    return report ? review.status : complain(error);
}
