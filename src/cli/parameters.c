#include "cli/parameters.h"

#include <math.h>

enum { MOST_SETS = 10000, MOST_DIGITS = 15 };

/* Commas part the values. A backslash escapes a comma or itself. */
static GPtrArray *listed_values(const char *list) {
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    do {
        GString *value = g_string_new(NULL);
        for (; *list && *list != ','; list++) {
            list += *list == '\\' && (list[1] == ',' || list[1] == '\\');
            g_string_append_c(value, *list);
        }
        g_ptr_array_add(values, g_string_free(value, FALSE));
    } while (*list++);
    return values;
}

static int decimals_of(const char *number) {
    const char *point = strchr(number, '.');
    return point ? (int)strlen(point + 1) : 0;
}

/* It counts in units of the last decimal, so that 0.1 three times is 0.3. A sum has as many
 * decimals as the longer of its terms. */
static GPtrArray *scanned_values(const char *least, const char *most, const char *step,
                                 GError **error) {
    const char *texts[] = {least, most, step ?: "1"};
    int decimals = MAX(MAX(decimals_of(least), decimals_of(most)), decimals_of(texts[2]));
    double units[G_N_ELEMENTS(texts)], scale = pow(10, decimals);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        units[i] = round(g_ascii_strtod(texts[i], NULL) * scale);
        if (!g_regex_match_simple("^[-+]?(\\d+\\.?\\d*|\\.\\d+)\\z", texts[i], G_REGEX_RAW, 0) ||
            !(fabs(units[i]) < pow(10, MOST_DIGITS))) {
            fail(error, "--parameter-scan takes numbers of up to %d digits, not '%s'", MOST_DIGITS,
                 texts[i]);
            return NULL;
        }
    }
    if (decimals && !step)
        fail(error, "--parameter-scan needs --parameter-step-size where its bounds have decimals");
    else if (units[2] <= 0 || units[1] < units[0])
        fail(error, "--parameter-scan cannot go from %s to %s in steps of %s", least, most,
             texts[2]);
    if (*error)
        return NULL;
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i <= MOST_SETS && units[0] + i * units[2] <= units[1]; i++)
        g_ptr_array_add(
            values, g_strdup_printf("%.*f", MAX(decimals_of(least), i ? decimals_of(texts[2]) : 0),
                                    (units[0] + i * units[2]) / scale));
    return values;
}

/* Gives each set each of the values, which it frees. */
static bool multiply(GPtrArray *sets, const char *name, GPtrArray *taken, GError **error) {
    g_autoptr(GPtrArray) values = taken;
    guint count = sets->len;
    if (!values)
        return false;
    for (char **known = sets->pdata[0]; *known; known += 2)
        if (g_str_equal(*known, name))
            return fail(error, "the parameter '%s' is given twice", name);
    if ((guint64)count * values->len > MOST_SETS)
        return fail(error, "the parameters have more than %d combinations", MOST_SETS);
    for (guint i = 0; i < count * values->len; i++) {
        g_autoptr(GStrvBuilder) set = g_strv_builder_new();
        g_strv_builder_addv(set, sets->pdata[i % count]);
        g_strv_builder_add_many(set, name, values->pdata[i / count], NULL);
        g_ptr_array_add(sets, g_strv_builder_end(set));
    }
    g_ptr_array_remove_range(sets, 0, count);
    return true;
}

GPtrArray *parameter_sets(const Invocation *call, GError **error) {
    char **list = flag_list(call, "parameter-list"), **scan = flag_list(call, "parameter-scan");
    const char *step = flag_text(call, "parameter-step-size");
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_ptr_array_add(sets, g_new0(char *, 1));
    if (step && !scan)
        fail(error, "--parameter-step-size needs --parameter-scan");
    else if (scan && (list || scan[3]))
        fail(error, "--parameter-scan goes with no other parameter; --parameter-list does");
    else if (scan)
        multiply(sets, scan[0], scanned_values(scan[1], scan[2], step, error), error);
    for (; !*error && list && *list; list += 2)
        multiply(sets, list[0], listed_values(list[1]), error);
    return *error ? NULL : g_steal_pointer(&sets);
}

const char *with_parameters(const char *text, char **set) {
    g_autoptr(GString) result = g_string_new(NULL);
    while (text && *text) {
        char **name = set;
        while (*name && !(*text == '{' && g_str_has_prefix(text + 1, *name) &&
                          text[1 + strlen(*name)] == '}'))
            name += 2;
        g_string_append_len(result, *name ? name[1] : text, *name ? -1 : 1);
        text += *name ? strlen(*name) + 2 : 1;
    }
    return text ? g_intern_string(result->str) : NULL;
}
