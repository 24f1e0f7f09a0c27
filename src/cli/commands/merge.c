/* abba merge: join the shards of a run, and judge them together. */
#include "log/merge.h"
#include "cli/plan.h"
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

static bool check_out(const Options *options, GError **error) {
    if (!options->out)
        return true;
    g_autofree char *log = g_build_filename(options->out, "samples.log", NULL);
    for (char **path = options->operands; *path; path++)
        if (is_same_file(*path, options->out) || is_same_file(*path, log))
            return fail(error, "--out %s would overwrite the shard %s", options->out, *path);
    return true;
}

int command_merge(int argc, char **argv) {
    g_auto(Options) options = {0};
    const Usage usage = {
        .operands = "SHARD...",
        .min_operands = 1,
        .max_operands = G_MAXUINT,
        .summary =
            "Joins the shards of `abba perf --shard I/N`, and judges them as one run.\n"
            "A SHARD is its --out directory, or the samples.log there.\n"
            "The cases of a missing shard fail; a doubled shard or another run's is refused.",
        .example = "abba merge shard-1 shard-2 shard-3 --out report",
        .flags = FLAGS_FORMAT | FLAGS_OUT | FLAGS_FILTER | FLAGS_MARGIN | FLAGS_GATE,
    };
    g_autoptr(GError) error = NULL;
    if (!options_parse(&options, &usage, argc, argv, &error) || !check_out(&options, &error))
        return complain(error);
    g_autoptr(Record) record = read_and_merge(options.operands, &error);
    g_autoptr(Comparison) comparison = record ? judge(record, NULL, &options.judge, &error) : NULL;
    if (!comparison)
        return complain(error);
    int status = deliver_comparison(comparison, record, &options);
    if (status == 0 && warnings_have(record->warnings, "missing"))
        return EXIT_CASE_FAILED;
    return status == 0 && warnings_have(record->warnings, "interrupted") ? EXIT_INTERRUPTED
                                                                         : status;
}
