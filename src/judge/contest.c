#include "judge/contest.h"

#include <math.h>

int pair_member(int pair, int side) {
    int higher = 1;
    while (pair_count(higher + 1) <= pair)
        higher++;
    return side ? higher : pair - pair_count(higher);
}

char *pair_name(const char *name, int pair) {
    return g_strdup_printf("%s/pair=%d,%d", name, pair_member(pair, 0) + 1,
                           pair_member(pair, 1) + 1);
}

/* NAN if they have no rounds together, or either has ended. */
static double log_ratio(const Contest *contest, int from, int to) {
    if (from == to || contest->endings[from] || contest->endings[to])
        return NAN;
    double value = log(contest->pairs[pair_index(from, to)].ratio);
    return from < to ? value : -value;
}

static void find_endings(Contest *contest) {
    for (int pair = 0; pair < pair_count(contest->count); pair++) {
        const Result *result = &contest->pairs[pair];
        for (int side = 0; side < 2; side++) {
            const Benchmark *own = (side ? &result->after : &result->before)->benchmark;
            const Benchmark **ending = &contest->endings[pair_member(pair, side)];
            if (own->outcome != OUTCOME_TIMED && (!*ending || (*ending)->outcome != OUTCOME_FAILED))
                *ending = own;
        }
    }
}

static int find_beater(const Contest *contest, int candidate) {
    int beater = NOBODY;
    double most = 0;
    for (int other = 0; other < contest->count; other++) {
        double loss = log_ratio(contest, other, candidate);
        if (loss > most && is_flag(contest->pairs[pair_index(other, candidate)].verdict))
            beater = other, most = loss;
    }
    return beater;
}

/* The first candidate leads until it is beaten, and then the one that did best against it. A beaten
 * one gets no more rounds, so the succession stays as it was, and noise cannot make two alternate.
 */
static int find_leader(const Contest *contest) {
    bool led[MOST_CANDIDATES] = {0};
    int leader = 0;
    while (leader != NOBODY && !is_unbeaten(contest, leader)) {
        led[leader] = true;
        int next = NOBODY;
        double least = INFINITY;
        for (int other = 0; other < contest->count; other++) {
            double value = log_ratio(contest, leader, other);
            if (!led[other] && (next == NOBODY || value < least))
                next = other, least = isnan(value) ? INFINITY : value;
        }
        leader = next;
    }
    return leader;
}

Contest contest_of(const Result *pairs, int count) {
    Contest contest = {.count = count, .pairs = pairs};
    find_endings(&contest);
    for (int i = 0; i < count; i++)
        contest.beaters[i] = find_beater(&contest, i);
    contest.leader = find_leader(&contest);
    return contest;
}

bool contest_wants(const Contest *contest, int pair) {
    int one = pair_member(pair, 0), other = pair_member(pair, 1);
    return (one == contest->leader || other == contest->leader) && is_unbeaten(contest, one) &&
           is_unbeaten(contest, other);
}

static bool is_narrower(Gap gap, Gap other) {
    return !isnan(gap.value) && (isnan(other.value) || gap.reach < other.reach);
}

/* Dijkstra's search. Pairs have rounds of their own, so their reaches add as squares. */
void contest_gaps(const Contest *contest, int from, Gap *gaps) {
    bool settled[MOST_CANDIDATES] = {0};
    for (int i = 0; i < contest->count; i++)
        gaps[i] = i == from ? (Gap){0, 0} : (Gap){NAN, NAN};
    for (int at = from, next; at != NOBODY; at = next) {
        settled[at] = true;
        next = NOBODY;
        for (int i = 0; i < contest->count; i++) {
            if (settled[i])
                continue;
            const Result *pair = &contest->pairs[pair_index(at, i)];
            double reach = log(pair->corrected_high / pair->corrected_low) / 2;
            Gap gap = {gaps[at].value + log_ratio(contest, at, i),
                       hypot(gaps[at].reach, isnan(reach) ? INFINITY : reach)};
            gaps[i] = is_narrower(gap, gaps[i]) ? gap : gaps[i];
            if (is_narrower(gaps[i], next == NOBODY ? (Gap){NAN, NAN} : gaps[next]))
                next = i;
        }
    }
}
