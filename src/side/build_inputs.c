#include "side/build_inputs.h"

#include "source/git.h"
#include "source/paths.h"
#include "system/name_set.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>

/* Files in a build's directory. */
#define WATCHING "watching" /* empty, and as old as the command */
#define READS "reads"       /* as src/watch/reads.c writes it */
#define STAMPS "stamps"     /* a stamp, a tab and an escaped path on each line */
#define OUTSIDE "outside"   /* a path on each line */
#define OWN_CODE "own-code" /* there if the command read any code in the copy */

static bool write_in(const char *place, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(place, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

static char *read_in(const char *place, const char *name) {
    g_autofree char *path = g_build_filename(place, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static void add_setting(GStrvBuilder *settings, const char *key, const char *value) {
    const char *inherited = g_getenv(key);
    g_autofree char *setting =
        g_strconcat(key, "=", inherited ?: "", inherited ? ":" : "", value, NULL);
    g_strv_builder_add(settings, setting);
}

void inputs_watch(const char *place, GStrvBuilder *settings) {
    g_autofree char *tool = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *directory = g_path_get_dirname(tool ?: ".");
    g_autofree char *library = g_build_filename(directory, "abba-watch.so", NULL);
    if (!g_file_test(library, G_FILE_TEST_EXISTS)) {
        g_free(library);
        library = g_canonicalize_filename("../libexec/abba/abba-watch.so", directory);
    }
    /* The loader cannot be given a path with a space or a colon, but the cache's may have none. */
    g_autofree char *link = g_build_filename(place, "watch.so", NULL);
    const char *name = strpbrk(library, " :") && symlink(library, link) == 0 ? link : library;
    if (strpbrk(name, " :") || !g_file_test(name, G_FILE_TEST_EXISTS) ||
        !write_in(place, READS, "", NULL) || !write_in(place, WATCHING, "", NULL))
        return;
    g_autofree char *list = g_strconcat("ABBA_READS=", place, "/" READS, NULL);
    g_strv_builder_add(settings, list);
    add_setting(settings, "LD_PRELOAD", name);
    /* A sanitized program that the build runs would refuse any library before its own. */
    add_setting(settings, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

static gint64 nanoseconds(struct timespec time) {
    return (gint64)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* No copy can set the time of a file's last change. The system's files go without it, since they
 * must look alike from every node of a cluster. A file changed after `since` matches nothing. */
static char *stamp_of(const char *path, gint64 since) {
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return g_strdup("none");
    gint64 changed = nanoseconds(status.st_ctim);
    if (changed > since)
        return g_strdup("unsettled");
    bool packaged = path_is_system(path) && !path_within(path, "/usr/local");
    return g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                           (gint64)status.st_size, nanoseconds(status.st_mtim),
                           packaged ? 0 : changed);
}

/* The distinct records. */
static GHashTable *load_reads(const char *place) {
    GHashTable *records = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *path = g_build_filename(place, READS, NULL);
    FILE *file = fopen(path, "re");
    char *record = NULL;
    for (size_t size = 0; file && getdelim(&record, &size, '\0', file) > 1;)
        g_hash_table_add(records, g_strdup(record));
    free(record);
    if (file)
        fclose(file);
    g_unlink(path);
    return records;
}

/* A compiler in PREFIX/bin has its own headers and libraries under PREFIX. */
static GPtrArray *tool_prefixes(const char *const *records, const char *top) {
    GPtrArray *prefixes = names_new();
    for (; *records; records++) {
        const char *program = *records + 1, *bin = g_strrstr(program, "/bin/");
        g_autofree char *prefix =
            **records == 'X' && bin ? g_strndup(program, bin - program) : NULL;
        if (prefix && *prefix && !path_within(top, prefix) &&
            !g_str_equal(prefix, g_get_home_dir()))
            names_add(prefixes, prefix);
    }
    return prefixes;
}

static bool within_any(const char *path, const GPtrArray *directories) {
    for (guint i = 0; i < directories->len; i++)
        if (path_within(path, directories->pdata[i]))
            return true;
    return false;
}

bool inputs_keep(const char *place, const char *top, const char *home, GError **error) {
    g_autoptr(GHashTable) reads = load_reads(place);
    g_autofree char *watching = g_build_filename(place, WATCHING, NULL);
    GStatBuf start;
    if (!g_hash_table_size(reads) || g_stat(watching, &start) != 0)
        return true;
    g_autofree const char **records = (const char **)g_hash_table_get_keys_as_array(reads, NULL);
    g_autofree char *real_place = path_real(place), *real_home = path_real(home);
    g_autofree char *headers = g_build_filename(real_home, "include", NULL);
    g_autoptr(GPtrArray) tools = tool_prefixes(records, top), outside = names_new();
    names_add(tools, headers);
    g_autoptr(GString) stamps = g_string_new(NULL);
    bool own_code = false;
    for (const char **record = records; *record; record++) {
        const char *path = *record + 1;
        g_autofree char *real = path_real(path);
        bool is_code = path_is_code(real) && g_file_test(real, G_FILE_TEST_IS_REGULAR);
        own_code |= is_code && path_within(real, real_place);
        if (path_within(real, real_place) || path_within(real, place) ||
            g_regex_match_simple("^/(proc|sys|dev(?!/shm/))(/|$)", path, G_REGEX_RAW, 0))
            continue;
        g_autofree char *stamp = stamp_of(path, nanoseconds(start.st_ctim));
        g_autofree char *escaped = g_strescape(path, NULL);
        g_string_append_printf(stamps, "%s\t%s\n", stamp, escaped);
        if (is_code && (path_within(real, top) || !path_is_system(real)) &&
            !within_any(real, tools))
            names_add(outside, real);
    }
    g_ptr_array_add(outside, NULL);
    g_autofree char *lines = g_strjoinv("\n", (char **)outside->pdata);
    return (!own_code || write_in(place, OWN_CODE, "", error)) &&
           write_in(place, OUTSIDE, lines, error) && write_in(place, STAMPS, stamps->str, error);
}

bool inputs_unchanged(const char *place) {
    g_autofree char *stamps = read_in(place, STAMPS);
    for (char *rest = stamps, *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *was = strsep(&line, "\t");
        g_autofree char *path = g_strcompress(line ?: ""), *now = stamp_of(path, G_MAXINT64);
        if (!g_str_equal(was, now))
            return false;
    }
    return stamps;
}

char **inputs_outside(const char *place) {
    g_autofree char *lines = read_in(place, OUTSIDE);
    return g_strsplit(lines ?: "", "\n", -1);
}

bool inputs_check_revision(const char *place, const char *top, GError **error) {
    g_auto(GStrv) outside = inputs_outside(place);
    g_autofree char *own_code = read_in(place, OWN_CODE), *real_top = path_real(top);
    for (char **path = outside; *path; path++) {
        if (path_within(*path, real_top) &&
            succeeded(
                GIT(top, NULL, "--literal-pathspecs", "ls-files", "--error-unmatch", "--", *path)))
            return fail(error,
                        "its build read %s from the working tree, so both sides would have today's "
                        "code: name the file by a relative path",
                        *path);
        if (!own_code && path_is_source(*path))
            return fail(error,
                        "its build read no code from the repository, only such as %s, so both "
                        "sides would have today's code: move that into the repository",
                        *path);
    }
    return true;
}
