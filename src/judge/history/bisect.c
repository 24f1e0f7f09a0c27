/* Finds the commits that made a case slower. */
#include "judge/history/history.h"

#include <math.h>

typedef struct {
    Series *series;
    const Prober *prober;
    GPtrArray *warnings;
} Search;

/* A point between two others, and the change on either side of it. */
typedef struct {
    guint at; /* 0: there is none */
    Change left, right;
} Split;

static void record_point(const Search *search, guint from, guint to, Probe probe) {
    Point *point = series_point(search->series, to);
    point->change = estimate_sum(series_point(search->series, from)->change, probe.change.estimate);
    point->ns = summarize(probe.match.after).median_ns;
    point->samples = probe.change.rounds;
}

/* The usable point strictly between the ends that is nearest to `aim`, or 0. */
static guint nearest_usable(const Series *series, guint from, guint to, guint aim) {
    guint best = 0;
    for (guint i = from + 1; i < to; i++)
        if (series_point(series, i)->outcome == OUTCOME_TIMED &&
            (!best || labs((long)i - aim) < labs((long)best - aim)))
            best = i;
    return best;
}

/* The ends are known to run together, so a pairing that cannot run is the middle's fault. */
static Split split_near(const Search *search, guint from, guint to, guint aim) {
    for (guint at; (at = nearest_usable(search->series, from, to, aim));) {
        Probe left = probe_points(search->prober, search->series, from, at);
        Probe right =
            match_ended(left.match) ? left : probe_points(search->prober, search->series, at, to);
        if (match_ended(right.match)) {
            point_end(series_point(search->series, at), match_ending(right.match));
            continue;
        }
        if (!left.change.rounds || !right.change.rounds)
            break;
        record_point(search, from, at, left);
        return (Split){at, left.change, right.change};
    }
    return (Split){0};
}

/* A middle that is slower than the bad end may stand in a slowdown that was later undone, and would
 * lead away from the one that stayed. So other places are tried first. */
static Split choose_split(const Search *search, guint from, guint to) {
    Split middle = split_near(search, from, to, from + (to - from) / 2);
    if (!middle.at || middle.right.verdict != VERDICT_FASTER)
        return middle;
    static const guint eighths[] = {6, 2, 7};
    for (size_t i = 0; i < G_N_ELEMENTS(eighths); i++) {
        Split other = split_near(search, from, to, from + (to - from) * eighths[i] / 8);
        if (other.at && other.right.verdict != VERDICT_FASTER)
            return other;
    }
    return middle;
}

/* An undecided half is followed where it seems to hold most of the change. */
static bool is_suspect(Change half, Change whole) {
    return half.verdict == VERDICT_SLOWER ||
           (half.verdict == VERDICT_INCONCLUSIVE && log(half.ratio) > log(whole.ratio) / 2);
}

/* Each half has some of the change, or neither has enough to account for it. */
static bool is_shared(Split split) {
    return (split.left.low > 1 && split.right.low > 1) ||
           (split.left.verdict == VERDICT_SAME && split.right.verdict == VERDICT_SAME);
}

static bool all_creep_since(const Series *series, guint first) {
    for (guint i = first; i < series->findings->len; i++)
        if (series_finding(series, i)->kind != FINDING_CREEP)
            return false;
    return true;
}

static void search_between(const Search *search, guint from, guint to, Change whole) {
    Series *series = search->series;
    guint earlier = series->findings->len;
    Split split = choose_split(search, from, to);
    if (split.at && is_suspect(split.left, whole))
        search_between(search, from, split.at, split.left);
    if (split.at && is_suspect(split.right, whole))
        search_between(search, split.at, to, split.right);
    if (whole.verdict != VERDICT_SLOWER || !all_creep_since(series, earlier))
        return;
    /* Pieces of creep are one creep, and so is a change that the halves share. Otherwise it is
     * somewhere in here. */
    bool pieces = series->findings->len > earlier;
    bool shared = split.at && is_shared(split);
    if (series->findings->len == earlier + 1 && !shared)
        return;
    g_array_set_size(series->findings, earlier);
    series_add_finding(series,
                       (Finding){pieces || shared ? FINDING_CREEP : FINDING_STEP, from, to, whole});
}

/* The first point that can be paired with the last, given that point 0 cannot. */
static guint first_with_case(const Search *search, guint last) {
    Prober glance = *search->prober;
    glance.goal.most = 1;
    guint without = 0, with = last;
    for (guint at; (at = nearest_usable(search->series, without, with, (without + with) / 2));) {
        Match match = probe_points(&glance, search->series, at, last).match;
        Point *point = series_point(search->series, at);
        if (point->revision->fault || match.before->outcome == OUTCOME_FAILED)
            point_end(point, match.before);
        else
            *(match_ended(match) ? &without : &with) = at;
    }
    return with;
}

static void warn_if_won_back(const Search *search) {
    const Series *series = search->series;
    for (guint i = 0; i < series->findings->len; i++) {
        const Finding *finding = series_finding(series, i);
        if (finding->change.low > series->overall.high * (1 + series->margin))
            warnings_add(search->warnings, "won-back", series->name,
                         "%s lost more than the whole range did, so other commits won time back; "
                         "`abba history` shows them",
                         series_point(series, finding->to)->revision->label);
    }
}

void bisect_series(Series *series, const Prober *prober, GPtrArray *warnings) {
    Search search = {series, prober, warnings};
    guint first = 0, last = series->points->len - 1;
    Probe ends = probe_points(prober, series, first, last);
    bool is_new = ends.match.before->outcome == OUTCOME_SKIPPED &&
                  ends.match.after->outcome == OUTCOME_TIMED &&
                  !series_point(series, 0)->revision->fault;
    guint with_case = is_new ? first_with_case(&search, last) : last;
    if (with_case < last) {
        first = with_case;
        series->anchor = series_point(series, first)->revision;
        warnings_add(warnings, "anchor", series->name,
                     "the search starts at %s, since the good end cannot run this case: %s",
                     series->anchor->label, ends.match.before->reason);
        ends = probe_points(prober, series, first, last);
    }
    series->overall = ends.change;
    if (match_ended(ends.match)) {
        const Benchmark *ended = match_ending(ends.match);
        point_end(series_point(series, ended == ends.match.after ? last : first), ended);
    }
    if (!ends.change.rounds)
        return;
    series_point(series, first)->change = (Estimate){0, 0, 1};
    series_point(series, first)->ns = summarize(ends.match.before).median_ns;
    record_point(&search, first, last, ends);
    if (ends.change.verdict == VERDICT_SLOWER)
        search_between(&search, first, last, ends.change);
    warn_if_won_back(&search);
}
