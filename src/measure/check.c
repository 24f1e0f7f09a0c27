#include "measure/check.h"

#include "side/worker_process.h"
#include "system/host.h"
#include "system/terminal.h"

static bool check_version(const Check *check, const Target *target, Worker *worker, const char *op,
                          const CatalogVersion *version, GError **error) {
    g_autofree char *name =
        g_strconcat(op, "@", version->name, *version->isa ? "/" : "", version->isa, NULL);
    if (!filter_takes(check->plan->filter, name, op))
        return true;
    if (check->isa && *version->isa && !g_str_equal(check->isa, version->isa))
        return true;
    Job job = {.kind = JOB_SHAPES,
               .side_count = 1,
               .sides = {target->job_side},
               .input_seed = check->plan->seed,
               .order_seed = abba_random(check->plan->seed, g_str_hash(name)),
               .caches = host_caches(),
               .shapes = check->shapes};
    g_strlcpy(job.case_text, op, sizeof job.case_text);
    g_strlcpy(job.device, target->device, sizeof job.device);
    g_strlcpy(job.sides[0].version, version->name, NAME_SIZE);
    g_strlcpy(job.sides[0].isa, version->isa, NAME_SIZE);
    progress("checking %s", name);
    const Exchange *reply = worker_run(worker, &job, error);
    if (!reply)
        return false;
    const Answer *answer = &reply->answer;
    g_autofree char *passed = g_strdup_printf("%d shapes%s", answer->shapes_checked,
                                              (version->flags & ABBA_COMPUTES_NOTHING) &&
                                                      (version->flags & ABBA_YARDSTICK)
                                                  ? ", bounds only"
                                                  : "");
    g_autofree char *failed = g_strdup_printf("%s (%s)", answer->reason, answer->shape);
    if (answer->status == STATUS_SKIPPED)
        check->tell(check->context, OUTCOME_SKIPPED, name, answer->reason);
    else if (answer->status == STATUS_OK)
        check->tell(check->context, OUTCOME_TIMED, name, passed);
    else
        check->tell(check->context, OUTCOME_FAILED, name, failed);
    return true;
}

static bool check_shapes(const Check *check, const LiveSide *side, const Target *target,
                         GError **error) {
    const Catalog *catalog = target->catalog;
    if (target_absent(target)) {
        check->tell(check->context, OUTCOME_SKIPPED, target->device, target_absent(target));
        return true;
    }
    g_autoptr(Worker) worker = worker_new(check->plan->timeout);
    for (guint o = 0; o < catalog->operators->len; o++) {
        const char *op = g_array_index(catalog->operators, CatalogOperator, o).name;
        for (guint v = 0; v < catalog->versions->len; v++) {
            const CatalogVersion *version = &g_array_index(catalog->versions, CatalogVersion, v);
            if ((g_str_equal(version->op, op) || g_str_equal(version->op, "*")) &&
                g_str_equal(version->device, target->device) &&
                (!*side->version || g_str_equal(version->name, side->version)) &&
                !check_version(check, target, worker, op, version, error))
                return false;
        }
    }
    const char *fault = worker_finish(worker);
    if (fault)
        check->tell(check->context, OUTCOME_FAILED, "at exit", fault);
    return true;
}

static bool check_suite(const Check *check, const LiveSide *side, GError **error) {
    Plan plan = *check->plan;
    plan.check_only = true;
    g_autoptr(Record) record = measure(&plan, NULL, side, error);
    const GPtrArray *benchmarks = record ? record_side(record, 0)->benchmarks : NULL;
    for (guint i = 0; benchmarks && i < benchmarks->len; i++) {
        const Benchmark *benchmark = benchmarks->pdata[i];
        check->tell(check->context, benchmark->outcome, benchmark->name,
                    benchmark->reason ? benchmark->reason : "");
    }
    return record;
}

bool check_side(const Check *check, const LiveSide *side, GError **error) {
    if (check->plan->suite)
        return check_suite(check, side, error);
    for (int i = 0; i < side->target_count; i++)
        if (!check_shapes(check, side, &side->targets[i], error))
            return false;
    return true;
}
