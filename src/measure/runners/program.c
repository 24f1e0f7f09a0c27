/* The runner of benchmark programs, which time themselves: a round runs each of them once. */
#include "measure/runners/own_cases.h"
#include "measure/runners/program_rounds.h"
#include "system/terminal.h"

/* Settings that mean something in abba's own logs. A program's own gets a prefix. */
#define OWN_KEYS "^(source|version|seed|margin|cases|vary|command|shard.*)$"

/* A whole program takes seconds or minutes where a kernel's round takes milliseconds. */
enum { TIMEOUT = 600, BUDGET = 60, SURE_ROUNDS = 10 };

/* A coin makes every two rounds A B B A or B A A B. With a coin for each round, five could all
 * have one order, and a gain from running second would look like a change. */
static guint first_side(guint64 seed, guint round) {
    return (guint)((abba_random(seed, round / 2) ^ round) & 1);
}

static void take_program_settings(Side *side, const Side *printed) {
    for (guint i = 0; i < printed->config->len; i++) {
        const Setting *setting = printed->config->pdata[i];
        bool taken = g_regex_match_simple(OWN_KEYS, setting->key, G_REGEX_RAW, 0);
        g_autofree char *key = g_strconcat(taken ? "program-" : "", setting->key, NULL);
        side_set(side, key, setting->value);
    }
}

static bool describe_programs(const LiveRun *run, const Printout *printouts, GError **error) {
    if (!printout_side(&printouts[0])->benchmarks->len &&
        !printout_side(&printouts[1])->benchmarks->len)
        return fail(error, "neither command gave a result:\n  before: %s\n  after: %s",
                    printouts[0].fault, printouts[1].fault);
    for (guint s = 0; s < 2; s++) {
        Side *side = record_side(run->record, s);
        g_autofree char *prefix = g_strconcat(side->label, ": ", NULL);
        g_autoptr(GPtrArray) labelled = warnings_new();
        take_program_settings(side, printout_side(&printouts[s]));
        warnings_merge(labelled, printouts[s].record->warnings, prefix);
        g_ptr_array_extend_and_steal(run->warnings, g_steal_pointer(&labelled));
    }
    return true;
}

static bool run_round(LiveRun *run, Task *task, GError **error) {
    double start = seconds_now();
    Printout printouts[2] = {0};
    bool sound = true;
    for (guint turn = 0; sound && turn < 2; turn++) {
        guint side = first_side(run->plan.seed, task->rounds) ^ turn;
        const char *command = run->sides[side]->command;
        sound = printout_take(&printouts[side], command, run->plan.timeout, error) &&
                (task->rounds || !printouts[side].mistaken ||
                 fail(error, "--%s-exec '%s' %s", record_side(run->record, side)->label, command,
                      printouts[side].fault));
    }
    sound = sound && (task->rounds || describe_programs(run, printouts, error)) &&
            pairing_add(run->state, printouts, error);
    printout_clear(&printouts[0]);
    printout_clear(&printouts[1]);
    task->seconds += seconds_now() - start;
    task->next_seconds = task->seconds / (task->rounds + 1);
    return sound;
}

static bool open_programs(LiveRun *run, GError **error) {
    (void)error;
    run->state = pairing_new(run);
    return true;
}

static void close_programs(LiveRun *run) {
    pairing_finish(run->state);
    describe_own_sides(run);
}

const Runner program_runner = {TIMEOUT,       BUDGET,    SURE_ROUNDS,
                               open_programs, run_round, close_programs};
