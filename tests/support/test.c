#include "support/test.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <sys/wait.h>

void check_close(double actual, double expected, double tolerance, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%.12g is not within %g of %.12g\n", actual, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, gboolean wanted, const char *file,
                    int line) {
    if (text && (strstr(text, part) != NULL) == wanted)
        return;
    print_error("'%s' %s:\n", part, wanted ? "is not in" : "should not be in");
    fprintf(stderr, "%s\n", text ? text : "(null)");
    _fail(file, line);
}

void check_status(const Run *run, int expected, const char *file, int line) {
    if (run->status == expected)
        return;
    fprintf(stderr, "exit %d, not %d\n%s%s", run->status, expected, run->out, run->err);
    _fail(file, line);
}

void say_skipped(const char *what, const char *why) {
    g_autofree char *line = g_strdup_printf("SKIPPED: %s: %s", what, why);
    if (!g_quark_try_string(line))
        print_message("%s\n", g_intern_string(line));
}

gboolean have_program(const char *program, const char *what) {
    g_autofree char *path = g_find_program_in_path(program);
    g_autofree char *why = g_strconcat(program, " is not installed", NULL);
    if (!path)
        say_skipped(what, why);
    return path != NULL;
}

static char *scratch_directory;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch_directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (!scratch_directory) {
        scratch_directory = g_dir_make_tmp("abba-test-XXXXXX", NULL);
        assert_non_null(scratch_directory);
        atexit(remove_scratch);
    }
    g_autofree char *path = g_build_filename(scratch_directory, name, NULL);
    return g_intern_string(path);
}

const char *scratch_file(const char *name, const char *content) {
    const char *path = scratch_path(name);
    g_autofree char *directory = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(directory, 0777), 0);
    assert_true(g_file_set_contents(path, content, -1, NULL));
    return path;
}

char *read_file(const char *path) {
    char *content = NULL;
    if (!g_file_get_contents(path, &content, NULL, NULL))
        fail_msg("cannot read %s", path);
    return content;
}

void run_clear(Run *run) {
    g_free(run->out);
    g_free(run->err);
}

Run run_shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Run run = {0};
    char *argv[] = {"/bin/sh", "-c", command, NULL};
    int status = 0;
    assert_true(g_spawn_sync(NULL, argv, NULL, 0, NULL, NULL, &run.out, &run.err, &status, NULL));
    run.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return run;
}

void assert_golden(const char *text, const char *path) {
    if (g_strcmp0(g_getenv("UPDATE_GOLDEN"), "1") == 0)
        assert_true(g_file_set_contents(path, text, -1, NULL));
    g_autofree char *golden = read_file(path);
    if (g_str_equal(text, golden))
        return;
    g_auto(Run) diff = run_shell("diff -u '%s' '%s'", path, scratch_file("actual", text));
    fputs(diff.out, stderr);
    fail_msg("the output differs from %s", path);
}
