/* Tests whether a side gains from having seen its inputs, as it does if the processor learns its
 * branches or if it remembers results. A call on inputs that were just made again is set against
 * one on new inputs, so that nothing but their values differs. It also looks for inputs that take
 * far longer than others, since a round's one input would seldom be among them. */
#include "worker/feed.h"

#include "worker/cpu.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_PAIRS = 4, MOST_PAIRS = 256, LEARNING_CALLS = 3, CONFIRMATIONS = 8 };

#define TEST_NS 1e6
#define LEARNING_NS 10e3
/* A difference matters if it is this share of the call, and this many standard errors. */
#define LEAST_SHARE 0.02
#define LEAST_ERRORS 3.0
/* One input is dearer than another at this many times its cost, and beyond the clock's own noise.
 */
#define DEARER 1.5
#define CLOCK_NOISE_NS 50

typedef struct {
    Trial *trial;
    Contestant *contestant;
    unsigned inputs;
    uint64_t known, lots; /* the seed of the inputs to learn, and of the next draw */
} Test;

static bool call_on(Test *test, uint64_t seed, double *ns) {
    return feed_call(test->trial, test->contestant,
                     (FreshCalls){test->inputs, .calls = 1, .seed = seed}, ns);
}

static bool learn(Test *test, double for_ns) {
    double ns, end = cpu_now_ns() + for_ns;
    bool right = call_on(test, test->known, &ns);
    for (int calls = 1; right && (calls < LEARNING_CALLS || cpu_now_ns() < end); calls++)
        right = feed_call(test->trial, test->contestant, (FreshCalls){.calls = 1}, &ns);
    return right;
}

static int by_value(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* By the mean of the middle half, and the error that the quartiles' distance implies. */
static bool stands_out(double *gains, double *known_ns, int count) {
    qsort(gains, (size_t)count, sizeof *gains, by_value);
    qsort(known_ns, (size_t)count, sizeof *known_ns, by_value);
    int low = count / 4, high = count - 1 - low;
    double mean = 0;
    for (int i = low; i <= high; i++)
        mean += gains[i] / (high - low + 1);
    double error = (gains[high] - gains[low]) / sqrt(count);
    return fabs(mean) > fmax(LEAST_ERRORS * error, LEAST_SHARE * known_ns[count / 2]);
}

static bool compare_calls(Test *test, int effort, bool *differ) {
    double gains[MOST_PAIRS], known_ns[MOST_PAIRS], end = cpu_now_ns() + effort * TEST_NS;
    int pairs = 0;
    for (; pairs < MOST_PAIRS && (pairs < effort * FEWEST_PAIRS || cpu_now_ns() < end); pairs++) {
        uint64_t lot = abba_random(test->known, test->lots++);
        const uint64_t seeds[] = {test->known, lot};
        double ns[2];
        for (uint64_t turn = 0; turn < 2; turn++)
            if (!learn(test, LEARNING_NS) ||
                !call_on(test, seeds[(lot + turn) % 2], &ns[(lot + turn) % 2]))
                return false;
        gains[pairs] = ns[1] - ns[0];
        known_ns[pairs] = ns[0];
    }
    *differ = stands_out(gains, known_ns, pairs);
    return true;
}

/* Draws two inputs at a time, and repeats them for as long as the same one is the dearer. */
static bool seek_dear_input(Test *test, bool *found) {
    double end = cpu_now_ns() + 2 * TEST_NS;
    for (int pairs = 0; !*found && pairs < MOST_PAIRS && (!pairs || cpu_now_ns() < end); pairs++) {
        uint64_t lot = abba_random(test->known, test->lots++);
        int lead = 0, tries = 0;
        for (; abs(lead) == tries && tries < CONFIRMATIONS; tries++) {
            double ns[2];
            for (int turn = tries; turn < tries + 2; turn++)
                if (!call_on(test, lot + (uint64_t)(turn % 2), &ns[turn % 2]))
                    return false;
            lead += (ns[0] > DEARER * ns[1] + CLOCK_NOISE_NS) -
                    (ns[1] > DEARER * ns[0] + CLOCK_NOISE_NS);
        }
        *found = abs(lead) == CONFIRMATIONS;
    }
    return true;
}

/* A quick look, and a longer one to confirm it. */
bool feed_test(Trial *trial, unsigned inputs, uint64_t seed, bool *matters) {
    *matters = false;
    buffers_unlock(&trial->buffers, inputs);
    for (int i = 0; i < trial->count && !*matters; i++) {
        Test test = {trial, &trial->contestants[i], inputs, seed, 0};
        trial_enter(trial, test.contestant);
        if (!learn(&test, TEST_NS / 2) || !compare_calls(&test, 1, matters) ||
            (*matters && !compare_calls(&test, 4, matters)) || !seek_dear_input(&test, matters) ||
            !trial_leave(test.contestant))
            return false;
    }
    return buffers_lock(&trial->buffers, inputs);
}
