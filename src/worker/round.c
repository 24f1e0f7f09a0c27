#include "worker/jobs.h"

#include "worker/answer.h"
#include "worker/case.h"
#include "worker/cpu.h"
#include "worker/trial.h"

void job_describe(const Job *job, const Library *libraries) {
    abba_call call = {0};
    const abba_operator *op = case_operator(libraries, job->case_text);
    if (!op || !case_parse(op, job->case_text, &call))
        return;
    exchange->answer.work = call.layout.work;
    exchange->answer.buffer_bytes = case_buffer_bytes(op, &call.layout);
}

/* A kernel can be right when fresh and wrong once it has run for a while. */
static void verify_again(Trial *trial, const Job *job) {
    double ns[2];
    Answer *answer = &exchange->answer;
    if (!verify(trial, false, ~job->order_seed, ns))
        append(answer->reason, sizeof answer->reason,
               ", on a later call; its first call was right");
}

void job_round(const Job *job, const Library *libraries) {
    Trial trial;
    double first_ns[2], start = cpu_now_ns();
    bool right = trial_open(&trial, job, libraries, PLACE_FOR_TIMING);
    double setup_ns = cpu_now_ns() - start;
    right = right && verify(&trial, job->thorough, job->order_seed, first_ns);
    if (right && job->kind == JOB_ROUND) {
        if (!job->thorough)
            setup_ns = cpu_now_ns() - start;
        right = time_trial(&trial, job, first_ns, setup_ns);
    }
    if (right && job->thorough)
        verify_again(&trial, job);
    trial_close(&trial);
}
