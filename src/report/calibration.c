#include "report/calibration.h"

#include "report/write/phrases.h"

#include <math.h>

static const char *const method_names[METHOD_COUNT] = {"paired", "usual"};

static Text format_count_of(Rate rate) {
    return format_text("%u of %u", rate.count, rate.of);
}

static Text format_rate_interval(Rate rate) {
    return format_text("%.0f%% [%.1f%%, %.1f%%]", 100 * rate.rate, 100 * rate.low, 100 * rate.high);
}

static Text format_planted(double planted) {
    return planted > 0 ? format_text("+%g%%", 100 * planted) : format_text("nothing");
}

static void add_finding(Document *document, const Calibration *calibration,
                        const PlantedSize *unchanged) {
    Rate passes = calibration->false_passes[unchanged->method];
    double smallest = calibration->smallest[unchanged->method];
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "false flags in %s cases", format_count_of(unchanged->flagged).text);
    if (passes.of > 0)
        g_string_append_printf(text, " and in %s whole runs, %s", format_count_of(passes).text,
                               format_rate_interval(passes).text);
    g_string_append_printf(text, "; smallest planted change found %.0f%% of the time: %s",
                           100 * DETECTABLE,
                           isnan(smallest) ? "none" : format_planted(smallest).text);
    document_item(document, method_names[unchanged->method], NULL, text->str);
}

void calibration_document(Document *document, const void *subject) {
    const CalibrationReport *report = subject;
    static const Column columns[] = {
        {"method", COLUMN_WORDS},
        {"planted", COLUMN_NUMBER},
        {"measured", COLUMN_NUMBER},
        {"flagged", COLUMN_NUMBER},
        {"rate, 95% interval", COLUMN_NUMBER},
        {"same", COLUMN_NUMBER},
        {"median time", COLUMN_NUMBER},
        {"p90 time", COLUMN_NUMBER},
    };
    const GArray *levels = report->calibration->levels;
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < levels->len; i++) {
        const PlantedSize *level = &g_array_index(levels, PlantedSize, i);
        TABLE_ADD(table, method_names[level->method], format_planted(level->planted).text,
                  format_change(level->median_ratio).text, format_count_of(level->flagged).text,
                  format_rate_interval(level->flagged).text, format_count_of(level->same).text,
                  format_text("%.2f s", level->median_seconds).text,
                  format_text("%.2f s", level->p90_seconds).text);
    }
    g_autofree char *setup = phrase_setup(report->setup, report->setup);
    document_paragraph(document, "Calibration on %s of %s: %s, seed %" G_GUINT64_FORMAT ".",
                       format_count(report->cases, "case").text, report->suite, setup,
                       report->seed);
    document_table(document, table);
    document_paragraph(
        document, "paired: as abba perf, with a margin of %g%% and at most %g s a verdict%s.",
        100 * report->margin, report->limit,
        report->every > 1 ? format_text("; the work falls in one slice of %d", report->every).text
                          : "");
    if (g_array_index(levels, PlantedSize, levels->len - 1).method == METHOD_USUAL)
        document_paragraph(
            document, "usual: ten runs of one side, then ten of the other, flagged at p < 0.05.");
    for (guint i = 0; i < levels->len; i++)
        if (g_array_index(levels, PlantedSize, i).planted == 0)
            add_finding(document, report->calibration, &g_array_index(levels, PlantedSize, i));
}

static void put_rate(json_object *parent, const char *key, Rate rate) {
    json_object *object = json_put_object(parent, key);
    json_put_number(object, "count", rate.count);
    json_put_number(object, "of", rate.of);
    json_put_number(object, "low", rate.low);
    json_put_number(object, "high", rate.high);
}

void calibration_json(json_object *root, const void *subject) {
    const CalibrationReport *report = subject;
    const Calibration *calibration = report->calibration;
    json_put_string(root, "suite", report->suite);
    json_put_string(root, "seed", format_text("%" G_GUINT64_FORMAT, report->seed).text);
    json_put_number(root, "margin", report->margin);
    json_put_number(root, "limit_seconds", report->limit);
    json_object *methods = json_put_object(root, "methods");
    for (Method method = 0; method < METHOD_COUNT; method++) {
        json_object *entry = json_put_object(methods, method_names[method]);
        put_rate(entry, "runs_with_a_false_flag", calibration->false_passes[method]);
        json_put_number(entry, "smallest_detectable", calibration->smallest[method]);
    }
    json_object *levels = json_put_array(root, "levels");
    for (guint i = 0; i < calibration->levels->len; i++) {
        const PlantedSize *level = &g_array_index(calibration->levels, PlantedSize, i);
        json_object *entry = json_append_object(levels);
        json_put_string(entry, "method", method_names[level->method]);
        json_put_number(entry, "planted", level->planted);
        json_put_number(entry, "median_ratio", level->median_ratio);
        put_rate(entry, "flagged", level->flagged);
        put_rate(entry, "same", level->same);
        json_put_number(entry, "median_seconds", level->median_seconds);
        json_put_number(entry, "p90_seconds", level->p90_seconds);
    }
}

Figure *power_figure(const void *subject) {
    const CalibrationReport *report = subject;
    const GArray *levels = report->calibration->levels;
    Figure *figure = figure_new("power", 900, 480);
    double most = 0.01;
    for (guint i = 0; i < levels->len; i++) {
        const PlantedSize *level = &g_array_index(levels, PlantedSize, i);
        FIGURE_ROW(figure, "levels", level->method, 100 * level->planted, 100 * level->flagged.rate,
                   100 * level->flagged.low, 100 * level->flagged.high);
        if (level->method == METHOD_PAIRED)
            figure_push_number(figure, "sizes", 100 * level->planted);
        most = fmax(most, level->planted);
    }
    figure_number(figure, "most", 100 * most);
    figure_number(figure, "margin", 100 * report->margin);
    figure_number(figure, "methods",
                  g_array_index(levels, PlantedSize, levels->len - 1).method + 1);
    figure_string(figure, "suite", report->suite);
    return figure;
}
