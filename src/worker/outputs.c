#include "worker/outputs.h"

#include "worker/answer.h"
#include "worker/digest.h"

#include <inttypes.h>
#include <string.h>

enum { PIECE = 2048, MOST_PARTS = 2 * PIECE };
/* In steps of the reference. Without one, the first side's values must be kept: this many in all.
 */
enum { THOROUGH_STEPS = 1 << 27, SAMPLE_STEPS = 1 << 15, MOST_KEPT = 1 << 22 };

/* A stretch of an output. `position` counts the elements of the ranges that came before. */
typedef struct {
    int64_t first, count, position;
} Piece;

/* By part. */
typedef struct {
    double expected[MOST_PARTS], tolerance[MOST_PARTS];
} Demand;

static bool wants_agreement(const abba_operator *op) {
    return !op->reference && !op->model && !op->verify;
}

static void ask_reference(const Output *output, int contract, Piece piece, Demand *demand) {
    const Trial *trial = output->trial;
    const abba_operator *op = trial->contracts[contract].op;
    abba_call call = trial_contract_call(trial, contract);
    int64_t parts = piece.count * element_parts(output->declared);
    memset(demand->tolerance, 0, (size_t)parts * sizeof(double));
    op->reference(&call, output->index, piece.first, piece.count, demand->expected,
                  demand->tolerance);
    tolerance_widen(&op->buffers[output->index], parts, demand->expected, demand->tolerance);
    for (int64_t i = 0; i < parts && trial->rigours[output->index] != RIGOUR_FIRM; i++)
        output_weigh(output, contract, rigour_of(demand->expected[i], demand->tolerance[i]));
}

static bool meets(Output *output, int side, Piece piece, const Demand *demand, const char *advice) {
    const abba_buffer *declared = output->declared;
    const char *values = output_values(output, piece.first);
    abba_type type = declared->type;
    int64_t parts = element_parts(declared);
    OutputError error = {true, output->errors[side].largest, output->errors[side].share};
    bool wide = type == ABBA_I64 || type == ABBA_U64;
    for (int64_t i = 0; i < piece.count * parts; i++) {
        double value = type_value(type, values, i), expected = demand->expected[i];
        if (wide && fabs(expected) >= 0x1p53)
            return answer_fail("%s[%" PRId64 "] is beyond the 53 bits that a reference's doubles "
                               "hold: use .model",
                               declared->name, piece.first + i);
        double tolerance = demand->tolerance[i];
        error_add(&error, fabs(value - expected), tolerance);
        if (is_within(value, expected, tolerance)
                ? value != 0 || !is_wrong_zero(declared, value, expected, tolerance)
                : is_out_of_range(type, value, expected, tolerance))
            continue;
        if (!poison_absent_at(output, piece.first + i / parts))
            return false;
        if (!isnan(value) || !isnan(expected))
            return tolerance_exceeded(declared, piece.first * parts + i,
                                      type_exact(type, values, i), "the reference", expected,
                                      tolerance, advice);
    }
    output->errors[side] = error;
    return true;
}

static char *kept_values(const Output *output, Piece piece) {
    return output->kept + (size_t)piece.position * element_size(output->declared);
}

/* The after side's values, beside the before side's. */
static Stretch both_sides(const Output *output, int side, int contract, Piece piece) {
    const char *values[] = {output_values(output, piece.first), kept_values(output, piece)};
    return (Stretch){output->trial->contracts[contract].op,
                     output->index,
                     piece.first,
                     piece.count,
                     values[!side],
                     values[side]};
}

static bool keep(const Output *output, int contract, Piece piece) {
    const Trial *trial = output->trial;
    memcpy(kept_values(output, piece), output_values(output, piece.first),
           (size_t)piece.count * element_size(output->declared));
    Stretch stretch = both_sides(output, 0, contract, piece);
    if (trial->count == 2 && trial->contestants[0].computes && trial->contestants[1].computes)
        output_weigh(output, contract, stretch_rigour(&stretch));
    return poison_absent(output, piece.first, piece.count);
}

/* Whichever side came second, it is the after side that differs. */
static bool match_other_side(const Output *output, int side, int contract, Piece piece) {
    if (output->length != output->kept_length) {
        const int64_t lengths[] = {output->length, output->kept_length};
        answer_enter(1);
        return answer_fail("'%s' has %" PRId64 " elements, but the other side gives %" PRId64 "%s",
                           output->declared->name, lengths[!side], lengths[side],
                           advice_for(contract, 1));
    }
    Stretch stretch = both_sides(output, side, contract, piece);
    int64_t part = stretch_mismatch(&stretch);
    if (part < 0)
        return poison_absent(output, piece.first, piece.count);
    if (!poison_absent_at(output, piece.first + part / element_parts(output->declared)))
        return false;
    answer_enter(1);
    return stretch_fail(&stretch, part, "the other side", advice_for(contract, 1));
}

/* The two references are nearly always one. While they have been wherever both were asked, the
 * before side's stands for both on all but a sample of the pieces. */
static bool match_references(Output *output, int side, Piece piece, bool landmark) {
    enum { ONE_IN = 16 };
    Demand own, other;
    size_t bytes = (size_t)(piece.count * element_parts(output->declared)) * sizeof(double);
    if (!output->references_differ && !landmark && output->pieces++ % ONE_IN != 0) {
        ask_reference(output, 0, piece, &other);
        return meets(output, side, piece, &other, "");
    }
    ask_reference(output, side, piece, &own);
    ask_reference(output, !side, piece, &other);
    if (!meets(output, side, piece, &own, ""))
        return false;
    if (!memcmp(own.expected, other.expected, bytes) &&
        !memcmp(own.tolerance, other.tolerance, bytes))
        return true;
    output->references_differ = true;
    return meets(output, side, piece, &other, advice_for(!side, side));
}

/* A side's own operator comes first, so that advice on the other's is given only where it helps. */
static bool check_piece(Output *output, const Contestant *contestant, Piece piece) {
    const Trial *trial = output->trial;
    const Contract *contracts = trial->contracts;
    int last = trial->contract_count - 1, side = contestant->side;
    exchange->heartbeat++;
    if (last == 1 && contracts[0].op->reference && contracts[1].op->reference && !trial->own_checks)
        return match_references(output, side, piece, piece.first + piece.count == output->length);
    bool right = true;
    for (int turn = 0; right && turn <= last; turn++) {
        int contract = side ^ turn;
        Demand demand;
        if (wants_agreement(contracts[contract].op) && output->kept_side == side) {
            right = keep(output, contract, piece);
        } else if (wants_agreement(contracts[contract].op)) {
            right = (trial->own_checks && contract != last) ||
                    match_other_side(output, side, contract, piece);
        } else if (contracts[contract].op->reference && (!turn || !trial->own_checks)) {
            ask_reference(output, contract, piece, &demand);
            right = meets(output, side, piece, &demand, advice_for(contract, side));
        }
    }
    return right;
}

static bool take_length(Output *output, const Contestant *contestant) {
    int64_t room = contestant->call.layout.elements[output->index];
    if (!output->declared->varying)
        return true;
    int64_t length = contestant->call.lengths[output->index];
    if (length == -1)
        return answer_fail("gave no length for '%s'", output->declared->name);
    if (length < 0 || length > room || length > output->trial->call.layout.elements[output->index])
        return answer_fail("gave '%s' a length of %" PRId64 ", but its size is %" PRId64,
                           output->declared->name, length, room);
    output->ranges.each[0].count = output->length = length;
    return true;
}

/* Brings what is to be checked to the host. */
static bool fetch(Output *output) {
    const Buffers *buffers = &output->trial->buffers;
    size_t size = element_size(output->declared);
    output->digest = abba_random(1, (uint64_t)output->length);
    for (int i = 0; i < (output->whole ? 1 : output->ranges.count); i++) {
        Range range = output->whole ? (Range){0, output->length} : output->ranges.each[i];
        size_t offset = (size_t)range.first * size, bytes = (size_t)range.count * size;
        if (!buffers_fetch(buffers, output->index, offset, bytes))
            return false;
        output->digest = digest_bytes(output->digest, output_values(output, range.first), bytes);
    }
    return true;
}

/* The reference is the dear part, so bits that have passed it are not held to it again. */
static bool check(Output *output, const Contestant *contestant) {
    int64_t position = 0;
    int side = contestant->side;
    if (!take_length(output, contestant) || !fetch(output))
        return false;
    if (output->digest == output->passed[side])
        return true;
    if (output->digest == output->passed[!side] && !output->trial->own_checks) {
        output->errors[side] = output->errors[!side];
        return true;
    }
    output->kept_side = output->kept_side == NO_SIDE ? side : output->kept_side;
    output->kept_length = output->kept_side == side ? output->length : output->kept_length;
    for (int i = 0; i < output->ranges.count; i++) {
        Range range = output->ranges.each[i];
        /* An empty output still has a length to agree on. */
        for (int64_t done = 0; done < range.count || (!done && output->declared->varying);
             done += PIECE) {
            int64_t count = range.count - done < PIECE ? range.count - done : PIECE;
            if (!check_piece(output, contestant,
                             (Piece){range.first + done, count, position + done}))
                return false;
        }
        position += range.count;
    }
    output->passed[side] = output->digest;
    return !output->thorough || position == output->length ||
           poison_absent(output, 0, output->length);
}

/* An output of varying length has one range, which ends where it does. */
static bool plan(Output *output, Trial *trial, int index, bool thorough, uint64_t seed) {
    const abba_layout *layout = &trial->call.layout;
    const abba_buffer *declared = &trial->op->buffers[index];
    *output = (Output){trial,
                       index,
                       declared,
                       NO_POISON,
                       thorough,
                       thorough || declared->varying,
                       .length = layout->elements[index],
                       .kept_side = NO_SIDE};
    int64_t budget = thorough ? THOROUGH_STEPS : SAMPLE_STEPS, cost = INT64_MAX;
    bool keeps = false;
    /* The cheaper of the declared costs counts, or a change could shrink its own check. */
    for (int i = 0; i < trial->contract_count; i++) {
        const Contract *contract = &trial->contracts[i];
        keeps |= wants_agreement(contract->op);
        output->whole |= contract->op->model || contract->op->verify;
        if (contract->op->reference && contract->call.layout.reference_cost < cost)
            cost = contract->call.layout.reference_cost;
    }
    /* An inner-loop step is several times cheaper than an element's comparison. */
    if (cost > 1 && cost < INT64_MAX)
        budget /= 1 + cost / 4;
    if (keeps && budget > MOST_KEPT / trial->buffers.count)
        budget = MOST_KEPT / trial->buffers.count;
    ranges_choose(&output->ranges, layout, index, declared->varying ? INT64_MAX : budget, seed);
    for (int i = 0; keeps && i < output->ranges.count; i++)
        output->kept_bytes += (size_t)output->ranges.each[i].count * element_size(declared);
    return !keeps || (output->kept = spare_map(output->kept_bytes)) || answer_fail("out of memory");
}

bool outputs_begin(Outputs *outputs, Trial *trial, bool thorough, uint64_t seed) {
    outputs->trial = trial;
    outputs->count = 0;
    for (int i = 0; i < 2; i++)
        outputs->modelled[i] = false, outputs->verified[i] = 0;
    for (int i = 0; i < trial->buffers.count; i++)
        if (is_result(&trial->op->buffers[i]) &&
            !plan(&outputs->each[outputs->count++], trial, i, thorough, seed))
            return false;
    return true;
}

void outputs_end(Outputs *outputs) {
    for (int i = 0; i < outputs->count; i++)
        spare_unmap(outputs->each[i].kept, outputs->each[i].kept_bytes);
    whole_checks_end(outputs);
}

void outputs_forget(Outputs *outputs) {
    for (int i = 0; i < outputs->count; i++)
        outputs->each[i].kept_side = NO_SIDE;
}

bool outputs_poison(Outputs *outputs, int side, bool repeatable) {
    Trial *trial = outputs->trial;
    for (int i = 0; i < trial->buffers.count; i++)
        trial->contestants[0].call.lengths[i] = trial->contestants[1].call.lengths[i] = -1;
    for (int i = 0; i < outputs->count; i++)
        if (outputs->each[i].declared->role == ABBA_OUTPUT &&
            !poison_spread(&outputs->each[i], side, repeatable))
            return false;
    return poison_scratch(trial) && buffers_restore(&trial->buffers);
}

bool outputs_check(Outputs *outputs, const Contestant *contestant) {
    const Trial *trial = outputs->trial;
    if (!contestant->computes)
        return true;
    for (int i = 0; i < outputs->count; i++)
        if (!check(&outputs->each[i], contestant))
            return false;
    for (int turn = 0; turn < (trial->own_checks ? 1 : trial->contract_count); turn++)
        if (!whole_checks_apply(outputs, contestant->side ^ turn, contestant->side))
            return false;
    return true;
}

void outputs_note_error(const Outputs *outputs, const Contestant *contestant) {
    for (int i = 0; contestant->computes && i < outputs->count; i++) {
        error_join(&exchange->answer.errors[contestant->side],
                   outputs->each[i].errors[contestant->side]);
        error_join(&exchange->answer.errors[contestant->side], outputs->each[i].model_error);
    }
}

void outputs_note_unchecked(const Trial *trial) {
    char *note = exchange->answer.unchecked;
    int outputs = 0;
    if (!trial->contestants[0].computes && !trial->contestants[trial->count - 1].computes)
        return;
    for (int i = 0; i < trial->buffers.count && !*note; i++) {
        const abba_buffer *declared = &trial->op->buffers[i];
        if (!is_result(declared))
            continue;
        outputs++;
        if (trial->rigours[i] == RIGOUR_SLACK)
            append(note, TEXT_SIZE, "'%s' would pass if it were all zeros: tighten the %s",
                   declared->name,
                   trial->op->verify            ? "verify hook"
                   : wants_agreement(trial->op) ? "agreement, or write a reference"
                                                : "tolerance");
        else if (trial->rigours[i] == RIGOUR_NONE && trial->buffers.each[i].bytes)
            append(note, TEXT_SIZE, "'%s' has no reference, and no other side to agree with",
                   declared->name);
    }
    if (!outputs && !*note)
        append(note, TEXT_SIZE, "the operator declares no output");
}
