/* Tools whose results have a fixed wording. Each is a pattern over a line and those after it, whose
 * named groups fill in a row. One with no format stands for lines that hold no result. */
#include "log/formats/formats.h"

#define TIME "[\\d.,]+ ?[^\\s\\d]{0,3}s(?:ec)?"
#define NUMBER "(?:\\d+m ?)?[\\d.,]+ ?"
#define UNIT                                                  \
    "(?:[^\\s\\d]{0,3}s|[a-z]*seconds|[nmu]?secs?|(?:[kKMG] " \
    ")?\\S+/s(?:ec|econd)?|[kKMGT]?(?i:flops|[fqrt]ps)|min(?:utes)?)"
#define FIGURE NUMBER UNIT
#define CATCH "[\\d.,]+ (?:[num]?s|m)"
#define ASV "[\\d.]+\\S*s|failed|n/a"
#define JMH " (thrpt|avgt|sample|ss) "
#define END "[`*]*(?: +\\(.*\\))?\\.?(?= *\\n)"
#define COMPARE_PY "\\.\\d{4}  +[-+]\\d"
#define SHELL "the shell's time, by real and not user or sys"
#define NEXT " *\\n\\s*"
enum { WINDOW_LINES = 8, WINDOW_BYTES = 4096 };

static const struct {
    const char *key; /* a quick pattern that the text holds wherever the other fits */
    const char *format, *pattern;
    double confidence;
    bool stray; /* it could be part of anything, so it counts only as a last resort */
} patterns[] = {
    {"Time \\(", "hyperfine's console, by wall time and not user or system time",
     .pattern = "^(?:Benchmark #?(?<command>\\d+): (?<name>.+)" NEXT
                ")?Time \\((?:mean|abs)[^)]*\\): +(?<time>" TIME "(?: ± +" TIME ")?).*(?:" NEXT
                "Range .* (?<runs>\\d+) runs)?"},
    {"Ignoring non-zero", .pattern = "^Warning: (?<failed>Ignoring non-zero exit code).*"},
    {"Summary", .pattern = "^Summary" NEXT ".* ran(?:" NEXT ".* times faster than .*)+"},
    {"bench:", "cargo bench, by ns/iter and not its range",
     .pattern = "^(?:test )?(?<name>\\S.*?) +(?:\\.\\.\\. )?bench: +(?<time>[\\d.,]+ ns)/iter.*"},
    {"bench:", "cargo bench, by ns/iter and not its range",
     .pattern = "^test (?<name>\\S+) +\\.\\.\\. (?<failed>FAILED)"},
    {":boom:", "nanobench", .pattern = "^\\|.* :boom: `(?<name>.+)` \\((?<failed>.*)\\)"},
    {COMPARE_PY, .pattern = "^.*_pvalue .* U Test.*|^OVERALL_GEOMEAN .*"},
    {COMPARE_PY, "compare.py, by real time and not CPU time",
     .pattern = "^(?<name>\\S.*?) +(?<share>[-+]\\d+\\.\\d{4}) +[-+]\\d+\\.\\d{4} +(?<time>\\d+) "
                "+(?<after>\\d+) +\\d+ +\\d+(?= *\\n)"},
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
    {JMH, .pattern = "^Benchmark .*Mode +(?:Cnt|Samples) +Score.*|^\\S+:\\S* "
                     ".*\\b(?:thrpt|avgt|sample|ss) .*"},
    {JMH, "JMH, by Score",
     "^(?<name>\\S.*?) +(?<mode>thrpt|avgt|sample|ss) +(?:(?<runs>\\d+) +)?"
     "(?<time>\\d+[.,]\\d+|≈ \\S+)(?: +(?:[^\\s\\d]+ +)?(?:(?<spread>[\\d.,]+)|NaN|≈ \\S+))? "
     "+(?<unit>\\S+/\\S+)(?= *\\n)",
     .confidence = 0.999},
    {"low mean", .pattern = "^benchmark name +samples .*\\n.*\\n.*std dev"},
    {"low mean",
     .pattern = "^(?<section>.+(?:\\n +\\S.*)*)\\n *-{60,}" NEXT ".+\\d\\)?" NEXT "\\.{60,}"},
    {"low mean", "Catch2, by the mean",
     .pattern =
         "^(?<name>(?:\\S.{14,44}\\S *\\n *){0,4}?\\S.*?) +(?:(?<failed>Benchmark failed .*)|"
         "(?<runs>\\d+) +\\d+ +" CATCH NEXT "(?<time>" CATCH ") +" CATCH " +" CATCH NEXT
         "(?<spread>" CATCH ") .*)"},
    {"time_", "asv compare",
     .pattern =
         "^(?:[!x] +)?(?<time>" ASV ") +(?<after>" ASV ") +\\S+ +(?<name>[\\w.]*\\btime_.*)"},
    {"ratio",
     .pattern = "^\\[[0-9a-f]{7,}\\] +\\[[0-9a-f]{7,}\\](?:" NEXT "<[^<>]+>(?: +<[^<>]+>)?)?"},
    {"Times are in", .pattern = "^Times are in \\w+ \\((?<unit>\\w+)\\).*"},
    {" threads: -", .pattern = "^(?<section>\\d+ threads): -+"},
    {"Execution Time", "PyTorch's operator benchmarks",
     .pattern = "^Name: (?<name>\\S+)" NEXT "# Input: .*" NEXT
                "(?<mode>\\w+) Execution Time \\((?<unit>us)\\) : (?<time>[\\d.]+)"},
    {" per loop", "timeit",
     .pattern =
         "^(?:(?:In \\[\\d+\\]: )?%timeit (?<name>.+)" NEXT
         "|(?<label>[A-Za-z][^\\n:]{0,80}): +)?(?:\\d+ loops?, best of \\d+: )?(?<time>" TIME
         "(?: ± " TIME ")?) per loop(?: \\(mean.* of (?<runs>\\d+) runs.*each\\))?(?= *\\n)"},
    {"std dev: ", "pyperf compare_to",
     .pattern =
         "^(?:(?<name>.+)(?:: | ###" NEXT "))?Mean \\+- std dev: (?:\\[.*?\\] )?(?<time>" TIME
         ") \\+- " TIME " -> (?:\\[.*?\\] )?(?<after>" TIME ") \\+- .*"},
    {"x (faster|slower) +\\|", "pyperf compare_to",
     .pattern = "^\\| *(?<name>[^|]+?) *\\| *(?<time>" TIME ") *\\| *(?<after>" TIME
                ")(?:: \\S+x \\w+| *\\| \\S+x \\w+ *\\| (?:Not s|S)ignificant[^|]*) *\\|(?= *\\n)"},
    {" us/run", "ggml's test-backend-ops, by us/run",
     .pattern = "^(?<name>\\S+): +\\d+ runs - +(?<time>" TIME ")/run.*"},
    {" allocation", "Julia's @btime or @time",
     .pattern = "^(?<time>" FIGURE ") \\([\\d.]+ (?:[kMG] )?allocations?\\b.*"},
    {"median", "Julia's @benchmark, by the median",
     .pattern = "^(?:minimum time|Range \\(min … max\\)):.*" NEXT
                "(?:median time|Time +\\(median\\)): +(?<time>" TIME ").*(?:" NEXT
                "(?:mean time|maximum time|Time +\\(mean).*)*"},
    {"runs sampled", "Benchmark.js, by ops/sec",
     "^(?<name>\\S.*?) x (?<time>[\\d.,]+ ops/sec ±[\\d.]+%) \\((?<runs>\\d+) runs sampled\\)",
     .confidence = 0.95},
    {" i/s", "benchmark-ips, by i/s",
     .pattern = "^(?<name>\\S.*?) +(?<time>[\\d.]+[kM]?) +\\(± *[\\d.]+%\\) (?<unit>i/s).*"},
    {"real", SHELL, .pattern = "^real +(?<time>\\d+\\.\\d+)" NEXT "user .*" NEXT "(?<unit>s)ys .*",
     .stray = true},
    {"% cpu ", SHELL,
     .pattern = "^.* [\\d.]+(?<unit>s) user [\\d.]+s system \\d+% cpu (?<time>[\\d.]+) total",
     .stray = true},
    {"real", SHELL, .pattern = "^real\\s+(?<time>\\d+m[\\d.,]+s)(?:" NEXT "(?:user|sys)\\s.*)*",
     .stray = true},
    {"", .pattern = "(?i)^(?:std\\.? ?dev|standard deviation)\\b.*", .stray = true},
    {"[-=]>|→", "lines of the form OLD -> NEW",
     .pattern = "^(?:(?<name>[^\\n:|]{1,80}?):? +)?(?<time>" FIGURE
                "|[\\d.,]+) +(?:[-=]+>|→) +(?<after>" NUMBER "(?<unit>" UNIT "))" END,
     .stray = true},
    {"", "lines of the form NAME: TIME",
     .pattern =
         "^(?:(?<name>[^\\n|]{1,80}?(?= *[:=])|\\S+(?: \\S+){0,8}?(?=  |\\t| (?:in|took|takes) ))"
         "(?: *[:=]| (?:in|took|takes) )?[ \\t`*]*+"
         "(?:(?:[A-Za-z]+ ){0,3}(?:time (?:of|is|was)|took|takes) )?(?:about |around "
         "|~)?)?(?<time>" FIGURE "(?: ?(?:±|\\+/-) ?(?:" FIGURE "|[\\d.]+ ?%))?)"
         "(?: per (?<per>[a-z]+)| on average)?(?:, \\d(?!.*(?<=\\d| )\\S{0,3}s\\b).*)?" END,
     .stray = true},
    {"", "lines of the form NAME: TIME",
     .pattern = "^(?<label>[^\\n|:=]{1,80}?) *[:=][ \\t`*]*(?<time>(?<bare>\\d[\\d.,]*?))" END,
     .stray = true},
};

G_STATIC_ASSERT(G_N_ELEMENTS(patterns) <= 64);

guint64 patterns_wanted(const Draft *draft, const char *text) {
    guint64 wanted = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if ((!patterns[i].stray || draft->reader->loose) &&
            g_regex_match_simple(patterns[i].key, text, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0))
            wanted |= (guint64)1 << i;
    return wanted;
}

static const char *group(Draft *draft, const GMatchInfo *match, const char *name) {
    static GRegex *blanks;
    g_autofree char *text = pattern_group(match, name),
                    *tidy = pattern_replace(&blanks, "[ \\t\\n]+", text, " ");
    return draft_intern(draft, tidy);
}

/* compare.py rounds its times to whole units that it does not name, and their ratio less. */
static void apply_share(const char *share, Row *before, Row *after) {
    double ratio = 1 + g_ascii_strtod(share, NULL);
    if (1e-4 / ratio < 1 / before->ns + 1 / after->ns)
        after->ns = before->ns * ratio;
    before->statistic = after->statistic = STATISTIC_UNSTATED;
}

/* Of the number in "NAME: 12". */
static Unit bare_unit(const Draft *draft, const char *name) {
    Unit own = unit_of_name(name), given = unit_named(draft->reader->hints->unit ?: "");
    return own.ns > 0 ? own : name_denies(name, given) ? (Unit){0} : given;
}

/* Such a number is a result if it has a unit, or its name calls it a time; but not a setting, nor
 * the 0 that stands for what was not measured. */
static bool is_result(const Draft *draft, const char *name, const char *figure) {
    static GRegex *time, *setting;
    if (!strpbrk(figure, "123456789") ||
        pattern_matches(&setting,
                        "(?i)\\b(?:configured|target|limit|timeout|interval|request rate)\\b", name,
                        NULL))
        return false;
    return bare_unit(draft, name).ns > 0 ||
           pattern_matches(&time, "(?i)(?:^|[ _])(?:elapsed|time|time taken|latency|duration)$",
                           name, NULL);
}

static const char *add_match(Draft *draft, const GMatchInfo *match, Row row) {
    const char *after = group(draft, match, "after"), *change = group(draft, match, "change"),
               *share = group(draft, match, "share");
    if (*(row.message = group(draft, match, "failed"))) {
        row.outcome = OUTCOME_FAILED;
        draft_add(draft, row);
        return NULL;
    }
    bool bare = *group(draft, match, "bare");
    Unit unit = bare ? bare_unit(draft, row.name) : unit_named(group(draft, match, "unit"));
    row.package = draft_join(draft, group(draft, match, "mode"), group(draft, match, "command"));
    row.tier = *after || (*change && draft->reader->loose) ? TIER_COMPARISON : TIER_PLAIN;
    row.runs = CLAMP(g_ascii_strtoll(group(draft, match, "runs"), NULL, 10), 0, G_MAXINT);
    row.command = (guint)g_ascii_strtoull(group(draft, match, "command"), NULL, 10);
    /* JMH, which alone has a mode, never groups digits; cargo and Benchmark.js always do. */
    const char *mode = group(draft, match, "mode");
    bool groups =
             g_str_has_prefix(row.format, "cargo") || g_str_has_prefix(row.format, "Benchmark.js"),
         comma = *mode || (draft->comma && !groups);
    g_autofree char *figure =
        g_strjoin(" ± ", group(draft, match, "time"),
                  draft_join(draft, group(draft, match, "spread"), NULL), NULL);
    const char *fault = row_set_figure(&row, figure, unit, comma);
    if (fault || (row.bare && !*share && !bare))
        return fault ?: "its unit is neither a time nor a rate";
    const char *per = group(draft, match, "per");
    row.measure = *mode ? mode : *per ? per : bare && row.bare ? "no unit" : row.measure;
    Row other = row;
    if (!row_set_figure(&other, group(draft, match, "low"), unit, comma))
        row.spread = (row.ns - other.ns + row.resolution_ns) / row.ns;
    row.mark = *mode || groups ? 0 : row.mark;
    if (!*row.name) {
        /* Nameless results are told apart by what stands above them, or by their place. The shell's
         * that follow each other are runs. */
        draft->unnamed = draft->pending.text || !draft->rows->len || g_str_equal(row.format, SHELL)
                             ? 1
                             : draft->unnamed + 1;
        g_autofree char *name =
            draft->unnamed > 1 ? g_strdup_printf("time #%u", draft->unnamed) : g_strdup("time");
        row.name = draft_intern(draft, name);
    }
    if (row.tier == TIER_COMPARISON) {
        /* criterion's change is from a run that the text does not show. */
        row.role = ROLE_AFTER, row.runs = 0, row.table = draft->tables;
        other = row;
        other.role = ROLE_BEFORE;
        other.ns /= 1 + g_ascii_strtod(change, NULL) / 100;
        row.outcome = OUTCOME_TIMED;
        if (*after && (row_set_figure(&row, after, unit, comma) ||
                       g_strcmp0(row.measure, other.measure) != 0))
            return "its two figures are not of one kind";
        if (*share)
            apply_share(share, &other, &row);
        draft_add(draft, other);
    }
    draft_add(draft, row);
    return NULL;
}

bool read_pattern(Draft *draft, guint64 wanted, const char *line, Role sign, Lines *lines) {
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
        const char *label = group(draft, match, "label");
        if (*group(draft, match, "bare") && !is_result(draft, label, group(draft, match, "bare")))
            continue;
        Row row = {.name = *label ? label : group(draft, match, "name"),
                   .format = patterns[i].format,
                   .confidence = patterns[i].confidence,
                   .role = sign,
                   .statistic = STATISTIC_NONE};
        /* A label above a result is not its name. */
        if (!strstr(line, group(draft, match, "time")) && g_str_has_prefix(row.name, line) &&
            heading_of(line).role && !strchr(line, '/') && *row.name)
            return false;
        /* A name that comes twice has been run twice here, so no other run is meant. */
        draft->ambiguous |=
            *group(draft, match, "low") && !g_hash_table_add(draft->estimates, (void *)row.name);
        /* Such a result has no header, so any prose above it starts a table. */
        if (row.format && (patterns[i].stray || !*row.name)) {
            draft->rerun |= !draft->parted;
            draft_table(draft, false);
            row.table = draft->tables;
        }
        const char *fault = row.format ? add_match(draft, match, row) : NULL;
        if (fault)
            reader_reject(draft->reader, line, fault);
        else if (!row.format && *group(draft, match, "unit"))
            draft_give_unit(draft, (Unit){.ns = time_unit_ns(group(draft, match, "unit")) ?: 1});
        else if (!row.format && *group(draft, match, "failed") && draft->rows->len) {
            Row *last = draft_row(draft, draft->rows->len - 1);
            last->outcome = OUTCOME_FAILED, last->message = "the command did not exit with 0";
        } else if (*group(draft, match, "section"))
            draft->package = group(draft, match, "section");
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
