/* Tools whose results have a fixed wording. Each is a pattern over a line and those after it, whose
 * named groups fill in a row. One with no format stands for lines that hold no result. */
#include "log/formats/formats.h"

#define TIME "[\\d.,]+ ?[^\\s\\d]{0,3}s(?:ec)?"
#define FIGURE "(?:\\d+m ?)?[\\d.,]+ ?(?:[^\\s\\d]{0,3}s|[a-z]*seconds|secs?|\\S+/s(?:ec)?)"
#define ASV "[\\d.]+\\S*s|failed|n/a"
#define NEXT " *\\n\\s*"
enum { WINDOW_LINES = 8, WINDOW_BYTES = 4096 };

static const struct {
    const char *key; /* the text holds this wherever the pattern fits */
    const char *format, *pattern;
    double confidence;
    bool stray; /* it could be part of anything, so it counts only as a last resort */
} patterns[] = {
    {"Time (", "hyperfine's console, by wall time and not user or system time",
     .pattern = "^(?:Benchmark #?(?<command>\\d+): (?<name>.+)" NEXT
                ")?Time \\((?:mean|abs)[^)]*\\): +(?<time>" TIME "(?: ± +" TIME ")?).*(?:" NEXT
                "Range .* (?<runs>\\d+) runs)?"},
    {"Summary", .pattern = "^Summary" NEXT ".* ran(?:" NEXT ".* times faster than .*)+"},
    {"bench:", "cargo bench, by ns/iter and not its range",
     .pattern = "^(?:test )?(?<name>\\S.*?) +(?:\\.\\.\\. )?bench: +(?<time>[\\d.,]+ ns)/iter.*"},
    {"time: ", "criterion, by its middle estimate",
     "^(?:(?<name>\\S.*?)(?<!:)\\s+)?time: +\\[(?<low>" TIME ") (?<time>" TIME ") " TIME
     "\\].*(?:" NEXT "thrpt: .*)?"
     "(?:" NEXT "change:\\s+(?:time: +)?\\[\\S+% (?<change>\\S+)% .*(?:" NEXT "thrpt: .*)?)?"
     "(?:" NEXT "(?:Performance has|No change|Change within).*)?(?:" NEXT
     "Found \\d+ outliers among (?<runs>\\d+).*)?",
     .confidence = 0.95},
    {"time: ",
     .pattern =
         "^Benchmarking .*|^\\d+ \\([\\d.]+%\\) (?:low|high) .*|^(?:slope|mean|median) +\\[.*"},
    {"/", .pattern = "^Benchmark .*Mode +(?:Cnt|Samples) +Score.*|^\\S+:\\S* "
                     ".*\\b(?:thrpt|avgt|sample|ss)  .*"},
    {"/", "JMH, by Score",
     "^(?<name>\\S.*?) +(?<detail>thrpt|avgt|sample|ss) +(?:(?<runs>\\d+) +)?(?<time>\\d+[.,]\\d+)"
     "(?: +(?:[^\\s\\d]+ +)?(?<spread>[\\d.,]+))? +(?<unit>\\S+/\\S+)(?= *\\n)",
     .confidence = 0.999},
    {"low mean", .pattern = "^benchmark name +samples .*\\n.*\\n.*std dev"},
    {"low mean", "Catch2, by the mean",
     .pattern = "^(?<name>(?:\\S.{15,45}\\n *){0,2}?\\S.*?) +(?<runs>\\d+) +\\d+ +" TIME NEXT
                "(?<time>" TIME ") +" TIME " +" TIME NEXT "(?<spread>" TIME ") .*"},
    {"time_", "asv compare",
     .pattern =
         "^(?:[!x] +)?(?<time>" ASV ") +(?<after>" ASV ") +\\S+ +(?<name>[\\w.]*\\btime_.*)"},
    {"ratio",
     .pattern = "^\\[[0-9a-f]{7,}\\] +\\[[0-9a-f]{7,}\\](?:" NEXT "<[^<>]+>(?: +<[^<>]+>)?)?"},
    {"Times are in", .pattern = "^Times are in \\w+ \\((?<unit>\\w+)\\).*"},
    {" per loop", "timeit",
     .pattern = "^(?:(?:In \\[\\d+\\]: )?%timeit (?<name>.+)" NEXT
                ")?(?:\\d+ loops?, best of \\d+: )?(?<time>" TIME "(?: ± " TIME
                ")?) per loop(?: \\(mean.* of (?<runs>\\d+) runs.*each\\))?(?= *\\n)"},
    {"runs sampled", "Benchmark.js, by ops/sec",
     "^(?<name>\\S.*?) x (?<time>[\\d.,]+ ops/sec ±[\\d.]+%) \\((?<runs>\\d+) runs sampled\\)",
     .confidence = 0.95},
    {"real", "the shell's time, by real and not user or sys",
     .pattern = "^real\\s+(?<time>\\d+m[\\d.,]+s)(?:" NEXT "(?:user|sys)\\s.*)*", .stray = true},
    {">", "lines of the form OLD -> NEW",
     .pattern = "^(?:(?<name>[^\\n:]{1,80}?):? +)?(?<time>" FIGURE ") +[-=]+> +(?<after>" FIGURE
                ")(?: +\\(.*\\))?(?= *\\n)",
     .stray = true},
    {":", "lines of the form NAME: TIME",
     .pattern = "^(?<name>[^\\n:]{1,80}):[ \\t]+(?<time>" FIGURE ")(?: +\\(.*\\))?\\.?(?= *\\n)",
     .stray = true},
};

guint patterns_wanted(const Draft *draft, const char *text) {
    bool jmh = strstr(text, " thrpt ") || strstr(text, " avgt ") || strstr(text, " sample ") ||
               strstr(text, " ss ");
    guint wanted = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if ((!patterns[i].stray || draft->reader->loose) &&
            (*patterns[i].key == '/' ? jmh : strstr(text, patterns[i].key) != NULL))
            wanted |= 1U << i;
    return wanted;
}

static const char *group(Draft *draft, const GMatchInfo *match, const char *name) {
    static GRegex *blanks;
    g_autofree char *text = pattern_group(match, name),
                    *tidy = pattern_replace(&blanks, "[ \\t\\n]+", text, " ");
    return draft_intern(draft, tidy);
}

static const char *add_match(Draft *draft, const GMatchInfo *match, Row row) {
    const char *after = group(draft, match, "after"), *change = group(draft, match, "change");
    Unit unit = unit_named(group(draft, match, "unit"));
    row.package = draft_join(draft, group(draft, match, "detail"), group(draft, match, "command"));
    row.tier = *after || (*change && draft->reader->loose) ? TIER_COMPARISON : TIER_PLAIN;
    row.runs = CLAMP(g_ascii_strtoll(group(draft, match, "runs"), NULL, 10), 0, G_MAXINT);
    row.command = (guint)g_ascii_strtoull(group(draft, match, "command"), NULL, 10);
    /* JMH, which alone gives its unit apart, never groups digits; cargo always does. */
    bool comma = unit.ns > 0;
    g_autofree char *figure =
        g_strjoin(" ± ", group(draft, match, "time"),
                  draft_join(draft, group(draft, match, "spread"), NULL), NULL);
    const char *fault = row_set_figure(&row, figure, unit, comma);
    if (fault || row.bare)
        return fault ?: "its unit is neither a time nor a rate";
    Row other = row;
    if (!row_set_figure(&other, group(draft, match, "low"), unit, comma))
        row.spread = (row.ns - other.ns + row.resolution_ns) / row.ns;
    row.mark = comma || g_str_has_suffix(figure, " ns") ? 0 : row.mark;
    if (!*row.name) {
        /* Nameless results are told apart by what stands above them, or by their place. */
        draft->unnamed = draft->pending.text || !draft->rows->len ? 1 : draft->unnamed + 1;
        g_autofree char *name =
            draft->unnamed > 1 ? g_strdup_printf("time #%u", draft->unnamed) : g_strdup("time");
        row.name = draft_intern(draft, name);
        draft_table(draft, false);
    }
    if (row.tier == TIER_COMPARISON) {
        /* criterion's change is from a run that the text does not show. */
        row.role = ROLE_AFTER, row.runs = 0;
        other = row;
        other.role = ROLE_BEFORE;
        other.ns /= 1 + g_ascii_strtod(change, NULL) / 100;
        row.outcome = OUTCOME_TIMED;
        if (*after && (row_set_figure(&row, after, unit, comma) || row.clock != other.clock))
            return "its two figures are not of one kind";
        draft_add(draft, other);
    }
    draft_add(draft, row);
    return NULL;
}

bool read_pattern(Draft *draft, guint wanted, const char *line, Role sign, Lines *lines) {
    static GRegex *caches[G_N_ELEMENTS(patterns)], *minus, *blank;
    if (!wanted || strlen(line) > WINDOW_BYTES)
        return false;
    const char *end = lines->rest, *limit = end + strnlen(end, WINDOW_BYTES), *next = NULL;
    for (int i = 0; i < WINDOW_LINES && end < limit; i++)
        end = (next = memchr(end, '\n', (size_t)(limit - end))) ? next + 1
              : *limit                                          ? (limit = end)
                                                                : limit;
    g_autofree char *joined =
        g_strdup_printf("%s\n%.*s\n", line, (int)(end - lines->rest), lines->rest);
    g_autofree char *spaced = pattern_replace(&blank, "\u00a0", joined, " "),
                    *window = pattern_replace(&minus, "−", spaced, "-");
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!(wanted >> i & 1) || !pattern_matches(&caches[i], patterns[i].pattern, window, &match))
            continue;
        Row row = {.name = group(draft, match, "name"),
                   .format = patterns[i].format,
                   .confidence = patterns[i].confidence,
                   .role = sign,
                   .statistic = STATISTIC_NONE};
        /* A label above a result is not its name. */
        if (!strstr(line, group(draft, match, "time")) && g_str_has_prefix(row.name, line) &&
            heading_of(line).role && !strchr(line, '/'))
            return false;
        /* A name that comes twice has been run twice here, so no other run is meant. */
        draft->ambiguous |=
            *group(draft, match, "low") && !g_hash_table_add(draft->estimates, (void *)row.name);
        if (patterns[i].stray)
            draft_table(draft, false);
        const char *fault = row.format ? add_match(draft, match, row) : NULL;
        if (fault)
            reader_reject(draft->reader, line, fault);
        else if (!row.format && *group(draft, match, "unit"))
            draft_give_unit(draft, (Unit){time_unit_ns(group(draft, match, "unit")) ?: 1, false});
        else if (!row.format && g_ascii_strncasecmp(line, "benchmark ", 10) == 0)
            draft_table(draft, false);
        draft->strays |= patterns[i].stray;
        int length = 0;
        g_match_info_fetch_pos(match, 0, NULL, &length);
        for (int k = 0; k < length; k++)
            if (window[k] == '\n')
                lines_next(lines);
        return true;
    }
    return false;
}
