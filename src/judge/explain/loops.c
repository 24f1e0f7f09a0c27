#include "judge/explain/loops.h"

#include "judge/explain/loop_changes.h"

#include <math.h>

enum { MOST_LOOPS = 2, MOST_CALLERS = 2 };

/* Instructions, from the first to the last. */
typedef struct {
    guint first, last;
} Span;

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

static const Site *site_above(const Blame *blame, guint level) {
    return blame->site + level < blame->stack->depth ? blame->stack->sites[blame->site + level]
                                                     : NULL;
}

/* The site with most of its time: in its own code, or so many levels up its callers. */
static const Site *hottest_site(const Search *search, const char *function, int side, guint level) {
    g_autoptr(GHashTable) sums = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const Site *hottest = NULL;
    double most = 0;
    for (guint i = 0; i < search->blames->len; i++) {
        const Blame *blame = &g_array_index(search->blames, Blame, i);
        const Site *site = blame->function == function ? site_above(blame, level) : NULL;
        if (!site || !site->path || site_function(site)->runtime)
            continue;
        if (!g_hash_table_contains(sums, site))
            g_hash_table_insert(sums, (void *)site, g_new0(double, 1));
        double sum = *(double *)g_hash_table_lookup(sums, site) += blame->ns[side];
        hottest = sum > most ? site : hottest;
        most = fmax(most, sum);
    }
    return hottest;
}

/* Lays the function's time on the instructions, and gives the total. */
static double spread(const Search *search, const char *function, int side, guint level,
                     const Site *hottest, Loop *loop) {
    double total = 0;
    loop->ns = g_new0(double, loop->code->len);
    for (guint i = 0; i < search->blames->len; i++) {
        const Blame *blame = &g_array_index(search->blames, Blame, i);
        const Site *site = blame->function == function ? site_above(blame, level) : NULL;
        guint after = site && site->path == hottest->path && site->start == hottest->start
                          ? index_at(loop->code, site->address + 1)
                          : 0;
        if (!after || (!site->end && after == loop->code->len))
            continue;
        loop->ns[after - 1] += blame->ns[side];
        total += blame->ns[side];
    }
    return total;
}

static bool encloses(Span outer, Span inner) {
    return outer.first <= inner.first && inner.last <= outer.last;
}

/* Each instruction counts for the shortest loop that it is in. Gives the time in any loop. */
static double choose_loop(Loop *loop) {
    g_autoptr(GArray) found = loops_in(loop->code);
    const Span *spans = (const Span *)(void *)found->data;
    double *sums = g_new0(double, found->len + 1);
    double in_loops = 0;
    guint best = found->len;
    for (guint i = 0; i < loop->code->len; i++) {
        guint own = found->len;
        for (guint k = 0; k < found->len && loop->ns[i] > 0; k++)
            if (encloses(spans[k], (Span){i, i}) &&
                (own == found->len ||
                 spans[k].last - spans[k].first < spans[own].last - spans[own].first))
                own = k;
        if (own == found->len)
            continue;
        sums[own] += loop->ns[i];
        in_loops += loop->ns[i];
        best = sums[own] > sums[best] ? own : best;
    }
    if (best < found->len) {
        loop->first = spans[best].first;
        loop->count = spans[best].last - spans[best].first + 1;
    }
    g_free(sums);
    return in_loops;
}

static void loop_clear(Loop *loop) {
    g_clear_pointer(&loop->code, g_array_unref);
    g_free(loop->ns);
    *loop = (Loop){0};
}

/* A function that spends its time in no loop of its own is the body of a caller's. Gives the symbol
 * that the loop is in, or NULL. */
static const char *find_loop(const Search *search, const char *function, int side, Loop *loop) {
    for (guint level = 0; level <= MOST_CALLERS && !*search->error; level++) {
        const Site *site = hottest_site(search, function, side, level);
        if (!site || !(loop->code = search->disassembler(site, search->error)))
            break;
        double total = spread(search, function, side, level, site, loop);
        loop->unnamed = !site->end;
        if (choose_loop(loop) > total / 2)
            return loop->unnamed ? function : site_function(site)->function;
        loop_clear(loop);
    }
    return NULL;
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

static void add_loop(CaseExplanation *item, const Search *search, const Function *function) {
    Loop loops[2] = {0};
    HotLoop hot = {function->name, .rows = g_array_new(FALSE, FALSE, sizeof(LoopRow)),
                   .findings = g_array_new(FALSE, FALSE, sizeof(LoopFinding))};
    int more = change_of(function->ns) > 0, less = !more;
    hot.symbol[more] = find_loop(search, function->name, more, &loops[more]);
    const char *other =
        function->ns[less] > 0 ? function->name : counterpart(item, hot.symbol[more], less);
    hot.symbol[less] = other ? find_loop(search, other, less, &loops[less]) : NULL;
    compare_loops(&hot, loops);
    if (hot.rows->len && !is_repeat(item->loops, &hot)) {
        g_array_append_val(item->loops, hot);
    } else {
        g_array_unref(hot.rows);
        g_array_unref(hot.findings);
    }
    loop_clear(&loops[0]);
    loop_clear(&loops[1]);
}

/* A change far smaller than the greatest is not worth a listing. */
bool find_hot_loops(CaseExplanation *item, const GArray *blames, Disassembler *disassembler,
                    GError **error) {
    Search search = {blames, disassembler, error};
    double greatest = 0;
    for (guint i = 0, tried = 0; i < item->functions->len && tried < MOST_LOOPS && !*error; i++) {
        const Function *function = &g_array_index(item->functions, Function, i);
        double change = fabs(change_of(function->ns));
        if (!function->moved || change < greatest / 4)
            continue;
        greatest = fmax(greatest, change);
        add_loop(item, &search, function);
        tried++;
    }
    return !*error;
}
