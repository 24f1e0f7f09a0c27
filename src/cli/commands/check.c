/* abba check: correctness alone, at random shapes or on a suite's cases. */
#include "cli/plan.h"
#include "side/worker_process.h"
#include "system/host.h"
#include "system/name_set.h"
#include "system/terminal.h"

#include <stdio.h>

enum { DEFAULT_SHAPES = 60 };

typedef struct {
    const Live *live;
    int shapes;
    guint counts[3]; /* by Outcome */
} Tally;

static void count(Tally *tally, Outcome outcome, const char *name, const char *detail) {
    static const char *const words[] = {"ok", "FAILED", "skipped"};
    g_autofree char *line =
        g_strdup_printf("%-8s%s%s%s", words[outcome], name, *detail ? ": " : "", detail);
    g_autofree char *plain = g_strescape(line, "\"\\");
    progress_clear();
    puts(plain);
    tally->counts[outcome]++;
}

static bool check_version(Tally *tally, const Target *target, Worker *worker, const char *op,
                          const CatalogVersion *version, GError **error) {
    const Live *live = tally->live;
    g_autofree char *name =
        g_strconcat(op, "@", version->name, *version->isa ? "/" : "", version->isa, NULL);
    const char *glob = live->options.filter;
    if (glob && !g_pattern_match_simple(glob, name) && !g_pattern_match_simple(glob, op))
        return true;
    if (live->isa && *version->isa && !g_str_equal(live->isa, version->isa))
        return true;
    Job job = {.kind = JOB_SHAPES,
               .side_count = 1,
               .sides = {target->job_side},
               .input_seed = live->plan.seed,
               .order_seed = abba_random(live->plan.seed, g_str_hash(name)),
               .caches = host_caches(),
               .shapes = tally->shapes};
    g_strlcpy(job.case_text, op, sizeof job.case_text);
    g_strlcpy(job.device, target->device, sizeof job.device);
    g_strlcpy(job.sides[0].version, version->name, NAME_SIZE);
    g_strlcpy(job.sides[0].isa, version->isa, NAME_SIZE);
    progress("checking %s", name);
    const Exchange *reply = worker_run(worker, &job, error);
    if (!reply)
        return false;
    const Answer *answer = &reply->answer;
    g_autofree char *passed =
        g_strdup_printf("%d shapes%s", answer->shapes_checked,
                        version->flags & ABBA_COMPUTES_NOTHING ? ", bounds only" : "");
    g_autofree char *failed = g_strdup_printf("%s (%s)", answer->reason, answer->shape);
    if (answer->status == STATUS_SKIPPED)
        count(tally, OUTCOME_SKIPPED, name, answer->reason);
    else if (answer->status == STATUS_OK)
        count(tally, OUTCOME_TIMED, name, passed);
    else
        count(tally, OUTCOME_FAILED, name, failed);
    return true;
}

static bool check_shapes(Tally *tally, const LiveSide *subject, const Target *target,
                         GError **error) {
    const Catalog *catalog = target->catalog;
    if (target_absent(target)) {
        count(tally, OUTCOME_SKIPPED, target->device, target_absent(target));
        return true;
    }
    g_autoptr(Worker) worker = worker_new(tally->live->plan.timeout);
    for (guint o = 0; o < catalog->operators->len; o++) {
        const char *op = g_array_index(catalog->operators, CatalogOperator, o).name;
        for (guint v = 0; v < catalog->versions->len; v++) {
            const CatalogVersion *version = &g_array_index(catalog->versions, CatalogVersion, v);
            if ((g_str_equal(version->op, op) || g_str_equal(version->op, "*")) &&
                g_str_equal(version->device, target->device) &&
                (!*subject->version || g_str_equal(version->name, subject->version)) &&
                !check_version(tally, target, worker, op, version, error))
                return false;
        }
    }
    const char *fault = worker_finish(worker);
    if (fault)
        count(tally, OUTCOME_FAILED, "at exit", fault);
    return true;
}

static bool check_suite(Tally *tally, const LiveSide *subject, GError **error) {
    Plan plan = tally->live->plan;
    plan.check_only = true;
    g_autoptr(Record) record = measure(&plan, NULL, subject, error);
    const GPtrArray *benchmarks = record ? record_side(record, 0)->benchmarks : NULL;
    for (guint i = 0; benchmarks && i < benchmarks->len; i++) {
        const Benchmark *benchmark = benchmarks->pdata[i];
        count(tally, benchmark->outcome, benchmark->name,
              benchmark->reason ? benchmark->reason : "");
    }
    return record;
}

int command_check(int argc, char **argv) {
    g_auto(Live) live = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *version = NULL;
    Tally tally = {&live, DEFAULT_SHAPES, {0}};
    const GOptionEntry entries[] = {
        {"version", 0, 0, G_OPTION_ARG_STRING, &version, "Only this version", "NAME"},
        {"shapes", 0, 0, G_OPTION_ARG_INT, &tally.shapes,
         "Random shapes for each version (default 60)", "N"},
        {0},
    };
    const Usage usage = {
        "[SUITE]",
        0,
        1,
        "Check every version, on every instruction set here, against its reference: at random\n"
        "shapes with 1 to 3 threads. With a suite, check one version at that suite's cases.",
        "abba check --filter 'resize_*' --seed 7",
        FLAGS_FILTER,
        entries,
        NULL,
    };
    if (!live_start(&live, usage, LIVE_SIDE | LIVE_TARGET | LIVE_RUN, argc, argv, &error))
        return complain(error);
    if (tally.shapes < 1)
        fail(&error, "--shapes takes a positive number");
    g_autofree char *side =
        g_strconcat(live.side ? live.side : "", version ? "@" : "", version, NULL);
    g_autoptr(LiveSide) subject = error ? NULL : live_open(&live, side, live.variables, &error);
    bool ran = subject && (!live.suite || check_suite(&tally, subject, &error));
    for (int i = 0; ran && !live.suite && i < subject->target_count; i++)
        ran = check_shapes(&tally, subject, &subject->targets[i], &error);
    if (!ran)
        return complain(error);

    printf("seed %" G_GUINT64_FORMAT "\ncheck: %u passed, %u failed, %u skipped\n", live.plan.seed,
           tally.counts[OUTCOME_TIMED], tally.counts[OUTCOME_FAILED],
           tally.counts[OUTCOME_SKIPPED]);
    if (tally.counts[OUTCOME_FAILED])
        return EXIT_CASE_FAILED;
    if (tally.counts[OUTCOME_TIMED] == 0)
        fail(&error, "nothing was checked");
    return error ? complain(error) : 0;
}
