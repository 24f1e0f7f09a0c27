#include "measure/runners/program.h"

#include "judge/paired.h"
#include "measure/runners/program_rounds.h"
#include "system/host.h"
#include "system/terminal.h"

/* Settings that mean something in abba's own logs. A program's own gets a prefix. */
#define OWN_KEYS "^(source|version|seed|margin|cases|vary|command|shard.*)$"

typedef struct {
    const CommandPlan *plan;
    Record *record;
    Pairing *pairing;
    guint rounds;
    gint64 start;
    bool broken; /* a program went wrong, so every case has failed */
} Contest;

typedef struct {
    Printout sides[2];
} Round;

static void round_clear(Round *round) {
    printout_clear(&round->sides[0]);
    printout_clear(&round->sides[1]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, round_clear)

static double elapsed(const Contest *contest) {
    return (double)(g_get_monotonic_time() - contest->start) / 1e6;
}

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

/* Where both programs name their machine they are believed, since a command may run elsewhere. */
static void describe_host(Record *record) {
    g_autoptr(Record) scratch = record_new();
    Side *host = record_add_side(scratch, NULL);
    Side *before = record_side(record, 0), *after = record_side(record, 1);
    host_describe(host);
    for (guint i = 0; i < host->config->len; i++) {
        const Setting *setting = host->config->pdata[i];
        if (side_get(before, setting->key) && side_get(after, setting->key))
            continue;
        side_set(before, setting->key, setting->value);
        side_set(after, setting->key, setting->value);
    }
}

static void describe_sides(const Contest *contest, const Round *round) {
    const CommandPlan *plan = contest->plan;
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, plan->seed);
    g_autofree char *margin = g_strdup_printf("%.15g", plan->options.margin);
    for (guint s = 0; s < 2; s++) {
        Side *side = record_side(contest->record, s);
        const Record *printed = round->sides[s].record;
        side_set(side, "source", plan->commands[s]);
        side_set(side, "seed", seed);
        side_set(side, "margin", margin);
        take_program_settings(side, record_side(printed, 0));
        for (guint i = 0; i < printed->warnings->len; i++) {
            const Warning *warning = printed->warnings->pdata[i];
            warnings_add(contest->record->warnings, warning->kind, warning->benchmark, "%s: %s",
                         side->label, warning->message);
        }
    }
    describe_host(contest->record);
}

static bool blame(const Contest *contest, const Round *round, guint side, GError **error) {
    return fail(error, "--%s-exec '%s' %s", record_side(contest->record, side)->label,
                contest->plan->commands[side], round->sides[side].fault);
}

static bool run_programs(const Contest *contest, Round *round, GError **error) {
    const CommandPlan *plan = contest->plan;
    for (guint turn = 0; turn < 2; turn++) {
        guint side = first_side(plan->seed, contest->rounds) ^ turn;
        progress("%.0f s, %u of %u cases open, round %u: %s", elapsed(contest),
                 pairing_open(contest->pairing), pairing_shared(contest->pairing),
                 contest->rounds + 1, plan->commands[side]);
        if (!printout_take(&round->sides[side], plan->commands[side], plan->timeout, error))
            return false;
        if (is_interrupted())
            break;
        if (contest->rounds == 0 && round->sides[side].mistaken)
            return blame(contest, round, side, error);
    }
    return true;
}

static bool run_round(Contest *contest, GError **error) {
    g_auto(Round) round = {0};
    if (!run_programs(contest, &round, error))
        return false;
    if (is_interrupted() || !round.sides[0].record || !round.sides[1].record)
        return true;
    if (contest->rounds++ == 0) {
        if (!printout_side(&round.sides[0])->benchmarks->len &&
            !printout_side(&round.sides[1])->benchmarks->len)
            return fail(error, "neither command gave a result:\n  before: %s\n  after: %s",
                        round.sides[0].fault, round.sides[1].fault);
        describe_sides(contest, &round);
    }
    for (guint s = 0; s < 2; s++)
        contest->broken |= round.sides[s].fault && !round.sides[s].contained;
    return pairing_add(contest->pairing, round.sides, error);
}

static bool wants_round(const Contest *contest) {
    const CommandPlan *plan = contest->plan;
    guint rounds = contest->rounds;
    if (is_interrupted() || rounds == 0)
        return !is_interrupted();
    if (contest->broken || !pairing_open(contest->pairing) ||
        rounds >= (plan->most_rounds ? plan->most_rounds : PAIRED_LAST_LOOK))
        return false;
    return rounds < plan->least_rounds || elapsed(contest) * (rounds + 1) / rounds < plan->budget;
}

static bool run_rounds(Contest *contest, GError **error) {
    bool sound = true;
    while (sound && wants_round(contest))
        sound = run_round(contest, error);
    progress_clear();
    return sound && (contest->rounds || fail(error, "interrupted before the first round ended"));
}

Record *measure_commands(const CommandPlan *plan, GError **error) {
    g_autoptr(Record) record = record_new();
    record->paired = true;
    record_add_side(record, "before");
    record_add_side(record, "after");
    g_autoptr(Pairing) pairing = pairing_new(record, &plan->options);
    Contest contest = {plan, record, pairing, 0, g_get_monotonic_time(), false};
    if (!run_rounds(&contest, error))
        return NULL;
    pairing_finish(pairing);
    g_autofree char *cases = g_strdup_printf("%u", MAX(pairing_shared(pairing), 1));
    for (guint s = 0; s < 2; s++)
        side_set(record_side(record, s), "cases", cases);
    if (is_interrupted())
        warnings_add(record->warnings, "interrupted", NULL,
                     "the run was interrupted; these are the rounds that had finished");
    return g_steal_pointer(&record);
}
