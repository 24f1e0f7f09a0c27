/* abba perf: measure two sides and judge them. */
#include "cli/plan.h"
#include "log/log.h"
#include "measure/runners/program.h"
#include "measure/sweep.h"
#include "source/project.h"
#include "system/terminal.h"

#include <math.h>
#include <stdio.h>

/* Stored times drift by tens of percent on a shared machine. */
#define UNPAIRED_MARGIN 0.5

/* A whole program takes seconds or minutes where a kernel's round takes milliseconds. */
enum { PROGRAM_BUDGET = 60, PROGRAM_LEAST_ROUNDS = 10, PROGRAM_TIMEOUT = 600 };

typedef struct {
    char *before, *after;
    char **before_variables, **after_variables;
    gboolean no_replay;
} Sides;

static void sides_clear(Sides *sides) {
    g_free(sides->before);
    g_free(sides->after);
    g_strfreev(sides->before_variables);
    g_strfreev(sides->after_variables);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sides, sides_clear)

static bool have_all(char **variables, char **wanted) {
    for (; wanted && *wanted; wanted++)
        if (!variables || !g_strv_contains((const char **)variables, *wanted))
            return false;
    return true;
}

static bool lacks_baseline(const Live *live, const char *path, GError **error) {
    ProjectKind kind = project_kind(live->root);
    if (kind == PROJECT_INSTALLED)
        return fail(error,
                    "name the old side with --before, such as `--before old.c --after new.c`");
    return fail(error, "there is no %s: name a side with --before, or record one with `%s`", path,
                kind == PROJECT_OWN ? "abba run SUITE --baseline" : "make baseline");
}

/* A study of thread counts or instruction sets runs the same code on both sides. So does one of
 * two builds, where the suite has no baseline. */
static bool choose_before(const Live *live, Sides *sides, GError **error) {
    if (live->ladder && sides->no_replay)
        return fail(error, "--no-replay runs one side, so --%s cannot be a list", live->ladder);
    if (live->plan.shard.count && sides->no_replay)
        return fail(error, "--shard keeps both sides of a case on one machine, so it cannot go "
                           "with --no-replay");
    if (sides->before)
        return true;
    bool same_build = have_all(sides->before_variables, sides->after_variables) &&
                      have_all(sides->after_variables, sides->before_variables);
    g_autofree char *baseline = live_baseline_path(live);
    bool has_baseline = g_file_test(baseline, G_FILE_TEST_EXISTS);
    if (live->ladder || (!has_baseline && !same_build && !sides->no_replay))
        sides->before = g_strdup(sides->after ? sides->after : "");
    else if (has_baseline)
        sides->before = g_steal_pointer(&baseline);
    return sides->before || lacks_baseline(live, baseline, error);
}

static Record *measure_paired(const Live *live, const Sides *sides, GError **error) {
    if (live->ladder)
        return measure_ladder(&live->plan,
                              live_request(live, sides->before, sides->before_variables),
                              live_request(live, sides->after, sides->after_variables),
                              live->ladder, live->rungs, error);
    g_autoptr(LiveSide) after = live_open(live, sides->after, sides->after_variables, error);
    g_autoptr(LiveSide) before =
        after ? live_open(live, sides->before, sides->before_variables, error) : NULL;
    if (!before)
        return NULL;
    catch_interrupts();
    return measure(&live->plan, before, after, error);
}

static void relabel(Side *side, const char *label, double margin) {
    g_autofree char *text = g_strdup_printf("%.15g", margin);
    g_free(side->label);
    side->label = g_strdup(label);
    side_set(side, "margin", text);
}

static Record *measure_against_stored(const Live *live, const Sides *sides, GError **error) {
    if (!g_file_test(sides->before, G_FILE_TEST_EXISTS) ||
        !have_all(sides->after_variables, sides->before_variables)) {
        fail(error, "--no-replay needs a stored log as the before side, and cannot build it with "
                    "other variables");
        return NULL;
    }
    g_autoptr(Record) stored = log_read(sides->before, error);
    g_autoptr(LiveSide) after =
        stored ? live_open(live, sides->after, sides->after_variables, error) : NULL;
    if (!after)
        return NULL;
    catch_interrupts();
    Record *record = measure(&live->plan, NULL, after, error);
    if (!record)
        return NULL;
    double margin = isnan(live->options.judge.margin) ? UNPAIRED_MARGIN : live->plan.margin;
    g_ptr_array_insert(record->sides, 0,
                       g_ptr_array_steal_index(stored->sides, stored->sides->len - 1));
    side_set(record_side(record, 0), "source", sides->before);
    relabel(record_side(record, 0), "before", margin);
    relabel(record_side(record, 1), "after", margin);
    warnings_add(
        record->warnings, "no-replay", NULL,
        "the before side is stored times, not a replay: the margin of %g%% must also cover "
        "the machine's drift since then",
        margin * 100);
    return record;
}

static Record *measure_programs(const Live *live, const Sides *sides, GError **error) {
    if (sides->before || sides->after || sides->before_variables || sides->after_variables ||
        sides->no_replay) {
        fail(error, "--before-exec and --after-exec are the two sides, so --before, --after, "
                    "their variables and --no-replay do not apply");
        return NULL;
    }
    const Plan *given = &live->plan;
    CommandPlan plan = {
        .commands = {live->commands[0], live->commands[1]},
        .options = live->options.judge,
        .seed = given->seed,
        .budget = live->budget_given || given->rounds ? given->budget : PROGRAM_BUDGET,
        .least_rounds = live->budget_given ? 1 : PROGRAM_LEAST_ROUNDS,
        .most_rounds = given->rounds,
        .timeout = live->timeout_given ? given->timeout : PROGRAM_TIMEOUT,
    };
    plan.options.margin = given->margin;
    catch_interrupts();
    return measure_commands(&plan, error);
}

static Record *measure_sides(const Live *live, Sides *sides, GError **error) {
    if (live->commands[0])
        return measure_programs(live, sides, error);
    if (!choose_before(live, sides, error))
        return NULL;
    return sides->no_replay ? measure_against_stored(live, sides, error)
                            : measure_paired(live, sides, error);
}

static int list_cases(const Record *record) {
    const GPtrArray *benchmarks = record_side(record, 1)->benchmarks;
    for (guint i = 0; i < benchmarks->len; i++)
        puts(((const Benchmark *)benchmarks->pdata[i])->name);
    return 0;
}

static void warn_of_shard(const Live *live, Record *record) {
    Shard shard = live->plan.shard;
    guint own = 0;
    for (guint i = 0; i < record->roster->len; i++)
        own += record_placement(record, i)->shard == shard.index;
    warnings_add(record->warnings, "shard", NULL,
                 "this is shard %u/%u, with %u of the run's %u cases; %s", shard.index, shard.count,
                 own, record->roster->len,
                 live->options.out ? "`abba merge` joins the shards"
                                   : "`abba merge` needs it saved with --out");
}

/* A shard may well hold only cases that are new. */
static bool check_both_know_cases(const Live *live, const Sides *sides, const Record *record,
                                  GError **error) {
    bool before = record_side(record, 0)->benchmarks->len,
         after = record_side(record, 1)->benchmarks->len;
    if (!live->suite || !record->paired || live->plan.shard.count || before == after)
        return true;
    const char *hint = !after && !sides->after ? "name it with --after"
                                               : "`abba list --side SIDE` shows its operators";
    return fail(error, "nothing to compare: the %s side has none of the cases of %s; %s",
                after ? "before" : "after", live->suite->path, hint);
}

static int judge_run(const Live *live, const Sides *sides, Record *record) {
    if (live->plan.shard.count)
        warn_of_shard(live, record);
    /* A paired record holds only the chosen cases; a stored side holds them all. */
    JudgeOptions options = {.margin = NAN, .vary = live->options.judge.vary};
    options.glob = sides->no_replay ? live->options.filter : NULL;
    g_autoptr(GError) error = NULL;
    if (!check_both_know_cases(live, sides, record, &error))
        return complain(error);
    g_autoptr(Comparison) comparison = judge(record, NULL, &options, &error);
    if (!comparison)
        return complain(error);
    int status = deliver_comparison(comparison, record, &live->options);
    return status == 0 && is_interrupted() ? EXIT_INTERRUPTED : status;
}

int command_perf(int argc, char **argv) {
    g_auto(Live) live = {0};
    g_auto(Sides) sides = {0};
    g_autoptr(GError) error = NULL;
    const GOptionEntry entries[] = {
        {"before", 0, 0, G_OPTION_ARG_FILENAME, &sides.before,
         "The old side (default: baselines/SUITE.log)", "SIDE"},
        {"after", 0, 0, G_OPTION_ARG_FILENAME, &sides.after,
         "The new side (default: the working tree)", "SIDE"},
        {"before-var", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &sides.before_variables,
         "A make variable for the old side's build (repeatable)", "K=V"},
        {"after-var", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &sides.after_variables,
         "A make variable for the new side's build (repeatable)", "K=V"},
        {"no-replay", 0, 0, G_OPTION_ARG_NONE, &sides.no_replay,
         "Compare with the baseline's stored times, unpaired (default margin 50)", NULL},
        {0},
    };
    const Usage usage = {
        "SUITE | --before-exec COMMAND --after-exec COMMAND",
        0,
        1,
        "Check two sides, time them in interleaved rounds, and judge each case.\n"
        "SIDE is [SOURCE][@VERSION]; SOURCE is a stored log, a module, a C file or a git "
        "revision.\n"
        "--threads 1,2,4 or --isa scalar,avx2 pairs the first of the list with each of the "
        "others.\n"
        "With a list, the before side defaults to the after side's code.\n"
        "With --before-exec and --after-exec, the sides are programs that print their own times.\n"
        "Their budget defaults to 60 s or 10 rounds, whichever is longer, and their timeout to 600 "
        "s.",
        "abba perf resize --before @v2 --out plots/out\n"
        "  abba perf --before-exec old/bench --after-exec new/bench",
        FLAGS_FORMAT | FLAGS_OUT | FLAGS_FILTER | FLAGS_MARGIN | FLAGS_GATE,
        entries,
        NULL,
    };
    unsigned groups = LIVE_MEASURE | LIVE_LADDER | LIVE_SHARD | LIVE_EXEC;
    if (!live_start(&live, usage, groups, argc, argv, &error))
        return complain(error);
    g_autoptr(Record) record = measure_sides(&live, &sides, &error);
    if (!record && is_interrupted()) {
        complain(error);
        return EXIT_INTERRUPTED;
    }
    if (!record)
        return complain(error);
    return live.plan.dry ? list_cases(record) : judge_run(&live, &sides, record);
}
