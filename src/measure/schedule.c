#include "measure/schedule.h"

#include "judge/warnings.h"
#include "measure/ranking.h"
#include "system/terminal.h"

#include <math.h>

enum { ROUNDS_ALONE = 10 };
/* Past the budget: the most rounds for a case, and how many confirmed losses are enough. */
enum { MOST_CONFIRMING_ROUNDS = 80, MOST_CONFIRMED = 8 };

/* What a round in turn counts as, against the seconds of other tasks. */
#define TURN_SECONDS 0.05

/* A case that its task's rounds have given no sample is not worth a round of its own. */
static bool wants_round(Goal goal, const Task *task, CaseRun *item) {
    const Benchmark *before = item->sides[0] ?: item->sides[1], *after = item->sides[1] ?: before;
    if (!before || before->outcome != OUTCOME_TIMED || after->outcome != OUTCOME_TIMED)
        return false;
    if (before == after)
        goal = goal_of_rounds(goal.most ?: ROUNDS_ALONE);
    goal.most = goal.most ?: PAIRED_LAST_LOOK;
    item->done = item->done || goal_is_met(goal, before, after);
    return !item->done && (task->rounds == 0 || after->samples->len > 0);
}

static void count_open(const LiveRun *run, Task *task) {
    task->open = task->rounds == 0 && task->cases->len == 0;
    /* A case that has stopped getting samples would never reach its own limit. */
    bool spent = task->rounds >= (run->plan.goal.most ?: PAIRED_LAST_LOOK);
    task->loss = 0;
    for (guint i = 0; i < task->cases->len && !spent; i++) {
        CaseRun *item = task->cases->pdata[i];
        if (!wants_round(run->plan.goal, task, item))
            continue;
        task->open++;
        if (run->plan.gates && item->sides[1] && task->rounds < MOST_CONFIRMING_ROUNDS)
            task->loss = fmax(task->loss, large_loss(item->sides[1], run->plan.goal.margin));
    }
}

/* Tasks take turns until the first look, or until they have had twice their share of the budget.
 * Then the one that has had the least time goes next, so that a slow case cannot starve the rest.
 */
static double claim(const LiveRun *run, const Task *task) {
    bool greedy = task->rounds >= run->sure_rounds && !task->in_turn &&
                  task->seconds > 2 * run->plan.budget / run->tasks->len;
    if (task->rounds < PAIRED_FIRST_LOOK && !greedy)
        return (double)task->rounds - PAIRED_FIRST_LOOK;
    return task->in_turn ? task->rounds * TURN_SECONDS : task->seconds;
}

/* Every task gets its first round, whatever the budget: a wrong kernel must never slip through. */
static Task *next_task(const LiveRun *run, double seconds_left, guint *open) {
    Task *next = NULL;
    for (guint i = 0; i < run->tasks->len; i++) {
        Task *task = run->tasks->pdata[i];
        if (task->resting)
            continue;
        *open += task->open;
        if (task->open && (task->rounds < run->sure_rounds || task->next_seconds < seconds_left) &&
            (!next || claim(run, task) < claim(run, next)))
            next = task;
    }
    return next;
}

/* A large loss must not pass because time ran out. */
static Task *worst_suspect(const LiveRun *run) {
    Task *worst = NULL;
    for (guint i = 0; i < run->tasks->len; i++) {
        Task *task = run->tasks->pdata[i];
        worst = task->loss > (worst ? worst->loss : 0) ? task : worst;
    }
    return worst;
}

static bool is_confirmed(const LiveRun *run, const Task *task) {
    bool confirmed = false;
    for (guint i = 0; i < task->cases->len && !task->loss; i++) {
        const CaseRun *item = task->cases->pdata[i];
        confirmed |=
            item->done && item->sides[1] && large_loss(item->sides[1], run->plan.goal.margin);
    }
    return confirmed;
}

bool schedule_rounds(const Runner *runner, LiveRun *run, GError **error) {
    const Plan *plan = &run->plan;
    for (guint i = 0; i < run->tasks->len; i++)
        count_open(run, run->tasks->pdata[i]);
    for (guint i = 0; plan->candidates && i < run->tasks->len / step_count(plan); i++)
        steer_ranking(run, run->tasks->pdata[i]);
    guint confirmed = 0;
    double spent = 0, shown = -INFINITY;
    g_autoptr(GError) fault = NULL;
    while (!is_interrupted()) {
        guint open = 0;
        Task *task = next_task(run, plan->budget - spent, &open);
        bool overtime = !task;
        if (overtime && (confirmed == MOST_CONFIRMED || !(task = worst_suspect(run))))
            break;
        /* A terminal that redraws often is itself a source of noise. */
        if (!plan->silent && spent - shown > 0.25) {
            progress("%u cases open, %.0f of %.0f s, round %u of %s%s", open, spent, plan->budget,
                     task->rounds + 1, task->name, overtime ? ", to confirm a loss" : "");
            shown = spent;
        }
        double earlier = task->seconds;
        if (!runner->round(run, task, &fault))
            break;
        spent += task->seconds - earlier;
        task->rounds++;
        count_open(run, task);
        if (plan->candidates && !task->open)
            steer_ranking(run, task);
        confirmed += overtime && is_confirmed(run, task);
    }
    progress_clear();
    if (!fault || is_interrupted())
        return true;
    g_propagate_error(error, g_steal_pointer(&fault));
    return false;
}
