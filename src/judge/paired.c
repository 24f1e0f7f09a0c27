#include "judge/paired.h"

#include "judge/rule.h"
#include "stats/nonparametric.h"

#include <math.h>

/* Where noise has two modes, a few rounds can all fall in one and look precise. So until there are
 * AMPLE_ROUNDS, a flag for less than LARGE_CHANGE must pass the sign test as well. The medians' has
 * a looser level: in so few looks it passes by chance almost only when every round agrees. */
enum { AMPLE_ROUNDS = 40 };
#define LARGE_CHANGE 0.05
#define MEDIANS_SIGN_ALPHA 0.04

/* What the medians, or the totals, say alone. */
typedef struct {
    Estimate change;
    Verdict verdict;
    bool coarse;   /* the times' rounding, and not their noise, sets its error */
    guint wanting; /* about how many more rounds a withheld flag needs; 0 if none is withheld */
} Reading;

typedef struct {
    Rule rule;
    guint rounds;
    Reading medians, totals;
    Verdict verdict;
    bool follows_totals; /* only they flag it so */
    bool disputed;       /* the totals cast doubt on the medians' verdict */
} Evidence;

static guint rounds_wanting(const GArray *rounds, double bound, double alpha) {
    guint dissenters = 0, count = rounds->len;
    for (guint i = 0; i < rounds->len; i++)
        dissenters += values_of(rounds)[i] / bound <= 1;
    while (count < AMPLE_ROUNDS &&
           sign_test_p(dissenters * count / MAX(rounds->len, 1), count) > alpha)
        count++;
    return count - rounds->len;
}

static Reading read_rounds(const GArray *rounds, double trim, double rounding, Rule rule,
                           double sign_alpha) {
    Reading reading = {.change = trimmed_mean(values_of(rounds), rounds->len, trim)};
    /* Rounds that print the same figures share one rounding error, so more do not shrink it. */
    reading.coarse = reading.change.error < rounding / M_SQRT2;
    if (reading.change.error < rounding)
        reading.change.error = rounding;
    reading.verdict = rule_verdict(rule, reading.change);
    Rule large = {2 * LARGE_CHANGE, rule.flag_alpha, rule.same_alpha};
    if (!is_flag(reading.verdict) || is_flag(rule_verdict(large, reading.change)))
        return reading;
    double bound = copysign(log1p(rule.margin / 2), reading.change.value);
    reading.wanting = rounds_wanting(rounds, bound, sign_alpha);
    reading.verdict = reading.wanting ? VERDICT_INCONCLUSIVE : reading.verdict;
    return reading;
}

static Evidence weigh(const Benchmark *after, guint cases, double margin) {
    g_autoptr(GArray) medians = sorted_samples(after, LOG_MEDIAN_RATIOS);
    g_autoptr(GArray) totals = sorted_samples(after, LOG_TOTAL_RATIOS);
    double share = 1.0 / MAX(cases, 1);
    Rule rule = {margin, ALPHA * share / (2 * PAIRED_LOOKS), ALPHA / PAIRED_LOOKS};
    double rounding = after->ratio_rounding;
    Evidence evidence = {
        .rule = rule,
        .rounds = medians->len,
        .medians = read_rounds(medians, MEDIANS_TRIM, rounding, rule, MEDIANS_SIGN_ALPHA * share),
        .totals = read_rounds(totals, TOTALS_TRIM, rounding, rule, rule.flag_alpha),
    };
    Verdict by_medians = evidence.medians.verdict, by_totals = evidence.totals.verdict;
    Verdict hint = rule_verdict((Rule){margin, ALPHA, ALPHA}, evidence.totals.change);
    evidence.follows_totals = is_flag(by_totals) && by_totals != by_medians;
    evidence.disputed = !evidence.follows_totals && is_flag(hint) && hint != by_medians &&
                        by_medians != VERDICT_INCONCLUSIVE;
    evidence.verdict = evidence.follows_totals ? by_totals
                       : evidence.disputed     ? VERDICT_INCONCLUSIVE
                                               : by_medians;
    return evidence;
}

/* Whether the rounding alone keeps a verdict out of reach, even of the last look. */
static bool is_too_coarse(const Evidence *evidence) {
    Estimate at_best = evidence->medians.change;
    at_best.freedom = PAIRED_LAST_LOOK;
    return evidence->medians.coarse &&
           rule_verdict(evidence->rule, at_best) == VERDICT_INCONCLUSIVE;
}

static char *explain(const Evidence *evidence) {
    guint wanting = evidence->medians.wanting;
    if (evidence->rounds < 2)
        return g_strdup(evidence->rounds ? "one round gives no interval; 5 or more could decide"
                                         : "no round finished");
    if (evidence->disputed)
        return g_strdup_printf("the typical call changed by %+.1f%% but the total time by %+.1f%%; "
                               "about %u more rounds may decide",
                               100 * expm1(evidence->medians.change.value),
                               100 * expm1(evidence->totals.change.value), evidence->rounds);
    if (is_too_coarse(evidence))
        return g_strdup("the times have too few digits; more rounds would not decide");
    if (wanting)
        return g_strdup_printf(
            "so few rounds could agree by chance; about %u more round%s would decide", wanting,
            wanting == 1 ? "" : "s");
    return rule_shortfall(evidence->rule, evidence->medians.change, evidence->rounds, "round");
}

void judge_paired(const Benchmark *after, guint cases, double margin, Result *result,
                  GPtrArray *warnings) {
    Evidence evidence = weigh(after, cases, margin);
    rule_apply(evidence.rule,
               evidence.follows_totals ? evidence.totals.change : evidence.medians.change, result);
    result->verdict = evidence.verdict;
    result->by_totals = evidence.follows_totals;
    result->disputed = evidence.disputed;
    result->reason = evidence.verdict == VERDICT_INCONCLUSIVE ? explain(&evidence) : NULL;
    if (evidence.follows_totals && warnings)
        warnings_add(warnings, "tail", after->name,
                     "the verdict follows the total time (%+.1f%%), which counts rare slow calls; "
                     "the typical call changed by %+.1f%%",
                     100 * expm1(evidence.totals.change.value),
                     100 * expm1(evidence.medians.change.value));
}

static bool is_look(guint rounds) {
    for (guint look = PAIRED_FIRST_LOOK; look <= PAIRED_LAST_LOOK; look *= 2)
        if (rounds == look)
            return true;
    return false;
}

bool paired_is_decided(const Benchmark *after, guint cases, double margin) {
    if (!is_look(after->samples->len))
        return false;
    Evidence evidence = weigh(after, cases, margin);
    /* Totals need more rounds than medians, so a case goes on while they point elsewhere. */
    bool totals_slower = evidence.totals.change.value > log1p(margin);
    bool totals_faster = evidence.totals.change.value < -log1p(margin);
    /* Such rounds scatter widely, and can show a change long before they show its size. */
    bool rough =
        after->alone || after->inputs == INPUTS_FRESH || after->inputs == INPUTS_PARTLY_FRESH;
    Interval interval = estimate_interval(evidence.medians.change, ALPHA);
    if (rough && is_flag(evidence.verdict) && evidence.rounds < AMPLE_ROUNDS &&
        interval.high - interval.low > LARGE_CHANGE)
        return false;
    switch (evidence.verdict) {
    case VERDICT_SLOWER:
        return !totals_faster;
    case VERDICT_FASTER:
        return !totals_slower;
    case VERDICT_SAME:
        return fabs(evidence.medians.change.value) < log1p(margin / 2) && !totals_slower &&
               !totals_faster;
    default:
        return evidence.rounds > PAIRED_FIRST_LOOK && !evidence.disputed &&
               is_too_coarse(&evidence);
    }
}

/* A slice's untimed lead-in is half as long as the slice. */
static double seconds_spent(const Benchmark *benchmark) {
    double ns = 0;
    for (guint i = 0; i < benchmark->samples->len; i++) {
        const Sample *sample = &g_array_index(benchmark->samples, Sample, i);
        ns += (double)sample->calls * sample->ns;
    }
    return 1.5 * ns / 1e9;
}

bool goal_is_met(Goal goal, const Benchmark *before, const Benchmark *after) {
    guint rounds = after->samples->len;
    if (rounds >= goal.most || rounds < goal.least || !is_look(rounds))
        return rounds >= goal.most;
    return (goal.seconds > 0 && seconds_spent(before) + seconds_spent(after) >= goal.seconds) ||
           paired_is_decided(after, goal.sharing, margin_for(after, goal.margin));
}
