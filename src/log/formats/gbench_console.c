/* Google Benchmark's console: a name, the real and CPU times with units, a count, and counters. */
#include "log/formats/formats.h"

bool has_benchmark_name(const Words *words) {
    const char *name = words->at[0];
    size_t length = strlen("Benchmark");
    if (strncmp(name, "Benchmark", length) == 0)
        return g_ascii_isupper(name[length]) || name[length] == '_' || name[length] == '/';
    return g_ascii_strncasecmp(name, "BM_", 3) == 0;
}

static Shape read_ending(Candidate *candidate, int index) {
    const Words *words = candidate->words;
    const char *word = words->at[index], *name_end = words->at[index - 1];
    bool failed = g_str_equal(word, "ERROR") && g_str_equal(words->at[index + 1], "OCCURRED:");
    candidate->name_words = index;
    if (failed || (g_str_equal(word, "SKIPPED:") && *words->at[index + 1] == '\'')) {
        candidate->row.outcome = failed ? OUTCOME_FAILED : OUTCOME_SKIPPED;
        candidate->row.message = words->line + (word - words->copy);
        return SHAPE_ROW;
    }
    Number number;
    if (!words_number(words, index, &number) && !g_str_has_suffix(word, "%"))
        return SHAPE_OTHER;
    if (g_str_has_suffix(name_end, "_BigO") || g_str_has_suffix(name_end, "_RMS"))
        return SHAPE_ASIDE;
    if (!g_str_has_suffix(word, "%") && !g_str_equal(words->at[index + 1], "%"))
        return SHAPE_OTHER;
    /* A statistic in percent. Its presence tells how to read the aggregates around it. */
    candidate->row.statistic = STATISTIC_OTHER;
    return strchr(name_end, '_') && candidate->in_table ? SHAPE_ROW : SHAPE_OTHER;
}

/* A single time could be part of a sentence. */
static bool is_lone_time_a_row(const Candidate *candidate, int next) {
    const Words *words = candidate->words;
    int index = candidate->name_words;
    bool symbol = words_symbol(words) == index, spaced = words_spaced(words, index);
    const char *after = words->at[next];
    bool sentence = *after && !strpbrk(after, "0123456789") && !words_spaced(words, next);
    if (sentence || g_str_has_suffix(words->at[index - 1], ":"))
        return false;
    if (symbol && has_benchmark_name(words))
        return true;
    return candidate->layout->position[COLUMN_TIME] && (symbol + spaced + candidate->in_table >= 2);
}

static Shape read_times(Candidate *candidate, const Number *time, int next) {
    const Words *words = candidate->words;
    Number cpu;
    int after_cpu = words_number(words, next, &cpu);
    bool has_cpu = after_cpu && cpu.unit_ns > 0;
    next = has_cpu ? after_cpu : next;
    bool counted = time_unit_ns(words->at[MIN(next + 1, words->count)]) == 0 &&
                   parse_calls(words->at[next], &candidate->row.calls);
    if (!(has_cpu && counted) && !is_lone_time_a_row(candidate, next) &&
        !(has_cpu && words_spaced(words, candidate->name_words) && candidate->layout->seen))
        return SHAPE_OTHER;
    /* A column of figures before the time is damage, such as a number broken by a blank. */
    for (int i = 1; i < candidate->name_words; i++)
        if (words_spaced(words, i) || (i == words_symbol(words) && has_benchmark_name(words) &&
                                       time_unit_ns(words->at[candidate->name_words - 1]) > 0))
            return bad_row(candidate, "something stands between its name and its time");
    row_set_time(&candidate->row, time, 0);
    candidate->row.format = "Google Benchmark's console, by real time and not CPU time";
    words_rates(words, next, true, &candidate->row.rates);
    return SHAPE_ROW;
}

/* A name may hold a time, as "sleep 10 ms" does. Then both columns of times are still to come. */
static bool is_in_name(const Words *words, int index, int next) {
    Number time, cpu;
    int after = words_number(words, next, &time);
    return !words_spaced(words, index) && after && time.unit_ns > 0 &&
           words_number(words, after, &cpu) && cpu.unit_ns > 0;
}

Shape read_gbench_row(Candidate *candidate) {
    const Words *words = candidate->words;
    int symbol = words_symbol(words);
    Shape found = SHAPE_OTHER;
    for (int i = symbol; i < words->count && found == SHAPE_OTHER; i++) {
        candidate->row = (Row){0};
        found = read_ending(candidate, i);
        Number time;
        int next = found == SHAPE_OTHER ? words_number(words, i, &time) : 0;
        if (!next || time.unit_ns == 0)
            continue;
        if (!is_in_name(words, i, next))
            return read_times(candidate, &time, next);
    }
    return found;
}

static void set_group(Draft *draft, const char *key, const GMatchInfo *match, const char *group) {
    g_autofree char *value = pattern_group(match, group);
    if (*value)
        draft_set(draft, key, value);
}

/* The keys are those of the JSON format, so that the two compare. */
bool read_gbench_context(Draft *draft, const char *line, GString *caches) {
    static GRegex *context;
    g_autoptr(GMatchInfo) match = NULL;
    bool matched = pattern_matches(
        &context,
        "^(?:(?:Run on [^(]*\\(|Benchmarking on )(?<cpus>\\d+) X (?<mhz>[\\d.]+) MHz CPU"
        "|(?<cache>L\\d (?:Data|Instruction|Unified) \\d+ ?K)|CPU Caches:|Load Average: (?<load>.*)"
        "|(?<date>\\d{4}.\\d\\d.\\d\\d.\\d\\d:\\d\\d:\\d\\d\\S*)$|\\*+WARNING\\*+ )",
        line, &match);
    g_autofree char *cache = matched ? g_match_info_fetch_named(match, "cache") : NULL;
    if (cache && *cache) {
        g_string_append_printf(caches, "%s%s", caches->len ? ", " : "", cache);
        return true;
    }
    if (caches->len) {
        g_string_replace(caches, " K", "K", 0);
        draft_set(draft, "caches", caches->str);
        g_string_truncate(caches, 0);
    }
    if (!matched)
        return false;
    set_group(draft, "num_cpus", match, "cpus");
    set_group(draft, "mhz_per_cpu", match, "mhz");
    set_group(draft, "load_avg", match, "load");
    set_group(draft, "date", match, "date");
    if (strstr(line, "built as DEBUG"))
        draft_set(draft, "library_build_type", "debug");
    if (strstr(line, "CPU scaling is enabled"))
        draft_set(draft, "cpu_scaling_enabled", "true");
    return true;
}
