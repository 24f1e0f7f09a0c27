#include "cli/plan.h"

#include "judge/paired.h"
#include "side/worker_process.h"
#include "source/project.h"
#include "system/host.h"

#include <math.h>

enum { MOST_THREADS = 4096 };

/* Numbers are taken as text: GLib would read 010 as octal, and hide whether a flag was given. */
typedef struct {
    char *threads, *seed, *timeout, *budget, *rounds, *shard;
    gboolean cold, dry;
} Texts;

static void texts_clear(Texts *texts) {
    g_free(texts->threads);
    g_free(texts->seed);
    g_free(texts->timeout);
    g_free(texts->budget);
    g_free(texts->rounds);
    g_free(texts->shard);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Texts, texts_clear)

static GArray *entries_for(Live *live, Texts *texts, unsigned groups) {
    const struct {
        unsigned group;
        GOptionEntry entry;
    } all[] = {
        {LIVE_SIDE,
         {"side", 0, 0, G_OPTION_ARG_FILENAME, &live->side,
          "[SOURCE][@VERSION] (default: the working tree)", "SIDE"}},
        {LIVE_SIDE,
         {"var", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &live->variables,
          "A make variable for its build (repeatable)", "K=V"}},
        {LIVE_EXEC,
         {"before-exec", 0, 0, G_OPTION_ARG_FILENAME, &live->commands[0],
          "In place of a suite: the old benchmark program", "COMMAND"}},
        {LIVE_EXEC,
         {"after-exec", 0, 0, G_OPTION_ARG_FILENAME, &live->commands[1],
          "The new benchmark program", "COMMAND"}},
        {LIVE_EXEC,
         {"rename", 0, 0, G_OPTION_ARG_STRING_ARRAY, &live->options.judge.renames,
          "Rewrite the old program's names; OLD is a regular expression (repeatable)", "OLD=NEW"}},
        {LIVE_SHARD,
         {"shard", 0, 0, G_OPTION_ARG_STRING, &texts->shard,
          "Run the Ith of N shares of the cases, for `abba merge`", "I/N"}},
        {LIVE_SHARD,
         {"dry-run", 0, 0, G_OPTION_ARG_NONE, &texts->dry,
          "Build both sides and list the cases; measure nothing", NULL}},
        {LIVE_TARGET,
         {"device", 0, 0, G_OPTION_ARG_STRING, &live->devices, "cpu (default), gpu, or cpu,gpu",
          "NAME"}},
        {LIVE_RUN,
         {"threads", 0, 0, G_OPTION_ARG_STRING, &texts->threads,
          "Threads for a kernel (default: the CPUs that may be used)", "N"}},
        {LIVE_RUN,
         {"isa", 0, 0, G_OPTION_ARG_STRING, &live->isa,
          "scalar, avx2, avx512 or neon (default: the widest here)", "NAME"}},
        {LIVE_RUN,
         {"seed", 0, 0, G_OPTION_ARG_STRING, &texts->seed,
          "Replay the inputs and the order of an earlier run", "N"}},
        {LIVE_RUN,
         {"timeout", 0, 0, G_OPTION_ARG_STRING, &texts->timeout,
          "Fail a kernel that takes longer to return (default 120)", "SECONDS"}},
        {LIVE_TIMING,
         {"budget", 0, 0, G_OPTION_ARG_STRING, &texts->budget,
          "Time for all the rounds (default: the suite's)", "SECONDS"}},
        {LIVE_TIMING,
         {"rounds", 0, 0, G_OPTION_ARG_STRING, &texts->rounds,
          "At most this many rounds for a case", "N"}},
        {LIVE_TIMING,
         {"cold", 0, 0, G_OPTION_ARG_NONE, &texts->cold, "Flush the caches before each timed call",
          NULL}},
    };
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i].group & groups)
            g_array_append_val(entries, all[i].entry);
    return entries;
}

static bool parse_count(const char *flag, const char *text, guint64 least, guint64 most,
                        guint64 *value, GError **error) {
    return !text || g_ascii_string_to_unsigned(text, 10, least, most, value, NULL) ||
           fail(error,
                "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                ", not '%s'",
                flag, least, most, text);
}

static bool parse_seconds(const char *flag, const char *text, double *value, GError **error) {
    char *end = NULL;
    if (!text)
        return true;
    *value = g_ascii_strtod(text, &end);
    return ((!*end || g_str_equal(end, "s")) && *value > 0 && isfinite(*value)) ||
           fail(error, "%s takes a positive number of seconds, not '%s'", flag, text);
}

static bool parse_shard(const char *text, Shard *shard, GError **error) {
    return !text || shard_parse(text, shard) ||
           fail(error, "--shard takes I/N, with I from 1 to N and N up to %d, not '%s'",
                MOST_SHARDS, text);
}

static bool tidy_rung(const char *ladder, char **rung, GError **error) {
    guint64 threads = 0;
    g_strstrip(*rung);
    if (g_str_equal(ladder, "isa"))
        return true;
    if (!parse_count("--threads", *rung, 1, MOST_THREADS, &threads, error))
        return false;
    g_free(*rung);
    *rung = g_strdup_printf("%d", (int)threads);
    return true;
}

/* Takes a list out of --threads or --isa. */
static bool take_ladder(Live *live, Texts *texts, GError **error) {
    bool threads = texts->threads && strchr(texts->threads, ',');
    bool isas = live->isa && strchr(live->isa, ',');
    if (threads && isas)
        return fail(error, "only one of --threads and --isa can be a list");
    if (!threads && !isas)
        return true;
    g_autofree char *list =
        threads ? g_steal_pointer(&texts->threads) : g_steal_pointer(&live->isa);
    live->ladder = threads ? "threads" : "isa";
    live->rungs = g_strsplit(list, ",", -1);
    for (char **rung = live->rungs; *rung; rung++)
        if (!tidy_rung(live->ladder, rung, error))
            return false;
    return true;
}

static bool make_plan(Live *live, const Texts *texts, GError **error) {
    Plan *plan = &live->plan;
    double margin = live->options.judge.margin;
    *plan = (Plan){
        .suite = live->suite,
        .cases = live->cases,
        .seed = g_random_int(),
        .margin = isnan(margin) ? DEFAULT_MARGIN : margin,
        .budget = live->suite ? live->suite->budget : INFINITY,
        .timeout = DEFAULT_TIMEOUT,
        .cold = texts->cold,
        .dry = texts->dry,
        .root = live->root,
    };
    guint64 threads = (guint64)fmax(1, floor(host_cpus())), rounds = 0;
    bool valid = parse_count("--threads", texts->threads, 1, MOST_THREADS, &threads, error) &&
                 parse_count("--rounds", texts->rounds, 1, PAIRED_LAST_LOOK, &rounds, error) &&
                 parse_count("--seed", texts->seed, 0, G_MAXUINT64, &plan->seed, error) &&
                 parse_seconds("--timeout", texts->timeout, &plan->timeout, error) &&
                 parse_seconds("--budget", texts->budget, &plan->budget, error) &&
                 parse_shard(texts->shard, &plan->shard, error);
    live->threads = (int)threads;
    live->budget_given = texts->budget != NULL;
    live->timeout_given = texts->timeout != NULL;
    plan->rounds = (guint)rounds;
    return valid;
}

static bool open_suite(Live *live, GError **error) {
    live->suite = suite_open(live->options.operands[0], live->root, error);
    live->cases = live->suite ? suite_select(live->suite, live->options.filter, error) : NULL;
    return live->cases;
}

static bool check_commands(const Live *live, const Texts *texts, GError **error) {
    if (!live->commands[0] || !live->commands[1])
        return fail(error, "--before-exec and --after-exec go together");
    if (live->options.operands[0])
        return fail(error,
                    "unexpected argument '%s': programs take no suite, and a command "
                    "with spaces needs quotes",
                    live->options.operands[0]);
    if (texts->shard)
        return fail(error, "--shard splits a suite; to split programs, give each machine "
                           "commands that run a part of the benchmarks");
    const char *flag = texts->threads  ? "--threads"
                       : live->isa     ? "--isa"
                       : live->devices ? "--device"
                       : texts->cold   ? "--cold"
                       : texts->dry    ? "--dry-run"
                                       : NULL;
    return !flag ||
           fail(error, "%s applies to kernels, not to --before-exec and --after-exec", flag);
}

static bool check_folder(const Live *live, const Texts *texts, GError **error) {
    bool measures = texts->threads || texts->seed || texts->timeout || texts->budget ||
                    texts->rounds || texts->cold || live->isa || live->devices || live->variables;
    return !measures || fail(error, "logs are only read, so the flags of a live run do not apply");
}

bool live_start(Live *live, Usage usage, unsigned groups, int argc, char **argv, GError **error) {
    g_auto(Texts) texts = {0};
    g_autoptr(GArray) entries = entries_for(live, &texts, groups);
    usage.more_entries = (const GOptionEntry *)entries->data;
    if (!options_parse(&live->options, &usage, argc, argv, error))
        return false;
    if (live->commands[0] || live->commands[1])
        return check_commands(live, &texts, error) && make_plan(live, &texts, error);
    if (live->options.judge.renames)
        return fail(error, "--rename applies only to --before-exec and --after-exec");
    if (groups & LIVE_FOLDER && !live->options.operands[1])
        return check_folder(live, &texts, error) && make_plan(live, &texts, error);
    if (groups & LIVE_EXEC && !live->options.operands[0])
        return fail(error, "usage: abba %s %s; see `abba %s --help`", argv[0], usage.operands,
                    argv[0]);
    live->root = project_find(home_directory());
    return (!live->options.operands[0] || open_suite(live, error)) &&
           (!(groups & LIVE_LADDER) || take_ladder(live, &texts, error)) &&
           make_plan(live, &texts, error) && project_lock(live->root, error);
}

void live_clear(Live *live) {
    options_clear(&live->options);
    g_free(live->side);
    g_strfreev(live->variables);
    g_free(live->devices);
    g_free(live->isa);
    g_strfreev(live->rungs);
    g_free(live->commands[0]);
    g_free(live->commands[1]);
    g_free(live->root);
    if (live->cases)
        g_ptr_array_unref(live->cases);
    suite_free(live->suite);
}

SideRequest live_request(const Live *live, const char *side, char **variables) {
    return (SideRequest){live->root,    home_directory(), side,          variables,
                         live->devices, live->isa,        live->threads, false};
}

LiveSide *live_open(const Live *live, const char *side, char **variables, GError **error) {
    SideRequest request = live_request(live, side, variables);
    return live_side_open(&request, error);
}

char *live_baseline_path(const Live *live) {
    g_autofree char *here = g_get_current_dir();
    g_autofree char *name = g_strconcat(live->suite->name, ".log", NULL);
    return g_build_filename(g_str_equal(here, live->root) ? "" : live->root, "baselines", name,
                            NULL);
}
