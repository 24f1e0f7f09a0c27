#include "measure/data_files.h"

#include <stdio.h>

void job_set_case(Job *job, const Suite *suite, const Case *item) {
    g_autofree char *folder = g_path_get_dirname(suite->path);
    g_strlcpy(job->case_text, item->text, sizeof job->case_text);
    g_strlcpy(job->directory, g_str_equal(folder, ".") ? "" : folder, sizeof job->directory);
}

static char *digest_of(const char *path) {
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    if (!file)
        return NULL;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    guchar block[1 << 16];
    for (size_t got; (got = fread(block, 1, sizeof block, file));)
        g_checksum_update(sum, block, (gssize)got);
    fclose(file);
    return g_strdup(g_checksum_get_string(sum));
}

static void describe_file(const Suite *suite, const char *name, Record *record) {
    g_autofree char *key = g_strconcat("sha256-of-", name, NULL);
    g_autofree char *folder = g_path_get_dirname(suite->path);
    g_autofree char *path = g_build_filename(g_path_is_absolute(name) ? "/" : folder, name, NULL);
    g_autofree char *digest = side_get(record_side(record, 0), key) ? NULL : digest_of(path);
    for (guint i = 0; digest && i < record->sides->len; i++)
        side_set(record_side(record, i), key, digest);
}

void data_files_describe(const Suite *suite, const GPtrArray *cases, Record *record) {
    g_autoptr(GRegex) quoted = g_regex_new("=\"((?:[^\"]|\"\")*+)\"", 0, 0, NULL);
    for (guint i = 0; i < cases->len; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(quoted, ((const Case *)cases->pdata[i])->text, 0, &match);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *written = g_match_info_fetch(match, 1);
            g_autoptr(GString) name = g_string_new(written);
            g_string_replace(name, "\"\"", "\"", 0);
            describe_file(suite, name->str, record);
        }
    }
}
