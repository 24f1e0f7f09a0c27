#include "cli/lineup.h"

#include "cli/parameters.h"

#include <errno.h>
#include <unistd.h>

void lineup_clear(Lineup *lineup) {
    g_clear_pointer(&lineup->sets, g_ptr_array_unref);
    g_free(lineup->commands);
    g_free(lineup->exported);
    g_strfreev(lineup->shell);
}

static guint times_given(const Invocation *call, const char *flag) {
    char **values = flag_list(call, flag);
    return values ? g_strv_length(values) : 0;
}

/* Of a flag that is given once for all commands, or once for each. */
static const char *value_for(const Invocation *call, const char *flag, guint index) {
    guint count = times_given(call, flag);
    return count ? flag_list(call, flag)[count > 1 ? index : 0] : NULL;
}

static bool check_counts(const Invocation *call, guint commands, bool parameters, GError **error) {
    static const char *const flags[] = {"setup", "prepare", "cleanup", "command-name"};
    if (commands < 2)
        return fail(error, "give two commands or more, or one with a parameter; `abba run` times "
                           "one alone, with `time =` in abba.conf");
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        guint given = times_given(call, flags[i]);
        bool some_will_do = !parameters && g_str_equal(flags[i], "command-name");
        if (given > commands || (given > 1 && given < commands && !some_will_do))
            return fail(error, "--%s is given %u times, for %u commands", flags[i], given,
                        commands);
    }
    return true;
}

/* A case is known by its name, so it says what sets it apart from the others. */
static const char *distinct_name(const char *name, const char *pattern, char **set,
                                 GHashTable *taken) {
    g_autoptr(GString) text = g_string_new(name);
    for (; *set; set += 2) {
        g_autofree char *mark = g_strconcat("{", set[0], "}", NULL);
        if (pattern && !strstr(pattern, mark))
            g_string_append_printf(text, " (%s = %s)", set[0], set[1]);
    }
    gsize stem = text->len;
    for (guint copy = 2; g_hash_table_contains(taken, g_intern_string(text->str)); copy++)
        g_string_append_printf(g_string_truncate(text, stem), " #%u", copy);
    return g_intern_string(text->str);
}

static bool check_words(const Lineup *lineup, const TimedCommand *command, GError **error) {
    const char *texts[] = {command->text, command->setup, command->prepare, command->cleanup};
    g_autoptr(GError) cause = NULL;
    for (size_t i = 0; !lineup->shell && i < G_N_ELEMENTS(texts); i++)
        if (texts[i] && !g_shell_parse_argv(texts[i], NULL, NULL, &cause))
            return fail(error, "cannot split '%s' into words: %s", texts[i], cause->message);
    return true;
}

static bool take_commands(Lineup *lineup, const Invocation *call, GError **error) {
    if (!(lineup->sets = parameter_sets(call, error)))
        return false;
    guint operands = g_strv_length(call->operands), count = operands * lineup->sets->len,
          names = times_given(call, "command-name");
    bool parameters = *(char **)lineup->sets->pdata[0];
    if (!check_counts(call, count, parameters, error))
        return false;
    lineup->timing.commands = lineup->commands = g_new0(TimedCommand, count);
    lineup->timing.count = count;
    lineup->exported = g_new0(Exported, count);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < count; i++) {
        char **set = lineup->sets->pdata[i / operands];
        const char *text = call->operands[i % operands],
                   *given = parameters || i < names ? value_for(call, "command-name", i) : NULL,
                   *name = with_parameters(given ?: text, set);
        if (!name[strspn(name, " \t\r\n")] || !*text)
            return fail(error, "command %u is empty, or its name is", i + 1);
        lineup->commands[i] =
            (TimedCommand){distinct_name(name, given && names > 1 ? NULL : given ?: text, set, taken),
                           with_parameters(text, set),
                           with_parameters(value_for(call, "setup", i), set),
                           with_parameters(value_for(call, "prepare", i), set),
                           with_parameters(value_for(call, "cleanup", i), set)};
        if (!check_words(lineup, &lineup->commands[i], error))
            return false;
        lineup->exported[i] = (Exported){name, set, NULL};
        if (i)
            g_hash_table_add(taken, (void *)lineup->commands[i].name);
    }
    return true;
}

static bool take_shell(Lineup *lineup, const Invocation *call, GError **error) {
    const char *shell = flag_text(call, "shell");
    if (flag_text(call, "no-shell") || !g_strcmp0(shell, "none"))
        return !shell || g_str_equal(shell, "none") || fail(error, "-N cannot go with --shell");
    if (!g_shell_parse_argv(shell && !g_str_equal(shell, "default") ? shell : DEFAULT_SHELL, NULL,
                            &lineup->shell, NULL))
        return fail(error, "--shell takes a program and its arguments, not '%s'", shell);
    lineup->timing.shell = (const char **)lineup->shell;
    g_autofree char *found = g_find_program_in_path(*lineup->shell);
    return found || fail(error, "there is no shell named '%s'", *lineup->shell);
}

static bool take_input(Timing *timing, const Invocation *call, GError **error) {
    const char *path = flag_text(call, "input");
    if (!path || g_str_equal(path, "null"))
        return true;
    timing->input = path;
    if (access(path, R_OK) != 0)
        return fail(error, "cannot read --input %s: %s", path, g_strerror(errno));
    return (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_str_equal(path, "/dev/stdin")) ||
           g_strv_contains((const char *[]){"/dev/null", "/dev/zero", "/dev/urandom", NULL},
                           path) ||
           fail(error, "--input %s is not a file that each run can read anew", path);
}

/* A first run's output goes to be compared, so it must be a warm-up. */
static bool take_output(Timing *timing, const Invocation *call, GError **error) {
    const char *where = flag_text(call, "output");
    if (!where || g_str_equal(where, "null"))
        return true;
    timing->warmup = MAX(timing->warmup, 1);
    timing->pipes_output = g_str_equal(where, "pipe");
    timing->output = timing->pipes_output ? NULL : where;
    if (timing->output && !strchr(where, '/'))
        return fail(error,
                    "--output takes null, pipe or a path with a slash, such as ./out or "
                    "/dev/tty, not '%s'",
                    where);
    g_autofree char *folder = g_path_get_dirname(where);
    return !timing->output || access(where, W_OK) == 0 ||
           (errno == ENOENT && access(folder, W_OK) == 0) ||
           fail(error, "cannot write --output %s: %s", where, g_strerror(errno));
}

bool lineup_take(Lineup *lineup, const Invocation *call, GError **error) {
    lineup->timing = (Timing){.warmup = (guint)flag_number(call, "warmup", 0),
                              .ignore_failure = flag_text(call, "ignore-failure"),
                              .same_output = flag_text(call, "same-output")};
    return take_shell(lineup, call, error) && take_commands(lineup, call, error) &&
           take_input(&lineup->timing, call, error) && take_output(&lineup->timing, call, error);
}

void lineup_open(const Lineup *lineup, Live *live, LiveSide **before, LiveSide **after) {
    const Timing *timing = live->plan.timing = &lineup->timing;
    live->request.kind = SIDE_COMMAND;
    g_autofree char *others = timing->count > 2 ? g_strdup_printf("%u commands", timing->count - 1)
                                                : g_strdup(timing->commands[1].name);
    *before = live_open(live, timing->commands[0].name, NULL, NULL);
    *after = live_open(live, others, NULL, NULL);
}
