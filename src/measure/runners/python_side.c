#include "measure/runners/python_side.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

void python_side_init(PythonSide *side, const LiveSide *live, const char *scratch, int index) {
    *side = (PythonSide){.live = live,
                         .driver = g_build_filename(scratch, "python", NULL),
                         .place = g_strdup_printf("%s/%d", scratch, index),
                         .news = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                         .channel = -1,
                         .heard = g_string_new(NULL)};
}

void python_stop(PythonSide *side) {
    process_clear(&side->process);
    if (side->channel >= 0)
        close(side->channel);
    side->channel = -1;
    side->worker = 0;
    side->paused = false;
    g_string_truncate(side->heard, 0);
}

void python_side_clear(PythonSide *side) {
    if (!side->live)
        return;
    python_stop(side);
    g_free(side->driver);
    g_free(side->place);
    g_free(side->executable);
    g_strfreev(side->words);
    g_ptr_array_unref(side->news);
    g_string_free(side->heard, TRUE);
}

/* A relative path is one that the side's build made, or else one from here. */
static char *interpreter(const LiveSide *live) {
    const char *name = g_environ_getenv(live->environment, "PYTHON") ?: g_getenv("PYTHON");
    if (!name || !strchr(name, '/'))
        return g_strdup(name && *name ? name : "python3");
    g_autofree char *built = g_canonicalize_filename(name, live->directory);
    return g_file_test(built, G_FILE_TEST_EXISTS) ? g_steal_pointer(&built)
                                                  : g_canonicalize_filename(name, NULL);
}

void python_skip_shim(PythonSide *side) {
    g_autofree char *name = interpreter(side->live), *path = g_find_program_in_path(name);
    if (path && strstr(path, "/shims/") && side->words[1] &&
        g_file_test(side->words[1], G_FILE_TEST_IS_EXECUTABLE))
        side->executable = g_strdup(side->words[1]);
}

bool python_start(PythonSide *side, guint32 hash_seed, GError **error) {
    const LiveSide *live = side->live;
    python_stop(side);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot talk to Python: %s", g_strerror(errno));
    side->channel = ends[0];
    g_autofree char *python = interpreter(live), *seed = g_strdup_printf("%u", hash_seed);
    g_auto(GStrv) settings = g_strdupv(live->environment);
    if (!g_getenv("PYTHONHASHSEED"))
        settings = g_environ_setenv(settings, "PYTHONHASHSEED", seed, FALSE);
    Launch launch = {.kind = PROCESS_COMMAND,
                     .argv = (const char *[]){side->executable ?: python, side->driver,
                                              live->command, side->place,
                                              live->directory ? live->root : "", seed, NULL},
                     .directory = live->directory,
                     .settings = (const char **)settings,
                     .passed = (const int[]){ends[1], ends[1]}};
    bool started = process_start(&side->process, launch, error);
    close(ends[1]);
    g_prefix_error(error, "cannot start Python (the variable PYTHON names it): ");
    return started;
}

void python_tell(PythonSide *side, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *request = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = g_strconcat(request, "\n", NULL);
    /* A process that has gone shows when its reply is awaited. */
    send(side->channel, line, strlen(line), MSG_NOSIGNAL);
    if (side->paused)
        kill(side->worker, SIGCONT);
    side->paused = false;
}

void python_pause(PythonSide *side) {
    side->paused = side->worker > 0 && kill(side->worker, SIGSTOP) == 0;
}

double python_number(const PythonSide *side, guint index) {
    return index < g_strv_length(side->words) ? g_ascii_strtod(side->words[index], NULL) : 0;
}

static char *death(bool by_signal, int code, const char *last_words) {
    return by_signal ? g_strdup_printf("Python crashed: %s", g_strsignal(code))
                     : g_strdup_printf("Python exited with status %d%s%s", code,
                                       *last_words ? ": " : "", last_words);
}

/* Takes the reason. */
static void break_off(PythonSide *side, char *reason) {
    g_strfreev(side->words);
    side->words = g_strdupv((char *[]){"failed", reason, NULL});
    g_free(reason);
}

static void read_line(PythonSide *side) {
    Process *process = &side->process;
    const char *end;
    for (int wake = side->channel; !(end = strchr(side->heard->str, '\n'));) {
        Ending ending = process_watch(process, side->timeout, wake, NULL);
        char text[4096];
        ssize_t length = recv(side->channel, text, sizeof text, MSG_DONTWAIT);
        if (length > 0) {
            g_string_append_len(side->heard, text, length);
            if (ending == ENDING_WOKEN || strchr(side->heard->str, '\n'))
                continue;
        }
        wake = -1;
        if (ending == ENDING_WOKEN)
            continue;
        g_autofree char *last = printed_line(process->errors, true);
        break_off(side, ending == ENDING_TIMED_OUT
                            ? g_strdup_printf("timed out after %g s", side->timeout)
                            : death(ending == ENDING_CRASHED, process->code, last));
        return;
    }
    g_autofree char *line = g_utf8_make_valid(side->heard->str, end - side->heard->str);
    g_string_erase(side->heard, 0, end + 1 - side->heard->str);
    g_strfreev(side->words);
    side->words = g_strsplit(*line ? line : " ", "\t", -1);
}

static bool says(const PythonSide *side, const char *word) {
    return g_str_equal(side->words[0], word);
}

bool python_hear(PythonSide *side) {
    static const char *const replies[] = {"ok", "skipped", "failed", "refused"};
    for (;; g_ptr_array_add(side->news, g_steal_pointer(&side->words))) {
        if (python_runs(side) || side->heard->len)
            read_line(side);
        else
            break_off(side, g_strdup("Python has ended"));
        if (says(side, "ended"))
            break_off(side, death(python_number(side, 1) > 0, (int)python_number(side, 2), ""));
        for (side->reply = 0; side->reply < G_N_ELEMENTS(replies); side->reply++) {
            if (!says(side, replies[side->reply]))
                continue;
            if (side->reply != REPLY_OK)
                python_stop(side);
            return side->reply == REPLY_OK;
        }
    }
}

bool python_begin(PythonSide *side, const char *module, const char *name) {
    if (!PYTHON_ASK(side, "begin\t%s\t%s", module, name))
        return false;
    /* Under a wrapper, such as a container's, its number may be a stranger's here. */
    GPid worker = (GPid)python_number(side, 1);
    side->worker = getpgid(worker) == getpgid(side->process.id) ? worker : 0;
    side->forked = python_number(side, 2) > 0;
    return true;
}

bool python_finish(PythonSide *side) {
    if (!PYTHON_ASK(side, "finish"))
        return false;
    side->worker = 0;
    if (side->forked)
        read_line(side);
    if (!says(side, "ended"))
        python_stop(side);
    return true;
}
