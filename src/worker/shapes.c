#include "worker/jobs.h"

#include "worker/answer.h"
#include "worker/case.h"
#include "worker/verify.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_LARGEST = 70, MOST_BYTES = 1 << 20, MOST_STEPS = 1 << 22, MOST_DRAWS = 1000 };

typedef struct {
    uint64_t seed, drawn;
} Lots;

static int64_t draw_below(Lots *lots, int64_t limit) {
    return (int64_t)(abba_random(lots->seed, lots->drawn++) % (uint64_t)limit);
}

/* Tiny values, values next to a multiple of a vector's width, and any others. */
static int64_t draw_value(Lots *lots, const abba_parameter *parameter) {
    int64_t most = parameter->largest_in_a_check ? parameter->largest_in_a_check : DEFAULT_LARGEST;
    if (parameter->max && most > parameter->max)
        most = parameter->max;
    if (most < parameter->min)
        most = parameter->min;
    int64_t kind = draw_below(lots, 4), value = 0;
    if (kind == 0) {
        value = parameter->min + draw_below(lots, 7);
    } else if (kind == 1) {
        int64_t width = 4 << draw_below(lots, 3);
        value = width * (1 + draw_below(lots, 4));
        value += draw_below(lots, 3) - 1;
    }
    if (kind > 1 || value < parameter->min || value > most)
        value = parameter->min + draw_below(lots, most - parameter->min + 1);
    return value;
}

static void draw_case(Lots *lots, const abba_operator *op, abba_call *call, char *text) {
    snprintf(text, TEXT_SIZE, "%s", op->name);
    for (int i = 0; i < operator_parameter_count(op); i++) {
        const abba_parameter *parameter = &op->parameters[i];
        if (!parameter->choices) {
            call->parameters[i] = draw_value(lots, parameter);
            append(text, TEXT_SIZE, " %s=%" PRId64, parameter->name, call->parameters[i]);
            continue;
        }
        int length = 0, count = 1;
        while (choice_at(parameter->choices, count, &length))
            count++;
        call->parameters[i] = draw_below(lots, count);
        const char *choice = choice_at(parameter->choices, call->parameters[i], &length);
        append(text, TEXT_SIZE, " %s=%.*s", parameter->name, length, choice);
    }
}

static bool draw_small_case(Lots *lots, const abba_operator *op, char *text) {
    for (int i = 0; i < MOST_DRAWS; i++) {
        abba_call call = {0};
        draw_case(lots, op, &call, text);
        if (!case_describe(op, &call) && case_buffer_bytes(op, &call.layout) <= MOST_BYTES &&
            call.layout.work.flops <= MOST_STEPS)
            return true;
    }
    return answer_skip("no small random shape is valid for %s; check it on a suite", op->name);
}

static bool check_shape(const Job *job, const Library *libraries, Placement placement) {
    Trial trial;
    double ns[2];
    bool right = trial_open(&trial, job, libraries, placement) &&
                 verify(&trial, DEPTH_THOROUGH, job->order_seed, ns) &&
                 verify(&trial, DEPTH_SAMPLE, ~job->order_seed, ns);
    trial_close(&trial);
    return right;
}

void job_shapes(const Job *job, const Library *libraries) {
    static const Placement placements[] = {PLACE_AT_END, PLACE_AT_START, PLACE_AT_END,
                                           PLACE_ANYWHERE, PLACE_FOR_TIMING};
    const abba_caches caches[] = {
        job->caches, {64, 256, 1024}, {256, 2048, 8192}, {1024, 16384, 65536}};
    const abba_operator *op = case_operator(libraries, job->case_text);
    Answer *answer = &exchange->answer;
    Lots lots = {.seed = job->order_seed};
    Job one = *job;
    for (int i = 0; op && i < job->shapes && draw_small_case(&lots, op, one.case_text); i++) {
        one.sides[0].threads = 1 + i % 3;
        one.caches = caches[i % 4];
        one.input_seed = abba_random(job->input_seed, (uint64_t)i);
        one.order_seed = abba_random(job->order_seed, (uint64_t)i);
        answer->shape[0] = '\0';
        append(answer->shape, sizeof answer->shape, "%s, %d threads, L1 of %" PRId64 " bytes",
               one.case_text, one.sides[0].threads, one.caches.l1);
        answer->status = STATUS_OK;
        if (check_shape(&one, libraries, placements[i % 5]))
            answer->shapes_checked++;
        else if (!answer_is_skip(answer->status))
            return;
    }
    /* A version may decline some shapes. It is skipped only if it declined them all. */
    if (answer->shapes_checked > 0)
        answer->status = STATUS_OK;
    else if (answer->status == STATUS_DECLINED)
        answer->status = STATUS_SKIPPED;
}
