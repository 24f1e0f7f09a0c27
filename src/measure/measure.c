#include "measure/measure.h"

#include "judge/judge.h"
#include "measure/floor.h"
#include "measure/schedule.h"
#include "measure/shard.h"
#include "system/host.h"
#include "system/terminal.h"

#include <math.h>

static void set_formatted(Side *side, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);
static void set_formatted(Side *side, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    side_set(side, key, value);
}

static void describe_sides(const Plan *plan, const LiveSide *const *subjects, guint sharing,
                           Record *record) {
    const Side *first = record_side(record, 0);
    for (guint i = 0; i < record->sides->len; i++) {
        Side *side = record_side(record, i);
        host_describe(side);
        side_set(side, "date", side_get(first, "date"));
        side_set(side, "suite", plan->suite->name);
        set_formatted(side, "seed", "%" G_GUINT64_FORMAT, plan->seed);
        side_set(side, "cold", plan->cold ? "on" : "off");
        if (record->paired) {
            set_formatted(side, "margin", "%.15g", plan->margin);
            set_formatted(side, "cases", "%u", sharing);
        }
        live_side_describe(subjects[i], side);
    }
}

/* A worker gives LLVM's OpenMP runtime to both sides if either links it. */
static void note_shared_runtime(const LiveSide *const *subjects, Record *record) {
    for (guint i = 0; i < 2; i++)
        if (subjects[1 - i]->targets[0].catalog->llvm_openmp &&
            side_get(record_side(record, i), "openmp-runtime"))
            side_set(record_side(record, i), "openmp-runtime", "libomp");
}

/* Where abba built both sides, in one environment, whatever differs between their builds came
 * from their own source or variables: it is the change under test. */
static void mark_intended(const LiveSide *const *subjects, Record *record) {
    Side *sides[] = {record_side(record, 0), record_side(record, 1)};
    bool own_builds = !subjects[0]->prebuilt && !subjects[1]->prebuilt;
    g_autoptr(GString) keys = g_string_new(NULL);
    for (int s = 1; s >= 0; s--) {
        for (guint i = 0; i < sides[s]->config->len; i++) {
            const Setting *setting = sides[s]->config->pdata[i];
            const char *other = side_get(sides[1 - s], setting->key);
            bool asked =
                own_builds || g_strv_contains((const char *[]){"threads", "isa", "variables", NULL},
                                              setting->key);
            if (asked && (!other || (s == 1 && !g_str_equal(other, setting->value))))
                g_string_append_printf(keys, "%s%s", keys->len ? "," : "", setting->key);
        }
    }
    for (int s = 0; s < 2 && keys->len; s++)
        side_set(sides[s], "vary", keys->str);
}

static void warn_of_oversubscription(const LiveSide *const *subjects, Record *record) {
    int threads = MAX(subjects[0]->targets[0].job_side.threads,
                      subjects[record->sides->len - 1]->targets[0].job_side.threads);
    if (threads > host_cpus())
        warnings_add(record->warnings, "threads", NULL,
                     "%d threads exceed the %g CPUs that this process may use (affinity and "
                     "container quota), so the times include waiting for a CPU",
                     threads, host_cpus());
}

static void warn_if_under_floor(const Entry *entry, Record *record) {
    abba_caches caches = host_caches();
    for (int i = 0; i < entry->side_count; i++) {
        const Target *target = entry->targets[i];
        int threads = target->job_side.threads;
        bool on_cpu = g_str_equal(target->device, "cpu");
        /* Threads may spread over several last-level caches, of a core or so each at the worst. */
        double cached = on_cpu ? (double)(caches.l2 + caches.l3) * threads : 256e6;
        double floor = floor_ns(&entry->work, on_cpu, threads, cached);
        double median = summarize(entry->benchmarks[i]).median_ns;
        if (median < floor)
            warnings_add(record->warnings, "implausible", entry->benchmarks[i]->name,
                         "%s%.4g ns is under the %.4g ns that its declared work must take on any "
                         "hardware: the work is not being done, or is declared wrongly",
                         entry->side_count == 1 ? ""
                         : i                    ? "after: "
                                                : "before: ",
                         median, floor);
    }
}

/* A case that the baseline holds and the suite no longer lists must show as removed. */
static void add_removed(const Plan *plan, const LiveSide *before, Side *side) {
    if (!before->stored ||
        g_strcmp0(side_get(stored_side(before->stored), "suite"), plan->suite->name))
        return;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < plan->suite->cases->len; i++)
        g_hash_table_add(listed, ((Case *)plan->suite->cases->pdata[i])->name);
    const GPtrArray *stored = stored_side(before->stored)->benchmarks;
    for (guint i = 0; i < stored->len; i++) {
        const Benchmark *old = stored->pdata[i];
        const char *device = g_strrstr(old->name, "/device=");
        g_autofree char *name =
            device ? g_strndup(old->name, device - old->name) : g_strdup(old->name);
        if (!g_hash_table_contains(listed, name))
            side_benchmark(side, old->name)->stored_ns = summarize(old).median_ns;
    }
}

Record *measure(const Plan *plan, const LiveSide *before, const LiveSide *after, GError **error) {
    const LiveSide *subjects[] = {before ? before : after, after};
    g_autoptr(Record) record = record_new();
    record->paired = before != NULL;
    if (before)
        record_add_side(record, "before");
    record_add_side(record, before ? "after" : "before");
    g_autoptr(GArray) entries = entries_create(plan, subjects, record, error);
    if (!entries)
        return NULL;
    guint sharing = plan->sharing ? plan->sharing : plan->cases->len * (guint)after->target_count;
    describe_sides(plan, subjects, sharing, record);
    if (before) {
        note_shared_runtime(subjects, record);
        mark_intended(subjects, record);
    }
    shard_describe(plan, subjects, record);
    if (before && plan->cases->len == plan->suite->cases->len && plan->shard.index <= 1)
        add_removed(plan, before, record_side(record, 0));
    warn_of_oversubscription(subjects, record);
    if (plan->dry)
        return g_steal_pointer(&record);

    if (!schedule_rounds(plan, entries, sharing, record, error))
        return NULL;
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = &g_array_index(entries, Entry, i);
        if (!entry->finished && entry->rounds == 0)
            entry_end(entry, NO_SIDE, OUTCOME_SKIPPED, "interrupted before its first round");
        warn_if_under_floor(entry, record);
    }
    if (is_interrupted())
        warnings_add(record->warnings, "interrupted", NULL,
                     "the run was interrupted; these are the rounds that had finished");
    return g_steal_pointer(&record);
}
