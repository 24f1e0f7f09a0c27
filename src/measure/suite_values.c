#include "measure/suite_values.h"

#define RANGE "^(-?\\d+)\\.\\.(-?\\d+)([+*])(-?[\\d.]+)$"

static bool add_range(GPtrArray *values, char **parts, guint most, GError **error) {
    gint64 first = 0, last = 0, step = 0;
    bool times = *parts[3] == '*';
    if (!g_ascii_string_to_signed(parts[1], 10, G_MININT64, G_MAXINT64, &first, NULL) ||
        !g_ascii_string_to_signed(parts[2], 10, G_MININT64, G_MAXINT64, &last, NULL))
        return fail(error, "a range's ends have at most 64 bits");
    if (!g_ascii_string_to_signed(parts[4], 10, 1 + times, G_MAXINT64, &step, NULL))
        return fail(error, "a range's %s is a whole number, %d or more", times ? "factor" : "step",
                    1 + times);
    if (first > last)
        return fail(error, "a range goes upwards");
    if (times && first < 1)
        return fail(error, "a range that multiplies starts at 1 or more");
    for (gint64 value = first; value <= last;) {
        if (values->len >= most)
            return fail(error, "a suite holds at most %u cases", most);
        g_ptr_array_add(values, g_strdup_printf("%" G_GINT64_FORMAT, value));
        if (times ? __builtin_mul_overflow(value, step, &value)
                  : __builtin_add_overflow(value, step, &value))
            break;
    }
    return true;
}

bool expand_ranges(char ***values, const char *key, guint most, GError **error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) range = NULL;
    for (char **value = *values; *value; value++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!range && strstr(*value, ".."))
            range = g_regex_new(RANGE, G_REGEX_RAW, 0, NULL);
        if (!range || !g_regex_match(range, *value, 0, &match)) {
            g_ptr_array_add(all, g_strdup(*value));
            continue;
        }
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (!add_range(all, parts, most, error)) {
            g_prefix_error(error, "%s=%s: ", key, *value);
            return false;
        }
    }
    g_ptr_array_add(all, NULL);
    g_strfreev(*values);
    *values = (char **)g_ptr_array_free(g_steal_pointer(&all), FALSE);
    return true;
}

static bool take_margin(const char *text, LineFlags *flags, GError **error) {
    char *end = NULL;
    double percent = g_ascii_strtod(text, &end);
    flags->margin = percent / 100;
    return (flags->margin > 0 && percent <= 1000 && (!*end || g_str_equal(end, "%"))) ||
           fail(error, "--margin takes a percentage above 0 and up to 1000, not '%s'", text);
}

static bool take_threads(const char *text, LineFlags *flags, GError **error) {
    flags->threads = g_strsplit_set(text, ",;", -1);
    if (!expand_ranges(&flags->threads, "--threads", MOST_THREADS, error))
        return false;
    bool valid = *text;
    for (char **count = flags->threads; valid && *count; count++)
        valid =
            **count != '0' && g_ascii_string_to_unsigned(*count, 10, 1, MOST_THREADS, NULL, NULL);
    return valid ||
           fail(error, "--threads takes whole numbers from 1 to %d, not '%s'", MOST_THREADS, text);
}

bool take_line_flag(char ***word, LineFlags *flags, GError **error) {
    const char *equals = strchr(**word, '=');
    g_autofree char *name = g_ascii_strdown(**word, equals ? equals - **word : -1);
    const char *text = equals ? equals + 1 : (*word)[1] ? *++*word : "";
    bool margin = g_str_equal(name, "--margin");
    if (!margin && !g_str_equal(name, "--threads"))
        return fail(error, "a line takes --margin and --threads, not %s", name);
    if (margin ? flags->margin > 0 : flags->threads != NULL)
        return fail(error, "%s is given twice", name);
    return (margin ? take_margin : take_threads)(text, flags, error);
}
