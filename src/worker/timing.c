/* Times the sides of a trial in short slices, in random order. */
#include "worker/trial.h"

#include "worker/answer.h"
#include "worker/cpu.h"
#include "worker/feed.h"
#include "worker/gpu_state.h"
#include "worker/outputs.h"
#include "worker/pinning.h"
#include "worker/plant.h"
#include "worker/verify.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>

#define MICROSECOND 1e3
#define MILLISECOND 1e6

enum { MOST_PAIRS = 4096, PAIRS_WANTED = 16, FEWEST_CLEAN_PAIRS = 4, FEWEST_OF_AN_ORDER = 3 };

/* A device's queue is finite, and a host that finds it full waits for the gate to give way. */
enum { MOST_GATED_CALLS = 256 };

typedef struct {
    int64_t calls;         /* in a slice, on either side */
    int64_t lead_in_calls; /* untimed, before each slice */
    double settle_ns;      /* the lead-in also lasts at least this long */
    bool cold, alone, stretch;
    bool fed;       /* each call is timed by itself, after its inputs are replaced or restored */
    bool single;    /* a slice is one long call, so a side's last can be the lead-in to its next */
    unsigned fresh; /* the inputs that are replaced before every call... */
    unsigned changing; /* ...or before a pair whose outputs are checked */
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

/* Both sides get the same fresh inputs from the same `seed`. */
static bool make_calls(Trial *trial, Contestant *contestant, const Slicing *slicing, int64_t calls,
                       uint64_t seed, int64_t planted, double *ns) {
    if (slicing->fed)
        return feed_call(trial, contestant,
                         (FreshCalls){slicing->fresh, slicing->cold, calls, seed, planted}, ns);
    return trial_call(trial, contestant, calls, planted ? planter_work : NULL, planted, ns);
}

static int64_t most_calls(const Trial *trial) {
    return trial->gated ? MOST_GATED_CALLS : 1 << 20;
}

/* A call that waits for the device defeats the gate. Then neither side has it, so that both are
 * timed alike. Each has been called before, since loading its code may wait too. */
static bool choose_gate(Trial *trial, const Slicing *slicing) {
    enum { TRIES = 2 };
    const abba_device *device = trial->buffers.device;
    trial->gated = device && device->start_gated;
    for (int i = 0; trial->gated && i < trial->count; i++) {
        Contestant *contestant = &trial->contestants[i];
        double ns = 0;
        trial->gate_failures = 0;
        trial_enter(trial, contestant);
        for (int tries = 0; tries < TRIES && tries == trial->gate_failures; tries++)
            if (!make_calls(trial, contestant, slicing, 1, 0, 0, &ns))
                return false;
        if (!trial_leave(contestant))
            return false;
        trial->gated = trial->gate_failures < TRIES;
    }
    trial->gate_failures = 0;
    return true;
}

static void read_device(const Trial *trial) {
    const abba_device *device = trial->buffers.device;
    if (device && device->bus_id)
        gpu_state_read(device->bus_id(), &exchange->answer.gpu);
}

/* The time of one warm call, with that of replacing its inputs. A long first call will do: it is
 * not worth making another. On a device it will not, since a first launch also loads the code. */
static bool estimate(Trial *trial, Contestant *contestant, const Slicing *slicing, double first_ns,
                     double slice_ns, double *call_ns) {
    *call_ns = first_ns;
    if (first_ns > 50 * MILLISECOND && !trial->buffers.device)
        return true;
    trial_enter(trial, contestant);
    int64_t calls = 1;
    double spent = 0, ns = 0;
    for (int long_enough = 0; long_enough < 3 && spent < 5 * MILLISECOND; spent += ns) {
        double start = cpu_now_ns();
        if (!make_calls(trial, contestant, slicing, calls, (uint64_t)start, 0, &ns))
            return false;
        ns = slicing->fed ? cpu_now_ns() - start : ns;
        *call_ns = fmin(slicing->fed && !spent ? INFINITY : *call_ns, ns / (double)calls);
        if (ns < slice_ns / 2 && calls < most_calls(trial))
            calls *= 4;
        else
            long_enough++;
    }
    *call_ns = fmax(*call_ns, 0.5);
    return trial_leave(contestant);
}

/* `slicing` comes in with its inputs chosen. */
static bool choose_slicing(Trial *trial, const double first_ns[2], Slicing *slicing,
                           double call_ns[2]) {
    int last = trial->count - 1;
    /* A device's clock is coarse, and a slice should not be mostly its first launch. */
    double slice_ns = trial->buffers.device || trial->own_threads ? MILLISECOND
                      : slicing->fed                              ? 200 * MICROSECOND
                                                                  : 50 * MICROSECOND;
    for (int i = 0; i <= last; i++)
        if (!estimate(trial, &trial->contestants[i], slicing, first_ns[i], slice_ns, &call_ns[i]))
            return false;
    /* An idle OpenMP thread spins for some milliseconds before it sleeps. */
    bool long_calls = fmin(call_ns[0], call_ns[last]) > 200 * MILLISECOND;
    slicing->settle_ns =
        trial->own_threads && !long_calls && !slicing->alone ? 15 * MILLISECOND : 0;
    slicing->calls = 1;
    if (slicing->cold)
        return true;
    slicing->calls = (int64_t)fmax(1, round(slice_ns / sqrt(call_ns[0] * call_ns[last])));
    if (trial->gated && slicing->calls > MOST_GATED_CALLS)
        slicing->calls = MOST_GATED_CALLS;
    slicing->single = fmin(call_ns[0], call_ns[last]) > 4 * slice_ns;
    if (fmin(call_ns[0], call_ns[last]) < 50 * MILLISECOND && !slicing->alone)
        slicing->lead_in_calls = (slicing->calls + 1) / 2;
    return true;
}

typedef struct {
    uint64_t seed;
    Outputs *checked; /* NULL unless their outputs are checked */
    bool led_in;      /* by its own last slice */
} Turn;

static int64_t latest_number(const Trial *trial) {
    int64_t first = trial->contestants[0].call.number,
            last = trial->contestants[trial->count - 1].call.number;
    return first > last ? first : last;
}

/* An output may depend on the call's number, so both checked slices should end on the same. It
 * never goes back: after a lead-in of unknown length, each side is checked by itself. */
static void align_number(Trial *trial, Contestant *contestant, int64_t calls, Outputs *checked) {
    if (contestant->call.number + calls > trial->call.number) {
        trial->call.number = contestant->call.number + calls;
        outputs_forget(checked);
    }
    contestant->call.number = trial->call.number - calls;
}

/* `ns` comes in as the side's last slice, and goes out as this one. */
static bool time_slice(Trial *trial, Contestant *contestant, const Slicing *slicing, Turn turn,
                       Planter *planter, double *ns) {
    if (turn.checked && !outputs_poison(turn.checked, contestant->side, false))
        return false;
    trial_enter(trial, contestant);
    if (slicing->settle_ns > 0)
        pinning_enter(contestant);
    /* A side far slower than the other gains nothing from a lead-in that costs a second. */
    int64_t lead_in = turn.led_in || *ns > 200 * MILLISECOND ? 0 : slicing->lead_in_calls;
    uint64_t seed = turn.seed;
    if (lead_in && !make_calls(trial, contestant, slicing, lead_in, ++seed, 0, ns))
        return false;
    for (double end = cpu_now_ns() + slicing->settle_ns; cpu_now_ns() < end;)
        if (!make_calls(trial, contestant, slicing, slicing->calls, ++seed, 0, ns))
            return false;
    if (slicing->cold && !slicing->fed && !buffers_flush(&trial->buffers))
        return false;
    if (turn.checked)
        align_number(trial, contestant, slicing->calls, turn.checked);
    if (!make_calls(trial, contestant, slicing, slicing->calls, turn.seed, planter_steps(planter),
                    ns))
        return false;
    pinning_leave();
    *ns = fmax(*ns, 1);
    planter_observe(planter, *ns);
    return trial_leave(contestant) && (!turn.checked || outputs_check(turn.checked, contestant) ||
                                       verify_explain("in a timed call"));
}

/* The slices of a round, by side. */
typedef struct {
    Slicing slicing;
    Planter planters[2];
    double last_ns[2], ns[2][MOST_PAIRS];
    bool preempted[MOST_PAIRS], after_first[MOST_PAIRS];
    int pairs;
    int latest; /* the side whose slice was the last thing done, or NO_SIDE */
} Slices;

static bool is_enough(const Slices *slices, double elapsed_ns, double wanted_ns) {
    int pairs = slices->pairs;
    if (pairs == MOST_PAIRS || (pairs > 0 && elapsed_ns > 500 * MILLISECOND))
        return true;
    if (pairs % 2 != 0 || elapsed_ns < wanted_ns)
        return false;
    return pairs >= (slices->slicing.alone ? FEWEST_CLEAN_PAIRS : PAIRS_WANTED) ||
           elapsed_ns > (slices->slicing.alone ? 100 : 300) * MILLISECOND;
}

typedef struct {
    long preemptions;
    double cpu_ns, clock_ns;
} Usage;

static Usage usage_now(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    timeradd(&usage.ru_utime, &usage.ru_stime, &usage.ru_utime);
    return (Usage){usage.ru_nivcsw,
                   1e9 * (double)usage.ru_utime.tv_sec + 1e3 * (double)usage.ru_utime.tv_usec,
                   cpu_now_ns()};
}

/* A stretch is there to find long calls, and those are nearly always interrupted for a moment. */
static bool was_preempted(Usage earlier, bool stretch) {
    Usage now = usage_now();
    return now.preemptions != earlier.preemptions &&
           (!stretch || now.cpu_ns - earlier.cpu_ns < 0.9 * (now.clock_ns - earlier.clock_ns));
}

/* Pairs come in twos, ABBA or BAAB by lot, so that a steady drift cancels. Long calls keep one
 * lot, which saves every other lead-in. */
static bool time_pair(Trial *trial, Slices *slices, uint64_t seed, Outputs *checked) {
    int pair = slices->pairs++;
    Usage earlier = usage_now();
    uint64_t first =
        abba_random(seed, slices->slicing.single ? 0 : (uint64_t)pair / 2) % 2 + (uint64_t)pair;
    Turn turn = {abba_random(seed + 1, (uint64_t)pair), checked, false};
    for (int i = 0; i < trial->count; i++) {
        int side = (int)((first + (uint64_t)i) % (uint64_t)trial->count);
        turn.led_in = slices->slicing.single && !checked && side == slices->latest;
        slices->latest = checked ? NO_SIDE : side;
        if (!time_slice(trial, &trial->contestants[side != trial->contestants[0].side],
                        &slices->slicing, turn, &slices->planters[side], &slices->last_ns[side]))
            return false;
        slices->ns[side][pair] = slices->last_ns[side];
    }
    slices->after_first[pair] = first % 2;
    slices->preempted[pair] = was_preempted(earlier, slices->slicing.stretch);
    return true;
}

/* The output of each slice's last call is checked, on inputs that no call has had before. */
static bool time_checked_pair(Trial *trial, Slices *slices, uint64_t seed) {
    const Slicing *slicing = &slices->slicing;
    uint64_t lot = abba_random(seed + 2, (uint64_t)slices->pairs);
    if (slicing->changing && !slicing->fresh && !feed_change(trial, slicing->changing, lot))
        return false;
    trial->call.number = latest_number(trial) + slicing->lead_in_calls + slicing->calls;
    Outputs outputs;
    bool right =
        outputs_begin(&outputs, trial, false, lot) && time_pair(trial, slices, seed, &outputs);
    outputs_end(&outputs);
    trial->turn++;
    return right;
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
        slices->after_first[kept] = slices->after_first[pair];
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
    double start = cpu_now_ns(), elapsed_ns = 0, next_check_ns = wanted_ns * 0.6;
    while (!is_enough(slices, elapsed_ns, wanted_ns)) {
        if (slices->pairs % 2 == 0 && elapsed_ns > next_move_ns) {
            if (!trial_prepare_elsewhere(trial, abba_random(~seed, (uint64_t)slices->pairs)))
                return false;
            /* Each move costs both sides a lead-in, and perhaps their scratch's page faults. */
            next_move_ns = elapsed_ns + fmax(stretch_ns, 8 * slices->last_ns[0] +
                                                             8 * slices->last_ns[trial->count - 1]);
            slices->latest = NO_SIDE;
        }
        bool checks = elapsed_ns + 2 * (slices->last_ns[0] + slices->last_ns[trial->count - 1]) >
                      next_check_ns;
        if (checks && slices->pairs > 0)
            read_device(trial);
        if (!(checks ? time_checked_pair(trial, slices, seed)
                     : time_pair(trial, slices, seed, NULL)))
            return false;
        next_check_ns = checks ? 4 * next_check_ns : next_check_ns;
        elapsed_ns = cpu_now_ns() - start;
    }
    read_device(trial);
    return true;
}

/* Where going second helps a side, the ratios fall in two heaps, and one median lands anywhere
 * between them. So each order has its own, if it has enough pairs to outvote a stray one. */
static double median_ratio(const Slices *slices, int sides) {
    static double ratios[MOST_PAIRS];
    int low = 0, high = slices->pairs;
    for (int pair = 0; pair < slices->pairs; pair++)
        ratios[slices->after_first[pair] ? --high : low++] =
            slices->ns[sides - 1][pair] / slices->ns[0][pair];
    if (low < FEWEST_OF_AN_ORDER || slices->pairs - low < FEWEST_OF_AN_ORDER)
        return median(ratios, slices->pairs);
    return sqrt(median(ratios, low) * median(ratios + low, slices->pairs - low));
}

static void answer_times(Slices *slices, int sides) {
    Answer *answer = &exchange->answer;
    double totals[2] = {0};
    for (int pair = 0; pair < slices->pairs; pair++) {
        totals[0] += slices->ns[0][pair];
        totals[1] += slices->ns[sides - 1][pair];
    }
    answer->median_ratio = median_ratio(slices, sides);
    answer->total_ratio = totals[1] / totals[0];
    answer->calls = slices->slicing.calls * slices->pairs;
    for (int side = 0; side < sides; side++) {
        answer->ns[side] = median(slices->ns[side], slices->pairs) / (double)slices->slicing.calls;
        answer->mean_ns[side] = totals[side] / (double)answer->calls;
    }
}

static void answer_gate(const Trial *trial, int pairs) {
    const abba_device *device = trial->buffers.device;
    Answer *answer = &exchange->answer;
    answer->ungated =
        device && device->start_gated && (!trial->gated || 2 * trial->gate_failures > pairs);
    for (int i = 0; !answer->ungated && i < trial->count; i++)
        answer->launch_ns[trial->contestants[i].side] = trial->contestants[i].launch_ns;
}

/* A side alone first reaches the state that it would keep: its tables in the caches, its branches
 * learnt, its threads awake and the clock settled. */
static bool warm_up(Trial *trial, Slices *slices, uint64_t seed) {
    for (double end = cpu_now_ns() + 3 * MILLISECOND; cpu_now_ns() + slices->last_ns[0] < end;) {
        if (!time_pair(trial, slices, ++seed, NULL))
            return false;
        slices->pairs = 0;
    }
    return true;
}

static bool time_slices(Trial *trial, const Job *job, const double first_ns[2], double setup_ns) {
    static Slices slices;
    const Answer *answer = &exchange->answer;
    double call_ns[2] = {0};
    slices.pairs = 0;
    slices.latest = NO_SIDE;
    slices.slicing = (Slicing){.cold = job->cold,
                               .alone = job->alone,
                               .stretch = job->stretch_ns > 0,
                               .fresh = answer->fresh ? answer->replaceable : 0,
                               .changing = job->feed == FEED_ONE ? 0 : feed_replaceable(trial, 0)};
    slices.slicing.fed = slices.slicing.fresh || trial->buffers.in_place;
    buffers_unlock(&trial->buffers, slices.slicing.fresh);
    if (!choose_gate(trial, &slices.slicing) ||
        !choose_slicing(trial, first_ns, &slices.slicing, call_ns))
        return false;
    for (int i = 0; i < trial->count; i++) {
        Contestant *contestant = &trial->contestants[i];
        slices.last_ns[contestant->side] = call_ns[i] * (double)slices.slicing.calls;
        planter_start(&slices.planters[contestant->side], contestant->plant,
                      slices.last_ns[contestant->side], job->order_seed);
        if (trial->buffers.device && trial->buffers.device->delay)
            slices.planters[contestant->side].ns_per_step = 1;
        contestant->call.number = latest_number(trial);
    }
    double wanted_ns = job->alone ? fmax(fmax(5 * MILLISECOND, job->stretch_ns), setup_ns / 4)
                                  : fmax(10 * MILLISECOND, 3 * setup_ns);
    if ((job->alone && !warm_up(trial, &slices, ~job->order_seed)) ||
        !time_pairs(trial, &slices, job->order_seed, wanted_ns))
        return false;
    answer_gate(trial, slices.pairs);
    drop_preempted(&slices);
    answer_times(&slices, trial->count);
    return buffers_lock(&trial->buffers, slices.slicing.fresh);
}

/* Making a large input anew changes what is cached, but that is the lesser fault if a side gains
 * from having seen it. The test takes some eighty calls, so a long one must have changed. */
static bool test_dear_inputs(Trial *trial, uint64_t seed, double longest_ns) {
    Answer *answer = &exchange->answer;
    bool changed = fabs(log(answer->median_ratio)) > log(1.1), matters = false;
    if (answer->replaceable == feed_all(trial) || longest_ns > (changed ? 50 : 0.5) * MILLISECOND)
        return true;
    if (!feed_test(trial, feed_all(trial), seed, &matters))
        return false;
    answer->fresh |= matters;
    answer->replaceable = matters ? feed_all(trial) : answer->replaceable;
    return true;
}

/* Where a call is too long to test, or follows a flush anyway, fresh inputs cost next to nothing.
 */
static bool time_as_fed(Trial *trial, const Job *job, const double first_ns[2], double setup_ns) {
    Answer *answer = &exchange->answer;
    bool tests = job->feed == FEED_TESTED && !trial->buffers.device;
    answer->fresh = job->feed == FEED_FRESH;
    answer->replaceable = answer->fresh ? job->replaceable : 0;
    answer->lasting = trial_inputs(trial) & ~answer->replaceable;
    if (!time_slices(trial, job, first_ns, setup_ns))
        return false;
    if (!tests)
        return true;
    double longest_ns = fmax(answer->ns[0], answer->ns[trial->count - 1]);
    answer->replaceable = feed_replaceable(trial, longest_ns);
    answer->fresh = answer->replaceable && (job->cold || longest_ns > 5 * MILLISECOND);
    if (answer->replaceable && !answer->fresh &&
        !feed_test(trial, answer->replaceable, job->order_seed, &answer->fresh))
        return false;
    if (job->thorough && !test_dear_inputs(trial, job->order_seed, longest_ns))
        return false;
    answer->lasting = trial_inputs(trial) & ~answer->replaceable;
    answer->learnable = feed_files(trial) && longest_ns < MILLISECOND;
    /* Calls that take far longer than any predictor remembers need not be timed again. */
    bool stands = fmin(answer->ns[0], answer->ns[trial->count - 1]) > 200 * MILLISECOND;
    return !answer->fresh || stands || time_slices(trial, job, first_ns, setup_ns);
}

bool time_trial(Trial *trial, const Job *job, const double first_ns[2], double setup_ns) {
    return pinning_start(trial) && time_as_fed(trial, job, first_ns, setup_ns) &&
           (pinning_stop(trial) || time_as_fed(trial, job, first_ns, setup_ns));
}
