/* A family is one benchmark at several sizes. It is flat if its work grows while its time does
 * not. That alone is innocent: small GPU kernels cost one launch at any size. A flat family that
 * also outruns everything else in the log is not doing its work. */
#include "judge/family.h"
#include "judge/warnings.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define LEAST_NS 0.1
#define FLAT_WORK_SPAN 16.0
#define FLAT_TIME_SPAN 2.0
#define OUTRUNS 10.0
#define SIMILAR_WORK 4.0
enum { NEIGHBOURS = 32, LEAST_NEIGHBOURS = 3 };

typedef struct {
    double least_work, most_work, least_ns, most_ns;
    guint top; /* the row with the highest rate */
    bool judged;
    const char *outruns; /* what it is too fast for, or NULL */
    double factor;
} Family;

typedef struct {
    const Benchmark *benchmark;
    Family *family;
    double work, ns, rate;
} Row;

static int by_work(const void *first, const void *second) {
    const Row *a = first, *b = second;
    return (a->work > b->work) - (a->work < b->work);
}

static Family *family_of(GHashTable *families, const GRegex *sizes, const char *name) {
    g_autofree char *key = g_regex_replace_literal(sizes, name, -1, 0, "#", 0, NULL);
    key = key ? key : g_strdup(name);
    if (!g_hash_table_contains(families, key))
        g_hash_table_insert(families, g_strdup(key), g_new0(Family, 1));
    return g_hash_table_lookup(families, key);
}

static void measure_families(const Row *rows, guint count) {
    for (guint i = 0; i < count; i++) {
        Family *family = rows[i].family;
        if (family->least_work == 0)
            *family = (Family){.least_work = rows[i].work, .least_ns = rows[i].ns, .top = i};
        family->most_work = rows[i].work;
        family->least_ns = fmin(family->least_ns, rows[i].ns);
        family->most_ns = fmax(family->most_ns, rows[i].ns);
        if (rows[i].rate > rows[family->top].rate)
            family->top = i;
    }
}

/* The highest rate outside one family, which may be NULL; and whose it is. */
static const Row *fastest_row(const Row *rows, guint count, const Family *except) {
    const Row *fastest = NULL;
    for (guint i = 0; i < count; i++)
        if (rows[i].family != except && (!fastest || rows[i].rate > fastest->rate))
            fastest = &rows[i];
    return fastest;
}

/* The median rate of the other families' nearest rows by work, or NAN if too few are near. */
static double similar_rate(const Row *rows, guint count, guint index) {
    double rates[2 * NEIGHBOURS + 1];
    size_t found = 0;
    guint first = index > NEIGHBOURS ? index - NEIGHBOURS : 0;
    for (guint i = first; i < count && i <= index + NEIGHBOURS; i++)
        if (rows[i].family != rows[index].family &&
            fabs(log(rows[i].work / rows[index].work)) <= log(SIMILAR_WORK))
            rates[found++] = rows[i].rate;
    return found >= LEAST_NEIGHBOURS ? gsl_stats_median(rates, 1, found) : NAN;
}

static void judge_family(Family *family, const Row *rows, guint count, const Row *fastest) {
    family->judged = true;
    if (family->most_work < FLAT_WORK_SPAN * family->least_work ||
        family->most_ns >= FLAT_TIME_SPAN * family->least_ns)
        return;
    const Row *rival = fastest->family == family ? fastest_row(rows, count, family) : fastest;
    double rate = rows[family->top].rate;
    if (rival && rate >= OUTRUNS * rival->rate) {
        family->outruns = "the best of every other family";
        family->factor = rate / rival->rate;
        return;
    }
    family->factor = rate / similar_rate(rows, count, family->top);
    if (family->factor >= OUTRUNS)
        family->outruns = "the median of other rows with similar work";
}

/* Rates compare only within one kind of work, which lies at this offset in a Benchmark. */
static void audit_rates(const Side *side, const double *medians, size_t kind,
                        GHashTable *findings) {
    g_autoptr(GRegex) sizes = g_regex_new(SIZE_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree Row *rows = g_new(Row, side->benchmarks->len + 1);
    guint count = 0;
    for (guint i = 0; i < side->benchmarks->len; i++) {
        const Benchmark *benchmark = g_ptr_array_index(side->benchmarks, i);
        double work = G_STRUCT_MEMBER(double, benchmark, kind);
        if (work > 0 && medians[i] >= LEAST_NS)
            rows[count++] = (Row){benchmark, family_of(families, sizes, benchmark->name), work,
                                  medians[i], work / medians[i]};
    }
    qsort(rows, count, sizeof *rows, by_work);
    measure_families(rows, count);
    const Row *fastest = fastest_row(rows, count, NULL);
    for (guint i = 0; i < count; i++) {
        Family *family = rows[i].family;
        if (!family->judged)
            judge_family(family, rows, count, fastest);
        if (family->outruns)
            g_hash_table_insert(
                findings, rows[i].benchmark->name,
                g_strdup_printf("its family's work grows %.0f× while its time stays within %.2f×, "
                                "and its top rate is %.0f× %s: the work is probably not being done",
                                family->most_work / family->least_work,
                                family->most_ns / family->least_ns, family->factor,
                                family->outruns));
    }
}

void audit_side(const Side *side, GPtrArray *warnings) {
    double *medians = g_new(double, side->benchmarks->len + 1);
    for (guint i = 0; i < side->benchmarks->len; i++) {
        const Benchmark *benchmark = g_ptr_array_index(side->benchmarks, i);
        medians[i] = benchmark->outcome == OUTCOME_TIMED ? summarize(benchmark).median_ns : NAN;
    }
    g_autoptr(GHashTable) findings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    audit_rates(side, medians, offsetof(Benchmark, bytes), findings);
    audit_rates(side, medians, offsetof(Benchmark, items), findings);
    audit_rates(side, medians, offsetof(Benchmark, flops), findings);
    for (guint i = 0; i < side->benchmarks->len; i++) {
        const Benchmark *benchmark = g_ptr_array_index(side->benchmarks, i);
        const char *finding = g_hash_table_lookup(findings, benchmark->name);
        if (finding)
            warnings_add(warnings, WARNING_IMPLAUSIBLE, benchmark->name, "%s", finding);
        else if (medians[i] < LEAST_NS)
            warnings_add(warnings, WARNING_IMPLAUSIBLE, benchmark->name,
                         "%.3g ns is less than a clock cycle: the work was probably optimised away",
                         medians[i]);
    }
    g_free(medians);
}
