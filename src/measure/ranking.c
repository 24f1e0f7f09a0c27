#include "measure/ranking.h"

#include <math.h>

/* A pair that goes on has no verdict yet, or the ranking would look at it after every round. */
static Result result_so_far(const Task *task, Goal goal) {
    const CaseRun *item = task->cases->pdata[0];
    const Benchmark *after = item->sides[1];
    Result result = {.ratio = NAN, .before.benchmark = item->sides[0], .after.benchmark = after};
    if (after->samples->len)
        judge_paired(after, goal.sharing, margin_for(after, goal.margin), &result, NULL);
    g_clear_pointer(&result.reason, g_free);
    result.verdict = item->done ? result.verdict : VERDICT_INCONCLUSIVE;
    return result;
}

void steer_ranking(LiveRun *run, const Task *task) {
    int count = step_count(&run->plan);
    size_t cases = run->tasks->len / count;
    guint index = 0;
    g_ptr_array_find(run->tasks, task, &index);
    void **first = run->tasks->pdata + index % cases;
    Result *pairs = g_new(Result, count);
    for (int pair = 0; pair < count; pair++)
        pairs[pair] = result_so_far(first[pair * cases], run->plan.goal);
    Contest contest = contest_of(pairs, (int)run->plan.candidates->len);
    for (int pair = 0; pair < count; pair++)
        ((Task *)first[pair * cases])->resting = !contest_wants(&contest, pair);
    g_free(pairs);
}
