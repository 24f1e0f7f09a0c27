/* A turn is one of the library's repetitions. Short ones pair well, but each starts cold, after the
 * set-up and the other side. So no verdict stands until longer turns have borne it out, and then a
 * run of about the program's own length has. */
#include "measure/runners/program_cases.h"

#include "judge/warnings.h"
#include "measure/runners/own_cases.h"
#include "measure/runners/program_duet.h"
#include "measure/runners/program_record.h"
#include "side/worker_process.h"
#include "stats/estimate.h"
#include "system/terminal.h"

#include <fcntl.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <unistd.h>

/* In seconds. The longest turn is the library's own default, so nothing is truer. */
#define FIRST_TURN 0.25e-3
#define LONG_TURN 8e-3
#define LONGEST_TURN 0.5
/* The least turn of a full run; its share of a case's budget; and the log ratio that is gross. */
#define LEAST_FULL_TURN 0.2
#define FULL_SHARE (1.0 / 16)
#define GROSS 0.05
#define ROUND_SECONDS 0.2
/* A sample's value, so that rounds added to a stored record go on with the same turns. */
#define TURN_UNIT "turn-seconds"

enum { GROWTH = 8, ROUND_TURNS = 24, CHECK_TURNS = 4, MOST_REPETITIONS = 400, TRIES = 3 };
enum { LEAST_CHECKS = 4, MOST_CHECKS = 32, MOST_FULL_RUNS = 3 };

typedef struct {
    OwnCase own;
    bool begun, bare;  /* bare: it runs without the preloaded library */
    const char *apart; /* why the sides run one after the other, interned; or NULL */
    const char *why_longer;
    double turn;
    double timed;        /* the seconds that the longer side's repetition last timed */
    double overhead;     /* what both sides' repetitions took besides: their set-up */
    double alone;        /* the seconds of the first run */
    double iteration[2]; /* each side's seconds for one, in the last run */
    bool cpu_time;       /* that run's times were CPU times, by which the library counts */
    enum { UNTRIED, LEADABLE, UNLEADABLE } leading; /* to a number of iterations */
    gint64 wanted[2];                               /* the number that it was led to, or 0 */
    guint64 runs;
    double checks[MOST_CHECKS]; /* log ratios in longer turns, in rising order */
    guint check_count;
    double full_runs[MOST_FULL_RUNS]; /* log ratios, whatever the turns */
    guint full_count;
    double busy; /* the share of its time that a case that waits gives to the library's clock */
} ProgramCase;

struct Cases {
    LiveRun *run;
    double start;
    int library;
    char *preload; /* a path without the spaces and colons that would split LD_PRELOAD */
    bool described[2];
};

static bool is_paired(const ProgramCase *item) {
    return item->own.names[0] && item->own.names[1];
}

static bool name_has(const ProgramCase *item, const char *pattern) {
    return g_regex_match_simple(pattern, item->own.names[1] ?: item->own.names[0], G_REGEX_RAW, 0);
}

/* Whether the code sets the length of a repetition, whatever the flags say. */
static bool is_fixed(const ProgramCase *item) {
    return name_has(item, "/(iterations|min_time):[0-9]");
}

/* Its first iterations in a process are part of what it times, so a process repeats nothing. */
static bool is_counted(const ProgramCase *item) {
    return name_has(item, "/iterations:[0-9]");
}

static bool has_ended(const ProgramCase *item) {
    Benchmark *const *kept = item->own.run.sides;
    return (kept[0] && kept[0]->outcome != OUTCOME_TIMED) ||
           (kept[1] && kept[1]->outcome != OUTCOME_TIMED);
}

static double repetition_seconds(const Benchmark *printed) {
    if (!printed || !printed->samples->len)
        return 0;
    const Sample *last = &g_array_index(printed->samples, Sample, printed->samples->len - 1);
    return 1e-9 * summarize(printed).median_ns * (double)last->calls;
}

/* Fewer where set-up or one iteration is dear, and more where several fit in a turn. */
static guint repetitions_for(const ProgramCase *item, double turn, guint turns) {
    if (is_counted(item))
        return 1;
    bool fixed = is_fixed(item) && item->timed > 0;
    double each = item->overhead + 2 * (fixed ? item->timed : fmax(item->timed, turn));
    double wanted = item->apart ? CHECK_TURNS : turns * (fixed ? fmax(turn / item->timed, 1) : 1);
    /* One alone could be all lazy initialisation, which the library's long ones leave out. */
    double least = item->timed > LONGEST_TURN / 4 ? 1 : CHECK_TURNS;
    return (guint)fmax(fmin(fmin(wanted, MOST_REPETITIONS), ROUND_SECONDS / each), least);
}

/* Sides of about the same speed get the same number. A turn of 0 leaves it to the library. */
static void choose_iterations(ProgramCase *item, double turn) {
    double slower = fmax(item->iteration[0], item->iteration[1]);
    bool led = turn > 0 && item->cpu_time && !is_fixed(item) && is_paired(item);
    for (guint s = 0; s < 2; s++) {
        double each = 2 * item->iteration[s] > slower ? slower : item->iteration[s];
        item->wanted[s] = led && each > 0 ? iterations_near(1.4 * turn / each) : 0;
    }
}

static DuetWay usual_way(const ProgramCase *item) {
    return item->begun && !item->apart && is_paired(item) ? DUET_TURNS : DUET_APART;
}

/* In turns, one side may wait for a lock that the other holds. That must not take the time-out. */
static bool play(Cases *cases, ProgramCase *item, DuetWay way, double turn, guint repetitions,
                 guint round, Duet *duet, GError **error) {
    const Plan *plan = &cases->run->plan;
    double patience = 5 + 20 * (item->alone + repetitions * (item->overhead + 2 * turn));
    guint64 seed = abba_random(plan->seed, g_str_hash(item->own.task.name));
    DuetRequest request = {
        .sides = cases->run->sides,
        .names = item->own.names,
        .preload = item->bare ? NULL : cases->preload,
        .way = way,
        .warm_up = !item->wanted[0] && !is_fixed(item) && item->timed < LONGEST_TURN,
        .first = first_side(seed, round),
        .turn = turn,
        .iterations = {item->wanted[0], item->wanted[1]},
        .repetitions = repetitions,
        .timeout = way != DUET_APART ? fmin(plan->timeout, patience) : plan->timeout,
        .seed = abba_random(~seed, item->runs++),
    };
    duet_clear(duet);
    return duet_run(duet, &request, error);
}

/* Why a side gave no time, or NULL; with the outcome that this means. */
static const char *trouble_of(const Duet *duet, guint side, Outcome *outcome) {
    const Printout *printout = &duet->printouts[side];
    const Benchmark *printed = duet->results[side];
    *outcome = OUTCOME_FAILED;
    if (!printout->record || (printout->fault && !printout->contained))
        return printout->fault;
    if (printed && printed->outcome == OUTCOME_TIMED && summarize(printed).median_ns > 0)
        return NULL;
    *outcome = printed && printed->outcome == OUTCOME_FAILED ? OUTCOME_FAILED : OUTCOME_SKIPPED;
    return printed && printed->reason ? printed->reason : "the program gave it no time";
}

static const char *any_trouble(const Duet *duet) {
    Outcome outcome;
    return trouble_of(duet, 0, &outcome) ?: trouble_of(duet, 1, &outcome);
}

static void end_if_troubled(ProgramCase *item, const Duet *duet) {
    for (guint s = 0; s < 2; s++) {
        Outcome outcome;
        const char *trouble = trouble_of(duet, s, &outcome);
        if (trouble)
            benchmark_end(item->own.run.sides[s], outcome, trouble);
    }
}

static double reported_seconds(const Benchmark *printed) {
    double ns = 0;
    for (guint i = 0; printed && i < printed->samples->len; i++) {
        const Sample *sample = &g_array_index(printed->samples, Sample, i);
        ns += sample->ns * (double)sample->calls;
    }
    return 1e-9 * ns;
}

/* What this run shows that turns would get wrong, or NULL. */
static const char *bar_to_turns(const ProgramCase *item, const Duet *duet) {
    for (guint s = 0; s < 2; s++) {
        const TurnNotes *notes = &duet->notes[s];
        if (!notes->owner)
            return "abba's library cannot be preloaded into it, as with a static executable";
        if (had_help(notes) || name_has(item, "/threads:([2-9]|1[0-9])"))
            return "it uses several threads or processes";
        if (notes->written)
            return "it writes files, which the other side might use too";
    }
    if (reported_seconds(duet->results[0]) + reported_seconds(duet->results[1]) > duet->seconds)
        return "the times that it reports add up to more than it ran";
    return NULL;
}

/* Rounds measured in another way are not of the same quantity. */
static void start_again(ProgramCase *item, double turn) {
    for (guint s = 0; s < 2; s++) {
        if (!item->own.run.sides[s])
            continue;
        g_array_set_size(item->own.run.sides[s]->samples, 0);
        g_array_set_size(item->own.run.sides[s]->values, 0);
    }
    item->turn = fmin(turn, LONGEST_TURN);
    item->check_count = item->own.task.rounds = 0;
}

static Benchmark *kept_side(const ProgramCase *item) {
    return item->own.run.sides[item->own.names[1] != NULL];
}

static void note_speeds(ProgramCase *item, const Duet *duet) {
    item->cpu_time = duet->cpu_time;
    for (guint s = 0; s < 2; s++)
        item->iteration[s] = duet->results[s] ? 1e-9 * summarize(duet->results[s]).median_ns : 0;
}

/* The first run is too short to tell set-up from start-up, so there both count. */
static void note_costs(ProgramCase *item, const Duet *duet) {
    item->timed = item->overhead = 0;
    item->busy = 1;
    for (guint s = 0; s < 2; s++) {
        const TurnNotes *notes = &duet->notes[s];
        double timed = repetition_seconds(duet->results[s]);
        guint count = duet->results[s] ? duet->results[s]->samples->len : 0;
        double seconds = !notes->turns || !item->begun ? duet->seconds / 2
                         : duet->cpu_time              ? notes->own_cpu
                                                       : notes->seconds;
        /* Finding the number of iterations takes a set-up for each of its digits. */
        double digits = timed > 0 && !is_fixed(item) ? log10(timed / item->iteration[s]) : 0;
        double set_ups = count + ceil(digits - 0.01);
        item->timed = fmax(item->timed, timed);
        if (notes->waits && !name_has(item, NOT_BY_CPU_TIME))
            item->busy = fmin(item->busy, notes->own_cpu / notes->seconds);
        item->overhead += count ? fmax(seconds - timed * count, 0) / set_ups : 0;
    }
}

static void add_sample(ProgramCase *item, const Duet *duet) {
    Benchmark *const *kept = item->own.run.sides;
    guint earlier = kept_side(item)->samples->len, side = item->own.names[1] != NULL;
    if (is_paired(item))
        add_paired_run(kept, duet->results, !item->apart);
    else
        add_run(kept[side], duet->results[side]);
    if (is_paired(item) && kept[1]->samples->len > earlier)
        benchmark_add_value(kept[1], item->turn, TURN_UNIT);
}

/* Each side first runs alone, since two at once might collide. A case of one side has nothing to
 * pair with, and nothing to check its turns against, so they are long from the start. */
static bool begin(Cases *cases, ProgramCase *item, Duet *duet, GError **error) {
    if (!play(cases, item, DUET_APART, FIRST_TURN, 1, 0, duet, error))
        return false;
    /* AddressSanitizer, for one, refuses to start after another library. */
    for (guint s = 0; s < 2; s++)
        item->bare |= cases->preload && duet->printouts[s].fault && !duet->notes[s].owner;
    /* The first reading of a file may write its time of access. */
    bool again = item->bare || duet->notes[0].written || duet->notes[1].written;
    if (again && !play(cases, item, DUET_APART, FIRST_TURN, 1, 0, duet, error))
        return false;
    for (guint s = 0; s < 2; s++)
        if (duet->results[s] && !cases->described[s]) {
            take_description(cases->run, s, &duet->printouts[s]);
            cases->described[s] = true;
        }
    end_if_troubled(item, duet);
    if (has_ended(item))
        return true;
    note_speeds(item, duet);
    note_costs(item, duet);
    item->begun = true;
    item->alone = duet->seconds;
    item->apart = !is_paired(item)  ? NULL
                  : !cases->preload ? "abba-turns.so is not beside abba-worker"
                                    : bar_to_turns(item, duet);
    /* An explanation has no time to check short turns, so it takes long ones, unchecked. */
    bool starts_long = item->apart || cases->run->plan.profiler;
    item->turn = !is_paired(item) ? LONG_TURN * GROWTH : starts_long ? LONG_TURN : FIRST_TURN;
    const Benchmark *kept = kept_side(item);
    if (kept->samples->len)
        item->turn = fmax(item->turn, sample_value(kept, kept->samples->len - 1, TURN_UNIT));
    return true;
}

/* The library stops looking for a count of iterations at the first run that is slow, even by
 * chance. The repetitions are then so short that they time little but the clock. */
static bool is_cut_short(const ProgramCase *item, const Duet *duet, double turn) {
    for (guint s = 0; s < 2 && turn < LONGEST_TURN && !is_fixed(item); s++) {
        double timed = repetition_seconds(duet->results[s]);
        if (timed > 0 && timed < turn / 4)
            return true;
    }
    return false;
}

static bool went_astray(const ProgramCase *item, const Duet *duet) {
    for (guint s = 0; s < 2 && item->wanted[s]; s++) {
        const GArray *samples = duet->results[s]->samples;
        if (!samples->len || g_array_index(samples, Sample, 0).calls != item->wanted[s])
            return true;
    }
    return false;
}

typedef enum { RUN_SOUND, RUN_VOID, RUN_STOPPED } RunEnd;

/* A void run has ended the case, or has changed how it is measured. */
static RunEnd run_once(Cases *cases, ProgramCase *item, double turn, guint turns, guint round,
                       Duet *duet, GError **error) {
    for (guint tries = 0; tries < 2 * TRIES; tries++) {
        choose_iterations(item, tries < TRIES && item->leading != UNLEADABLE ? turn : 0);
        if (!play(cases, item, usual_way(item), turn, repetitions_for(item, turn, turns), round,
                  duet, error))
            return RUN_STOPPED;
        const char *trouble = any_trouble(duet);
        bool in_turns = usual_way(item) == DUET_TURNS;
        g_autofree char *failure =
            trouble ? g_strconcat("in turns it gave no time: ", trouble, NULL) : NULL;
        const char *bar = in_turns ? failure ?: bar_to_turns(item, duet) : NULL;
        if (bar) {
            item->apart = g_intern_string(bar);
            start_again(item, fmax(item->turn, LONG_TURN));
        } else
            end_if_troubled(item, duet);
        if (bar || trouble)
            return RUN_VOID;
        if (is_cut_short(item, duet, turn))
            continue;
        note_speeds(item, duet);
        if (went_astray(item, duet))
            continue;
        if (item->wanted[0])
            item->leading = LEADABLE;
        else if (tries >= TRIES && item->leading == UNTRIED)
            item->leading = UNLEADABLE;
        return RUN_SOUND;
    }
    item->why_longer = "its first iterations are much slower than the rest";
    start_again(item, turn * GROWTH);
    return RUN_VOID;
}

typedef enum { BORNE_OUT, IN_DOUBT, REFUTED } Check;

/* Longer turns must show a change of the same sign and about the same size, or as little change. */
static Check weigh_checks(const ProgramCase *item, const Result *result, double margin) {
    if (item->check_count < LEAST_CHECKS)
        return IN_DOUBT;
    Estimate longer = trimmed_mean(item->checks, item->check_count, TOTALS_TRIM);
    double change = log(result->ratio), size = fabs(change), gap = fabs(longer.value - change);
    double own_error = (log(result->high) - log(result->low)) / 2;
    double slack = fmax(margin / 2, size / 20) + own_error;
    if (estimate_above(longer, change + slack, 0.05) ||
        estimate_below(longer, change - slack, 0.05))
        return REFUTED;
    if (!is_flag(result->verdict))
        return fabs(longer.value) < margin + longer.error && longer.error < 2 * margin ? BORNE_OUT
                                                                                       : IN_DOUBT;
    bool agrees = change > 0 ? estimate_above(longer, 0, 0.02) : estimate_below(longer, 0, 0.02);
    return agrees && gap < fmax(slack, size / 5) ? BORNE_OUT : IN_DOUBT;
}

static void add_check(ProgramCase *item, const Duet *duet) {
    double change = log(ratios_of(duet->results, !item->apart).total);
    guint at = item->check_count++;
    for (; at > 0 && item->checks[at - 1] > change; at--)
        item->checks[at] = item->checks[at - 1];
    item->checks[at] = change;
}

static void drop_last_round(ProgramCase *item) {
    for (guint s = 0; s < 2; s++) {
        GArray *samples = item->own.run.sides[s]->samples;
        g_array_set_size(samples, samples->len - 1);
    }
}

static bool is_out_of_time(const Cases *cases, const ProgramCase *item) {
    return item->own.task.rounds >= cases->run->sure_rounds &&
           seconds_now() - cases->start > cases->run->plan.budget;
}

/* The library's own turn, or less where the budget is small, or where pauses or waits, which it
 * does not count, would draw the run out. It gives up at five times the turn, in steps of ten. */
static double full_turn(const Cases *cases, const ProgramCase *item) {
    double share = FULL_SHARE * cases->run->plan.budget / cases->run->tasks->len;
    double timed =
        item->leading == LEADABLE ? 1 : 4 * item->timed / (2 * item->timed + item->overhead);
    return CLAMP(share, LEAST_FULL_TURN, LONGEST_TURN) * fmin(timed, 1) * fmax(item->busy, 0.1);
}

/* The library chooses the iterations, since their cost may grow. On one CPU both sides meet the
 * same changes in the machine's pace. */
static bool play_in_full(Cases *cases, ProgramCase *item, double turn, Duet *duet, GError **error) {
    bool together = item->cpu_time && !item->apart;
    choose_iterations(item, 0);
    if (together && !play(cases, item, DUET_ONE_CPU, turn, 1, item->full_count, duet, error))
        return false;
    return (together && duet->cpu_time && !any_trouble(duet)) ||
           play(cases, item, DUET_APART, turn, 1, item->full_count, duet, error);
}

/* On a loaded machine the library's limit on real time can end a run early. */
static RunEnd add_full_run(Cases *cases, ProgramCase *item, double turn, Duet *duet,
                           GError **error) {
    double timed = 0;
    for (guint tries = 0; tries < TRIES && timed < 0.9 * turn; tries++) {
        if (!play_in_full(cases, item, ldexp(turn, (int)tries), duet, error))
            return RUN_STOPPED;
        end_if_troubled(item, duet);
        if (has_ended(item))
            return RUN_VOID;
        timed = fmin(repetition_seconds(duet->results[0]), repetition_seconds(duet->results[1]));
    }
    item->full_runs[item->full_count++] = log(ratios_of(duet->results, false).total);
    return RUN_SOUND;
}

/* One pair of processes is noisy, so all of several must be far off, and to one side. */
static Check weigh_full_runs(const ProgramCase *item, const Result *result, double margin) {
    double change = log(result->ratio), slack = fmax(fmax(GROSS, margin), fabs(change) / 4);
    guint above = 0, below = 0;
    for (guint i = 0; i < item->full_count; i++) {
        above += item->full_runs[i] > change + slack;
        below += item->full_runs[i] < change - slack;
    }
    if (MAX(above, below) < item->full_count)
        return BORNE_OUT;
    return item->full_count < MOST_FULL_RUNS ? IN_DOUBT : REFUTED;
}

/* A warm-up, a rare flush or a cost that grows shows only in a run as long as the program's own. */
static RunEnd check_in_full(Cases *cases, ProgramCase *item, const Result *result, double margin,
                            Duet *duet, GError **error) {
    double turn = full_turn(cases, item);
    Check check;
    while ((check = weigh_full_runs(item, result, margin)) == IN_DOUBT) {
        RunEnd end = add_full_run(cases, item, turn, duet, error);
        if (end == RUN_STOPPED)
            drop_last_round(item);
        if (end != RUN_SOUND)
            return end;
    }
    if (check == BORNE_OUT)
        return RUN_SOUND;
    g_autofree char *why = g_strdup_printf(
        "shorter ones gave a ratio of %.3f and long ones %.3f: its cost changes as it runs on",
        result->ratio, exp(gsl_stats_median(item->full_runs, 1, MOST_FULL_RUNS)));
    item->why_longer = g_intern_string(why);
    note_speeds(item, duet);
    item->timed = fmax(item->timed, LONGEST_TURN / 2);
    start_again(item, LONGEST_TURN);
    return RUN_VOID;
}

/* Whether longer turns would change nothing, since the code sets the length and no turn cut it. */
static bool ran_unbroken(const ProgramCase *item, const Duet *duet) {
    bool unbroken = is_counted(item);
    for (guint s = 0; s < 2; s++)
        unbroken &= duet->notes[s].turns <= duet->results[s]->samples->len;
    return unbroken || (is_fixed(item) && item->apart);
}

/* Any round may be the last, so each leaves either no verdict or one that was borne out. One whose
 * checks are cut off has not finished. */
static RunEnd check_verdict(Cases *cases, ProgramCase *item, Duet *duet, GError **error) {
    const Plan *plan = &cases->run->plan;
    double length = fmax(item->turn, item->timed), margin = plan->goal.margin ?: DEFAULT_MARGIN;
    if (!is_paired(item) || length >= LONGEST_TURN || ran_unbroken(item, duet) || plan->profiler)
        return RUN_SOUND;
    Result result = {0};
    judge_paired(kept_side(item), plan->goal.sharing, margin, &result, NULL);
    g_free(result.reason);
    if (result.verdict == VERDICT_INCONCLUSIVE)
        return RUN_SOUND;
    double longer = CLAMP(length * GROWTH, LONG_TURN, LONGEST_TURN);
    /* The loop gives a large loss time past the budget. */
    bool urgent = plan->gates && large_loss(kept_side(item), margin);
    Check check;
    while ((check = weigh_checks(item, &result, margin)) == IN_DOUBT &&
           item->check_count < MOST_CHECKS) {
        bool late = !urgent && is_out_of_time(cases, item);
        RunEnd end =
            late ? RUN_SOUND
                 : run_once(cases, item, longer, CHECK_TURNS, item->check_count, duet, error);
        if (late || end == RUN_STOPPED)
            drop_last_round(item);
        if (late || end != RUN_SOUND)
            return end;
        add_check(item, duet);
    }
    if (check == BORNE_OUT && (is_fixed(item) || full_turn(cases, item) < longer))
        return RUN_SOUND;
    if (check == BORNE_OUT && !item->full_count && !urgent && is_out_of_time(cases, item)) {
        drop_last_round(item);
        return RUN_SOUND;
    }
    if (check == BORNE_OUT)
        return check_in_full(cases, item, &result, margin, duet, error);
    g_autofree char *why =
        g_strdup_printf("shorter ones gave a ratio of %.3f, which longer ones %s", result.ratio,
                        check == REFUTED ? "contradicted" : "did not bear out");
    item->why_longer = g_intern_string(why);
    start_again(item, length * GROWTH);
    return RUN_VOID;
}

/* After a dear set-up a longer turn costs next to nothing, and is less of a cold start. A case that
 * can be led does not pause its timer, so its untimed work does not grow with the turn. */
static bool suit_turn_to_set_up(ProgramCase *item) {
    double turn = fmin(item->overhead / GROWTH, LONG_TURN);
    if (kept_side(item)->samples->len || !item->wanted[0] || turn < 2 * item->turn)
        return false;
    item->turn = turn;
    return true;
}

static bool run_round(Cases *cases, ProgramCase *item, GError **error) {
    g_auto(Duet) duet = {0};
    if (!item->begun && !begin(cases, item, &duet, error))
        return false;
    RunEnd end = RUN_VOID;
    while (end == RUN_VOID && !has_ended(item)) {
        end = run_once(cases, item, item->turn, ROUND_TURNS, kept_side(item)->samples->len, &duet,
                       error);
        if (end != RUN_SOUND)
            continue;
        item->own.task.next_seconds = duet.seconds;
        note_costs(item, &duet);
        if (suit_turn_to_set_up(item)) {
            end = RUN_VOID;
            continue;
        }
        add_sample(item, &duet);
        end = check_verdict(cases, item, &duet, error);
    }
    return end != RUN_STOPPED;
}

bool cases_round(Cases *cases, Task *task, GError **error) {
    double start = seconds_now();
    bool sound = run_round(cases, (ProgramCase *)task, error);
    task->seconds += seconds_now() - start;
    return sound;
}

DuetRequest cases_request(const Cases *cases, const Task *task) {
    const ProgramCase *item = (const ProgramCase *)task;
    double turn =
        fmax(item->turn, item->apart ? LONG_TURN : CLAMP(item->overhead, LONG_TURN / 4, LONG_TURN));
    return (DuetRequest){.sides = cases->run->sides,
                         .names = item->own.names,
                         .preload = cases->preload,
                         .way = item->apart ? DUET_APART : DUET_TURNS,
                         .turn = turn,
                         .repetitions = repetitions_for(item, turn, ROUND_TURNS),
                         .timeout = cases->run->plan.timeout,
                         .seed = cases->run->plan.seed};
}

static void skip_shared_name(LiveRun *run, const OwnCase *own, const Side *const *listed) {
    for (guint s = 0; s < 2; s++) {
        const Benchmark *entry = own->names[s] ? side_find(listed[s], own->names[s]) : NULL;
        if (!entry || entry->outcome == OUTCOME_TIMED)
            continue;
        benchmark_end(own->run.sides[s], entry->outcome, entry->reason);
        if (s || !own->names[1] || side_find(listed[1], own->names[1])->outcome == OUTCOME_TIMED)
            warnings_add(run->warnings, "name", own->task.name, "not measured: %s", entry->reason);
    }
}

Cases *cases_new(LiveRun *run, const Side *const *listed, GError **error) {
    if (!add_own_cases(run, listed, sizeof(ProgramCase), error))
        return NULL;
    for (guint i = 0; i < run->tasks->len; i++)
        skip_shared_name(run, run->tasks->pdata[i], listed);
    g_autofree char *path = helper_path("abba-turns.so");
    Cases cases = {.run = run, .start = seconds_now(), .library = open(path, O_RDONLY | O_CLOEXEC)};
    if (cases.library >= 0)
        cases.preload = g_strdup_printf("/proc/%d/fd/%d", getpid(), cases.library);
    return g_memdup2(&cases, sizeof cases);
}

static char *how_measured(const ProgramCase *item) {
    g_autofree char *longer = g_strdup_printf("repetitions of %.3g ms, since %s", 1e3 * item->turn,
                                              item->why_longer ?: "");
    if (has_ended(item) || (!item->apart && !item->why_longer))
        return NULL;
    if (!item->apart)
        return g_strconcat("measured in ", longer, NULL);
    return g_strconcat("measured in whole runs, one side after the other, since ", item->apart,
                       item->why_longer ? "; and in " : NULL, longer, NULL);
}

/* A cause that bars every case from turns is the program's, and is said once. */
void cases_finish(Cases *cases) {
    const GPtrArray *tasks = cases->run->tasks;
    const char *common = NULL;
    guint measured = 0, sharing = 0;
    for (guint i = 0; i < tasks->len; i++) {
        const ProgramCase *item = tasks->pdata[i];
        common = common ?: item->apart;
        measured += item->begun && is_paired(item);
        sharing += common && item->apart == common;
    }
    bool once = sharing > 1 && sharing == measured;
    if (once)
        warnings_add(cases->run->warnings, WARNING_TURNS, NULL,
                     "each case was measured in whole runs, one side after the other, since %s",
                     common);
    for (guint i = 0; i < tasks->len; i++) {
        ProgramCase *item = tasks->pdata[i];
        item->apart = once ? NULL : item->apart;
        g_autofree char *how = how_measured(item);
        if (how)
            warnings_add(cases->run->warnings, WARNING_TURNS, item->own.task.name, "%s", how);
    }
    free_own_cases(cases->run);
    if (cases->library >= 0)
        close(cases->library);
    g_free(cases->preload);
    g_free(cases);
}
