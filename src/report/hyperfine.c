#include "report/hyperfine.h"

#include "report/write/json.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static void append_whole(json_object *array, double number) {
    json_object_array_add(array, json_object_new_int64(isnan(number) ? 0 : (gint64)number));
}

static void put_command(json_object *object, const Exported *command) {
    const Benchmark *benchmark = command->benchmark;
    g_autoptr(GArray) sorted = sorted_samples(benchmark, TIMES);
    const double *ns = values_of(sorted);
    guint count = sorted->len;
    double cpu = 0, user = 0;
    for (guint i = 0; i < count; i++) {
        cpu += sample_value(benchmark, i, CPU_TIME) / count;
        user += sample_value(benchmark, i, USER_TIME) / count;
    }
    json_put_string(object, "command", command->command);
    json_put_number(object, "mean", gsl_stats_mean(ns, 1, count) / 1e9);
    json_put_number(object, "stddev", count > 1 ? gsl_stats_sd(ns, 1, count) / 1e9 : NAN);
    json_put_number(object, "median", summarize(benchmark).median_ns / 1e9);
    json_put_number(object, "user", user / 1e9);
    json_put_number(object, "system", fmax(cpu - user, 0) / 1e9);
    json_put_number(object, "min", ns[0] / 1e9);
    json_put_number(object, "max", ns[count - 1] / 1e9);
    json_object *times = json_put_array(object, "times"),
                *memory = json_put_array(object, "memory_usage_byte"),
                *statuses = json_put_array(object, "exit_codes");
    for (guint i = 0; i < count; i++) {
        json_append_number(times, g_array_index(benchmark->samples, Sample, i).ns / 1e9);
        append_whole(memory, sample_value(benchmark, i, PEAK_MEMORY));
        append_whole(statuses, sample_value(benchmark, i, EXIT_STATUS));
    }
    json_object *parameters = *command->parameters ? json_put_object(object, "parameters") : NULL;
    for (char **name = command->parameters; *name; name += 2) {
        g_autofree char *key = g_utf8_make_valid(*name, -1);
        json_put_string(parameters, key, name[1]);
    }
}

char *hyperfine_json(const Exported *commands, guint count) {
    json_object *root = json_object_new_object(), *results = json_put_array(root, "results");
    for (const Exported *command = commands; command < commands + count; command++)
        if (command->benchmark && command->benchmark->outcome == OUTCOME_TIMED &&
            command->benchmark->samples->len)
            put_command(json_append_object(results), command);
    return json_end(root);
}
