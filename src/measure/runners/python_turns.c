#include "measure/runners/python_turns.h"

#include "measure/runner.h"
#include "stats/estimate.h"

#include <abba.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>

#define MILLISECOND 1e6
/* A turn is an untimed lead-in and a timed slice. The long lead-in refills a last-level cache. */
#define SLICE_NS (0.4 * MILLISECOND)
#define THREADED_LEAD_IN_NS (4 * MILLISECOND)
#define LONG_LEAD_IN_NS (40 * MILLISECOND)
#define LONGEST_NS (200 * MILLISECOND)
#define SURPRISE 0.08

/* On the after side. */
#define LONG_RATIO "long-turn-ratio"
#define LONG_TURNS "long-turns"

enum { MOST_PAIRS = 1024, LONG_TURN_SLICES = 7, FEWEST_CHECKS = 3, CHECKS_OF_A_CHANGE = 8 };

typedef struct {
    Players *players;
    int cpu;
    bool threaded;
} Table;

static int by_value(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* On a log scale, so that swapping the sides inverts it. Sorts the values. */
static double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, by_value);
    return sqrt(values[(count - 1) / 2] * values[count / 2]);
}

/* Both sides make the same calls, since a call's cost may depend on how many came before it. */
static gint64 calls_for(const Players *players, double ns) {
    double first = players->cost_ns[0], last = players->cost_ns[players->count - 1];
    double calls = fmin(ns / fmin(first, last), fmax(4 * ns, LONG_LEAD_IN_NS) / fmax(first, last));
    return (gint64)fmax(1, round(fmin(calls, 2 * ns / sqrt(first * last))));
}

static bool take_turn(Table *table, int side, gint64 lead_in, gint64 calls, double *ns) {
    PythonSide *python = table->players->sides[side];
    if (!PYTHON_ASK(python, "turn\t%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT "\t%d", lead_in, calls,
                    table->threaded ? -1 : table->cpu))
        return false;
    *ns = fmax(python_number(python, 1), 1e-3);
    if (python_number(python, 3) > 1) {
        table->threaded = true;
        python_pause(python);
    }
    return true;
}

/* The first call in a process pays for lazy imports and compilation. */
static bool warm_up(Table *table, int first) {
    Players *players = table->players;
    gint64 calls = calls_for(players, SLICE_NS);
    for (int turn = 0; turn < players->count; turn++) {
        int side = (first + turn) % players->count;
        double ns;
        if (!take_turn(table, side, players->cost_ns[side] < LONG_LEAD_IN_NS ? calls : 0, calls,
                       &ns))
            return false;
    }
    return true;
}

static Estimate mean_log(const Benchmark *after, const char *unit, const char *divisor) {
    g_autoptr(GArray) logs = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < after->samples->len; i++) {
        double value =
            log(sample_value(after, i, unit) / (divisor ? sample_value(after, i, divisor) : 1));
        if (isfinite(value))
            g_array_append_val(logs, value);
    }
    g_array_sort(logs, by_value);
    return trimmed_mean(values_of(logs), logs->len, TOTALS_TRIM);
}

/* A case is held against long turns at first, further if it seems to have changed, and for as long
 * as they seem to tell another story. */
static bool wants_long_turns(const Players *players, double margin) {
    const Benchmark *after = players->benchmarks[1];
    if (players->count < 2 || players->long_turns ||
        fmin(players->cost_ns[0], players->cost_ns[1]) > LONG_LEAD_IN_NS ||
        fmax(players->cost_ns[0], players->cost_ns[1]) > LONGEST_NS)
        return false;
    guint checks = 0;
    for (guint i = 0; i < after->samples->len; i++)
        checks += isfinite(sample_value(after, i, LONG_RATIO));
    if (checks < FEWEST_CHECKS)
        return true;
    Estimate shift = mean_log(after, LONG_RATIO, MEDIAN_RATIO),
             change = mean_log(after, MEDIAN_RATIO, NULL);
    return fabs(shift.value) > fmax(log1p(margin), 2 * shift.error) ||
           (checks < CHECKS_OF_A_CHANGE && fabs(change.value) > log1p(margin / 2) + change.error);
}

static bool take_long_pair(Table *table, int first, gint64 calls, double *ratio) {
    gint64 lead_in = calls_for(table->players, LONG_LEAD_IN_NS);
    int slices = (int)CLAMP(lead_in / calls / 2, 1, LONG_TURN_SLICES);
    double ns[2][LONG_TURN_SLICES];
    for (int turn = 0; turn < 2 * slices; turn++) {
        int side = (first + turn / slices) % 2, slice = turn % slices;
        if (!take_turn(table, side, slice ? 0 : lead_in, calls, &ns[side][slice]))
            return false;
    }
    *ratio = median(ns[1], slices) / median(ns[0], slices);
    return true;
}

/* A shared machine can change its pace between two long turns, so a surprise is tried twice more.
 */
static bool take_long_turns(Table *table, int first, gint64 calls, Turns *turns) {
    double ratios[3];
    int count = 1;
    for (int pair = 0; pair < count; pair++) {
        if (!take_long_pair(table, (first + pair) % 2, calls, &ratios[pair]))
            return false;
        count = fabs(log(ratios[0] / turns->median_ratio)) > SURPRISE ? 3 : 1;
    }
    turns->long_ratio = median(ratios, count);
    return true;
}

bool take_turns(Players *players, guint64 seed, double seconds, double margin, Turns *turns) {
    Table table = {players, sched_getcpu(), false};
    int count = players->count, pairs = 0;
    if (!warm_up(&table, (int)(seed & 1)))
        return false;
    double lead_in_ns = players->long_turns ? 2 * LONG_LEAD_IN_NS
                        : table.threaded    ? THREADED_LEAD_IN_NS
                                            : SLICE_NS;
    gint64 lead_in = calls_for(players, lead_in_ns),
           calls = calls_for(players, fmax(SLICE_NS, lead_in_ns / 4));
    double ns[2][MOST_PAIRS] = {0}, costs[2][MOST_PAIRS], ratios[MOST_PAIRS], totals[2] = {0};
    double elapsed_ns = 0;
    /* Pairs come in twos, ABBA or BAAB by lot. The lead-in varies, or a cost that falls on every
     * other call, as the collector's may, could always fall outside the slice. */
    for (; pairs < MOST_PAIRS && (pairs % 2 || elapsed_ns < 1e9 * seconds); pairs++) {
        guint64 first = abba_random(seed, (guint64)pairs / 2) % 2 + (guint64)pairs;
        gint64 extra = (gint64)(abba_random(~seed, (guint64)pairs) % (guint64)(calls / 2 + 2));
        for (int turn = 0; turn < count; turn++) {
            int side = (int)((first + (guint64)turn) % (guint64)count);
            gint64 untimed = players->cost_ns[side] > LONGEST_NS ? 0 : lead_in + extra;
            if (!take_turn(&table, side, untimed, calls, &ns[side][pairs]))
                return false;
            costs[side][pairs] = fmax(python_number(players->sides[side], 2), 1);
            elapsed_ns += costs[side][pairs] * (double)(untimed + calls);
            totals[side] += ns[side][pairs];
        }
        ratios[pairs] = ns[count - 1][pairs] / ns[0][pairs];
    }
    *turns = (Turns){.calls = calls * pairs,
                     .median_ratio = median(ratios, pairs),
                     .total_ratio = totals[count - 1] / totals[0],
                     .long_ratio = NAN};
    for (int side = 0; side < count; side++) {
        turns->ns[side] = median(ns[side], pairs);
        players->cost_ns[side] = median(costs[side], pairs);
    }
    return !wants_long_turns(players, margin) ||
           take_long_turns(&table, (int)(seed >> 1 & 1), calls, turns);
}

void add_turns(const Players *players, const Turns *turns) {
    for (int side = 0; side < players->count; side++)
        benchmark_add(players->benchmarks[side], to_six_digits(turns->ns[side]), turns->calls);
    if (players->count < 2)
        return;
    Benchmark *after = players->benchmarks[1];
    benchmark_add_value(after, to_six_digits(turns->median_ratio), MEDIAN_RATIO);
    benchmark_add_value(after, to_six_digits(turns->total_ratio), TOTAL_RATIO);
    if (isfinite(turns->long_ratio))
        benchmark_add_value(after, to_six_digits(turns->long_ratio), LONG_RATIO);
    if (players->long_turns)
        benchmark_add_value(after, 1, LONG_TURNS);
}

bool had_long_turns(const Benchmark *after) {
    return after->samples->len && sample_value(after, 0, LONG_TURNS) > 0;
}

/* Long turns cost precision, so the evidence must be strong; but less is enough to withhold a
 * flag that is about to be given, and of which the long turns do not show half. */
bool lengthen_turns(Players *players, Goal goal, GPtrArray *warnings) {
    const Benchmark *after = players->benchmarks[1];
    if (players->count < 2 || players->long_turns || after->samples->len < FEWEST_CHECKS)
        return false;
    double change = mean_log(after, MEDIAN_RATIO, NULL).value, least = log1p(goal.margin / 4);
    Estimate shift = mean_log(after, LONG_RATIO, MEDIAN_RATIO);
    bool doubtful = fabs(change) > 2 * least && shift.value / change < -0.5 &&
                    paired_is_decided(after, goal.sharing, goal.margin);
    double alpha = doubtful ? 0.05 : 0.002;
    if (!estimate_above(shift, least, alpha) && !estimate_below(shift, -least, alpha))
        return false;
    warnings_add(warnings, "turns", after->name,
                 "it was measured in long turns, since short ones gave %+.1f%% and long ones "
                 "%+.1f%%: the sides disturb each other, as by evicting each other's data",
                 100 * expm1(change), 100 * expm1(change + shift.value));
    for (int side = 0; side < 2; side++) {
        g_array_set_size(players->benchmarks[side]->samples, 0);
        g_array_set_size(players->benchmarks[side]->values, 0);
    }
    return players->long_turns = true;
}
