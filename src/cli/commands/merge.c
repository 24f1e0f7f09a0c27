#include "log/merge.h"
#include "cli/deliver.h"
#include "log/log.h"

static Record *read_shard(const char *path, GError **error) {
    g_autofree char *log = g_file_test(path, G_FILE_TEST_IS_DIR)
                               ? g_build_filename(path, "samples.log", NULL)
                               : g_strdup(path);
    return log_read(log, error);
}

static Record *read_and_merge(char **paths, GError **error) {
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
    for (char **path = paths; *path; path++) {
        Record *record = read_shard(*path, error);
        if (!record)
            return NULL;
        g_ptr_array_add(records, record);
    }
    return shards_merge(records, paths, error);
}

static bool is_same_file(const char *first, const char *second) {
    g_autofree char *one = realpath(first, NULL), *other = realpath(second, NULL);
    return one && g_strcmp0(one, other) == 0;
}

static bool check_out(const Invocation *call, GError **error) {
    if (!call->out)
        return true;
    g_autofree char *log = g_build_filename(call->out, "samples.log", NULL);
    for (char **path = call->operands; *path; path++)
        if (is_same_file(*path, call->out) || is_same_file(*path, log))
            return fail(error, "--out %s would overwrite the shard %s", call->out, *path);
    return true;
}

static bool merge_main(Invocation *call, GError **error) {
    JudgeOptions options = judge_options(call);
    g_autoptr(Record) record =
        check_out(call, error) ? read_and_merge(call->operands, error) : NULL;
    g_autoptr(Comparison) comparison = record ? judge(record, NULL, &options, error) : NULL;
    return comparison && deliver(call, comparison, record, error);
}

COMMAND(merge, "join the shards of a run, and judge them together", "SHARD...", 1, G_MAXUINT,
        GATE_FLAGS, REPORT_COMPARISON,
        "Joins the shards of `abba perf --shard I/N`, and judges them as one run.\n"
        "A SHARD is its --out directory, or the samples.log there.\n"
        "The cases of a missing shard fail; a doubled shard or another run's is refused.",
        "abba merge shard-1 shard-2 shard-3 --out report");
