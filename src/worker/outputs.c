#include "worker/outputs.h"

#include "worker/answer.h"
#include "worker/case.h"
#include "worker/digest.h"
#include "worker/parallel_pass.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

enum { PIECE = 2048 };
/* In steps of the reference. Without one, the first side's values must be kept: 32 MB in all. */
enum { THOROUGH_STEPS = 1 << 27, SAMPLE_STEPS = 1 << 15, MOST_KEPT = 1 << 22 };

static double value_at(const Output *output, int64_t element) {
    const void *values = output->trial->buffers.each[output->index].host;
    switch (output->type) {
    case ABBA_F32:
        return ((const float *)values)[element];
    case ABBA_F64:
        return ((const double *)values)[element];
    case ABBA_I32:
        return ((const int32_t *)values)[element];
    default:
        return ((const uint8_t *)values)[element];
    }
}

static bool is_poison(const Output *output, int64_t element) {
    size_t size = type_size(output->type);
    const uint8_t *bytes = (uint8_t *)output->trial->buffers.each[output->index].host;
    for (size_t i = 0; i < size; i++)
        if (bytes[(size_t)element * size + i] != output->poison)
            return false;
    return true;
}

static bool is_float(const Output *output) {
    return output->type == ABBA_F32 || output->type == ABBA_F64;
}

static bool never_written(const Output *output, int64_t element) {
    return answer_fail("%s[%" PRId64 "] was never written",
                       output->trial->op->buffers[output->index].name, element);
}

static bool is_within(double value, double expected, double tolerance) {
    return value == expected || (fabs(value - expected) <= tolerance && !isinf(value));
}

/* A check says something only if it would refuse a zero somewhere, or wants exact zeros. */
static void weigh_check(const Output *output, int contract, int64_t count, const double *expected,
                        const double *tolerance) {
    Trial *trial = output->trial;
    Rigour *rigour = &trial->rigours[output->index];
    if (trial->own_checks && contract != trial->contract_count - 1)
        return;
    for (int64_t i = 0; i < count && *rigour != RIGOUR_FIRM; i++) {
        Rigour found = !is_within(0, expected[i], tolerance[i]) && !isinf(tolerance[i])
                           ? RIGOUR_FIRM
                       : expected[i] != 0 || tolerance[i] >= 1 ? RIGOUR_SLACK
                                                               : RIGOUR_ZEROS;
        *rigour = found > *rigour ? found : *rigour;
    }
}

static bool differs(const Output *output, int64_t element, double value, const char *source,
                    double expected, double tolerance, const char *advice) {
    return answer_fail("%s[%" PRId64 "] is %.9g, but %s gives %.9g (tolerance %.2g)%s",
                       output->trial->op->buffers[output->index].name, element, value, source,
                       expected, tolerance, advice);
}

/* A stretch of an output. `position` counts the elements of the ranges that came before. */
typedef struct {
    int64_t first, count, position;
} Piece;

static const char *advice_for(int contract, int side) {
    return contract == side ? ""
                            : "; that is the other side's check, and --vary tolerance holds each "
                              "side to its own";
}

typedef struct {
    double expected[PIECE], tolerance[PIECE];
} Demand;

static void ask_reference(const Output *output, int contract, Piece piece, Demand *demand) {
    const Trial *trial = output->trial;
    abba_call call = trial->contracts[contract].call;
    memcpy(call.buffers, trial->call.buffers, sizeof call.buffers);
    call.seed = trial->call.seed;
    call.number = trial->call.number;
    memset(demand->tolerance, 0, (size_t)piece.count * sizeof(double));
    trial->contracts[contract].op->reference(&call, output->index, piece.first, piece.count,
                                             demand->expected, demand->tolerance);
    weigh_check(output, contract, piece.count, demand->expected, demand->tolerance);
}

static bool meets(const Output *output, Piece piece, const Demand *demand, const char *advice) {
    for (int64_t i = 0; i < piece.count; i++) {
        double value = value_at(output, piece.first + i), expected = demand->expected[i];
        if (is_within(value, expected, demand->tolerance[i]))
            continue;
        if (is_poison(output, piece.first + i))
            return never_written(output, piece.first + i);
        if (!isnan(value) || !isnan(expected))
            return differs(output, piece.first + i, value, "the reference", expected,
                           demand->tolerance[i], advice);
    }
    return true;
}

static double allowed(const Output *output, int contract, double value) {
    return isinf(value) ? 0
                        : output->trial->contracts[contract].op->agreement * fmax(1, fabs(value));
}

static bool keep(const Output *output, int contract, Piece piece) {
    const Trial *trial = output->trial;
    double *kept = output->kept + piece.position, tolerance[PIECE];
    for (int64_t i = 0; i < piece.count; i++) {
        kept[i] = value_at(output, piece.first + i);
        tolerance[i] = allowed(output, contract, kept[i]);
        if (isnan(kept[i]) && is_poison(output, piece.first + i))
            return never_written(output, piece.first + i);
    }
    if (trial->count == 2 && trial->contestants[0].computes && trial->contestants[1].computes)
        weigh_check(output, contract, piece.count, kept, tolerance);
    return true;
}

/* Whichever side came second, it is the after side that differs. */
static bool match_other_side(const Output *output, const Contestant *contestant, int contract,
                             Piece piece) {
    for (int64_t i = 0; i < piece.count; i++) {
        double values[2];
        values[contestant->side] = value_at(output, piece.first + i);
        values[!contestant->side] = output->kept[piece.position + i];
        double tolerance = allowed(output, contract, values[0]);
        if (is_within(values[1], values[0], tolerance))
            continue;
        if (is_poison(output, piece.first + i))
            return never_written(output, piece.first + i);
        if (isnan(values[0]) && isnan(values[1]))
            continue;
        answer_enter(1);
        return differs(output, piece.first + i, values[1], "the other side", values[0], tolerance,
                       advice_for(contract, 1));
    }
    return true;
}

/* The two references are nearly always one. While they have been wherever both were asked, the
 * before side's stands for both on all but a sample of the pieces. */
static bool match_references(Output *output, int side, Piece piece, bool landmark) {
    enum { ONE_IN = 16 };
    Demand own, other;
    size_t bytes = (size_t)piece.count * sizeof(double);
    if (!output->references_differ && !landmark && output->pieces++ % ONE_IN != 0) {
        ask_reference(output, 0, piece, &other);
        return meets(output, piece, &other, "");
    }
    ask_reference(output, side, piece, &own);
    ask_reference(output, !side, piece, &other);
    if (!meets(output, piece, &own, ""))
        return false;
    if (!memcmp(own.expected, other.expected, bytes) &&
        !memcmp(own.tolerance, other.tolerance, bytes))
        return true;
    output->references_differ = true;
    return meets(output, piece, &other, advice_for(!side, side));
}

/* A side's own operator comes first, so that advice on the other's is given only where it helps. */
static bool check_piece(Output *output, const Contestant *contestant, Piece piece) {
    const Trial *trial = output->trial;
    const Contract *contracts = trial->contracts;
    int last = trial->contract_count - 1, side = contestant->side;
    exchange->heartbeat++;
    if (last == 1 && contracts[0].op->reference && contracts[1].op->reference && !trial->own_checks)
        return match_references(output, side, piece,
                                piece.first + piece.count ==
                                    trial->call.layout.elements[output->index]);
    bool right = true;
    for (int turn = 0; right && turn <= last; turn++) {
        int contract = side ^ turn;
        Demand demand;
        if (!contracts[contract].op->reference && output->kept_side == side) {
            right = keep(output, contract, piece);
        } else if (!contracts[contract].op->reference) {
            right = (trial->own_checks && contract != last) ||
                    match_other_side(output, contestant, contract, piece);
        } else if (!turn || !trial->own_checks) {
            ask_reference(output, contract, piece, &demand);
            right = meets(output, piece, &demand, advice_for(contract, side));
        }
    }
    return right;
}

typedef struct {
    const Output *output;
    _Atomic int64_t found; /* the first element that is still poison */
} Search;

/* A float's poison starts with four bytes of ones. They are sought a block at a time, in a loop
 * that vectorizes. */
static bool may_hold_poison(const uint32_t *words) {
    uint32_t hits = 0;
    for (int i = 0; i < PIECE; i++)
        hits += words[i] == UINT32_MAX;
    return hits;
}

static void search_piece(void *context, int64_t first, int64_t count) {
    Search *search = context;
    const Output *output = search->output;
    const char *values = output->trial->buffers.each[output->index].host;
    int64_t size = (int64_t)type_size(output->type), block = (int64_t)PIECE * 4 / size,
            end = first + count;
    for (int64_t start = first; start < end && start < search->found; start += block) {
        if (start + block <= end && !may_hold_poison((const uint32_t *)(values + start * size)))
            continue;
        for (int64_t i = start; i < start + block && i < end; i++)
            for (int64_t known = search->found; i < known && is_poison(output, i);)
                atomic_compare_exchange_weak(&search->found, &known, i);
    }
}

static bool find_no_poison(const Output *output, int64_t elements) {
    Search search = {output, elements};
    parallel_pass(elements, search_piece, &search);
    return search.found == elements || never_written(output, search.found);
}

/* Brings what is to be checked to the host. */
static bool fetch(const Output *output, uint64_t *digest) {
    const Buffers *buffers = &output->trial->buffers;
    const Range whole = {0, output->trial->call.layout.elements[output->index]};
    size_t size = type_size(output->type);
    for (int i = 0; i < (output->thorough ? 1 : output->ranges.count); i++) {
        Range range = output->thorough ? whole : output->ranges.each[i];
        size_t offset = (size_t)range.first * size, bytes = (size_t)range.count * size;
        if (!buffers_fetch(buffers, output->index, offset, bytes))
            return false;
        *digest = digest_bytes(*digest, buffers->each[output->index].host + offset, bytes);
    }
    return true;
}

/* The reference is the dear part, so bits that have passed it are not held to it again. */
static bool check(Output *output, const Contestant *contestant) {
    int64_t elements = output->trial->call.layout.elements[output->index], position = 0;
    int side = contestant->side;
    uint64_t digest = 1;
    if (!fetch(output, &digest))
        return false;
    if (digest == output->passed[side] ||
        (digest == output->passed[!side] && !output->trial->own_checks))
        return true;
    output->kept_side = output->kept_side == NO_SIDE ? side : output->kept_side;
    for (int i = 0; i < output->ranges.count; i++) {
        Range range = output->ranges.each[i];
        for (int64_t done = 0; done < range.count; done += PIECE) {
            int64_t count = range.count - done < PIECE ? range.count - done : PIECE;
            if (!check_piece(output, contestant,
                             (Piece){range.first + done, count, position + done}))
                return false;
        }
        position += range.count;
    }
    output->passed[side] = digest;
    return !output->thorough || position == elements || !is_float(output) ||
           find_no_poison(output, elements);
}

/* All ones is a NaN that no arithmetic makes. Any integer can be right, so theirs changes. */
static bool poison(Output *output) {
    static int turn;
    const Buffers *buffers = &output->trial->buffers;
    size_t size = type_size(output->type);
    output->poison = is_float(output) ? 0xff : turn++ % 2 ? 0xa5 : 0x5a;
    if (output->thorough)
        return buffers_set(buffers, output->index, 0, buffers->each[output->index].bytes,
                           output->poison);
    for (int i = 0; i < output->ranges.count; i++)
        if (!buffers_set(buffers, output->index, (size_t)output->ranges.each[i].first * size,
                         (size_t)output->ranges.each[i].count * size, output->poison))
            return false;
    return true;
}

/* What is kept is mapped: to free so large a block would change how malloc treats the kernel's. */
static bool plan(Output *output, Trial *trial, int index, bool thorough, uint64_t seed) {
    const abba_layout *layout = &trial->call.layout;
    *output = (Output){trial, index, trial->op->buffers[index].type, .thorough = thorough,
                       .kept_side = NO_SIDE};
    int64_t budget = thorough ? THOROUGH_STEPS : SAMPLE_STEPS, cost = INT64_MAX;
    bool keeps = false;
    /* The cheaper of the declared costs counts, or a change could shrink its own check. */
    for (int i = 0; i < trial->contract_count; i++) {
        const Contract *contract = &trial->contracts[i];
        keeps |= !contract->op->reference;
        if (contract->op->reference && contract->call.layout.reference_cost < cost)
            cost = contract->call.layout.reference_cost;
    }
    /* An inner-loop step is several times cheaper than an element's comparison. */
    if (cost > 1 && cost < INT64_MAX)
        budget /= 1 + cost / 4;
    if (keeps && budget > MOST_KEPT / trial->buffers.count)
        budget = MOST_KEPT / trial->buffers.count;
    ranges_choose(&output->ranges, layout, index, budget, seed);
    for (int i = 0; keeps && i < output->ranges.count; i++)
        output->kept_bytes += (size_t)output->ranges.each[i].count * sizeof(double);
    if (!output->kept_bytes)
        return true;
    void *kept =
        mmap(NULL, output->kept_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    output->kept = kept == MAP_FAILED ? NULL : kept;
    return output->kept || answer_fail("out of memory");
}

bool outputs_begin(Outputs *outputs, Trial *trial, bool thorough, uint64_t seed) {
    outputs->count = 0;
    for (int i = 0; i < trial->buffers.count; i++)
        if (trial->op->buffers[i].role == ABBA_OUTPUT &&
            !plan(&outputs->each[outputs->count++], trial, i, thorough, seed))
            return false;
    return true;
}

void outputs_end(Outputs *outputs) {
    for (int i = 0; i < outputs->count; i++)
        if (outputs->each[i].kept)
            munmap(outputs->each[i].kept, outputs->each[i].kept_bytes);
}

void outputs_forget(Outputs *outputs) {
    for (int i = 0; i < outputs->count; i++)
        outputs->each[i].kept_side = NO_SIDE;
}

bool outputs_poison(Outputs *outputs) {
    for (int i = 0; i < outputs->count; i++)
        if (!poison(&outputs->each[i]))
            return false;
    return true;
}

bool outputs_check(Outputs *outputs, const Contestant *contestant) {
    for (int i = 0; contestant->computes && i < outputs->count; i++)
        if (!check(&outputs->each[i], contestant))
            return false;
    return true;
}

void outputs_note_unchecked(const Trial *trial) {
    char *note = exchange->answer.unchecked;
    int outputs = 0;
    if (!trial->contestants[0].computes && !trial->contestants[trial->count - 1].computes)
        return;
    for (int i = 0; i < trial->buffers.count && !*note; i++) {
        const abba_buffer *declared = &trial->op->buffers[i];
        if (declared->role != ABBA_OUTPUT)
            continue;
        outputs++;
        if (trial->rigours[i] == RIGOUR_SLACK)
            append(note, TEXT_SIZE, "'%s' would pass if it were all zeros: tighten the %s",
                   declared->name,
                   trial->op->reference ? "tolerance" : "agreement, or write a reference");
        else if (trial->rigours[i] == RIGOUR_NONE && trial->buffers.each[i].bytes)
            append(note, TEXT_SIZE, "'%s' has no reference, and no other side to agree with",
                   declared->name);
    }
    if (!outputs)
        append(note, TEXT_SIZE, "the operator declares no output");
}
