#include "measure/runners/command_way.h"

#include "judge/paired.h"
#include "stats/estimate.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

/* Turns are short and long by turns, so that whatever they cost shows as a difference. */
enum { LEAST_TURN_TICKS = 1, LONG_OVER_SHORT = 4, MOST_TURNS = 500, LEAST_TURNS = 5 };
/* Whole heats that may check on the turns at once, and how many heats in turns earn another. */
enum { FIRST_CHECKS = 3, TURNS_FOR_A_CHECK = 4 };
/* Looks that may mislead in any command, as it starts and ends. */
enum { STRAY_LOOKS = 2 };
/* The share of its time for which a command may wait, or use a second CPU, and yet be timed by CPU.
 */
#define MOST_UNSEEN 0.02

/* Whole runs of a command this short lie as close together as turns would. */
#define SHORT_SECONDS 0.01
/* A change this large needs no turns, and with them one side would run much of its time alone. */
#define PLAIN_CHANGE 0.25
/* A cache refills at about a line for each trip to memory, at the worst. */
#define REFILL_BYTES_PER_SECOND 1e9
/* Peak memories this close are alike: the kernel's own count is no finer. */
#define LIKE_MEMORY_FRACTION 0.05
#define LIKE_MEMORY_BYTES 512e3
/* A command that works until the clock says stop uses half the CPU time in turns. */
#define CLOCK_BOUND_SHARE 0.6
#define DOUBT_ALPHA 0.02

static const char *const labels[] = {"before", "after"};

static const Heat *heat_at(const Duel *duel, guint index) {
    return &g_array_index(duel->heats, Heat, index);
}

void way_leave(Duel *duel, Way way, const char *format, ...) {
    if (way <= duel->way)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(duel->cause, sizeof duel->cause, format, arguments);
    va_end(arguments);
    duel->way = way;
}

static int short_turn(const Duel *duel) {
    const Lap *laps = heat_at(duel, 0)->laps;
    double seconds = fmin(laps[0].cpu, laps[1].cpu) / MOST_TURNS;
    double larger = fmax(laps[0].peak_bytes, laps[1].peak_bytes);
    /* Sides that evict each other alike lose alike. Others need time to refill. */
    if (fabs(laps[0].peak_bytes - laps[1].peak_bytes) >
        LIKE_MEMORY_FRACTION * larger + LIKE_MEMORY_BYTES)
        seconds = fmax(seconds, fmin(larger, duel->cache_bytes) / REFILL_BYTES_PER_SECOND);
    return (int)fmax(LEAST_TURN_TICKS, ceil(seconds / TICK_SECONDS));
}

typedef struct {
    guint count;
    Estimate change;            /* of the log of CPU time */
    double lowest, highest;     /* of those changes */
    double least_cpu, most_cpu; /* of both sides together */
} Subset;

/* The heats from `first` on whose turns are of `least` to `most` ticks. */
static Subset subset(const Duel *duel, guint first, int least, int most) {
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(double));
    double least_cpu = INFINITY, most_cpu = 0;
    for (guint i = first; i < duel->heats->len; i++) {
        const Heat *heat = heat_at(duel, i);
        if (heat->turn_ticks < least || heat->turn_ticks > most)
            continue;
        g_array_append_vals(changes, &(double){log(heat->laps[1].cpu / heat->laps[0].cpu)}, 1);
        least_cpu = fmin(least_cpu, heat->laps[0].cpu + heat->laps[1].cpu);
        most_cpu = fmax(most_cpu, heat->laps[0].cpu + heat->laps[1].cpu);
    }
    gsl_sort((double *)(void *)changes->data, 1, changes->len);
    const double *sorted = values_of(changes);
    return (Subset){changes->len,
                    trimmed_mean(sorted, changes->len, TOTALS_TRIM),
                    quantile(sorted, changes->len, 0),
                    quantile(sorted, changes->len, 1),
                    least_cpu,
                    most_cpu};
}

static bool differ(Subset one, Subset other, double by) {
    Estimate gap = estimate_difference(one.change, other.change);
    return estimate_above(gap, by, DOUBT_ALPHA) || estimate_below(gap, -by, DOUBT_ALPHA);
}

static bool seems_bound_to_clock(Subset turns, Subset whole) {
    return turns.most_cpu < CLOCK_BOUND_SHARE * whole.least_cpu;
}

static double percent(Subset heats) {
    return 100 * expm1(heats.change.value);
}

static void review_turns(Duel *duel) {
    int brief = short_turn(duel);
    const Lap *first = heat_at(duel, 0)->laps;
    Subset turns = subset(duel, 1, 1, G_MAXINT), whole = subset(duel, 1, 0, 0),
           shorter = subset(duel, 1, 1, brief), longer = subset(duel, 1, brief + 1, G_MAXINT);
    if (brief * TICK_SECONDS * LEAST_TURNS > fmin(first[0].cpu, first[1].cpu))
        way_leave(duel, WAY_APART, "their memory differs, so turns could favour one in the caches");
    if (turns.count >= 2 && fabs(turns.change.value) > log1p(PLAIN_CHANGE))
        way_leave(duel, WAY_APART, "they differ too much to need turns");
    if (differ(shorter, longer, duel->margin / 4))
        way_leave(duel, WAY_APART, "the change read %+.1f%% in short turns and %+.1f%% in long",
                  percent(shorter), percent(longer));
    if (whole.count >= FIRST_CHECKS && differ(turns, whole, duel->margin / 2))
        way_leave(duel, WAY_APART, "the change read %+.1f%% in turns and %+.1f%% without",
                  percent(turns), percent(whole));
    if (whole.count >= FIRST_CHECKS && seems_bound_to_clock(turns, whole))
        way_leave(duel, WAY_APART, "they do less work in turns");
}

typedef struct {
    double all, idle, parallel;
    double most_idle; /* in one heat */
} Looks;

/* A first run may wait for a cold disk, so its waits are left out. */
static Looks looks_at(const Duel *duel, guint side) {
    Looks looks = {0};
    for (guint i = 0; i < duel->heats->len; i++) {
        const Lap *lap = &heat_at(duel, i)->laps[side];
        looks.all += lap->looks;
        looks.idle += i ? lap->idle_looks : 0;
        looks.most_idle = fmax(looks.most_idle, i ? lap->idle_looks : 0);
        looks.parallel += lap->parallel_looks;
    }
    return looks;
}

/* What CPU time misses must be little of a side's time, and must be alike on both sides to within
 * far less than the margin, since in turns part of a wait passes unseen. `chance` is how much of
 * the count may be one mishap. */
static bool is_notable(const Duel *duel, double count, double chance, double other_count,
                       double of) {
    return count > STRAY_LOOKS + of * MOST_UNSEEN ||
           count - chance - other_count >
               STRAY_LOOKS + 2 * sqrt(other_count) + of * fmin(duel->margin, MOST_UNSEEN) / 4;
}

static void review_side(Duel *duel, guint side) {
    const Lap *first = &heat_at(duel, 0)->laps[side],
              *last = &heat_at(duel, duel->heats->len - 1)->laps[side];
    Looks own = looks_at(duel, side), other = looks_at(duel, !side);
    if (last->left_processes)
        way_leave(duel, WAY_WHOLE, "%s leaves processes behind", labels[side]);
    if (is_notable(duel, own.idle, own.most_idle, other.idle, own.all) ||
        first->idle_looks > STRAY_LOOKS + first->looks / 2)
        way_leave(duel, WAY_WHOLE, "%s waits", labels[side]);
    if (first->cpu < SHORT_SECONDS)
        way_leave(duel, WAY_WHOLE, "%s is too short to take turns", labels[side]);
    if (is_notable(duel, own.parallel, 0, other.parallel, own.all) ||
        last->cpu > last->wall * (1 + MOST_UNSEEN / 2) + TICK_SECONDS)
        way_leave(duel, WAY_WHOLE, "%s uses several CPUs", labels[side]);
}

void way_add(Duel *duel, const Heat *heat) {
    g_array_append_vals(duel->heats, heat, 1);
    for (guint side = 0; side < 2 && duel->way != WAY_WHOLE; side++)
        review_side(duel, side);
    if (duel->way == WAY_TURNS)
        review_turns(duel);
}

/* Whole heats are noisy, so they are spent only while they disagree with the turns: by the margin
 * where the turns show a change, and by much more where they show none. The first few are spent
 * only while every one does, since each is a large part of a short budget. */
int way_next_turn(const Duel *duel) {
    if (duel->way != WAY_TURNS || !duel->heats->len)
        return 0;
    Subset turns = subset(duel, 1, 1, G_MAXINT), whole = subset(duel, 0, 0, 0);
    double change = turns.change.value,
           bearable = duel->margin * (fabs(change) > duel->margin / 2 ? 1 : 4);
    bool all_off = whole.lowest > change + bearable || whole.highest < change - bearable ||
                   seems_bound_to_clock(turns, whole);
    if ((turns.count >= 2 && whole.count <= FIRST_CHECKS && all_off) ||
        (whole.count < turns.count / TURNS_FOR_A_CHECK &&
         fabs(whole.change.value - change) > bearable))
        return 0;
    return short_turn(duel) * (turns.count % 2 ? LONG_OVER_SHORT : 1);
}

/* The first heat stands in until there is a better. */
bool way_counts(const Duel *duel, guint index) {
    const Heat *heat = heat_at(duel, index);
    return duel->heats->len == 1 ||
           (!heat->unfair && (heat->turn_ticks > 0) == (duel->way == WAY_TURNS));
}

double way_seconds(const Duel *duel, guint index, guint side) {
    const Lap *lap = &heat_at(duel, index)->laps[side];
    return duel->way == WAY_WHOLE || duel->heats->len == 1 ? lap->wall : lap->cpu;
}
