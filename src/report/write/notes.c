#include "report/write/notes.h"

#include <math.h>

/* Medians may be off by the margin, or by this share of the change, without puzzling a reader. */
#define TOLERATED_SHARE 0.25

static bool prints_as_zero(double ratio) {
    return g_str_equal(format_change(ratio).text, format_change(1).text);
}

bool medians_disagree(double before, double after, double ratio, double margin) {
    double plain = log(after / before), change = log(ratio);
    if (!isfinite(plain) || !isfinite(change))
        return false;
    bool alike = g_str_equal(format_time(before).text, format_time(after).text);
    if (alike ? fabs(change) > log1p(margin / 2) : plain * change < 0 && !prints_as_zero(ratio))
        return true;
    return fabs(plain - change) > fmax(log1p(margin), TOLERATED_SHARE * fabs(change));
}

static Text blame(const char *cause, double before, double after) {
    return format_text("%s; medians alone %s", cause, format_change(after / before).text);
}

Text note_medians(double before, double after, double ratio, double margin, bool paired) {
    if (!medians_disagree(before, after, ratio, margin))
        return (Text){""};
    return blame(paired ? "paired by round" : "compares means", before, after);
}

static bool clears(double low, double high, double bound) {
    return low > bound || high < 1 / bound;
}

Text note_interval(const Result *result) {
    double low = result->low, high = result->high;
    double half = 1 + result->margin / 2, whole = 1 + result->margin;
    bool looks_changed = clears(low, high, 1), looks_same = low > 1 / whole && high < whole;
    if (result->verdict != VERDICT_INCONCLUSIVE || !(looks_changed || looks_same))
        return (Text){""};
    if (result->disputed)
        return (Text){"the total time disagrees"};
    if (clears(result->corrected_low, result->corrected_high, half))
        return (Text){"too few rounds to confirm"};
    if (!looks_same && !clears(low, high, half))
        return format_text("may be under %g%%, too small to flag", 50 * result->margin);
    Text corrected = format_interval(result->corrected_low, result->corrected_high);
    bool signed_still = clears(result->corrected_low, result->corrected_high, 1);
    return format_text(
        "once corrected %s%s", corrected.text,
        signed_still ? format_text(", so may be under %g%%", 50 * result->margin).text : "");
}

Text note_times(const Comparison *comparison, const Result *result) {
    double before = result->before.median_ns, after = result->after.median_ns;
    Text note = note_medians(before, after, result->ratio, result->margin, comparison->paired);
    return *note.text && result->by_totals ? blame("follows the total time", before, after) : note;
}

Text note_result(const Comparison *comparison, const Result *result) {
    Text interval = note_interval(result), medians = note_times(comparison, result);
    return format_text("%s%s%s", interval.text, *interval.text && *medians.text ? "; " : "",
                       medians.text);
}
