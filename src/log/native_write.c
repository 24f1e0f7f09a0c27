#include "log/log.h"
#include "log/native.h"

#include <math.h>
#include <stdio.h>

/* The fewest digits, from 15 up, that read back as the same number. */
static void append_number(GString *out, double value) {
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[i], value), NULL) == value)
            break;
    g_string_append(out, text);
}

static void append_field(GString *out, const char *key, double value) {
    if (isnan(value))
        return;
    g_string_append_printf(out, " %s=", key);
    append_number(out, value);
}

static void append_measure(GString *out, double value, const char *unit) {
    if (isnan(value))
        return;
    g_string_append_c(out, ' ');
    append_number(out, value);
    g_string_append_printf(out, " %s", unit);
}

static void end_with_phrase(GString *out, const char *phrase) {
    if (phrase) {
        g_string_append_c(out, ' ');
        escape_phrase(out, phrase);
    }
    g_string_append_c(out, '\n');
}

static void write_case(GString *out, const Benchmark *benchmark, const char *name) {
    g_string_append_printf(out, "\n# case %s", name);
    if (benchmark->alias) {
        g_string_append(out, " alias=");
        escape_word(out, benchmark->alias);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(case_fields); i++)
        append_field(out, case_fields[i].key,
                     G_STRUCT_MEMBER(double, benchmark, case_fields[i].offset));
    if (benchmark->accepted_for) {
        g_string_append(out, " accepted-for=");
        escape_word(out, benchmark->accepted_for);
    }
    if (benchmark->aggregate.count)
        append_field(out, "count", (double)benchmark->aggregate.count);
    if (benchmark->lacking)
        append_field(out, "lacking", 1);
    if (benchmark->declined)
        append_field(out, "declined", 1);
    if (benchmark->alone)
        append_field(out, "alone", 1);
    if (benchmark->inputs)
        g_string_append_printf(out, " inputs=%s", inputs_name(benchmark->inputs));
    if (benchmark->resolution_ns > 0)
        append_field(out, "resolution-ns", benchmark->resolution_ns);
    g_string_append_c(out, '\n');
    if (benchmark->outcome != OUTCOME_TIMED) {
        g_string_append_printf(out, "# %s %s",
                               benchmark->outcome == OUTCOME_FAILED ? "failed" : "skipped", name);
        end_with_phrase(out, benchmark->reason);
    }
}

static void write_benchmark(GString *out, const Benchmark *benchmark, const char *prefix) {
    g_autoptr(GString) name = g_string_new(NULL);
    escape_word(name, benchmark->name);
    write_case(out, benchmark, name->str);
    for (guint i = 0; i < benchmark->samples->len; i++) {
        const Sample *sample = &g_array_index(benchmark->samples, Sample, i);
        g_string_append_printf(out, "%s%s %" G_GINT64_FORMAT, prefix, name->str, sample->calls);
        append_measure(out, sample->ns, "ns/op");
        guint count = 0;
        const Value *values = sample_values(benchmark, i, &count);
        for (guint k = 0; k < count; k++)
            append_measure(out, values[k].number, values[k].unit);
        g_string_append_c(out, '\n');
    }
}

static void write_setting(GString *out, const char *key, const char *value) {
    escape_key(out, key);
    g_string_append_c(out, ':');
    end_with_phrase(out, value);
}

static void write_config(GString *out, const Side *side, const Side *previous) {
    for (guint i = 0; i < side->config->len; i++) {
        const Setting *setting = g_ptr_array_index(side->config, i);
        write_setting(out, setting->key, setting->value);
    }
    /* A key holds until it is given an empty value. */
    for (guint i = 0; previous && i < previous->config->len; i++) {
        const Setting *setting = g_ptr_array_index(previous->config, i);
        if (!side_get(side, setting->key))
            write_setting(out, setting->key, NULL);
    }
}

/* Names that came from Go have the prefix already, and benchstat should see them unchanged. */
static bool has_go_names(const Side *side) {
    for (guint i = 0; i < side->benchmarks->len; i++) {
        const Benchmark *benchmark = g_ptr_array_index(side->benchmarks, i);
        if (!g_str_has_prefix(benchmark->name, ROW_PREFIX))
            return false;
    }
    return side->benchmarks->len > 0;
}

static void write_side(GString *out, const Record *record, guint index) {
    const Side *side = record_side(record, index);
    if (record->sides->len > 1) {
        g_string_append_printf(out, "\nside: %s\n", index ? "after" : "before");
    } else if (side->label) {
        g_string_append(out, "# label");
        end_with_phrase(out, side->label);
    }
    write_config(out, side, index ? record_side(record, 0) : NULL);
    bool go_names = has_go_names(side);
    if (go_names)
        g_string_append(out, "# go-names\n");
    for (guint i = 0; i < side->benchmarks->len; i++)
        write_benchmark(out, g_ptr_array_index(side->benchmarks, i), go_names ? "" : ROW_PREFIX);
}

static void write_warning(GString *out, const Warning *warning) {
    g_string_append(out, warning->benchmark ? "# case-warning " : "# warning ");
    if (warning->benchmark) {
        escape_word(out, warning->benchmark);
        g_string_append_c(out, ' ');
    }
    escape_word(out, warning->kind);
    end_with_phrase(out, warning->message);
}

char *log_format(const Record *record) {
    GString *out = g_string_new(NATIVE_KEY ": " G_STRINGIFY(NATIVE_VERSION) "\n# begin\n");
    if (record->paired)
        g_string_append(out, "# paired\n");
    if (record->rows_used || record->rows_unread)
        g_string_append_printf(out, "# rows %u %u\n", record->rows_used, record->rows_unread);
    if (record->reading)
        end_with_phrase(g_string_append(out, "# read"), record->reading);
    for (guint i = 0; i < record->warnings->len; i++)
        write_warning(out, g_ptr_array_index(record->warnings, i));
    for (guint i = 0; i < record->roster->len; i++) {
        const Placement *placement = record_placement(record, i);
        g_string_append_printf(out, "# in-shard %u ", placement->shard);
        escape_word(out, placement->name);
        g_string_append_c(out, '\n');
    }
    for (guint i = 0; i < record->sides->len; i++)
        write_side(out, record, i);
    g_string_append(out, "\n# end\n");
    return g_string_free(out, FALSE);
}

bool log_write(const Record *record, const char *path, GError **error) {
    g_autofree char *text = log_format(record);
    if (g_str_equal(path, "-")) {
        fputs(text, stdout);
        return true;
    }
    g_autoptr(GError) cause = NULL;
    /* Renaming over a device or a pipe would destroy it. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, "cannot write %s: it is not a regular file", path);
    return g_file_set_contents_full(path, text, -1,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    0666, &cause) ||
           fail(error, "cannot write %s: %s", path, cause->message);
}
