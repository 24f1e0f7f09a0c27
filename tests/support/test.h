/* What every test includes: CMocka, scratch directories, running programs, and golden files. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

/* The name belongs to the tool's own function; tests use fail_msg. */
#undef fail
#undef fail_msg
#define fail_msg(...) \
    (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__), abort())

/* Tells the tally of `make check` that a part did not run. skip_because also ends the test. */
void say_skipped(const char *what, const char *why);
#define skip_because(why) (say_skipped(__func__, why), _skip(__FILE__, __LINE__))
#undef skip
#define skip() skip_because("it gives no reason")
/* Whether the program is on the PATH. If not, says that `what` was skipped. */
gboolean have_program(const char *program, const char *what);

#define assert_close(actual, expected, tolerance) \
    check_close(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, TRUE, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, FALSE, __FILE__, __LINE__)
void check_close(double actual, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, gboolean wanted, const char *file,
                    int line);

/* A path in this program's scratch directory, which goes at exit, as does the string. */
const char *scratch_path(const char *name);
/* Writes a scratch file, making its directories, and returns its path. */
const char *scratch_file(const char *name, const char *content);
/* The whole file. The caller frees it. */
char *read_file(const char *path);

typedef struct {
    int status; /* 128 + the signal, if one ended it */
    char *out, *err;
} Run;

void run_clear(Run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* Runs a shell command, in which $ABBA is the tool under test. */
Run run_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Fails, showing both streams, unless the run ended with this status. */
#define assert_status(run, expected) check_status(&(run), expected, __FILE__, __LINE__)
void check_status(const Run *run, int expected, const char *file, int line);

/* Compares text with a file. With UPDATE_GOLDEN=1 in the environment, writes the file instead. */
void assert_golden(const char *text, const char *path);

#endif
