#include "measure/history/pairs.h"

#include "measure/history/cache.h"
#include "measure/runners/module.h"
#include "system/terminal.h"

#include <math.h>

/* An open build holds descriptors, and its place in the cache. */
enum { MOST_OPEN = 24 };

typedef struct {
    Revision *revision;
    LiveSide *subject;
} Opened;

typedef struct {
    char *path;
    Record *record;
    bool measured; /* in this run */
} Pair;

struct Replayer {
    const Plan *plan;
    SideRequest request;
    char *directory;
    bool fresh;
    Timeline *timeline;
    GPtrArray *names;
    GHashTable *pairs; /* of Pair, by path */
    GQueue opened;     /* of Opened, the most recently used first */
    GError *fault;
};

static void opened_free(void *data) {
    live_side_free(((Opened *)data)->subject);
    g_free(data);
}

static void pair_free(void *data) {
    Pair *pair = data;
    g_free(pair->path);
    record_free(pair->record);
    g_free(pair);
}

Replayer *replayer_new(const Plan *plan, SideRequest request, const char *parent, bool fresh,
                       Timeline *timeline) {
    Replayer *replayer = g_new(Replayer, 1);
    *replayer = (Replayer){
        .plan = plan,
        .request = request,
        .directory = archive_directory(parent, &request, plan->cold),
        .fresh = fresh,
        .timeline = timeline,
        .names = g_ptr_array_new_with_free_func(g_free),
        .pairs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, pair_free),
    };
    const Target target = {.device = request.devices ? (char *)request.devices : "cpu"};
    for (guint i = 0; i < plan->cases->len; i++)
        g_ptr_array_add(replayer->names, entry_name(plan->cases->pdata[i], &target));
    return replayer;
}

void replayer_free(Replayer *replayer) {
    progress_clear();
    g_queue_clear_full(&replayer->opened, opened_free);
    g_hash_table_unref(replayer->pairs);
    g_ptr_array_unref(replayer->names);
    g_clear_error(&replayer->fault);
    g_free(replayer->directory);
    g_free(replayer);
}

static bool is_stopping(const Replayer *replayer) {
    return replayer->fault || is_interrupted();
}

static const LiveSide *open_revision(Replayer *replayer, Revision *revision) {
    GQueue *queue = &replayer->opened;
    for (GList *link = queue->head; link; link = link->next) {
        const Opened *opened = link->data;
        if (opened->revision != revision)
            continue;
        g_queue_unlink(queue, link);
        g_queue_push_head_link(queue, link);
        return opened->subject;
    }
    if (revision->fault || is_stopping(replayer))
        return NULL;
    SideRequest request = replayer->request;
    request.side = revision->id;
    g_autoptr(GError) error = NULL;
    LiveSide *subject = live_side_open(&request, &error);
    /* Ctrl-C reaches the compiler too, and that is not the commit's fault. */
    if (!subject && !is_interrupted())
        revision->fault = g_strdup(error->message);
    if (!subject)
        return NULL;
    g_queue_push_head(queue, g_memdup2(&(Opened){revision, subject}, sizeof(Opened)));
    if (queue->length > MOST_OPEN)
        opened_free(g_queue_pop_tail(queue));
    return subject;
}

/* The settings of the first pair speak for all, less those that differ from pair to pair. */
static void tell_timeline(Timeline *timeline, const Record *record, const Revision *after) {
    static const char *const keys[] = {"cpu", "cpus", "caches",  "device",    "gpu",
                                       "isa", "cold", "threads", "variables", "compiler"};
    Side *setup = record_side(timeline->setup, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *value = side_get(record_side(record, 1), keys[i]);
        if (value && !side_get(setup, keys[i]))
            side_set(setup, keys[i], value);
    }
    for (guint i = 0; i < record->warnings->len; i++) {
        const Warning *warning = record->warnings->pdata[i];
        if (!warnings_find(timeline->warnings, warning->kind, warning->benchmark))
            warnings_add(timeline->warnings, warning->kind, warning->benchmark, "at %s: %s",
                         after->label, warning->message);
    }
}

static Pair *find_pair(Replayer *replayer, const Revision *before, const Revision *after) {
    g_autofree char *path = g_strdup_printf("%s/%s_%s.log", replayer->directory,
                                            before->content ? before->content : before->id,
                                            after->content ? after->content : after->id);
    Pair *pair = g_hash_table_lookup(replayer->pairs, path);
    if (pair)
        return pair;
    pair = g_new0(Pair, 1);
    pair->record = archive_load(path, replayer->fresh ? replayer->names : NULL);
    pair->path = g_steal_pointer(&path);
    g_hash_table_insert(replayer->pairs, pair->path, pair);
    replayer->timeline->pairs_reused += record_side(pair->record, 0)->benchmarks->len > 0;
    tell_timeline(replayer->timeline, pair->record, after);
    return pair;
}

/* Marks the sides that cannot read the case. Returns whether both can. */
static bool both_have_case(Replayer *replayer, Plan plan, const LiveSide *const *subjects,
                           Benchmark *const *benchmarks) {
    plan.dry = true;
    bool both = true;
    for (int side = 0; side < 2 && !is_stopping(replayer); side++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Record) record = measure(&plan, NULL, subjects[side], &error);
        both &= record != NULL;
        if (record || is_interrupted())
            continue;
        if (!g_str_has_prefix(error->message, plan.suite->path)) {
            replayer->fault = g_steal_pointer(&error);
            return false;
        }
        g_autofree char *reason = g_strconcat(NO_SUCH_CASE ": ", error->message, NULL);
        benchmark_end(benchmarks[side], OUTCOME_SKIPPED, reason);
    }
    return both;
}

static void measure_more(Replayer *replayer, Pair *pair, const LiveSide *const *subjects,
                         Benchmark *const *benchmarks, guint rounds) {
    guint index = 0, had = benchmarks[1]->samples->len;
    g_ptr_array_find_with_equal_func(replayer->names, benchmarks[1]->name, g_str_equal, &index);
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_ptr_array_add(cases, replayer->plan->cases->pdata[index]);
    Plan plan = *replayer->plan;
    plan.cases = cases;
    plan.rounds = rounds - had;
    plan.budget = INFINITY;
    plan.all_rounds = plan.silent = true;
    /* Rounds that shared a seed would share their buffers' places, and so their errors. */
    g_autofree char *name = g_path_get_basename(pair->path);
    plan.seed = abba_random(abba_random(plan.seed, g_str_hash(name)), had);

    if (had || both_have_case(replayer, plan, subjects, benchmarks)) {
        g_autoptr(Record) fresh = measure(&plan, subjects[0], subjects[1], &replayer->fault);
        const Benchmark *timed =
            fresh ? side_find(record_side(fresh, 1), benchmarks[1]->name) : NULL;
        if (!timed || (is_interrupted() && !timed->samples->len))
            return;
        archive_append(pair->record, fresh);
    }
    if (!replayer->fault)
        archive_save(pair->record, pair->path, &replayer->fault);
}

static Match pair_revisions(void *context, const char *name, Revision *before, Revision *after,
                            guint rounds) {
    Replayer *replayer = context;
    Timeline *timeline = replayer->timeline;
    Pair *pair = find_pair(replayer, before, after);
    bool reused = !pair->measured && record_side(pair->record, 0)->benchmarks->len > 0;
    Benchmark *const benchmarks[] = {side_benchmark(record_side(pair->record, 0), name),
                                     side_benchmark(record_side(pair->record, 1), name)};
    Match match = {benchmarks[0], benchmarks[1]};
    if (match_ended(match) || match.after->samples->len >= rounds)
        return match;
    Revision *const revisions[] = {before, after};
    const LiveSide *subjects[2];
    for (int side = 0; side < 2; side++) {
        subjects[side] = open_revision(replayer, revisions[side]);
        if (revisions[side]->fault)
            benchmark_end(benchmarks[side], OUTCOME_SKIPPED, "it does not build");
    }
    if (!subjects[0] || !subjects[1] || is_stopping(replayer))
        return match;
    progress("pair %u: %s against %s, %u rounds of %s", g_hash_table_size(replayer->pairs),
             after->label, before->label, rounds, name);
    measure_more(replayer, pair, subjects, benchmarks, rounds);
    tell_timeline(timeline, pair->record, after);
    timeline->pairs_reused -= reused;
    timeline->pairs_measured += !pair->measured;
    pair->measured = true;
    return match;
}

const GPtrArray *replayer_names(const Replayer *replayer) {
    return replayer->names;
}

Prober replayer_prober(Replayer *replayer) {
    const Plan *plan = replayer->plan;
    return (Prober){pair_revisions,
                    replayer,
                    plan->margin,
                    plan->cases->len,
                    plan->rounds ? plan->rounds : PROBE_MOST_ROUNDS,
                    plan->budget};
}

bool replayer_check(const Replayer *replayer, GError **error) {
    return !replayer->fault || is_interrupted() || fail(error, "%s", replayer->fault->message);
}
