#include "judge/accepted.h"

#include "log/filter.h"

#include <math.h>

#define LINE "^(\"[^\"]+\"|\\S+)\\s+\\+?(\\d+(?:\\.\\d+)?) ?(%|x|×)(?:\\s+(?:#\\s*)?([^\\s#].*))?$"

enum { NAME_COLUMNS = 40 };
/* An acceptance is too large where it exceeds the loss by this share of it, and two margins. */
#define SPARE_SHARE 0.5

static void acceptance_clear(void *line) {
    g_free(((Acceptance *)line)->glob);
    g_free(((Acceptance *)line)->reason);
}

static bool parse_line(GArray *lines, const GRegex *form, const char *text, GError **error) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_utf8_validate(text, -1, NULL))
        return fail(error, "this line is not UTF-8 text");
    if (!g_regex_match(form, text, 0, &match))
        return fail(error, "expected cases, a size and a reason, as in `blur/n=* +12%% rounds "
                           "correctly now`; a size may also be 1.5x");
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    double size = g_ascii_strtod(parts[2], NULL);
    double ratio = *parts[3] == '%' ? 1 + size / 100 : size;
    if (!(ratio > 1 && isfinite(ratio)))
        return fail(error, "%s%s is no slowdown", parts[2], parts[3]);
    if (!parts[4])
        return fail(error, "say why it is accepted, after the size");
    bool quoted = *parts[1] == '"' && strlen(parts[1]) > 2 && g_str_has_suffix(parts[1], "\"");
    Acceptance line = {g_strndup(parts[1] + quoted, strlen(parts[1]) - (quoted ? 2 : 0)),
                       g_strdup(parts[4]), ratio};
    g_array_append_val(lines, line);
    return true;
}

GArray *accepted_parse(const char *text, GError **error) {
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Acceptance));
    g_array_set_clear_func(lines, acceptance_clear);
    g_autoptr(GRegex) form = g_regex_new(LINE, 0, 0, NULL);
    text = text ?: "";
    g_auto(GStrv) texts =
        g_strsplit(text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), "\n", -1);
    for (guint i = 0; texts[i]; i++) {
        if (*g_strstrip(texts[i]) && *texts[i] != '#' &&
            !parse_line(lines, form, texts[i], error)) {
            g_prefix_error(error, ACCEPTED_FILE ":%u: ", i + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&lines);
}

static const Acceptance *line_at(const GArray *lines, guint index) {
    return &g_array_index(lines, Acceptance, index);
}

static char *as_word(const char *glob) {
    bool plain = *glob != '#' && !strpbrk(glob, " \t");
    return plain ? g_strdup(glob) : g_strconcat("\"", glob, "\"", NULL);
}

char *accepted_format(const GArray *lines) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *word = as_word(line_at(lines, i)->glob);
        g_string_append_printf(text, "%s%s %.9fx %s", i ? "\n" : "", word, line_at(lines, i)->ratio,
                               line_at(lines, i)->reason);
    }
    return g_string_free(text, FALSE);
}

void accepted_append(GString *text, const Result *result, double margin, const char *reason) {
    if (!text->len)
        g_string_append_printf(text, "%-*s  at most  why\n", NAME_COLUMNS, "# case");
    if (!g_str_has_suffix(text->str, "\n"))
        g_string_append_c(text, '\n');
    /* The case's earlier lines stay, and the new one multiplies them. */
    double ratio = fmax(result->high, result->ratio * (1 + margin / 2)) /
                   fmax(result->after.benchmark->accepted, 1);
    g_autofree char *size = ratio < 2 ? g_strdup_printf("+%.0f%%", ceil(100 * (ratio - 1)))
                                      : g_strdup_printf("%.2fx", ceil(100 * ratio) / 100);
    g_autofree char *name = g_strdelimit(g_utf8_make_valid(result->name, -1), "\"\r\n", '?');
    g_autofree char *word = as_word(name);
    g_autofree char *why = g_strdelimit(g_strdup(reason), "\r\n", ' ');
    g_string_append_printf(text, "%-*s  %7s  %s\n", NAME_COLUMNS, word, size, g_strstrip(why));
}

/* Of Acceptance, borrowed. */
static GPtrArray *lines_for(const Benchmark *benchmark, const GArray *lines) {
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < lines->len; i++) {
        const char *glob = line_at(lines, i)->glob;
        if (glob_names(glob, benchmark->name, benchmark->alias))
            g_ptr_array_add(found, (void *)line_at(lines, i));
    }
    return found;
}

static bool same_size(const Acceptance *first, const Acceptance *second) {
    return fabs(first->ratio - second->ratio) < 1e-6;
}

static gboolean are_equal(const void *first, const void *second) {
    const Acceptance *a = first, *b = second;
    return same_size(a, b) && g_str_equal(a->reason, b->reason);
}

static gboolean are_akin(const void *first, const void *second) {
    const Acceptance *a = first, *b = second;
    return same_size(a, b) || g_str_equal(a->reason, b->reason);
}

/* Each spent line is set against the one that it became, so rewording a line does not revive it,
 * and raising its size grants only the rise. */
static void apply_to(Benchmark *benchmark, const GArray *lines, const GArray *spent) {
    g_autoptr(GPtrArray) live = lines_for(benchmark, lines), old = lines_for(benchmark, spent);
    bool is_named = live->len;
    for (guint i = old->len, at; i-- > 0;) {
        if (g_ptr_array_find_with_equal_func(live, old->pdata[i], are_equal, &at)) {
            g_ptr_array_remove_index(live, at);
            g_ptr_array_remove_index(old, i);
        }
    }
    double ratio = 1;
    g_autoptr(GString) reasons = g_string_new(NULL);
    for (guint i = 0, at; i < live->len; i++) {
        const Acceptance *line = live->pdata[i];
        double rise = line->ratio;
        if (g_ptr_array_find_with_equal_func(old, line, are_akin, &at))
            rise /= ((const Acceptance *)g_ptr_array_remove_index(old, at))->ratio;
        if (rise <= 1 + 1e-6)
            continue;
        ratio *= rise;
        g_string_append_printf(reasons, "%s%s", reasons->len ? "; " : "", line->reason);
    }
    benchmark->accepted = is_named ? ratio : NAN;
    benchmark->accepted_for = ratio > 1 ? g_intern_string(reasons->str) : NULL;
}

void accepted_apply(Record *record, const GArray *lines, const GArray *spent) {
    const GPtrArray *benchmarks = stored_side(record)->benchmarks;
    for (guint i = 0; i < benchmarks->len; i++)
        apply_to(benchmarks->pdata[i], lines, spent);
}

/* The estimate itself must be within the size: a wide interval is no excuse. */
void accepted_judge(Result *result, double margin, GPtrArray *warnings) {
    const Benchmark *after = result->after.benchmark;
    if (after && after->accepted == 1 && result->verdict == VERDICT_SLOWER && !result->reason)
        result->reason = g_strdup("what " ACCEPTED_FILE
                                  " has for it is spent, since the before side has it too");
    if (!after || !(after->accepted > 1) || !isfinite(result->ratio))
        return;
    double most = after->accepted * (1 + margin / 2), percent = 100 * (after->accepted - 1);
    const char *why = after->accepted_for ?: "no reason given";
    if (result->verdict == VERDICT_SLOWER) {
        result->excused = result->ratio <= most;
        g_free(result->reason);
        result->reason = g_strdup_printf(result->excused ? "accepted up to %+.1f%%: %s"
                                                         : "beyond the %+.1f%% accepted for: %s",
                                         percent, why);
    } else if (result->verdict == VERDICT_INCONCLUSIVE) {
        result->excused = result->high <= most;
    }
    double loss = fmax(log(fmax(result->high, result->ratio)), 0);
    if (log(after->accepted) > (1 + SPARE_SHARE) * loss + 2 * log1p(margin))
        warnings_add(warnings, "accepted", result->name,
                     ACCEPTED_FILE " allows %+.1f%% (%s), but the change is %+.1f%%: lower the "
                                   "size, or it leaves room for another loss",
                     percent, why, 100 * (result->ratio - 1));
}
