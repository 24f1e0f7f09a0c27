/* The small inline SVG figures in each row of the page. plots/report.css colours them. */
#include "report/comparison/html.h"

#include "report/comparison/swarm.h"
#include "report/write/escape.h"
#include "report/write/phrases.h"

#include <math.h>

/* In pixels. */
enum { WIDTH = 200, HEIGHT = 44, EDGE = 6, MARK = 4, LEVEL = 3, DIGIT = 7, LEAST_GAP = 26 };
enum { BEFORE_LINE = 9, AFTER_LINE = 24, ROUNDS_LINE = 31, INTERVAL_LINE = 15 };

/* The least span of a row's times, so that a negligible scatter does not look wide. */
#define LEAST_SPAN 0.02

static void begin_svg(GString *out, int height, const char *label) {
    g_string_append_printf(out, "<svg width=\"%d\" height=\"%d\" stroke=\"currentColor\"", WIDTH,
                           height);
    markup(out, " role=\"img\" aria-label=\"%s\">", label);
}

static void add_label(GString *out, double x, int y, const char *anchor, Text text) {
    g_string_append_printf(out, "<text x=\"%.0f\" y=\"%d\" text-anchor=\"%s\">", x, y, anchor);
    markup(out, "%s</text>", text.text);
}

/* One path for them all: a segment of no length with round ends is a dot. */
static void add_marks(GString *out, const char *class, const GArray *positions, int line) {
    guint marks = MIN(positions->len, SKETCH_MARKS);
    Swarm swarm = swarm_begin(MARK);
    markup(out, "<path class=\"marks %s\" d=\"", class);
    for (guint i = 0; i < marks; i++) {
        double x = values_of(positions)[swarm_rank(i, marks, positions->len)];
        g_string_append_printf(out, "M%.0f %dh0", x, line + LEVEL * swarm_place(&swarm, x));
    }
    markup(out, "\"/>");
}

ChangeAxis change_axis(const Comparison *comparison) {
    double margin = log1p(comparison->margin), largest = 0;
    for (guint i = 0; i < comparison->results->len; i++) {
        double change = fabs(log(g_array_index(comparison->results, Result, i).ratio));
        largest = isfinite(change) ? fmax(largest, change) : largest;
    }
    return (ChangeAxis){margin, fmax(1.5 * largest, 6 * margin)};
}

/* What lies beyond the axis is drawn at its end. */
static double change_x(ChangeAxis axis, double change) {
    double share = asinh(change / axis.margin) / asinh(axis.reach / axis.margin);
    return WIDTH / 2.0 + fmin(fmax(share, -1), 1) * (WIDTH / 2.0 - EDGE);
}

void sketch_axis(GString *out, ChangeAxis axis) {
    static const double ratios[] = {1.001, 1.005, 1.02, 1.05, 1.1, 1.25, 2, 4, 10, 100, 1e3, 1e6};
    enum { LINE = 11 };
    begin_svg(out, LINE + 3, "axis of changes");
    double last = WIDTH / 2.0, taken = last + DIGIT;
    add_label(out, last, LINE, "middle", (Text){"0"});
    for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++) {
        double ratio = ratios[i], x = change_x(axis, log(ratio));
        double gain = ratio >= 2 ? 1 / ratio : 2 - ratio;
        Text label = format_tic(ratio);
        double half = (double)g_utf8_strlen(label.text, -1) * DIGIT / 2;
        if (x - last < LEAST_GAP || x - half < taken || x + half > WIDTH + EDGE ||
            log(ratio) > axis.reach)
            continue;
        last = x;
        taken = x + half + DIGIT / 2.0;
        add_label(out, x, LINE, "middle", label);
        add_label(out, change_x(axis, log(gain)), LINE, "middle", format_tic(gain));
    }
    markup(out, "</svg>");
}

void sketch_change(GString *out, ChangeAxis axis, const Result *result) {
    if (!isfinite(log(result->ratio)))
        return;
    g_autoptr(GArray) rounds = paired_changes(result);
    for (guint i = 0; i < rounds->len; i++)
        g_array_index(rounds, double, i) = change_x(axis, values_of(rounds)[i]);
    double margin = log1p(result->margin);
    int line = rounds->len ? INTERVAL_LINE : HEIGHT / 2;
    begin_svg(out, HEIGHT, "the change against the margin");
    g_string_append_printf(out, "<path class=\"band\" d=\"M%.1f 0H%.1fV%dH%.1fz\"/>",
                           change_x(axis, -margin), change_x(axis, margin), HEIGHT,
                           change_x(axis, -margin));
    g_string_append_printf(out, "<path class=\"zero\" d=\"M%d 0V%d\"/>", WIDTH / 2, HEIGHT);
    if (rounds->len)
        add_marks(out, "rounds", rounds, ROUNDS_LINE);
    if (!isnan(result->low) && !isnan(result->high))
        g_string_append_printf(out, "<path class=\"interval\" d=\"M%.1f %dH%.1f\"/>",
                               change_x(axis, log(result->low)), line,
                               change_x(axis, log(result->high)));
    g_string_append_printf(out, "<path class=\"estimate\" d=\"M%.1f %dh0\"/></svg>",
                           change_x(axis, log(result->ratio)), line);
}

/* In log times. */
typedef struct {
    double low, high;
} TimeAxis;

static TimeAxis time_axis(const Result *result, const GArray *before, const GArray *after) {
    double medians[] = {log(result->before.median_ns), log(result->after.median_ns)};
    TimeAxis axis = {fmin(medians[0], medians[1]), fmax(medians[0], medians[1])};
    for (int side = 0; side < 2; side++) {
        const GArray *times = side ? after : before;
        if (times->len)
            axis = (TimeAxis){fmin(axis.low, values_of(times)[0]),
                              fmax(axis.high, values_of(times)[times->len - 1])};
    }
    double spare = fmax(LEAST_SPAN - (axis.high - axis.low), 0) / 2;
    return (TimeAxis){axis.low - spare, axis.high + spare};
}

static double time_x(TimeAxis axis, double time) {
    return EDGE + (time - axis.low) / (axis.high - axis.low) * (WIDTH - 2 * EDGE);
}

/* Turns the times into positions. */
static void add_side(GString *out, TimeAxis axis, const Summary *summary, GArray *times,
                     bool after) {
    if (isnan(summary->median_ns))
        return;
    const char *class = after ? "after" : "before";
    int line = after ? AFTER_LINE : BEFORE_LINE;
    for (guint i = 0; i < times->len; i++)
        g_array_index(times, double, i) = time_x(axis, values_of(times)[i]);
    add_marks(out, class, times, line);
    g_string_append_printf(out, "<path class=\"median %s\" d=\"M%.1f %dv14\"/>", class,
                           time_x(axis, log(summary->median_ns)), line - 7);
}

static void add_times(GString *out, const Result *result, const char *label) {
    g_autoptr(GArray) before = log_times(&result->before);
    g_autoptr(GArray) after = log_times(&result->after);
    TimeAxis axis = time_axis(result, before, after);
    if (result->verdict == VERDICT_FAILED || !isfinite(axis.high - axis.low))
        return;
    begin_svg(out, HEIGHT, label);
    add_side(out, axis, &result->before, before, false);
    add_side(out, axis, &result->after, after, true);
    add_label(out, 0, HEIGHT - 2, "start", format_time(exp(axis.low)));
    add_label(out, WIDTH, HEIGHT - 2, "end", format_time(exp(axis.high)));
    markup(out, "</svg>");
}

void sketch_times(GString *out, const Result *result) {
    add_times(out, result, "the times of both sides");
}

void sketch_samples(GString *out, const Summary *summary) {
    Result alone = {.verdict = VERDICT_ADDED, .before = summarize(NULL), .after = *summary};
    add_times(out, &alone, "its times");
}
