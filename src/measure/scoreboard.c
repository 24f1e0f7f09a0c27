#include "measure/scoreboard.h"

#include "system/name_set.h"
#include "system/terminal.h"

enum { DEFAULT_ROUNDS = 5, CEILING_ROUNDS = 3 };

typedef struct {
    Plan plan;
    const LiveSide *ours;
    GArray *yardsticks;  /* of Yardstick */
    GPtrArray *subjects; /* one for each yardstick */
    gint64 start;
} Tournament;

static void yardstick_clear(void *data) {
    Yardstick *yardstick = data;
    g_free(yardstick->name);
    record_free(yardstick->record);
}

static GPtrArray *yardstick_names(const Target *target) {
    GPtrArray *names = names_new();
    for (guint i = 0; i < target->catalog->versions->len; i++) {
        const CatalogVersion *version =
            &g_array_index(target->catalog->versions, CatalogVersion, i);
        if (version->flags & ABBA_YARDSTICK)
            names_add(names, version->name);
    }
    for (guint i = 0; i < target->build.optional->len; i++)
        names_add(names, target->build.optional->pdata[i]);
    return names;
}

/* The flags that all of the subject's versions on its device share; 0 if it has none there. */
static unsigned shared_flags(const LiveSide *subject) {
    const Target *target = &subject->targets[0];
    unsigned flags = ~0U;
    for (guint i = 0; i < target->catalog->versions->len; i++) {
        const CatalogVersion *version =
            &g_array_index(target->catalog->versions, CatalogVersion, i);
        if (g_str_equal(version->name, subject->version) &&
            g_str_equal(version->device, target->device))
            flags &= version->flags;
    }
    return flags == ~0U ? 0 : flags;
}

static bool enter(Tournament *tournament, SideRequest request, const char *name, GError **error) {
    g_autofree char *side = g_strconcat("@", name, NULL);
    request.side = side;
    g_autoptr(LiveSide) subject = live_side_open(&request, error);
    if (!subject)
        return false;
    unsigned flags = shared_flags(subject);
    if (flags & ABBA_YARDSTICK) {
        Yardstick yardstick = {g_strdup(name), flags & ABBA_COMPUTES_NOTHING, NULL};
        g_array_append_val(tournament->yardsticks, yardstick);
        g_ptr_array_add(tournament->subjects, g_steal_pointer(&subject));
    }
    return true;
}

static bool enter_all(Tournament *tournament, const SideRequest *request, char **wanted,
                      GError **error) {
    g_autoptr(GPtrArray) names = yardstick_names(&tournament->ours->targets[0]);
    g_autofree char *known = names_join(names);
    for (char **name = wanted; name && *name; name++)
        if (!names_have(names, *name))
            return fail(error, "unknown yardstick '%s'; known: %s", *name, known);
    for (guint i = 0; i < names->len; i++)
        if ((!wanted || g_strv_contains((const char **)wanted, names->pdata[i])) &&
            !enter(tournament, *request, names->pdata[i], error))
            return false;
    return tournament->yardsticks->len || fail(error, "there is no yardstick on this device");
}

static double seconds_left(const Tournament *tournament) {
    double spent = (double)(g_get_monotonic_time() - tournament->start) / G_USEC_PER_SEC;
    return MAX(0, tournament->plan.budget - spent);
}

static bool first_rounds(const Tournament *tournament, GError **error) {
    for (guint i = 0; i < tournament->yardsticks->len; i++) {
        Yardstick *yardstick = &g_array_index(tournament->yardsticks, Yardstick, i);
        Plan plan = tournament->plan;
        plan.rounds = yardstick->is_ceiling ? MIN(plan.rounds, CEILING_ROUNDS) : 1;
        plan.budget = seconds_left(tournament);
        notice("against %s, all cases", yardstick->name);
        yardstick->record = measure(&plan, tournament->subjects->pdata[i], tournament->ours, error);
        if (!yardstick->record)
            return false;
    }
    return true;
}

static void append_rounds(Record *record, Record *more) {
    for (guint side = 0; side < more->sides->len; side++) {
        const GPtrArray *benchmarks = record_side(more, side)->benchmarks;
        for (guint i = 0; i < benchmarks->len; i++) {
            const Benchmark *from = benchmarks->pdata[i];
            Benchmark *to = side_benchmark(record_side(record, side), from->name);
            g_array_append_vals(to->samples, from->samples->data, from->samples->len);
            /* A case that an interrupt kept from its turn keeps the round that it had. */
            if (from->outcome == OUTCOME_FAILED ||
                (from->outcome == OUTCOME_SKIPPED && !is_interrupted()))
                benchmark_end(to, from->outcome, from->reason);
        }
    }
    g_ptr_array_extend_and_steal(record->warnings, g_steal_pointer(&more->warnings));
    more->warnings = warnings_new();
}

/* The cases in which this peer is a contender and has had only its first round. */
static GPtrArray *cases_wanting_rounds(const Tournament *tournament, const Scoreboard *board,
                                       guint index) {
    GPtrArray *cases = g_ptr_array_new();
    for (guint i = 0; i < board->standings->len; i++) {
        const Standing *standing = &g_array_index(board->standings, Standing, i);
        const Pairing *pairing = &g_array_index(standing->pairings, Pairing, index);
        if (is_contender(standing, pairing) && pairing->ours.samples == 1)
            g_ptr_array_add(cases, tournament->plan.cases->pdata[i]);
    }
    return cases;
}

/* Gives every contender its further rounds, sharing the time by the number of cases. `pending`
 * says how many there were. */
static bool further_rounds(const Tournament *tournament, guint *pending, GError **error) {
    Yardstick *yardsticks = (void *)tournament->yardsticks->data;
    guint count = tournament->yardsticks->len;
    g_autoptr(Scoreboard) board = scoreboard_new(yardsticks, count);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    guint left = 0;
    for (guint i = 0; i < count; i++) {
        GPtrArray *cases = cases_wanting_rounds(tournament, board, i);
        g_ptr_array_add(lists, cases);
        left += cases->len;
    }
    *pending = left;
    for (guint i = 0; i < count && !is_interrupted(); i++) {
        Plan plan = tournament->plan;
        plan.cases = lists->pdata[i];
        if (!plan.cases->len)
            continue;
        plan.rounds--;
        plan.seed++;
        plan.budget = seconds_left(tournament) * plan.cases->len / left;
        left -= plan.cases->len;
        notice("against %s, where it may be the best: %u", yardsticks[i].name, plan.cases->len);
        g_autoptr(Record) more =
            measure(&plan, tournament->subjects->pdata[i], tournament->ours, error);
        if (!more)
            return false;
        append_rounds(yardsticks[i].record, more);
    }
    return true;
}

GArray *tournament_run(const Plan *plan, const SideRequest *request, char **wanted,
                       GError **error) {
    g_autoptr(LiveSide) ours = live_side_open(request, error);
    g_autoptr(GArray) yardsticks = g_array_new(FALSE, FALSE, sizeof(Yardstick));
    g_array_set_clear_func(yardsticks, yardstick_clear);
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func((GDestroyNotify)live_side_free);
    Tournament tournament = {*plan, ours, yardsticks, subjects, 0};
    tournament.plan.rounds = plan->rounds ? plan->rounds : DEFAULT_ROUNDS;
    if (ours && ours->target_count > 1)
        fail(error, "a scoreboard is for one device at a time");
    if (!ours || ours->target_count > 1 || !enter_all(&tournament, request, wanted, error))
        return NULL;

    catch_interrupts();
    tournament.start = g_get_monotonic_time();
    if (!first_rounds(&tournament, error))
        return NULL;
    /* More rounds can demote a case's best peer, and so bring another into the running. */
    for (guint pending = tournament.plan.rounds > 1; pending && !is_interrupted();)
        if (!further_rounds(&tournament, &pending, error))
            return NULL;
    return g_steal_pointer(&yardsticks);
}
