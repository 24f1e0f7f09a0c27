/* The checks that take all of a call's outputs at once: a model, and a verify hook. */
#include "worker/outputs.h"

#include "worker/answer.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool run_model(Outputs *outputs, int contract) {
    const Trial *trial = outputs->trial;
    abba_call *call = &outputs->models[contract];
    *call = trial_contract_call(trial, contract);
    call->threads = 1;
    outputs->modelled[contract] = true;
    bool mapped = true;
    for (int i = 0; i < trial->buffers.count; i++) {
        const Buffer *buffer = &trial->buffers.each[i];
        call->lengths[i] = -1;
        if (buffer->declared->role != ABBA_INPUT && !(call->buffers[i] = spare_map(buffer->bytes)))
            mapped = false;
        else if (buffer->original)
            memcpy(call->buffers[i], buffer->original, buffer->bytes);
    }
    if (!mapped)
        return answer_skip("the system refused the memory for the model's outputs");
    int side = exchange->answer.side;
    answer_enter(contract);
    abba_call own = *call;
    trial->contracts[contract].op->model(&own);
    memcpy(call->lengths, own.lengths, sizeof call->lengths);
    if (own.error)
        return answer_fail("in the model: %s", own.error);
    answer_enter(side);
    return true;
}

void whole_checks_end(Outputs *outputs) {
    const Buffers *buffers = &outputs->trial->buffers;
    for (int contract = 0; contract < 2; contract++)
        for (int i = 0; outputs->modelled[contract] && i < buffers->count; i++)
            if (buffers->each[i].declared->role != ABBA_INPUT)
                spare_unmap(outputs->models[contract].buffers[i], buffers->each[i].bytes);
}

static bool match_model(Output *output, const abba_call *model, int contract, int side) {
    const char *advice = advice_for(contract, side);
    int index = output->index;
    if (output->declared->varying && output->length != model->lengths[index])
        return answer_fail("'%s' has %" PRId64 " elements, but the model gives %" PRId64 "%s",
                           output->declared->name, output->length, model->lengths[index], advice);
    Stretch stretch = {output->trial->contracts[contract].op,
                       index,
                       0,
                       output->length,
                       output_values(output, 0),
                       model->buffers[index]};
    output_weigh(output, contract, stretch_rigour(&stretch));
    int64_t part = stretch_mismatch(&stretch);
    output->model_error = stretch_error(&stretch);
    if (part < 0)
        return poison_absent(output, 0, output->length);
    return poison_absent_at(output, part / element_parts(output->declared)) &&
           stretch_fail(&stretch, part, "the model", advice);
}

static const char *ask_hook(const Outputs *outputs, int contract) {
    abba_call call = trial_contract_call(outputs->trial, contract);
    for (const Output *output = outputs->each; output < outputs->each + outputs->count; output++) {
        call.results[output->index] = output_values(output, 0);
        call.lengths[output->index] = output->length;
    }
    exchange->heartbeat++;
    return outputs->trial->contracts[contract].op->verify(&call);
}

bool whole_checks_apply(Outputs *outputs, int contract, int side) {
    const abba_operator *op = outputs->trial->contracts[contract].op;
    uint64_t digest = 1;
    for (int i = 0; i < outputs->count; i++)
        digest = abba_random(digest, outputs->each[i].digest);
    if (digest == outputs->verified[contract])
        return true;
    if (op->model && !outputs->modelled[contract] && !run_model(outputs, contract))
        return false;
    for (int i = 0; op->model && i < outputs->count; i++)
        if (!match_model(&outputs->each[i], &outputs->models[contract], contract, side))
            return false;
    const char *fault = op->verify ? ask_hook(outputs, contract) : NULL;
    outputs->verified[contract] = fault ? 0 : digest;
    return !fault || answer_fail("verify: %s%s", fault, advice_for(contract, side));
}

/* In a process of its own, since a hook need not survive what no version would give it. */
static bool passes_zeros(const Outputs *outputs, const Output *output, int contract) {
    enum { PASSED = 77 };
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        alarm(1);
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        close(SOCKET_FD);
        memset(output_values(output, 0), 0,
               (size_t)output->length * element_size(output->declared));
        _exit(ask_hook(outputs, contract) ? 0 : PASSED);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) &&
           WEXITSTATUS(status) == PASSED;
}

static bool is_all_zeros(const Output *output) {
    const char *values = output_values(output, 0);
    size_t bytes = (size_t)output->length * element_size(output->declared);
    return !bytes || (!*values && !memcmp(values, values + 1, bytes - 1));
}

void outputs_weigh_hooks(const Outputs *outputs) {
    const Trial *trial = outputs->trial;
    for (int contract = trial->contract_count - 1; contract >= 0; contract--) {
        for (int i = 0; trial->contracts[contract].op->verify && i < outputs->count; i++) {
            const Output *output = &outputs->each[i];
            if (trial->rigours[output->index] != RIGOUR_FIRM)
                output_weigh(output, contract,
                             is_all_zeros(output)                      ? RIGOUR_ZEROS
                             : passes_zeros(outputs, output, contract) ? RIGOUR_SLACK
                                                                       : RIGOUR_FIRM);
        }
    }
}
