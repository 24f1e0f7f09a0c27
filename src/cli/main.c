#include "cli/cli.h"
#include "cli/release.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

static const struct {
    const char *name;
    Command *run;
    const char *summary;
} commands[] = {
    {"perf", command_perf, "measure two sides in interleaved rounds, and judge each case"},
    {"run", command_run, "record one side in a log"},
    {"history", command_history, "measure each commit in a range, and find steps and creep"},
    {"bisect", command_bisect, "find the commit that made a case slower"},
    {"init", command_init, "write an example kernel and its suite"},
    {"scoreboard", command_scoreboard, "pair the kernels with every peer and the ceiling"},
    {"check", command_check, "check kernels against their references"},
    {"calibrate", command_calibrate, "measure the error rates of abba itself on this machine"},
    {"list", command_list, "list the operators and their versions"},
    {"env", command_env, "print the machine and the features of the build"},
    {"compare", command_compare, "compare two logs, or the two sides of one"},
    {"merge", command_merge, "join the shards of a run, and judge them together"},
    {"show", command_show, "summarize and audit one log"},
    {"convert", command_convert, "rewrite any readable log in the native format"},
    {NULL, NULL, NULL},
};

static void print_usage(FILE *stream) {
    fputs("abba tells whether a change made a kernel faster, slower or neither.\n\n"
          "Usage: abba COMMAND [ARGUMENTS]\n\n",
          stream);
    for (size_t i = 0; commands[i].name; i++)
        fprintf(stream, "  %-11s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`abba COMMAND --help` lists a command's flags, with an example.\n", stream);
}

int complain(const GError *error) {
    static const char *const advice[ERROR_KINDS] = {
        [ERROR_UNNAMED_SOURCE] = "; --no-replay compares with its stored times",
        [ERROR_NO_HISTORY] =
            ". Replay it in a clone of abba, or compare with its stored times: --no-replay",
        [ERROR_LOST_SOURCE] = ". Ways out:\n"
                              "  git fetch --unshallow   fetch the history, in a shallow clone\n"
                              "  make baseline           record a new baseline; with an abba.conf, "
                              "abba run --baseline\n"
                              "  --no-replay             compare with the stored times: unpaired, "
                              "and far less sensitive",
    };
    fprintf(stderr, "abba: %s%s\n", error->message, advice[error_kind(error)] ?: "");
    return EXIT_USAGE;
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_usage(stdout);
        return 0;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("abba " ABBA_RELEASE);
        return 0;
    }
    for (size_t i = 0; commands[i].name; i++)
        if (g_str_equal(argv[1], commands[i].name))
            return commands[i].run(argc - 1, argv + 1);
    fprintf(stderr, "abba: unknown command '%s'\n\n", argv[1]);
    print_usage(stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    /* Text is UTF-8 and numbers have a decimal point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "abba: cannot write the output: %s\n", g_strerror(errno));
        return EXIT_USAGE;
    }
    return status;
}
