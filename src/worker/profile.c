/* Calls the sides in turn under the preloaded sampler, and tells it whose call is running. */
#include "worker/jobs.h"

#include "worker/answer.h"
#include "worker/cpu.h"
#include "worker/feed.h"
#include "worker/pinning.h"
#include "worker/sampler_protocol.h"

#include <dlfcn.h>

/* Long enough for a side's cold start to be lost in it. Threads of a side's own spin on for some
 * milliseconds into the other's slice. */
#define SLICE_NS 2e6
#define OWN_THREADS_SLICE_NS 50e6

static Sampler *sampler;

static struct {
    void (*run)(abba_call *call);
    int side;     /* or NO_SIDE, to warm up */
    bool by_call; /* there is other work between the calls, which must not be counted */
} turn;

static void run_marked(abba_call *call) {
    if (turn.by_call)
        sampler->begin();
    sampler->side = turn.side;
    turn.run(call);
    sampler->side = NO_SIDE;
    if (turn.by_call)
        sampler->end(turn.side);
}

static bool run_slice(Trial *trial, const Job *job, Contestant *contestant, FreshCalls wanted,
                      bool counts) {
    const abba_version *version = contestant->version;
    abba_version marked = *version;
    marked.run = run_marked;
    turn.run = version->run;
    turn.side = counts ? contestant->side + job->profile.first_side : NO_SIDE;
    turn.by_call = counts && job->profile.counts && (wanted.inputs || wanted.cold);
    bool by_slice = counts && job->profile.counts && !turn.by_call;
    double ns;
    trial_enter(trial, contestant);
    contestant->version = &marked;
    if (by_slice)
        sampler->begin();
    bool right = wanted.inputs || wanted.cold
                     ? feed_call(trial, contestant, wanted, &ns)
                     : trial_call(trial, contestant, wanted.calls, NULL, 0, &ns);
    if (by_slice)
        sampler->end(turn.side);
    contestant->version = version;
    return right && trial_leave(contestant);
}

/* The first pair, and those that find the length of a slice, are the warm-up. */
static bool run_pairs(Trial *trial, const Job *job) {
    FreshCalls wanted = {
        .inputs = job->feed == FEED_FRESH ? job->replaceable : 0, .cold = job->cold, .calls = 1};
    double slice_ns = trial->own_threads ? OWN_THREADS_SLICE_NS : SLICE_NS, spent_ns = 0;
    bool counts = false;
    buffers_unlock(&trial->buffers, wanted.inputs);
    for (uint64_t pair = 0; spent_ns < job->profile.ns; pair++) {
        double start = cpu_now_ns();
        uint64_t first = abba_random(job->order_seed, pair / 2) % 2 + pair;
        wanted.seed = abba_random(~job->order_seed, pair);
        for (uint64_t i = first; i < first + (uint64_t)trial->count; i++)
            if (!run_slice(trial, job, &trial->contestants[i % (uint64_t)trial->count], wanted,
                           counts))
                return false;
        double ns = cpu_now_ns() - start;
        spent_ns += counts ? ns : 0;
        exchange->answer.calls += counts ? wanted.calls : 0;
        if (ns < slice_ns * trial->count)
            wanted.calls *= 2;
        else
            counts = true;
    }
    return buffers_lock(&trial->buffers, wanted.inputs);
}

void job_profile(const Job *job, const Library *libraries) {
    if (!(sampler = dlsym(RTLD_DEFAULT, "abba_sampler"))) {
        answer_fail("abba-sampler.so could not be preloaded into the worker");
        return;
    }
    Trial trial;
    if (job->alone)
        pinning_visit(job->order_seed >> 32);
    if (trial_open(&trial, job, libraries,
                   job->ordinary_pages ? PLACE_ON_ORDINARY_PAGES : PLACE_FOR_TIMING) &&
        pinning_start(&trial) && run_pairs(&trial, job))
        sampler->note_peak(job->profile.first_side);
    trial_close(&trial);
}
