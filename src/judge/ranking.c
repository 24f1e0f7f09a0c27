#include "judge/ranking.h"

#include <math.h>

const char *place_name(Place place) {
    static const char *const names[PLACE_COUNT] = {"best",     "tied",    "undecided", "slower",
                                                   "unranked", "skipped", "failed"};
    return names[place];
}

static const char *candidate_name(const Record *record, int index) {
    g_autofree char *key = g_strdup_printf(CANDIDATE_KEY, index + 1);
    return side_get(stored_side(record), key);
}

bool is_ranking(const Record *record) {
    return record->paired && candidate_name(record, 0) && candidate_name(record, 1);
}

void ranking_free(Ranking *ranking) {
    if (!ranking)
        return;
    for (guint i = 0; i < ranking->cases->len; i++) {
        g_autofree RankedCase *item = ranking->cases->pdata[i];
        for (int k = 0; k < ranking->count; k++)
            g_free(item->entrants[k].reason);
        g_free(item->name);
    }
    g_ptr_array_unref(ranking->cases);
    g_ptr_array_unref(ranking->warnings);
    comparison_free(ranking->pairs);
    g_free(ranking);
}

/* NOBODY unless an unbeaten candidate has been timed against another that still stands. */
static int find_best(const Contest *contest) {
    if (contest->leader == NOBODY)
        return NOBODY;
    Gap gaps[MOST_CANDIDATES];
    contest_gaps(contest, contest->leader, gaps);
    int best = contest->leader, reached = 0;
    for (int i = 0; i < contest->count; i++) {
        reached += !isnan(gaps[i].value);
        best = is_unbeaten(contest, i) && gaps[i].value < gaps[best].value ? i : best;
    }
    return reached > 1 ? best : NOBODY;
}

static Summary fullest_summary(const Contest *contest, int candidate) {
    Summary fullest = summarize(NULL);
    for (int other = 0; other < contest->count && !contest->endings[candidate]; other++) {
        const Result *pair = &contest->pairs[other == candidate ? 0 : pair_index(other, candidate)];
        const Summary *own = candidate < other ? &pair->before : &pair->after;
        if (other != candidate && own->samples > fullest.samples)
            fullest = *own;
    }
    return fullest;
}

/* The best need not be the leader, with which all the unbeaten are paired. NULL if both it and the
 * candidate are shown to be within the margin of that one. */
static const Result *doubtful_pair(const Contest *contest, int candidate, int best) {
    for (int i = 0; i < 2; i++) {
        int other = i ? best : candidate;
        const Result *pair =
            other == contest->leader ? NULL : &contest->pairs[pair_index(contest->leader, other)];
        if (pair && pair->verdict != VERDICT_SAME)
            return pair;
    }
    return NULL;
}

static Entrant place(const Ranking *ranking, const Contest *contest, int candidate, int best,
                     Gap gap) {
    double reach = isfinite(gap.reach) && candidate != best ? gap.reach : NAN;
    Entrant entrant = {candidate,
                       PLACE_UNRANKED,
                       NULL,
                       exp(gap.value),
                       exp(gap.value - reach),
                       exp(gap.value + reach),
                       fullest_summary(contest, candidate)};
    const Benchmark *ending = contest->endings[candidate];
    int beater = contest->beaters[candidate];
    if (ending) {
        entrant.place = ending->outcome == OUTCOME_FAILED ? PLACE_FAILED : PLACE_SKIPPED;
        entrant.reason = g_strdup(ending->reason ?: "no reason given");
    } else if (contest->leader == NOBODY) {
        entrant.reason =
            g_strdup("the pairs contradict each other: each candidate lost to another");
    } else if (beater != NOBODY) {
        entrant.place = PLACE_SLOWER;
        if (!(entrant.low > 1))
            entrant.reason = g_strconcat("it lost to ", ranking->candidates[beater].name, NULL);
    } else if (isnan(gap.value)) {
        entrant.reason = g_strdup("it has no rounds against a candidate that ran to the end");
    } else if (candidate == best) {
        entrant.place = PLACE_BEST;
    } else {
        const Result *doubtful = doubtful_pair(contest, candidate, best);
        entrant.place = doubtful ? PLACE_UNDECIDED : PLACE_TIED;
        entrant.reason = doubtful ? g_strdup(doubtful->reason) : NULL;
    }
    return entrant;
}

static int by_place(const void *first, const void *second) {
    const Entrant *a = first, *b = second;
    if (a->place != b->place)
        return (int)a->place - (int)b->place;
    if (!isnan(a->ratio) != !isnan(b->ratio))
        return isnan(a->ratio) ? 1 : -1;
    return (a->ratio > b->ratio) - (a->ratio < b->ratio) ?: a->candidate - b->candidate;
}

static void add_case(Ranking *ranking, const char *name, const Result *pairs) {
    Contest contest = contest_of(pairs, ranking->count);
    int best = find_best(&contest);
    Gap gaps[MOST_CANDIDATES];
    if (best != NOBODY)
        contest_gaps(&contest, best, gaps);
    RankedCase *item = g_malloc(sizeof *item + ranking->count * sizeof(Entrant));
    item->name = g_strdup(name);
    item->margin = pairs->margin;
    for (int i = 0; i < ranking->count; i++) {
        Entrant *entrant = &item->entrants[i];
        *entrant = place(ranking, &contest, i, best, best == NOBODY ? (Gap){NAN, NAN} : gaps[i]);
        ranking->candidates[i].places[entrant->place]++;
        ranking->candidates[i].geometric_mean += best == NOBODY ? 0 : log(entrant->ratio);
        ranking->candidates[i].mean_low += best == NOBODY || best == i ? 0 : log(entrant->low);
        ranking->candidates[i].mean_high += best == NOBODY || best == i ? 0 : log(entrant->high);
    }
    qsort(item->entrants, ranking->count, sizeof(Entrant), by_place);
    ranking->decided += best != NOBODY;
    g_ptr_array_add(ranking->cases, item);
}

/* Gives `numbers` the name of each pair's case that is taken, with its number from 1. */
static bool add_cases(Ranking *ranking, const Filter *filter, GHashTable *numbers, GError **error) {
    const GArray *results = ranking->pairs->results;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < results->len; i++)
        g_hash_table_insert(by_name, (void *)g_array_index(results, Result, i).name,
                            &g_array_index(results, Result, i));
    g_autofree char *first = pair_name("", 0);
    g_autoptr(GArray) kept = g_array_sized_new(FALSE, TRUE, sizeof(Result), 1);
    Result *pairs = (void *)g_array_set_size(kept, pair_count(ranking->count))->data;
    for (guint i = 0; i < results->len; i++) {
        const char *full = g_array_index(results, Result, i).name;
        g_autofree char *name =
            g_str_has_suffix(full, first) ? g_strndup(full, strlen(full) - strlen(first)) : NULL;
        if (!name || !filter_takes(filter, name, NULL))
            continue;
        for (int pair = 0; pair < pair_count(ranking->count); pair++) {
            g_autofree char *wanted = pair_name(name, pair);
            const Result *found = g_hash_table_lookup(by_name, wanted);
            if (!found || !found->before.benchmark || !found->after.benchmark)
                return fail(error, "the log is of a ranking, but lacks %s", wanted);
            pairs[pair] = *found;
        }
        add_case(ranking, name, pairs);
        for (int pair = 0; pair < pair_count(ranking->count); pair++)
            g_hash_table_insert(numbers, (void *)pairs[pair].name, GINT_TO_POINTER(pair + 1));
    }
    return ranking->cases->len ||
           fail(error, "no name matches --filter '%s'", filter ? filter->text : "*");
}

/* A case keeps one warning of each kind. Those that advise on a gate do not apply. */
static void add_warnings(Ranking *ranking, GHashTable *pairs) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < ranking->pairs->warnings->len; i++) {
        const Warning *warning = ranking->pairs->warnings->pdata[i];
        const char *full = warning->benchmark;
        int pair = full ? GPOINTER_TO_INT(g_hash_table_lookup(pairs, full)) - 1 : NOBODY;
        if (g_str_equal(warning->kind, WARNING_NOISY) ||
            g_str_equal(warning->kind, WARNING_UNCONFIRMED) || (full && pair == NOBODY))
            continue;
        g_autofree char *name = full ? g_strndup(full, strrchr(full, '/') - full) : NULL;
        if (!name)
            warnings_add(ranking->warnings, warning->kind, NULL, "%s", warning->message);
        else if (g_hash_table_add(seen, g_strconcat(warning->kind, " ", name, NULL)))
            warnings_add(ranking->warnings, warning->kind, name, "with %s before and %s after: %s",
                         ranking->candidates[pair_member(pair, 0)].name,
                         ranking->candidates[pair_member(pair, 1)].name, warning->message);
    }
}

Ranking *ranking_new(const Record *record, const JudgeOptions *options, GError **error) {
    Ranking *ranking = g_new0(Ranking, 1);
    ranking->cases = g_ptr_array_new();
    ranking->warnings = warnings_new();
    for (const char *name;
         ranking->count < MOST_CANDIDATES && (name = candidate_name(record, ranking->count));)
        ranking->candidates[ranking->count++].name = name;
    JudgeOptions all = *options;
    all.filter = NULL;
    ranking->pairs = judge(record, NULL, &all, error);
    g_autoptr(GHashTable) pairs = g_hash_table_new(g_str_hash, g_str_equal);
    if (!ranking->pairs || !add_cases(ranking, options->filter, pairs, error)) {
        ranking_free(ranking);
        return NULL;
    }
    add_warnings(ranking, pairs);
    for (int i = 0; i < ranking->count; i++) {
        Candidate *own = &ranking->candidates[i];
        double *means[] = {&own->geometric_mean, &own->mean_low, &own->mean_high};
        for (size_t k = 0; k < G_N_ELEMENTS(means); k++)
            *means[k] = ranking->decided ? exp(*means[k] / ranking->decided) : NAN;
    }
    return ranking;
}

void gate_ranking(Gate *gate, const void *subject) {
    const Ranking *ranking = subject;
    for (int i = 0; i < ranking->count; i++)
        gate->failed |= ranking->candidates[i].places[PLACE_FAILED] > 0;
    gate->incomparable = !ranking->pairs->comparable;
    gate->interrupted |= warnings_have(ranking->warnings, WARNING_INTERRUPTED);
    if (!ranking->decided && !gate->incomparable)
        gate->nothing = "nothing to compare: no case has a best candidate";
}
