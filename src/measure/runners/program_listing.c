#include "measure/runners/program_listing.h"

#include "measure/runners/program_output.h"

#include <elf.h>

#define QUOTED "'[^']*'|\"(?:[^\"\\\\`]|\\\\.)*\"|\\\\."
#define LETTER "(?:" QUOTED "|[^;&|<>()`#'\"\\\\\\s])"
/* One command, perhaps in another directory. */
#define ONE_COMMAND "^\\s*(?:cd +(" LETTER "++) *&&)?((?:2>&1|2>|[ \\t]|" LETTER ")++)\\s*$"
/* These hand their last words on unread. Before those come options, variables and numbers. */
#define WRAPPERS "^(.*/)?(exec|env|nice|ionice|chrt|taskset|numactl|setarch|stdbuf|timeout)$"
#define WRAPPER_WORDS "^(-.*|\\w+=.*|[0-9][0-9a-fxsmh,.:-]*)$"
/* What they ask for happens only in a run of the whole program. */
#define WHOLE_RUN_FLAGS "--benchmark_(out=|min_time=\\d+x|perf_counters|dry_run|list_tests)"

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static char *executable_of(const LiveSide *side) {
    g_autoptr(GRegex) regex = g_regex_new(ONE_COMMAND, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, side->command, 0, &match))
        return NULL;
    g_autofree char *quoted = g_match_info_fetch(match, 1), *rest = g_match_info_fetch(match, 2);
    g_autofree char *folder = g_shell_unquote(quoted, NULL);
    g_auto(GStrv) words = NULL;
    if (!folder || !g_shell_parse_argv(rest, NULL, &words, NULL))
        return NULL;
    char **word = words;
    while (*word && (matches(WRAPPERS, *word) || matches(WRAPPER_WORDS, *word)))
        word++;
    if (!*word || !strchr(*word, '/'))
        return *word ? g_find_program_in_path(*word) : NULL;
    g_autofree char *start = g_canonicalize_filename(side->directory ?: ".", NULL);
    g_autofree char *directory = g_canonicalize_filename(folder, start);
    return g_canonicalize_filename(*word, directory);
}

bool is_google_benchmark(const LiveSide *side) {
    /* A flag in a static library, and a shared one's names. They are in halves so that abba, which
     * a command may call, does not hold them itself. */
    static const char *const marks[][2] = {{"--benchmark_list", "_tests={true|false}"},
                                           {"libbenchmark", ".so"},
                                           {"libbenchmark", "_main.so"}};
    g_autofree char *path = executable_of(side);
    g_autoptr(GMappedFile) file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                      ? g_mapped_file_new(path, FALSE, NULL)
                                      : NULL;
    gsize size = file ? g_mapped_file_get_length(file) : 0;
    if (size < SELFMAG || memcmp(g_mapped_file_get_contents(file), ELFMAG, SELFMAG) != 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        g_autofree char *mark = g_strconcat(marks[i][0], marks[i][1], NULL);
        if (memmem(g_mapped_file_get_contents(file), size, mark, strlen(mark)))
            return true;
    }
    return false;
}

/* The library's expressions are POSIX's extended ones, where a `]` or a `}` must stay bare. */
char *filter_flag(const char *name) {
    g_autoptr(GString) flag = g_string_new("--benchmark_filter=^");
    for (const char *at = name; *at; at++)
        g_string_append_printf(flag, "%s%c", strchr(".[\\()*+?{|^$", *at) ? "\\" : "", *at);
    return g_shell_quote(g_string_append_c(flag, '$')->str);
}

/* NULL if it fails, or if it pays no heed to its flags and prints times. */
static char **lines_listed(const LiveSide *side, const char *filter, double timeout) {
    g_autofree char *flags =
        g_strconcat("--benchmark_list_tests=true --benchmark_format=console ", filter, NULL);
    g_auto(Process) shell = {0};
    if (!program_start(&shell, side, flags, NULL, NULL, NULL))
        return NULL;
    process_watch(&shell, timeout, -1, NULL);
    Printout printout = {0};
    bool listed = printout_read(&printout, &shell, NULL, timeout, NULL) &&
                  !printout_side(&printout)->benchmarks->len &&
                  (process_succeeded(&shell) || (*filter && shell.ending == ENDING_EXITED));
    printout_clear(&printout);
    return listed ? g_strsplit(shell.output->str, "\n", -1) : NULL;
}

/* A greeting may hold the time, or a seed. */
static bool is_among(const char *line, char **greeting) {
    for (; *greeting; greeting++) {
        const char *one = line, *other = *greeting;
        do {
            one += strspn(one, "0123456789");
            other += strspn(other, "0123456789");
        } while (*one && *one == *other && (one++, other++));
        if (!*one && !*other && **greeting)
            return true;
    }
    return false;
}

/* What it prints even when no case is chosen is no case. */
char *list_cases(const LiveSide *side, double timeout, Side *listed) {
    if (matches(WHOLE_RUN_FLAGS, side->command))
        return g_strdup("its command has a flag for a whole run, such as --benchmark_out");
    g_auto(GStrv) lines = lines_listed(side, "", timeout);
    g_auto(GStrv) greeting = lines ? lines_listed(side, "'--benchmark_filter=^$'", timeout) : NULL;
    for (char **line = lines; greeting && *line; line++) {
        if (!**line || is_among(*line, greeting))
            continue;
        if (!g_utf8_validate(*line, -1, NULL))
            return g_strdup("it lists a name that is not UTF-8");
        if (side_find(listed, *line))
            benchmark_end(side_find(listed, *line), OUTCOME_SKIPPED,
                          "several cases have this name, and no filter can run one of them alone; "
                          "give each its own with Name()");
        side_benchmark(listed, *line);
    }
    return listed->benchmarks->len ? NULL : g_strdup("it lists no cases when asked to");
}
