/* Untimed calls whose outputs are checked: the first, many in a row, and on changing inputs. */
#include "worker/verify.h"

#include "worker/answer.h"
#include "worker/cpu.h"
#include "worker/feed.h"
#include "worker/outputs.h"

enum { FEWEST_IN_A_ROW = 8, MOST_IN_A_ROW = 256, MOST_CHANGES = 64 };

/* A series goes on past its fewest while it is this brief, and a row stops short once this long. */
#define BRIEF_NS 2e6
#define LONG_NS 500e6
#define CHEAP_CHECK_NS 10e6

#define WITHOUT_FILES "on seeded values in place of the file's (see ABBA_FILE_ONLY)"

static bool call_once(Trial *trial, Outputs *outputs, Contestant *contestant, bool inspect,
                      double *ns) {
    answer_enter(contestant->side);
    trial->suspect.output = NULL;
    if (!outputs_poison(outputs, contestant->side, true))
        return false;
    contestant->call.number = trial->call.number - 1;
    trial_enter(trial, contestant);
    return trial_call(trial, contestant, 1, NULL, 0, ns) && trial_leave(contestant) &&
           (!inspect || trial_inspect_pool(trial, contestant)) &&
           buffers_intact(&trial->buffers, inspect);
}

/* A comparison's mask, or a copy from a file, can be the very NaN that is the poison. Only another
 * call, on other poison, tells that from an element that was never written. */
static bool clear_suspect(Trial *trial, Outputs *outputs, Contestant *contestant) {
    Suspect suspect = trial->suspect;
    Answer failure = exchange->answer;
    unsigned output = 1U << suspect.output->index;
    exchange->answer.status = STATUS_OK;
    *exchange->answer.reason = '\0';
    trial->writes_ones |= output;
    if (call_once(trial, outputs, contestant, false, &(double){0}) && poison_is_result(suspect))
        return true;
    trial->writes_ones &= ~output;
    exchange->answer = failure;
    return false;
}

/* The before side goes first, so that where there is no reference it is the one that is kept. */
static bool call_each(Trial *trial, Outputs *outputs, bool inspect, double ns[2]) {
    int first = trial->keeps_scratch ? trial->latest : trial->contestants[0].side != 0;
    for (int turn = 0; turn < trial->count; turn++) {
        Contestant *contestant = &trial->contestants[trial->latest = turn ^ first];
        if (!call_once(trial, outputs, contestant, inspect, &ns[trial->latest]))
            return false;
        while (!outputs_check(outputs, contestant))
            if (!trial->suspect.output || !clear_suspect(trial, outputs, contestant))
                return false;
        outputs_note_error(outputs, contestant);
        trial->keeps_scratch = false;
    }
    trial->turn++;
    return true;
}

bool verify_explain(const char *when) {
    Answer *answer = &exchange->answer;
    if (answer->status == STATUS_FAILED)
        append(answer->reason, sizeof answer->reason, ", %s; its first call was right", when);
    return false;
}

static bool call_in_a_row(Trial *trial, Outputs *outputs, const double first_ns[2]) {
    double start = cpu_now_ns(), ns[2];
    double next_ns = first_ns[0] + first_ns[trial->count - 1];
    for (int calls = 1; calls < MOST_IN_A_ROW; calls++) {
        if (cpu_now_ns() - start + next_ns > (calls < FEWEST_IN_A_ROW ? LONG_NS : BRIEF_NS))
            break;
        trial->call.number++;
        if (!call_each(trial, outputs, false, ns))
            return verify_explain("on a later call");
        next_ns = ns[0] + ns[trial->count - 1];
    }
    return true;
}

static bool call_on_other_poison(Trial *trial, Outputs *outputs) {
    double ns[2];
    while (trial->turn < (trial->buffers.scratch ? SCRATCH_TURNS : POISON_TURNS)) {
        trial->call.number++;
        if (!call_each(trial, outputs, false, ns))
            return verify_explain("on a later call, with other poison");
    }
    return true;
}

bool verify(Trial *trial, Depth depth, uint64_t seed, double ns[2]) {
    Outputs outputs;
    trial->call.number = (int64_t)(abba_random(seed, 0) >> 40);
    double start = cpu_now_ns();
    bool right = outputs_begin(&outputs, trial, depth != DEPTH_SAMPLE, seed) &&
                 call_each(trial, &outputs, depth != DEPTH_SAMPLE, ns);
    trial->checks_cheaply |= depth == DEPTH_IN_A_ROW && cpu_now_ns() - start < CHEAP_CHECK_NS;
    right = right && (depth != DEPTH_IN_A_ROW || call_in_a_row(trial, &outputs, ns));
    right = right && (depth != DEPTH_EVERY_POISON || call_on_other_poison(trial, &outputs));
    if (right && depth > DEPTH_THOROUGH)
        outputs_weigh_hooks(&outputs);
    outputs_end(&outputs);
    return right;
}

bool verify_again(Trial *trial, uint64_t seed, const double first_ns[2]) {
    Outputs outputs;
    bool right =
        outputs_begin(&outputs, trial, true, seed) && call_in_a_row(trial, &outputs, first_ns);
    outputs_end(&outputs);
    return right;
}

static bool verify_sample(Trial *trial, uint64_t seed) {
    double ns[2];
    return verify(trial, DEPTH_SAMPLE, seed, ns);
}

bool verify_on_before_inputs(Trial *trial, uint64_t seed) {
    bool *differ = &exchange->answer.inputs_differ;
    *differ = trial->held;
    if (trial->held || trial->count < 2)
        return true;
    return feed_from_before(trial, differ) &&
           (!*differ || trial->own_checks || verify_sample(trial, seed) ||
            verify_explain("on the before side's inputs (see --vary tolerance)"));
}

/* A result that is remembered in scratch lasts only if that is left alone. */
static bool verify_changed(Trial *trial, Depth depth, uint64_t seed) {
    double ns[2];
    trial->keeps_scratch = trial->buffers.scratch;
    bool right = verify(trial, depth, seed, ns), kept = trial->keeps_scratch;
    trial->keeps_scratch = false;
    return right || verify_explain(trial->files_aside ? WITHOUT_FILES
                                   : kept ? "after its inputs changed, on the scratch that it left"
                                          : "after its inputs changed");
}

bool verify_on_used_scratch(Trial *trial, uint64_t seed) {
    if (!trial->buffers.scratch)
        return true;
    return feed_change(trial, feed_all(trial), seed) && trial_prepare_elsewhere(trial, seed) &&
           verify_changed(trial, DEPTH_SAMPLE, seed);
}

/* A result that is remembered by a few values, or by a weak digest, misses a small change. So does
 * a sample of the output. The sides share their scratch, so they keep it by turns. */
static bool change_inputs(Trial *trial, uint64_t seed) {
    double start = cpu_now_ns();
    uint64_t kinds = trial->checks_cheaply ? CHANGE_KINDS : CHANGE_STRETCH + 1;
    uint64_t each = trial->buffers.scratch ? (uint64_t)trial->count : 1;
    for (uint64_t i = 0; i < MOST_CHANGES * each; i++) {
        if (i % each == 0 && cpu_now_ns() - start > (i / each < kinds ? LONG_NS : BRIEF_NS))
            break;
        uint64_t next = abba_random(seed, i);
        Change change = (Change)(i / each % kinds);
        if (!feed_change_part(trial, change, next) ||
            !verify_changed(trial, change > CHANGE_STRETCH ? DEPTH_THOROUGH : DEPTH_SAMPLE, next))
            return false;
    }
    return true;
}

/* Whether the sides are right on their first call when those inputs change after `prepare`. */
static bool survives(Trial *trial, unsigned inputs, bool seed_first, uint64_t seed) {
    exchange->answer.status = STATUS_OK;
    if (seed_first)
        feed_announce(trial, seed);
    return trial_prepare_elsewhere(trial, seed) && feed_change(trial, inputs, seed) &&
           verify_sample(trial, seed);
}

/* `prepare` may plan from the seed. It may not read values, but one that packs some inputs and
 * leaves the call others to work on can still be measured. */
static unsigned find_held(Trial *trial, uint64_t seed) {
    unsigned all = feed_all(trial), held = 0;
    if (survives(trial, all, false, seed))
        return 0;
    if (survives(trial, all, true, seed + 1))
        return HELD_ALL;
    for (unsigned i = 0; i < ABBA_MAX_BUFFERS; i++)
        if ((all >> i & 1) && !survives(trial, 1U << i, false, seed + 2 + i))
            held |= 1U << i;
    return held == all ? 0 : held;
}

static bool takes_seeded_values(const Trial *trial) {
    for (int i = 0; i < trial->buffers.count; i++)
        for (int contract = 0; contract < trial->contract_count; contract++)
            if (trial->contracts[contract].op->buffers[i].pattern == ABBA_FILE_ONLY)
                return false;
    return true;
}

/* A file never changes, so only other values can show that a result is remembered. */
static bool change_files(Trial *trial, uint64_t seed) {
    Answer *answer = &exchange->answer;
    unsigned files = feed_files(trial) & ~trial->held;
    if (!files || !takes_seeded_values(trial)) {
        if (files && !feed_all(trial))
            append(answer->unchecked, TEXT_SIZE,
                   "its inputs can only be the files', so a remembered result would pass");
        return true;
    }
    trial->files_aside = true;
    append(answer->doing, TEXT_SIZE, ", " WITHOUT_FILES);
    if (!change_inputs(trial, seed))
        return false;
    trial->files_aside = false;
    *answer->doing = '\0';
    return feed_change(trial, feed_all(trial) | files, trial->call.seed);
}

bool verify_on_changing_inputs(Trial *trial, uint64_t seed) {
    if (trial->held == HELD_ALL || (change_inputs(trial, seed) && change_files(trial, seed + 1)))
        return true;
    Answer *answer = &exchange->answer, failure = *answer;
    bool prepares = trial->contestants[0].version->prepare ||
                    trial->contestants[trial->count - 1].version->prepare;
    if (prepares && !trial->held)
        failure.held = find_held(trial, ~seed);
    *answer = failure;
    return false;
}
