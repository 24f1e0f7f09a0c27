/* The runner of benchmark programs, which time themselves. Google Benchmark's are measured case by
 * case. For any other, a round runs each side once. */
#include "measure/runners/own_cases.h"
#include "measure/runners/program_cases.h"
#include "measure/runners/program_listing.h"
#include "measure/runners/program_record.h"
#include "measure/runners/program_rounds.h"
#include "measure/runners/sampled.h"
#include "system/terminal.h"

/* A whole program takes seconds or minutes where a kernel's round takes milliseconds. */
enum { TIMEOUT = 600, BUDGET = 60, SURE_ROUNDS = 10 };

typedef struct {
    Cases *cases; /* one of these two, once it is open */
    Pairing *pairing;
    char *why_whole;      /* for a side that is known to be Google Benchmark's; or NULL */
    guint earlier_rounds; /* in the record */
} Programs;

/* In a history, a revision without the program only lacks the case. */
static bool check_command(const LiveRun *run, guint side, const Printout *printout,
                          GError **error) {
    const LiveSide *live = run->sides[side];
    if (!printout->mistaken || run->plan.skip_lacking)
        return true;
    if (!live->prebuilt || !run->record->paired)
        return fail(error, "'%s' %s", live->command, printout->fault);
    return fail(error, "--%s-exec '%s' %s", record_side(run->record, side)->label, live->command,
                printout->fault);
}

static bool describe_programs(LiveRun *run, const Printout *printouts, GError **error) {
    const Programs *programs = run->state;
    const Printout *last = &printouts[run->record->paired];
    if (!run->plan.single && !printout_side(printouts)->benchmarks->len &&
        !printout_side(last)->benchmarks->len)
        return run->record->paired
                   ? fail(error, "neither command gave a result:\n  before: %s\n  after: %s",
                          printouts->fault, last->fault)
                   : fail(error, "'%s' gave no result: %s", run->sides[0]->command, last->fault);
    for (guint s = 0; s < run->record->sides->len; s++)
        take_description(run, s, &printouts[s]);
    if (programs->why_whole || side_get(printout_side(last), "mhz_per_cpu"))
        warnings_add(run->warnings, WARNING_TURNS, NULL,
                     "the Google Benchmark program was measured in whole runs, since %s",
                     programs->why_whole
                         ?: "the command is more than its executable and flags; name that itself "
                            "for short turns, which are more precise");
    return true;
}

static bool run_whole(LiveRun *run, Task *task, GError **error) {
    const Programs *programs = run->state;
    double start = seconds_now();
    Printout printouts[2] = {0};
    guint first =
        run->record->paired && first_side(run->plan.seed, programs->earlier_rounds + task->rounds);
    bool sound = true;
    for (guint turn = 0; sound && turn < run->record->sides->len; turn++) {
        guint side = first ^ turn;
        sound = printout_take(&printouts[side], run->sides[side], run->plan.timeout, error) &&
                (task->rounds || check_command(run, side, &printouts[side], error));
    }
    sound = sound && (task->rounds || describe_programs(run, printouts, error)) &&
            pairing_add(programs->pairing, printouts, error);
    printout_clear(&printouts[0]);
    printout_clear(&printouts[1]);
    task->seconds += seconds_now() - start;
    task->next_seconds = task->seconds / (task->rounds + 1);
    return sound;
}

/* Only a run shows such a program's cases. Where they are needed at once, it is the first round. */
static bool open_whole(LiveRun *run, GError **error) {
    Programs *programs = run->state;
    const Plan *plan = &run->plan;
    const Benchmark *stored =
        plan->single ? side_find(stored_side(run->record), plan->single) : NULL;
    programs->earlier_rounds = stored ? stored->samples->len : 0;
    programs->pairing = pairing_new(run);
    if (!plan->dry && !plan->shard.count)
        return true;
    Task *task = run->tasks->pdata[0];
    bool sound = run_whole(run, task, error);
    task->rounds++;
    return sound;
}

static bool open_programs(LiveRun *run, GError **error) {
    Programs *programs = run->state = g_new0(Programs, 1);
    bool known[] = {is_google_benchmark(run->sides[0]), is_google_benchmark(run->sides[1])};
    if (known[0] != known[1])
        programs->why_whole = g_strdup("the other side's command is not plainly one");
    if (!known[0] || !known[1])
        return open_whole(run, error);
    g_autoptr(Record) listed = record_for_run(run->record->paired);
    for (guint s = 0; s < listed->sides->len && !programs->why_whole; s++)
        programs->why_whole = list_cases(run->sides[s], run->plan.timeout, record_side(listed, s));
    if (is_interrupted())
        return fail(error, "interrupted");
    if (programs->why_whole)
        return open_whole(run, error);
    programs->cases = cases_new(run, (const Side *const *)listed->sides->pdata, error);
    return programs->cases;
}

static bool run_round(LiveRun *run, Task *task, GError **error) {
    const Programs *programs = run->state;
    return programs->cases ? cases_round(programs->cases, task, error)
                           : run_whole(run, task, error);
}

static bool sample_program(LiveRun *run, Task *task, Sampling *sampling, GError **error) {
    const Programs *programs = run->state;
    return programs->cases ? sample_duet(cases_request(programs->cases, task), sampling, error)
                           : sample_whole_programs(run, task, sampling, error);
}

static void close_programs(LiveRun *run) {
    Programs *programs = run->state;
    if (programs->cases)
        cases_finish(programs->cases);
    if (programs->pairing)
        pairing_finish(programs->pairing);
    describe_own_sides(run);
    g_free(programs->why_whole);
    g_free(programs);
}

const Runner program_runner = {TIMEOUT,   BUDGET,         SURE_ROUNDS,   open_programs,
                               run_round, close_programs, sample_program};
