/* Times the sides of a trial in short slices, in random order. */
#include "worker/trial.h"

#include "worker/answer.h"
#include "worker/cpu.h"
#include "worker/pinning.h"
#include "worker/plant.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

#define MICROSECOND 1e3
#define MILLISECOND 1e6

enum { MOST_PAIRS = 4096, PAIRS_WANTED = 16, FEWEST_CLEAN_PAIRS = 4 };

typedef struct {
    int64_t calls;         /* in a slice, on either side */
    int64_t lead_in_calls; /* untimed, before each slice */
    double settle_ns;      /* the lead-in also lasts at least this long */
    bool cold;
} Slicing;

static int by_value(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* On a log scale, so that swapping the sides inverts it. Sorts the values. */
static double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, by_value);
    return sqrt(values[(count - 1) / 2] * values[count / 2]);
}

/* The time of one warm call. A long first call will do: it is not worth making another. On a
 * device it will not, since a first launch also loads the code. */
static bool estimate(const Trial *trial, Contestant *contestant, double first_ns, double slice_ns,
                     double *call_ns) {
    *call_ns = first_ns;
    if (first_ns > 50 * MILLISECOND && !trial->buffers.device)
        return true;
    trial_enter(trial, contestant);
    int64_t calls = 1;
    double spent = 0, ns = 0;
    for (int long_enough = 0; long_enough < 3 && spent < 5 * MILLISECOND; spent += ns) {
        if (!trial_call(trial, contestant, calls, NULL, 0, &ns))
            return false;
        *call_ns = fmin(*call_ns, ns / (double)calls);
        if (ns < slice_ns / 2 && calls < 1 << 20)
            calls *= 4;
        else
            long_enough++;
    }
    *call_ns = fmax(*call_ns, 0.5);
    return trial_leave(contestant);
}

static bool choose_slicing(Trial *trial, const Job *job, const double first_ns[2], Slicing *slicing,
                           double call_ns[2]) {
    int last = trial->count - 1;
    /* A device's clock is coarse, and a slice should not be mostly its first launch. */
    double slice_ns = trial->buffers.device || trial->own_threads ? MILLISECOND : 50 * MICROSECOND;
    for (int i = 0; i <= last; i++)
        if (!estimate(trial, &trial->contestants[i], first_ns[i], slice_ns, &call_ns[i]))
            return false;
    *slicing = (Slicing){.calls = 1, .cold = job->cold};
    /* An idle OpenMP thread spins for some milliseconds before it sleeps. */
    bool long_calls = fmin(call_ns[0], call_ns[last]) > 200 * MILLISECOND;
    slicing->settle_ns = trial->own_threads && !long_calls ? 15 * MILLISECOND : 0;
    if (job->cold)
        return true;
    slicing->calls = (int64_t)fmax(1, round(slice_ns / sqrt(call_ns[0] * call_ns[last])));
    if (fmin(call_ns[0], call_ns[last]) < 50 * MILLISECOND)
        slicing->lead_in_calls = (slicing->calls + 1) / 2;
    return true;
}

/* `ns` comes in as the side's last slice, and goes out as this one. */
static bool time_slice(const Trial *trial, Contestant *contestant, const Slicing *slicing,
                       Planter *planter, double *ns) {
    trial_enter(trial, contestant);
    if (slicing->settle_ns > 0)
        pinning_enter(contestant);
    /* A side far slower than the other gains nothing from a lead-in that costs a second. */
    int64_t lead_in = *ns > 200 * MILLISECOND ? 0 : slicing->lead_in_calls;
    if (lead_in && !trial_call(trial, contestant, lead_in, NULL, 0, ns))
        return false;
    for (double end = cpu_now_ns() + slicing->settle_ns; cpu_now_ns() < end;)
        if (!trial_call(trial, contestant, slicing->calls, NULL, 0, ns))
            return false;
    if (slicing->cold && !buffers_flush(&trial->buffers))
        return false;
    int64_t steps = planter_steps(planter);
    if (!trial_call(trial, contestant, slicing->calls, steps ? planter_work : NULL, steps, ns))
        return false;
    pinning_leave();
    *ns = fmax(*ns, 1);
    planter_observe(planter, *ns);
    return trial_leave(contestant);
}

/* The slices of a round, by side. */
typedef struct {
    Slicing slicing;
    Planter planters[2];
    double last_ns[2], ns[2][MOST_PAIRS];
    bool preempted[MOST_PAIRS];
    int pairs;
} Slices;

static bool is_enough(int pairs, double elapsed_ns, double wanted_ns) {
    if (pairs == MOST_PAIRS || (pairs > 0 && elapsed_ns > 500 * MILLISECOND))
        return true;
    if (pairs % 2 != 0 || elapsed_ns < wanted_ns)
        return false;
    return pairs >= PAIRS_WANTED || elapsed_ns > 100 * MILLISECOND;
}

static long preemptions(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? usage.ru_nivcsw : 0;
}

/* Pairs come in twos, ABBA or BAAB by lot, so that a steady drift cancels. */
static bool time_pair(Trial *trial, Slices *slices, uint64_t seed) {
    int pair = slices->pairs++;
    long earlier = preemptions();
    uint64_t first = abba_random(seed, (uint64_t)pair / 2) % 2 + (uint64_t)pair;
    for (int turn = 0; turn < trial->count; turn++) {
        int side = (int)((first + (uint64_t)turn) % (uint64_t)trial->count);
        if (!time_slice(trial, &trial->contestants[side != trial->contestants[0].side],
                        &slices->slicing, &slices->planters[side], &slices->last_ns[side]))
            return false;
        slices->ns[side][pair] = slices->last_ns[side];
    }
    slices->preempted[pair] = preemptions() != earlier;
    return true;
}

/* A pair during which another process took the CPU measures that process. It goes whole, whichever
 * side was hit, unless that would leave too few. A kernel's own waiting is not preemption. */
static void drop_preempted(Slices *slices) {
    int clean = 0;
    for (int pair = 0; pair < slices->pairs; pair++)
        clean += !slices->preempted[pair];
    if (clean < FEWEST_CLEAN_PAIRS || clean * 2 < slices->pairs)
        return;
    int kept = 0;
    for (int pair = 0; pair < slices->pairs; pair++) {
        slices->ns[0][kept] = slices->ns[0][pair];
        slices->ns[1][kept] = slices->ns[1][pair];
        kept += !slices->preempted[pair];
    }
    slices->pairs = kept;
}

/* Where a side's tables and scratch happen to lie can move a small kernel by several percent, for
 * as long as they lie there. So where it is cheap, the sides are prepared afresh a dozen times,
 * after a first stretch that is long enough for a cost that builds up in their state to show. */
static bool time_pairs(Trial *trial, Slices *slices, uint64_t seed, double wanted_ns) {
    double stretch_ns = wanted_ns / 16, next_move_ns = wanted_ns / 4;
    if (trial->buffers.device || slices->slicing.settle_ns > 0 || !slices->slicing.lead_in_calls ||
        trial->prepare_ns > stretch_ns)
        next_move_ns = INFINITY;
    double start = cpu_now_ns(), elapsed_ns = 0;
    while (!is_enough(slices->pairs, elapsed_ns, wanted_ns)) {
        if (slices->pairs % 2 == 0 && elapsed_ns > next_move_ns) {
            if (!trial_prepare_elsewhere(trial, abba_random(~seed, (uint64_t)slices->pairs)))
                return false;
            next_move_ns = elapsed_ns + stretch_ns;
        }
        if (!time_pair(trial, slices, seed))
            return false;
        elapsed_ns = cpu_now_ns() - start;
    }
    return true;
}

static void answer_times(Slices *slices, int sides) {
    static double ratios[MOST_PAIRS];
    Answer *answer = &exchange->answer;
    double totals[2] = {0};
    for (int pair = 0; pair < slices->pairs; pair++) {
        ratios[pair] = slices->ns[sides - 1][pair] / slices->ns[0][pair];
        totals[0] += slices->ns[0][pair];
        totals[1] += slices->ns[sides - 1][pair];
    }
    answer->median_ratio = median(ratios, slices->pairs);
    answer->total_ratio = totals[1] / totals[0];
    answer->calls = slices->slicing.calls * slices->pairs;
    for (int side = 0; side < sides; side++)
        answer->ns[side] = median(slices->ns[side], slices->pairs) / (double)slices->slicing.calls;
}

static bool time_slices(Trial *trial, const Job *job, const double first_ns[2], double setup_ns) {
    static Slices slices;
    double call_ns[2] = {0};
    slices.pairs = 0;
    if (!choose_slicing(trial, job, first_ns, &slices.slicing, call_ns))
        return false;
    for (int i = 0; i < trial->count; i++) {
        Contestant *contestant = &trial->contestants[i];
        slices.last_ns[contestant->side] = call_ns[i] * (double)slices.slicing.calls;
        planter_start(&slices.planters[contestant->side], contestant->plant,
                      slices.last_ns[contestant->side], job->order_seed);
        contestant->call.number = trial->call.number;
    }
    if (!time_pairs(trial, &slices, job->order_seed, fmax(10 * MILLISECOND, 2 * setup_ns)))
        return false;
    drop_preempted(&slices);
    answer_times(&slices, trial->count);
    return true;
}

bool time_trial(Trial *trial, const Job *job, const double first_ns[2], double setup_ns) {
    return pinning_start(trial) && time_slices(trial, job, first_ns, setup_ns) &&
           (pinning_stop(trial) || time_slices(trial, job, first_ns, setup_ns));
}
