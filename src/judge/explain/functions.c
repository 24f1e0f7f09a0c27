#include "judge/explain/functions.h"

#include "stats/estimate.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

typedef struct {
    Function function;
    GArray *hosts;    /* of Share: the symbols that it is inlined in, and NULL for its own */
    double changes[]; /* after − before, in each round */
} Tally;

static GArray *shares_new(void) {
    return g_array_new(FALSE, TRUE, sizeof(Share));
}

static void add_share(GArray *shares, const char *name, const double ns[2]) {
    guint at = 0;
    while (at < shares->len && g_array_index(shares, Share, at).name != name)
        at++;
    Share *share = &g_array_index(g_array_set_size(shares, MAX(shares->len, at + 1)), Share, at);
    *share = (Share){name, {share->ns[0] + ns[0], share->ns[1] + ns[1]}};
}

static int greater_change_first(const double a[2], const double b[2]) {
    double first = fabs(change_of(a)), second = fabs(change_of(b));
    return (first < second) - (first > second);
}

static int order_shares(const void *a, const void *b) {
    return greater_change_first(((const Share *)a)->ns, ((const Share *)b)->ns);
}

static int order_functions(const void *a, const void *b) {
    return greater_change_first(((const Function *)a)->ns, ((const Function *)b)->ns);
}

static void add_blame(Tally *tally, const Blame *blame) {
    tally->function.ns[0] += blame->ns[0];
    tally->function.ns[1] += blame->ns[1];
    add_share(tally->hosts, blame->inlined_in, blame->ns);
    if (blame->line)
        add_share(tally->function.lines, blame->line, blame->ns);
    if (blame->callee)
        add_share(tally->function.callees, blame->callee, blame->ns);
}

/* By the functions' names. */
static GHashTable *tally_all(CaseExplanation *item, const Profile *profile, const GArray *blames) {
    GHashTable *tallies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < blames->len; i++) {
        const Blame *blame = &g_array_index(blames, Blame, i);
        for (int s = 0; s < 2; s++) {
            (blame->function ? item->ns : item->idle_ns)[s] += blame->ns[s];
            item->team_ns[s] += blame->in_openmp ? blame->ns[s] : 0;
        }
        Tally *tally = g_hash_table_lookup(tallies, blame->function);
        if (!tally && blame->function) {
            tally = g_malloc0(sizeof(Tally) + profile->rounds * sizeof(double));
            tally->function =
                (Function){blame->function, .lines = shares_new(), .callees = shares_new()};
            tally->hosts = shares_new();
            g_hash_table_insert(tallies, (void *)blame->function, tally);
        }
        if (tally)
            add_blame(tally, blame);
    }
    for (guint i = 0; i < profile->ticks->len; i++) {
        const Tick *tick = &g_array_index(profile->ticks, Tick, i);
        Tally *tally =
            g_hash_table_lookup(tallies, g_array_index(blames, Blame, tick->stack->index).function);
        if (tally)
            tally->changes[tick->round] += tick->side ? tick->ns : -tick->ns;
    }
    return tallies;
}

static const char *heaviest(const GArray *shares, int side) {
    const Share *best = &(Share){0};
    for (guint i = 0; i < shares->len; i++)
        if (g_array_index(shares, Share, i).ns[side] > best->ns[side])
            best = &g_array_index(shares, Share, i);
    return best->name;
}

/* As for a verdict, the round is the unit, and a change under half the margin is never named. The
 * mean is not trimmed, so that the functions' changes add up to the whole. */
static Function settle(Tally *tally, guint rounds, double least_ns, double alpha) {
    Function function = tally->function;
    gsl_sort(tally->changes, 1, rounds);
    Estimate change = trimmed_mean(tally->changes, rounds, 0);
    Interval interval = estimate_interval(change, 0.05);
    function.low = interval.low;
    function.high = interval.high;
    function.moved =
        estimate_above(change, least_ns, alpha) || estimate_below(change, -least_ns, alpha);
    function.net_ns = change_of(function.ns);
    g_array_sort(tally->hosts, order_shares);
    const Share *host = &g_array_index(tally->hosts, Share, 0);
    bool kept = host->name && host->ns[0] > 0 && host->ns[1] > 0;
    for (int s = 0; s < 2; s++)
        function.inlined_in[s] = kept ? host->name : heaviest(tally->hosts, s);
    g_array_unref(tally->hosts);
    g_array_sort(function.lines, order_shares);
    g_array_sort(function.callees, order_shares);
    return function;
}

static int order_paths(const void *first, const void *second) {
    const char **a = ((const Path *)first)->names, **b = ((const Path *)second)->names;
    for (; *a && *a == *b; a++, b++)
        continue;
    return g_strcmp0(*a, *b);
}

static void add_paths(GArray *paths, const GArray *blames) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Path));
    for (guint i = 0; i < blames->len; i++) {
        const Blame *blame = &g_array_index(blames, Blame, i);
        if (!blame->function)
            continue;
        guint depth = blame->names->len;
        Path path = {g_new0(const char *, depth + 1),
                     depth - (blame->callee != NULL),
                     {blame->ns[0], blame->ns[1]}};
        memcpy(path.names, blame->names->pdata, depth * sizeof *path.names);
        g_array_append_val(all, path);
    }
    g_array_sort(all, order_paths);
    for (guint i = 0; i < all->len; i++) {
        Path *path = &g_array_index(all, Path, i),
             *last = paths->len ? &g_array_index(paths, Path, paths->len - 1) : NULL;
        if (!last || order_paths(last, path) != 0) {
            g_array_append_val(paths, *path);
            continue;
        }
        last->ns[0] += path->ns[0];
        last->ns[1] += path->ns[1];
        g_free(path->names);
    }
}

/* A flagged verdict, from other rounds, has shown that something moved. The function that went
 * furthest that way then needs no correction for the others. */
static bool bears_out(const Function *greatest, const Result *result, double least_ns) {
    double change = greatest->net_ns;
    return result &&
           (result->verdict == VERDICT_SLOWER
                ? greatest->low > 0 && change > least_ns
                : result->verdict == VERDICT_FASTER && greatest->high < 0 && change < -least_ns);
}

/* A function that appears with about the time of one that went is taken for it, renamed. */
static void match_renamed(const GArray *functions) {
    Function *first = (Function *)(void *)functions->data;
    for (guint i = 0; i < functions->len; i++) {
        Function *added = &first[i], *gone = NULL;
        double nearest = log(1.5);
        for (guint k = 0; added->moved && !(added->ns[0] > 0) && k < functions->len; k++) {
            double distance = fabs(log(first[k].ns[0] / added->ns[1]));
            if (first[k].moved && !(first[k].ns[1] > 0) && !first[k].alias && distance < nearest)
                gone = &first[k], nearest = distance;
        }
        if (!gone)
            continue;
        added->alias = gone->name;
        gone->alias = added->name;
        added->net_ns = added->low + gone->low > 0 ? added->ns[1] - gone->ns[0] : 0;
        gone->net_ns = added->high + gone->high < 0 ? added->ns[1] - gone->ns[0] : 0;
    }
}

/* The function with the greatest change that way, or either way for 0. */
static Function *furthest(const GArray *functions, int direction, bool must_have_moved) {
    Function *best = NULL;
    double most = 0;
    for (guint i = 0; i < functions->len; i++) {
        Function *function = &g_array_index(functions, Function, i);
        double size = direction ? direction * function->net_ns : fabs(function->net_ns);
        if (size > most && (function->moved || !must_have_moved))
            best = function, most = size;
    }
    return best;
}

/* Only a function that is large enough to be named shares the chance of a false naming. */
void weigh_functions(CaseExplanation *item, const Profile *profile, const GArray *blames,
                     double margin, guint cases) {
    g_autoptr(GHashTable) tallies = tally_all(item, profile, blames);
    g_autoptr(GList) all = g_hash_table_get_values(tallies);
    double least_ns = margin / 2 * item->ns[0];
    guint candidates = 0;
    for (const GList *each = all; each; each = each->next) {
        const double *ns = ((const Tally *)each->data)->function.ns;
        candidates += fmax(ns[0], ns[1]) > least_ns;
    }
    bool trusted = !profile->by_printout || (item->result && is_flag(item->result->verdict));
    for (const GList *each = all; each; each = each->next) {
        Function function =
            settle(each->data, profile->rounds, least_ns, MOVED_ALPHA / MAX(candidates, 1) / cases);
        function.moved &= trusted;
        item->moved += function.moved;
        g_array_append_val(item->functions, function);
    }
    g_array_sort(item->functions, order_functions);
    match_renamed(item->functions);
    int direction = direction_of(item->result);
    Function *greatest = furthest(item->functions, direction, false);
    if (greatest && !greatest->moved && bears_out(greatest, item->result, least_ns)) {
        greatest->moved = true;
        item->moved++;
    }
    item->culprit = furthest(item->functions, direction, true);
    add_paths(item->paths, blames);
}
