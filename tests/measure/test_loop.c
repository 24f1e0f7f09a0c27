/* The loop of rounds, driven by a mock runner whose rounds cost what it says and take no time. */
#include "measure/schedule.h"
#include "support/records.h"
#include "support/test.h"

#include <math.h>

enum { MOST_MOCKS = 4 };

typedef struct {
    Task task;
    CaseRun run;
    double ratio, noise; /* the rounds lie by turns this far above and below the ratio */
    double cost;
    guint fails_at; /* the round, from 1, in which it fails; or 0 */
} Mock;

static GString *order;

static bool mock_round(LiveRun *run, Task *task, GError **error) {
    (void)run;
    Mock *mock = (Mock *)task;
    g_string_append(order, task->name);
    if (mock->cost < 0)
        return fail(error, "no worker");
    if (task->rounds + 1 == mock->fails_at) {
        benchmark_end(mock->run.sides[AFTER], OUTCOME_FAILED, "wrong");
        return true;
    }
    double ratio = mock->ratio * exp(task->rounds % 2 ? mock->noise : -mock->noise);
    if (mock->run.sides[BEFORE])
        benchmark_add(mock->run.sides[BEFORE], 1e6, 10);
    add_round(mock->run.sides[AFTER], 1e6 * ratio, 10, ratio, ratio);
    task->seconds += task->next_seconds = mock->cost;
    return true;
}

static const Runner mock_runner = {.round = mock_round};

/* The mocks are named a, b and so on. One with a ratio of 0 is on the after side alone. Gives the
 * names in the order of their rounds, or the error. It lasts until exit. */
static const char *drive(Record *record, Plan plan, guint sure_rounds, Mock *mocks, guint count) {
    static const char *const names[MOST_MOCKS] = {"a", "b", "c", "d"};
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    g_autoptr(GString) text = order = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        Mock *mock = &mocks[i];
        mock->task = (Task){.name = names[i], .cases = g_ptr_array_new()};
        mock->run = (CaseRun){
            .sides = {mock->ratio ? side_benchmark(record_side(record, BEFORE), names[i]) : NULL,
                      side_benchmark(record_side(record, AFTER), names[i])}};
        g_ptr_array_add(mock->task.cases, &mock->run);
        g_ptr_array_add(tasks, mock);
    }
    plan.goal.margin = DEFAULT_MARGIN;
    plan.goal.sharing = count;
    LiveRun run = {.plan = plan, .sure_rounds = sure_rounds, .record = record, .tasks = tasks};
    g_autoptr(GError) error = NULL;
    bool sound = schedule_rounds(&mock_runner, &run, &error);
    for (guint i = 0; i < count; i++)
        g_ptr_array_unref(mocks[i].task.cases);
    return g_intern_string(sound ? text->str : error->message);
}

static const char *rounds_of(Plan plan, Mock *mocks, guint count) {
    g_autoptr(Record) record = two_sides(true);
    return drive(record, plan, 1, mocks, count);
}

#define CLEAR .ratio = 1.5, .noise = 1e-4
#define MURKY .ratio = 1, .noise = 0.5

static void cases_take_turns_and_stop_at_the_look_that_decides(void **state) {
    (void)state;
    Mock mocks[] = {{CLEAR, .cost = 1}, {.ratio = 1, .noise = 1e-4, .cost = 9}};
    assert_string_equal(rounds_of((Plan){.budget = INFINITY}, mocks, 2), "ababababab");
}

static void a_dear_case_cannot_starve_a_cheap_one(void **state) {
    (void)state;
    Mock mocks[] = {{MURKY, .cost = 1}, {MURKY, .cost = 10}};
    rounds_of((Plan){.budget = 200}, mocks, 2);
    assert_close(mocks[0].task.seconds, 100, 10);
    assert_close(mocks[1].task.seconds, 100, 10);
    assert_true(mocks[0].task.seconds + mocks[1].task.seconds <= 200);
}

static void the_first_rounds_come_whatever_the_budget(void **state) {
    (void)state;
    Mock mocks[] = {{MURKY, .cost = 5}, {MURKY, .cost = 5}, {MURKY, .cost = 5}};
    assert_string_equal(rounds_of((Plan){.budget = 1}, mocks, 3), "abc");
    g_autoptr(Record) record = two_sides(true);
    assert_string_equal(drive(record, (Plan){.budget = 1}, 3, mocks, 2), "ababab");
}

static void an_undecided_case_ends_at_its_limit(void **state) {
    (void)state;
    Mock mock = {MURKY, .cost = 1};
    assert_int_equal(strlen(rounds_of((Plan){.budget = INFINITY}, &mock, 1)), PAIRED_LAST_LOOK);
    assert_int_equal(strlen(rounds_of((Plan){.budget = INFINITY, .goal.most = 7}, &mock, 1)), 7);
    /* A round holds 0.03 s of calls and lead-ins, so 1 s is first seen at the look after 34. */
    assert_int_equal(strlen(rounds_of((Plan){.budget = INFINITY, .goal.seconds = 1}, &mock, 1)),
                     40);
}

static void a_decided_case_still_gets_its_least_rounds(void **state) {
    (void)state;
    Mock mock = {CLEAR, .cost = 1};
    assert_int_equal(
        strlen(rounds_of((Plan){.budget = INFINITY, .goal = goal_of_rounds(12)}, &mock, 1)), 12);
}

static void a_case_on_one_side_gets_ten_rounds(void **state) {
    (void)state;
    Mock mock = {.cost = 1};
    assert_int_equal(strlen(rounds_of((Plan){.budget = INFINITY}, &mock, 1)), 10);
}

static void a_failure_ends_its_case_alone_and_an_error_the_run(void **state) {
    (void)state;
    Mock mocks[] = {{MURKY, .cost = 1, .fails_at = 2}, {CLEAR, .cost = 1}, {.cost = -1}};
    assert_string_equal(rounds_of((Plan){.budget = INFINITY}, mocks, 2), "ababbbb");
    assert_string_equal(rounds_of((Plan){.budget = INFINITY}, mocks, 3), "no worker");
}

static void earlier_rounds_count_towards_the_goal(void **state) {
    (void)state;
    Mock mock = {CLEAR, .cost = 1};
    g_autoptr(Record) record = two_sides(true);
    assert_string_equal(drive(record, (Plan){.budget = INFINITY, .goal.most = 2}, 1, &mock, 1),
                        "aa");
    assert_string_equal(drive(record, (Plan){.budget = INFINITY}, 1, &mock, 1), "aaa");
    assert_string_equal(drive(record, (Plan){.budget = INFINITY}, 1, &mock, 1), "");
}

static void a_large_loss_is_confirmed_past_the_budget(void **state) {
    (void)state;
    Mock mocks[] = {{.ratio = 1.03, .noise = 1e-4, .cost = 5},
                    {CLEAR, .cost = 5},
                    {.ratio = 3, .noise = 1e-4, .cost = 5},
                    {.ratio = 0.3, .cost = 5}};
    assert_string_equal(rounds_of((Plan){.budget = 1, .gates = true}, mocks, 4), "abcdccccbbbb");
    assert_string_equal(rounds_of((Plan){.budget = 1, .gates = true, .goal.most = 2}, mocks, 4),
                        "abcdcb");
}

static void a_loss_that_was_noise_is_soon_let_go(void **state) {
    (void)state;
    Mock fluke = {.ratio = 1, .noise = -0.5, .cost = 5};
    assert_string_equal(rounds_of((Plan){.budget = 1, .gates = true}, &fluke, 1), "aa");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_take_turns_and_stop_at_the_look_that_decides),
        cmocka_unit_test(a_dear_case_cannot_starve_a_cheap_one),
        cmocka_unit_test(the_first_rounds_come_whatever_the_budget),
        cmocka_unit_test(an_undecided_case_ends_at_its_limit),
        cmocka_unit_test(a_decided_case_still_gets_its_least_rounds),
        cmocka_unit_test(a_case_on_one_side_gets_ten_rounds),
        cmocka_unit_test(a_failure_ends_its_case_alone_and_an_error_the_run),
        cmocka_unit_test(earlier_rounds_count_towards_the_goal),
        cmocka_unit_test(a_large_loss_is_confirmed_past_the_budget),
        cmocka_unit_test(a_loss_that_was_noise_is_soon_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
