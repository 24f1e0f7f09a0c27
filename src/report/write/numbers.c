#include "report/write/numbers.h"

#include <math.h>

enum { MOST_DECIMALS = 10 };

static const Text unknown = {""};

Text format_text(const char *format, ...) {
    Text result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

/* Keeps trailing zeros, so that a column lines up. */
static Text significant(double value, int digits) {
    if (!(value >= 1e-4 && value < 1e6))
        return format_text("%.*g", digits, value);
    double rounded = g_ascii_strtod(format_text("%.*e", digits - 1, value).text, NULL);
    int decimals = digits - 1 - (int)floor(log10(rounded));
    return format_text("%.*f", MAX(decimals, 0), value);
}

/* Divides by 1000 until the value rounds to under 1000, at most `most` times; says how often. */
static int scale(double *value, int digits, int most) {
    int steps = 0;
    for (; steps < most && *value >= 1000 - 0.5 * pow(10, 3 - digits); steps++)
        *value /= 1000;
    return steps;
}

Text format_time(double ns) {
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    if (!isfinite(ns))
        return unknown;
    int steps = scale(&ns, 4, G_N_ELEMENTS(units) - 1);
    return format_text("%s %s", significant(ns, 4).text, units[steps]);
}

Text format_bytes(double bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    if (!isfinite(bytes))
        return unknown;
    int steps = scale(&bytes, 4, G_N_ELEMENTS(units) - 1);
    return format_text("%s %s", significant(bytes, 4).text, units[steps]);
}

Text format_change(double ratio) {
    double percent = 100 * (ratio - 1);
    if (!isfinite(percent))
        return unknown;
    if (percent >= 999.95)
        return format_text(percent < 1e7 ? "%+.0f%%" : "%+.1e%%", percent);
    /* Two digits of what is left keep a large gain from reading as no time at all. */
    int decimals = (int)fmin(fmax(ceil(-log10(ratio) - 1), 1), MOST_DECIMALS);
    return fabs(percent) < 0.05 ? (Text){"0.0%"} : format_text("%+.*f%%", decimals, percent);
}

Text format_tic(double ratio) {
    return ratio == 1
               ? (Text){"0"}
               : format_text(ratio < 1e4 ? "%+.12g%%" : "%+.0e%%",
                             ratio < 1e-3 ? 100 * (ratio - 1) : round(1e5 * (ratio - 1)) / 1e3);
}

Text format_estimate(double ratio, double low, double high) {
    Text interval = format_interval(low, high);
    return format_text("%s%s%s", format_change(ratio).text, *interval.text ? " " : "",
                       interval.text);
}

Text format_interval(double low, double high) {
    if (!isfinite(low) || !isfinite(high))
        return unknown;
    return format_text("[%s, %s]", format_change(low).text, format_change(high).text);
}

Text format_percent(double fraction) {
    if (!isfinite(fraction))
        return unknown;
    return format_text("%.*f%%", fabs(fraction) < 0.1 ? 2 : 1, 100 * fraction);
}

Text format_error(double error) {
    return isfinite(error) ? format_text("%.2g", error) : unknown;
}

Text format_p(double p) {
    if (!isfinite(p))
        return unknown;
    return p < 0.001 ? (Text){"<0.001"} : format_text("%.3f", p);
}

Text format_rate(double rate, const char *unit) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    if (!isfinite(rate) || rate <= 0)
        return unknown;
    int steps = scale(&rate, 3, G_N_ELEMENTS(prefixes) - 1);
    Text number = significant(rate, 3);
    if (g_ascii_islower(*unit))
        return format_text("%s%s %s/s", number.text, prefixes[steps], unit);
    return format_text("%s %s%s/s", number.text, prefixes[steps], unit);
}

Text format_count(double count, const char *noun) {
    return format_text("%.0f %s%s", count, noun, count == 1 ? "" : "s");
}
