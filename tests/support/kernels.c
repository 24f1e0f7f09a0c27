#include "support/kernels.h"

#include "support/test.h"
#include "worker/answer.h"
#include "worker/case.h"
#include "worker/cpu.h"
#include "worker/verify.h"

#include <math.h>
#include <sys/mman.h>

static const abba_caches usual_caches = {32 << 10, 1 << 20, 32 << 20};

typedef struct {
    const void *const *inputs;
    KernelInspector inspect; /* NULL: compare with the reference */
    void *context;
} Test;

bool runs_here(const abba_version *version) {
    if (!version->isa || cpu_has(version->isa))
        return true;
    say_skipped(version->isa, "this CPU lacks it");
    return false;
}

static const Library *built_in_kernels(void) {
    static Exchange own_exchange;
    static Library library;
    exchange = &own_exchange;
    if (!library.count && !library_load(&library, 0, g_getenv("KERNEL_MODULE")))
        fail_msg("%s", exchange->answer.reason);
    return &library;
}

static bool call_and_inspect(Trial *trial, const Test *test, const char *label) {
    for (int i = 0; i < trial->buffers.count; i++) {
        const Buffer *buffer = &trial->buffers.each[i];
        if (buffer->declared->role == ABBA_OUTPUT) {
            memset(buffer->host, 0xff, buffer->bytes);
        } else if (test->inputs && test->inputs[i]) {
            size_t open = buffer->open_end - buffer->open_begin;
            mprotect(buffer->open_begin, open, PROT_READ | PROT_WRITE);
            memcpy(buffer->host, test->inputs[i], buffer->bytes);
            mprotect(buffer->open_begin, open, PROT_READ);
        }
    }
    Contestant *contestant = &trial->contestants[0];
    double ns = 0;
    contestant->call.number = -1;
    trial_enter(trial, contestant);
    if (!trial_call(trial, contestant, 1, NULL, 0, &ns) || !trial_leave(contestant) ||
        !buffers_intact(&trial->buffers, false))
        return false;
    test->inspect(&contestant->call, label, test->context);
    return true;
}

static void run_one(const Job *job, const Test *test) {
    const JobSide *side = &job->sides[0];
    g_autofree char *label = g_strdup_printf("%s: %s %s, %d threads", job->case_text, side->version,
                                             side->isa, side->threads);
    Trial trial;
    double ns[2];
    bool right = trial_open(&trial, job, built_in_kernels(), PLACE_AT_END) &&
                 (test->inspect ? call_and_inspect(&trial, test, label)
                                : verify(&trial, DEPTH_THOROUGH, 1, ns));
    trial_close(&trial);
    if (!right)
        fail_msg("%s: %s", label, exchange->answer.reason);
}

static void run_all(const char *case_text, abba_caches caches, const Test *test) {
    const Library *library = built_in_kernels();
    exchange->answer = (Answer){0};
    const abba_operator *op = case_operator(library, case_text);
    if (!op)
        fail_msg("%s", exchange->answer.reason);
    Job job = {.device = "cpu", .side_count = 1, .input_seed = 1, .caches = caches};
    g_strlcpy(job.case_text, case_text, sizeof job.case_text);
    int runs = 0;
    const abba_version *version;
    for (int i = 0; (version = library_version_at(library, i)); i++) {
        if (!g_str_equal(version->op, op->name) || (version->flags & ABBA_COMPUTES_NOTHING) ||
            !runs_here(version))
            continue;
        g_strlcpy(job.sides[0].version, version->name, NAME_SIZE);
        g_strlcpy(job.sides[0].isa, version->isa ? version->isa : "", NAME_SIZE);
        for (job.sides[0].threads = 1; job.sides[0].threads <= 3; job.sides[0].threads += 2, runs++)
            run_one(&job, test);
    }
    assert_true(runs > 0);
}

void for_each_version(const char *case_text, const void *const *inputs, KernelInspector inspect,
                      void *context) {
    run_all(case_text, usual_caches, &(Test){inputs, inspect, context});
}

void assert_all_versions_match_reference(const char *case_text, abba_caches caches) {
    run_all(case_text, caches, &(Test){0});
}

typedef struct {
    const float *values;
    int64_t count;
    double tolerance;
} Expectation;

static void expect(const abba_call *call, const char *label, void *context) {
    const Expectation *expected = context;
    int last = ABBA_MAX_BUFFERS - 1;
    while (last > 0 && !call->buffers[last])
        last--;
    assert_int_equal(call->layout.elements[last], expected->count);
    const float *output = call->buffers[last];
    for (int64_t i = 0; i < expected->count; i++)
        if (output[i] != expected->values[i] &&
            !(fabsf(output[i] - expected->values[i]) <= expected->tolerance))
            fail_msg("%s: element %lld is %.9g, not %.9g", label, (long long)i, output[i],
                     expected->values[i]);
}

void assert_all_versions_give(const char *case_text, const void *const *inputs,
                              const float *expected, int64_t count, double tolerance) {
    for_each_version(case_text, inputs, expect, &(Expectation){expected, count, tolerance});
}
