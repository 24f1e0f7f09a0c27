/* The runner of whole commands. A case is the first command against one of the others. */
#include "measure/runners/command_session.h"
#include "measure/runners/command_way.h"
#include "measure/runners/own_cases.h"
#include "measure/runners/sampled.h"
#include "system/host.h"
#include "system/terminal.h"

#include <math.h>

/* Hashing more output than this slows the run that prints it. */
enum { SLIGHT_OUTPUT_BYTES = 1 << 14 };

/* A command is never said to take less than this share of its shell's start, and one that usually
 * seems to has this error in its log ratio. */
#define SHELL_NOISE 0.25

/* A few runs of a brief command could all meet one disturbance, so its first round makes many. */
enum { MOST_CHEAP_SAMPLES = 160 };
#define CHEAP_SECONDS 0.25

typedef struct {
    OwnCase own;
    Contender *sides[2];
    Duel duel;
    guint inherited; /* samples that the record had already */
    guint published; /* heats that the record has been given, if they count */
    guint drowned;   /* heats in which a side was lost in its shell's start */
    guint raced;     /* heats in turns */
} CommandCase;

typedef struct {
    Timing timing;
    Contender *contenders; /* the before side's, unless there is none, and then the others */
    guint count;
    Session *session;
} Commands;

/* The kind of the warning that says so, and its start. */
static const struct {
    const char *kind, *words;
} ways[] = {
    [WAY_APART] = {"apart", "run one after the other, and timed by CPU time"},
    [WAY_WHOLE] = {"whole", "run one after the other, and timed by the clock"},
};

static guint sample_count(const CommandCase *item) {
    const CaseRun *run = &item->own.run;
    return (run->sides[1] ?: run->sides[0])->samples->len;
}

static void add_sample(const LiveRun *run, CommandCase *item, guint index) {
    const Heat *heat = &g_array_index(item->duel.heats, Heat, index);
    for (guint s = 0; s < run->record->sides->len; s++) {
        Benchmark *benchmark = item->own.run.sides[s];
        const Lap *lap = &heat->laps[s];
        double seconds = way_seconds(&item->duel, index, s);
        benchmark_add(benchmark, round(1e9 * seconds), 1);
        if (s) {
            benchmark_add_value(benchmark, seconds / way_seconds(&item->duel, index, 0),
                                MEDIAN_RATIO);
            benchmark_add_value(benchmark, seconds / way_seconds(&item->duel, index, 0),
                                TOTAL_RATIO);
        }
        benchmark_add_value(benchmark, round(1e9 * lap->cpu), CPU_TIME);
        benchmark_add_value(benchmark, round(1e9 * lap->user), USER_TIME);
        benchmark_add_value(benchmark, lap->peak_bytes, PEAK_MEMORY);
        if (lap_status(lap))
            benchmark_add_value(benchmark, lap_status(lap), EXIT_STATUS);
    }
}

/* With `anew`, this run's samples are taken back first, since other heats count now. */
static void publish(const LiveRun *run, CommandCase *item, bool anew) {
    for (guint s = 0; anew && s < run->record->sides->len; s++)
        g_array_set_size(item->own.run.sides[s]->samples, item->inherited);
    for (guint i = anew ? 0 : item->published; i < item->duel.heats->len; i++)
        if (way_counts(&item->duel, i) && sample_count(item) < (run->plan.goal.most ?: G_MAXUINT))
            add_sample(run, item, i);
    item->published = item->duel.heats->len;
    if (run->record->paired && item->drowned)
        item->own.run.sides[1]->ratio_rounding =
            2 * item->drowned > item->published ? SHELL_NOISE : NAN;
}

static void take_off_shell(CommandCase *item, Heat *heat, guint sides, const Lap *shell) {
    bool drowned = false;
    for (Lap *lap = heat->laps; lap < heat->laps + sides; lap++) {
        drowned |= lap->wall - shell->wall < SHELL_NOISE * shell->wall;
        lap->wall = fmax(lap->wall - shell->wall, SHELL_NOISE * shell->wall);
        lap->cpu = fmax(lap->cpu - shell->cpu, fmax(SHELL_NOISE * shell->cpu, 1e-6));
        lap->user = CLAMP(lap->user - shell->user, 0, lap->cpu);
    }
    item->drowned += drowned;
}

/* Turns hold a command to one CPU and deny it new privileges, which some cannot bear. */
static bool bears_turns(CommandCase *item, const Heat *heat, guint side, const char *label) {
    const Lap *lap = &heat->laps[side];
    if (lap->finish == FINISH_INTERFERES)
        way_leave(&item->duel, WAY_APART, "%s %s", label, lap->text);
    else if (lap->finish == FINISH_UNGUARDED)
        way_leave(&item->duel, WAY_APART, "this system cannot watch what a command writes");
    else if (!item->raced && lap->finish && lap_status(lap) != item->sides[side]->ending)
        way_leave(&item->duel, WAY_APART, "%s ended otherwise in turns", label);
    return item->duel.way == WAY_TURNS;
}

/* On an error, `side` is the one that it came from. A heat that turns out to be barred is lost. */
static bool run_heat(const LiveRun *run, CommandCase *item, guint *side, GError **error) {
    Session *session = ((Commands *)run->state)->session;
    guint sides = run->record->sides->len, number = item->inherited + item->duel.heats->len;
    /* Every two heats are A B B A or B A A B, but for the first, which is as the user wrote it. */
    guint first = sides > 1 && number && (abba_random(run->plan.seed, number / 2) ^ number) & 1;
    Heat heat = {.turn_ticks = way_next_turn(&item->duel)};
    Lap laps[2], shell;
    if (heat.turn_ticks) {
        Contender *order[] = {item->sides[first], item->sides[!first]};
        if (!session_race(session, order, heat.turn_ticks, laps, error))
            return false;
        heat.laps[first] = laps[0];
        heat.laps[!first] = laps[1];
        if (!bears_turns(item, &heat, 0, "before") || !bears_turns(item, &heat, 1, "after"))
            return true;
        item->raced++;
    }
    for (guint turn = 0; turn < sides; turn++) {
        Contender *contender = item->sides[ *side = first ^ turn];
        Lap *lap = &heat.laps[*side];
        if (heat.turn_ticks
                ? lap->finish && !session_accept(session, contender, lap, error)
                : !session_run(session, contender, item->duel.way != WAY_WHOLE, lap, error))
            return false;
        heat.unfair |= lap->output_bytes > SLIGHT_OUTPUT_BYTES;
    }
    if (!session_shell_cost(session, item->sides[*side],
                            fmin(heat.laps[0].wall, heat.laps[sides - 1].wall), &shell, error))
        return false;
    take_off_shell(item, &heat, sides, &shell);
    way_add(&item->duel, &heat);
    return true;
}

/* How the two commands' results differ, or NULL. The caller frees it. */
static char *compare_results(const CommandCase *item, const char **kind) {
    const Contender *before = item->sides[0], *after = item->sides[1];
    if (!before->runs || !after->runs)
        return NULL;
    *kind = before->ending != after->ending ? "status" : "output";
    if (before->ending != after->ending)
        return g_strdup_printf("the exit statuses differ: %d before and %d after", before->ending,
                               after->ending);
    if (before->first.output_hash == after->first.output_hash)
        return NULL;
    return g_strdup_printf("the outputs differ: %" G_GUINT64_FORMAT
                           " bytes before and %" G_GUINT64_FORMAT " after",
                           before->first.output_bytes, after->first.output_bytes);
}

static bool run_round(LiveRun *run, Task *task, GError **error) {
    CommandCase *item = (CommandCase *)task;
    Benchmark **sides = item->own.run.sides;
    double start = seconds_now();
    /* Samples that are taken back are made up for where their number was asked for. */
    guint wanted = run->plan.goal.most ? sample_count(item) + 1 : item->inherited + 1, side = 0;
    guint cheap = task->rounds || run->plan.goal.most ? 0 : MOST_CHEAP_SAMPLES;
    double soon = start + fmin(CHEAP_SECONDS, run->plan.budget / run->tasks->len / 2);
    g_autoptr(GError) fault = NULL;
    do {
        Way way = item->duel.way;
        double heat_start = seconds_now();
        if (!run_heat(run, item, &side, &fault))
            break;
        task->next_seconds = seconds_now() - heat_start;
        publish(run, item, way != item->duel.way || item->published == 1);
    } while (sample_count(item) < wanted || (sample_count(item) < cheap && seconds_now() < soon));
    task->seconds += seconds_now() - start;
    if (fault && error_kind(fault) != ERROR_CASE_FAILED) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    g_autofree char *difference = compare_results(item, &(const char *){NULL});
    if (fault)
        benchmark_end(sides[side], OUTCOME_FAILED, fault->message);
    else if (difference && ((Commands *)run->state)->timing.same_output)
        benchmark_end(sides[1], OUTCOME_FAILED, difference);
    return true;
}

/* What an earlier run of this record found out still holds. */
static void choose_first_way(const LiveRun *run, CommandCase *item) {
    const TimedCommand *before = &item->sides[0]->command, *after = &item->sides[1]->command;
    for (guint i = 0; i < run->record->warnings->len; i++) {
        const Warning *warning = run->record->warnings->pdata[i];
        for (Way way = WAY_APART; way <= WAY_WHOLE; way++)
            if (g_str_equal(warning->kind, ways[way].kind) &&
                !g_strcmp0(warning->benchmark, item->own.task.name))
                item->duel.way = MAX(item->duel.way, way);
    }
    if (!run->record->paired)
        item->duel.way = WAY_WHOLE;
    const Timing *timing = run->plan.timing;
    if (timing && (timing->output || timing->pipes_output))
        way_leave(&item->duel, WAY_APART, "each writes to --output");
    if (before->prepare || after->prepare)
        way_leave(&item->duel, WAY_APART, "each run follows its own --prepare");
    if (!share_setup(before, after))
        way_leave(&item->duel, WAY_APART, "each needs its own --setup");
}

static void add_contenders(const LiveRun *run, Commands *commands) {
    static const char *const shell[] = {DEFAULT_SHELL, NULL};
    const Timing *given = run->plan.timing;
    commands->timing = given ? *given : (Timing){.shell = shell};
    commands->count = given ? given->count : run->record->sides->len;
    commands->contenders = g_new0(Contender, commands->count);
    for (guint i = 0; i < commands->count; i++) {
        const LiveSide *side = run->sides[MIN(i, 1)];
        commands->contenders[i].side = side;
        commands->contenders[i].command =
            given ? given->commands[i]
                  : (TimedCommand){.name = run->sides[1]->command, .text = side->command};
    }
}

static bool open_commands(LiveRun *run, GError **error) {
    Commands *commands = run->state = g_new0(Commands, 1);
    add_contenders(run, commands);
    commands->session = session_new(&commands->timing, run->plan.timeout, run->plan.seed);
    if (run->plan.timing)
        run->sure_rounds = MAX(run->sure_rounds, run->plan.goal.least);
    g_autoptr(Record) listing = record_for_run(false);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = run->record->paired; i < commands->count; i++) {
        Contender *contender = &commands->contenders[i];
        g_hash_table_insert(by_name,
                            side_benchmark(stored_side(listing), contender->command.name)->name,
                            contender);
    }
    const Side *listed[] = {stored_side(listing), stored_side(listing)};
    bool sound = add_own_cases(run, listed, sizeof(CommandCase), error);
    abba_caches caches = host_caches();
    for (guint i = 0; i < run->tasks->len; i++) {
        CommandCase *item = run->tasks->pdata[i];
        item->sides[0] = commands->contenders;
        item->sides[1] = g_hash_table_lookup(by_name, item->own.task.name) ?: item->sides[0];
        item->duel = (Duel){.margin = run->plan.goal.margin,
                            .cache_bytes = (double)(caches.l2 + caches.l3),
                            .heats = g_array_new(FALSE, FALSE, sizeof(Heat))};
        item->inherited = item->own.run.sides[0] ? item->own.run.sides[0]->samples->len : 0;
        choose_first_way(run, item);
    }
    return sound;
}

static void warn_of_case(const LiveRun *run, const CommandCase *item) {
    const char *name = item->own.task.name, *kind = NULL;
    const Duel *duel = &item->duel;
    if (!duel->heats->len || item->own.run.sides[0]->outcome != OUTCOME_TIMED ||
        item->own.run.sides[run->record->paired]->outcome != OUTCOME_TIMED)
        return;
    g_autofree char *difference = compare_results(item, &kind);
    if (difference)
        warnings_add(run->warnings, kind, name, "%s", difference);
    else if (item->sides[1]->ending)
        warnings_add(run->warnings, "status", name, "both exited with %d", item->sides[1]->ending);
    if (*duel->cause)
        warnings_add(run->warnings, ways[duel->way].kind, name, "%s: %s", ways[duel->way].words,
                     duel->cause);
    if (!share_setup(&item->sides[0]->command, &item->sides[1]->command))
        warnings_add(run->warnings, "setup", name,
                     "the set-ups differ, so each was run again whenever the other had run");
    if (2 * item->drowned > duel->heats->len)
        warnings_add(run->warnings, "shell", name,
                     "a command is too short to tell from the start of its shell, so its time is "
                     "only a bound; `abba time -N` uses no shell");
    if (item->sides[0]->left_processes || item->sides[1]->left_processes)
        warnings_add(run->warnings, "background", name,
                     "processes that a run left behind were killed, and are not in its times; "
                     "--setup can start a server that stays");
}

static void close_commands(LiveRun *run) {
    Commands *commands = run->state;
    for (guint i = 0; i < commands->count && !is_interrupted(); i++) {
        g_autoptr(GError) fault = NULL;
        if (!session_clean(commands->session, &commands->contenders[i], &fault))
            warnings_add(run->warnings, "cleanup", NULL, "%s: %s",
                         commands->contenders[i].command.name, fault->message);
    }
    session_free(commands->session);
    for (guint i = 0; i < run->tasks->len; i++) {
        CommandCase *item = run->tasks->pdata[i];
        warn_of_case(run, item);
        g_array_unref(item->duel.heats);
    }
    free_own_cases(run);
    describe_own_sides(run);
    g_free(commands->contenders);
    g_free(commands);
}

static bool sample_case(LiveRun *run, Task *task, Sampling *sampling, GError **error) {
    return sample_commands(((Commands *)run->state)->session, ((CommandCase *)task)->sides,
                           sampling, error);
}

const Runner command_runner = {INFINITY,  COMMANDS_BUDGET, COMMANDS_SURE_ROUNDS, open_commands,
                               run_round, close_commands,  sample_case};
