#include "judge/explain/loops.h"

#include "judge/explain/loop_changes.h"

#include <math.h>

enum { MOST_LOOPS = 2, MOST_CALLERS = 2, MOST_SYMBOLS = 6 };

/* Instructions, from the first to the last. */
typedef struct {
    guint first, last;
} Span;

/* One of a function's loops, on one side. */
typedef struct {
    Loop loop;
    const char *symbol;
    const char *line; /* the ":12" of its hottest instruction, or NULL */
    guint operations; /* a hash of them, in any order */
    double ns;        /* in it, but in no loop within it */
    bool steady;      /* the other side has it too, with much the same time */
} Candidate;

typedef struct {
    const GArray *blames;
    Disassembler *disassembler;
    GError **error;
} Search;

/* The first at or after the address, since padding is left out. */
static guint index_at(const GArray *code, guint64 address) {
    guint low = 0, high = code->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(code, Instruction, middle).address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Where a jump within the code leads; otherwise the code's length. */
static guint jump_of(const GArray *code, guint index) {
    const Instruction *jump = &g_array_index(code, Instruction, index);
    bool call = g_str_has_prefix(jump->text, "call") || g_str_has_prefix(jump->text, "bl ");
    return call || !jump->target || jump->target < g_array_index(code, Instruction, 0).address
               ? code->len
               : index_at(code, jump->target);
}

/* A jump back to a shared exit is no loop, since nothing leads from there to the jump. */
static bool is_cycle(const GArray *code, Span span, const GRegex *stop) {
    bool *reached = g_new0(bool, code->len + 1);
    reached[span.first] = true;
    for (bool grew = true; grew && !reached[span.last];) {
        grew = false;
        for (guint i = span.first; i < span.last; i++) {
            if (!reached[i])
                continue;
            guint target = jump_of(code, i);
            grew |= !reached[target] && target < i && target > span.first;
            reached[target] = true;
            reached[i + 1] |=
                !g_regex_match(stop, g_array_index(code, Instruction, i).text, 0, NULL);
        }
    }
    bool closes = reached[span.last];
    g_free(reached);
    return closes;
}

/* Of Span: each jump back that can be taken again. */
static GArray *loops_in(const GArray *code) {
    g_autoptr(GRegex) stop = g_regex_new("^(jmpq?|retq?|b|br|ud2)( |$)", G_REGEX_RAW, 0, NULL);
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    for (guint i = 0; i < code->len; i++) {
        Span span = {jump_of(code, i), i};
        if (span.first > i || !is_cycle(code, span, stop))
            continue;
        g_array_append_val(spans, span);
    }
    return spans;
}

/* A function's time on one side: in its own code, or so many levels up its callers. */
typedef struct {
    const GArray *blames;
    const char *function;
    int side;
    guint level;
    bool *laid; /* for each blame: it is on an instruction already */
} Scan;

/* NULL unless the blame is the function's, and still to be laid. A lambda is the user's code even
 * where it is inlined in the library's. */
static const Site *site_to_lay(const Scan *scan, guint index) {
    const Blame *blame = &g_array_index(scan->blames, Blame, index);
    if (blame->function != scan->function || scan->laid[index] || !(blame->ns[scan->side] > 0) ||
        blame->site + scan->level >= blame->stack->depth)
        return NULL;
    const Site *site = blame->stack->sites[blame->site + scan->level];
    bool own = !site_function(site)->runtime || (!scan->level && blame->inlined_in);
    return site->path && own ? site : NULL;
}

static const Site *hottest_site(const Scan *scan) {
    g_autoptr(GHashTable) sums = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const Site *hottest = NULL;
    double most = 0;
    for (guint i = 0; i < scan->blames->len; i++) {
        const Site *site = site_to_lay(scan, i);
        if (!site)
            continue;
        if (!g_hash_table_contains(sums, site))
            g_hash_table_insert(sums, (void *)site, g_new0(double, 1));
        double sum = *(double *)g_hash_table_lookup(sums, site) +=
            g_array_index(scan->blames, Blame, i).ns[scan->side];
        hottest = sum > most ? site : hottest;
        most = fmax(most, sum);
    }
    return hottest;
}

/* Lays the time on the instructions of that site's symbol, notes their lines, and gives the total.
 */
static double spread(const Scan *scan, const Site *hottest, const Loop *whole, const char **lines) {
    double total = 0;
    for (guint i = 0; i < scan->blames->len; i++) {
        const Site *site = site_to_lay(scan, i);
        guint after = site && site->path == hottest->path && site->start == hottest->start
                          ? index_at(whole->code, site->address + 1)
                          : 0;
        if (!after || (!site->end && after == whole->code->len))
            continue;
        const Blame *blame = &g_array_index(scan->blames, Blame, i);
        whole->ns[after - 1] += blame->ns[scan->side];
        total += blame->ns[scan->side];
        lines[after - 1] = blame->line ? strrchr(blame->line, ':') : NULL;
        scan->laid[i] = true;
    }
    return total;
}

static guint shortest_around(const GArray *found, guint index) {
    const Span *spans = (const Span *)(const void *)found->data;
    guint own = found->len;
    for (guint k = 0; k < found->len; k++)
        if (spans[k].first <= index && index <= spans[k].last &&
            (own == found->len ||
             spans[k].last - spans[k].first < spans[own].last - spans[own].first))
            own = k;
    return own;
}

/* Each instruction counts for the shortest loop that it is in. Gives the time in any loop. */
static double add_candidates(GArray *candidates, const Loop *whole, const char *const *lines,
                             const char *symbol) {
    g_autoptr(GArray) spans = loops_in(whole->code);
    double in_loops = 0;
    for (guint k = 0; k < spans->len; k++) {
        Span span = g_array_index(spans, Span, k);
        Candidate candidate = {*whole, .symbol = symbol};
        double most = 0;
        for (guint i = span.first; i <= span.last; i++) {
            const char *text = g_array_index(whole->code, Instruction, i).text;
            g_autofree char *operation = g_strndup(text, strcspn(text, " "));
            candidate.operations += g_str_hash(operation);
            double ns = whole->ns[i] > 0 && shortest_around(spans, i) == k ? whole->ns[i] : 0;
            candidate.ns += ns;
            candidate.line = ns > most ? lines[i] : candidate.line;
            most = fmax(most, ns);
        }
        if (!(candidate.ns > 0))
            continue;
        candidate.loop =
            (Loop){g_array_ref(whole->code), span.first, span.last - span.first + 1,
                   g_memdup2(whole->ns, whole->code->len * sizeof(double)), whole->unnamed};
        g_array_append_val(candidates, candidate);
        in_loops += candidate.ns;
    }
    return in_loops;
}

static void candidate_clear(Candidate *candidate) {
    g_array_unref(candidate->loop.code);
    g_free(candidate->loop.ns);
}

static int heavier_first(const void *first, const void *second) {
    double a = ((const Candidate *)first)->ns, b = ((const Candidate *)second)->ns;
    return (a < b) - (a > b);
}

/* Overloads, lambdas and inlined copies give one name several symbols. False unless most of the
 * time is in loops. */
static bool scan_symbols(const Search *search, const Scan *scan, GArray *candidates) {
    double total = 0, in_loops = 0;
    for (guint i = 0; i < MOST_SYMBOLS; i++) {
        const Site *site = hottest_site(scan);
        g_autoptr(GArray) code = site ? search->disassembler(site, search->error) : NULL;
        if (!code)
            break;
        const char **lines = g_new0(const char *, code->len);
        Loop whole = {code, .ns = g_new0(double, code->len), .unnamed = !site->end};
        total += spread(scan, site, &whole, lines);
        in_loops += add_candidates(candidates, &whole, lines,
                                   site->end ? site_function(site)->function : scan->function);
        g_free(whole.ns);
        g_free((void *)lines);
    }
    return in_loops > total / 2;
}

/* Of Candidate, the heaviest first. A function that spends its time in no loop of its own is the
 * body of a caller's. */
static GArray *find_loops(const Search *search, const char *function, int side) {
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, (GDestroyNotify)candidate_clear);
    for (guint level = 0; function && level <= MOST_CALLERS && !*search->error; level++) {
        Scan scan = {search->blames, function, side, level, g_new0(bool, search->blames->len)};
        bool found = scan_symbols(search, &scan, candidates);
        g_free(scan.laid);
        if (found)
            break;
        g_array_set_size(candidates, 0);
    }
    g_array_sort(candidates, heavier_first);
    return candidates;
}

static bool are_twins(const Candidate *a, const Candidate *b) {
    return a->operations == b->operations || (a->line && !g_strcmp0(a->line, b->line));
}

/* Sets aside each pair of twins that has under half of the function's change. */
static void mark_steady(const GArray *gaining, const GArray *losing, double change) {
    for (guint i = 0; i < gaining->len; i++) {
        Candidate *loop = &g_array_index(gaining, Candidate, i), *twin = NULL;
        for (guint k = 0; k < losing->len; k++) {
            Candidate *other = &g_array_index(losing, Candidate, k);
            if (!other->steady && are_twins(loop, other) && loop->ns - other->ns < change / 2 &&
                (!twin || fabs(loop->ns - other->ns) < fabs(loop->ns - twin->ns)))
                twin = other;
        }
        /* A vector loop's scalar tail is no twin of a scalar loop that does all the work. */
        if (twin && loop->ns < 4 * twin->ns && twin->ns < 4 * loop->ns)
            loop->steady = twin->steady = true;
    }
}

/* The heaviest that is not steady, or among those with a quarter of its time a twin of `other`.
 * `rivals` tells that there were several to choose from. */
static const Candidate *choose(const GArray *candidates, const Candidate *other, bool *rivals) {
    const Candidate *heaviest = NULL;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *loop = &g_array_index(candidates, Candidate, i);
        if (loop->steady || (heaviest && loop->ns < heaviest->ns / 4))
            continue;
        if (other && are_twins(loop, other))
            return loop;
        *rivals |= heaviest != NULL;
        heaviest = heaviest ?: loop;
    }
    return heaviest;
}

/* For a function that one side lacks: the one whose loop calls it, or one that it took over from.
 */
static const char *counterpart(const CaseExplanation *item, const char *caller, int side) {
    const char *gone = NULL;
    for (guint i = 0; i < item->functions->len; i++) {
        const Function *other = &g_array_index(item->functions, Function, i);
        if (other->name == caller && other->ns[side] > 0)
            return caller;
        if (!gone && other->moved && other->ns[side] > other->ns[!side])
            gone = other->name;
    }
    return gone;
}

static bool is_repeat(const GArray *loops, const HotLoop *hot) {
    for (guint i = 0; i < loops->len; i++) {
        const GArray *rows = g_array_index(loops, HotLoop, i).rows;
        bool same = rows->len == hot->rows->len;
        for (guint k = 0; same && k < rows->len; k++)
            same = !memcmp(g_array_index(rows, LoopRow, k).text,
                           g_array_index(hot->rows, LoopRow, k).text, sizeof hot->symbol);
        if (same)
            return true;
    }
    return false;
}

static void add_finding(const HotLoop *hot, const char *kind, const char *message) {
    g_array_append_vals(hot->findings, &(LoopFinding){kind, message}, 1);
}

static void add_loop(CaseExplanation *item, const Search *search, const Function *function) {
    int more = change_of(function->ns) > 0, less = !more;
    double change = fabs(function->net_ns);
    bool matched = function->ns[less] > 0 || function->alias, rivals = false;
    g_autoptr(GArray) gaining = find_loops(search, function->name, more);
    const char *host = gaining->len ? g_array_index(gaining, Candidate, 0).symbol : NULL;
    g_autoptr(GArray) losing = find_loops(
        search, matched ? function->alias ?: function->name : counterpart(item, host, less), less);
    if (matched)
        mark_steady(gaining, losing, change);
    const Candidate *chosen[2];
    chosen[more] = choose(gaining, NULL, &rivals);
    chosen[less] = choose(losing, chosen[more], &rivals);
    if (gaining->len && (!chosen[more] || (matched && chosen[more]->ns < change / 4)))
        return;
    HotLoop hot = {function->name, .rows = g_array_new(FALSE, FALSE, sizeof(LoopRow)),
                   .findings = g_array_new(FALSE, FALSE, sizeof(LoopFinding))};
    Loop loops[2] = {0};
    for (int s = 0; s < 2; s++) {
        loops[s] = chosen[s] ? chosen[s]->loop : loops[s];
        hot.symbol[s] = chosen[s] ? chosen[s]->symbol : NULL;
    }
    compare_loops(&hot, loops);
    if (chosen[0] && chosen[1] && rivals && !are_twins(chosen[0], chosen[1]))
        add_finding(&hot, "unmatched",
                    "several of the function's loops changed, so these two may do different jobs");
    if (chosen[0] && chosen[1] && matched && chosen[more]->ns - chosen[less]->ns < change / 2)
        add_finding(&hot, "partial", "this loop has under half of the function's change");
    if (hot.rows->len && !is_repeat(item->loops, &hot)) {
        g_array_append_val(item->loops, hot);
    } else {
        g_array_unref(hot.rows);
        g_array_unref(hot.findings);
    }
}

/* The culprit's comes first. A change far smaller than its is not worth a listing. */
bool find_hot_loops(CaseExplanation *item, const GArray *blames, Disassembler *disassembler,
                    GError **error) {
    Search search = {blames, disassembler, error};
    const Function *culprit = item->culprit;
    if (!culprit)
        return true;
    add_loop(item, &search, culprit);
    for (guint i = 0, tried = 1; i < item->functions->len && tried < MOST_LOOPS && !*error; i++) {
        const Function *function = &g_array_index(item->functions, Function, i);
        if (function == culprit || !function->moved ||
            fabs(function->net_ns) < fabs(culprit->net_ns) / 4)
            continue;
        add_loop(item, &search, function);
        tried++;
    }
    return !*error;
}
