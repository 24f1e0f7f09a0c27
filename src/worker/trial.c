#include "worker/trial.h"

#include "worker/answer.h"
#include "worker/case.h"
#include "worker/cpu.h"
#include "worker/special.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static uint64_t worker_float_mode;

static void ignore_note(const char *key, const char *value) {
    (void)key, (void)value;
}

const char *device_open(const abba_device *device, abba_note note) {
    static const abba_device *opened;
    const char *cause = device == opened ? NULL : device->open(note);
    if (!cause)
        opened = device;
    return cause;
}

/* The sides may differ in alignment, in the room of a varying output, and in their scratch, of
 * which either may have more at the end. The trial's buffers then serve both. */
static bool merge_buffers(Trial *trial, const abba_operator *op, const abba_layout *layout) {
    int own_count = operator_buffer_count(op), count = operator_buffer_count(trial->op);
    for (int i = 0; i < own_count || i < count; i++) {
        abba_buffer *shared = &trial->merged.buffers[i];
        const abba_buffer *own = i < own_count ? &op->buffers[i] : shared;
        int64_t *elements = &trial->call.layout.elements[i];
        int64_t wanted = i < own_count ? layout->elements[i] : 0;
        if (i >= count)
            *shared = *own, *elements = 0;
        bool scratch = own->role == ABBA_SCRATCH;
        bool elastic = scratch || (own->varying && own->role == ABBA_OUTPUT);
        if (own->role != shared->role || own->type != shared->type ||
            element_size(own) != element_size(shared) || !own->varying != !shared->varying ||
            (!scratch && (i >= count || i >= own_count)) || (!elastic && wanted != *elements))
            return false;
        *elements = wanted > *elements ? wanted : *elements;
        shared->alignment = own->alignment > shared->alignment ? own->alignment : shared->alignment;
    }
    return true;
}

unsigned trial_inputs(const Trial *trial) {
    unsigned inputs = 0;
    for (int i = 0; i < trial->buffers.count; i++)
        inputs |= (unsigned)is_read(&trial->op->buffers[i]) << i;
    return inputs;
}

abba_call trial_contract_call(const Trial *trial, int contract) {
    abba_call call = trial->contracts[contract].call;
    memcpy(call.buffers, trial->call.buffers, sizeof call.buffers);
    if (trial->files_aside)
        memset(call.files, 0, sizeof call.files);
    call.seed = trial->call.seed;
    call.number = trial->call.number;
    return call;
}

/* Each side reads the case by its own operator, whose parameters may have another order. */
static bool choose_version(Contestant *contestant, Trial *trial, const Job *job) {
    const JobSide *side = &job->sides[contestant->side];
    const abba_operator *op = case_operator(contestant->library, job->case_text);
    if (!op || !case_parse(op, job->case_text, &contestant->call))
        return false;
    trial->contracts[contestant->side] = (Contract){op, contestant->call};
    trial->contracts[contestant->side].call.threads = 0;
    if (!merge_buffers(trial, op, &contestant->call.layout)) {
        answer_skip("the two sides declare different buffers for %s", op->name);
        exchange->answer.status = STATUS_OTHER_BUFFERS;
        return false;
    }
    int64_t most = contestant->library->modules[0]->max_elements;
    for (int i = 0; i < operator_buffer_count(op); i++)
        if (contestant->call.layout.elements[i] > most)
            return answer_end(STATUS_DECLINED,
                              "buffer '%s' has %" PRId64 " elements, and this build's index type "
                              "ends at %" PRId64,
                              op->buffers[i].name, contestant->call.layout.elements[i], most);
    contestant->version =
        library_version(contestant->library, op->name, side->version, job->device, side->isa);
    if (!contestant->version) {
        /* A name, or an instruction set, is a choice of the user's that not every operator has. */
        if (!*side->version && (!*side->isa || cpu_has(side->isa)))
            exchange->answer.status = STATUS_DECLINED;
        return false;
    }
    unsigned flags = contestant->version->flags;
    contestant->computes = !(flags & ABBA_YARDSTICK) || !(flags & ABBA_COMPUTES_NOTHING);
    trial->own_threads |= flags & ABBA_OWN_THREADS;
    return true;
}

static bool prepare(const Trial *trial, Contestant *contestant) {
    for (int i = 0; i < trial->buffers.count; i++)
        contestant->call.buffers[i] = trial->buffers.each[i].address;
    trial_enter(trial, contestant);
    const abba_version *version = contestant->version;
    const char *declined = version->prepare ? version->prepare(&contestant->call) : NULL;
    if (!trial_leave(contestant))
        return false;
    contestant->prepared = !declined;
    Status status = version->flags & ABBA_YARDSTICK ? STATUS_SKIPPED : STATUS_DECLINED;
    return !declined || answer_end(status, "%s declines: %s", version->name, declined);
}

static bool prepare_all(Trial *trial, uint64_t seed) {
    if (!buffers_restore(&trial->buffers))
        return false;
    double start = cpu_now_ns();
    for (int i = 0; i < trial->count; i++) {
        trial->gaps[i] = malloc(2048 + abba_random(seed, (uint64_t)i) % 8192);
        if (!prepare(trial, &trial->contestants[i]))
            return false;
    }
    trial->prepare_ns = cpu_now_ns() - start;
    return true;
}

bool trial_open(Trial *trial, const Job *job, const Library *libraries, Placement placement) {
    abba_call blank = {.caches = job->caches, .seed = job->input_seed};
    int last = job->side_count - 1;
    *trial = (Trial){.call = blank,
                     .contract_count = job->side_count,
                     .held = job->held,
                     .own_checks = job->own_checks,
                     .count = job->alone ? 1 : job->side_count};
    worker_float_mode = cpu_float_mode();
    answer_enter(last);
    trial->op = case_operator(&libraries[last], job->case_text);
    if (!trial->op || !case_parse(trial->op, job->case_text, &trial->call))
        return false;
    trial->contracts[last] = (Contract){trial->op, trial->call};
    trial->merged = *trial->op;
    trial->op = &trial->merged;
    trial->sides_differ = trial->count == 2 && (job->sides[0].threads != job->sides[1].threads ||
                                                libraries[0].float_mode != libraries[1].float_mode);

    for (int i = 0; i < trial->count; i++) {
        int side = (int)((job->order_seed + (uint64_t)i) % (uint64_t)trial->count);
        Contestant *contestant = &trial->contestants[i];
        *contestant = (Contestant){.call = blank,
                                   .library = &libraries[side],
                                   .plant = job->sides[side].plant,
                                   .side = side,
                                   .computes = true};
        contestant->call.threads = job->sides[side].threads;
        answer_enter(side);
        if (!choose_version(contestant, trial, job))
            return false;
    }
    answer_enter(last);
    const abba_device *device = library_device(&libraries[last], job->device);
    /* No case gets here on a device that was absent when its side was loaded. */
    const char *absent = device ? device_open(device, ignore_note) : NULL;
    if (absent)
        return answer_fail("the %s was lost: %s", device->name, absent);
    if (!buffers_create(&trial->buffers, trial->op, &trial->call, device, placement,
                        job->order_seed))
        return false;
    unsigned changed = (job->draw.inputs | job->draw.plain) & trial_inputs(trial);
    buffers_unlock(&trial->buffers, changed);
    if (changed)
        special_spread(job, trial->op, &trial->call);
    return buffers_lock(&trial->buffers, changed) && prepare_all(trial, job->order_seed);
}

static void choose_side(const Trial *trial, int side) {
    const abba_device *device = trial->buffers.device;
    if (device && device->choose_side)
        device->choose_side(side);
}

static void release_all(Trial *trial) {
    int blamed = exchange->answer.side;
    for (int i = trial->count - 1; i >= 0; i--) {
        Contestant *contestant = &trial->contestants[i];
        if (contestant->prepared && contestant->version->release) {
            answer_enter(contestant->side);
            choose_side(trial, contestant->side);
            contestant->version->release(&contestant->call);
        }
        free(trial->gaps[i]);
        trial->gaps[i] = NULL;
        contestant->prepared = false;
        contestant->call.state = NULL;
    }
    answer_enter(blamed);
}

void trial_close(Trial *trial) {
    release_all(trial);
    choose_side(trial, NO_SIDE);
    buffers_destroy(&trial->buffers);
}

bool trial_prepare_elsewhere(Trial *trial, uint64_t seed) {
    release_all(trial);
    Contestant first = trial->contestants[0];
    trial->contestants[0] = trial->contestants[trial->count - 1];
    trial->contestants[trial->count - 1] = first;
    return prepare_all(trial, seed);
}

static void set_mode(void *library) {
    cpu_set_float_mode(((const Library *)library)->float_mode);
}

uint64_t trial_own_mode(void) {
    return worker_float_mode;
}

void trial_enter(const Trial *trial, const Contestant *contestant) {
    const Library *library = contestant->library;
    answer_enter(contestant->side);
    choose_side(trial, contestant->side);
    cpu_set_float_mode(library->float_mode);
    if (library->set_threads)
        library->set_threads(contestant->call.threads);
    if (trial->sides_differ && library->parallel)
        library->parallel(set_mode, (void *)library, (unsigned)contestant->call.threads, 0);
}

bool trial_leave(const Contestant *contestant) {
    uint64_t mode = cpu_float_mode();
    cpu_set_float_mode(worker_float_mode);
    if (mode != contestant->library->float_mode)
        return answer_fail("left the floating-point mode changed, from %#" PRIx64 " to %#" PRIx64,
                           contestant->library->float_mode, mode);
    return answer_require(contestant->call.error);
}

/* Each module has a runtime of its own, so only the side's own table knows of a refused launch. */
static const char *take_launch_error(const Contestant *contestant) {
    const abba_device *own = contestant->version->device;
    return own->launch_error ? own->launch_error() : NULL;
}

static bool call_on_device(Trial *trial, Contestant *contestant, int64_t calls, int64_t delay_ns,
                           double *ns) {
    const abba_device *device = trial->buffers.device;
    abba_call *call = &contestant->call;
    if (!answer_require(trial->gated ? device->start_gated() : device->start_clock()))
        return false;
    take_launch_error(contestant);
    double start = cpu_now_ns();
    for (int64_t i = 0; i < calls; i++) {
        call->number++;
        contestant->version->run(call);
    }
    double launch_ns = (cpu_now_ns() - start) / (double)calls;
    const char *refused = take_launch_error(contestant);
    const char *undelayed = delay_ns ? device->delay((double)delay_ns) : NULL;
    const char *fault = device->stop_clock(ns);
    if (trial->gated && !device->gate_held())
        trial->gate_failures++;
    else if (trial->gated && (!contestant->launch_ns || launch_ns < contestant->launch_ns))
        contestant->launch_ns = launch_ns;
    return answer_require(call->error) && answer_require(fault) && answer_require(undelayed) &&
           (!refused ||
            answer_fail("a launch or another call to the %s failed: %s", device->name, refused));
}

__attribute__((aligned(64))) bool trial_call(Trial *trial, Contestant *contestant, int64_t calls,
                                             void (*extra)(int64_t amount), int64_t amount,
                                             double *ns) {
    const abba_device *device = trial->buffers.device;
    void (*run)(abba_call *) = contestant->version->run;
    abba_call *call = &contestant->call;
    *ns = 0;
    if (device &&
        !call_on_device(trial, contestant, calls, extra && device->delay ? amount : 0, ns))
        return false;
    if (device && (!extra || device->delay))
        return true;
    double start = cpu_now_ns();
    for (int64_t left = device ? 0 : calls; left > 0; left--) {
        call->number++;
        run(call);
    }
    if (extra)
        extra(amount);
    *ns += cpu_now_ns() - start;
    return true;
}

typedef struct {
    uint64_t float_mode;
    atomic_int threads, changed;
} Inspection;

static void inspect_thread(void *data) {
    Inspection *inspection = data;
    inspection->threads++;
    inspection->changed += cpu_float_mode() != inspection->float_mode;
}

bool trial_inspect_pool(const Trial *trial, const Contestant *contestant) {
    if (!contestant->library->parallel || trial->buffers.device)
        return true;
    Inspection inspection = {.float_mode = contestant->library->float_mode};
    cpu_set_float_mode(inspection.float_mode);
    contestant->library->parallel(inspect_thread, &inspection, (unsigned)contestant->call.threads,
                                  0);
    cpu_set_float_mode(worker_float_mode);
    exchange->answer.threads[contestant->side] = inspection.threads;
    return !inspection.changed ||
           answer_fail("left the floating-point mode changed on an OpenMP thread");
}
